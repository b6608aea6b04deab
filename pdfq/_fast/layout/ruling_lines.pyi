from pdfq._fast.layout.frames import Frame
from pdfq.model import Records

class Rules:
    @property
    def may_mark_table(self) -> bool: ...

def find_rules(page_shapes: Records, frame: Frame) -> Rules: ...
