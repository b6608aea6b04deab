"""The kernels of the close look, against plain references."""

import re
from collections import Counter
from functools import cache
from itertools import accumulate
from types import SimpleNamespace

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from hypothesis.extra.numpy import arrays

from pdfq import language
from pdfq._fast.fonts.raster import describe
from pdfq._fast.repair.context import classify, inked_in, is_upside_down
from pdfq._fast.repair.evidence import GlyphEvidence, classified
from pdfq._fast.repair.prototypes import likeliest_prototypes
from pdfq._fast.repair.readings import beliefs_from, read_words
from pdfq._fast.repair.rewriting import Changes, tally
from pdfq._fast.repair.rows import rows_about
from pdfq._fast.repair.spelling import count_scripts, main_script, neighbour_shares, script_around, spell, spell_all
from pdfq._fast.repair.words import find_words, is_always_raised, joins
from pdfq.extract import PdfReader
from pdfq.fonts import Glyphs
from pdfq.model import GLYPH, GlyphFlag
from pdfq.repair.audit.alphabet import INDEX, SHAPES
from pdfq.repair.audit.font_evidence import FontEvidence
from pdfq.repair.audit.questions import FontSetting
from pdfq.repair.audit.words import Surroundings
from tests import pdfs
from tests.repair import plain_context, plain_rows

LETTERS = "aemnbdhEFT234801lI|/icCoOжЗλΣ∑(∫ʙ"
TEXTS = ["a", "fi", "C", "7", ",", "", "ש", "لا"]
FONTS = [0, 1, 0, 0, 1, 1, 0, 1]
NUMBERS = st.integers(0, len(TEXTS) - 1)
WORDS = st.lists(st.lists(NUMBERS, min_size=1, max_size=6).map(tuple), max_size=5)


@cache
def drawn_letters(face):
    """Their descriptions, boxes and widths."""
    with PdfReader(pdfs.simple(LETTERS, font=pdfs.Font(face=face))) as reader:
        codes, font = reader.read(1).glyphs["code"].tolist(), reader.fonts[0]
        return *describe(*Glyphs(font).outlines(codes)[:2]), list(map(font.width, codes))


@st.composite
def drawn_fonts(draw):
    """The letters to be classified, and the arguments for that."""
    features, boxes, widths = drawn_letters(draw(st.sampled_from(["DejaVuSans", "DejaVuSerif-Italic"])))
    order = draw(st.permutations(range(len(LETTERS))))[: draw(st.integers(1, len(LETTERS)))]
    seen = order[: draw(st.integers(1, 8))]
    scale, lift = draw(st.sampled_from([(1, 0), (1, 0), (0.8, 0), (2.5, 0), (1, -0.3), (0.4, 0.5)]))
    known = [SHAPES[INDEX[LETTERS[i]]] for i in order[len(seen) :]]
    boxes = (boxes[order] * scale + np.array([0, lift, 0, lift])).astype(np.float32)
    return [LETTERS[i] for i in seen], (features[seen], known, boxes, [widths[i] for i in order])


@given(drawn_fonts())
def test_classifying_glyphs_together(font):
    _, arguments = font
    (alone, chances), (plain_alone, plain_chances) = classify(*arguments), plain_context.classify(*arguments)
    assert np.allclose(alone, plain_alone, atol=1e-4)
    for found, expected in zip(chances, plain_chances, strict=True):
        assert {shape: found.of(shape) for shape in expected} == pytest.approx(expected, rel=1e-2)
    assert inked_in(np.insert(arguments[2], 0, 0, axis=0)) == list(range(1, len(arguments[2]) + 1))
    for boxes in (arguments[2], arguments[2] - arguments[2][:, 3:] * plain_context.UPWARDS):
        assert is_upside_down(boxes) == plain_context.is_upside_down(boxes.tolist())


@given(drawn_fonts(), st.lists(st.sampled_from([*"al0é?ж", "\ufffd", "ก", "fi", "中", ""]), min_size=8, max_size=8))
def test_the_rows_for_the_decision_model(font, claims):
    letters, arguments = font
    alone, chances = classify(*arguments)
    glyphs = [classified(*parts) for parts in zip(map(max, claims, letters), chances, alone, strict=False)]
    glyphs += [GlyphEvidence(shape, shape, 1.0, passed=True) for shape in arguments[1]]
    evidence = FontEvidence(dict(enumerate([GlyphEvidence("x", blank=True), *glyphs])))
    setting = FontSetting("LATIN", np.inf, 0.5, 11)
    around = Surroundings(3, "GREEK", *np.linspace(0, 1, 10).tolist())
    for number in range(len(letters) + 1):
        glyph = evidence.glyphs[number]
        glyph.table, glyph.layout = claims[0], glyph.best
        evidence = FontEvidence(evidence.glyphs)
        readings = {text: (i * 1.5, i == 1, i == 0) for i, text in enumerate(evidence.odds(glyph))}
        rows = np.frombuffer(rows_about(number, evidence, setting, around, readings), np.float32)
        assert np.allclose(rows, plain_rows.rows_about(glyph, evidence, setting, around, readings), atol=1e-6)


