"""Rendering is bounded, and can be interrupted."""

import signal

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import pdfq
from pdfq._fast.render.images import to_grey
from pdfq.extract import PdfReader
from pdfq.render import Renderer, drawing
from pdfq.render.geometry import whole_page
from tests import pdfs


def blended(count):
    """A page with no text, and large rectangles that each take milliseconds to blend."""
    pdf = pdfs.Pdf()
    page = pdf.page()
    page.raw(f"{page.resource('ExtGState', '/G', '<< /BM /Multiply >>')} gs " + "20 20 560 740 re f " * count)
    pdf.page().text("The next page is sound.")
    return pdf.bytes()


class Unused:
    name = "unused"

    def recognise(self, lines, languages):
        raise AssertionError("nothing was rendered to read")


def test_a_page_that_is_slow_to_render_is_taken_to_have_ink():
    first, second = pdfq.process_pdf(blended(4000), ocr="off").pages
    assert (first.source, first.ocr_reason, first.error, second.source) == ("unread", "no_text", None, "native")


def test_the_deadline_costs_only_that_page():
    first, second = pdfq.process_pdf(blended(250), ocr_engine=Unused(), limits=pdfq.Limits(rendered_seconds=1)).pages
    assert first.error.endswith("over the limit rendered_seconds=1")
    assert (first.source, second.source) == ("unread", "native")


def in_a_form(content):
    """PDFium cannot be stopped inside one. The picture is blended, so that it takes PDFium to show it."""
    pdf = pdfs.Pdf()
    page = pdf.page()
    page.raw(f"q {page.resource('ExtGState', '/G', '<< /BM /Multiply >>')} gs")
    page.image(pdfs.render(pdfs.simple(), dpi=72)).raw("Q").text("Header", 72, 20)
    font = "/Resources << /Font << /F << /Type /Font /Subtype /Type1 /BaseFont /Helvetica >> >> >>"
    form = pdf.add(f"/Subtype /Form /BBox [0 0 612 792] {font}", content.encode())
    page.raw(f"{page.resource('XObject', '/Form', form)} Do")
    return pdf.bytes()


@pytest.mark.parametrize(
    "content",
    [
        "0 0 m " + "600 790 l 0 0 l " * 100_000 + "S",
        "BT /F 900 Tf " + "1 0 0 1 0 0 Tm (W) Tj " * 3000 + "ET",
        "q 0 0 m 600 10 l 600 790 l 10 780 l W n 1 1 2 2 re f Q " * 3000,
    ],
    ids=["one long path", "huge letters", "shaped clips"],
)
def test_a_page_that_could_not_be_drawn_in_time_is_not_begun(content, monkeypatch):
    monkeypatch.setattr(drawing, "_draw_band", lambda *_: pytest.fail("it was begun"))
    page = pdfq.process_pdf(in_a_form(content), ocr="off", limits=pdfq.Limits(rendered_seconds=1)).pages[0]
    assert page.error == "over the limit rendered_seconds=1"


def test_a_plot_of_many_long_thin_lines_is_drawn():
    page = pdfq.process_pdf(in_a_form("0 w" + " 0 0 m 600 790 l S" * 3000), ocr="off").pages[0]
    assert (page.error, page.ocr_reason) == (None, "scanned")


def test_a_page_with_too_many_operators_is_not_handed_to_the_renderer():
    limits = pdfq.Limits(rendered_operators=1000)
    page = pdfq.process_pdf(in_a_form("1 1 2 2 re f " * 600), ocr="off", limits=limits).pages[0]
    assert page.error == "over the limit rendered_operators=1,000"


@pytest.mark.skipif(not hasattr(signal, "setitimer"), reason="no interval timer here")
def test_an_interrupt_stops_the_renderer():
    def start_the_timer(progress):
        if progress == ("repair", 2, 2):
            signal.setitimer(signal.ITIMER_VIRTUAL, 0.5)

    before = signal.signal(signal.SIGVTALRM, signal.default_int_handler)
    try:
        with pytest.raises(KeyboardInterrupt) as caught:
            pdfq.process_pdf(blended(1000), ocr_engine=Unused(), progress=start_the_timer)
    finally:
        signal.signal(signal.SIGVTALRM, before)
    assert caught.traceback[-1].name == "_draw_band"
    assert pdfq.process_pdf(blended(1), ocr="off").pages[0].ocr_reason == "no_text"


def test_bands_join_without_a_seam(monkeypatch):
    with PdfReader(pdfs.simple()) as reader, Renderer(reader) as renderer:
        content = reader.read(1)
        whole = renderer.render(content, whole_page(content), 1.5).pixels
        monkeypatch.setattr(drawing, "PAINTED_PIXELS_A_BAND", 30_000)
        assert np.array_equal(renderer.render(content, whole_page(content), 1.5).pixels, whole)


@given(st.lists(st.tuples(*[st.integers(0, 255)] * 4)))
def test_grey_is_the_luma(pixels):
    grey = to_grey(np.array(pixels, np.uint8).ravel(), "BGRA")
    assert grey.tolist() == pytest.approx([0.11 * b + 0.59 * g + 0.3 * r for b, g, r, _ in pixels], abs=1.5)
    assert all(value == b for value, (b, g, r, _) in zip(grey, pixels, strict=True) if b == g == r)
