from pdfq._fast.layout.frames import Frame
from pdfq._fast.layout.steps import Step
from pdfq.layout.lines.grouping import GroupedText
from pdfq.model import Link, PageContent

class FrameReader(Step):
    def __init__(self, content: PageContent, grouped: GroupedText) -> None: ...
    def frames(self, links: list[Link]) -> list[Frame]: ...
