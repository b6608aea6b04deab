import numpy as np
from numpy.typing import NDArray

FEATURES: int

def fill(edges: NDArray[np.float32], width: int, height: int) -> NDArray[np.float32]:
    """How much of each pixel the edges (x0, y0, x1, y1, in pixels from the top left) enclose, from 0 to 1."""

def describe(edges: NDArray[np.float32], starts: NDArray[np.int64]) -> tuple[NDArray[np.float32], NDArray[np.float32]]:
    """For each glyph, how much of its outline faces each of 8 ways in each of 8 x 8 cells, and its box.

    A box is left, bottom, right, top. A glyph with no ink has zeros for both.
    """

def select(
    edges: NDArray[np.float32], starts: NDArray[np.int64], glyphs: list[int]
) -> tuple[NDArray[np.float32], NDArray[np.int64]]:
    """The edges and starts of some of the glyphs."""

def boxes_of(edges: NDArray[np.float32], starts: NDArray[np.int64]) -> NDArray[np.float32]:
    """The boxes of `describe` alone."""

def sketch(edges: NDArray[np.float32], starts: NDArray[np.int64]) -> tuple[NDArray[np.float32], NDArray[np.float32]]:
    """Like `describe`, in 6 x 6 cells and from the edges unfilled: far quicker, but misled by overlaps and bitmaps."""

def measure(boxes: NDArray[np.float32]) -> NDArray[np.float32]:
    """Where each glyph sits and how large it is, which its description leaves out. Each is of the order of 1."""
