"""Pages as pixels, through PDFium."""

import math
import threading
from collections.abc import Iterator
from contextlib import contextmanager, nullcontext
from time import thread_time
from typing import TYPE_CHECKING, Any, Self

import numpy as np

from pdfq import forks
from pdfq.errors import ContentError, LimitError
from pdfq.extract import PdfReader
from pdfq.model import Box, PageContent
from pdfq.render.geometry import pixel_edges

if TYPE_CHECKING:
    from pdfq.render.picture import Picture

PDFIUM_LOCK = threading.RLock()
"""Held for every call into PDFium, which is not thread-safe even across documents."""

MAX_SIDE = 2**30
"""PDFium takes the scaled page's size as a 32-bit integer."""


class DeadlineError(LimitError):
    """A page took too long to render."""


class Renderer:
    """Renders parts of one document's pages. PDFium is imported, and the file opened, on first use."""

    def __init__(self, reader: PdfReader) -> None:
        self.limits = reader.document.limits
        self.lines_in_pictures: dict[int | None, Any] = {}
        """What looks at pictures have found, which spares a look at a background on every slide."""
        self._reader = reader
        self._document: Any = None
        self._page: Any = None
        self._page_number = 0
        self._overdraw = 0.0
        self._pixels_of_page = 0
        self._seconds_of_page = 0.0

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def close(self) -> None:
        if self._document is not None:
            with PDFIUM_LOCK:
                self._close_page()
                self._document.close()
                self._document = None

    def render(
        self,
        content: PageContent,
        box: Box,
        scale: float,
        *,
        with_text: bool = True,
        seconds: float = math.inf,
        colour: bool = False,
    ) -> "Picture":
        """The part `box` of a page, in grey unless `colour` is set, at `scale` pixels to the point.

        Raises `DeadlineError` if that takes over `seconds`, or more than the page has left of `rendered_seconds`.
        """
        from pdfq.render.drawing import View, draw
        from pdfq.render.picture import Picture

        images = content.images
        if (images["width"].astype(float) * images["height"] * images["bits"] > 8 * self.limits.inflated_bytes).any():
            raise self.limits.exceeded("inflated_bytes")
        # The size is ours, since PDFium's own ignores /UserUnit.
        width, height = max(1, round(content.width * scale)), max(1, round(content.height * scale))
        left, top, right, bottom = pixel_edges(box, scale)
        columns, rows = right - left, bottom - top
        with self._open(content.number) as page:
            self._pixels_of_page += columns * rows
            if self._pixels_of_page > self.limits.rendered_pixels or max(width, height) > MAX_SIDE:
                raise self.limits.exceeded("rendered_pixels")
            started = thread_time()
            deadline = started + min(seconds, self.limits.rendered_seconds - self._seconds_of_page)
            with nullcontext() if with_text else _text_hidden(page):
                pixels = draw(page, View(columns, rows, left, top, width, height, colour), self._overdraw, deadline)
            self._seconds_of_page += thread_time() - started
        if pixels is None:
            raise DeadlineError(*self.limits.exceeded("rendered_seconds").args)
        return Picture(pixels, np.array([[1, 0, left], [0, 1, top]]) / scale)

    @contextmanager
    def _open(self, number: int) -> Iterator[Any]:
        """A page, under the lock. The last one stays open, and with it the images that PDFium has decoded."""
        with forks.working(), PDFIUM_LOCK:
            import pypdfium2

            try:
                if self._document is None:
                    self._document = pypdfium2.PdfDocument(self._reader.data, password=self._reader.password or None)
                    # XFA forms make PDFium log a warning, and their fields are drawn as annotations anyway.
                    if self._document.get_formtype() == pypdfium2.raw.FORMTYPE_ACRO_FORM:
                        self._document.init_forms()
                if len(self._document) != self._reader.page_count:
                    raise ContentError("the page could not be rendered: the file's page tree is too damaged")
                if number != self._page_number:
                    self._close_page()
                    self._overdraw = self._reader.preflight(number)
                    self._page = self._document[number - 1]
                    self._page_number = number
                yield self._page
            except pypdfium2.PdfiumError as error:
                raise ContentError(f"the page could not be rendered: {error}") from error

    def _close_page(self) -> None:
        if self._page is not None:
            self._page.close()
        self._page, self._page_number, self._pixels_of_page, self._seconds_of_page = None, 0, 0, 0.0


@contextmanager
def _text_hidden(page: Any) -> Iterator[None]:
    from pypdfium2 import raw

    texts = list(page.get_objects(filter=[raw.FPDF_PAGEOBJ_TEXT]))
    for text in texts:
        raw.FPDFPageObj_SetIsActive(text, False)
    try:
        yield
    finally:
        for text in texts:
            raw.FPDFPageObj_SetIsActive(text, True)
