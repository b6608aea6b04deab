"""Groups an audited page's glyphs, measures them and its ink, and judges it as found."""

from typing import NamedTuple

from pdfq.failures import Failure, attempt
from pdfq.items import Spans
from pdfq.layout import GroupedText, group
from pdfq.model import PageContent
from pdfq.options import Options
from pdfq.quality import Evidence, Ink, Verdict, judge, measure
from pdfq.quality.ink.measure import measure_ink
from pdfq.render import Renderer


class Examined(NamedTuple):
    """A page as it was found."""

    content: PageContent
    text: GroupedText
    ink: Ink
    evidence: Evidence
    verdict: Verdict
    hidden: Spans | None
    """The text that a reader cannot see."""
    unjudged_text: str | None = None
    """What the page claims, if it could not be judged. None of that is trusted, so `content` then has no glyphs."""


def examine(content: PageContent, renderer: Renderer, options: Options) -> Examined:
    examined = attempt(_examine, content, renderer, options)
    if not isinstance(examined, Failure):
        return examined
    error = content.error or f"the page could not be judged: {examined.cause}"
    empty = PageContent(content.number, content.width, content.height, content.fonts, error=error, label=content.label)
    return _examine(empty, renderer, options)._replace(unjudged_text=content.drawn_text())


def _examine(content: PageContent, renderer: Renderer, options: Options) -> Examined:
    text, thresholds = group(content, options.laparams), options.thresholds
    # A page with an error never reaches PDFium, which aborts the process on some of them.
    ink = Ink() if content.error else attempt(measure_ink, content, text, renderer, thresholds.pictures)
    if isinstance(ink, Failure):
        content, ink = content._replace(error=ink.cause), Ink()
    # The search for a cipher's key is slow, and decides nothing about a font that repair takes in hand.
    evidence = measure(text, content, thresholds, search_disputed=options.whole_evidence or not options.repair)
    hidden = Spans.of(content.hidden, group(content.hidden, options.laparams)) if content.hidden else None
    return Examined(content, text, ink, evidence, judge(evidence, ink, thresholds, page=content.number), hidden)
