"""Has PDFium draw a page in steps, so that a deadline or Ctrl-C can stop it."""

import ctypes
from contextlib import closing
from time import thread_time
from typing import Any, NamedTuple

import numpy as np
from pypdfium2 import PdfBitmap, PdfiumError, raw

from pdfq._fast.render.images import to_grey
from pdfq.render.picture import Grey

PAINTED_PIXELS_A_BAND = 30_000_000
"""About half a second's work, if they are all blended."""
MOST_PIXELS_A_SECOND = 2_000_000_000
"""Painting goes no faster. A page that could not meet its deadline even so is not begun."""


class View(NamedTuple):
    """The part of a page to draw, in pixels."""

    columns: int
    rows: int
    left: int
    top: int
    page_width: int
    page_height: int
    colour: bool = False
    """Whether each pixel is red, green and blue, and not grey."""


# PDFium asks this function whether to pause. It must always say yes, and must not be Python, where ctypes would
# swallow a KeyboardInterrupt. Py_IsInitialized is a C function that does just that.
_PAUSE = raw.IFSDK_PAUSE(version=1)
_PAUSE.NeedToPauseNow = ctypes.cast(ctypes.pythonapi.Py_IsInitialized, type(_PAUSE.NeedToPauseNow))


def draw(page: Any, view: View, overdraw: float, deadline: float) -> Grey | None:
    """None if `time.thread_time()` passes the deadline first. `overdraw` is how many times over the page is painted.

    PDFium pauses only after every hundred of a page's objects, and never inside a form. So a page that is painted many
    times over is drawn in bands.
    """
    if view.columns * view.rows * overdraw > MOST_PIXELS_A_SECOND * (deadline - thread_time()):
        return None
    bands, rows = [], max(1, int(PAINTED_PIXELS_A_BAND / (view.columns * max(overdraw, 1))))
    for top in range(0, view.rows, rows):
        band = view._replace(top=view.top + top, rows=min(rows, view.rows - top))
        if thread_time() > deadline or (pixels := _draw_band(page, band, deadline)) is None:
            return None
        bands.append(pixels)
    return np.concatenate(bands) if len(bands) > 1 else bands[0]


def _draw_band(page: Any, view: View, deadline: float) -> Grey | None:
    # With no alpha channel, PDFium draws all that lies under a blended object again for each such object.
    with closing(PdfBitmap.new_native(view.columns, view.rows, format=raw.FPDFBitmap_BGRA)) as bitmap:
        pixels = np.frombuffer(bitmap.buffer, np.uint8)
        pixels.fill(255)
        arguments = (bitmap, page, -view.left, -view.top, view.page_width, view.page_height, 0, raw.FPDF_ANNOT)
        try:
            status = raw.FPDF_RenderPageBitmap_Start(*arguments, _PAUSE)
            while status == raw.FPDF_RENDER_TOBECONTINUED:
                if thread_time() > deadline:
                    return None
                status = raw.FPDF_RenderPage_Continue(page, _PAUSE)
        finally:
            raw.FPDF_RenderPage_Close(page)
        if status != raw.FPDF_RENDER_DONE:
            raise PdfiumError("PDFium gave up on it")
        if page.formenv:
            raw.FPDF_FFLDraw(page.formenv, *arguments)
        if view.colour:
            return pixels.reshape(view.rows, view.columns, 4)[..., 2::-1].copy()
        return to_grey(pixels, "BGRA").reshape(view.rows, view.columns)
