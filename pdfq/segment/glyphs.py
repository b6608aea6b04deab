"""The separate glyphs of a line of text, in a form in which they can be compared."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from pdfq._fast.render import pixels as kernels
from pdfq._fast.segment.shapes import THUMBNAIL_SHAPE, thumbnails
from pdfq.render.picture import Grey
from pdfq.segment.blobs import SMALLEST_LETTER, Blobs, baseline_and_ascent, sizes
from pdfq.segment.strips import HAIRLINE, darkness_of

SPECK = 0.004
"""In square ascents."""
USUAL_GAP = 0.1
"""In ascents, for a line that has too few gaps to tell."""
MIN_GAPS = 4


class LineGlyphs(NamedTuple):
    """From left to right. A glyph is a blob with its dots and accents, so letters that touch make one."""

    boxes: Blobs
    thumbnails: NDArray[np.uint8]
    is_whole: NDArray[np.bool_]
    """Whether each is small enough for its thumbnail."""
    sizes: NDArray[np.int32]
    """Each one's width, height and depth below the baseline, and the line's ascent."""
    extra_paper: NDArray[np.float64]
    """How much wider than usual the gap is between each and the next, in ascents."""
    ascent: int


def glyphs_of(line: Grey, cell: float) -> LineGlyphs:
    """A cell of a thumbnail is `cell` pixels across."""
    darkness = darkness_of(line)
    runs = kernels.runs((darkness >= HAIRLINE).view(np.uint8))
    blobs, blob_of = kernels.blobs(runs)
    heights = sizes(blobs)[1]
    letters = blobs[heights >= 0.5 * heights.max(initial=0)]
    baseline, ascent = baseline_and_ascent(letters) if len(letters) else (0, 0)
    ascent = max(ascent, SMALLEST_LETTER)

    order = np.argsort(blobs[:, 0] + blobs[:, 2], kind="stable")
    order = order[blobs[order, 4] > max(SPECK * ascent**2, 1)]
    starts = _starts_glyph(blobs[order])
    glyph_of = np.full(len(blobs), -1, np.int32)
    glyph_of[order] = starts.cumsum() - 1
    firsts = np.flatnonzero(starts)
    boxes = np.hstack([np.minimum.reduceat(blobs[order, :2], firsts), np.maximum.reduceat(blobs[order, 2:4], firsts)])

    pictures = thumbnails(darkness, runs, glyph_of[blob_of], len(boxes), cell)
    extents = boxes[:, 2:] - boxes[:, :2]
    is_whole = ~(pictures[:, [0, -1]].any(axis=(1, 2)) | pictures[:, :, [0, -1]].any(axis=(1, 2)))
    is_whole &= (extents / cell < THUMBNAIL_SHAPE[::-1]).all(axis=1)
    measures = np.column_stack([extents, boxes[:, 3] - baseline, np.full(len(boxes), ascent)]).astype(np.int32)
    gaps = (boxes[1:, 0] - np.maximum.accumulate(boxes[:-1, 2])) / ascent
    usual = np.sort(gaps)[len(gaps) // 3] if len(gaps) >= MIN_GAPS else USUAL_GAP
    return LineGlyphs(boxes, pictures, is_whole, measures, gaps - usual, ascent)


def _starts_glyph(blobs: Blobs) -> NDArray[np.bool_]:
    """Which blobs are no dot, accent or broken piece of the one before."""
    first, second = blobs[:-1], blobs[1:]
    across, down = (np.minimum(first[:, 2:4], second[:, 2:4]) - np.maximum(first[:, :2], second[:, :2])).T
    widths, heights = sizes(blobs)
    thinner = np.minimum(widths[:-1], widths[1:])
    is_stacked = (2 * across >= thinner) & (down <= 0)
    is_inside = (across == thinner) & (
        2 * np.minimum(heights[:-1], heights[1:]) < np.maximum(heights[:-1], heights[1:])
    )
    return np.append(True, ~(is_stacked | is_inside))[: len(blobs)]
