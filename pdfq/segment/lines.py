"""Level lines of text among blobs of ink, found without a neural network."""

import numpy as np
from numpy.typing import NDArray

from pdfq._fast.render.pixels import dark_share_around
from pdfq._fast.segment.rows import chain, extents
from pdfq.render.picture import Grey
from pdfq.segment.blobs import SMALLEST_LETTER, Blobs, sizes

LINE = np.dtype(
    [
        ("x0", "i4"),
        ("top", "i4"),
        ("x1", "i4"),
        ("bottom", "i4"),
        ("baseline", "i4"),
        ("ascent", "i4"),  # from the baseline to the top of its tall letters
        ("letters", "i4"),  # blobs that are more than a dot or comma
        ("aligned", "i4"),  # letters that stand on the baseline
        ("number", "i4"),
    ]
)
Lines = NDArray[np.void]

LETTER_RATIO = 2.1
"""A bracket beside a lower-case letter."""
ROW_RATIO = 1.7
"""A row with ascenders and descenders beside one with neither; a drop cap is taller still."""
SMALLEST_TYPE = 2.2
"""In points: the lower case of 5-point type."""
TALLEST_LETTER = 12
"""In heights of a typical letter."""
GUTTER, NARROWEST_COLUMN = 1.15, 5
"""In ascents."""
MAX_BULLETS = 500
NO_LINE = -1
MOST_DARK_AROUND = 0.08
NO_TURN = np.eye(2)


def find_lines(blobs: Blobs, height: float, scale: float) -> Lines:
    """The lines among `blobs`, whose typical letter is `height` pixels tall at `scale` pixels to the point.

    They may lack their punctuation. In a figure, a tall part that took in marks would take in whole labels.
    """
    above = np.array([0, 1, 0, 1, 0], np.int32) * blobs[:, 1].min(initial=0)  # turned blobs may lie above row 0
    _, members, row_of = _rows(blobs - above, height, scale, take_marks=False)
    return _describe(members + above, row_of)


def assign_lines(blobs: Blobs, height: float, scale: float) -> tuple[Lines, NDArray[np.int32]]:
    """The lines, each with all its marks, and the number of each blob's line."""
    indices, members, row_of = _rows(blobs, height, scale, take_marks=True)
    row_of = _cut_at_gutters(members, row_of)
    lines = _describe(members, row_of)
    host_of = _hosts(lines)
    is_kept = host_of == lines["number"]
    line_of = np.full(len(blobs), NO_LINE, np.int32)
    line_of[indices] = (is_kept.cumsum() - 1)[host_of[row_of]]
    lines = lines[is_kept]
    lines["number"] = np.arange(len(lines))
    lines["x0"], lines["top"], lines["x1"], lines["bottom"] = extents(members, line_of[indices]).T
    return lines, line_of


def _rows(
    blobs: Blobs, height: float, scale: float, take_marks: bool
) -> tuple[NDArray[np.intp], Blobs, NDArray[np.int32]]:
    """The indices of the blobs that are in a row, those blobs, and their rows."""
    widths, heights = sizes(blobs)
    speck = blobs[:, 4] <= max(1, min(0.015 * height**2, 0.25 * scale**2))
    hollow = (heights > 3 * height) & (blobs[:, 4] < 0.1 * widths * heights)
    indices = np.flatnonzero((heights <= TALLEST_LETTER * height) & (widths <= 30 * height) & ~speck & ~hollow)
    indices = indices[np.argsort(blobs[indices, 0], kind="stable")]
    blobs, smallest = blobs[indices], max(SMALLEST_LETTER, min(0.55 * height, SMALLEST_TYPE * scale))
    row_of = chain(blobs, smallest, LETTER_RATIO, False)
    # Passes from each side join broken rows, and give them the quotes, signs and commas at their ends.
    for direction in (-1, 1):
        row_of = _join_rows(blobs, row_of, smallest, direction, take_marks)
    return indices[row_of >= 0], blobs[row_of >= 0], row_of[row_of >= 0]


def _cut_at_gutters(blobs: Blobs, row_of: NDArray[np.int32]) -> NDArray[np.int32]:
    """The lines of two columns that stand close together chain into one row, though their baselines may differ."""
    rows, order = _describe(blobs, row_of), np.argsort(row_of, kind="stable")
    own, (x0, _, x1) = rows[row_of[order]], blobs[order, :3].T
    lift = own["number"] * np.int64(x1.max(initial=0) + 1)  # keeps the running maximum within each row
    gaps = x0 - np.append(0, np.maximum.accumulate(x1 + lift)[:-1] - lift[1:])[: len(x0)]
    is_between_texts = np.minimum(x0 - gaps - own["x0"], own["x1"] - x0) >= NARROWEST_COLUMN * own["ascent"]
    starts = (np.diff(own["number"], prepend=-1) > 0) | (is_between_texts & (gaps >= GUTTER * own["ascent"]))
    result = np.empty_like(row_of)
    result[order] = starts.cumsum() - 1
    return result


