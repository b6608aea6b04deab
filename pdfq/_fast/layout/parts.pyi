from typing import Any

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
FILLED_IN: int
STRUCK: int
MATHS: int
PARAGRAPH: int
HEADING: int
ITEM: int
CODE: int
TABLE: int
FIGURE: int
CAPTION: int
FORMULA: int
FOOTNOTE: int
RUNNING_HEAD: int
WATERMARK: int
LINE_NUMBERS: int

class Line:
    words: list[Word]
    block: LineBlock | None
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
    def is_numeric(self) -> bool: ...
    def may_go_on(self) -> bool: ...
    def starts_lower(self) -> bool: ...
    def ends_sentence(self) -> bool: ...

class Entry:
    lines: list[Line]
    row: int
    last_row: int
    column: int
    last_column: int

class LineBlock:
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
    formula: Any
    def cover(self, x0: float, top: float, x1: float, bottom: float, size: float = ...) -> None: ...
    def run_on(self, rest: LineBlock) -> None: ...

def block_of(kind: int, lines: list[Line]) -> LineBlock: ...
def line_of(words: list[Word]) -> Line: ...
def table_of_cells(cells: list[tuple[int, int, int, int, list[Line]]], header_rows: int) -> LineBlock: ...
def joined(lines: list[Line]) -> Line: ...
def stand_in(block: LineBlock, order: int = ...) -> Line: ...
def rows_of(lines: list[Line]) -> list[list[Line]]: ...
def split_at_gaps(line: Line, ems: float) -> list[Line]: ...
def is_caption(line: Line) -> bool: ...
