"""The OCR options, and their use on one document. The rest of OCR is imported only when a page needs it."""

import os
import re
from collections.abc import Iterable, Sequence
from contextlib import suppress
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING

from pdfq.errors import ContentError, UsageError
from pdfq.model import Box, PageContent, PageText, from_codepoints
from pdfq.ocr.engines.protocol import BUILT_IN, Engine, OcrUnavailableError
from pdfq.ocr.tags import normalised, parse_tags
from pdfq.quality.gates import OcrGates
from pdfq.render.renderer import Renderer

if TYPE_CHECKING:
    from pdfq.ocr.engines.choice import EngineChoice
    from pdfq.ocr.page import PageJob, Recognition
    from pdfq.ocr.recogniser import Recogniser

WEIGHTS_VARIABLE = "PDFQ_OCR_WEIGHTS"
SAMPLE_CHARACTERS = 6000


class Ocr:
    """How to run OCR. It is cheap to make: engines are loaded when a page needs them, once for each process."""

    def __init__(
        self,
        engine: str | Engine = "auto",
        languages: str | Iterable[str] | None = None,
        weights: str | os.PathLike[str] | None = None,
        device: str = "auto",
    ) -> None:
        is_known = engine in ("auto", *BUILT_IN) if isinstance(engine, str) else isinstance(engine, Engine)
        if not is_known:
            raise UsageError(
                f"the OCR engine must be auto, {', '.join(BUILT_IN)}, or an object with `name` and `recognise`, "
                f"not {engine!r}"
            )
        self.engine, self.device = engine, str(device).strip().lower()
        if not re.fullmatch(r"auto|cpu|mps|cuda(:\d+)?", self.device):
            raise UsageError(f"device must be auto, cpu, cuda, cuda:N or mps, not {device!r}")
        self.languages = parse_tags(languages)
        folder = weights or os.environ.get(WEIGHTS_VARIABLE)
        self.weights = Path(folder).expanduser().absolute() if folder else None

    def document(self, renderer: Renderer, language: str, gates: OcrGates) -> "OcrSession":
        """`language` is the one that the document declares, if any."""
        return OcrSession(self, renderer, language, gates)


class OcrSession:
    def __init__(self, options: Ocr, renderer: Renderer, language: str, gates: OcrGates) -> None:
        self._options, self._renderer, self._declared, self._gates = options, renderer, normalised(language), gates
        self._sample = ""
        self._language_in: dict[str, str] = {}
        """For each script that the document is known to have."""

    def note_text(self, text: PageText) -> None:
        """Take note of a page's sound text, which tells the document's language."""
        if len(self._sample) < SAMPLE_CHARACTERS:
            self._sample += from_codepoints(text.text[:SAMPLE_CHARACTERS])

    def read(self, job: "PageJob") -> "Recognition":
        return job.run(self._recogniser(job.sound_text()), self._renderer)

    def recognise(self, content: PageContent, boxes: Sequence[Box]) -> list[str]:
        """The text of each level line, in whatever script it shows, or an empty string where it cannot be read."""
        from pdfq.ocr.readings import read_strips
        from pdfq.ocr.spans import strips_of_boxes

        if content.error is None:
            with suppress(OcrUnavailableError, ContentError):
                recogniser = self._recogniser("")
                lines = read_strips(strips_of_boxes(boxes, content, self._renderer), recogniser)
                if not recogniser.problem():
                    least = self._gates.min_line_confidence
                    return [line.reading.text.strip() if line.is_legible(least) else "" for line in lines]
        return [""] * len(boxes)

    def _recogniser(self, sound_text: str) -> "Recogniser":
        from pdfq.ocr.languages import script_of
        from pdfq.ocr.recogniser import Recogniser, language_of

        self._engines.check_installed()
        if self._options.languages:
            self._engines.ready_for(self._options.languages)
        for language in (language_of(sound_text + self._sample), self._declared):
            if language and (script := script_of(language)):
                self._language_in.setdefault(script, language)
        return Recogniser(self._engines, self._options.languages, self._language_in, self._gates)

    @cached_property
    def _engines(self) -> "EngineChoice":
        from pdfq.ocr.engines.choice import EngineChoice

        return EngineChoice(self._options.engine, self._options.weights, self._options.device)
