"""What pdfq asks of an OCR engine."""

from collections.abc import Sequence
from typing import NamedTuple, Protocol, runtime_checkable

import numpy as np
from numpy.typing import NDArray

from pdfq.errors import PdfqError

BUILT_IN = ("easyocr", "rapidocr", "tesseract")
"""In the order that "auto" tries them."""


class OcrUnavailableError(PdfqError):
    """No engine is installed, or its weights cannot be had. The message says how to mend that."""


class Reading(NamedTuple):
    """The text of one line.

    >>> pdfq.Reading("Total 450", confidence=0.98).text
    'Total 450'
    """

    text: str
    confidence: float
    """From 0 to 1: a mean over the characters, so that it does not fall with the line's length."""
    positions: Sequence[float] | None = None
    """Each character's middle, as a share of the image's width. With these, `text` is in order from left to right."""
    sureness: Sequence[float] | None = None
    """Each character's own confidence."""

    @classmethod
    def of(cls, text: str, positions: Sequence[float], sureness: Sequence[float]) -> "Reading":
        """The reading whose confidence is the mean of its characters', spaces aside."""
        written = [value for character, value in zip(text, sureness, strict=True) if character != " "]
        return cls(text, sum(written) / len(written), positions, sureness) if written else cls("", 0.0)


@runtime_checkable
class Engine(Protocol):
    """Reads single lines. pdfq finds them, straightens them, and places the results on the page.

    >>> class Constant:
    ...     name = "constant"
    ...
    ...     def recognise(self, lines, languages):
    ...         return [pdfq.Reading("the same words on every line", 0.99) for line in lines]
    >>> pdfq.process_pdf("examples/example.pdf", pages=[3], ocr_engine=Constant()).pages[0].ocr_engine
    'constant'
    """

    name: str

    def recognise(self, lines: Sequence[NDArray[np.uint8]], languages: Sequence[str]) -> Sequence[Reading]:
        """One reading for each image: a level line, dark on light. `languages` are tags like `en` or `zh-Hans`."""


@runtime_checkable
class Detector(Protocol):
    """An engine may also find lines, for the pictures where pdfq's own way fails."""

    def detect(self, image: NDArray[np.uint8]) -> Sequence[NDArray[np.float64]]:
        """The four corners of each line or word, in pixels, clockwise."""
