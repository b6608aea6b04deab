from collections.abc import Callable
from typing import TypeAlias

import numpy as np
from numpy.typing import NDArray

from pdfq._fast.layout.frames import Frame
from pdfq._fast.layout.output.hyphens import Hyphens
from pdfq._fast.layout.output.written import WrittenBlock
from pdfq._fast.layout.parts import LineBlock
from pdfq.layout.tables.table import Table, WrittenTable

_Flows: TypeAlias = list[tuple[Frame, list[LineBlock]]]

def write_blocks(
    flows: _Flows,
    page: int,
    styles: int,
    hyphens: Hyphens,
    make_table: Callable[[WrittenTable, LineBlock, Frame, int], tuple[Table, str]],
    keeps: Callable[[int, str], bool],
) -> list[WrittenBlock]: ...
def spans_of(flows: _Flows, span_count: int) -> tuple[NDArray[np.int32], bool]: ...
