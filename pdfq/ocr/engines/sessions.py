"""Networks that onnxruntime runs."""

from pathlib import Path

import numpy as np
import onnxruntime
from numpy.typing import NDArray

ERRORS_ONLY = 3
CUDA = "CUDAExecutionProvider"


def has_cuda() -> bool:
    return CUDA in onnxruntime.get_available_providers()


class OnnxNetwork:
    """It has no threads of its own: callers run it on several at once."""

    def __init__(self, model: Path | bytes, device: str = "cpu") -> None:
        options = onnxruntime.SessionOptions()
        options.log_severity_level = ERRORS_ONLY
        options.enable_cpu_mem_arena = False  # an arena only ever grows
        options.enable_mem_pattern = False  # it keeps a plan for each shape of input
        options.intra_op_num_threads = 1
        gpus = [] if device == "cpu" else [(CUDA, {"device_id": device.partition(":")[2] or "0"})]
        self._session = onnxruntime.InferenceSession(model, options, [*gpus, "CPUExecutionProvider"])
        self.notes: dict[str, str] = self._session.get_modelmeta().custom_metadata_map

    def __call__(self, images: NDArray[np.float32]) -> NDArray[np.float32]:
        return self._session.run(None, {"x": images})[0]
