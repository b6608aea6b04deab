"""The only place that knows the order of the stages.

extract -> audit -> group -> judge -> repair -> (group and judge again) -> OCR -> lay out
"""

import logging
from collections.abc import Callable, Generator, Iterator
from contextlib import ExitStack
from dataclasses import dataclass, field, replace
from typing import Self

from pdfq.errors import ContentError, UsageError
from pdfq.extract import PdfReader, Source
from pdfq.items import Spans
from pdfq.layout import Composer, GroupedText, PageLayout, claimed_text, group
from pdfq.model import Box, Gap, GlyphFlag, PageContent, Records
from pdfq.ocr import OcrUnavailableError
from pdfq.options import Options
from pdfq.page_ranges import Pages, select_pages
from pdfq.quality import Evidence, Ink, Verdict, judge, measure
from pdfq.quality.ink.measure import measure_ink
from pdfq.quality.ink.rules import page_kind
from pdfq.quality.thresholds import DEFAULTS
from pdfq.render import Renderer
from pdfq.render.geometry import foot_of, whole_page
from pdfq.repair import Auditor, FontRepair, Repairer
from pdfq.report import Origin, Page, PageSource, Tally

log = logging.getLogger("pdfq")

# Pages go through in windows: large enough to show repair a whole alphabet and layout the running heads, and
# small enough to bound memory.
WINDOW_PAGES = 64
WINDOW_RECORDS = 1_000_000


@dataclass
class Draft:
    """A page on its way through the stages."""

    content: PageContent
    text: GroupedText = field(init=False)
    verdict: Verdict = field(init=False)
    """Of the text layer as it stands, so after repair."""
    evidence: Evidence = field(init=False)
    ink: Ink = field(init=False)
    found: Verdict = field(init=False)
    found_spans: Records = field(init=False)
    layout: PageLayout = field(init=False)
    raw_text: str | None = None
    """Set if the page's words are no longer those that the PDF claims, so that its layout cannot give both."""
    changed: bool = False
    gaps: list[Gap] = field(default_factory=list)
    ocr_engine: str | None = None
    ocr_problem: str | None = None


