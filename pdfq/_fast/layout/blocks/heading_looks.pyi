from typing import NamedTuple

from pdfq._fast.layout.parts import LineBlock

class Look(NamedTuple):
    size: float
    bold: bool
    capitals: bool
    upright: bool
    shallowness: int

def is_larger(size: float, body_size: float) -> bool: ...
def prose_sizes(blocks: list[LineBlock]) -> dict[float, int]: ...
def size_of_prose(sizes: dict[float, int], of_one_page: bool) -> float: ...
def find_headings(blocks: list[LineBlock], body_size: float) -> list[tuple[LineBlock, Look]]: ...
def with_lookalikes(
    flows: list[list[LineBlock]], found: list[list[tuple[LineBlock, Look]]], body_size: float
) -> list[tuple[LineBlock, Look]]: ...
