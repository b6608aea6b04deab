"""The OCR options, and their use on one document: which languages to read, and with which engine."""

import os
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import TYPE_CHECKING

from pdfq.errors import ContentError, UsageError
from pdfq.language import identify
from pdfq.layout import GroupedText
from pdfq.model import Box, Gap, PageContent, PageText, from_codepoints
from pdfq.ocr import languages as tags
from pdfq.ocr.engines import BUILT_IN, Recogniser, recognisers
from pdfq.ocr.engines.protocol import Engine, OcrUnavailableError
from pdfq.ocr.page import Outcome, PageJob
from pdfq.ocr.render import Renderer
from pdfq.ocr.scan import LEGIBLE
from pdfq.ocr.spans import strips_of_boxes
from pdfq.quality import Ink, Thresholds, Verdict

if TYPE_CHECKING:
    from pdfminer.layout import LAParams

WEIGHTS_VARIABLE = "PDFQ_OCR_WEIGHTS"
SAMPLE_CHARACTERS = 6000
MIN_LETTERS = 120
MAX_SURPRISE = 1.0


class Ocr:
    """How to run OCR. It is cheap to make: engines are loaded when a page needs them, once for each process."""

    def __init__(
        self,
        engine: str | Engine = "auto",
        languages: str | Iterable[str] | None = None,
        weights: str | os.PathLike[str] | None = None,
    ) -> None:
        if engine not in ("auto", *BUILT_IN) if isinstance(engine, str) else not isinstance(engine, Engine):
            raise UsageError(
                f"the OCR engine must be auto, {', '.join(BUILT_IN)}, or an object with `name` and `recognise`, "
                f"not {engine!r}"
            )
        self.engine = engine
        self.languages = tags.parse(languages)
        folder = weights or os.environ.get(WEIGHTS_VARIABLE)
        self.weights = Path(folder).expanduser().absolute() if folder else None

    def document(self, renderer: Renderer, language: str, thresholds: Thresholds, laparams: "LAParams") -> "OcrSession":
        """`language` is the one that the document declares, if any."""
        return OcrSession(self, renderer, language, thresholds, laparams)


@dataclass
class OcrSession:
    options: Ocr
    renderer: Renderer
    declared_language: str
    thresholds: Thresholds
    laparams: "LAParams"
    _sample: str = field(default="", init=False)
    _language_read: str | None = field(default=None, init=False)

    def note_text(self, text: PageText) -> None:
        """Take note of a page's sound text, which tells the document's language."""
        if len(self._sample) < SAMPLE_CHARACTERS:
            self._sample += from_codepoints(text.text[:SAMPLE_CHARACTERS])

    def read(
        self, content: PageContent, text: GroupedText, verdict: Verdict, ink: Ink, everything: bool = False
    ) -> Outcome:
        """Read what `verdict` says that a page lacks or, with `everything`, the whole page."""
        job = PageJob(content, text, verdict, ink, everything, self.renderer, self.thresholds, self.laparams)
        outcomes = []
        for recogniser in self._recognisers():
            outcome = job.run(recogniser)
            outcomes.append(outcome if self.options.languages else self._in_its_language(job, outcome, recogniser))
            if not outcomes[-1].gaps:
                return outcomes[-1]
        return max(outcomes, key=lambda outcome: len(outcome.recognised))

    def recognise(self, content: PageContent, boxes: Sequence[Box]) -> list[str]:
        """The text of each level line, or an empty string where it cannot be read."""
        try:
            recogniser = next(self._recognisers())
            strips = [] if content.error else strips_of_boxes(boxes, content, self.renderer)
        except (OcrUnavailableError, ContentError):
            return [""] * len(boxes)
        readings = recogniser.read([strip.picture.pixels for strip in strips])
        return [text.strip() if confidence >= LEGIBLE else "" for text, confidence, _ in readings] or [""] * len(boxes)

    def _recognisers(self) -> Iterator[Recogniser]:
        """Those to try, in turn. A language that was only guessed gives way to English if no engine reads it."""
        options = self.options
        if options.languages:
            yield from recognisers(options.engine, options.languages, options.weights)
            return
        guess = self._language_read or _language_of(self._sample) or tags.normalised(self.declared_language)
        try:
            yield from recognisers(options.engine, (guess,) if guess else tags.ENGLISH, options.weights)
        except (OcrUnavailableError, UsageError):
            yield from recognisers(options.engine, tags.ENGLISH, options.weights)

    def _in_its_language(self, job: PageJob, outcome: Outcome, used: Recogniser) -> Outcome:
        """Read a page again if it turns out to be in a language whose letters the engine was not writing."""
        language = _language_of(outcome.recognised)
        if language is None or language in (*used.languages, *tags.ENGLISH) or used.engine.name == "rapidocr":
            return outcome
        try:
            recogniser = next(recognisers(self.options.engine, (language,), self.options.weights))
        except (OcrUnavailableError, UsageError) as error:
            page = Box(0.0, job.content.height, job.content.width, job.content.height)
            problem = f"the page is in {language} but was read as {used.languages[0]}, so letters may be wrong: {error}"
            return outcome._replace(gaps=[*outcome.gaps, Gap(page, job.verdict.reason or "ocr")], problem=problem)
        self._language_read = language
        return job.run(recogniser)


def _language_of(text: str) -> str | None:
    """Too short a text, or one that fits no language well, tells nothing."""
    guess = identify(text)
    is_enough = sum(map(str.isalpha, text)) >= (MIN_LETTERS if guess.script == "Latn" else MIN_LETTERS / 10)
    fits = guess.script != "Latn" or guess.surprise <= MAX_SURPRISE
    return tags.normalised(guess.language) if is_enough and fits and not guess.language.startswith("und") else None
