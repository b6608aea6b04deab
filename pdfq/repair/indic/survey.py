"""Finds the fonts that draw an Indic script, whatever they claim."""

import re
from collections import Counter
from collections.abc import Callable, Iterable, Mapping, Sequence
from itertools import compress
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from pdfq._fast.fonts.census import Census
from pdfq._fast.fonts.raster import boxes_of, describe
from pdfq.extract.fonts import PdfFont
from pdfq.fonts import Glyphs, Outlines
from pdfq.repair.audit.alphabet import is_junk
from pdfq.repair.audit.decision import CONFIRMED
from pdfq.repair.audit.font_evidence import PICTURE_NAME
from pdfq.repair.indic.scripts import SCRIPTS, Floats, Script, scale_of, script_chances, script_of

INDIC = re.compile("[\u0900-\u0dff]")
FEWEST_ALONE = 12
"""Glyphs. A few signs can look like letters of any script."""
ENOUGH_TO_SEE = 32
"""Glyphs. More say no more of a font's script."""
# Chances of a script, or of all Indic scripts together.
SURE, LIKELY, POSSIBLE = 0.9, 0.5, 0.05
PLAINLY_OTHER = 11.0
"""In nats: by how much the network prefers another label to the claim."""
FEWEST_LIES, LYING_SHARE = 3, 0.04


class Appearance(NamedTuple):
    """What the glyphs look like that the audit of Latin shapes has not confirmed."""

    chances: dict[Script, float]
    inked: int
    is_most_of_font: bool
    described: tuple[Floats, Floats]
    """Some of them."""

    @property
    def indic(self) -> float:
        return sum(self.chances.values())

    def is_indic(self) -> bool:
        return self.is_most_of_font and self.inked >= FEWEST_ALONE and self.indic >= LIKELY

    def may_be(self, script: Script) -> bool:
        """For a script that the document has in another font. A lone glyph is more likely a sign, such as ₹."""
        if not self.is_most_of_font or self.inked < 2:
            return False
        return self.chances[script] >= (POSSIBLE if self.is_indic() else LIKELY) or self._is_legible_as(script)

    def _is_legible_as(self, script: Script) -> bool:
        """The scripts' digits are much alike, so a font of page numbers is put to that script's own network."""
        from pdfq.repair.indic.models import script_model

        model = script_model(script)
        chances = model.network.probabilities(*self.described)
        is_own = [script_of(model.texts[label]) == script for label in chances.argmax(axis=1).tolist()]
        return bool(np.mean((chances.max(axis=1) >= SURE) & is_own) > LIKELY)


def _is_of_another_script(claims: str) -> bool:
    """A legacy font claims Latin letters, signs or nothing. Western encodings have three Greek letters too."""
    return 2 * sum(claim >= "\u0370" and claim.isalpha() and claim not in "μπ\u03a9\u2126" for claim in claims) > len(
        claims
    )


