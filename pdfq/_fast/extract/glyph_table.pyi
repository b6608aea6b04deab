from typing import Any

from pdfq.limits import Limits

class GlyphTable:
    font: Any
    codes: list[int]
    mirrored: bool
    def __init__(self, font: Any, limits: Limits, spaces: list[tuple[int, int, int]]) -> None: ...
    def split(self, string: bytes) -> list[int]: ...
