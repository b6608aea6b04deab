"""What the built-in recognisers share: scaling lines, batching them, and decoding their frames."""

import re
from bisect import bisect_left
from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass

import cv2
import numpy as np
from numpy.typing import NDArray

from pdfq.ocr.engines.protocol import Reading
from pdfq.render.picture import Grey

Frames = tuple[NDArray[np.integer], NDArray[np.float32]]
"""For each line and frame: the few likeliest classes in order, of which 0 is the blank, and their probabilities."""

# Batches come in few shapes, since torch keeps a compiled kernel, and its memory, for each shape that it meets.
WIDTHS = (64, 128, 256, 384, 512, 768, 1024, 1280, 1536, 1792, 2048, 2560, 3072, 3584, 4096, 6144, 8192, 12288, 20480)
BATCH_SIZES = (32, 4)
MAX_DOUBT = 8.0
"""In bits. A character that the network thinks less likely than this is never put in for the sake of spelling."""
SPELLING_WEIGHT = 0.75


@dataclass(frozen=True)
class LineModel:
    """A network that turns a batch of lines, from -1 for black to 1 for white, into frames."""

    run: Callable[[NDArray[np.float32]], Frames]
    alphabet: Sequence[str]
    height: int
    stride: int
    """Pixels to a frame."""
    batch_width: int
    """The total width of a batch."""
    stretch: float = 1.0
    spelling: Callable[[str], float] | None = None
    """The bits that a word costs in the language."""

    def read(self, lines: Sequence[Grey]) -> list[Reading]:
        scaled = [line.shape[1] * self.stretch * self.height / line.shape[0] for line in lines]
        widths = [min(max(round(width), self.stride), WIDTHS[-1]) for width in scaled]
        readings = [Reading("", 0.0)] * len(lines)
        for indices, padded in self._batches(widths):
            batch = np.stack([self._prepare(lines[index], widths[index], padded) for index in indices])
            for index, classes, probabilities in zip(indices, *self.run(batch), strict=True):
                readings[index] = self._decode(classes, probabilities, widths[index])
        return readings

    def _batches(self, widths: list[int]) -> Iterator[tuple[list[int], int]]:
        """Lines of nearly one width, and the width to pad them to."""
        groups = defaultdict(list)
        for index, width in enumerate(widths):
            groups[WIDTHS[bisect_left(WIDTHS, width)]].append(index)
        for padded, waiting in groups.items():
            while waiting:
                size = next((n for n in BATCH_SIZES if n <= len(waiting) and n * padded <= self.batch_width), 1)
                yield waiting[:size], padded
                del waiting[:size]

    def _prepare(self, line: Grey, width: int, padded: int) -> NDArray[np.float32]:
        method = cv2.INTER_AREA if line.shape[0] > self.height else cv2.INTER_CUBIC
        scaled = cv2.resize(line, (width, self.height), interpolation=method).astype(np.float32)
        ink, paper = float(line.min()), float(np.quantile(line, 0.8))
        result = np.ones((self.height, padded), np.float32)
        result[:, :width] = np.clip((scaled - paper) * (2 / max(paper - ink, 16)) + 1, -1, 1)
        return result

    def _decode(self, classes: NDArray[np.integer], probabilities: NDArray[np.float32], width: int) -> Reading:
        starts = np.flatnonzero(np.diff(classes[:, 0], prepend=-1))
        ends = np.append(starts[1:], len(classes))
        written = classes[starts, 0] != 0
        starts, ends = starts[written], ends[written]
        peaks = [start + probabilities[start:end, 0].argmax() for start, end in zip(starts, ends, strict=True)]
        choices = [[self.alphabet[index] for index in row] for row in classes[peaks].tolist()]
        text = "".join(choice[0] for choice in choices)
        sureness = [p for character, p in zip(text, probabilities[peaks, 0].tolist(), strict=True) if character != " "]
        if not sureness:
            return Reading("", 0.0)
        if self.spelling:
            text = _respelt(text, choices, -np.log2(probabilities[peaks] + 1e-12), self.spelling)
        return Reading(text, sum(sureness) / len(sureness), ((starts + ends) * (self.stride / 2 / width)).tolist())


def _respelt(text: str, choices: list[list[str]], bits: NDArray[np.float32], spelling: Callable[[str], float]) -> str:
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
