from typing import Any

import numpy as np

SPAN_ROW: np.dtype[np.void]

class MeasureRow:
    """The measures of a page or a font, by name. They stay in C, since a verdict reads few of them from Python."""

    def __getitem__(self, name: str) -> Any: ...
    def __contains__(self, name: str) -> bool: ...
    def update(self, more: dict[str, Any]) -> None:
        """Add measures that the scan of the text does not take."""

    def to_dict(self) -> dict[str, Any]: ...
