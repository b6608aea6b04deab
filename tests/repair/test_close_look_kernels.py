"""The kernels of the close look, against plain references."""

from collections import Counter
from types import SimpleNamespace

import numpy as np
from hypothesis import given
from hypothesis import strategies as st
from hypothesis.extra.numpy import arrays

from pdfq._fast.repair.rewriting import Changes, add_counts
from pdfq._fast.repair.shapes import likeliest_shapes
from pdfq._fast.repair.spelling import commonest, neighbour_shares, others_in, spell, spell_all
from pdfq._fast.repair.words import find_words, joins
from pdfq.model import GLYPH, GlyphFlag

TEXTS = ["a", "fi", "C", "7", ",", "", "ש", "لا"]
FONTS = [0, 1, 0, 0, 1, 1, 0, 1]
NUMBERS = st.integers(0, len(TEXTS) - 1)
WORDS = st.lists(st.lists(NUMBERS, min_size=1, max_size=6).map(tuple), max_size=5)


@given(arrays(np.float32, (3, 40), elements=st.floats(0, 1, width=32)))
def test_likeliest_shapes(chances):
    names = tuple(map(str, range(40)))
    for row, found in zip(chances.tolist(), likeliest_shapes(chances, names, 0.25), strict=True):
        ranked = sorted(zip(names, row, strict=True), key=lambda pair: -pair[1])
        assert list(found.items()) == [pair for pair in ranked[:16] if pair[1] > 0.25]


def test_words_and_lines_are_found_from_positions():
    glyphs = np.zeros(6, GLYPH)
    glyphs["size"], glyphs["advance"] = 10, 5
    glyphs["x"], glyphs["y"] = [0, 5, 14, 0, np.nan, 1e30], [0, 0, 0, 12, 12, 12]
    assert joins(glyphs).tolist() == [0, 2, 1, 0, 0, 0]


@given(st.lists(st.lists(st.integers(1, 3), min_size=1, max_size=40), max_size=9), st.integers(0, 16), st.booleans())
def test_the_words_around_a_glyph(words, known, drawn_spaces):
    numbers, places, before = [], [], [(2,) * (length + 1) for length in range(known)]
    for index, word in enumerate(words):
        drawn = word + [0] * drawn_spaces
        places += [5 * (len(numbers) + i + index * (not drawn_spaces)) for i in range(len(drawn))]
        numbers += drawn
    glyphs = np.zeros(len(numbers), GLYPH)
    glyphs["size"], glyphs["advance"], glyphs["x"] = 10, 5, places
    pieces = [tuple(word[start : start + 16]) for word in words for start in range(0, len(word), 16)]
    tried = [piece for piece in pieces for number in piece if number == 2][:48]
    page = SimpleNamespace(glyphs=glyphs), np.array(numbers, np.int32)
    assert find_words([page], [2], b"\1\0\0\0", {2: before}) == {2: list(dict.fromkeys(before + tried))[:16]}


@given(WORDS, NUMBERS)
def test_spelling(words, number):
    expected = ["".join(TEXTS[n] for n in (word[::-1] if max(word) >= 6 else word)) for word in words]
    assert [spell(word, TEXTS) for word in words] == expected
    assert spell_all(words, TEXTS) == " ".join(expected)
    assert others_in(words, number, TEXTS) == [TEXTS[n] for word in words for n in word if n != number]


@given(st.text("abc-"))
def test_commonest(text):
    kinds = {"a": "vowel", "b": "consonant", "c": "consonant", "-": ""}
    counts = Counter(filter(None, map(kinds.get, text)))
    assert commonest(text, kinds) == max(counts, key=counts.get, default="")


@given(WORDS, NUMBERS)
def test_neighbour_shares(words, number):
    words, rows = [word for word in words if number in word], []
    for word in words:
        padded, place = (5, 5, *word, 5, 5), word.index(number) + 2
        further, before, _, after, beyond = (TEXTS[n][:1] for n in padded[place - 2 : place + 3])
        own = [FONTS[n] == FONTS[number] for n in (padded[place - 1], padded[place + 1]) if TEXTS[n].isalpha()]
        row = any(own), not all(own), len(own) == 2, len(word) == 1, before.isdigit(), after.isdigit()
        joins = len(own) == 2 and further.isalpha() and beyond.isalpha()
        is_degree = before.isdigit() or (after == "C" and not beyond.isalpha())
        rows.append((*row, number in word[place - 1 : place], joins, is_degree, after == ","))
    assert neighbour_shares(words, number, TEXTS, FONTS) == (np.mean(rows, axis=0).tolist() if rows else [0] * 10)


@given(arrays(np.int32, 12, elements=st.integers(-1, 5)), arrays(np.int64, 5, elements=st.integers(-1, 3)))
def test_counting_and_rewriting(numbers, lengths):
    add_counts(numbers, counts := np.zeros(5, np.int64))
    assert counts.tolist() == [numbers.tolist().count(number) for number in range(5)]
    changes, glyphs = Changes(lengths, np.arange(5) / 4), np.zeros(12, GLYPH)
    glyphs["flags"] = GlyphFlag.GUESSED
    changes.apply(glyphs, numbers, 100)
    expected = [
        (100 + lengths[:n].clip(0).sum(), lengths[n], n / 4, 1, GlyphFlag.REPAIRED)
        if 0 <= n < 5 and lengths[n] >= 0
        else (0, 0, 0, 0, GlyphFlag.GUESSED)
        for n in numbers.tolist()
    ]
    assert glyphs[["text_start", "text_length", "confidence", "agreement", "flags"]].tolist() == expected
    assert changes.affect(numbers) == bool(glyphs["agreement"].any())
