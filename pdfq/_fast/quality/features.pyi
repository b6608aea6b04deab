import numpy as np
from numpy.typing import NDArray

from pdfq._fast.language.ngrams import Model

FEATURES: int
LONGEST: int

def describe_texts(model: Model, texts: list[str], vowels: bytes) -> NDArray[np.float32]:
    """A row for each text, from its first `LONGEST` characters. `vowels` has a 1 at each vowel's code point."""
