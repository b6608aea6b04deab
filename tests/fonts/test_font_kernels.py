"""The kernels behind the font audit, against plain references."""

from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from itertools import pairwise

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from hypothesis.extra.numpy import arrays
from matplotlib.path import Path

import pdfq
from pdfq._fast.fonts.census import Census, with_agreements
from pdfq._fast.fonts.fax import decode_fax
from pdfq._fast.fonts.layers import Perceptron
from pdfq._fast.fonts.masks import mask_edges
from pdfq._fast.fonts.outline_cache import OutlineCache
from pdfq._fast.fonts.quick_look import BLANK, QuickLook
from pdfq._fast.fonts.raster import describe, fill, measure, sketch
from pdfq.model import GLYPH, GlyphFlag
from tests.pdfs import fax, type3_page

ANY_FLOAT = st.floats(width=32)
masks = arrays(np.uint8, st.tuples(st.integers(1, 14), st.integers(1, 14)), elements=st.integers(0, 1))


def edges_of(points):
    points = np.array(points, np.float32)
    return np.hstack([points, np.roll(points, -1, axis=0)])


@given(arrays(np.float32, (3, 2), elements=st.floats(0, 8, width=32)))
def test_fill_covers_what_a_triangle_covers(points):
    fine = (np.arange(8 * 32) + 0.5) / 32
    inside = Path(points).contains_points(np.stack(np.meshgrid(fine, fine), axis=-1).reshape(-1, 2))
    assert np.allclose(fill(edges_of(points), 8, 8), inside.reshape(8, 32, 8, 32).mean(axis=(1, 3)), atol=0.05)


@given(masks)
def test_a_bitmap_is_the_filling_of_its_edges(mask):
    edges = mask_edges(mask)
    moved = edges.reshape(-1, 2) @ [[2, 3], [-1, 5]] + (7, 8)
    assert np.array_equal(mask_edges(mask, (2, 3, -1, 5, 7, 8)), moved.reshape(-1, 4))
    assert np.array_equal(fill(edges, *mask.shape[::-1]), mask)
    assert sorted(map(tuple, edges[:, :2])) == sorted(map(tuple, edges[:, 2:]))


@pytest.mark.parametrize("describer", [describe, sketch])
def test_a_description_ignores_size_place_and_direction(describer):
    points = np.array([(0, 0), (5, 0), (5, 1), (1.5, 1.2), (2, 7), (0.5, 7)])
    edges = np.concatenate([edges_of(points), edges_of(points[::-1] * 3 + 11), edges_of(points * (-1, 1))])
    features, boxes = describer(edges, np.array([0, 6, 12, 18, 18]))
    assert np.allclose(features[0], features[1], atol=0.01)
    assert not np.allclose(features[0], features[2], atol=0.1)
    assert boxes.tolist() == [[0, 0, 5, 7], [11, 11, 26, 32], [-5, 0, 0, 7], [0, 0, 0, 0]]
    assert not features[3].any()


@given(arrays(np.float32, st.tuples(st.integers(0, 9), st.just(4)), elements=ANY_FLOAT | st.floats(-2, 2, width=32)))
def test_any_edges_are_safe(edges):
    assert 0 <= fill(edges, 5, 3).min() <= fill(edges, 5, 3).max() <= 1
    for describer in (describe, sketch):
        assert all(np.isfinite(part).all() for part in describer(edges, np.array([0, len(edges)])))


@pytest.mark.parametrize("starts", [[], [0, 3], [-1, 1], [2, 1]])
def test_starts_must_lie_within_the_edges(starts):
    with pytest.raises(ValueError, match="starts"):
        describe(np.zeros((2, 4), np.float32), np.array(starts, np.int64))


def random_layer(inputs, units):
    rng = np.random.default_rng([inputs, units])
    scales = rng.random(units, np.float32) / np.float32(60 * inputs**0.5)
    return rng.integers(-128, 128, (units, inputs), np.int8), scales, rng.normal(size=units).astype(np.float32)


@given(st.integers(0, 35), st.integers(1, 1024), st.lists(st.integers(1, 33), min_size=1, max_size=3))
def test_a_network_is_matrix_products(rows, inputs, units):
    layers = [random_layer(*sizes) for sizes in pairwise([inputs, *units])]
    expected = values = np.random.default_rng(rows).normal(size=(rows, inputs)).astype(np.float32)
    for i, (weights, scales, biases) in enumerate(layers):
        expected = (expected.clip(0) if i else expected) @ weights.T * scales + biases
    assert np.allclose(Perceptron(layers).apply(values), expected, atol=0.005)


