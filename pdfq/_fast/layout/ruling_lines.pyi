from pdfq._fast.layout.frames import Frame
from pdfq.model import Records

class RulingLine:
    at: float
    start: float
    end: float

class Rules:
    level: list[RulingLine]
    upright: list[RulingLine]

def find_rules(page_shapes: Records, frame: Frame) -> Rules: ...
