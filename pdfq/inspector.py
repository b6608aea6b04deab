"""The ways in: `PdfInspector`, and the functions that make one for a single call."""

import os
from collections.abc import Sequence
from contextlib import ExitStack
from dataclasses import dataclass, replace
from itertools import islice
from pathlib import Path
from typing import Any, BinaryIO, Literal

from pdfminer.layout import LAParams

from pdfq.errors import UsageError, require
from pdfq.extract import Source
from pdfq.files import PathLike, atomic_write, refuse_overwriting
from pdfq.layout.markdown_options import ImageFolder, MarkdownOptions
from pdfq.limits import Limits
from pdfq.model import PageContent
from pdfq.ocr import Engine, Ocr
from pdfq.options import Options
from pdfq.page_ranges import Pages
from pdfq.pipeline import OnProgress, PageStream
from pdfq.quality import Thresholds
from pdfq.quality.thresholds import GivenThresholds
from pdfq.repair import FontRepair
from pdfq.report import Document

DEFAULT_LIMITS = Limits()


@dataclass(frozen=True)
class RepairedCopy:
    """What `repair_pdf` wrote.

    >>> copy = pdfq.repair_pdf("examples/example.pdf", "mended.pdf", ocr="off")
    >>> len(copy.repairs), copy.unread_pages
    (1, [3])
    """

    repairs: list[FontRepair]
    unread_pages: list[int]
    """The pages whose text is still wrong or missing in the copy."""
    ocr_pages: list[int]
    """The pages to which what OCR read was added."""
    lacks_engine: bool = False
    """Whether another OCR engine or language pack could read more."""


class PdfInspector:
    """Options, kept for many files. One inspector can serve several threads.

    The options are those of `process_pdf`.

    >>> inspector = pdfq.PdfInspector(ocr="off")
    >>> inspector.process("examples/example.pdf", pages=[2]).pages[0].source
    'repaired'
    """

    def __init__(
        self,
        password: str = "",
        ocr: Literal["auto", "off"] = "auto",
        force_ocr_all: bool = False,
        repair: bool = True,
        languages: str | Sequence[str] | None = None,
        ocr_engine: str | Engine = "auto",
        thresholds: GivenThresholds = None,
        laparams: LAParams | None = None,
        *,
        ocr_weights: PathLike | None = None,
        device: str = "auto",
        limits: Limits | None = None,
        keep_running_heads: bool = False,
        html_tables: bool = True,
        images: PathLike | None = None,
        images_link: str | None = None,
    ) -> None:
        if ocr not in ("auto", "off"):
            raise UsageError(f'ocr must be "auto" or "off", not {ocr!r}')
        if force_ocr_all and ocr == "off":
            raise UsageError("OCR cannot be both forced and off")
        engines = Ocr(engine=ocr_engine, languages=languages, weights=ocr_weights, device=device)
        self.options = Options(
            password=_checked("password", password, str) or "",
            repair=repair,
            thresholds=Thresholds.of(thresholds),
            laparams=_checked("laparams", laparams, LAParams) or LAParams(),
            limits=_checked("limits", limits, Limits) or DEFAULT_LIMITS,
            ocr=engines if ocr == "auto" else None,
            ocr_pages="all" if force_ocr_all else "needed",
            markdown=MarkdownOptions(keep_running_heads, html_tables, _image_folder(images, images_link)),
        )

    def process(
        self, source: Source, pages: Pages = None, password: str | None = None, *, progress: OnProgress | None = None
    ) -> Document:
        """Read a path, bytes or a binary file. `pages` count from 1: a list, or a string such as "1-3,7"."""
        with self.iter_pages(source, pages, password, progress=progress) as stream:
            return Document(
                list(stream), stream.page_count, stream.metadata, stream.repairs, stream.origin, stream.outline
            )

    def iter_pages(
        self, source: Source, pages: Pages = None, password: str | None = None, *, progress: OnProgress | None = None
    ) -> PageStream:
        """The pages that `process` gives, one at a time, in memory that does not grow with the file."""
        options = self.options if password is None else replace(self.options, password=password)
        return PageStream(source, pages, options, progress)

    def repair_pdf(
        self, source: Source, output: PathLike | BinaryIO, *, progress: OnProgress | None = None
    ) -> RepairedCopy:
        """Write a copy that any viewer can search: fonts get correct maps, and what OCR reads becomes invisible text.

        >>> import io
        >>> copy = PdfInspector(ocr="off").repair_pdf("examples/example.pdf", io.BytesIO())
        >>> copy.unread_pages, copy.ocr_pages
        ([3], [])
        """
        require("pikepdf", "write")
        require("fontTools", "write")
        from pdfq.repair.actual_text import add_actual_text
        from pdfq.repair.spelt_words import SpeltWord, spelt_words
        from pdfq.repair.text_layer import TextLayer, add_text_layers, text_layer
        from pdfq.repair.write import write_copy

        layers: list[TextLayer] = []
        words: dict[int, list[SpeltWord]] = {}

        def note_page(before: PageContent, after: PageContent) -> None:
            if layer := text_layer(before, after, stream.reader.fonts, self.options.laparams):
                layers.append(layer)
            if spelt := spelt_words(before, self.options.laparams):
                words[before.number] = spelt

        def edit(pdf: Any) -> None:
            add_text_layers(pdf, stream.reader, layers)
            add_actual_text(pdf, stream.reader.fonts, words)

        with ExitStack() as stack:
            options = replace(self.options, repair=True)
            stream = stack.enter_context(PageStream(source, None, options, progress, note_page))
            if isinstance(output, str | os.PathLike):
                refuse_overwriting(output, [stream.name])
                output = stack.enter_context(atomic_write(output))
            for _ in islice(stream, len(stream.numbers)):  # asking for one more would close the file
                pass
            write_copy(stream.reader, stream.repairs, output, edit)
        ocr_pages = [layer.number for layer in layers if layer.has_ocr]
        return RepairedCopy(stream.repairs, stream.tally.unread_pages, ocr_pages, stream.lacks_engine)


