import numpy as np

SPAN_ROW: np.dtype[np.void]
