"""The kernels behind the font audit, against plain references."""

import io
from contextlib import suppress

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from hypothesis.extra.numpy import arrays
from matplotlib.path import Path
from PIL import Image

import pdfq
from pdfq._fast.fonts.census import Census, joins
from pdfq._fast.fonts.fax import decode_fax
from pdfq._fast.fonts.layers import apply_layer
from pdfq._fast.fonts.raster import describe, fill, mask_edges, sketch
from pdfq.model import GLYPH, GlyphFlag
from tests.pdfs import type3_page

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


@given(st.integers(0, 9), st.integers(1, 1024), st.integers(0, 5))
def test_a_layer_is_a_matrix_product(rows, inputs, units):
    rng = np.random.default_rng(inputs)
    values, scales = rng.normal(size=(rows, inputs)).astype(np.float32), rng.random(units, np.float32)
    weights = rng.integers(-128, 128, (units, inputs), np.int8)
    assert np.allclose(apply_layer(values, weights, scales), values @ weights.T * scales, atol=0.15 * inputs**0.5)


def test_a_layer_neither_overflows_nor_passes_on_nan():
    values = np.array([[1] * 1024, [np.nan] * 1024, [np.inf] * 1024], np.float32)
    result = apply_layer(values, np.full((1, 1024), -128, np.int8), np.ones(1, np.float32))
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


def test_words_and_lines_are_found_from_positions():
    glyphs = np.zeros(6, GLYPH)
    glyphs["size"], glyphs["advance"] = 10, 5
    glyphs["x"], glyphs["y"] = [0, 5, 14, 0, np.nan, 1e30], [0, 0, 0, 12, 12, 12]
    assert joins(glyphs).tolist() == [0, 2, 1, 0, 0, 0]


def fax(mask):
    """Group 4 data for a mask, from libtiff by way of Pillow."""
    Image.fromarray(mask.astype(bool)).save(file := io.BytesIO(), "TIFF", compression="group4")
    tags = Image.open(file).tag_v2
    return file.getvalue()[tags[273][0] :][: tags[279][0]]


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
