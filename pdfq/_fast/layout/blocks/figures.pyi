from pdfq._fast.layout.frames import Frame
from pdfq._fast.layout.parts import LineBlock
from pdfq._fast.layout.ruling_lines import Rules
from pdfq.model import PageContent

def take_figures(content: PageContent, frames: list[Frame], rules: Rules, body_size: float) -> list[LineBlock]: ...
