"""Checks each glyph that a document draws against the character that it claims to be."""

from collections import defaultdict
from collections.abc import Sequence
from functools import lru_cache
from itertools import compress

import numpy as np

from pdfq._fast.fonts.census import Census
from pdfq.extract.fonts import PdfFont
from pdfq.fonts import Allowance, Glyphs, Outlines
from pdfq.model import PageContent
from pdfq.repair.audit import glyph_evidence, substitutes
from pdfq.repair.audit.decider import Decider
from pdfq.repair.audit.decision import CONFIRMED, UNKNOWN, Decision
from pdfq.repair.audit.font_evidence import FontEvidence
from pdfq.repair.audit.screening import screen
from pdfq.repair.audit.words import Counted

OPEN_FONTS = 32
BATCH_GLYPHS = 256
"""Fonts are screened together up to this many: enough to spread numpy's overhead, and few enough for the cache."""


class Auditor:
    """One for each document. A glyph, which here is a font and a code, is judged once, and has a number in `census`."""

    def __init__(self, fonts: list[PdfFont]) -> None:
        self.fonts = fonts
        self.census = Census()
        self.decisions: dict[int, Decision] = {}
        """For the glyphs of the fonts that needed a close look."""
        # The last entry is for number -1, the glyphs that are not audited.
        self._agreements = np.zeros(1, np.float32)
        self._numbers: dict[int, list[int]] = defaultdict(list)
        self._passed: set[int] = set()
        self._caught: set[int] = set()
        self._screened: dict[int, Outlines] = {}
        """The outlines of suspect fonts, between screening and the close look."""
        allowance = Allowance()
        self._open = lru_cache(OPEN_FONTS)(lambda font: Glyphs(fonts[font], allowance))

    def count(self, contents: Sequence[PageContent]) -> list[Counted]:
        return [Counted(content, self.census.count(content.glyphs, content.text)) for content in contents]

    def audit(self, contents: Sequence[PageContent]) -> None:
        """Set the `agreement` of every visible glyph."""
        pages = self.count(contents)
        first = len(self._agreements) - 1
        if first < len(self.census.fonts):
            self._agreements = np.append(self._agreements, np.zeros(len(self.census.fonts) - first, np.float32))
            new = defaultdict(list)
            for number, font in enumerate(self.census.fonts[first:], first):
                new[font].append(number)
            for font, numbers in new.items():
                self._numbers[font] += numbers
            suspects = self._screen(new) | (self._caught & new.keys())
            self._examine(sorted(suspects), pages)
        for page in pages:
            page.content.glyphs["agreement"] = self._agreements.take(page.numbers)

    def texts(self) -> list[str]:
        """The best text known for each glyph."""
        texts = self.census.claims.copy()
        for number, decision in self.decisions.items():
            if decision.text is not None:
                texts[number] = decision.text
        return texts

    def _codes(self, numbers: list[int]) -> list[int]:
        return list(map(self.census.codes.__getitem__, numbers))

    def _claims(self, numbers: list[int]) -> list[str]:
        return list(map(self.census.claims.__getitem__, numbers))

    def _screen(self, new: dict[int, list[int]]) -> set[int]:
        """Returns the fonts that need a close look."""
        suspects = set()
        self._screened.clear()
        batch: dict[int, list[int]] = {}
        for index, numbers in new.items():
            font = self.fonts[index]
            if font.embedded:
                batch[index] = numbers
                if sum(map(len, batch.values())) >= BATCH_GLYPHS:
                    suspects |= self._screen_outlines(batch)
                    batch = {}
            elif font.to_unicode is not None:
                encoded = substitutes.encoded_texts(font, self._codes(numbers))
                if any(map(substitutes.differs, self._claims(numbers), encoded)):
                    suspects.add(index)
        return suspects | self._screen_outlines(batch) if batch else suspects

    def _screen_outlines(self, batch: dict[int, list[int]]) -> set[int]:
        outlines = {font: self._open(font).outlines(self._codes(numbers)) for font, numbers in batch.items()}
        numbers = [number for numbers in batch.values() for number in numbers]
        fonts = list(map(self.census.fonts.__getitem__, numbers))
        passed, confirmed, suspects = screen(Outlines.join(list(outlines.values())), self._claims(numbers), fonts)
        self._screened |= {font: outlines[font] for font in suspects if batch[font] == self._numbers[font]}
        self._passed.update(compress(numbers, passed.tolist()))
        self._agreements[numbers] = confirmed * CONFIRMED
        return suspects

    def _examine(self, fonts: list[int], pages: list[Counted]) -> None:
        """Look closely at all that these fonts have shown. What was settled on earlier pages stays settled."""
        if not fonts:
            return
        suspects = [self._evidence(font) for font in fonts]
        self._caught.update(font for font, suspect in zip(fonts, suspects, strict=True) if suspect.exposed)
        settled = {number for suspect in suspects for number in suspect.glyphs if self._is_settled(number)}
        for number, decision in Decider(self.census, self.texts(), pages).decide(suspects, settled).items():
            self.decisions[number] = decision
            # An encoding can expose a false map, but it cannot vouch for text: it may be as false itself.
            vouches = self.fonts[self.census.fonts[number]].embedded
            self._agreements[number] = decision.agreement if vouches else min(decision.agreement, UNKNOWN)

    def _is_settled(self, number: int) -> bool:
        decision = self.decisions.get(number)
        return decision is not None and (decision.text is not None or decision.agreement == CONFIRMED)

    def _evidence(self, index: int) -> FontEvidence:
        font, numbers = self.fonts[index], self._numbers[index]
        codes, claims = self._codes(numbers), self._claims(numbers)
        if font.embedded:
            glyphs = self._open(index)
            outlines = self._screened.pop(index, None) or glyphs.outlines(codes)
            evidence = glyph_evidence.look(
                glyphs, codes, outlines, claims, [number in self._passed for number in numbers]
            )
        else:
            evidence = substitutes.look(font, codes, claims)
        return FontEvidence(dict(zip(numbers, evidence, strict=True)))