def _hosts(lines: Lines) -> NDArray[np.int32]:
    """For each row, the line that it is part of: subscripts, and the marks of many scripts, form rows of their own."""
    host_of, widths = lines["number"].copy(), lines["x1"] - lines["x0"]
    across, down = (lines["x0"] + lines["x1"]) / 2, (lines["top"] + lines["bottom"]) / 2
    is_writing = looks_like_writing(lines)
    for x0, _, x1, _, baseline, ascent, letters, _, number in lines[np.argsort(-widths, kind="stable")].tolist():
        if letters >= 3 and host_of[number] == number:
            is_within = (x0 < across) & (across < x1) & (np.abs(down - baseline + 0.35 * ascent) < 0.95 * ascent)
            is_lesser = (widths < x1 - x0) & (lines["bottom"] - lines["top"] < 1.1 * ascent)
            host_of[is_within & is_lesser & (host_of == lines["number"]) & ~is_writing] = number
    return host_of


def _join_rows(
    blobs: Blobs, row_of: NDArray[np.int32], smallest: float, direction: int, take_marks: bool
) -> NDArray[np.int32]:
    loose = row_of < 0
    row_of = np.where(loose, row_of.max(initial=-1) + loose.cumsum(dtype=np.int32), row_of)
    rows = extents(blobs, row_of)
    rows[:, 0::2] = np.sort(direction * rows[:, 0::2])
    order = np.argsort(rows[:, 0], kind="stable")
    joined = np.empty(len(order), np.int32)
    joined[order] = chain(rows[order], smallest, ROW_RATIO, take_marks)
    return joined[row_of]


def _quantiles(values: NDArray[np.int32], group_of: NDArray[np.int32], share: float) -> NDArray[np.int32]:
    counts = np.bincount(group_of)
    ordered = np.sort((group_of.astype(np.int64) << 32) + values)  # by group, and within it by value
    return ordered[counts.cumsum() - counts + (counts * share).astype(int)].astype(np.int32)


def _describe(blobs: Blobs, line_of: NDArray[np.int32]) -> Lines:
    boxes = extents(blobs, line_of)
    lines = np.zeros(len(boxes), LINE)
    lines["number"] = np.arange(len(lines))
    lines["x0"], lines["top"], lines["x1"], lines["bottom"] = boxes.T
    heights = sizes(blobs)[1]
    is_letter = heights >= 0.45 * _quantiles(heights, line_of, 0.9)[line_of]
    blobs, line_of = blobs[is_letter], line_of[is_letter]
    lines["letters"] = np.bincount(line_of)
    lines["baseline"] = _quantiles(blobs[:, 3], line_of, 0.35)
    lines["ascent"] = np.maximum(lines["baseline"] - _quantiles(blobs[:, 1], line_of, 0.05), SMALLEST_LETTER)
    on_baseline = np.abs(blobs[:, 3] - lines["baseline"][line_of]) <= np.maximum(0.15 * lines["ascent"][line_of], 1)
    lines["aligned"] = np.bincount(line_of, on_baseline)
    return lines


def bullet_lines(bullets: Blobs, lines: Lines) -> Lines:
    """A line for each of `bullets` that stands at half height just before one of `lines`, on its baseline."""
    found = []
    for x0, top, x1, bottom, _ in bullets[:MAX_BULLETS].tolist():
        gaps, rises = (lines["x0"] - x1) / lines["ascent"], (lines["baseline"] - (top + bottom) / 2) / lines["ascent"]
        led = lines[(gaps > 0) & (gaps < 4.5) & (rises > 0.25) & (rises < 0.7) & (lines["letters"] >= 2)]
        found += [(x0, top, x1, bottom, line["baseline"], line["ascent"], 1, 0, NO_LINE) for line in led[:1]]
    return np.array(found, LINE)


def on_plain_ground(lines: Lines, pixels: Grey, turn: NDArray[np.float64] = NO_TURN) -> NDArray[np.bool_]:
    """Which lines of dark ink have paper just above and below: not the holes in light letters, nor a texture.

    The lines are in the frame where a point of the picture is at `point @ turn`.
    """
    boxes = lines[["x0", "top", "x1", "bottom"]].tolist()
    return np.array([dark_share_around(pixels, *box, *turn[0]) <= MOST_DARK_AROUND for box in boxes], bool)


def looks_like_writing(lines: Lines) -> NDArray[np.bool_]:
    """Which lines have several letters, most of them on one baseline."""
    return (lines["letters"] >= 4) & (lines["aligned"] >= 0.6 * lines["letters"])
