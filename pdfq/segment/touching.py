"""Parts lines that are set so close that a descender of one touches a letter of the next."""

import numpy as np
from numpy.typing import NDArray

from pdfq._fast.render import pixels as kernels
from pdfq.segment.blobs import Blobs, sizes

# In heights of a typical letter.
TALL = 1.75
TALLEST = 8
NEARBY = 10
THICKEST_JOINT = 0.7

MIN_NEIGHBOURS = 3
MOST_BLOBS = 2000


def parted(runs: NDArray[np.int32], height: float) -> tuple[NDArray[np.int32], Blobs, NDArray[np.int32]]:
    """The runs without the joints, their blobs, and each run's blob."""
    blobs, blob_of = kernels.blobs(runs)
    widths, heights = sizes(blobs)
    is_tall = (heights > TALL * height) & (heights < TALLEST * height) & (widths < NEARBY * height)
    letters = blobs[(heights >= 0.6 * height) & (heights <= TALL * height)]
    is_joint = np.zeros(len(runs), bool)
    for index in np.flatnonzero(is_tall)[:MOST_BLOBS].tolist():
        top, bottom = blobs[index, 1], blobs[index, 3]
        for first, last in _rows_between_lines(blobs[index], letters, height):
            start, end = np.searchsorted(runs[:, 0], [top, bottom])
            own = start + np.flatnonzero(blob_of[start:end] == index)
            thickness = np.bincount(runs[own, 0] - top, runs[own, 2] - runs[own, 1])[first:last]
            if thickness.min() <= THICKEST_JOINT * height:
                off_middle = np.abs(np.linspace(-1, 1, len(thickness)))
                is_joint[own[runs[own, 0] == top + first + (thickness + thickness.min() * off_middle).argmin()]] = True
    if not is_joint.any():
        return runs, blobs, blob_of
    return runs[~is_joint], *kernels.blobs(runs[~is_joint])


def _rows_between_lines(blob: NDArray[np.int32], letters: Blobs, height: float) -> list[tuple[int, int]]:
    """Counted from the blob's top: where few of the letters beside it reach, though many do above and below."""
    x0, top, x1, bottom, _ = blob.tolist()
    near = letters[slice(*np.searchsorted(letters[:, 1], [top - TALL * height, bottom]))]
    near = near[(near[:, 2] > x0 - NEARBY * height) & (near[:, 0] < x1 + NEARBY * height)]
    rows = np.arange(top, bottom)[:, None]
    counts = np.count_nonzero((near[:, 1] <= rows) & (rows < near[:, 3]), axis=1)
    is_line = counts >= max(0.5 * counts.max(), MIN_NEIGHBOURS)
    edges = np.flatnonzero(np.diff(is_line, prepend=False, append=False)).reshape(-1, 2)
    # The tip of a bracket or of a descender reaches into the next line too, but not far.
    edges = edges[edges[:, 1] - edges[:, 0] >= 0.5 * height]
    return list(zip(edges[:-1, 1].tolist(), edges[1:, 0].tolist(), strict=True))