class IndicFonts:
    """One for each document."""

    def __init__(self, fonts: Sequence[PdfFont], census: Census, open_font: Callable[[int], Glyphs]) -> None:
        self.fonts, self.census, self.open = fonts, census, open_font
        self.scripts: dict[int, Script] = {}
        """For each font that draws one."""
        self.legacy: set[int] = set()
        """Those of them that do not claim to."""
        self.numbers: dict[int, list[int]] = {}
        """Their glyphs, in the census."""
        self.confirmed: set[int] = set()
        """Those that look like the Latin characters that they claim to be."""
        self._claims_seen = 0
        self._false: set[int] = set()
        self._outlines: dict[int, Outlines] = {}

    def survey(
        self,
        fonts: Mapping[int, list[int]],
        suspects: set[int],
        agreements: Floats,
        outlines: Mapping[int, Outlines] = {},
    ) -> list[int]:
        """Look at some fonts, given with all their glyphs. Returns the glyphs that are not what they claim to be.

        `outlines` are those of all their glyphs, where they are at hand.
        """
        self._outlines = dict(outlines)
        unseen = [font for font in fonts if font not in self.scripts and self.fonts[font].embedded]
        is_claimed = INDIC.search("".join(self.census.claims[self._claims_seen :]))
        self._claims_seen = len(self.census.claims)
        claiming = [font for font in unseen if self._take_claimed(font, fonts[font], agreements)] if is_claimed else []
        # The fonts with the most to show go first, and speak for the others.
        for font in sorted(suspects.intersection(unseen).difference(claiming), key=lambda font: -len(fonts[font])):
            if self.scripts or len(fonts[font]) >= FEWEST_ALONE:
                self._take_legacy(font, fonts[font], agreements)
        disputed = []
        for font in self.scripts.keys() & fonts.keys():
            self.numbers[font] = fonts[font]
            self.confirmed.update(number for number in fonts[font] if agreements[number] == CONFIRMED)
            if font in self.legacy:
                disputed += [number for number in fonts[font] if not self.census.claims[number].isspace()]
            else:
                disputed += self._contradicted(font)
        return disputed

    def false_fonts(self, distrusted: Iterable[int]) -> set[int]:
        """Those that need reading, given the fonts whose text has been found wrong. A sound font is left alone."""
        if self.scripts:
            claims = self.census.claims
            silent = (font for font, numbers in self.numbers.items() if any(is_junk(claims[n]) for n in numbers))
            self._false.update(self.legacy, silent, self.scripts.keys() & distrusted)
        return self._false

    def outlines(self, font: int, numbers: list[int]) -> Outlines:
        """Of all the glyphs that a font has drawn so far. They are kept until the next survey."""
        if font not in self._outlines:
            self._outlines[font] = self.open(font).outlines([self.census.codes[number] for number in numbers])
        return self._outlines[font]

    def _claims(self, numbers: list[int]) -> str:
        return "".join(map(self.census.claims.__getitem__, numbers))

    def _take_claimed(self, font: int, numbers: list[int], agreements: Floats) -> bool:
        """Returns whether the font claims a script. It is taken only if it looks like it too."""
        claimed = Counter(filter(None, map(script_of, self._claims(numbers)))).most_common(1)
        for script, _ in claimed:
            if self._appearance(font, numbers, agreements[numbers] < CONFIRMED).chances[script] >= POSSIBLE:
                self.scripts[font] = script
        return bool(claimed)

    def _take_legacy(self, font: int, numbers: list[int], agreements: Floats) -> None:
        is_unconfirmed = agreements[numbers] < CONFIRMED
        if not (self.legacy or 2 * np.count_nonzero(is_unconfirmed) > len(numbers)) or PICTURE_NAME.search(
            self.fonts[font].name
        ):
            return
        if _is_of_another_script(self._claims(numbers)):
            return
        if script := self._legacy_script(font, self._appearance(font, numbers, is_unconfirmed)):
            self.scripts[font] = script
            self.legacy.add(font)

    def _described(self, font: int, numbers: list[int], rows: list[int]) -> tuple[Floats, Floats]:
        outlines = self.outlines(font, numbers)
        features, boxes = describe(*outlines.select(rows)) if rows else describe(outlines.edges, outlines.starts[:1])
        return features, boxes * np.float32(scale_of(boxes_of(outlines.edges, outlines.starts)))

    def _contradicted(self, font: int) -> list[int]:
        """The glyphs that plainly show other letters than they claim, if too many to be the network's fault."""
        from pdfq.repair.indic.models import NOTHING, script_model

        model, numbers = script_model(self.scripts[font]), self.numbers[font]
        claims = enumerate(map(self.census.claims.__getitem__, numbers))
        claimed = {row: model.labels[claim] for row, claim in claims if script_of(claim) and claim in model.labels}
        features, boxes = self._described(font, numbers, list(claimed))
        values = model.network.scores(features, boxes)
        lead = values.max(axis=1) - values[np.arange(len(claimed)), list(claimed.values())]
        is_false = (lead > PLAINLY_OTHER) & (values.argmax(axis=1) > NOTHING) & boxes.any(axis=1)
        is_exposed = is_false.sum() >= max(FEWEST_LIES, LYING_SHARE * len(claimed))
        return [numbers[row] for row in compress(claimed, is_false.tolist())] if is_exposed else []

    def _appearance(self, font: int, numbers: list[int], is_unconfirmed: NDArray[np.bool_]) -> Appearance:
        unconfirmed = np.flatnonzero(is_unconfirmed).tolist()
        boxes = boxes_of(*self.outlines(font, numbers)[:2])[unconfirmed].tolist()
        # A font for hidden text has one glyph for all its codes.
        inked = list({tuple(box): row for row, box in zip(unconfirmed, boxes, strict=True) if any(box)}.values())
        sample = inked[:: -(-len(inked) // ENOUGH_TO_SEE) or 1]
        described = self._described(font, numbers, sample)
        chances = dict(zip(SCRIPTS, script_chances(*described), strict=True))
        return Appearance(chances, len(inked), 2 * len(unconfirmed) > len(numbers), described)

    def _legacy_script(self, font: int, appearance: Appearance) -> Script | None:
        # Word keeps a font's rarer glyphs in a second font of the same name.
        namesakes = [other for other in sorted(self.legacy) if self.fonts[other].name == self.fonts[font].name != ""]
        if namesakes and appearance.indic >= POSSIBLE:
            return self.scripts[namesakes[0]]
        best, *_ = ranked = sorted(SCRIPTS, key=appearance.chances.__getitem__, reverse=True)
        familiar = [script for script in ranked if script in self.scripts.values() and appearance.may_be(script)]
        if appearance.is_indic() and (appearance.chances[best] >= SURE or not familiar):
            return best
        return familiar[0] if familiar else None
