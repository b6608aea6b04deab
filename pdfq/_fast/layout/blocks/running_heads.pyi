from pdfq._fast.layout.blocks.survey import PageSurvey
from pdfq._fast.layout.handles import BlockHandle

class RunningHeads:
    def take_from(
        self, pages: list[PageSurvey], body_size: float
    ) -> list[tuple[list[BlockHandle], list[BlockHandle]]]: ...
