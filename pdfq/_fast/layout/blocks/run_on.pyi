from pdfq._fast.layout.handles import BlockHandle
from pdfq._fast.layout.output.hyphens import Hyphens

def halves_of_paragraph(
    before: list[BlockHandle], after: list[BlockHandle]
) -> tuple[BlockHandle, BlockHandle] | None: ...
def join_halves(
    earlier: BlockHandle, start: str, later: BlockHandle, rest: str, hyphens: Hyphens
) -> tuple[int, str]: ...
