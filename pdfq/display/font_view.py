"""`show_font()`: each glyph's picture beside its claimed and repaired text."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

from pdfq.display import html
from pdfq.display.html import Html, tag
from pdfq.errors import UsageError, require
from pdfq.extract import PdfFont, PdfReader
from pdfq.fonts import Glyphs
from pdfq.model import Font
from pdfq.printable import counted
from pdfq.repair import FontRepair
from pdfq.report import Document, Page

MOST_FONTS = 20
MOST_PICTURES = 500
PICTURE_PIXELS = 64


class ShownGlyph(NamedTuple):
    code: int
    uses: int
    claimed: str
    repaired: str | None
    witness: str | None
    confidence: float | None
    doubtful: bool


class ShownFont(NamedTuple):
    name: str
    glyphs: list[ShownGlyph]
    pictures: dict[int, bytes]
    """PNGs by code."""


@dataclass(frozen=True, repr=False)
class FontView:
    fonts: list[ShownFont]

    def to_pandas(self) -> Any:
        rows = [(font.name, *glyph) for font in self.fonts for glyph in font.glyphs]
        return require("pandas", "notebook").DataFrame(rows, columns=["font", *ShownGlyph._fields])

    def __repr__(self) -> str:
        return f"<FontView: {[font.name for font in self.fonts]}>"

    def _repr_html_(self) -> str:
        sections = [_section(font) for font in self.fonts[:MOST_FONTS]]
        return html.view(
            *sections or [html.note("No font is used.")], html.omitted(len(self.fonts) - MOST_FONTS, "font")
        )


def show_font(result: Document | Page, font: str | int | None = None) -> FontView:
    """`font` is a name, or an index from `to_pandas("fonts")`. By default: the suspect fonts, or else all."""
    pages = result.pages if isinstance(result, Document) else [result]
    chosen = choose_fonts(pages, font)
    repairs = {pages[0].spans.fonts[repair.font]: repair for repair in result.repairs}
    with result.origin.open() as reader:
        uses = count_codes(reader, pages, chosen).items()
        return FontView([_shown(f, counts, repairs.get(f.info), i < MOST_FONTS) for i, (f, counts) in enumerate(uses)])


def choose_fonts(pages: Sequence[Page], wanted: str | int | None) -> set[Font]:
    """Fonts by their descriptions, because their indices depend on the order in which pages were read."""
    used = {row["font"]: stated_font(page, row["font"]) for page in pages for row in page.evidence.fonts}
    if wanted is None:
        suspects = {index for page in pages for index in page.broken_spans["font"].tolist()}
        repaired = {page.spans.fonts[repair.font] for page in pages for repair in page.repairs}
        return {used[index] for index in suspects & used.keys()} | repaired or set(used.values())
    if chosen := {font for index, font in used.items() if wanted in (index, font.name)}:
        return chosen
    names = sorted({font.name for font in used.values()})
    raise UsageError(f"there is no font {wanted!r} here; the fonts are {names}")


def stated_font(page: Page, index: int) -> Font:
    """The font as the PDF has it."""
    font = page.spans.fonts[index]
    return font if font.part_of is None else page.spans.fonts[font.part_of]


def count_codes(reader: PdfReader, pages: Sequence[Page], fonts: set[Font]) -> dict[PdfFont, Counter[int]]:
    counts: dict[PdfFont, Counter[int]] = defaultdict(Counter)
    for page in pages:
        if any(stated_font(page, row["font"]) in fonts for row in page.evidence.fonts):
            glyphs = reader.read(page.page_number).glyphs
            for index in sorted(set(glyphs["font"].tolist())):
                if reader.fonts[index].info in fonts:
                    counts[reader.fonts[index]].update(glyphs["code"][glyphs["font"] == index].tolist())
    return counts


def _shown(font: PdfFont, counts: Counter[int], repair: FontRepair | None, with_pictures: bool) -> ShownFont:
    changes: dict[int, tuple[str | None, str | None, float | None]] = {}
    for change in repair.changes if repair else ():
        changes[change.code] = change.repaired, change.witness, change.confidence
    doubtful = set(repair.doubtful if repair else ())
    glyphs = [
        ShownGlyph(code, uses, font.claimed(code), *changes.get(code, (None, None, None)), code in doubtful)
        for code, uses in counts.items()
    ]
    glyphs.sort(key=lambda glyph: (not glyph.doubtful, glyph.repaired is None, glyph.repaired or glyph.claimed))
    image = require("PIL.Image", "notebook")
    opened = Glyphs(font)
    drawn = {g.code: opened.picture(g.code, PICTURE_PIXELS) for g in glyphs[: MOST_PICTURES if with_pictures else 0]}
    pictures = {code: html.to_png(image.fromarray(pixels)) for code, pixels in drawn.items() if pixels is not None}
    return ShownFont(font.info.name, glyphs, pictures)


def _section(font: ShownFont) -> Html:
    repaired = sum(glyph.repaired is not None for glyph in font.glyphs)
    doubtful = sum(glyph.doubtful for glyph in font.glyphs)
    key = "Under each glyph: what the PDF claims → what it really is" if font.pictures else "The PDF holds no glyphs"
    return html.join(
        [
            tag("h4", font.name),
            html.note(f"{counted(len(font.glyphs), 'glyph')}, {repaired:,} repaired, {doubtful:,} doubtful. {key}."),
            tag("div", *(_card(g, font.pictures.get(g.code)) for g in font.glyphs[:MOST_PICTURES]), classes="cards"),
            html.omitted(len(font.glyphs) - MOST_PICTURES, "glyph"),
        ]
    )


def _card(glyph: ShownGlyph, png: bytes | None) -> Html:
    texts = [glyph.claimed] if glyph.repaired is None else [glyph.claimed, glyph.repaired]
    evidence = f"{glyph.witness} {glyph.confidence:.2f}" if glyph.witness else ""
    tint = "bad" if glyph.doubtful else "" if glyph.repaired is None else "repaired"
    return tag(
        "div",
        html.picture(png, f"code {glyph.code}", width=PICTURE_PIXELS * 3 // 4) if png else "",
        tag("div", html.join(map(html.glyph_text, texts), " → ")),
        tag("small", "doubtful" if glyph.doubtful else evidence, classes="muted"),
        classes=f"card {tint}",
        title=f"code {glyph.code}, {counted(glyph.uses, 'use')}",
    )
