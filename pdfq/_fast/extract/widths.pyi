from collections.abc import Callable
from typing import Any

from pdfq.limits import Limits

class CidMetrics:
    nbytes: int
    def __init__(self, array: list[Any], count: int, resolve: Callable[[Any], Any], limits: Limits) -> None: ...
    def get(self, cid: int) -> list[Any] | None: ...
