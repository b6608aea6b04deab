import numpy as np
from numpy.typing import NDArray
from pdfminer.utils import Matrix

def mask_edges(mask: NDArray[np.bool_], matrix: Matrix = (1, 0, 0, 1, 0, 0)) -> NDArray[np.float32]:
    """The edges around a bitmap's ink. `matrix` is applied to their places, in pixels from the top left."""
