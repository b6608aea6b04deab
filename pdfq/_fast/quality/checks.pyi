from typing import Any, TypeVar

_T = TypeVar("_T")

def pack_limits(checks: list[list[tuple[float, bool, bool, bool]]]) -> bytes:
    """Each condition of each check is a limit, and whether it is met below, at and above that."""

def holding(
    checks: list[_T], measures: tuple[str, ...], limits: bytes, row: dict[str, Any], more: dict[str, Any] | None
) -> list[_T]:
    """The checks whose conditions are all met. A measure that is NaN, or that `more` and the row lack, meets none."""
