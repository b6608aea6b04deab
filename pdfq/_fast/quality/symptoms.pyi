from typing import Any

import numpy as np
from numpy.typing import NDArray

from pdfq.model import Codepoints, Font, Records

MIN_HIGH_LATIN1_SHARE: float

def scan_string(text: Codepoints) -> tuple[dict[str, Any], list[int]]: ...
def scan_page(
    text: Codepoints, spans: Records, glyph_of: NDArray[np.int32] | None, glyphs: Records | None, fonts: list[Font]
) -> tuple[dict[str, Any], dict[int, dict[str, Any]], Records, list[int]]: ...
