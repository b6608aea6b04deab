from pdfq._fast.layout.frames import Frame
from pdfq._fast.layout.parts import LineBlock

def claimed_text_of(flows: list[tuple[Frame, list[LineBlock]]]) -> str: ...
