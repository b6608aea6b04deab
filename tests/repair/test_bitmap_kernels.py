"""The kernels behind bitmap fonts, against plain references."""

from itertools import pairwise

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from pdfq._fast.repair.bitmaps import CODES, DROPPED, PLACEMENT, UNPLACED, beside_bitmaps, over_letters, placed
from pdfq.model import GLYPH

GLYPHS = st.tuples(st.integers(-1, 2), st.sampled_from([0, 1, 2, 300]), st.integers(8, 10), st.integers(0, 359))
PAGES = st.lists(GLYPHS, max_size=12)


def records(page):
    glyphs = np.zeros(len(page), GLYPH)
    glyphs[["font", "code", "size", "angle"]] = page or 0
    glyphs["x"], glyphs["y"] = range(len(page)), 50
    return glyphs


@given(PAGES, st.sampled_from([0, 90, 270]))
def test_bitmaps_are_moved_or_dropped(page, turn):
    placements, glyphs = np.zeros(2 * CODES, PLACEMENT), records(page)
    placements["face"] = UNPLACED
    placements[CODES], placements["face"][CODES + 1] = (7, turn, 0.25, -0.5, 2, 1.5), DROPPED
    found = placed(glyphs, placements, -0.2)
    assert (found is glyphs) == all(glyph[:2] not in ((1, 0), (1, 1)) for glyph in page)
    for old, new in zip([glyph for glyph in glyphs if (glyph["font"], glyph["code"]) != (1, 1)], found, strict=True):
        if (old["font"], old["code"]) != (1, 0):
            assert new == old
            continue
        along, size = np.exp(1j * np.radians(int(old["angle"]) + turn)), old["size"]
        origin = old["x"] - 50j + (0.25 - 0.5j) * size * along
        corners = origin + np.array([-0.4j, 1.6j, 1.5 - 0.4j, 1.5 + 1.6j]) * size * along
        box = corners.real.min(), -corners.imag.max(), corners.real.max(), -corners.imag.min()
        expected = (*box, origin.real, -origin.imag, 1.5 * size, 2 * size, 7, (old["angle"] + turn) % 360)
        fields = ["x0", "top", "x1", "bottom", "x", "y", "advance", "size", "font", "angle"]
        assert new[fields].tolist() == pytest.approx(expected, abs=1e-3)


@given(st.lists(PAGES, max_size=3))
def test_only_the_glyphs_beside_bitmaps_are_kept(pages):
    is_wanted = bytearray(2 * CODES)
    is_wanted[CODES + 2] = True
    glyphs, keys, runs, sizes = beside_bitmaps(list(map(records, pages)), is_wanted)
    kept = [
        (number, i)
        for number, page in enumerate(pages)
        for i in range(len(page))
        if any(glyph[:2] == (1, 2) for glyph in page[max(i - 1, 0) : i + 2])
    ]
    assert glyphs["x"].tolist() == [i for _, i in kept]
    assert keys.tolist() == [CODES + 2 if pages[number][i][:2] == (1, 2) else -1 for number, i in kept]
    assert (np.diff(runs) == 0).tolist() == [(number, i + 1) == after for (number, i), after in pairwise(kept)]
    assert sizes == {glyph[2] for page in pages for glyph in page if glyph[:2] != (1, 2)}


@given(st.lists(st.tuples(st.integers(-1, 2), st.integers(0, 6), st.sampled_from([0, -5, -12])), max_size=8))
def test_marks_over_letters(page):
    """Number 0 is the mark, 1 a letter and 2 a sign."""
    glyphs, numbers = np.zeros(len(page), GLYPH), np.array([number for number, _, _ in page], np.int32)
    glyphs[["x", "y"]], glyphs["size"], glyphs["advance"] = [glyph[1:] for glyph in page] or 0, 8, 4
    above = [
        any(
            other == 1 and abs(x - left) < 2 and 3.2 < base - y + 1 < 7.6
            for other, left, base in page[max(i - 1, 0) : i + 2]
        )
        for i, (number, x, y) in enumerate(page)
        if number == 0
    ]
    found = over_letters([(glyphs, numbers)], {0: [0, 0.125, 0.5, 0.25]}, b"\0\1\0", (0.4, 0.95))
    assert found == [0] * (2 * sum(above) > len(above))
