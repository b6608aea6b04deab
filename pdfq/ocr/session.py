"""The OCR options, and their use on one document. The rest of OCR is imported only when a page needs it."""

import os
from collections.abc import Iterable, Iterator, Sequence
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING

from pdfq.errors import UsageError
from pdfq.model import Box, PageContent, PageText, from_codepoints
from pdfq.ocr.engines.protocol import BUILT_IN, Engine
from pdfq.ocr.tags import parse_tags
from pdfq.render.renderer import Renderer

if TYPE_CHECKING:
    from pdfq.ocr.attempts import Attempts
    from pdfq.ocr.page import PageJob, Recognition

WEIGHTS_VARIABLE = "PDFQ_OCR_WEIGHTS"
SAMPLE_CHARACTERS = 6000


class Ocr:
    """How to run OCR. It is cheap to make: engines are loaded when a page needs them, once for each process."""

    def __init__(
        self,
        engine: str | Engine = "auto",
        languages: str | Iterable[str] | None = None,
        weights: str | os.PathLike[str] | None = None,
    ) -> None:
        is_known = engine in ("auto", *BUILT_IN) if isinstance(engine, str) else isinstance(engine, Engine)
        if not is_known:
            raise UsageError(
                f"the OCR engine must be auto, {', '.join(BUILT_IN)}, or an object with `name` and `recognise`, "
                f"not {engine!r}"
            )
        self.engine = engine
        self.languages = parse_tags(languages)
        folder = weights or os.environ.get(WEIGHTS_VARIABLE)
        self.weights = Path(folder).expanduser().absolute() if folder else None

    def document(self, renderer: Renderer, language: str) -> "OcrSession":
        """`language` is the one that the document declares, if any."""
        return OcrSession(self, renderer, language)


class OcrSession:
    def __init__(self, options: Ocr, renderer: Renderer, language: str) -> None:
        self._options, self._renderer, self._language = options, renderer, language
        self._sample = ""

    def note_text(self, text: PageText) -> None:
        """Take note of a page's sound text, which tells the document's language."""
        if len(self._sample) < SAMPLE_CHARACTERS:
            self._sample += from_codepoints(text.text[:SAMPLE_CHARACTERS])

    def recognitions(self, job: "PageJob") -> Iterator["Recognition"]:
        """What each engine reads of a page, best engine first. The next one runs only when it is asked for."""
        return self._attempts.recognitions(job, self._renderer, self._sample)

    def recognise(self, content: PageContent, boxes: Sequence[Box]) -> list[str]:
        """The text of each level line, or an empty string where it cannot be read."""
        return self._attempts.read_boxes(content, boxes, self._renderer, self._sample)

    @cached_property
    def _attempts(self) -> "Attempts":
        from pdfq.ocr.attempts import Attempts

        return Attempts(self._options.engine, self._options.languages, self._options.weights, self._language)
