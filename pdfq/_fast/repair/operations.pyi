from collections.abc import Callable
from typing import Any

def split_operations(
    data: bytes, least_inline_length: Callable[[dict[str, Any]], int]
) -> list[tuple[bytes, list[bytes], bytes]]:
    """Each one's operator, operands and whole source. The sources make up `data`, so the last has no operator."""

def shown_items(operand: bytes, width: int) -> list[bytes | str]:
    """Of a string or an array that is shown: `width` bytes for each glyph, and each step's number as it is written."""
