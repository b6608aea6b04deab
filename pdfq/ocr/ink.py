"""Measures the text that a page shows but its text layer lacks. Geometry comes first, since pixels cost far more."""

from pdfq._fast.ink import survey
from pdfq.model import Box, PageContent, PageText
from pdfq.ocr.render import Renderer
from pdfq.quality.ink import Ink

NOTHING = Ink()


def measure_ink(content: PageContent, text: PageText, renderer: Renderer) -> Ink:
    page = Box(0.0, 0.0, content.width, content.height)
    _, picture_share, _, runs = survey(text.spans, content.shapes, content.images, content.width, content.height)
    letters = sum(run[4] for run in runs)
    textless = not len(text.spans) and bool(len(content.images) or len(content.shapes))
    return Ink(
        picture_share,
        path_letters=letters,
        path_letter_share=letters / (letters + len(text.text) or 1),
        ink_share=float(textless),
        regions=(page,),
    )
