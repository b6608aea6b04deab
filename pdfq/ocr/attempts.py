"""Which engines and languages to try on a document's pages, and in what order."""

from collections.abc import Iterator, Sequence
from pathlib import Path

from pdfq.errors import ContentError, UsageError
from pdfq.language import identify
from pdfq.model import Box, PageContent
from pdfq.ocr.engines.choice import Recogniser, recognisers
from pdfq.ocr.engines.protocol import Engine, OcrUnavailableError
from pdfq.ocr.page import PageJob, Recognition
from pdfq.ocr.readings import read_strips
from pdfq.ocr.spans import strips_of_boxes
from pdfq.ocr.tags import normalised
from pdfq.render.renderer import Renderer

ENGLISH = "en"
MIN_LATIN_LETTERS = 120
MIN_OTHER_LETTERS = 12
"""Another script all but names its language."""
MAX_SURPRISE = 1.0
"""In bits a character. Tables of names and codes fit no language, and are nearest to one by chance."""


class Attempts:
    def __init__(self, engine: str | Engine, languages: tuple[str, ...], weights: Path | None, declared: str) -> None:
        self._engine, self._languages, self._weights = engine, languages, weights
        self._declared = normalised(declared)
        self._last_read: str | None = None

    def recognitions(self, job: PageJob, renderer: Renderer, sound_text: str) -> Iterator[Recognition]:
        for recogniser in self._recognisers(job.sound_text() + sound_text):
            recognition = job.run(recogniser, renderer)
            yield recognition if self._languages else self._in_its_language(job, renderer, recognition, recogniser)

    def read_boxes(self, content: PageContent, boxes: Sequence[Box], renderer: Renderer, sound_text: str) -> list[str]:
        unread = [""] * len(boxes)
        if content.error is not None:
            return unread
        try:
            recogniser = next(self._recognisers(sound_text))
            strips = strips_of_boxes(boxes, content, renderer)
        except (OcrUnavailableError, ContentError):
            return unread
        return [line.reading.text.strip() if line.is_legible() else "" for line in read_strips(strips, recogniser)]

    def _recognisers(self, sound_text: str) -> Iterator[Recogniser]:
        """A language that is only a guess gives way to English if no engine reads it."""
        if self._languages:
            yield from recognisers(self._engine, self._languages, self._weights)
            return
        guess = self._last_read or _language_of(sound_text) or self._declared or ENGLISH
        try:
            yield from recognisers(self._engine, (guess,), self._weights)
        except (OcrUnavailableError, UsageError):
            yield from recognisers(self._engine, (ENGLISH,), self._weights)

    def _in_its_language(self, job: PageJob, renderer: Renderer, first: Recognition, used: Recogniser) -> Recognition:
        """Read a page again if it turns out to be in a language whose letters the engine was not writing."""
        language = _language_of(first.sure_text)
        if language is None or language == ENGLISH or used.writes(language):
            return first
        try:
            recogniser = next(recognisers(self._engine, (language,), self._weights))
        except UsageError:
            return first
        except OcrUnavailableError as error:
            problem = f"the page is in {language} but was read as {used.languages[0]}, so accents are missing: {error}"
            return first._replace(problem=problem)
        self._last_read = language
        return job.run(recogniser, renderer)


def _language_of(text: str) -> str | None:
    """None if the text is too short to tell, or fits no language well."""
    guess, letters = identify(text), sum(map(str.isalpha, text))
    if guess.language.startswith("und"):
        return None
    if guess.script == "Latn":
        return normalised(guess.language) if letters >= MIN_LATIN_LETTERS and guess.surprise <= MAX_SURPRISE else None
    return normalised(guess.language) if letters >= MIN_OTHER_LETTERS else None
