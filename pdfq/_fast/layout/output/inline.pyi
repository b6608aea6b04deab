from collections.abc import Callable
from typing import TypeAlias

from pdfq._fast.layout.parts import Block
from pdfq.layout.tables.table import CellRecord

_KeepsHyphen: TypeAlias = Callable[[str, str, bool], bool | None]

def markdown_of(block: Block, styles: int, keeps_hyphen: _KeepsHyphen, as_heading: bool) -> str: ...
def write_table(table: Block, styles: int, keeps_hyphen: _KeepsHyphen) -> tuple[int, int, str, list[CellRecord]]: ...
