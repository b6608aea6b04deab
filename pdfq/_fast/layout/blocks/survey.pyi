from pdfq._fast.layout.frames import Frame
from pdfq._fast.layout.handles import BlockHandle
from pdfq._fast.layout.steps import Step
from pdfq.model import PageContent

class PageSurvey(Step):
    def __init__(
        self, content: PageContent, text: str, frames: list[Frame], upright: Frame, body_size: float
    ) -> None: ...
    def cluster_marks(self) -> list[tuple[tuple[float, float, float, float], int]]: ...
    def figures(self) -> list[BlockHandle]: ...
