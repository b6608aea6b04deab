import numpy as np
from numpy.typing import NDArray

def likeliest_prototypes(
    cosines: NDArray[np.float32],
    common: NDArray[np.bool_],
    highest: float,
    neutral: float,
    sharpness: float,
    rarity: float,
    reach: float,
) -> dict[int, float]:
    """The places and scores, in order, of those within `reach` of the best score. `highest` is the highest cosine.

    A score is `sharpness` times the cosine's lead over `neutral`, less `rarity` for a prototype that is not common.
    """
