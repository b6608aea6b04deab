"""The only place that knows the order of the stages."""

import logging
from collections.abc import Callable, Generator, Iterator
from contextlib import ExitStack
from functools import partial
from typing import Self

from pdfq import forks
from pdfq.extract import PdfReader, Source
from pdfq.failures import Failure
from pdfq.layout import Composer, FormulaFinder
from pdfq.model import PageContent
from pdfq.options import Options
from pdfq.page_ranges import Pages, select_pages
from pdfq.pipeline.examine import examine
from pdfq.pipeline.figures import with_images
from pdfq.pipeline.lay_out import LaidOut, lay_out, lay_out_alone, to_page
from pdfq.pipeline.progress import OnProgress, Reporter, raising_callback_errors
from pdfq.pipeline.read import Read, read
from pdfq.pipeline.repair import Repaired, repair, unrepaired
from pdfq.render import Renderer
from pdfq.repair import FontRepair
from pdfq.repair.audit.auditor import Auditor
from pdfq.repair.repairer import Repairer
from pdfq.report import Origin, Page, Tally

log = logging.getLogger("pdfq")

# Pages go through in windows: large enough to show repair a whole alphabet and layout the running heads, and
# small enough to bound memory.
WINDOW_PAGES = 64
WINDOW_RECORDS = 1_000_000


class PageStream(Iterator[Page]):
    """A file's pages, read as they are asked for. It closes the file after the last one, or on `close()`.

    >>> import pdfq
    >>> with pdfq.iter_pages("examples/example.pdf", ocr="off") as pages:
    ...     [page.source for page in pages]
    ['native', 'repaired', 'unread']
    """

    def __init__(
        self,
        source: Source,
        pages: Pages,
        options: Options,
        progress: OnProgress | None = None,
        on_read: Callable[[PageContent, PageContent], None] | None = None,
    ) -> None:
        """`on_read` is given each page as it is after repair, and as it is after OCR."""
        self._on_read = on_read
        with forks.working(), ExitStack() as resources:
            self.reader = reader = resources.enter_context(PdfReader(source, options.password, options.limits))
            self.numbers = select_pages(pages, reader.page_count, reader.name)
            self.name, self.page_count, self.metadata = reader.name, reader.page_count, reader.metadata
            self.outline = reader.outline
            self._renderer = resources.enter_context(Renderer(reader))
            self._ocr = (
                options.ocr.document(self._renderer, reader.language, options.thresholds.ocr) if options.ocr else None
            )
            self._resources = resources.pop_all()
        self.origin = Origin(reader.name, reader.file.path or reader.data, options.password, options.limits)
        self.tally = Tally()
        """The verdicts of the pages so far."""
        self.lacks_engine = False
        """Whether another OCR engine or language pack could read more of them."""
        self._options, self._progress = options, Reporter(progress, len(self.numbers))
        self._auditor = Auditor(reader.fonts, options.thresholds.repair)
        formulas = FormulaFinder(self._auditor.opened)
        self._new_composer = partial(
            Composer, options.laparams, reader.structure, options.markdown, reader.outline, formulas
        )
        self._repairer = Repairer(self._auditor, recognise=self._ocr.recognise if self._ocr else None)
        self._composer = self._new_composer()
        self._told_of_missing_ocr = False
        self._pages = self._run()

    @property
    def repairs(self) -> list[FontRepair]:
        """The fonts repaired so far."""
        return self._repairer.repairs

    def __next__(self) -> Page:
        return next(self._pages)

    def close(self) -> None:
        self._pages.close()
        self._resources.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def _run(self) -> Generator[Page, None, None]:
        with self._resources:
            done = 0
            while done < len(self.numbers):
                with forks.working(), raising_callback_errors():
                    pages = self._window(done)
                done += len(pages)
                pages.reverse()
                while pages:  # so that no page is kept once the caller has let it go
                    self.tally.add(pages[-1])
                    yield pages.pop()

    def _window(self, done: int) -> list[Page]:
        repaired = self._examine_and_repair(done)
        laid_out = self._lay_out(self._read(repaired))
        if folder := self._options.markdown.images:
            laid_out = [with_images(page, self._renderer, folder, self.name) for page in laid_out]
        repairs, numbers = self.repairs, [page.content.number for page in repaired]
        pages = (to_page(page, repairs, self.origin, self._options.thresholds) for page in laid_out)
        return list(self._progress.each("lay out", numbers, pages))

    def _extract(self, done: int) -> list[PageContent]:
        """Windows are of about equal length, so that the last is not too short to judge."""
        count = -(-len(self.numbers) // WINDOW_PAGES)
        contents, records = [], 0
        for number in self.numbers[done : done + -(-len(self.numbers) // count)]:
            contents.append(content := self.reader.read(number))
            self._progress.report("extract", number)
            records += len(content.glyphs) + len(content.shapes) + len(content.images)
            if records > WINDOW_RECORDS:
                break
        return contents

    def _examine_and_repair(self, done: int) -> list[Repaired]:
        audited = self._auditor.audit(self._extract(done), partial(self._progress.report, "audit"))
        options, each, numbers = self._options, self._progress.each, [page.content.number for page in audited]
        examined = list(each("examine", numbers, (examine(page.content, self._renderer, options) for page in audited)))
        repaired = repair(audited, examined, self._repairer, options) if options.repair else map(unrepaired, examined)
        return list(each("repair", numbers, repaired))

    def _read(self, pages: list[Repaired]) -> list[Read]:
        for page in pages:
            if self._ocr and not page.verdict.has_encoding_issues:
                self._ocr.note_text(page.text)
        results = []
        for page in pages:
            results.append(result := read(page, self._ocr, self._options))
            if self._on_read:
                self._on_read(page.content, result.content)
            self.lacks_engine |= result.lacks_engine
            if result.ocr_problem and not result.ocr_engine and not self._told_of_missing_ocr:
                log.warning("%s: %s", self.name, result.error or result.ocr_problem)
                self._told_of_missing_ocr = True
            self._progress.report("read", page.content.number)
        return results

    def _lay_out(self, pages: list[Read]) -> list[LaidOut]:
        laid_out = lay_out(pages, self._composer)
        if not isinstance(laid_out, Failure):
            return laid_out
        self._composer = self._new_composer()
        return [lay_out_alone(page, self._new_composer()) for page in pages]