def process_pdf(
    source: Source,
    pages: Pages = None,
    password: str = "",
    ocr: Literal["auto", "off"] = "auto",
    force_ocr_all: bool = False,
    repair: bool = True,
    languages: str | Sequence[str] | None = None,
    ocr_engine: str | Engine = "auto",
    thresholds: GivenThresholds = None,
    laparams: LAParams | None = None,
    *,
    ocr_weights: PathLike | None = None,
    device: str = "auto",
    limits: Limits | None = None,
    keep_running_heads: bool = False,
    html_tables: bool = True,
    images: PathLike | None = None,
    images_link: str | None = None,
    progress: OnProgress | None = None,
) -> Document:
    """Read a PDF: find its broken fonts, repair those that can be, and run OCR on what is left.

    `source` is a path, bytes or a binary file. `pages` count from 1: a number, a list, or a string such as "1-3,7".
    With `ocr="off"`, text that repair cannot give is left as a gap, and its page is `unread`. `force_ocr_all` reads
    every page from its picture. docs/api.md describes each option.

    >>> doc = pdfq.process_pdf("examples/example.pdf", ocr="off")
    >>> [page.source for page in doc.pages]
    ['native', 'repaired', 'unread']
    """
    inspector = PdfInspector(
        password,
        ocr,
        force_ocr_all,
        repair,
        languages,
        ocr_engine,
        thresholds,
        laparams,
        ocr_weights=ocr_weights,
        device=device,
        limits=limits,
        keep_running_heads=keep_running_heads,
        html_tables=html_tables,
        images=images,
        images_link=images_link,
    )
    return inspector.process(source, pages, progress=progress)


def iter_pages(
    source: Source, pages: Pages = None, *, progress: OnProgress | None = None, **options: Any
) -> PageStream:
    """The pages that `process_pdf` gives, one at a time, in memory that does not grow with the file.

    >>> with pdfq.iter_pages("examples/example.pdf", pages="1-2") as pages:
    ...     [page.page_number for page in pages]
    [1, 2]
    """
    return PdfInspector(**options).iter_pages(source, pages, progress=progress)


def repair_pdf(
    source: Source, output: PathLike | BinaryIO, *, progress: OnProgress | None = None, **options: Any
) -> RepairedCopy:
    """Write a copy that looks the same, and whose text other tools read rightly. It takes `process_pdf`'s options.

    >>> copy = pdfq.repair_pdf("examples/example.pdf", "mended.pdf", ocr="off")
    >>> pdfq.process_pdf("mended.pdf", pages=2).pages[0].source
    'native'
    """
    return PdfInspector(**options).repair_pdf(source, output, progress=progress)


def _image_folder(path: PathLike | None, link: str | None) -> ImageFolder | None:
    if path is None:
        return None
    if not isinstance(path, str | os.PathLike):
        raise UsageError(f"images must be the path of a folder, not {type(path).__name__}")
    require("PIL.Image", "images")
    return ImageFolder(os.fspath(path), _checked("images_link", link, str) or Path(path).expanduser().as_posix())


def _checked(name: str, value: Any, kind: type) -> Any:
    if value is not None and not isinstance(value, kind):
        raise UsageError(f"{name} must be a {kind.__name__}, not {type(value).__name__}")
    return value
