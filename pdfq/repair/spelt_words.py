"""What no map from codes to text can say of a repaired page: the order of syllables, and letters drawn in parts."""

import re
from collections.abc import Iterator
from typing import NamedTuple

import numpy as np
from pdfminer.layout import LAParams

from pdfq.layout import group
from pdfq.model import GlyphFlag, PageContent, copy_of, from_codepoints, to_codepoints
from pdfq.repair.audit.alphabet import UNDECODABLE
from pdfq.repair.audit.decision import DOUBTFUL
from pdfq.repair.audit.other_scripts.arabic import LETTER

WORD = re.compile(r"(?<!\S)\S*?[\u0900-\u0e7f]\S*")
"""One of an Indic script, or of Thai."""


class SpeltWord(NamedTuple):
    first: int
    """Its first glyph on the page."""
    glyphs: list[tuple[int, int]]
    """The font and code of each, in the order drawn."""
    text: str
    shown: int
    """How many of the glyphs come before those that add nothing to its text."""


def spelt_words(content: PageContent, laparams: LAParams) -> list[SpeltWord]:
    """In the order drawn. What is in doubt is spelt as undecodable."""
    if not (content.glyphs["flags"] & GlyphFlag.REPAIRED).any():
        return []
    return sorted([*_syllabic_words(content, laparams), *_arabic_pairs(content)])


def _arabic_pairs(content: PageContent) -> Iterator[SpeltWord]:
    """The glyphs that stand for two letters, each with the loose dots that are drawn before it."""
    glyphs = content.glyphs
    is_repaired = glyphs["flags"] & GlyphFlag.REPAIRED != 0
    for place in np.flatnonzero(is_repaired & (glyphs["text_length"] == 2)).tolist():
        first, text = place, from_codepoints(content.text[glyphs["text_start"][place] :][:2])
        while first and is_repaired[first - 1] and not glyphs["text_length"][first - 1]:
            first -= 1
        if LETTER.match(text):
            yield SpeltWord(first, glyphs[["font", "code"]][first : place + 1].tolist(), text, place + 1 - first)


def _syllabic_words(content: PageContent, laparams: LAParams) -> list[SpeltWord]:
    glyphs = content.glyphs
    if not ((content.text >= 0x900) & (content.text < 0xE80)).any():
        return []
    text = group(content, laparams)
    is_doubtful = (glyphs["agreement"] == np.float32(DOUBTFUL))[text.glyph_of]
    trusted = from_codepoints(np.where(is_doubtful, np.uint32(ord(UNDECODABLE)), text.text))
    # Doubled, since page-layout programs write one alone for a glyph that adds nothing.
    matches = (slice(*match.span()) for match in WORD.finditer(text.string))
    glyph_of = text.glyph_of.tolist()
    drawn = ((glyph_of[match], trusted[match].replace(UNDECODABLE, 2 * UNDECODABLE)) for match in matches)
    # One glyph may hold an /ActualText of several words, which stays as it is.
    spaces = np.append(0, np.cumsum(content.text == ord(" ")))
    has_space = spaces[glyphs["text_start"] + glyphs["text_length"]] > spaces[glyphs["text_start"]]
    is_added = glyphs["flags"] & (GlyphFlag.OCR | GlyphFlag.DRAWN) != 0
    is_spelt = is_added | (has_space & (glyphs["flags"] & GlyphFlag.ACTUAL_TEXT != 0))
    # Pieces, parts of a composed sign and second copies give no character. They go with the word before them.
    is_silent = [*(~(np.isin(np.arange(len(glyphs)), text.glyph_of) | is_spelt | has_space)).tolist(), False]
    line_of = np.append(text.spans["line"], -1)[text.span_of_glyph].tolist()
    spelt, keys = is_spelt.tolist(), glyphs[["font", "code"]].tolist()
    words, stop = [], 0
    for first, last, spelling in sorted((min(own), max(own), word) for own, word in drawn):
        # Something else may be drawn between a word's glyphs.
        if first < stop or any(spelt[first : last + 1]) or len(set(line_of[first : last + 1]) - {-1}) > 1:
            continue
        stop = is_silent.index(False, last + 1)
        words.append(SpeltWord(first, keys[first:stop], spelling, last + 1 - first))
    return words


def with_whole_words(content: PageContent, laparams: LAParams) -> PageContent:
    """The first glyph of each such word takes its text and its width, and the others have no text."""
    words = _syllabic_words(content, laparams) if (content.glyphs["flags"] & GlyphFlag.REPAIRED).any() else []
    if not words:
        return content
    glyphs, start = copy_of(content.glyphs), len(content.text)
    for word in words:
        own = glyphs[word.first : word.first + len(word.glyphs)]
        reach = np.hypot(own["x"] - own["x"][0], own["y"] - own["y"][0]) + own["advance"]
        reach = reach[: word.shown]
        own["text_length"] = 0
        own["text_start"][0], own["text_length"][0], own["advance"][0] = start, len(word.text), reach.max()
        start += len(word.text)
    added = to_codepoints("".join(word.text for word in words))
    return content._replace(glyphs=glyphs, text=np.concatenate([content.text, added]))
