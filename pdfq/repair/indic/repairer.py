"""Mends the pages of a document's false Indic fonts, and keeps the record."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from unicodedata import normalize

import numpy as np

from pdfq.model import PageContent
from pdfq.repair.audit.words import Counted
from pdfq.repair.indic.models import REPHS
from pdfq.repair.indic.reader import KEPT, WITNESSES, LabelledPage, read, rewrite
from pdfq.repair.indic.scripts import STOPS, Script, script_of
from pdfq.repair.indic.shapes import DrawnFont
from pdfq.repair.indic.survey import IndicFonts
from pdfq.repair.records import FontRepair, GlyphRepair, Witness
from pdfq.repair.votes import Recognise

BLANKS = " \xa0\u200b\u200c\u200d"


class IndicRepairer:
    """One for each document."""

    def __init__(self, found: IndicFonts, least_confidence: float, recognise: Recognise | None) -> None:
        self._fonts, self._found, self._census = found.fonts, found, found.census
        self._least_confidence, self._recognise = least_confidence, recognise
        self._readings: dict[int, Counter[tuple[str, Witness]]] = defaultdict(Counter)
        """How often each glyph has been read as what. A piece of a letter is not the same in every word."""
        self._confidences: dict[int, float] = defaultdict(float)
        self._doubts: Counter[int] = Counter()

    def repair(self, pages: Sequence[Counted], fonts: set[int]) -> list[PageContent]:
        """A page with nothing to mend is given back itself."""
        contents = [content for content, _ in pages]
        for script in sorted({self._found.scripts[font] for font in fonts}):
            own = sorted(font for font in fonts if self._found.scripts[font] == script)
            latin = np.zeros(len(self._census.fonts) + 1, bool)
            latin[list(self._found.confirmed)] = True
            drawn = [self._drawn(font, script) for font in own]
            texts, labelled = read(script, drawn, pages, latin, self._least_confidence, self._recognise)
            for i, page in enumerate(labelled):
                contents[i] = self._write(Counted(contents[i], pages[i].numbers), texts, page)
        return contents

    def _drawn(self, font: int, script: Script) -> DrawnFont:
        numbers, glyphs = self._found.numbers[font], self._found.open(font)
        codes, claims = [self._census.codes[n] for n in numbers], [self._census.claims[n] for n in numbers]
        listed, substituted = zip(*glyphs.indic_texts(codes), strict=True)
        is_legacy = font in self._found.legacy

        def is_settled(number: int, claim: str, character: str) -> bool:
            """Whether it belongs to another script, as the font's map or the audit of Latin shapes has shown."""
            if is_legacy or script in (script_of(character), script_of(claim)) or not claim.strip(BLANKS):
                return False
            return number in self._found.confirmed or claim == character or script_of(claim) is not None

        return DrawnFont(
            self._fonts[font].name,
            numbers,
            self._found.outlines(font, numbers),
            list(map(self._fonts[font].width, codes)),
            [normalize("NFC", claim) for claim in claims],
            [normalize("NFC", text) if script_of(text) == script or text in STOPS else "" for text in listed],
            # An eyelash ra takes the place of the same characters as a reph.
            ["" if text in REPHS else normalize("NFC", text) for text in substituted],
            list(map(is_settled, numbers, claims, listed)),
        )

    def _write(self, page: Counted, texts: list[str], read: LabelledPage) -> PageContent:
        was_read = ~np.isnan(read.confidences)
        if not was_read.any():
            return page.content
        is_sure = (read.confidences >= self._least_confidence) & (read.labels != KEPT)
        self._doubts.update(page.numbers[read.confidences < self._least_confidence].tolist())
        keys = (page.numbers[is_sure].astype(np.int64) * len(texts) + read.labels[is_sure]) * len(WITNESSES)
        keys, which, counts = np.unique(keys + read.witnesses[is_sure], return_inverse=True, return_counts=True)
        totals, differs = np.bincount(which, read.confidences[is_sure]), []
        for key, count, total in zip(keys.tolist(), counts.tolist(), totals.tolist(), strict=True):
            number, label = divmod(key // len(WITNESSES), len(texts))
            self._readings[number][texts[label], WITNESSES[key % len(WITNESSES)]] += count
            self._confidences[number] += total
            differs.append(texts[label] != self._census.claims[number])
        # A doubtful glyph gets its likeliest text too, so that its word stays in one piece and is left out whole.
        is_changed = was_read & (read.labels != KEPT)
        is_changed[is_sure] = np.array(differs, bool)[which]
        return rewrite(page.content, texts, read, is_changed, self._least_confidence)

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
                info, reason = (
                    self._fonts[font].info,
                    "their outlines are not plainly those of any letter" if doubtful else None,
                )
                records[font] = FontRepair(font, info.name, info.object_id, tuple(changes), tuple(doubtful), reason)
        return records
