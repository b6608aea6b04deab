"""Checks each glyph that a document draws against the character that it claims to be."""

from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from functools import partial
from itertools import chain
from typing import TypeVar

import numpy as np

from pdfq._fast.fonts.census import Census, with_agreements
from pdfq.extract.fonts import PdfFont
from pdfq.failures import Failure, attempt, attempt_together
from pdfq.fonts import Allowance, Glyphs, Outlines
from pdfq.model import PageContent
from pdfq.quality.gates import RepairGates
from pdfq.repair.audit import glyph_evidence, notation, other_scripts, substitutes
from pdfq.repair.audit.decider import Decider, Model
from pdfq.repair.audit.decision import CONFIRMED, DOUBTFUL, PASSED, UNKNOWN, Decision
from pdfq.repair.audit.font_evidence import FontEvidence
from pdfq.repair.audit.questions import answer
from pdfq.repair.audit.screening import screen
from pdfq.repair.audit.widths import false_widths, mend_widths
from pdfq.repair.audit.words import Counted, tally
from pdfq.repair.bitmaps import BitmapPlacer
from pdfq.repair.bitmaps.face import BitmapFace
from pdfq.repair.indic.survey import IndicFonts

Result = TypeVar("Result")

OPEN_FONTS = 32
SETTLED = 0.99
"""A decision with less confidence is made again when more pages draw its glyph."""
BATCH_GLYPHS = 1024
"""Fonts are screened together up to this many, so that other threads can run for long stretches."""


class _OpenFonts:
    """Keeps the fonts last used. An `lru_cache` would take longer to set up than a short file's fonts to look up."""

    def __init__(self, fonts: list[PdfFont]) -> None:
        self._fonts, self._allowance = fonts, Allowance()
        self._open: dict[int, Glyphs] = {}

    def __call__(self, font: int) -> Glyphs:
        kept = self._open.pop(font, None)
        glyphs = self._open[font] = kept or Glyphs(self._fonts[font], self._allowance)
        if len(self._open) > OPEN_FONTS:
            del self._open[next(iter(self._open))]
        return glyphs


