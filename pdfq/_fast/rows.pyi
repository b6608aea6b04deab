import numpy as np
from numpy.typing import NDArray

def chain(boxes: NDArray[np.int32], min_height: float, max_ratio: float, take_marks: bool) -> NDArray[np.int32]: ...
