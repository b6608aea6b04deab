from pdfq._fast.layout.frames import Frame
from pdfq._fast.layout.handles import BlockHandle
from pdfq.model import PageContent

class OuterRow:
    at_top: bool

def outer_rows(frame: Frame, content: PageContent) -> list[OuterRow]: ...
def has_text_besides(frames: list[Frame], rows: list[OuterRow]) -> bool: ...
def set_aside(frame: Frame, rows: list[OuterRow]) -> tuple[list[BlockHandle], list[BlockHandle]]: ...
