from pdfq._fast.layout.frames import Frame
from pdfq._fast.layout.parts import LineBlock

def boxes_of(block: LineBlock, frame: Frame) -> list[tuple[float, float, float, float]]: ...