@pytest.mark.parametrize("sizes", [[], [(1025, 2)], [(4, 3), (2, 3)], [(2, 2)] * 4, [(3, 0)]])
def test_layers_must_fit_together(sizes):
    with pytest.raises(ValueError, match="layer"):
        Perceptron([random_layer(*size) for size in sizes])


@given(st.integers(1, 40))
def test_scores_follow_from_a_description_and_a_box(units):
    network, rng = Perceptron([random_layer(13, units)]), np.random.default_rng(units)
    features, boxes = rng.normal(size=(3, 5)).astype(np.float32), np.float32([[0, -0.1, 0.4, 0.7]] * 3)
    assert np.array_equal(network.scores(features, boxes), network.apply(np.hstack([features, measure(boxes)])))


@given(
    arrays(np.float32, st.tuples(st.sampled_from([3, 4, 5, 6, 8, 9, 12, 130]), st.just(2)), elements=st.integers(0, 9))
)
def test_a_sketch_shares_each_edge_among_cells_and_directions(points):
    edges = edges_of(points)
    (features,), (box,) = sketch(edges, np.array([0, len(edges)]))
    sides, expected = box[2:] - box[:2], np.zeros((6, 6, 8))
    turned = ((edges[:, 2] - edges[:, 0]) * (edges[:, 1] + edges[:, 3])).sum() < 0
    for start, end in edges.reshape(-1, 2, 2) if sides.all() else ():
        scale = np.float32(5) / np.sqrt(sides * sides.max())
        way = (end - start) * scale
        (ax, ay), (left, down), steps = abs(way), ((way < 0) ^ turned).astype(int), 1 + int(abs(way).max())
        for piece in range(steps):
            x, y = (2.5 + (start - box[:2] - sides / 2) * scale + way * (piece + 0.5) / steps).clip(0, 4.999)
            shares = np.outer(*((1 - abs(np.arange(6) - place)).clip(0) for place in (y, x))) / steps
            expected[:, :, left if ax > ay else 2 + down] += shares * abs(ax - ay) / 2
            expected[:, :, 4 + left + 2 * down] += shares * min(ax, ay) * 0.7
    assert np.allclose(features**2, expected.ravel(), atol=1e-3)


@given(arrays(np.float32, (5, 2, 2), elements=st.floats(-3, 3, width=32)))
def test_a_glyphs_metrics_follow_from_its_box(corners):
    boxes = np.sort(corners, axis=1).reshape(-1, 4)
    bounds, sizes = boxes[:, 1::2], boxes[:, 2:] - boxes[:, :2]
    expected = np.hstack([bounds, sizes, np.log(sizes + 0.01) / 4, np.tanh((bounds - (-0.08, 0.58)) * 10) / 3])
    assert np.allclose(measure(boxes), 3 * expected.clip(-1.5, 1.5), atol=1e-5)


@given(st.lists(st.tuples(st.integers(0, 30), st.integers(-1, 18)), max_size=60), st.integers(1, 100))
def test_a_quick_look_gives_leads_over_the_highest_other_score(glyphs, remembered):
    network = Perceptron([random_layer(296, 20), random_layer(20, 19)])
    parts = [edges_of(np.random.default_rng(seed).random((seed % 7, 2))) for seed, _ in glyphs]
    edges, starts = np.concatenate([np.empty((0, 4), np.float32), *parts]), np.cumsum([0, *map(len, parts)])
    features, boxes = sketch(edges, starts)
    leads, looks, shapes = [-np.inf] * len(glyphs), {}, [shape for _, shape in glyphs]
    for i, (scores, shape) in enumerate(zip(network.scores(features, boxes), shapes, strict=True)):
        if boxes[i].any() and shape >= 0:
            leads[i] = scores[shape] - np.delete(scores, shape).max()
        else:
            looks[i] = scores.argmax() if boxes[i].any() else BLANK
    look = QuickLook(network, remembered)
    assert look.at(edges, starts, shapes) == look.at(edges, starts, shapes) == (leads, looks)


def test_threads_that_overwrite_each_others_outlines_get_their_own_results():
    look = QuickLook(Perceptron([random_layer(296, 9)]), 2)
    edges = np.concatenate([edges_of(np.random.default_rng(i % 3).random((4, 2))) for i in range(300)])
    starts = np.arange(0, len(edges) + 1, 4)
    expected = [look.at(edges, starts, [shape] * 300) for shape in range(3)]
    with ThreadPoolExecutor(3) as pool:
        assert list(pool.map(lambda i: look.at(edges, starts, [i % 3] * 300), range(150))) == expected * 50


