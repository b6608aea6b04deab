"""How likely each of many texts is to be garbled, by a small network that scripts/build_text_model.py fits."""

import sys
import unicodedata
from collections.abc import Iterable, Iterator
from functools import cache
from itertools import islice
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from pdfq._fast.quality.features import LONGEST, describe_texts
from pdfq.arrays import Arrays, map_arrays
from pdfq.errors import UsageError
from pdfq.language.assessment import VOWELS
from pdfq.language.model import load
from pdfq.quality.strings import decoded

PATH = Path(__file__).parent / "data" / "garbled.bin"
FORMAT_VERSION = 1

BATCH = 4096
MOST_WINDOWS = 32
"""A long text is judged by this many stretches, evenly spread."""
WORST_SHARE = 0.25
"""Its score is the mean of this share of them, so that sound pages do not hide a garbled chapter."""
LAST_VOWEL = 0x1FFF


def score_texts(texts: Iterable[str | None]) -> NDArray[np.float64]:
    """The probability that each text is garbled, or NaN for a missing value.

    `texts` may be a list, a numpy array, a pandas Series or an Arrow array.

    >>> texts = ["The ferry leaves the harbour at six.", "Uif gfssz mfbwft uif ibscpvs bu tjy.", None]
    >>> pdfq.score_texts(texts).round(1).tolist()
    [0.0, 1.0, nan]
    """
    values, scores = _values(texts), [np.empty(0)]
    while batch := list(islice(values, BATCH)):
        scores.append(_score_batch(batch))
    return np.concatenate(scores)


def _values(texts: Any) -> Iterator[str | None]:
    if isinstance(texts, str | bytes | dict) or not isinstance(texts, Iterable) or getattr(texts, "ndim", 1) != 1:
        raise UsageError(f"expected a list, Series or Arrow array of strings, not {type(texts).__name__}")
    pandas_missing = getattr(sys.modules.get("pandas"), "NA", None)
    for place, value in enumerate((item.as_py() for item in texts) if hasattr(texts, "to_pylist") else texts):
        if isinstance(value, str):
            yield str(value)
        elif value is None or value is pandas_missing or (isinstance(value, float) and np.isnan(value)):
            yield None
        else:
            raise UsageError(f"text {place} is {type(value).__name__}, and not a string or a missing value")


def _score_batch(texts: list[str | None]) -> NDArray[np.float64]:
    windows = [_windows(text or "") for text in texts]
    counts = np.array(list(map(len, windows)))
    chances = probabilities(describe([window for own in windows for window in own]))
    starts = counts.cumsum() - counts
    scores = np.array([np.nan if text is None else 0.0 for text in texts])
    scores[counts == 1] = chances[starts[counts == 1]]
    for row in np.flatnonzero(counts > 1):
        own = np.sort(chances[starts[row] : starts[row] + counts[row]])
        scores[row] = own[int(len(own) * (1 - WORST_SHARE)) :].mean()
    return scores


def _windows(text: str) -> list[str]:
    if len(text := decoded(text)) <= LONGEST:
        return [text] if text.strip() else []
    starts = np.linspace(0, len(text) - LONGEST, min(-(-len(text) // LONGEST), MOST_WINDOWS)).astype(int)
    return [window for start in starts.tolist() if (window := text[start : start + LONGEST]).strip()]


def describe(texts: list[str]) -> NDArray[np.float32]:
    return describe_texts(load(), texts, _vowels())


def probabilities(features: NDArray[np.float32]) -> NDArray[np.float64]:
    layers, values = _layers(), features
    for i in range(len(layers) // 2):
        values = (np.maximum(values, 0) if i else values) @ layers[f"weights{i}"].T + layers[f"biases{i}"]
    return (1 + np.tanh(values[:, 0].astype(float) / 2)) / 2


@cache
def _layers() -> Arrays:
    return map_arrays(PATH, FORMAT_VERSION)[0]


@cache
def _vowels() -> bytes:
    plain = (unicodedata.normalize("NFD", chr(code).lower().replace("й", "j"))[0] for code in range(LAST_VOWEL + 1))
    return bytes(letter in VOWELS for letter in plain)
