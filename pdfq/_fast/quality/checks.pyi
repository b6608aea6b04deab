from collections.abc import Mapping
from typing import Any, TypeVar

_T = TypeVar("_T")

def holding(
    checks: list[tuple[_T, tuple[tuple[str, float, bool, bool, bool], ...]]], row: Mapping[str, Any]
) -> list[_T]:
    """The checks whose conditions all hold. Each is a measure, a limit, and whether it holds below, at and above it."""
