from pdfq._fast.layout.frames import Frame
from pdfq._fast.layout.steps import Step
from pdfq.model import PageContent

Cluster = tuple[tuple[float, float, float, float], int, float]

class DrawingSurvey(Step):
    def __init__(self, content: PageContent, frames: list[Frame]) -> None: ...
    def clusters(self) -> list[Cluster]: ...
