"""The pixel and geometry kernels, against plain references."""

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from hypothesis.extra.numpy import array_shapes, arrays
from scipy import ndimage

from pdfq._fast.quality.ink import picture_rows, survey
from pdfq._fast.render import pixels
from pdfq._fast.segment import blocks, rows
from pdfq.model import IMAGE, SHAPE, SPAN
from pdfq.render.geometry import rotation, tiles
from pdfq.segment.blobs import turned_blobs
from pdfq.segment.lines import find_lines

shapes = array_shapes(min_dims=2, max_dims=2, max_side=14)
masks = arrays(np.uint8, shapes, elements=st.integers(0, 1), fill=st.nothing()) | arrays(
    np.uint8, (3, 40), elements=st.integers(0, 1), fill=st.just(0)
)
pictures = arrays(np.uint8, shapes)
any_floats = st.floats(width=32)
wild_boxes = arrays(np.int32, st.tuples(st.integers(0, 12), st.just(4)), elements=st.integers(-(10**5), 10**5))


@given(masks)
def test_painting_the_runs_gives_the_mask_back(mask):
    painted = np.zeros_like(mask)
    pixels.paint(painted, pixels.runs(mask), 1)
    assert (painted == mask).all()


@given(masks)
def test_blobs_match_scipy(mask):
    labels, count = ndimage.label(mask, np.ones((3, 3)))
    areas = np.bincount(labels.ravel(), minlength=count + 1)[1:]
    places = ndimage.find_objects(labels)
    runs = pixels.runs(mask)
    blobs, blob_of = pixels.blobs(runs)
    assert blobs.tolist() == [[x.start, y.start, x.stop, y.stop, n] for (y, x), n in zip(places, areas, strict=True)]
    assert (blob_of + 1 == labels[runs[:, 0], runs[:, 1]]).all()


@given(pictures, arrays(float, (2, 3), elements=st.floats(-0.875, 0.875)))
def test_resampling_matches_scipy(picture, source):
    y, x = np.mgrid[:6, :7] + 0.5
    across, down = np.tensordot(source, [x, y, np.ones_like(x)], 1) - 0.5
    expected = ndimage.map_coordinates(picture.astype(float), [down, across], order=1, mode="nearest")
    assert np.abs(pixels.resample(picture, source, 6, 7) - expected).max() <= 0.501


def test_shrinking_averages():
    stripes = np.tile(np.array([0, 0, 0, 200], np.uint8), (8, 4))
    assert (pixels.resample(stripes, np.array([[4.0, 0, 0], [0, 4, 0]]), 2, 4) == 50).all()


@given(pictures, arrays(float, (2, 3), elements=any_floats))
def test_resampling_stays_within_the_picture_for_any_matrix(picture, source):
    result = pixels.resample(picture, source, 3, 3)
    assert picture.min() <= result.min() <= result.max() <= picture.max()


@given(pictures, st.integers(0, 9))
def test_spread_matches_scipy(picture, reach):
    assert (blocks.spread(picture, reach) == ndimage.maximum_filter(picture, 2 * reach + 1, mode="nearest")).all()


@given(pictures, st.integers(1, 5))
def test_each_pixel_gets_the_maximum_of_its_block(picture, block):
    found = blocks.enlarged(blocks.shrunk(picture, block), block, picture.shape)
    for (row, column), value in np.ndenumerate(found):
        assert value == picture[row - row % block :, column - column % block :][:block, :block].max()


@given(st.lists(st.lists(st.tuples(st.integers(1, 9), st.integers(10, 16)), min_size=1, max_size=8), max_size=5))
def test_letters_chain_into_their_own_lines(lines):
    boxes = []
    for number, letters in enumerate(lines):
        x, baseline = 0, 20 + 22 * number
        for gap, height in letters:
            boxes.append((x + gap, baseline - height, x + gap + 8, baseline, number))
            x += gap + 8
    boxes = np.array(sorted(boxes), np.int32).reshape(-1, 5)
    pairs = set(zip(rows.chain(boxes, 5, 2.1, False).tolist(), boxes[:, 4].tolist(), strict=True))
    assert len(pairs) == len({row for row, _ in pairs}) == len(lines)


@given(st.lists(st.tuples(st.integers(0, 9), st.integers(0, 200)), min_size=2, max_size=12))
def test_nearest_matches_a_search_of_all_pairs(places):
    boxes = np.array([(x, y, x + 6, y + 10) for y, x in sorted(places)], np.int32)
    gaps = np.maximum(boxes[:, None, :2] - boxes[:, 2:], boxes[:, :2] - boxes[:, None, 2:]).max(axis=2)
    others = ~np.eye(len(boxes), dtype=bool)
    # Boxes that overlap both ways are all as near as can be.
    expected = np.where(others, gaps, 10**6).min(axis=1).clip(0)
    assert (rows.nearest(boxes)[0].clip(0) == expected).all()


