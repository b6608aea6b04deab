from pdfq._fast.layout.frames import Frame
from pdfq._fast.layout.handles import LineHandle

def counting_lines(frame: Frame, fewest: int) -> list[list[LineHandle]]: ...
