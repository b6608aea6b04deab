from pdfq._fast.layout.frames import Frame
from pdfq._fast.layout.handles import BlockHandle
from pdfq._fast.layout.steps import Step

class Setter(Step):
    def __init__(self, frame: Frame, line_margin: float, typewritten: bool) -> None: ...
    def result(self) -> list[BlockHandle]: ...
