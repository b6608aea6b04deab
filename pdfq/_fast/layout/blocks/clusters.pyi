from pdfq._fast.layout.frames import Frame
from pdfq._fast.layout.ruling_lines import Rules
from pdfq.model import PageContent

def find_clusters(
    content: PageContent, frame: Frame, rules: Rules
) -> list[tuple[tuple[float, float, float, float], int, float]]: ...