def sums_and_claims(edges, starts, claims):
    sums = [(edges[start:end] * (1, 2, 3, 5)).sum() for start, end in pairwise(starts)]
    return [total + 100 * ord(claim) for total, claim in zip(sums, claims, strict=True)]


outlines = st.tuples(st.sampled_from([0, 1, 2, 512, 513]), st.integers(0, 2), st.sampled_from("ab"))


@given(st.integers(1, 50), st.lists(st.lists(outlines, min_size=1, max_size=6), max_size=6))
def test_results_are_the_same_from_the_outline_cache(size, fonts):
    cache = OutlineCache(size)
    for glyphs in fonts:
        edges = np.zeros((sum(count for count, _, _ in glyphs), 4), np.float32)
        starts = np.cumsum([0] + [count for count, _, _ in glyphs])
        for end, (count, last, _) in zip(starts[1:], glyphs, strict=True):
            edges[end - min(count, 1) : end, 3] = last
        claims = [claim for _, _, claim in glyphs]
        found = cache.values(sums_and_claims, edges, starts, dict(enumerate(claims)))
        assert found == dict(enumerate(sums_and_claims(edges, starts, claims)))


def test_a_kept_outline_is_not_worked_on_again():
    asked, cache = [], OutlineCache(100)

    def work(edges, starts, claims):
        asked.append(claims)
        return [1.0]

    for claim in "aab":
        cache.values(work, np.ones((3, 4), np.float32), np.array([0, 3]), {0: claim})
    assert asked == [["a"], ["b"]]


@given(st.lists(st.integers(-1, 3)))
def test_agreements_go_into_a_copy(numbers):
    glyphs, agreements = np.ones(len(numbers), GLYPH), np.array([0.5, -1, 0.25], np.float32)
    expected = glyphs.copy()
    expected["agreement"] = [agreements[number] if 0 <= number < 3 else 0 for number in numbers]
    assert np.array_equal(with_agreements(glyphs, np.array(numbers, np.int32), agreements), expected)
    assert (glyphs["agreement"] == 1).all()


def test_a_layer_neither_overflows_nor_passes_on_nan():
    values = np.array([[1] * 1024, [np.nan] * 1024, [np.inf] * 1024], np.float32)
    result = Perceptron([(np.full((1, 1024), -128, np.int8), np.float32([1]), np.float32([0]))]).apply(values)
    assert np.allclose(result.ravel(), [-128 * 1024, 0, 0])


@given(st.integers(0, 3000), st.integers(1, 2**32))
def test_the_census_numbers_glyphs_by_first_sight(count, codes):
    rng, glyphs = np.random.default_rng(count), np.zeros(count, GLYPH)
    glyphs["font"], glyphs["code"] = rng.integers(-1, 3, count), rng.integers(0, codes, count)
    glyphs["flags"] = rng.choice([0, 0, GlyphFlag.ACTUAL_TEXT], count)
    glyphs["text_start"], glyphs["text_length"] = rng.integers(0, 4, count), 1
    seen, census = {}, Census()
    expected = [
        -1 if g["font"] < 0 or g["flags"] else seen.setdefault((g["font"], g["code"]), len(seen)) for g in glyphs
    ]
    assert census.count(glyphs, np.array([97, 0xD800], np.uint32)).tolist() == expected
    assert list(zip(census.fonts, census.codes, strict=True)) == list(seen)
    assert set(census.claims) <= {"a", "\ud800", ""}


@given(masks, st.integers(1, 40))
def test_fax_images_decode_to_what_was_encoded(mask, stretch):
    mask = mask.repeat(stretch, axis=1).repeat(2, axis=0)
    assert np.array_equal(decode_fax(fax(mask), *mask.shape[::-1], False), mask)


@given(st.binary(max_size=40), st.integers(0, 70), st.booleans())
def test_any_fax_data_is_safe(data, width, aligned):
    with suppress(ValueError):
        assert decode_fax(data, width, 3, aligned).shape == (3, width)


@pytest.mark.parametrize(("entries", "black_is_1"), [("", "false"), ("/D [1 0]", "true")])
def test_a_fax_coded_glyph_is_drawn(entries, black_is_1):
    mask = np.zeros((70, 50), np.uint8)
    mask[:, :10] = mask[-10:] = 1
    image = (
        f"BI /IM true /W 50 /H 70 {entries} /F [/AHx /CCF] /DP [null << /K -1 /Columns 50 /BlackIs1 {black_is_1} >>]"
    )
    data = type3_page([f"500 0 0 700 60 0 cm {image} ID {fax(mask).hex()}> EI"])
    assert pdfq.process_pdf(data, ocr="off").text.strip() == "L"
