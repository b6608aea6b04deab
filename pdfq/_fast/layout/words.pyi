class Word:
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
    @property
    def text(self) -> str: ...
