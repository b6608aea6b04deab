from pdfq._fast.layout.formulas.nodes import Node

class Row:
    nodes: list[Node]
    x0: float
    top: float
    x1: float
    bottom: float
    size: float
    baseline: float
    prose: int
    scripts: int
    maths: int
    variables: int
    relations: int
    bold: int
    monospaced: int
    words: int
    wide_gaps: int
    is_stacked: bool
    number: str
    @property
    def text(self) -> str: ...

def rules_between(rules: list[Node], top: float, bottom: float) -> list[Node]: ...
def find_rows(nodes: list[Node], rules: list[Node]) -> list[Row]: ...
def has_row_within(rows: list[Row], first: int, stop: int, x0: float, top: float, x1: float, bottom: float) -> bool: ...
