from typing import Any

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
    word_count: int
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
    is_caption: bool
    tabbed: bool
    wraps: bool
    @property
    def text(self) -> str: ...
    @property
    def mcids(self) -> list[int]: ...
    @property
    def mcid(self) -> int: ...
    def part(self, start: int, stop: int) -> Line: ...
    def is_numeric(self) -> bool: ...
    def may_go_on(self) -> bool: ...
    def starts_lower(self) -> bool: ...
    def ends_sentence(self) -> bool: ...

class LineBlock:
    lines: list[Line]
    x0: float
    top: float
    x1: float
    bottom: float
    size: float
    style: int
    length: int
    header_rows: int
    place: int
    kind: int
    level: int
    marker: str
    formula: Any
    @property
    def cells(self) -> list[tuple[int, int, int, list[Line]]]: ...
    def cover(self, x0: float, top: float, x1: float, bottom: float, size: float = ...) -> None: ...
    def run_on(self, rest: LineBlock) -> int: ...

def block_of(kind: int, lines: list[Line]) -> LineBlock: ...
def stand_in(block: LineBlock) -> Line: ...
