from pdfq._fast.layout.parts import Line, LineBlock
from pdfq._fast.layout.ruling_lines import Rules

def find_blocks(lines: list[Line], rules: Rules, line_margin: float, typewritten: bool) -> list[LineBlock]: ...
