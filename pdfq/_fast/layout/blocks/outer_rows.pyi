from pdfq._fast.layout.frames import Frame
from pdfq._fast.layout.parts import Line, LineBlock
from pdfq.model import PageContent

class OuterRow:
    lines: list[Line]
    at_top: bool

def outer_rows(frame: Frame, content: PageContent) -> list[OuterRow]: ...
def set_aside(frame: Frame, rows: list[OuterRow]) -> tuple[list[LineBlock], list[LineBlock]]: ...