@given(st.integers(1, 300), st.sampled_from([50, 100]))
def test_likeliest_prototypes(count, sharpness):
    rng = np.random.default_rng(count)
    cosines, common = rng.random(count, np.float32), rng.random(count) < 0.3
    scores = (cosines - 0.7) * sharpness - np.float32(3) * ~common
    expected = [(i, score) for i, score in enumerate(scores.tolist()) if score >= scores.max() - 4.5]
    assert list(likeliest_prototypes(cosines, common, cosines.max(), 0.7, sharpness, 3, 4.5).items()) == expected


@given(st.lists(st.floats(-50, 50), min_size=3, max_size=3))
def test_beliefs_are_ranked_shares(scores):
    shares = dict(zip("abc", np.exp(scores) / np.exp(scores).sum(), strict=True))
    beliefs = beliefs_from("abc", scores)
    assert beliefs == pytest.approx(shares)
    assert list(beliefs.values()) == sorted(beliefs.values(), reverse=True)


@pytest.mark.parametrize(
    ("sentence", "tag", "rival"), [("the little village", "en", "I"), ("カタカナのカード", "ja", "力")]
)
def test_words_are_read_with_each_candidate(sentence, tag, rival):
    true = "l" if tag == "en" else "カ"
    texts = [*dict.fromkeys(sentence), rival]
    number, words = texts.index(true), [tuple(map(texts.index, word)) for word in sentence.split()]
    spelt = {text: sentence.replace(true, text) + " " for text in (true, rival)}
    bits = {text: language.cost(line, tag) + 5 * len(re.findall("[ァ-ー]+", line)) for text, line in spelt.items()}
    nats = 0.8 * np.log(2) * (bits[rival] - bits[true]) / len(words) ** 0.25
    found = read_words({number: {rival: 0.0, true: 0.0}}, {number: words}, texts, [0] * len(texts), range(len(texts)))
    assert found == {number: {true: (0, False, True), rival: (pytest.approx(nats), True, False)}}
    assert texts[number] == true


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
    assert script_around(words, number, TEXTS) == main_script(TEXTS[n] for word in words for n in word if n != number)


@given(st.text("dfжщλo-"))
def test_scripts(text):
    scripts = {"d": "LATIN", "f": "LATIN", "ж": "CYRILLIC", "щ": "CYRILLIC", "λ": "GREEK"}
    counts = Counter(filter(None, map(scripts.get, text)))
    assert count_scripts(text) == counts
    assert main_script(text) == max(counts, key=counts.get, default="")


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


@given(arrays(np.int32, 12, elements=st.integers(-1, 5)), st.dictionaries(st.integers(0, 4), st.text(max_size=3)))
def test_counting_and_rewriting(numbers, texts):
    assert tally([(None, numbers)] * 2, 5) == [2 * numbers.tolist().count(number) for number in range(5)]
    glyphs = np.zeros(12, GLYPH)
    glyphs["flags"] = GlyphFlag.GUESSED
    changed = Changes({n: (text, n / 4) for n, text in texts.items()}).applied(glyphs, numbers, 100)
    starts = dict(zip(texts, accumulate(map(len, texts.values()), initial=100), strict=False))
    expected = [
        (starts[n], len(texts[n]), n / 4, 1, GlyphFlag.REPAIRED) if n in texts else (0, 0, 0, 0, GlyphFlag.GUESSED)
        for n in numbers.tolist()
    ]
    assert changed[["text_start", "text_length", "confidence", "agreement", "flags"]].tolist() == expected
    assert (changed is glyphs) == texts.keys().isdisjoint(numbers.tolist())
    assert not glyphs["agreement"].any()


@given(st.lists(st.tuples(st.integers(0, 1), st.sampled_from([0, 2, 5, 20])), max_size=5))
def test_a_glyph_that_is_always_raised(drawn):
    glyphs, heights = np.zeros(len(drawn), GLYPH), [y for _, y in drawn]
    glyphs["size"], glyphs["y"] = 10, heights
    raised = [
        any(3.5 < other - y < 10 for other in heights[max(i - 1, 0) : i + 2]) for i, (n, y) in enumerate(drawn) if n
    ]
    page = SimpleNamespace(glyphs=glyphs), np.array([n for n, _ in drawn], np.int32)
    assert is_always_raised([page], 1) == (set(raised) == {True})
