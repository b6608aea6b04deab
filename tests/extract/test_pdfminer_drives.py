"""pdfminer's own code opens the file, walks its pages, builds its fonts and runs each page."""

from pathlib import Path

import pytest
from pdfminer.pdfdocument import PDFDocument
from pdfminer.pdffont import PDFFont
from pdfminer.pdfinterp import PDFPageInterpreter, PDFResourceManager
from pdfminer.pdfpage import PDFPage

import pdfq
from pdfq.extract import PdfReader

EXAMPLE = Path(__file__).parents[2] / "examples" / "example.pdf"
CALLS = [
    (PDFDocument, "find_xref"),
    (PDFDocument, "getobj"),
    (PDFDocument, "_getobj_parse"),
    (PDFPage, "create_pages"),
    (PDFResourceManager, "get_font"),
    (PDFFont, "__init__"),
    (PDFFont, "get_descent"),
    (PDFPageInterpreter, "process_page"),
    (PDFPageInterpreter, "render_contents"),
]


class Stopped(BaseException):
    """Not an Exception, so that no recovery catches it."""


@pytest.mark.parametrize(("owner", "name"), CALLS, ids=[f"{owner.__name__}.{name}" for owner, name in CALLS])
def test_the_example_cannot_be_read_without(owner, name, monkeypatch):
    def stop(*_, **__):
        raise Stopped

    monkeypatch.setattr(owner, name, stop)
    with pytest.raises(Stopped):
        pdfq.process_pdf(EXAMPLE, ocr="off")


def test_what_pdfminer_finds_is_used_without_recovery(monkeypatch):
    walked, create_pages = [], PDFPage.create_pages.__func__

    def watch(cls, document):
        walked.extend(create_pages(cls, document))
        return iter(walked)

    monkeypatch.setattr(PDFPage, "create_pages", classmethod(watch))
    with PdfReader(EXAMPLE) as reader:
        numbers = range(1, reader.page_count + 1)
        assert [reader.read(number).error for number in numbers] == [None] * 3
        assert [reader.page(number) for number in numbers] == walked
        assert not reader.document.damaged
        assert {type(font.pdfminer_font).__module__ for font in reader.fonts} == {"pdfminer.pdffont"}
