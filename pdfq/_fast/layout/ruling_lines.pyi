from pdfq._fast.layout.frames import Frame
from pdfq.model import Records

class Rule:
    at: float
    start: float
    end: float

class Rules:
    level: list[Rule]
    upright: list[Rule]

def find_rules(page_shapes: Records, frame: Frame) -> Rules: ...
