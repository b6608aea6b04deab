"""Turns read lines into glyphs and rules, and puts them among a page's own."""

import math
import re
from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from pdfq._fast.language.order import has_syllables
from pdfq.model import GLYPH, NO_FONT, SHAPE, Box, GlyphFlag, PageContent, Records, ShapeKind, to_codepoints
from pdfq.ocr.readings import ReadLine
from pdfq.ocr.regions import EVERYWHERE, Part
from pdfq.ocr.visual_order import clusters, is_right_to_left
from pdfq.ocr.words import WIDE, ReadWord, place_words
from pdfq.render.geometry import Points, about_centre, corners, rotation
from pdfq.segment.strips import ASCENT, DESCENT

# In ems.
X_HEIGHT = 0.5
IDEOGRAPH = 0.88
SPACE = 0.3

SAME_SIZE = 0.11
"""Measured sizes that differ by less than this share are taken for one size of type."""
BOLD_STROKE = 1.25
MAX_SKEW = 20.0
SAME_ANGLE = 3.0
NO_TALL_LETTERS = re.compile(r"[acegmnopqrsuvwxyz .,:;+=-]+")


def merged(
    content: PageContent, kept: NDArray[np.bool_], lines: Sequence[ReadLine], parts: Sequence[Part]
) -> PageContent:
    """The page with its `kept` glyphs, the `lines` that replace others, and what was read from its pictures."""
    # One frame cannot suit both a skewed scan and replaced lines that are level.
    content = content._replace(skew=0.0 if lines else _skew(parts))
    placed = [(line, EVERYWHERE) for line in lines] + [(line, core) for scan, core in parts for line in scan.lines]
    sizes = _sizes([line for line, _ in placed])
    glyphs, texts = [content.glyphs[kept]], [content.text]
    written = len(content.text)
    for (line, core), size, is_bold in zip(placed, sizes, _bold([line for line, _ in placed], sizes), strict=True):
        words = [word for word in place_words(line) if _holds(core, line, word)]
        if words:
            records, text = _glyphs(line, words, size, content)
            records["text_start"] += written
            records["flags"] |= np.uint16(GlyphFlag.BOLD * is_bold)
            glyphs.append(records)
            texts.append(to_codepoints(text))
            written += len(text)
    shapes = [content.shapes, *(_shapes(part.scan.rules, content) for part in parts)]
    return content._replace(
        glyphs=np.concatenate(glyphs, dtype=GLYPH),
        shapes=np.concatenate(shapes, dtype=SHAPE),
        text=np.concatenate(texts),
    )


def _skew(parts: Sequence[Part]) -> float:
    main = max((part.scan for part in parts), key=lambda scan: len(scan.lines), default=None)
    skew = (main.angle + 45) % 90 - 45 if main and main.lines else 0.0
    return round(skew, 3) if abs(skew) <= MAX_SKEW else 0.0


def _holds(core: Box, line: ReadLine, word: ReadWord) -> bool:
    x, y = line.strip.picture.to_page(np.array([(word.start + word.end) / 2, line.strip.baseline]))
    return core.x0 <= x < core.x1 and core.top <= y < core.bottom


def _measured_size(line: ReadLine) -> float:
    text = line.reading.text
    share = X_HEIGHT if NO_TALL_LETTERS.fullmatch(text) else IDEOGRAPH if re.search(f"[{WIDE}]", text) else ASCENT
    return line.strip.ascent / line.strip.picture.scale / share


def _sizes(lines: list[ReadLine]) -> list[float]:
    """Each line's em. Measurements scatter, and layout tells headings by size, so they are drawn to the commonest."""
    measured = np.array([_measured_size(line) for line in lines])
    weights = np.array([line.characters for line in lines])
    sizes = np.array([line.strip.size or math.nan for line in lines])
    while (unset := np.isnan(sizes)).any():
        candidates = np.unique(measured[unset].round(1).clip(0.1))
        near = (np.abs(measured / candidates[:, None] - 1) <= SAME_SIZE) & unset
        size = candidates[((near * (1 - 4 * np.abs(measured / candidates[:, None] - 1))) @ weights).argmax()]
        sizes[unset & (np.abs(measured - size) <= max(SAME_SIZE * size, 0.1))] = size
    return sizes.tolist()


