import numpy as np
from numpy.typing import NDArray

from pdfq._fast.language.ngrams import Model
from pdfq.model import Codepoints, Records

def sample_page(
    model: Model, text: Codepoints, spans: Records, fonts: set[int | None]
) -> dict[int | None, tuple[str, int, float, int]]: ...
def line_costs(model: Model, text: Codepoints, spans: Records, language: int) -> NDArray[np.float64]: ...
