"""RapidOCR's networks, run directly from the files in its wheel, so that nothing is ever downloaded."""

from collections.abc import Iterator, Sequence
from functools import cached_property
from pathlib import Path

import cv2
import numpy as np
import rapidocr
from numpy.typing import NDArray

from pdfq.errors import UsageError
from pdfq.ocr.engines import sessions
from pdfq.ocr.engines.ctc import LineModel
from pdfq.ocr.engines.protocol import OcrUnavailableError, Reading
from pdfq.render.geometry import Points
from pdfq.render.picture import Grey

LANGUAGES = (
    "af az bs ca cs cy da de en es et eu fi fr ga gl hr hu id is it ja ku la lb lt lv mi ms mt nl no oc pl pt qu rm ro "
    "sk sl sq sr-Latn sv sw tl tr uz vi zh-Hans zh-Hant"
)
"""One model reads them all, in any mixture."""

BATCH_WIDTH = 512
"""Each frame has 18,000 classes, so larger batches cost memory and save no time."""

CORE_HEAT, LINE_HEAT = 0.3, 0.5
THINNEST_CORE = 3
"""In pixels."""
GROWTH = 1.6


class RapidOcr:
    name = "rapidocr"

    def __init__(self, device: str) -> None:
        self.device = device.replace("auto", "cuda") if sessions.has_cuda() and device != "mps" else "cpu"

    def alphabet(self, languages: Sequence[str]) -> frozenset[str]:
        if unknown := set(languages) - set(LANGUAGES.split()):
            raise UsageError(f"RapidOCR cannot read {', '.join(sorted(unknown))}")
        return self._alphabet

    def prepare(self, languages: Sequence[str]) -> None:
        """Its one model has been loaded to learn its alphabet."""

    def recognise(self, lines: Sequence[Grey], languages: Sequence[str]) -> list[Reading]:
        return self._recogniser.read(lines)

    def reread(self, pieces: Sequence[Grey]) -> list[Reading]:
        """A quarter quicker and a little less exact, for words that another engine has read too."""
        return self._quick_recogniser.read(pieces)

    def detect(self, image: Grey) -> list[Points]:
        image = np.pad(image, [(0, -side % 32) for side in image.shape], mode="edge")
        heat = self._detector(_in_colour(image[None].astype(np.float32) / 127.5 - 1))
        return list(_quads(heat[0, 0]))

    @cached_property
    def _alphabet(self) -> frozenset[str]:
        return frozenset(self._recogniser.alphabet)

    @cached_property
    def _recogniser(self) -> LineModel:
        return self._line_model(_model("rec"))

    @cached_property
    def _quick_recogniser(self) -> LineModel:
        from pdfq.ocr.engines.eight_bit import with_eight_bit_products

        return self._line_model(with_eight_bit_products(_model("rec"))) if self.device == "cpu" else self._recogniser

    def _line_model(self, model: Path | bytes) -> LineModel:
        network = sessions.OnnxNetwork(model, self.device)
        return LineModel(
            lambda batch: network(_in_colour(batch)),
            ["", *network.notes["character"].splitlines(), " "],
            height=48,
            stride=8,
            batch_width=BATCH_WIDTH,
            is_on_gpu=self.device != "cpu",
        )

    @cached_property
    def _detector(self) -> sessions.OnnxNetwork:
        return sessions.OnnxNetwork(_model("det"), self.device)


def _model(task: str) -> Path:
    path = Path(rapidocr.__file__).parent / "models" / f"PP-OCRv6_{task}_small.onnx"
    if not path.is_file():
        raise OcrUnavailableError(f'RapidOCR has no {path}. In pdfq\'s folder, run: pip install ".[ocr-lite]"')
    return path


def _quads(heat: NDArray[np.float32]) -> Iterator[Points]:
    """The detector marks the core of each line, which is grown in proportion to its area over its perimeter."""
    cores = cv2.dilate((heat > CORE_HEAT).view(np.uint8), np.ones((2, 2), np.uint8))
    count, labels, measures, _ = cv2.connectedComponentsWithStats(cores)
    for label, (left, top, width, height, _) in zip(range(1, count), measures[1:].tolist(), strict=True):
        place = np.s_[top : top + height, left : left + width]
        is_own = labels[place] == label
        (x, y), sides, angle = cv2.minAreaRect(cv2.findNonZero(is_own.view(np.uint8)))
        if min(sides) >= THINNEST_CORE and heat[place][is_own].mean() >= LINE_HEAT:
            growth = GROWTH * sides[0] * sides[1] / sum(sides)
            yield cv2.boxPoints(((left + x, top + y), (sides[0] + growth, sides[1] + growth), angle)).astype(float)


def _in_colour(grey: NDArray[np.float32]) -> NDArray[np.float32]:
    return np.repeat(grey[:, None], 3, axis=1)
