from pdfminer.psparser import PSLiteral

from pdfq.limits import Limits

class CMapFile:
    parent: str | None
    vertical: bool
    nbytes: int
    def __init__(self, data: bytes, limits: Limits) -> None: ...
    def __len__(self) -> int: ...
    @property
    def code_spaces(self) -> list[tuple[int, int, int]]: ...
    def codes(self) -> list[int]:
        """Every code that has an entry."""
    def get(self, code: int) -> str | int | PSLiteral | None: ...
