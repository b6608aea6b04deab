"""One font under review, with what the checks ask about it. Nothing is worked out until one does."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

from pdfq._fast.fonts.census import Census
from pdfq._fast.fonts.raster import boxes_of
from pdfq.extract.encodings import name_to_text
from pdfq.fonts import Glyphs, Outlines
from pdfq.language.syllables import count_faults
from pdfq.quality.gates import RepairGates
from pdfq.repair.audit.alphabet import is_junk
from pdfq.repair.audit.decision import DOUBTFUL, UNKNOWN, Decision
from pdfq.repair.audit.other_scripts.letters import is_thai, without_thai_variants
from pdfq.repair.audit.words import Counted, Word, find_words

Decisions = dict[int, Decision]
"""By the glyphs' numbers in the census."""

NO_WIDTH = 0.05
"""In ems."""
SLIPS = 0.003
"""The share of misplaced marks that typists leave."""


class DrawnGlyph(NamedTuple):
    claim: str
    table: str
    """The character that the font's own map, or failing that its name for the glyph, gives it. It may be empty."""
    width: float
    left: float
    bottom: float
    right: float
    top: float

    @property
    def is_inked(self) -> bool:
        return self.right > self.left

    @property
    def is_mark(self) -> bool:
        return self.is_inked and self.width < NO_WIDTH


@dataclass(frozen=True)
class ReviewedFont:
    program: Glyphs
    numbers: list[int]
    census: Census
    pages: Sequence[Counted]
    gates: RepairGates

    @cached_property
    def claims(self) -> dict[int, str]:
        return {number: self.census.claims[number] for number in self.numbers}

    @cached_property
    def codes(self) -> list[int]:
        return [self.census.codes[number] for number in self.numbers]

    @cached_property
    def widths(self) -> dict[int, float]:
        return dict(zip(self.numbers, map(self.program.font.width, self.codes), strict=True))

    @cached_property
    def outlines(self) -> Outlines:
        """In the order of `numbers`."""
        return self.program.outlines(self.codes)

    @cached_property
    def tables(self) -> dict[int, str]:
        listed = [character or name_to_text(name) or "" for name, character in self.program.labels(self.codes)]
        if any(map(is_thai, listed)):
            listed = list(map(without_thai_variants, listed))
        return {number: "" if is_junk(text) else text for number, text in zip(self.numbers, listed, strict=True)}

    @cached_property
    def glyphs(self) -> dict[int, DrawnGlyph]:
        boxes = zip(self.numbers, boxes_of(self.outlines.edges, self.outlines.starts).tolist(), strict=True)
        return {n: DrawnGlyph(self.claims[n], self.tables[n], self.widths[n], *box) for n, box in boxes}

    @cached_property
    def is_spelt_out(self) -> bool:
        """Whether the writer gave /ActualText where the map falls short, and the whole is well formed.

        LibreOffice deals a cluster's characters out to its glyphs in any order, so a claim alone may then look false.
        """
        font = self.census.fonts[self.numbers[0]]
        has_actual_text = any((content.glyphs["font"][numbers < 0] == font).any() for content, numbers in self.pages)
        if not has_actual_text or any(map(is_junk, self.claims.values())):
            return False
        texts = [
            content._replace(glyphs=content.glyphs.compress(content.glyphs["font"] == font)).drawn_text()
            for content, _ in self.pages
        ]
        return sum(map(count_faults, texts)) <= SLIPS * sum(map(len, texts))

    def unnamed(self, decided: Decisions) -> int:
        """How many glyphs have a claim that is false or no text at all, and nothing in its place."""
        decisions = (decided.get(number, Decision(UNKNOWN)) for number in self.numbers)
        return sum(
            decision.agreement == DOUBTFUL or (not decision.text and is_junk(claim))
            for decision, claim in zip(decisions, self.claims.values(), strict=True)
        )

    def texts(self, decided: Decisions) -> list[str]:
        """The best text known for every glyph of the document."""
        return [decided[n].text or claim if n in decided else claim for n, claim in enumerate(self.census.claims)]

    def words(self, wanted: list[int], texts: list[str]) -> dict[int, list[Word]]:
        return find_words(self.pages, wanted, bytes(map(str.isspace, texts)))
