"""RapidOCR's networks, run directly from the files in its wheel, so that nothing is ever downloaded."""

from collections.abc import Sequence
from functools import cached_property
from pathlib import Path

import numpy as np
import onnxruntime
import rapidocr
from numpy.typing import NDArray
from rapidocr.ch_ppocr_det.utils import DBPostProcess

from pdfq.errors import UsageError
from pdfq.ocr.engines.ctc import Frames, LineModel
from pdfq.ocr.engines.protocol import OcrUnavailableError, Reading
from pdfq.render.geometry import Points
from pdfq.render.picture import Grey

LANGUAGES = (
    "af az bs ca cs cy da de en es et eu fi fr ga gl hr hu id is it ja ku la lb lt lv mi ms mt nl no oc pl pt qu rm ro "
    "sk sl sq sr-Latn sv sw tl tr uz vi zh-Hans zh-Hant"
)
"""One model reads them all, in any mixture."""

BATCH_WIDTH = 2048
"""Each frame has 18,000 classes, so larger batches cost memory and save no time."""
ERRORS_ONLY = 3


class RapidOcr:
    name = "rapidocr"

    def alphabet(self, languages: Sequence[str]) -> frozenset[str]:
        return frozenset(self.prepare(languages).alphabet)

    def prepare(self, languages: Sequence[str]) -> LineModel:
        if unknown := set(languages) - set(LANGUAGES.split()):
            raise UsageError(f"RapidOCR cannot read {', '.join(sorted(unknown))}")
        return self._recogniser

    def recognise(self, lines: Sequence[Grey], languages: Sequence[str]) -> list[Reading]:
        return self.prepare(languages).read(lines)

    def detect(self, image: Grey) -> list[Points]:
        image = np.pad(image, [(0, -side % 32) for side in image.shape], mode="edge")
        heat = _run(self._detector, image[None].astype(np.float32) / 127.5 - 1)
        quads, _ = DBPostProcess(box_thresh=0.5, unclip_ratio=1.6, use_dilation=True)(heat, image.shape)
        return [quad.astype(float) for quad in quads]

    @cached_property
    def _recogniser(self) -> LineModel:
        session = _open("rec")

        def run(batch: NDArray[np.float32]) -> Frames:
            probabilities = _run(session, batch)
            return probabilities.argmax(2, keepdims=True), probabilities.max(2, keepdims=True)

        alphabet = ["", *session.get_modelmeta().custom_metadata_map["character"].splitlines(), " "]
        return LineModel(run, alphabet, height=48, stride=8, batch_width=BATCH_WIDTH)

    @cached_property
    def _detector(self) -> onnxruntime.InferenceSession:
        return _open("det")


def _open(task: str) -> onnxruntime.InferenceSession:
    folder = Path(rapidocr.__file__).parent / "models"
    path = folder / f"PP-OCRv6_{task}_small.onnx"
    if not path.is_file():
        raise OcrUnavailableError(f'RapidOCR has no {path}. In pdfq\'s folder, run: pip install ".[ocr-lite]"')
    options = onnxruntime.SessionOptions()
    options.log_severity_level = ERRORS_ONLY
    options.enable_cpu_mem_arena = False  # an arena only ever grows
    options.add_session_config_entry("session.intra_op.allow_spinning", "0")
    available = onnxruntime.get_available_providers()
    providers = [name for name in ("CUDAExecutionProvider", "CPUExecutionProvider") if name in available]
    return onnxruntime.InferenceSession(path, options, providers)


def _run(session: onnxruntime.InferenceSession, grey: NDArray[np.float32]) -> NDArray[np.float32]:
    return session.run(None, {"x": np.repeat(grey[:, None], 3, axis=1)})[0]
