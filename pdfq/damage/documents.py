"""Damage to PDFs: the pages look as before, and the text layer lies."""

import io
from collections import Counter, defaultdict
from collections.abc import Collection
from dataclasses import dataclass, field
from pathlib import Path
from random import Random

from pdfq.damage.kinds import MINOR_FONT, MISSING_MAP, NothingToDamageError, check_kind, false_claims
from pdfq.errors import OpenError, require
from pdfq.extract import PdfFont, PdfReader
from pdfq.extract.source import Source
from pdfq.model import GlyphFlag
from pdfq.repair.write import font_dictionaries, open_in_pikepdf, set_to_unicode

MINOR_FONT_LETTERS = 8
"""A font with fewer letters on show holds bullets or page numbers, not words."""


@dataclass(frozen=True)
class DamagedPdf:
    """A damaged copy of a PDF, and what was done to it.

    >>> from pdfq import damage
    >>> damaged = damage.pdf("examples/example.pdf", "digits")
    >>> pdfq.process_pdf(damaged.data, pages=[1], ocr="off").pages[0].source
    'repaired'
    """

    data: bytes = field(repr=False)
    kind: str
    broken_pages: tuple[int, ...]
    """The pages that show at least one glyph whose text is now wrong."""
    fonts: tuple[str, ...]
    """The names of the fonts that now lie."""

    def save(self, path: str | Path) -> Path:
        Path(path).write_bytes(self.data)
        return Path(path)


@dataclass
class FontUse:
    font: PdfFont
    texts: dict[int, str] = field(default_factory=dict)
    """The true text of every code that is shown."""
    counts: Counter[str] = field(default_factory=Counter)
    pages: dict[str, set[int]] = field(default_factory=lambda: defaultdict(set))
    """Where each text is taken from the font's map, and not from /ActualText."""

    @property
    def letters(self) -> int:
        return sum(count for text, count in self.counts.items() if text.isalpha())


def pdf(
    source: Source,
    kind: str,
    seed: int = 0,
    *,
    strip: bool = False,
    fonts: Collection[str] | None = None,
    password: str = "",
) -> DamagedPdf:
    """A copy of a clean PDF with one of the `KINDS` of damage in every font, or in those named in `fonts`.

    `strip` also removes each damaged font's own tables, glyph names and encoding, so that only its outlines tell the
    truth. It passes over fonts that are not embedded. Raises NothingToDamageError rather than return a sound file.

    >>> from pdfq import damage
    >>> damage.pdf("examples/example.pdf", "swap").kind
    'swap'
    """
    with PdfReader(source, password) as reader:
        uses = font_uses(reader)
        if fonts is not None:
            names = [fonts] if isinstance(fonts, str) else fonts
            uses = [use for use in uses if use.font.info.name in names]
        return damaged_copy(reader, uses, kind, Random(seed), strip=strip)


def font_uses(reader: PdfReader) -> list[FontUse]:
    uses: dict[int, FontUse] = {}
    for number in range(1, reader.page_count + 1):
        glyphs = reader.read(number).glyphs
        overridden = glyphs["flags"] & GlyphFlag.ACTUAL_TEXT
        shown = Counter(zip(glyphs["font"].tolist(), glyphs["code"].tolist(), overridden.tolist(), strict=True))
        for (index, code, is_overridden), count in shown.items():
            use = uses.setdefault(index, FontUse(reader.fonts[index]))
            text = use.texts.setdefault(code, use.font.claimed(code))
            if not is_overridden:
                use.counts[text] += count
                use.pages[text].add(number)
    return [use for use in uses.values() if use.font.spec]


def damaged_copy(reader: PdfReader, uses: list[FontUse], kind: str, rng: Random, *, strip: bool) -> DamagedPdf:
    check_kind(kind)
    pikepdf = require("pikepdf", "write")
    from pdfq.damage import stripping

    # With its tables left in place, a font that has lost its map would still read rightly.
    strip = strip or kind == MISSING_MAP
    victims = [use for use in uses if not strip or stripping.can_strip(use.font, use.texts)]
    if kind == MINOR_FONT:
        victims = _minor(victims, uses)
    lies = [(use, claims) for use in victims if (claims := false_claims(kind, use.counts, rng))]
    # A simple font keeps the code of its space, so with no map that one glyph still reads rightly.
    lies = [(use, claims) for use, claims in lies if kind != MISSING_MAP or claims.keys() != {" "}]
    if not lies:
        raise NothingToDamageError(f"{reader.name} has nothing that {kind!r} damages")
    try:
        with open_in_pikepdf(reader) as copy:
            stripper = stripping.Stripper(copy, rng)
            for use, claims in lies:
                codes = stripper.strip(use.font, use.texts) if strip else {code: code for code in use.texts}
                set_to_unicode(copy, use.font, {codes[code]: claims.get(t, t) for code, t in use.texts.items()})
                if kind == MISSING_MAP:
                    for dictionary in font_dictionaries(copy, use.font):
                        del dictionary.ToUnicode
            stripper.finish()
            copy.save(written := io.BytesIO(), deterministic_id=True)
    except pikepdf.PdfError as error:
        raise OpenError(f"{reader.name}: cannot be rewritten: {error}") from error
    pages = {number for use, claims in lies for text in claims for number in use.pages[text]}
    return DamagedPdf(written.getvalue(), kind, tuple(sorted(pages)), tuple(use.font.info.name for use, _ in lies))


def _minor(candidates: list[FontUse], uses: list[FontUse]) -> list[FontUse]:
    """The least used font that still sets words, unless it is the main one."""
    main = max(uses, key=lambda use: use.letters, default=None)
    others = [use for use in candidates if use is not main and use.letters >= MINOR_FONT_LETTERS]
    return sorted(others, key=lambda use: use.letters)[:1]
