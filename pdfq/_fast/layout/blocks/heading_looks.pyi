from typing import NamedTuple

from pdfq._fast.layout.handles import BlockHandle

class Look(NamedTuple):
    size: float
    bold: bool
    capitals: bool
    upright: bool
    shallowness: int

def is_larger(size: float, body_size: float) -> bool: ...
def prose_sizes(blocks: list[BlockHandle]) -> dict[float, int]: ...
def size_of_prose(sizes: dict[float, int], of_one_page: bool) -> float: ...
def find_headings(blocks: list[BlockHandle], body_size: float) -> list[tuple[BlockHandle, Look]]: ...
def with_lookalikes(
    flows: list[list[BlockHandle]], found: list[list[tuple[BlockHandle, Look]]], body_size: float
) -> list[tuple[BlockHandle, Look]]: ...
