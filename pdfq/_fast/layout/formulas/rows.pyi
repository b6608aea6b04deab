from pdfq._fast.layout.formulas.atoms import Atom

class TextRow:
    atoms: list[Atom]
    x0: float
    top: float
    x1: float
    bottom: float
    size: float
    baseline: float
    count: int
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
    is_wordy: bool
    has_maths: bool
    number: str
    @property
    def text(self) -> str: ...

def find_rows(atoms: list[Atom], rules: list[Atom]) -> list[TextRow]: ...
