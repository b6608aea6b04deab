from typing import TypeAlias

from pdfq.layout.formulas.formula import Formula
from pdfq.layout.tables.table import Table
from pdfq.model import Box

_Edges: TypeAlias = tuple[float, float, float, float]

class WrittenBlock:
    kind: int
    level: int
    text: str
    separator: str
    markdown: str
    page: int
    table: Table | None
    formula: Formula | None
    continues: bool
    def __init__(
        self, kind: int, level: int, text: str, separator: str, markdown: str, page: int, boxes: list[_Edges]
    ) -> None: ...
    @property
    def box(self) -> Box: ...
    @property
    def boxes(self) -> list[Box]: ...
    def replaced(
        self, markdown: str = ..., separator: str = ..., boxes: list[Box] = ..., continues: bool = ...
    ) -> WrittenBlock: ...

def markdown_of_blocks(blocks: list[WrittenBlock]) -> str: ...
