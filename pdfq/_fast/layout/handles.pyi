class LineHandle:
    word_count: int
    x0: float
    top: float
    x1: float
    bottom: float
    baseline: float
    size: float
    order: int
    style: int
    length: int
    letters: int
    digits: int
    color: int
    is_numeric: bool
    starts_lower: bool
    may_go_on: bool
    ends_sentence: bool
    wraps: bool
    is_caption: bool
    text: str
    mcids: list[int]
    mcid: int
    def part(self, start: int, stop: int) -> LineHandle: ...

class BlockHandle:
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
    lines: list[LineHandle]
    first_line: LineHandle
    last_line: LineHandle
    end_mcids: tuple[int, int]
    def cells(self, start: int = ..., stop: int = ...) -> list[tuple[int, int, int, list[LineHandle]]]: ...
    def part(self, start: int, stop: int) -> BlockHandle: ...
    def make_item(self) -> None: ...
    def run_on(self, rest: BlockHandle) -> None: ...

def block_of(kind: int, lines: list[LineHandle]) -> BlockHandle: ...
