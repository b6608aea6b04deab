"""Opens a PDF, and reads its pages into columns."""

from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path
from typing import Self

from pdfminer.pdfdocument import PDFEncryptionError, PDFPasswordIncorrect

from pdfq.errors import ContentError, LimitError, OpenError, PasswordError, PdfqError
from pdfq.extract import source as sources
from pdfq.extract.annotations import read_annotations
from pdfq.extract.document import RecoveringDocument
from pdfq.extract.drawn_roots import with_drawn_roots
from pdfq.extract.embedded_files import EmbeddedFile, embedded_files
from pdfq.extract.fields import typeset, wrapped
from pdfq.extract.hidden_text import set_hidden_apart
from pdfq.extract.interpreter import Device, Interpreter, Resources
from pdfq.extract.metadata import read_metadata
from pdfq.extract.outline import read_outline
from pdfq.extract.page_labels import PageLabels
from pdfq.extract.page_tree import US_LETTER, PageList, ViewedPage, list_pages
from pdfq.extract.preflight import preflight
from pdfq.extract.security import LockedStreamError
from pdfq.extract.streams import decode
from pdfq.extract.structure import StructureTree
from pdfq.extract.values import IDENTITY, Dictionary, as_dict, as_stream, as_text, resolve
from pdfq.extract.xrefs import HEADER_REACH
from pdfq.limits import Limits
from pdfq.model import OutlineEntry, PageContent

PORTFOLIO = "the file is a portfolio, and this is only its cover: its files are in `attachments`"
XFA_FORM = "the file is a dynamic XFA form, which has no pages"
XFA_MARGIN = 0.05  # of the page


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
        self.metadata = read_metadata(self.document)
        self.language = ""
        with suppress(ContentError):
            self.language = as_text(self.document.catalog.get("Lang"))
        self._labels = PageLabels(self.document.catalog)
        self._outline: list[OutlineEntry] | None = None
        self.resources = Resources(self.document)
        self.fonts = self.resources.fonts
        self.structure = StructureTree(self.document.catalog, self._pages)

    @property
    def data(self) -> bytes | Path:
        """What another library can open: the bytes, or the path of a file too large to hold."""
        return self.file.data if isinstance(self.file.data, bytes) else self.file.path or bytes(self.file.data)

    @property
    def outline(self) -> list[OutlineEntry]:
        if self._outline is None:
            self._outline = read_outline(self.document.catalog, self._pages)
        return self._outline

    def embedded_files(self) -> list[EmbeddedFile]:
        return embedded_files(self.document.catalog, self._surviving_pages())

    def embedded_data(self, object_id: int, name: str) -> bytes:
        try:
            if stream := as_stream(self.document.getobj(object_id)):
                return decode(stream, self.document.limits)
            raise ContentError("it is no longer in the file")
        except LockedStreamError as error:
            raise PasswordError(f"{self.name}: the attachment {name} is locked, and needs its password") from error
        except ContentError as error:
            raise OpenError(f"{self.name}: the attachment {name} cannot be read: {error}") from error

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
        return PageContent(number, *size, self.resources.font_infos, error=cause, label=self._labels.of(number))

    def preflight(self, number: int) -> float:
        """How many times over the page is painted. Raises a `ContentError` if it is not safe to hand to a renderer."""
        return preflight(self.page(number), self.resources)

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
                if number == 1 and _is_dynamic_xfa(self.document.catalog):
                    self._draw_xfa_form(page, interpreter)
                else:
                    interpreter.process_page(page)
                    links = read_annotations(page, interpreter)
                if number == 1 and "Collection" in self.document.catalog and embedded_files(self.document.catalog):
                    device.note_damage(PORTFOLIO)
            except LimitError:
                self.resources.forget_fonts(known_fonts)
                raise
            except ContentError as error:
                device.note_damage(str(error))
            visibility, roots = device.canvas.visibility(), device.canvas.roots()
            text, glyphs, shapes, images = device.canvas.columns()
        width, height = page.size
        content = PageContent(
            number,
            width,
            height,
            self.resources.font_infos,
            text,
            glyphs,
            shapes,
            images,
            links,
            pictures=device.canvas.pictures,
            has_annotations=page.annots is not None,
            error=device.damage,
            label=self._labels.of(number),
        )
        return with_drawn_roots(set_hidden_apart(content, visibility), roots, self.resources)

    def _draw_xfa_form(self, page: ViewedPage, interpreter: Interpreter) -> None:
        """The form's text takes the place of the page that tells the reader to get another viewer."""
        from pdfq.extract.xfa import read_form

        interpreter.device.begin_page(page, IDENTITY)
        try:
            texts = read_form(self.document.catalog, self.document.limits)
        except ContentError as error:
            raise ContentError(f"{XFA_FORM}, and cannot be read: {error}") from error
        x0, y0, x1, y1 = page.cropbox
        margin = XFA_MARGIN * min(x1 - x0, y1 - y0)
        rect = (x0 + margin, y0 + margin, x1 - margin, y1 - margin)
        if lines := [line for text in texts for line in (*wrapped(text, rect), "")]:
            interpreter.device.canvas.draw_annotation(interpreter.form(typeset(lines, rect)))
        interpreter.device.note_damage(f"{XFA_FORM}: these are its labels and values, but its scripts were not run")

    def _surviving_pages(self) -> Iterator[tuple[int, ViewedPage]]:
        for number in range(1, self.page_count + 1):
            self.document.trim()
            with suppress(ContentError):
                yield number, self.page(number)

    def _open(self, password: str, limits: Limits) -> tuple[RecoveringDocument, PageList]:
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


def _is_dynamic_xfa(catalog: Dictionary) -> bool:
    """A static one has ordinary pages and fields as well."""
    return resolve(catalog.get("NeedsRendering")) is True and "XFA" in as_dict(catalog.get("AcroForm"))
