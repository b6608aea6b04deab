from pdfq._fast.layout.parts import Line
from pdfq._fast.layout.rules import Rules

def take_grids(lines: list[Line], turned: list[Line], rules: Rules) -> list[Line]: ...
