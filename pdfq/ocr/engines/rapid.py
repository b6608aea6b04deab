"""RapidOCR's networks, run directly from the files in its wheel, so that nothing is ever downloaded."""

from collections.abc import Sequence
from functools import cached_property
from pathlib import Path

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


class RapidOcr:
    name = "rapidocr"

    def __init__(self, device: str) -> None:
        self.device = device.replace("auto", "cuda") if sessions.has_cuda() and device != "mps" else "cpu"

    def alphabet(self, languages: Sequence[str]) -> frozenset[str]:
        if unknown := set(languages) - set(LANGUAGES.split()):
            raise UsageError(f"RapidOCR cannot read {', '.join(sorted(unknown))}")
        return frozenset(self._recogniser.alphabet)

    def prepare(self, languages: Sequence[str]) -> None:
        """Its one model has been loaded to learn its alphabet."""

    def recognise(self, lines: Sequence[Grey], languages: Sequence[str]) -> list[Reading]:
        return self._recogniser.read(lines)

    def detect(self, image: Grey) -> list[Points]:
        from rapidocr.ch_ppocr_det.utils import DBPostProcess

        image = np.pad(image, [(0, -side % 32) for side in image.shape], mode="edge")
        heat = self._detector(_in_colour(image[None].astype(np.float32) / 127.5 - 1))
        quads, _ = DBPostProcess(box_thresh=0.5, unclip_ratio=1.6, use_dilation=True)(heat, image.shape)
        return [quad.astype(float) for quad in quads]

    @cached_property
    def _recogniser(self) -> LineModel:
        network = self._open("rec")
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
        return self._open("det")

    def _open(self, task: str) -> sessions.OnnxNetwork:
        path = Path(rapidocr.__file__).parent / "models" / f"PP-OCRv6_{task}_small.onnx"
        if not path.is_file():
            raise OcrUnavailableError(f'RapidOCR has no {path}. In pdfq\'s folder, run: pip install ".[ocr-lite]"')
        return sessions.OnnxNetwork(path, self.device)


def _in_colour(grey: NDArray[np.float32]) -> NDArray[np.float32]:
    return np.repeat(grey[:, None], 3, axis=1)
