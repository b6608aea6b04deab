from enum import IntEnum, IntFlag

class Style(IntFlag):
    STRONG = 1
    EMPHASIS = 2
    MONOSPACE = 4
    SUPERSCRIPT = 8
    SUBSCRIPT = 16
    UNREAD = 32
    TURNED = 64
    DECORATION = 128
    SCANNED = 256
    BULLETED = 512

class Kind(IntEnum):
    PARAGRAPH = 0
    HEADING = 1
    ITEM = 2
    CODE = 3
    TABLE = 4

class Word:
    text: str
    claimed: str
    link: str | None
    x0: float
    x1: float
    baseline: float
    size: float
    index: int
    style: int
    span: int
    mcid: int
    font: int
    letters: int
    digits: int
    color: int
    spaced: bool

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
    def record(self, text: str) -> tuple[int, int, int, int, str, float, float, float, float]: ...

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

def block_of(kind: Kind, lines: list[Line]) -> Block: ...
def line_of(words: list[Word]) -> Line: ...
def table_of_cells(cells: list[tuple[int, int, int, int, list[Line]]], header_rows: int) -> Block: ...
def joined(lines: list[Line]) -> Line: ...
def is_caption(line: Line) -> bool: ...
