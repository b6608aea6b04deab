from pdfq._fast.layout.frames import Frame
from pdfq._fast.layout.handles import BlockHandle

def take_carried_row(frame: Frame, open_table: BlockHandle) -> bool: ...
