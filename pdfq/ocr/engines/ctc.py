"""What the built-in recognisers share: scaling lines, batching them, and decoding their frames."""

import math
import re
from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from typing import Any

import cv2
import numpy as np
from numpy.typing import NDArray

from pdfq.ocr.engines.protocol import Reading
from pdfq.ocr.engines.threads import in_parallel
from pdfq.ocr.languages import Spelling
from pdfq.render.picture import Grey
from pdfq.segment.strips import paper_shade

CHOICES = 3
WIDEST = 20_480
BATCH_SIZES = (32, 8, 4, 2)
MAX_DOUBT = 8.0
"""In bits. A character that the network thinks less likely than this is never put in for the sake of spelling."""
SPELLING_WEIGHT = 0.75


@dataclass(frozen=True)
class LineModel:
    """A network that turns a batch of lines, from -1 for black to 1 for white, into frames."""

    run: Callable[[NDArray[np.float32]], NDArray[np.float32]]
    """Gives the probability of each class, of which 0 is the blank, for each line and frame."""
    alphabet: Sequence[str]
    height: int
    stride: int
    """Pixels to a frame."""
    batch_width: int
    """The total width of a batch."""
    width_step: float = 1.05
    """The ratio between the widths that lines are padded to."""
    stretch: float = 1.0
    spelling: Spelling | None = None
    is_on_gpu: bool = False

    def read(self, lines: Sequence[Grey]) -> list[Reading]:
        scaled = [line.shape[1] * self.stretch * self.height / line.shape[0] for line in lines]
        widths = [min(max(round(width), self.stride), WIDEST) for width in scaled]
        readings = [Reading("", 0.0)] * len(lines)

        def read_batch(batch: tuple[list[int], int]) -> None:
            indices, padded = batch
            images = np.stack([self._prepare(lines[index], widths[index], padded) for index in indices])
            for index, frames in zip(indices, self.run(images), strict=True):
                readings[index] = self._decode(frames, widths[index])

        in_parallel(read_batch, list(self._batches(widths)), 1 if self.is_on_gpu else None)
        return readings

    def _batches(self, widths: list[int]) -> Iterator[tuple[list[int], int]]:
        """Lines of nearly one width, and the width to pad them to."""
        groups = defaultdict(list)
        for index, width in enumerate(widths):
            padded = self.width_step ** math.ceil(math.log(max(width + self.stride, self.height), self.width_step))
            groups[self.stride * math.ceil(padded / self.stride)].append(index)
        for padded, waiting in sorted(groups.items(), reverse=True):
            while waiting:
                size = next((n for n in BATCH_SIZES if n <= len(waiting) and n * padded <= self.batch_width), 1)
                yield waiting[:size], padded
                del waiting[:size]

    def _prepare(self, line: Grey, width: int, padded: int) -> NDArray[np.float32]:
        method = cv2.INTER_AREA if line.shape[0] > self.height else cv2.INTER_CUBIC
        scaled = cv2.resize(line, (width, self.height), interpolation=method).astype(np.float32)
        ink, paper = float(line.min()), paper_shade(line)
        result = np.ones((self.height, padded), np.float32)
        result[:, :width] = np.clip((scaled - paper) * (2 / max(paper - ink, 16)) + 1, -1, 1)
        return result

    def _decode(self, frames: NDArray[np.float32], width: int) -> Reading:
        best = frames.argmax(axis=1)
        likeliest = frames[np.arange(len(best)), best]
        starts = np.flatnonzero(np.diff(best, prepend=-1))
        ends = np.append(starts[1:], len(best))
        is_written = best[starts] != 0
        if not is_written.any():
            return Reading("", 0.0)
        peaks = np.lexsort((-likeliest, np.repeat(starts, ends - starts)))[starts[is_written]]
        text = "".join(self.alphabet[index] for index in best[peaks].tolist())
        sureness = np.minimum(likeliest[peaks], _nothing_dropped(frames, peaks, best[peaks]))
        if self.spelling:
            classes = np.argsort(-frames[peaks], axis=1)[:, :CHOICES]
            choices = [[self.alphabet[index] for index in row] for row in classes.tolist()]
            text = _respelt(text, choices, -np.log2(frames[peaks[:, None], classes] + 1e-12), self.spelling)
        positions = (starts + ends)[is_written] * (self.stride / 2 / width)
        return Reading.of(text, positions.tolist(), sureness.tolist())


def _nothing_dropped(frames: NDArray[np.float32], peaks: NDArray[np.intp], classes: NDArray[np.intp]) -> Any:
    """For each character, the probability that the frames from it to the next hold no other."""
    rows = np.arange(len(frames))
    before = np.maximum(np.searchsorted(peaks, rows, side="right") - 1, 0)
    this, following = classes[before], np.append(classes[1:], 0)[before]
    expected = frames[:, 0] + frames[rows, this] + frames[rows, following] * (following != this) * (following > 0)
    return np.minimum.reduceat(expected, [0, *peaks[1:]])


def _respelt(text: str, choices: list[list[str]], bits: NDArray[np.float32], spelling: Spelling) -> str:
    """Settle the network's near ties, such as `t0` against `to`, by what the language allows."""

    def respell(match: re.Match[str]) -> str:
        word = match[0]
        if word.isdigit():
            return word
        for offset, index in enumerate(range(*match.span())):
            options = [
                (word[:offset] + character + word[offset + 1 :], price)
                for character, price in zip(choices[index], bits[index].tolist(), strict=True)
                if character.isalnum() and price <= MAX_DOUBT
            ]
            if len(options) > 1:
                word = min(options, key=lambda option: option[1] + SPELLING_WEIGHT * spelling(option[0]))[0]
        return word

    return re.sub(r"[^\W_]{2,}", respell, text)
