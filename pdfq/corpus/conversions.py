"""The work on one file of a folder that is converted or repaired."""

import io
from dataclasses import dataclass
from typing import Any, NamedTuple

from pdfq.corpus.formats import Format, Losses
from pdfq.corpus.inputs import Input
from pdfq.corpus.job import RETRY, Outcome
from pdfq.corpus.stores import without_password
from pdfq.extract import Source
from pdfq.inspector import PdfInspector
from pdfq.page_ranges import describe_pages
from pdfq.pipeline import OnProgress


class Converted(NamedTuple):
    data: bytes
    unread: list[str]
    """A message for each cause of lost text."""
    has_encoding_issues: bool = False
    missing_engine: str | None = None


@dataclass(frozen=True)
class ConvertTask:
    format: Format
    pages: str | list[int] | None

    def settings(self) -> dict[str, Any]:
        write = self.format.write
        return {"format": [getattr(write, "func", write).__name__, getattr(write, "keywords", {})], "pages": self.pages}

    def __call__(self, inspector: PdfInspector, source: Source, item: Input, progress: OnProgress) -> Outcome:
        losses = Losses()
        with inspector.iter_pages(source, self.pages, progress=progress) as stream:
            text = "".join(self.format.write(without_password(item.file), stream, losses.watch(stream)))
        data = text.encode("utf-8", "backslashreplace")
        converted = Converted(data, losses.messages(), stream.tally.has_encoding_issues, losses.missing_engine)
        return Outcome(item, RETRY if losses.missing_engine else item.stamp, converted)


@dataclass(frozen=True)
class RepairTask:
    def settings(self) -> dict[str, Any]:
        return {"format": "pdf"}

    def __call__(self, inspector: PdfInspector, source: Source, item: Input, progress: OnProgress) -> Outcome:
        copy = inspector.repair_pdf(source, file := io.BytesIO(), progress=progress)
        unread = [still_wrong(copy.unread_pages)] if copy.unread_pages else []
        return Outcome(item, item.stamp, Converted(file.getvalue(), unread))


def still_wrong(pages: list[int]) -> str:
    return f"text is still wrong or missing on {describe_pages(pages)}"
