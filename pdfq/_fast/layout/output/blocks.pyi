from collections.abc import Callable
from typing import TypeAlias

import numpy as np
from numpy.typing import NDArray

from pdfq._fast.layout.frames import Frame
from pdfq._fast.layout.handles import BlockHandle
from pdfq._fast.layout.output.hyphens import Hyphens
from pdfq._fast.layout.output.written import WrittenBlock
from pdfq._fast.layout.steps import Step
from pdfq.layout.lines.grouping import GroupedText
from pdfq.layout.tables.table import Table, WrittenTable

_Flows: TypeAlias = list[tuple[Frame, list[BlockHandle]]]

def claimed_text_of(flows: _Flows) -> str: ...

class BlockWriter(Step):
    def __init__(self, flows: _Flows, styles: int, hyphens: Hyphens, grouped: GroupedText) -> None: ...
    def span_order(self) -> NDArray[np.int32]: ...
    def claimed_text(self) -> str | None: ...
    def written(
        self,
        page: int,
        make_table: Callable[[WrittenTable, BlockHandle, Frame, int], tuple[Table, str]],
        keeps: Callable[[int, str], bool],
    ) -> list[WrittenBlock]: ...
