"""Lays pages out, and makes the `Page`s that users get."""

from collections.abc import Iterable, Sequence
from typing import NamedTuple

from pdfq.failures import Failure, attempt
from pdfq.items import Spans
from pdfq.layout import Composer, PageLayout
from pdfq.layout.output.as_drawn import as_drawn
from pdfq.model import Gap, GlyphFlag
from pdfq.pipeline.counts import count_characters
from pdfq.pipeline.read import Read
from pdfq.quality import Thresholds
from pdfq.quality.ink.rules import page_kind
from pdfq.render.geometry import foot_of
from pdfq.repair import FontRepair
from pdfq.report import Origin, Page, PageSource


class LaidOut(NamedTuple):
    read: Read
    layout: PageLayout
    error: str | None


def lay_out(pages: Sequence[Read], composer: Composer) -> list[LaidOut] | Failure:
    """A composer that has failed has seen some of the pages, and is not to be used again."""
    layouts = attempt(composer.compose, [(page.content, page.text, _gaps(page, _error(page))) for page in pages])
    if isinstance(layouts, Failure):
        return layouts
    return [LaidOut(page, layout, _error(page)) for page, layout in zip(pages, layouts, strict=True)]


def lay_out_alone(page: Read, composer: Composer) -> LaidOut:
    """A page that cannot be laid out keeps its lines, in the order drawn."""
    result = lay_out([page], composer)
    if isinstance(result, Failure):
        return LaidOut(page, as_drawn(page.content, page.text), _error(page) or f"layout failed: {result.cause}")
    return result[0]


def to_page(laid_out: LaidOut, repairs: Iterable[FontRepair], origin: Origin, thresholds: Thresholds) -> Page:
    read, layout, error = laid_out
    content, found, verdict = read.content, read.repaired.found, read.repaired.verdict
    fonts = {font["font"] for font in found.evidence.decisive.fonts}
    fonts |= {content.fonts[font].part_of for font in fonts if font >= 0}
    rules = {finding.rule for finding in found.verdict.findings}
    gaps = _gaps(read, error)
    raw_text = layout.raw_text if read.raw_text is None else read.raw_text
    return Page(
        page_number=content.number,
        label=content.label,
        width=content.width,
        height=content.height,
        source="unread" if gaps else _source(read),
        page_type=page_kind(found.ink, rules, len(found.text.spans) > 0),
        raw_text=f"{raw_text}\n\n{found.hidden.text}".strip("\n") if found.hidden else raw_text,
        has_encoding_issues=found.verdict.has_encoding_issues,
        ocr_reason=verdict.reason,
        findings=found.verdict.findings + [finding for finding in verdict.findings if finding.rule not in rules],
        gaps=gaps,
        character_counts=count_characters(read, gaps),
        error=error,
        ocr_engine=read.ocr_engine,
        ocr_problem=read.ocr_problem,
        repairs=[repair for repair in repairs if repair.font in fonts],
        evidence=found.evidence,
        ink=found.ink,
        thresholds=thresholds,
        broken_spans=found.text.spans.compress(found.verdict.condemned),
        origin=origin,
        layout=layout,
        spans=Spans.of(content, read.text),
        hidden_spans=found.hidden,
    )


def _error(page: Read) -> str | None:
    return page.content.error or page.repaired.error or page.error


def _gaps(page: Read, error: str | None) -> list[Gap]:
    """What is lost to an error is what would have been drawn last."""
    return [*page.gaps] if error is None else [*page.gaps, Gap(foot_of(page.content), "error")]


def _source(page: Read) -> PageSource:
    found = page.repaired.found
    if not len(page.text.spans):
        return "blank"
    if page.content is found.content:
        return "native"
    flags = page.text.spans["flags"]
    recognised = flags & GlyphFlag.OCR
    if recognised.any():
        return "ocr" if recognised.all() else "mixed"
    return "repaired" if found.verdict.has_encoding_issues or (flags & GlyphFlag.REPAIRED).any() else "native"
