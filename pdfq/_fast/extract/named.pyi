from collections.abc import Callable
from typing import Any

class Named:
    def __init__(self, interpreter: Any, kind: str, load: Callable[[Any], Any]) -> None: ...
