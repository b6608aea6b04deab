"""What a font's GSUB table says of the glyphs that its character map lacks: the characters that each replaces."""

import re
import struct
from collections.abc import Container, Iterator, Mapping
from contextlib import suppress
from itertools import islice

SINGLE, ALTERNATE, LIGATURE, EXTENSION = 1, 3, 4, 7
SUBJOINING = (b"blwf", b"pstf", b"pref")
"""Older fonts list these forms as a letter and a virama, though they stand for a virama and a letter."""
VIRAMAS = "्্੍્୍்్್്්"
NEEDLESS_JOINER = re.compile("\u200c|(?<!र्)(?<!.\u0dca)(?<!^\u0dca)\u200d")
MOST_READS = 200_000
"""Of numbers. The largest real tables take a tenth of this, and a damaged one could take any amount."""
LONGEST = 16
"""Characters that one glyph may stand for."""


def substituted_texts(program: bytes, known: Mapping[int, str]) -> dict[int, str]:
    """The text of each glyph that takes the place of known ones. A glyph with several meanings is left out.

    The rules are taken in the font's order, which is the order in which one builds on another.
    """
    texts, ambiguous = dict(known), set()
    # What was read before any damage still holds.
    with suppress(struct.error, IndexError):
        for glyphs, result, subjoins in _Table(program, texts).substitutions():
            if result in known or not all(map(texts.__contains__, glyphs)):
                continue
            text = _spelt("".join(map(texts.__getitem__, glyphs)))[:LONGEST]
            if subjoins and len(text) == 2 and text[1] in VIRAMAS:
                text = text[::-1]
            if texts.setdefault(result, text) != text:
                ambiguous.add(result)
    return {glyph: text for glyph, text in texts.items() if glyph not in known and glyph not in ambiguous}


def _spelt(text: str) -> str:
    """Joiners only choose a form, but for an eyelash ra and in Sinhala. Bengali fonts use khanda ta as half a ta."""
    text = NEEDLESS_JOINER.sub("", text)
    return text.replace("ৎ", "ত্") if len(text) > 1 else text


class _Table:
    """It gives only the rules that begin with a `wanted` glyph. A font may have thousands for other scripts."""

    def __init__(self, program: bytes, wanted: Container[int]) -> None:
        self._data, self._wanted, self._reads = program, wanted, 0

    def _numbers(self, offset: int, count: int) -> tuple[int, ...]:
        self._reads += count + 1
        if self._reads > MOST_READS:
            raise IndexError("the table is too large")
        return struct.unpack_from(f">{count}H", self._data, offset)

    def _list(self, offset: int, width: int = 1) -> tuple[int, ...]:
        """A count, and that many records of `width` numbers."""
        return self._numbers(offset + 2, width * self._numbers(offset, 1)[0])

    def _coverage(self, offset: int) -> list[int]:
        if self._numbers(offset, 1) == (1,):
            return list(self._list(offset + 2))
        ranges = self._list(offset + 2, 3)
        covered = (glyph for i in range(0, len(ranges), 3) for glyph in range(ranges[i], ranges[i + 1] + 1))
        glyphs = list(islice(covered, MOST_READS))
        self._reads += len(glyphs)
        return glyphs

    def substitutions(self) -> Iterator[tuple[tuple[int, ...], int, bool]]:
        """Some glyphs, the one that replaces them, and whether that is a subjoined form."""
        records = range(12, 12 + 16 * self._numbers(4, 1)[0], 16)
        for record in (record for record in records if self._data[record : record + 4] == b"GSUB"):
            (start,) = struct.unpack_from(">I", self._data, record + 8)
            features, lookups = (start + offset for offset in self._numbers(start + 6, 2))
            subjoining: set[int] = set()
            for i, offset in enumerate(self._list(features, 3)[2::3]):
                if self._data[features + 2 + 6 * i : features + 6 + 6 * i] in SUBJOINING:
                    subjoining.update(self._list(features + offset + 2))
            for index, offset in enumerate(self._list(lookups)):
                lookup = lookups + offset
                for part in self._list(lookup + 4):
                    for glyphs, result in self._subtable(self._numbers(lookup, 1)[0], lookup + part):
                        yield glyphs, result, index in subjoining

    def _subtable(self, kind: int, start: int) -> Iterator[tuple[tuple[int, ...], int]]:
        if kind == EXTENSION:
            _, kind, high, low = self._numbers(start, 4)
            start += high << 16 | low
        if kind not in (SINGLE, ALTERNATE, LIGATURE):
            return
        layout, coverage, delta = self._numbers(start, 3)
        glyphs = self._coverage(start + coverage)
        if kind == SINGLE:
            results = [(glyph + delta) & 0xFFFF for glyph in glyphs] if layout == 1 else self._list(start + 4)
            yield from (((old,), new) for old, new in zip(glyphs, results, strict=False) if old in self._wanted)
            return
        for glyph, offset in zip(glyphs, self._list(start + 4), strict=False):
            for entry in self._list(start + offset) if glyph in self._wanted else ():
                if kind == ALTERNATE:
                    yield (glyph,), entry
                else:
                    result, count = self._numbers(start + offset + entry, 2)
                    yield (glyph, *self._numbers(start + offset + entry + 4, max(0, count - 1))), result