class Auditor:
    """One for each document. A glyph, which here is a font and a code, has a number in `census`."""

    def __init__(self, fonts: list[PdfFont], gates: RepairGates | None = None, model: Model = answer) -> None:
        self.fonts, self.gates = fonts, gates or RepairGates()
        self.census = Census()
        self._decider = Decider(self.census, self.gates, model)
        self.decisions: dict[int, Decision] = {}
        """For the glyphs of the fonts that needed a close look."""
        self._agreements = np.zeros(0, np.float32)
        self._numbers: dict[int, list[int]] = defaultdict(list)
        self._unclear: set[int] = set()
        """The glyphs that did not pass screening."""
        self._passes: dict[int, int] = defaultdict(int)
        """How many of each font's glyphs have passed screening."""
        self._caught: set[int] = set()
        self._unsettled: set[int] = set()
        """The glyphs that more pages may decide otherwise."""
        self._width_ratios: dict[int, float] = {}
        """For the glyphs whose stated widths are false."""
        self._failed: dict[int, str] = {}
        self._screened: dict[int, Outlines] = {}
        """The outlines of suspect fonts, between screening and the close look."""
        self.opened = _OpenFonts(fonts)
        self.indic = IndicFonts(fonts, self.census, self.opened)
        self._placer = BitmapPlacer(fonts, self.opened)

    def count(self, contents: Sequence[PageContent]) -> list[Counted]:
        return [Counted(content, self.census.count(content.glyphs, content.text)) for content in contents]

    def audit(self, contents: Sequence[PageContent], report: Callable[[int], object] = lambda _: None) -> list[Counted]:
        """The pages, with the `agreement` of each glyph. `report` is told a page's number as the work goes on.

        A failure costs one font, which the pages then list among their `unaudited_fonts`.
        """
        placed = attempt(self._placer.place, contents)
        pages = self.count(contents if isinstance(placed, Failure) else placed)
        del contents, placed  # so that each page's copy can have the memory of the page before
        self._judge(pages, partial(report, pages[0].content.number))
        for i, (content, drawn) in enumerate(pages):
            glyphs = with_agreements(content.glyphs, drawn, self._agreements)
            if self._width_ratios:
                mend_widths(glyphs, drawn, self._width_ratios)
            pages[i] = Counted(content._replace(glyphs=glyphs, unaudited_fonts=dict(self._failed)), drawn)
            report(content.number)
        return pages

    def _judge(self, pages: list[Counted], tick: Callable[[], object]) -> None:
        suspects = self._reopened(pages)
        first = len(self._agreements)
        new = {font: numbers for font, numbers in self.census.by_font(first).items() if font not in self._failed}
        if first < len(self.census.fonts):
            unknown = np.zeros(len(self.census.fonts) - first, np.float32)
            self._agreements = np.concatenate([self._agreements, unknown])
            for font, numbers in new.items():
                self._numbers[font] += numbers
            suspects |= self._screen(new, tick) | (self._caught & new.keys())
            suspects -= self._survey_indic(list(new), suspects)
        settled = {n for n in filter(self._is_settled, self.decisions) if self.census.fonts[n] not in suspects}
        self._examine(sorted(suspects - self._failed.keys()), pages, tick)
        self._review_other_scripts(sorted(suspects | new.keys()), pages, settled)
        self._review_notation(suspects | new.keys(), pages)

    def texts(self) -> list[str]:
        """The best text known for each glyph."""
        texts = self.census.claims.copy()
        for number, decision in self.decisions.items():
            if decision.text is not None:
                texts[number] = decision.text
        return texts

    def _reopened(self, pages: list[Counted]) -> set[int]:
        """The fonts with an unsettled glyph on these pages."""
        counts = tally(pages, len(self.census.fonts)) if self._unsettled else []
        return {self.census.fonts[number] for number in self._unsettled if counts[number]}

    def _codes(self, numbers: list[int]) -> list[int]:
        return list(map(self.census.codes.__getitem__, numbers))

    def _claims(self, numbers: list[int]) -> list[str]:
        return list(map(self.census.claims.__getitem__, numbers))

    def _successes(
        self, work: Callable[[Sequence[int]], Result], fonts: Sequence[int]
    ) -> Iterator[tuple[Sequence[int], Result]]:
        """What `work` gives for these fonts, less those that it fails on."""
        for done, result in attempt_together(work, fonts) if fonts else ():
            if isinstance(result, Failure):
                self._failed[done[0]] = result.cause
            else:
                yield done, result

    def _screen(self, new: dict[int, list[int]], tick: Callable[[], object]) -> set[int]:
        """Returns the fonts that need a close look."""
        self._screened.clear()
        mapped = [font for font in new if not self.fonts[font].embedded]
        suspects = {font for _, found in self._successes(partial(self._at_odds, new), mapped) for font in found}
        for batch in _batches({font: len(numbers) for font, numbers in new.items() if self.fonts[font].embedded}):
            for _, found in self._successes(partial(self._screen_outlines, new), batch):
                suspects |= found
            tick()
        return suspects

    def _at_odds(self, new: dict[int, list[int]], fonts: Sequence[int]) -> list[int]:
        """Of some fonts with no outlines, those whose maps differ from their encodings."""

        def differs(font: int) -> bool:
            encoded = substitutes.encoded_texts(self.fonts[font], self._codes(new[font]))
            return any(map(substitutes.differs, self._claims(new[font]), encoded))

        return [font for font in fonts if self.fonts[font].to_unicode is not None and differs(font)]

    def _screen_outlines(self, new: dict[int, list[int]], fonts: Sequence[int]) -> set[int]:
        requests = [(self.opened(font), self._codes(new[font])) for font in fonts]
        outlines, widths = Glyphs.together(requests)
        numbers = list(chain.from_iterable(map(new.__getitem__, fonts)))
        places, first = {}, 0
        for font, (_, codes), own in zip(fonts, requests, widths, strict=True):
            if own:
                ratios = false_widths(own, list(map(self.fonts[font].width, codes)), outlines, first)
                self._width_ratios |= {new[font][i]: ratio for i, ratio in ratios.items()}
            places[font] = range(first, first := first + len(codes))
        unclear, unconfirmed, suspects = screen(outlines, self._claims(numbers), places, self._passes)
        self._screened |= {f: outlines.part(places[f]) for f in suspects if new[f] == self._numbers[f]}
        for font in fonts:
            self._passes[font] += len(new[font])
        for i in unclear:
            self._unclear.add(numbers[i])
            self._passes[self.census.fonts[numbers[i]]] -= 1
        self._agreements[numbers] = CONFIRMED
        self._agreements[[numbers[i] for i in unconfirmed]] = UNKNOWN
        return suspects

    def _examine(self, fonts: list[int], pages: list[Counted], tick: Callable[[], object]) -> None:
        """Look closely at all that these fonts have shown. Only what OCR has read stays as it was decided before."""
        suspects: dict[int, FontEvidence] = {}
        for font in fonts:
            for _, evidence in self._successes(lambda one: self._evidence(*one), [font]):
                suspects[font] = evidence
            tick()

        def decide(chosen: Sequence[int]) -> dict[int, Decision]:
            return self._decider.decide([suspects[font] for font in chosen], self.texts(), pages)

        for _, decisions in self._successes(decide, list(suspects)):
            for number in decisions.keys() & self.decisions.keys():
                if self.decisions[number].witness == "ocr":
                    del decisions[number]
            self.decisions |= decisions
            self._unsettled -= decisions.keys()
            for number, decision in decisions.items():
                # An encoding can expose a false map, but it cannot vouch for text: it may be as false itself.
                vouches = suspects[font := self.census.fonts[number]].embedded
                self._agreements[number] = decision.agreement if vouches else min(decision.agreement, UNKNOWN)
                if decision is PASSED:
                    continue
                if decision.agreement == DOUBTFUL or 0 < decision.confidence < SETTLED:
                    self._unsettled.add(number)
                if decision.text is not None or decision.agreement == DOUBTFUL:
                    self._caught.add(font)

    def _survey_indic(self, fonts: list[int], suspects: set[int]) -> set[int]:
        """Returns the fonts that draw an Indic script. They are read word by word, and not here."""
        numbers = {font: self._numbers[font] for font in fonts if font not in self._failed}
        disputed = attempt(self.indic.survey, numbers, suspects, self._agreements, self._screened)
        if disputed and not isinstance(disputed, Failure):
            self._agreements[disputed] = DOUBTFUL
        return set(self.indic.scripts)

    def _review_other_scripts(self, fonts: list[int], pages: list[Counted], settled: set[int]) -> None:
        if not other_scripts.may_be_shown(self.census.claims, list(self.decisions.values())):
            return

        def is_due(font: int) -> bool:
            numbers = self._numbers[font]
            decisions = [self.decisions[n] for n in numbers if n in self.decisions] if self.decisions else []
            return other_scripts.may_be_shown(self._claims(numbers), decisions)

        def review(one: Sequence[int]) -> dict[int, Decision]:
            font, numbers = self.opened(one[0]), self._numbers[one[0]]
            return other_scripts.review(font, numbers, self.census, self.decisions, pages, self.gates)

        for font in filter(is_due, fonts):
            for _, decisions in self._successes(review, [font]):
                for number in decisions.keys() - settled:
                    self.decisions[number], self._agreements[number] = decisions[number], decisions[number].agreement

    def _review_notation(self, fonts: set[int], pages: list[Counted]) -> None:
        faces = {i: face for i in sorted(fonts - self._failed.keys()) if isinstance(face := self.fonts[i], BitmapFace)}

        def review(chosen: Sequence[int]) -> dict[int, Decision]:
            edges = {n: faces[i].glyphs[self.census.codes[n]][0] for i in chosen for n in self._numbers[i]}
            return notation.review(edges, self.texts(), self.decisions, pages, self.gates)

        for _, decisions in self._successes(review, list(faces)):
            for number, decision in decisions.items():
                self.decisions[number], self._agreements[number] = decision, decision.agreement

    def _is_settled(self, number: int) -> bool:
        decision = self.decisions.get(number)
        return decision is not None and (decision.text is not None or decision.agreement == CONFIRMED)

    def _evidence(self, index: int) -> FontEvidence:
        font, numbers = self.fonts[index], self._numbers[index]
        codes, claims = self._codes(numbers), self._claims(numbers)
        if font.embedded:
            glyphs = self.opened(index)
            outlines = self._screened.pop(index, None) or glyphs.outlines(codes)
            evidence = glyph_evidence.look(
                font, glyphs, codes, outlines, claims, [number not in self._unclear for number in numbers]
            )
        else:
            evidence = substitutes.look(font, codes, claims)
        return FontEvidence(dict(zip(numbers, evidence, strict=True)), font.embedded, font.name)


def _batches(sizes: dict[int, int]) -> Iterator[list[int]]:
    batch, total = [], 0
    for font, size in sizes.items():
        batch.append(font)
        total += size
        if total >= BATCH_GLYPHS or len(batch) == OPEN_FONTS:
            yield batch
            batch, total = [], 0
    if batch:
        yield batch
