from pdfq._fast.layout.formulas.atoms import Atom
from pdfq._fast.layout.formulas.rows import TextRow

class Display:
    first: int
    stop: int
    rows: list[TextRow]
    number: TextRow | None
    left: float
    right: float
    x0: float
    top: float
    x1: float
    bottom: float
    size: float
    count: int
    prose: int
    variables: int
    bold: int
    monospaced: int
    wide_gaps: int
    has_relation: bool
    has_signs: bool
    is_stacked: bool
    is_wordy: bool
    is_in_cells: bool
    is_centred: bool
    is_indented_or_wide: bool
    starts_with_sentence: bool
    @property
    def box(self) -> tuple[float, float, float, float]: ...
    @property
    def glyphs(self) -> list[Atom]: ...

class RowGroups:
    size: float
    leading: float
    def __init__(self, rows: list[TextRow], width: float) -> None: ...
    def candidates(self) -> list[Display]: ...
    def cut_at_numbers(self, display: Display) -> list[Display]: ...
    def neighbours(self, display: Display) -> list[TextRow]: ...
    def has_company(self, display: Display) -> bool: ...
    def rows_outside(self, displays: list[Display]) -> list[TextRow]: ...
