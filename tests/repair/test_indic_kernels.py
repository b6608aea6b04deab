"""The loops that read Indic fonts, against plain references."""

import io
import itertools

import numpy as np
import pytest
from fontTools.ttLib import TTFont

from pdfq._fast.indic.search import WordSearch, likeliest
from pdfq._fast.indic.spelling import EDGE, ORDER, STEPS_PER_NAT, Spelling, build_table
from pdfq._fast.indic.words import join_outlines
from pdfq.fonts.substitutions import substituted_texts
from tests.indic_pdfs import indic_typeface

SEEDS = range(20)
LETTERS = 4
NO_ESCAPE = 100


def random_model(rng, order):
    """Costs and costs of backing off. As in a counted model, each n-gram's beginning and ending are there too."""
    text = rng.choice([*range(1, LETTERS + 1), EDGE], 150).tolist()
    ngrams = {tuple(text[i : i + n]) for n in range(1, order + 1) for i in range(len(text) - n + 1)}
    model = {ngram: (int(rng.integers(60)), int(rng.integers(20)) * (len(ngram) < order)) for ngram in sorted(ngrams)}
    keys = np.array([int.from_bytes(bytes(ngram)) for ngram in model], np.uint64)
    costs, backoffs = np.array(list(model.values()), np.uint8).T.copy()
    return model, build_table(keys, costs, backoffs, 11)


def reference_cost(model, symbols, context=()):
    total = 0
    for symbol in symbols:
        before = context[1 - ORDER :]
        while (*before, symbol) not in model:
            total, before = total + model.get(before, (0, 0))[1], before[1:]
        total, context = total + model[(*before, symbol)][0], (*context, symbol)
    return total / STEPS_PER_NAT


@pytest.mark.parametrize("seed", SEEDS)
def test_spelling_backs_off_to_the_longest_known_context(seed):
    rng = np.random.default_rng(seed)
    model, table = random_model(rng, ORDER)
    symbols = np.hstack([rng.integers(1, LETTERS + 1, (30, 8)), np.zeros((30, 1))]).astype(np.uint8)
    expected = [reference_cost(model, row[:-1].tolist()) for row in symbols]
    assert Spelling(table, symbols, NO_ESCAPE, NO_ESCAPE).costs_alone() == pytest.approx(expected, abs=1e-4)


@pytest.mark.parametrize("seed", SEEDS)
def test_a_symbol_costs_little_more_than_it_does_alone_or_in_its_pair(seed):
    rng = np.random.default_rng(seed)
    model, table = random_model(rng, ORDER)
    symbols = np.hstack([rng.integers(1, LETTERS + 1, (30, 8)), np.zeros((30, 1))]).astype(np.uint8)

    def cost(word, i):
        contexts = ((tuple(word[:i]), 0), ((), 2), (tuple(word[:i][-1:]), 1))
        return min(reference_cost(model, [word[i]], context) + escape for context, escape in contexts)

    expected = [sum(cost(word, i) for i in range(8)) for word in symbols.tolist()]
    assert Spelling(table, symbols, 2, 1).costs_alone() == pytest.approx(expected, abs=1e-4)


@pytest.mark.parametrize("seed", SEEDS)
def test_a_short_word_gets_its_cheapest_reading(seed):
    rng = np.random.default_rng(seed)
    model, table = random_model(rng, 2)
    symbols = np.array([[letter, 0] for letter in range(1, LETTERS + 1)], np.uint8)
    # Three glyphs: alone, the first two joined, the last two joined, and the outer two joined across the middle one.
    groups = np.array([[0, 3, 5], [1, 4, -1], [2, -1, -1]], np.int32)
    readings = [(0, 1, 2), (3, 2), (0, 4), (5, 1)]
    labels = np.array([rng.permutation(LETTERS)[:2] for _ in range(6)], np.int32)
    costs = rng.uniform(0, 1, labels.shape).astype(np.float32)

    def total(chosen, choices):
        spelt = [int(labels[group, k]) + 1 for group, k in zip(chosen, choices, strict=True)]
        return costs[chosen, choices].sum() + reference_cost(model, [*spelt, EDGE], (EDGE,))

    word = np.array([0, 3], np.int32), np.zeros(1, np.int32)
    patterns = ((0,), (0, 1), (0, 2))
    spelling, keys = Spelling(table, symbols, NO_ESCAPE, NO_ESCAPE), 4 ** np.arange(LETTERS, dtype=np.uint32)
    search = WordSearch(spelling, np.zeros(LETTERS, np.float32), keys, *word, patterns, groups, labels)
    search.read_words(costs)
    starts = search.chosen_groups >= 0
    (best, letters), *others = sorted(
        (total(way, choices), sorted(labels[way, choices].tolist()))
        for way in readings
        for choices in itertools.product((0, 1), repeat=len(way))
    )
    # The beam may have lost the nearest rival.
    leads = [cost - best for cost, other in others if other != letters][:12]
    assert min(abs(search.leads[0] - lead) for lead in leads) < 1e-4
    assert total(search.chosen_groups[starts], search.choices[starts]) == pytest.approx(best, abs=1e-4)


@pytest.mark.parametrize("seed", SEEDS)
def test_the_likeliest_labels_are_those_of_a_softmax(seed):
    scores = np.random.default_rng(seed).normal(0, 1.5, (5, 9)).astype(np.float32)
    labels, costs = likeliest(scores, 9)
    expected = np.log(np.exp(scores).sum(axis=1, keepdims=True)) - scores
    assert (labels == expected.argsort(axis=1)).all()
    assert costs == pytest.approx(np.sort(expected, axis=1), abs=1e-4)


@pytest.mark.parametrize("seed", SEEDS)
def test_joined_outlines_are_their_parts_moved(seed):
    rng = np.random.default_rng(seed)
    starts = np.cumsum([0, *rng.integers(1, 5, 6)])
    edges = rng.random((starts[-1], 4), np.float32)
    shapes, (x, y) = rng.integers(6, size=(4, 3), dtype=np.int32), rng.random((2, 4, 3), np.float32)
    joined, joined_starts = join_outlines(edges, starts, shapes, x, y)
    for row, parts in enumerate(np.split(joined, joined_starts[1:-1])):
        moves = zip(shapes[row], x[row], y[row], strict=True)
        assert parts == pytest.approx(
            np.concatenate([edges[starts[s] : starts[s + 1]] + np.tile([a, b], 2) for s, a, b in moves])
        )


@pytest.mark.parametrize(
    ("name", "texts"), [("Lohit-Devanagari", ["क्ष", "ज्ञ", "द्ध", "प्र"]), ("Lohit-Tamil", ["கு", "டி"])]
)
def test_substitutions_name_the_glyphs_that_a_shaper_sets(name, texts):
    face = indic_typeface(name)
    named = substituted_texts(face.data, face.characters)
    assert [[named[glyph] for glyph, *_ in face.shape(text)] for text in texts] == [[text] for text in texts]


@pytest.mark.parametrize("seed", SEEDS)
def test_a_damaged_table_of_substitutions_raises_nothing(seed):
    rng, face = np.random.default_rng(seed), indic_typeface("Lohit-Devanagari")
    entry = TTFont(io.BytesIO(face.data)).reader.tables["GSUB"]
    data = np.frombuffer(face.data, np.uint8).copy()
    data[entry.offset + rng.integers(min(entry.length, 40 * 2 ** (seed % 10)), size=12)] = rng.integers(256, size=12)
    named = substituted_texts(data.tobytes(), face.characters)
    assert named.keys().isdisjoint(face.characters)
