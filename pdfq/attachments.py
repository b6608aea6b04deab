"""The files that a PDF carries."""

from collections.abc import Callable
from dataclasses import dataclass, field

from pdfq.extract import PdfReader


@dataclass(frozen=True)
class Attachment:
    """A file inside a PDF. The PDF is opened again each time that `data` is asked for.

    >>> doc = pdfq.process_pdf("examples/example.pdf", ocr="off")
    >>> [pdfq.process_pdf(file.data) for file in doc.attachments if file.name.endswith(".pdf")]
    []
    """

    name: str
    """Without any folders, so that it is safe to join to a folder of yours. Several files may have the same name."""
    media_type: str | None
    description: str | None
    page: int | None
    """The page that it is pinned to, if any."""
    _object_id: int = field(repr=False)
    _open: Callable[[], PdfReader] = field(repr=False, compare=False)

    @property
    def data(self) -> bytes:
        with self._open() as reader:
            return reader.embedded_data(self._object_id, self.name)


def list_attachments(open_reader: Callable[[], PdfReader]) -> list[Attachment]:
    with open_reader() as reader:
        return [Attachment(*file, open_reader) for file in reader.embedded_files()]
