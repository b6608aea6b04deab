from pdfq._fast.layout.handles import LineHandle
from pdfq.model import Box

class Frame:
    angle: int
    mirrored: bool
    handles: list[LineHandle]
    line_count: int
    length: int
    monospaced: int
    sizes: dict[float, int]
    usual_size: float
    largest_size: float
    def __init__(self, angle: int, mirrored: bool) -> None: ...
    def lines_from_size(self, size: float) -> list[LineHandle]: ...
    def inside(self, x0: float, top: float, x1: float, bottom: float) -> tuple[float, float, float, float]: ...
    def outside(self, x0: float, top: float, x1: float, bottom: float) -> tuple[float, float, float, float]: ...
    def add_gap(self, box: Box, reason: str, size: float) -> None: ...
