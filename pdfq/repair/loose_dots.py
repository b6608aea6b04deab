"""Joins Arabic letters to dots that are drawn by glyphs of their own.

Calibri draws some pairs of letters as one glyph with no dots, and then the dots. Word gives each glyph one letter of
the pair that it first met, so شروع comes out as یسروع. What a pair is without its dots, the font's substitutions
say, or failing those its words.
"""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from itertools import chain, product
from typing import NamedTuple

import numpy as np

from pdfq import language
from pdfq.model import GlyphFlag, PageContent, copy_of, to_codepoints
from pdfq.repair.audit.auditor import Auditor
from pdfq.repair.audit.decision import CONFIRMED, DOUBTFUL
from pdfq.repair.audit.other_scripts.arabic import BLOCK, LETTER, PERSIAN
from pdfq.repair.audit.other_scripts.font import NO_WIDTH
from pdfq.repair.audit.words import Counted

# Each letter without dots, and what it becomes with 1 to 3 dots, a hamza or a bar above it (+) or below it (-).
DOTTED = {
    "ٮ": {"1+": "ن", "2+": "ت", "3+": "ث", "1-": "ب", "2-": "ي", "3-": "پ", "hamza+": "ئ"},
    "س": {"": "س", "3+": "ش"},
    "ص": {"": "ص", "1+": "ض"},
    "ط": {"": "ط", "1+": "ظ"},
    "ح": {"": "ح", "1+": "خ", "1-": "ج", "3-": "چ"},
    "ع": {"": "ع", "1+": "غ"},
    "ڡ": {"1+": "ف", "2+": "ق"},
    "ك": {"": "ك", "bar+": "گ"},
    "ر": {"": "ر", "1+": "ز", "3+": "ژ"},
    "ى": {"": "ى", "2-": "ي", "hamza+": "ئ"},
    "ں": {"1+": "ن"},
    "م": {"": "م"},
}
PAIRS = list(product("ٮسصطحعڡك", "رىںم"))

DOT_SIZE, BAR_WIDTH, ABOVE = 0.15, 0.3, 0.2
"""In ems."""
FIRST_LETTER = 0.55
"""Dots further right than this share of a pair's width are its first letter's."""
REACH = 8
"""Glyphs on either side that make up a word."""
LEAD_BITS = 4.0
"""By which a reading must beat the next."""


class _Dots(NamedTuple):
    kind: str
    x: float
    y: float


class _Pair(NamedTuple):
    """One place where a glyph without its dots is drawn."""

    page: int
    place: int
    marks: tuple[str, str]
    """Those of its first letter and of its second, as `DOTTED` has them."""
    dots: tuple[int, ...]


def join_dots(contents: list[PageContent], auditor: Auditor) -> list[PageContent]:
    """The pages, with the loose dots given to their letters. Their own glyphs are then left with no text."""
    if not (dots := _loose_dots(auditor)):
        return contents
    pages, texts = auditor.count(contents), auditor.texts()
    is_persian = "ی" in texts
    found = _pairs(pages, dots)
    spelt: dict[tuple[int, int], str] = {}
    sure: dict[int, list[_Pair]] = {}
    choices = {n: list(_readings(_dotless_pairs(auditor, n), pairs, is_persian)) for n, pairs in found.items()}
    # Twice, since a word may have two pairs.
    for _, (number, pairs) in product(range(2), found.items()):
        readings = choices[number]
        is_open = len(readings) > 1
        costs = [_cost(pairs, reading, spelt, pages, texts, dots, is_persian) if is_open else 0 for reading in readings]
        sure[number] = []
        if readings:
            best, *others = np.argsort(costs).tolist()
            spelt |= {(pair.page, pair.place): text for pair, text in zip(pairs, readings[best], strict=True)}
            sure[number] = pairs if not others or costs[others[0]] - costs[best] >= LEAD_BITS else []
    by_page = defaultdict(list)
    for pair in chain(*sure.values()):
        by_page[pair.page].append(pair)
    return [_rewritten(content, by_page[page], spelt) for page, content in enumerate(contents)]


def _loose_dots(auditor: Auditor) -> dict[int, _Dots]:
    census, dots = auditor.census, {}
    for number, decision in auditor.decisions.items():
        if decision.agreement != DOUBTFUL or not LETTER.match(census.claims[number]):
            continue
        font, code = auditor.fonts[census.fonts[number]], census.codes[number]
        if font.width(code) < NO_WIDTH and len(edges := auditor.opened(font.index).outlines([code]).edges):
            contours = np.split(edges[:, :2], np.flatnonzero((edges[1:, :2] != edges[:-1, 2:]).any(axis=1)) + 1)
            size = max(np.ptp(contour, axis=0).max() for contour in contours)
            kind = str(len(contours)) if size < DOT_SIZE else "bar" if size > BAR_WIDTH else "hamza"
            dots[number] = _Dots(kind, *edges[:, :2].mean(axis=0).tolist())
    return dots


