from pdfq._fast.layout.parts import Line
from pdfq.layout.lines.grouping import GroupedText
from pdfq.model import Box, Link, PageContent

class Frame:
    angle: int
    mirrored: bool
    lines: list[Line]
    length: int
    monospaced: int
    sizes: dict[float, int]
    usual_size: float
    largest_size: float
    def __init__(self, angle: int, mirrored: bool) -> None: ...
    def inside(self, x0: float, top: float, x1: float, bottom: float) -> tuple[float, float, float, float]: ...
    def outside(self, x0: float, top: float, x1: float, bottom: float) -> tuple[float, float, float, float]: ...
    def adopt(self, line: Line, home: Frame) -> Line: ...
    def add_gap(self, box: Box, reason: str, size: float) -> None: ...

def read_frames(content: PageContent, grouped: GroupedText, links: list[Link]) -> list[Frame]: ...
