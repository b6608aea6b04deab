from pdfq._fast.layout.words import Word

STRONG: int
EMPHASIS: int
MONOSPACE: int
SUPERSCRIPT: int
SUBSCRIPT: int
UNREAD: int
TURNED: int
DECORATION: int
SCANNED: int
BULLETED: int
PARAGRAPH: int
HEADING: int
ITEM: int
CODE: int
TABLE: int

class Line:
    words: list[Word]
    table: Block | None
    x0: float
    top: float
    x1: float
    bottom: float
    baseline: float
    size: float
    order: int
    font: int
    style: int
    length: int
    letters: int
    digits: int
    color: int
    tabbed: bool
    wraps: bool
    @property
    def text(self) -> str: ...
    def starts_lower(self) -> bool: ...
    def ends_sentence(self) -> bool: ...

class Entry:
    lines: list[Line]
    row: int
    last_row: int
    column: int
    last_column: int

class Block:
    lines: list[Line]
    entries: list[Entry]
    x0: float
    top: float
    x1: float
    bottom: float
    size: float
    style: int
    length: int
    header_rows: int
    kind: int
    level: int
    marker: str
    def run_on(self, rest: Block) -> None: ...

def block_of(kind: int, lines: list[Line]) -> Block: ...
def line_of(words: list[Word]) -> Line: ...
def table_of_cells(cells: list[tuple[int, int, int, int, list[Line]]], header_rows: int) -> Block: ...
def joined(lines: list[Line]) -> Line: ...
def is_caption(line: Line) -> bool: ...
