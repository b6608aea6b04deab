import numpy as np
from numpy.typing import NDArray

def decode_fax(data: bytes, width: int, height: int, byte_aligned: bool) -> NDArray[np.bool_]:
    """True for black. Raises ValueError if the data is corrupt or too short."""
