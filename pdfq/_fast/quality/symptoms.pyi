from collections.abc import Mapping

import numpy as np
from numpy.typing import NDArray

from pdfq._fast.quality.rows import MeasureRow
from pdfq.model import Codepoints, Font, Records

MIN_HIGH_LATIN1_SHARE: float

def scan_string(text: Codepoints) -> tuple[MeasureRow, list[int]]: ...
def scan_page(
    text: Codepoints,
    spans: Records,
    glyph_of: NDArray[np.int32] | None,
    glyphs: Records | None,
    fonts: list[Font],
    unaudited: Mapping[int, str],
) -> tuple[MeasureRow, list[MeasureRow], Records, list[int]]: ...
