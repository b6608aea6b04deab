"""Replaces the text that a page still lacks: by what OCR reads, or else by gaps."""

from typing import NamedTuple

from pdfq.failures import Failure, attempt
from pdfq.layout import GroupedText, group
from pdfq.model import Box, Gap, PageContent
from pdfq.ocr import OcrSession, OcrUnavailableError
from pdfq.options import Options
from pdfq.pipeline.gaps import losses
from pdfq.pipeline.joined_gaps import joined
from pdfq.pipeline.repair import Repaired, raw_text_of
from pdfq.render.geometry import whole_page


class Read(NamedTuple):
    """A page with only trusted text, and gaps for the rest."""

    repaired: Repaired
    content: PageContent
    text: GroupedText
    raw_text: str | None
    gaps: tuple[Gap, ...] = ()
    ocr_engine: str | None = None
    ocr_problem: str | None = None
    error: str | None = None
    lacks_engine: bool = False
    """An engine that is missing or has failed could read more of the page."""


def read(page: Repaired, session: OcrSession | None, options: Options) -> Read:
    is_wanted = options.ocr_pages == "all" or page.verdict.reason is not None
    if session is None or not is_wanted or page.content.error is not None:
        return _with_gaps(page, options)
    result = attempt(_by_ocr, page, session, options)
    if isinstance(result, Failure):
        error = f"OCR failed: {result.cause}"
        return _with_gaps(page, options)._replace(ocr_problem=result.cause, error=error, lacks_engine=True)
    return result


def _by_ocr(page: Repaired, session: OcrSession, options: Options) -> Read:
    from pdfq.pipeline.recognition import recognised

    try:
        done = recognised(page, session, options)
    except OcrUnavailableError as error:
        return _with_gaps(page, options)._replace(ocr_problem=str(error), lacks_engine=True)
    result = Read(page, done.content, done.text, _raw_text(page, options), done.gaps, done.engine, done.problem)
    return result._replace(lacks_engine=done.lacks_engine)


def _with_gaps(page: Repaired, options: Options) -> Read:
    content, text, verdict = page.content, page.text, page.verdict
    if verdict.reason is None:
        return Read(page, content, text, page.raw_text)
    kept, pieces = losses(content, text, verdict)
    gaps = joined(pieces)
    # Each region is told once, by the first rule that calls for it.
    if about_ink := [finding.rule for finding in verdict.findings if finding.level == "ink"]:
        gaps += [Gap(Box(*box), about_ink[0]) for box in page.found.ink.regions]
    gaps = gaps or [Gap(whole_page(content), verdict.reason)]
    if kept.all():
        return Read(page, content, text, page.raw_text, tuple(gaps))
    content = content._replace(glyphs=content.glyphs.compress(kept))
    return Read(page, content, group(content, options.laparams), _raw_text(page, options), tuple(gaps))


def _raw_text(page: Repaired, options: Options) -> str:
    return raw_text_of(page.content, page.text, options) if page.raw_text is None else page.raw_text
