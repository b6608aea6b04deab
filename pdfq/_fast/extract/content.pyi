from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from pdfq.limits import Limits
from pdfq.model import Codepoints, DrawnPicture, DrawnRoot, Records

class Form:
    def __init__(self, data: bytes, matrix: Sequence[float], box: Sequence[float] | None, interpreter: Any) -> None: ...

class Canvas:
    operators: int
    unknown_operators: int
    unfinished: bool
    glyph_count: int
    painted_area: float
    masked_paintings: int
    outlines: list[list[tuple[float, float]]]
    strokes: list[list[tuple[float, float]]]
    even_odd: bool
    pictures: list[DrawnPicture]
    def __init__(self, limits: Limits, ctm: Sequence[float], clip: Sequence[float], tracing: bool = False) -> None: ...
    def limit_forms(self, name: str) -> None: ...
    def roots(self) -> list[DrawnRoot]: ...
    def columns(self) -> tuple[Codepoints, Records, Records, Records]: ...
    def draw_annotation(self, form: Form, translucent: bool = False) -> None: ...
    def visibility(self) -> NDArray[np.uint8] | None: ...
    def run(self, data: bytes, interpreter: Any) -> None: ...
