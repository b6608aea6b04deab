"""Reads a page's lines, each in its own script and language, so that nobody has to name them."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from contextlib import suppress

from pdfq.errors import UsageError
from pdfq.language import identify
from pdfq.ocr.engines.choice import EngineChoice, ReadyEngine
from pdfq.ocr.engines.protocol import OcrUnavailableError, Reading
from pdfq.ocr.languages import ENGLISH, LATIN, languages_of, script_of
from pdfq.ocr.page_scripts import PageScripts
from pdfq.ocr.tags import normalised
from pdfq.quality.gates import OcrGates
from pdfq.render.geometry import Points
from pdfq.render.picture import Grey

MIN_LATIN_LETTERS = 120
MIN_OTHER_LETTERS = 40
MAX_SURPRISE = 1.0
"""In bits a character. Tables of names and codes fit no language, and are nearest to one by chance."""
SURE_LATIN = 0.97
UNREAD = Reading("", 0.0)


class Recogniser:
    """For one page. If the user has `named` languages, every line is read in those."""

    def __init__(self, engines: EngineChoice, named: tuple[str, ...], known: dict[str, str], gates: OcrGates) -> None:
        """`known` has the document's language in each script. What this page shows is added to it."""
        self.gates, self.is_built_in = gates, engines.is_built_in
        self._engines, self._named, self._known = engines, named, known
        self._scripts = PageScripts(known)
        self._texts: dict[str, str] = defaultdict(str)
        self._characters = Counter[str]()
        self._unreadable: dict[str, str] = {}

    def read(self, lines: Sequence[Grey]) -> list[Reading]:
        if self._named or not lines:
            return self._engines.read(lines, self._named)
        scripts, readings = self._scripts.of(lines), [UNREAD] * len(lines)
        for script in dict.fromkeys(scripts):
            indices = [index for index, each in enumerate(scripts) if each == script]
            for index, reading in zip(indices, self._read_in(script, [lines[i] for i in indices]), strict=True):
                readings[index] = reading
        # Figures, and other short lines, show too little of their script, and pass for Latin.
        indices = [i for i, script in enumerate(scripts) if script == LATIN and readings[i].confidence < SURE_LATIN]
        if others := [script for script in (*self._characters, *self._known) if script != LATIN]:
            languages = self._languages(max(others, key=self._characters.__getitem__))
            with suppress(OcrUnavailableError, UsageError):
                for index, other in zip(
                    indices, self._engines.read([lines[i] for i in indices], languages), strict=True
                ):
                    readings[index] = max(readings[index], other, key=lambda reading: reading.confidence)
        return readings

    def on_trial(self) -> "Recogniser":
        """One that leaves no trace, for lines that may be upside down."""
        return Recogniser(self._engines, self._named, dict(self._known), self.gates)

    def detect(self, image: Grey) -> Sequence[Points] | None:
        """The corners of each line, or None if there is no detector, or no use for one."""
        return None if self._unreadable else self._engines.detect(image)

    def main_engine(self) -> ReadyEngine:
        """The one that read most. Raises `OcrUnavailableError` if the page's only text is in a script with none."""
        if self._unreadable and not self._characters.total():
            raise OcrUnavailableError(self.problem())
        script = max(self._characters, key=self._characters.__getitem__, default=LATIN)
        return self._engines.ready_for(self._named or self._languages(script))

    def problem(self) -> str | None:
        """What is known to be missing from the readings, however sure they are."""
        used = [self._named] if self._named else map(self._languages, +self._characters)
        shortcomings = [self._engines.ready_for(languages).shortcoming for languages in used]
        return ". ".join(filter(None, [*self._unreadable.values(), *shortcomings])) or None

    def _languages(self, script: str) -> tuple[str, ...]:
        return (self._known.get(script) or languages_of(script)[0],)

    def _read_in(self, script: str, lines: list[Grey]) -> list[Reading]:
        try:
            readings = self._engines.read(lines, self._languages(script))
        except (OcrUnavailableError, UsageError) as error:
            if script == LATIN or not self.is_built_in:
                raise
            return self._read_as_latin(lines, script, error)
        legible = " ".join(each.text for each in readings if each.confidence >= self.gates.min_line_confidence)
        self._characters[script] += len(legible)
        self._texts[script] += f" {legible}"
        if self._turns_out_otherwise(script):
            return self._engines.read(lines, self._languages(script))
        return readings

    def _read_as_latin(self, lines: list[Grey], script: str, cause: Exception) -> list[Reading]:
        """No engine has the script. The longest line may yet prove it a mistake, as for a formula or a logo."""
        longest = max(lines, key=lambda line: line.shape[1] / line.shape[0])
        if script not in self._unreadable:
            (trial,) = self._engines.read([longest], self._languages(LATIN))
            if trial.confidence >= self.gates.min_sure_line and not _is_too_short(trial, longest):
                return self._read_in(LATIN, lines)
        self._unreadable[script] = f"the page has {script} text, which cannot be read here. {cause}"
        return [UNREAD] * len(lines)

    def _turns_out_otherwise(self, script: str) -> bool:
        """Whether the text is in a language that calls for another engine or model, which then becomes the script's."""
        language, used = language_of(self._texts[script]), self._engines.ready_for(self._languages(script))
        if language is None or language == ENGLISH or script_of(language) != script:
            return False
        if used.engine.name == "rapidocr" and not used.lacks([language]):  # it has one model for all its languages
            return False
        try:
            better = self._engines.ready_for((language,))
        except (OcrUnavailableError, UsageError):
            return False
        self._known[script] = language
        return (better.engine, better.languages) != (used.engine, used.languages)


def _is_too_short(reading: Reading, line: Grey) -> bool:
    """An engine passes over letters that it does not know, and stays sure of the rest."""
    return len(reading.text) < 1.5 * line.shape[1] / line.shape[0]


def language_of(text: str) -> str | None:
    """None if the text is too short to tell, or fits no language well."""
    guess, letters = identify(text), sum(map(str.isalpha, text))
    if guess.language.startswith("und"):
        return None
    if guess.script == "Latn":
        return normalised(guess.language) if letters >= MIN_LATIN_LETTERS and guess.surprise <= MAX_SURPRISE else None
    return normalised(guess.language) if letters >= MIN_OTHER_LETTERS else None
