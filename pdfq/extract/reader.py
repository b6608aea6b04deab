"""Opens a PDF, and reads its pages into columns."""

from contextlib import suppress
from pathlib import Path
from typing import Self

from pdfminer.pdfdocument import PDFEncryptionError, PDFPasswordIncorrect

from pdfq.errors import ContentError, LimitError, OpenError, PasswordError, PdfqError
from pdfq.extract import source as sources
from pdfq.extract.annotations import read_annotations
from pdfq.extract.document import RecoveringDocument
from pdfq.extract.interpreter import Device, Interpreter, Resources
from pdfq.extract.page_tree import US_LETTER, RecoveredPages, ViewedPage, list_pages
from pdfq.extract.preflight import preflight
from pdfq.extract.structure import StructureTree
from pdfq.extract.values import as_dict, as_text
from pdfq.extract.xrefs import HEADER_REACH
from pdfq.limits import Limits
from pdfq.model import PageContent

METADATA = {
    "title": "Title",
    "author": "Author",
    "subject": "Subject",
    "keywords": "Keywords",
    "creator": "Creator",
    "producer": "Producer",
}


class PdfReader:
    """One open PDF. Use each reader from one thread at a time."""

    def __init__(self, source: sources.Source, password: str = "", limits: Limits = Limits()) -> None:
        self.file = sources.load(source)
        self.name = self.file.name
        self.password = password
        """The one that opened the file."""
        try:
            self.document, self._pages = self._open(password, limits)
        except PasswordError as error:
            # One password may be given for many files, some of which are locked only against editing.
            try:
                self.password, (self.document, self._pages) = "", self._open("", limits)
            except PasswordError:
                raise error from None
        self.page_count = len(self._pages)
        self.metadata: dict[str, str | None] = dict.fromkeys(METADATA)
        self.language = ""
        with suppress(ContentError):
            info = as_dict(self.document.info_reference)
            self.metadata = {name: as_text(info.get(key)) or None for name, key in METADATA.items()}
            self.language = as_text(self.document.catalog.get("Lang"))
        self.resources = Resources(self.document)
        self.fonts = self.resources.fonts
        self.structure = StructureTree(self.document.catalog, self.page)

    @property
    def data(self) -> bytes | Path:
        """What another library can open: the bytes, or the path of a file too large to hold."""
        return self.file.data if isinstance(self.file.data, bytes) else self.file.path or bytes(self.file.data)

    def page(self, number: int) -> ViewedPage:
        """pdfminer's page. Raises a `ContentError` if it is lost."""
        return self._pages[number - 1]

    def read(self, number: int) -> PageContent:
        """A page that cannot be read whole comes back with its `error`."""
        self.document.trim()
        size = US_LETTER[2:]
        try:
            page = self.page(number)
            size = page.size
            return self._draw(number, page)
        except ContentError as error:
            cause = str(error)
        except MemoryError:
            raise
        except Exception as error:  # pdfminer leaks whatever a malformed object provokes
            cause = f"the page is malformed ({type(error).__name__}: {error})"
        finally:
            self.file.release_memory()
        return PageContent(number, *size, self.resources.font_infos, error=cause)

    def preflight(self, number: int) -> None:
        """Raises a `ContentError` if the page is not safe to hand to a renderer."""
        preflight(self.page(number), self.resources)

    def close(self) -> None:
        self.resources.close()
        self.document.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def _draw(self, number: int, page: ViewedPage) -> PageContent:
        with Device(self.resources) as device:
            assert isinstance(device, Device)
            interpreter, known_fonts, links = Interpreter(self.resources, device), len(self.fonts), []
            try:
                interpreter.process_page(page)
                links = read_annotations(page, interpreter)
            except LimitError:
                self.resources.forget_fonts(known_fonts)
                raise
            except ContentError as error:
                device.note_damage(str(error))
            text, glyphs, shapes, images = device.canvas.columns()
        width, height = page.size
        return PageContent(
            number,
            width,
            height,
            self.resources.font_infos,
            text,
            glyphs,
            shapes,
            images,
            links,
            has_annotations=page.annots is not None,
            error=device.damage,
        )

    def _open(self, password: str, limits: Limits) -> tuple[RecoveringDocument, list[ViewedPage] | RecoveredPages]:
        data, cause = self.file.data, "no pages were found"
        if not len(data):
            raise OpenError(f"{self.name}: not a PDF: the file is empty")
        has_header = data.find(b"%PDF", 0, HEADER_REACH) >= 0
        if not has_header and data.find(b"endobj", 0, HEADER_REACH) < 0:
            raise OpenError(f"{self.name}: not a PDF: it starts with {bytes(data[:16])!r}")
        for rebuild in (False, True):
            try:
                document = RecoveringDocument(data, password, limits, rebuild)
                if pages := list_pages(document):
                    return document, pages
            except (PDFPasswordIncorrect, UnicodeError) as error:
                problem = "the password is wrong" if password else "it needs a password"
                raise PasswordError(f"{self.name}: the file is locked, and {problem}") from error
            except PDFEncryptionError:
                cause = "its encryption is damaged, or needs a certificate or a plug-in"
            except MemoryError:
                raise
            except Exception as error:  # pdfminer leaks whatever a malformed object provokes
                cause = str(error) if isinstance(error, PdfqError) else f"{type(error).__name__}: {error}"
        raise OpenError(f"{self.name}: {'cannot be opened' if has_header else 'not a PDF'}: {cause}")
