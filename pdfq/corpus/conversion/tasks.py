"""The work on one file of a folder that is converted or repaired."""

import io
from dataclasses import dataclass, replace
from typing import Any, NamedTuple

from pdfq.corpus.conversion.formats import Format, Losses
from pdfq.corpus.inputs import Input
from pdfq.corpus.storage.stores import without_password
from pdfq.corpus.workers.job import RETRY, Outcome
from pdfq.extract import Source
from pdfq.inspector import PdfInspector
from pdfq.options import Options
from pdfq.page_ranges import describe_pages
from pdfq.pipeline import OnProgress, PageStream


class Converted(NamedTuple):
    data: bytes
    unread: list[str]
    """A message for each cause of lost text."""
    has_encoding_issues: bool = False


@dataclass(frozen=True)
class ConvertTask:
    format: Format
    pages: str | list[int] | None
    links_from_top: bool = False
    """Whether the link to the pictures leads from the top of the output folder, and so not from those below it."""

    def settings(self) -> dict[str, Any]:
        write = self.format.write
        return {"format": [getattr(write, "func", write).__name__, getattr(write, "keywords", {})], "pages": self.pages}

    def __call__(self, inspector: PdfInspector, source: Source, item: Input, progress: OnProgress) -> Outcome:
        losses = Losses()
        with PageStream(source, self.pages, self._options(inspector.options, item), progress) as stream:
            text = "".join(self.format.write(without_password(item.file), stream, losses.watch(stream)))
        data = text.encode("utf-8", "backslashreplace")
        converted = Converted(data, losses.messages(), stream.tally.has_encoding_issues)
        return Outcome(item, RETRY if stream.lacks_engine else item.stamp, converted)

    def _options(self, options: Options, item: Input) -> Options:
        if not self.links_from_top or (images := options.markdown.images) is None:
            return options
        images = replace(images, link="../" * item.output.count("/") + images.link)
        return replace(options, markdown=replace(options.markdown, images=images))


@dataclass(frozen=True)
class RepairTask:
    def settings(self) -> dict[str, Any]:
        return {"format": "pdf"}

    def __call__(self, inspector: PdfInspector, source: Source, item: Input, progress: OnProgress) -> Outcome:
        copy = inspector.repair_pdf(source, file := io.BytesIO(), progress=progress)
        unread = [still_wrong(copy.unread_pages)] if copy.unread_pages else []
        return Outcome(item, RETRY if copy.lacks_engine else item.stamp, Converted(file.getvalue(), unread))


def still_wrong(pages: list[int]) -> str:
    return f"text is still wrong or missing on {describe_pages(pages)}"
