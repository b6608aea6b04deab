from pdfq._fast.layout.blocks.survey import Cluster
from pdfq._fast.layout.frames import Frame
from pdfq._fast.layout.handles import BlockHandle
from pdfq.model import PageContent

def take_figures(
    content: PageContent, frames: list[Frame], clusters: list[Cluster], body_size: float
) -> list[BlockHandle]: ...