def _bold(lines: list[ReadLine], sizes: list[float]) -> list[bool]:
    """Which lines have heavier strokes than most of the page, both outright and for their size."""
    if not lines:
        return []
    widths = np.array([line.strip.stroke_width() for line in lines])
    characters = np.array([line.characters for line in lines])
    measures = np.array([widths, widths / sizes])
    usual = np.median(np.repeat(measures, characters, axis=1), axis=1, keepdims=True)
    return ((measures > BOLD_STROKE * usual).all(axis=0) & (characters >= 3)).tolist()


def _glyphs(line: ReadLine, words: list[ReadWord], size: float, content: PageContent) -> tuple[Records, str]:
    """A glyph for each character with its marks, spread evenly over its word, and one for each space."""
    picture = line.strip.picture
    is_logical = line.reading.positions is None and is_right_to_left(line.reading.text)
    # Layout puts a syllable in order only if its parts are glyphs of their own.
    split = list if has_syllables(to_codepoints(line.reading.text)) else clusters
    pieces: list[tuple[str, float, float]] = []
    for word, following in zip(words, [*words[1:], None], strict=True):
        characters = [word.text] if is_logical else split(word.text)
        width = (word.end - word.start) / len(characters)
        pieces += [(character, word.start + index * width, width) for index, character in enumerate(characters)]
        if word.spaced and following:
            pieces.append((" ", word.end, min(following.start - word.end, SPACE * size * picture.scale)))
    texts, starts, widths = zip(*pieces, strict=True)

    angle = picture.angle - content.skew
    square = 90 * round(angle / 90)
    angle = square if abs(angle - square) <= SAME_ANGLE and line.strip.size is None else round(angle)
    origins = picture.to_page(np.column_stack([starts, np.full(len(starts), line.strip.baseline)]))
    origins = about_centre(origins, -content.skew, content)
    advances = np.array(widths) / picture.scale
    outline = corners(0, DESCENT - 1, 1, DESCENT) * np.column_stack([advances, np.full(len(advances), size)])[:, None]
    outline = outline @ rotation(angle).T + origins[:, None]

    glyphs = np.zeros(len(pieces), GLYPH)
    (glyphs["x0"], glyphs["top"]), (glyphs["x1"], glyphs["bottom"]) = outline.min(axis=1).T, outline.max(axis=1).T
    glyphs["x"], glyphs["y"] = origins.T
    glyphs["advance"], glyphs["size"], glyphs["angle"] = advances, size, angle % 360
    glyphs["text_length"] = [len(text) for text in texts]
    glyphs["text_start"] = glyphs["text_length"].cumsum() - glyphs["text_length"]
    glyphs["confidence"], glyphs["flags"] = line.reading.confidence, GlyphFlag.OCR
    glyphs["font"], glyphs["mcid"] = NO_FONT, -1
    return glyphs, "".join(texts)


def _shapes(rules: Points, content: PageContent) -> Records:
    ends = about_centre(rules, -content.skew, content)
    low, high = ends.min(axis=1), ends.max(axis=1)
    is_across = (high - low) == (high - low).min(axis=1, keepdims=True)
    shapes = np.zeros(len(rules), SHAPE)
    shapes["x0"], shapes["top"] = np.where(is_across, (low + high) / 2, low).T
    shapes["x1"], shapes["bottom"] = np.where(is_across, (low + high) / 2, high).T
    shapes["kind"], shapes["segments"], shapes["stroked"] = ShapeKind.LINE, 1, 1
    return shapes
