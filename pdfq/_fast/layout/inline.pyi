from collections.abc import Callable
from typing import TypeAlias

from pdfq._fast.layout.parts import Block

_KeepsHyphen: TypeAlias = Callable[[str, str, str], bool | None]

def markdown_of(block: Block, styles: int, keeps_hyphen: _KeepsHyphen, as_heading: bool) -> str: ...
def cell_texts(table: Block, styles: int, keeps_hyphen: _KeepsHyphen) -> tuple[list[str], list[str]]: ...