class PageStream(Iterator[Page]):
    """A file's pages, read as they are asked for. It closes the file after the last one, or on `close()`."""

    def __init__(self, source: Source, pages: Pages, options: Options) -> None:
        with ExitStack() as resources:
            self.reader = reader = resources.enter_context(PdfReader(source, options.password, options.limits))
            self.numbers = select_pages(pages, reader.page_count, reader.name)
            self._renderer = resources.enter_context(Renderer(reader))
            self._resources = resources.pop_all()
        self.name, self.page_count, self.metadata = reader.name, reader.page_count, reader.metadata
        self.origin = Origin(reader.name, reader.file.path or reader.data, options.password, options.limits)
        self.tally = Tally()
        """The verdicts of the pages so far."""
        self.on_progress: Callable[[], object] = lambda: None
        """Called as each page's slow work ends, which may be well before the page is yielded."""
        self.on_slow_work: Callable[[], object] = lambda: None
        """Called before OCR, and between windows."""
        self.whole_evidence = False
        """Set it to have every measure taken, so that the evidence can be judged again under any thresholds."""
        self._options = options
        self._ocr = None
        if options.ocr:
            self._ocr = options.ocr.document(self._renderer, reader.language, options.thresholds, options.laparams)
        self._auditor = Auditor(reader.fonts)
        self._repairer = Repairer(self._auditor, recognise=self._ocr.recognise if self._ocr else None)
        self._composer = Composer(options.laparams, reader.structure)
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
            for drafts in self._windows():
                self._attempt(self._examine, drafts)
                if self._options.repair:
                    self._attempt(self._repair, drafts)
                for draft in drafts:
                    if self._ocr and not draft.verdict.has_encoding_issues:
                        self._ocr.note_text(draft.text)
                for draft in drafts:
                    self._attempt(self._replace_untrusted_text, [draft])
                    self.on_progress()
                self._attempt(self._lay_out, drafts)
                repairs = self.repairs
                for draft in drafts:
                    page = self._page(draft, repairs)
                    self.tally.add(page)
                    yield page
                if drafts[-1].content.number != self.numbers[-1]:
                    self.on_slow_work()
                drafts.clear()

    def _windows(self) -> Iterator[list[Draft]]:
        """Of about equal length, so that the last is not too short to judge."""
        count = -(-len(self.numbers) // WINDOW_PAGES)
        drafts, records = [], 0
        for number in self.numbers:
            content = self.reader.read(number)
            drafts.append(Draft(content))
            records += len(content.glyphs) + len(content.shapes) + len(content.images)
            if len(drafts) * count >= len(self.numbers) or records > WINDOW_RECORDS or number == self.numbers[-1]:
                yield drafts
                drafts, records = [], 0

    def _attempt(self, stage: Callable[[list[Draft]], None], drafts: list[Draft]) -> None:
        """Run a stage. If it fails, the page that it fails on is emptied and gets an error, and the others go on."""
        try:
            stage(drafts)
        except UsageError:
            raise
        except Exception as error:
            if len(drafts) > 1:
                for draft in drafts:
                    self._attempt(stage, [draft])
                return
            log.debug("page %d of %s failed", drafts[0].content.number, self.name, exc_info=True)
            old = drafts[0].content
            cause = str(error) if isinstance(error, ContentError) else f"{type(error).__name__}: {error}"
            drafts[0].content = PageContent(old.number, old.width, old.height, old.fonts, error=old.error or cause)
            self._examine(drafts)
            stage(drafts)

    def _examine(self, drafts: list[Draft]) -> None:
        self._auditor.audit([draft.content for draft in drafts])
        # The search for a cipher's key is slow, and decides nothing where repair takes the font in hand anyway.
        rule = self._options.thresholds.glyph_mismatch
        search_disputed = self.whole_evidence or not self._options.repair or rule != DEFAULTS.glyph_mismatch
        for draft in drafts:
            content = draft.content
            draft.text = group(content, self._options.laparams)
            draft.ink = self._measure_ink(draft)
            draft.evidence = self._judge(draft, search_disputed)
            draft.found, draft.found_spans = draft.verdict, draft.text.spans

    def _measure_ink(self, draft: Draft) -> Ink:
        """A page with an error never reaches PDFium, which aborts the process on some of them."""
        if draft.content.error is None:
            try:
                return measure_ink(draft.content, draft.text, self._renderer)
            except ContentError as error:
                draft.content.error = str(error)
        return Ink()

    def _judge(self, draft: Draft, search_disputed: bool = True) -> Evidence:
        evidence = measure(draft.text, draft.content, search_disputed)
        draft.verdict = judge(evidence, draft.ink, self._options.thresholds, page=draft.content.number)
        return evidence

    def _repair(self, drafts: list[Draft]) -> None:
        changed = set(self._repairer.repair([draft.content for draft in drafts]))
        for draft in drafts:
            if draft.content.number in changed:
                self._regroup(draft, draft.content)
                # A sound page whose words stand as they did has had only a bullet or a sign mended.
                if draft.found.has_encoding_issues or draft.text.claimed is None:
                    self._judge(draft)

    def _replace_untrusted_text(self, drafts: list[Draft]) -> None:
        for draft in drafts:
            wanted = self._options.ocr_pages
            needed = draft.verdict.reason is not None
            if (wanted == "all" or (wanted == "needed" and needed)) and self._read_by_ocr(draft):
                continue
            if needed:
                self._leave_gaps(draft)

    def _read_by_ocr(self, draft: Draft) -> bool:
        if self._ocr is None or draft.content.error is not None:
            return False
        self.on_slow_work()
        everything = self._options.ocr_pages == "all"
        try:
            outcome = self._ocr.read(draft.content, draft.text, draft.verdict, draft.ink, everything=everything)
        except OcrUnavailableError as error:
            draft.ocr_problem = str(error)
            if not self._told_of_missing_ocr:
                log.warning("%s: %s", self.name, error)
            self._told_of_missing_ocr = True
            return False
        except ContentError as error:
            draft.content.error = str(error)
            return False
        draft.gaps, draft.ocr_engine, draft.ocr_problem = outcome.gaps, outcome.engine, outcome.problem
        self._regroup(draft, outcome.content)
        return True

    def _leave_gaps(self, draft: Draft) -> None:
        spans, verdict = draft.text.spans, draft.verdict
        regions = iter(draft.ink.regions)  # each is told once, by the first rule that calls for it
        for finding in verdict.findings:
            boxes = regions if finding.level == "ink" else (spans[i].item()[:4] for i in finding.spans)
            draft.gaps += [Gap(Box(*box), finding.rule) for box in boxes]
        if not draft.gaps:
            draft.gaps = [Gap(whole_page(draft.content), verdict.findings[0].rule)]
        if verdict.condemned.any():
            kept = draft.text.glyphs_outside(verdict.condemned)
            self._regroup(draft, replace(draft.content, glyphs=draft.content.glyphs[kept]))

    def _regroup(self, draft: Draft, content: PageContent) -> None:
        text = group(content, self._options.laparams)
        if content is draft.content and not draft.changed and text.has_the_words_of(draft.text):
            text.claimed = draft.text
        elif draft.raw_text is None:
            draft.raw_text = claimed_text(draft.content, draft.text, self._options.laparams)
        draft.content, draft.text, draft.changed = content, text, True

    def _lay_out(self, drafts: list[Draft]) -> None:
        layouts = self._composer.compose([(draft.content, draft.text, _gaps(draft)) for draft in drafts])
        for draft, layout in zip(drafts, layouts, strict=True):
            draft.layout = layout

    def _page(self, draft: Draft, repairs: list[FontRepair]) -> Page:
        content, found = draft.content, draft.found
        fonts = {font["font"] for font in draft.evidence.fonts}
        rules = {finding.rule for finding in found.findings}
        later = [finding for finding in draft.verdict.findings if finding.rule not in rules]
        return Page(
            page_number=content.number,
            width=content.width,
            height=content.height,
            source=_source(draft),
            page_type=page_kind(draft.ink, rules, len(draft.found_spans) > 0),
            raw_text=draft.layout.raw_text if draft.raw_text is None else draft.raw_text,
            has_encoding_issues=found.has_encoding_issues,
            ocr_reason=draft.verdict.reason,
            findings=found.findings + later,
            gaps=_gaps(draft),
            error=content.error,
            ocr_engine=draft.ocr_engine,
            ocr_problem=draft.ocr_problem,
            repairs=[repair for repair in repairs if repair.font in fonts],
            evidence=draft.evidence,
            ink=draft.ink,
            thresholds=self._options.thresholds,
            broken_spans=draft.found_spans.compress(found.condemned),
            origin=self.origin,
            layout=draft.layout,
            spans=Spans.of(content, draft.text),
        )


def _gaps(draft: Draft) -> list[Gap]:
    """What is lost to an error is what would have been drawn last."""
    page = draft.content
    return draft.gaps + [Gap(foot_of(page), "error")] * (page.error is not None)


def _source(draft: Draft) -> PageSource:
    if draft.gaps or draft.content.error is not None:
        return "unread"
    if not len(draft.text.spans):
        return "blank"
    if not draft.changed:
        return "native"
    flags = draft.text.spans["flags"]
    recognised = flags & int(GlyphFlag.OCR)
    if recognised.any():
        return "ocr" if recognised.all() else "mixed"
    return "repaired" if draft.found.has_encoding_issues or (flags & int(GlyphFlag.REPAIRED)).any() else "native"
