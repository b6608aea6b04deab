"""Mends the pages of a document's false Indic fonts, and keeps the record."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from itertools import compress
from unicodedata import normalize

import numpy as np
from numpy.typing import NDArray

from pdfq.model import GlyphFlag, PageContent, copy_of, from_codepoints, to_codepoints
from pdfq.repair.audit.alphabet import is_junk
from pdfq.repair.audit.decision import CONFIRMED, DOUBTFUL
from pdfq.repair.audit.words import Counted, tally
from pdfq.repair.indic.models import NOTHING, Mask
from pdfq.repair.indic.reader import KEPT, WITNESSES, LabelledPage, read
from pdfq.repair.indic.scripts import STOPS, Script, script_of
from pdfq.repair.indic.shapes import DrawnFont
from pdfq.repair.indic.survey import IndicFonts
from pdfq.repair.records import FontRepair, GlyphRepair, Witness
from pdfq.repair.votes import Recognise

BLANKS = " \xa0\u200b\u200c\u200d"
REPH, EYELASH_RA = "र्", "र्\u200d"
NO_WIDTH = 0.1
"""In ems."""
UNREADABLE = "their outlines are not plainly those of any letter"


class IndicRepairer:
    """One for each document."""

    def __init__(self, found: IndicFonts, least_confidence: float, recognise: Recognise | None) -> None:
        self._found, self._census = found, found.census
        self._least_confidence, self._recognise = least_confidence, recognise
        self._readings: dict[int, Counter[tuple[str, Witness]]] = defaultdict(Counter)
        """How often each glyph has been read as what. A piece of a letter is not the same in every word."""
        self._confidences: dict[int, float] = defaultdict(float)
        self._doubts: Counter[int] = Counter()

    def repair(self, pages: Sequence[Counted], fonts: set[int]) -> list[PageContent]:
        """A page with nothing to mend is given back itself."""
        contents = [content for content, _ in pages]
        latin = np.zeros(len(self._census.fonts) + 1, bool)
        latin[list(self._found.confirmed)] = True
        counts = tally(pages, len(self._census.fonts))
        shown = {font for font in fonts if any(map(counts.__getitem__, self._found.numbers[font]))}
        for script in sorted({self._found.scripts[font] for font in shown}):
            drawn = [self._drawn(font, script) for font in sorted(shown) if self._found.scripts[font] == script]
            texts, labelled = read(script, drawn, pages, latin, self._least_confidence, self._recognise)
            for i, (page, differs) in enumerate(zip(labelled, self._count(pages, texts, labelled), strict=True)):
                if not np.isnan(page.confidences).all():
                    contents[i] = self._write(Counted(contents[i], pages[i].numbers), texts, page, differs)
        return contents

    def records(self, fonts: set[int]) -> dict[int, FontRepair]:
        """Each code is given with the text that it most often stands for."""
        records = {}
        for font in fonts:
            changes, doubtful = [], []
            for number in sorted(self._found.numbers[font], key=self._census.codes.__getitem__):
                code, claim, readings = self._census.codes[number], self._census.claims[number], self._readings[number]
                if self._doubts[number] > readings.total():
                    doubtful.append(code)
                elif readings and (usual := readings.most_common(1)[0][0])[0] != claim:
                    confidence = round(self._confidences[number] / readings.total(), 4)
                    changes.append(GlyphRepair(code, claim, *usual, confidence, readings.total()))
            if changes or doubtful:
                info, reason = self._found.fonts[font].info, UNREADABLE if doubtful else None
                records[font] = FontRepair(font, info.name, info.object_id, tuple(changes), tuple(doubtful), reason)
        return records

    def _drawn(self, font: int, script: Script) -> DrawnFont:
        numbers, stated = self._found.numbers[font], self._found.fonts[font]
        codes, claims = [self._census.codes[n] for n in numbers], [self._census.claims[n] for n in numbers]
        texts = self._found.open(font).shaped_texts(codes, range(script.first, script.first + 0x80))
        listed, widths = [character for character, _ in texts], list(map(stated.width, codes))
        # An eyelash ra takes the place of the same characters as a reph, but has a width.
        substituted = [
            EYELASH_RA if text == REPH and width > NO_WIDTH else text
            for (_, text), width in zip(texts, widths, strict=True)
        ]

        def is_settled(number: int, claim: str, character: str) -> bool:
            """Whether it belongs to another script, as the font's map or the audit of Latin shapes has shown."""
            if font in self._found.legacy or script in (script_of(character), script_of(claim)):
                return False
            is_known = number in self._found.confirmed or claim == character or script_of(claim) is not None
            return is_known and bool(claim.strip(BLANKS))

        return DrawnFont(
            stated.name,
            numbers,
            self._found.outlines(font, numbers),
            widths,
            [normalize("NFC", claim) for claim in claims],
            [normalize("NFC", text) if script_of(text) == script or text in (*STOPS, " ") else "" for text in listed],
            [normalize("NFC", text) for text in substituted],
            list(map(is_settled, numbers, claims, listed)),
        )

    def _write(self, page: Counted, texts: list[str], read: LabelledPage, differs: Mask) -> PageContent:
        """The labels' texts go after the page's own, and the glyphs that change are pointed at them."""
        content, glyphs, labels = page.content, copy_of(page.content.glyphs), read.labels.copy()
        is_sure, is_doubtful = read.confidences >= self._least_confidence, read.confidences < self._least_confidence
        self._doubts.update(page.numbers[is_doubtful].tolist())
        # A doubtful glyph gets its likeliest text too, so that its word stays in one piece and is left out whole.
        is_changed = differs | (is_doubtful & (labels != KEPT))
        for place in list(_dealt(content, texts, labels, is_changed)):
            is_changed[place], labels[place] = is_junk(self._census.claims[page.numbers[place]]), NOTHING
            is_sure[place], is_doubtful[place] = True, False
            glyphs["flags"][place] |= GlyphFlag.ACTUAL_TEXT if not is_changed[place] else 0
        is_used = np.bincount(changed := labels[is_changed]) > 0
        added, which = list(compress(texts, is_used.tolist())), (np.cumsum(is_used) - 1)[changed]
        lengths = np.array(list(map(len, added)), np.intp)
        places = np.flatnonzero(is_changed)
        glyphs["text_start"][places] = len(content.text) + (np.cumsum(lengths) - lengths)[which]
        glyphs["text_length"][places], glyphs["confidence"][places] = lengths[which], read.confidences[places]
        glyphs["flags"][places] = glyphs["flags"][places] & ~np.uint16(GlyphFlag.GUESSED) | GlyphFlag.REPAIRED
        glyphs["agreement"][is_sure], glyphs["agreement"][is_doubtful] = CONFIRMED, DOUBTFUL
        return content._replace(glyphs=glyphs, text=np.concatenate([content.text, to_codepoints("".join(added))]))

    def _count(self, pages: Sequence[Counted], texts: list[str], labelled: list[LabelledPage]) -> list[Mask]:
        """Add the glyphs that are surely read to the record. Returns, by page, those that differ from their claims."""
        if not labelled:
            return []
        read, numbers = (
            LabelledPage(*map(np.concatenate, zip(*labelled, strict=True))),
            [page.numbers for page in pages],
        )
        chosen = (read.confidences >= self._least_confidence) & (read.labels != KEPT)
        keys = (np.concatenate(numbers).astype(np.int64) * len(texts) + read.labels) * len(WITNESSES) + read.witnesses
        keys, which, counts = np.unique(keys[chosen], return_inverse=True, return_counts=True)
        totals, differs = np.bincount(which, read.confidences[chosen]), []
        for key, count, total in zip(keys.tolist(), counts.tolist(), totals.tolist(), strict=True):
            number, label = divmod(key // len(WITNESSES), len(texts))
            self._readings[number][texts[label], WITNESSES[key % len(WITNESSES)]] += count
            self._confidences[number] += total
            differs.append(texts[label] != self._census.claims[number])
        chosen[chosen] = np.array(differs, bool)[which]
        return np.split(chosen, np.cumsum(list(map(len, numbers[:-1])), dtype=np.intp))


def _dealt(content: PageContent, texts: list[str], labels: NDArray[np.int32], is_changed: Mask) -> Iterator[int]:
    """The glyphs whose own text is in the /ActualText beside them, so that their claims are right as they stand.

    InDesign deals a cluster's characters out to its glyphs in turn, and writes /ActualText where that is not the claim.
    """
    glyphs = content.glyphs
    is_spelt = np.concatenate([[False], glyphs["flags"] & GlyphFlag.ACTUAL_TEXT != 0, [False]])
    for place in np.flatnonzero(is_changed & (is_spelt[:-2] | is_spelt[2:])).tolist():
        beside = glyphs[[other for other in (place - 1, place + 1) if is_spelt[other + 1]]]
        spans = zip(beside["text_start"].tolist(), beside["text_length"].tolist(), strict=True)
        spelt = "".join(from_codepoints(content.text[start : start + length]) for start, length in spans)
        own = texts[labels[place]]
        if script_of(own) and own[0] in normalize("NFD", spelt):
            yield place