def _pairs(pages: Sequence[Counted], dots: dict[int, _Dots]) -> dict[int, list[_Pair]]:
    """By their glyphs' numbers. Dots are drawn just before their letters."""
    dotted: dict[tuple[int, int], _Pair] = {}
    for page, (content, numbers) in enumerate(pages):
        glyphs, is_dots = content.glyphs, np.isin(numbers, list(dots))
        for at in np.flatnonzero(is_dots).tolist():
            place = next((i for i in range(at, min(at + 3, len(glyphs))) if glyphs[i]["advance"] > 0), at)
            mark, letters, shape = glyphs[at], glyphs[place], dots[numbers[at]]
            along = mark["x"] + shape.x * mark["size"] - letters["x"]
            if 0 < along < letters["advance"] and numbers[place] >= 0:
                is_above = letters["y"] - mark["y"] + shape.y * mark["size"] > ABOVE * mark["size"]
                pair = dotted.get((page, place), _Pair(page, place, ("", ""), ()))
                marks = list(pair.marks)
                marks[int(along < FIRST_LETTER * letters["advance"])] += shape.kind + "-+"[int(is_above)]
                dotted[page, place] = pair._replace(marks=(marks[0], marks[1]), dots=(*pair.dots, at))
    pairs: dict[int, list[_Pair]] = {int(pages[page].numbers[place]): [] for page, place in dotted}
    for page, (_, numbers) in enumerate(pages):
        for place in np.flatnonzero(np.isin(numbers, list(pairs))).tolist():
            pairs[int(numbers[place])].append(dotted.get((page, place), _Pair(page, place, ("", ""), ())))
    return pairs


def _dotless_pairs(auditor: Auditor, number: int) -> list[tuple[str, str]]:
    """What a glyph may be: the pair that the font sets it in place of, or any of which its claim could be a part."""
    census = auditor.census
    ((_, stated),) = auditor.opened(census.fonts[number]).shaped_texts([census.codes[number]], BLOCK)
    claimed = set(census.claims[number].translate(PERSIAN))

    def has_claim(first: str, second: str) -> bool:
        return claimed <= set("".join([*DOTTED[first].values(), *DOTTED[second].values()]).translate(PERSIAN))

    return [pair for pair in PAIRS if "".join(pair) == stated] or [pair for pair in PAIRS if has_claim(*pair)]


def _readings(dotless: list[tuple[str, str]], pairs: list[_Pair], is_persian: bool) -> Iterator[list[str]]:
    """For each pair of letters that takes all of these dots."""
    for first, second in dotless:
        if all(one in DOTTED[first] and other in DOTTED[second] for one, other in {pair.marks for pair in pairs}):
            texts = (DOTTED[first][pair.marks[0]] + DOTTED[second][pair.marks[1]] for pair in pairs)
            yield [text.translate(PERSIAN) if is_persian else text for text in texts]


def _cost(
    pairs: list[_Pair],
    reading: list[str],
    spelt: dict[tuple[int, int], str],
    pages: Sequence[Counted],
    texts: list[str],
    dots: dict[int, _Dots],
    is_persian: bool,
) -> float:
    def beside(pair: _Pair, step: int) -> Iterator[str]:
        numbers = pages[pair.page].numbers
        for place in range(pair.place + step, pair.place + step * REACH, step):
            if not 0 <= place < len(numbers) or numbers[place] < 0 or not LETTER.match(texts[numbers[place]]):
                return
            if numbers[place] not in dots:
                yield spelt.get((pair.page, place), texts[numbers[place]])

    # Glyphs are drawn from the left, so those after a pair are read before it.
    words = {
        "".join([*reversed(list(beside(pair, 1))), text, *beside(pair, -1)])
        for pair, text in zip(pairs[:: 1 + len(pairs) // 50], reading[:: 1 + len(pairs) // 50], strict=True)
    }
    return language.cost(" ".join(sorted(words)) + " ", "fa" if is_persian else "ar")


def _rewritten(content: PageContent, pairs: list[_Pair], spelt: dict[tuple[int, int], str]) -> PageContent:
    if not pairs:
        return content
    glyphs, places = copy_of(content.glyphs), [pair.place for pair in pairs]
    texts = [spelt[pair.page, pair.place] for pair in pairs]
    lengths = np.array(list(map(len, texts)))
    glyphs["text_start"][places], glyphs["text_length"][places] = (
        len(content.text) + lengths.cumsum() - lengths,
        lengths,
    )
    dots = [place for pair in pairs for place in pair.dots]
    # They move to their letters' start, so that layout does not step back after them.
    for name in ("x", "y"):
        glyphs[name][dots] = glyphs[name][[pair.place for pair in pairs for _ in pair.dots]]
    glyphs["text_length"][dots], glyphs["agreement"][places + dots] = 0, CONFIRMED
    glyphs["flags"][places + dots] |= GlyphFlag.REPAIRED
    return content._replace(glyphs=glyphs, text=np.concatenate([content.text, to_codepoints("".join(texts))]))
