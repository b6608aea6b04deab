from typing import Any

from pdfq._fast.extract.cmaps import CMapFile
from pdfq.limits import Limits

class GlyphTable:
    font: Any
    codes: list[int]
    mirrored: bool
    def __init__(
        self,
        font: Any,
        limits: Limits,
        fixed_length: int,
        cmap: CMapFile | None = None,
        trie: dict[int, Any] | None = None,
    ) -> None: ...
