"""pdfq's repair, for programs that use pdfminer.six or pdfplumber."""

import logging
from collections.abc import Container, Iterator
from typing import Any

from pdfminer.layout import LAParams, LTPage
from pdfminer.pdfinterp import PDFResourceManager

from pdfq.errors import UsageError
from pdfq.extract import PdfReader, Source
from pdfq.extract.fonts import font_key
from pdfq.extract.stock_layout import Corrections, RepairedResources, stock_layout
from pdfq.extract.type3_fonts import Type3Font
from pdfq.failures import Failure, attempt
from pdfq.inspector import PdfInspector
from pdfq.page_ranges import Pages, select_pages
from pdfq.repair.write import true_texts

log = logging.getLogger("pdfq")


def extract_pages(
    source: Source,
    laparams: LAParams | None = None,
    *,
    password: str = "",
    pages: Pages = None,
    page_numbers: Container[int] | None = None,
    maxpages: int = 0,
    caching: bool = True,
    **options: Any,
) -> Iterator[LTPage]:
    """Stands in for `pdfminer.high_level.extract_pages`: pdfminer's own layout, with repaired characters.

    `pages` count from 1, as everywhere in pdfq. `page_numbers`, which count from 0, `maxpages` and `caching` are
    accepted as pdfminer has them. `options` are those of `PdfInspector`. A character that cannot be told is `(cid:N)`.

    >>> import pdfq
    >>> [page.pageid for page in pdfq.extract_pages("examples/example.pdf", pages=[2])]
    [2]
    """
    if pages is not None and page_numbers:
        raise UsageError("give pages or page_numbers, not both")
    options.setdefault("ocr", "off")
    inspector = PdfInspector(password, laparams=laparams, **options)
    reader = PdfReader(source, inspector.options.password, inspector.options.limits)
    numbers = select_pages(pages, reader.page_count, reader.name)
    numbers = [n for n in numbers if (not page_numbers or n - 1 in page_numbers) and (not maxpages or n <= maxpages)]
    return _layouts(reader, numbers, inspector) if numbers else iter(())


def repaired_resources(source: Source, pages: Pages = None, **options: Any) -> PDFResourceManager:
    """A resource manager for one file, whose fonts give repaired characters. `options` are those of `PdfInspector`.

    >>> import pdfplumber, pdfq
    >>> with pdfplumber.open("examples/example.pdf") as pdf:
    ...     pdf.rsrcmgr = pdfq.repaired_resources("examples/example.pdf")
    ...     text = pdf.pages[1].extract_text()
    """
    options.setdefault("ocr", "off")
    inspector = PdfInspector(**options)
    return _repaired(PdfReader(source, inspector.options.password, inspector.options.limits), pages, inspector)


def _repaired(reader: PdfReader, pages: Pages, inspector: PdfInspector) -> RepairedResources:
    with inspector.iter_pages(reader.data, pages) as stream:
        fonts = stream.reader.fonts
        for _ in stream:
            pass
    corrections = {
        font_key(font.object_id, font.spec): Corrections(texts, font.pooled if isinstance(font, Type3Font) else {})
        for index, texts in true_texts(fonts, stream.repairs).items()
        for font in [fonts[index]]
    }
    return RepairedResources(reader.resources, corrections)


def _layouts(reader: PdfReader, numbers: list[int], inspector: PdfInspector) -> Iterator[LTPage]:
    """The reader is not closed, since an `LTImage` resolves its references whenever it is asked."""
    resources = _repaired(reader, numbers, inspector)

    def lay_out(number: int) -> LTPage:
        reader.document.trim()
        reader.preflight(number)  # pdfminer's interpreter has no limits of its own
        return stock_layout(reader.page(number), number, resources, inspector.options.laparams)

    for number in numbers:
        layout = attempt(lay_out, number)
        if isinstance(layout, Failure):
            log.warning("%s: page %d is left empty: %s", reader.name, number, layout.cause)
            content = reader.read(number)
            layout = LTPage(number, (0, 0, content.width, content.height))
        yield layout
