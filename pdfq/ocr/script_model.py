"""A small convolutional network that tells a line's script from its pixels, before any engine is chosen."""

import threading
from collections.abc import Sequence
from functools import cache
from pathlib import Path

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view
from numpy.typing import NDArray
from threadpoolctl import ThreadpoolController

from pdfq._fast.render import pixels as kernels
from pdfq.arrays import Arrays, map_arrays
from pdfq.ocr.languages import SCRIPTS
from pdfq.render.picture import Grey
from pdfq.segment.strips import paper_shade

FORMAT_VERSION = 1
PATH = Path(__file__).parent / "data" / "scripts.bin"
CLASSES = (*SCRIPTS, "none")
"""The last is for drawings, and for text that is upside down or on its side."""
HEIGHT, WIDTH = 32, 128
"""Of a window, which shows about two words."""
LAYERS = ((16, (4, 4), (2, 2)), (32, (3, 3), (2, 2)), (48, (3, 3), (1, 1)), (96, (5, 3), (1, 2)), (96, (1, 3), (1, 1)))
"""Each convolution's channels, size and stride."""
BATCH = 16
_LOCK = threading.Lock()
"""The limit on threads is the whole process's, so it must be put back before it is set again."""


def windows(line: Grey, most: int) -> NDArray[np.float32]:
    """Up to `most` windows, spread evenly along the line, from 0 for paper to 1 for ink."""
    step = line.shape[0] / HEIGHT
    length = line.shape[1] / step
    count = min(max(round(length / WIDTH + 0.25), 1), most)
    starts = np.linspace(0, max(length - WIDTH, 0), count) * step
    result = np.zeros((count, HEIGHT, WIDTH), np.float32)
    width = max(min(round(length), WIDTH), 1)
    ink, paper = float(line.min()), float(paper_shade(line))
    for window, start in zip(result, starts, strict=True):
        pixels = kernels.resample(line, np.array([[step, 0, start], [0, step, 0]]), HEIGHT, width)
        window[:, :width] = ((paper - pixels) / max(paper - ink, 16)).clip(0, 1)
    return result


def log_probabilities(lines: Sequence[Grey], most: int) -> list[NDArray[np.float32]]:
    """For each line, a row for each of its windows with a column for each of `CLASSES`."""
    cut = [windows(line, most) for line in lines]
    together = np.concatenate(cut)
    # Once woken, each of BLAS's threads spins for longer than all of this takes.
    with _LOCK, _thread_pools().limit(limits=1, user_api="blas"):
        logits = np.concatenate([_logits(together[start : start + BATCH]) for start in range(0, len(together), BATCH)])
    logits -= np.logaddexp.reduce(logits, axis=1, keepdims=True)
    return np.split(logits, np.cumsum([len(each) for each in cut[:-1]]))


def share_of_writing(lines: Sequence[Grey]) -> float:
    """How much of the lines is upright text, in any script."""
    return 1 - float(np.exp(np.concatenate(log_probabilities(lines, 4))[:, -1]).mean())


def _logits(batch: NDArray[np.float32]) -> NDArray[np.float32]:
    weights, features = _load(), batch[..., None]
    for index, (channels, size, (down, across)) in enumerate(LAYERS):
        patches = sliding_window_view(features, size, axis=(1, 2))[:, ::down, ::across].transpose(0, 1, 2, 4, 5, 3)
        matrix = weights[f"weights{index}"]
        features = (patches.reshape(-1, len(matrix)) @ matrix).reshape(*patches.shape[:3], channels)
        features += weights[f"biases{index}"]
        np.maximum(features, 0, out=features)
    pooled = np.hstack([features.mean(axis=(1, 2)), features.max(axis=(1, 2))])
    return pooled @ weights["weights"] + weights["biases"]


@cache
def _thread_pools() -> ThreadpoolController:
    return ThreadpoolController()


@cache
def _load() -> Arrays:
    return {name: array.astype(np.float32) for name, array in map_arrays(PATH, FORMAT_VERSION)[0].items()}
