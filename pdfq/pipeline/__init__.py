"""The stages that a page goes through. Each is a function that returns a new, frozen value.

    PDF -> PageContent -> Examined -> Repaired -> Read -> Page

A stage that fails gives back its input, with an error. `stream` alone knows their order.
"""

from pdfq.pipeline.progress import OnProgress, Progress
from pdfq.pipeline.stream import PageStream

__all__ = ["OnProgress", "PageStream", "Progress"]