@given(wild_boxes.filter(len), st.integers(1, 3))
def test_extents_hold_their_groups(boxes, count):
    group_of = (np.arange(len(boxes)) % count).astype(np.int32)
    groups = [boxes[group_of == group] for group in range(group_of.max() + 1)]
    assert rows.extents(boxes, group_of).tolist() == [[*own.min(axis=0)[:2], *own.max(axis=0)[2:]] for own in groups]


@given(st.integers(0, 99), st.floats(-60, 150), st.integers(4, 30))
def test_sharpness_matches_numpy(seed, degrees, height):
    points = np.random.default_rng(seed).uniform(0, 300, (40, 2))
    offsets = points @ rotation(degrees)[:, 1] * 8 / height
    counts = np.convolve(np.bincount((offsets - offsets.min()).astype(int)), [1, 2, 3, 3, 2, 1])
    assert rows.sharpness(points, np.array([degrees] * 2), height).tolist() == [counts @ counts] * 2


@given(masks)
def test_a_quarter_turn_of_blobs_swaps_their_sides(mask):
    runs = pixels.runs(mask)
    blobs, blob_of = pixels.blobs(runs)
    assert turned_blobs(runs, blob_of, rotation(90)).tolist() == (blobs[:, [3, 0, 1, 2]] * [-1, 1, -1, 1]).tolist()


@given(pictures)
def test_the_dark_share_around_a_box_is_the_same_when_both_are_turned(picture):
    height, width = picture.shape
    inside, around = picture[2:3].astype(int), picture[[row for row in (0, 4) if row < height]]
    dark = np.count_nonzero(around < (inside.min(initial=255) + 2 * inside.max(initial=0)) // 3)
    assert pixels.dark_share_around(picture, 0, 2, width, 3, 1, 0) == dark / (2 * width)
    assert pixels.dark_share_around(np.rot90(picture).copy(), -width, 2, 0, 3, 0, 1) == dark / (2 * width)


def test_tall_parts_of_a_figure_do_not_take_in_the_label_beside_them():
    parts = [(110 * index, 0, 110 * index + 100, 100, 5000) for index in range(2)]
    label = [(220 + 9 * index, 40, 227 + 9 * index, 50, 40) for index in range(5)]
    lines = find_lines(np.array(parts + label, np.int32), 10, 1.6)
    assert (220, 40, 263, 50) in lines[["x0", "top", "x1", "bottom"]].tolist()


@given(wild_boxes, any_floats, st.booleans())
def test_any_boxes_give_indices_in_range(boxes, height, take_marks):
    assert set(rows.chain(boxes, height, 2, take_marks)) <= set(range(-1, len(boxes)))
    assert set(rows.nearest(boxes)[1]) <= set(range(len(boxes)))
    assert set(pixels.blobs(boxes[:, :3].copy())[1]) <= set(range(len(boxes)))


def records(dtype):
    return st.integers(0, 8).flatmap(lambda n: st.binary(min_size=n * dtype.itemsize, max_size=n * dtype.itemsize))


@given(records(SPAN), records(SHAPE), records(IMAGE), any_floats, any_floats)
def test_the_survey_takes_any_bytes(spans, shapes, images, width, height):
    images = np.frombuffer(images, IMAGE)
    *shares, doubtful, _ = survey(np.frombuffer(spans, SPAN), np.frombuffer(shapes, SHAPE), images, width, height)
    assert all(0 <= share <= 1 for share in shares)
    assert set(doubtful) <= set(range(len(images)))
    assert all(0 <= start < end <= len(images) for _, start, end, _ in picture_rows(np.frombuffer(spans, SPAN), images))


def test_overlapping_pictures_count_once():
    images = np.array([(0, 0, 60, 100, 600, 1000, 8, 9, 0), (40, 0, 80, 100, 400, 1000, 8, 9, 0)], IMAGE)
    assert survey(np.empty(0, SPAN), np.empty(0, SHAPE), images, 100, 100)[1] == pytest.approx(0.8, abs=0.01)


@given(st.integers(1, 300), st.integers(1, 300))
def test_the_cores_of_tiles_cover_each_pixel_once(width, height):
    covered = np.zeros((height, width), int)
    for (left, top, right, bottom), (x0, y0, x1, y1) in tiles(width, height, 100, 10):
        covered[y0:y1, x0:x1] += 1
        assert max(right - left, bottom - top) <= 100
    assert (covered == 1).all()
