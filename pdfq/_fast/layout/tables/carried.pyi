from pdfq._fast.layout.parts import Line, LineBlock
from pdfq._fast.layout.ruling_lines import Rules

def take_carried_row(lines: list[Line], rules: Rules, earlier: LineBlock) -> list[Line]: ...
