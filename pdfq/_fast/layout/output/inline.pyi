from collections.abc import Callable
from typing import TypeAlias

from pdfq._fast.layout.parts import Line, LineBlock
from pdfq.layout.tables.table import CellRecord

_KeepsHyphen: TypeAlias = Callable[[str, str, bool], bool | None]

def escape_start(text: str) -> str: ...
def joint(above: Line, below: Line, keeps_hyphen: _KeepsHyphen, parts: list[str]) -> str: ...
def markdown_of(block: LineBlock, styles: int, keeps_hyphen: _KeepsHyphen, as_heading: bool) -> str: ...
def write_table(
    table: LineBlock, styles: int, keeps_hyphen: _KeepsHyphen
) -> tuple[int, int, str, list[CellRecord]]: ...
