from pdfq._fast.layout.parts import Line
from pdfq._fast.layout.ruling_lines import Rules

def take_ruled_tables(lines: list[Line], turned: list[Line], rules: Rules) -> list[Line]: ...
