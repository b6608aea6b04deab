VARIABLE: int
LETTER: int
DIGIT: int
SYMBOL: int
PUNCTUATION: int
BINARY: int
RELATION: int
OPENER: int
CLOSER: int
BAR: int
OPERATOR: int
RADICAL: int
ACCENT: int
PIECE: int
BRACE: int

class Sign:
    latex: str
    style: str
    def __init__(
        self,
        text: str,
        latex: str,
        role: int,
        style: str = "",
        is_maths: bool = True,
        shortest_word: int = 0,
        stretches: bool = False,
        height: float = ...,
        depth: float = 0,
    ) -> None: ...
    def adrift(self) -> Sign: ...

class Atom:
    text: str
    role: int
    x0: float
    top: float
    x1: float
    bottom: float
    baseline: float
    axis: float
    size: float
    first: int
    last: int
    count: int
