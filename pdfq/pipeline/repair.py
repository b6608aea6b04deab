"""Writes the repaired glyphs into a page, and judges it again."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

from pdfq.failures import Failure, attempt
from pdfq.layout import GroupedText, claimed_text, group
from pdfq.model import PageContent
from pdfq.options import Options
from pdfq.pipeline.examine import Examined
from pdfq.quality import Verdict, judge, measure
from pdfq.repair.audit.words import Counted
from pdfq.repair.repairer import Repairer


@dataclass(frozen=True)
class Repaired:
    """A page with as much of its text layer as its fonts can give."""

    found: Examined
    content: PageContent
    text: GroupedText
    verdict: Verdict
    """Of the text layer as it stands now."""
    raw_text: str | None
    """Set if the words are no longer those that the PDF claims, so that one layout cannot give both."""
    error: str | None = None


def unrepaired(found: Examined, error: str | None = None) -> Repaired:
    return Repaired(found, found.content, found.text, found.verdict, found.unjudged_text, error)


def repair(
    audited: Sequence[Counted], pages: Sequence[Examined], repairer: Repairer, options: Options
) -> Iterator[Repaired]:
    distrusted = (font for found in pages for font in found.text.spans["font"][found.verdict.condemned].tolist())
    # A page that could not be judged has lost all its glyphs.
    counted = [
        Counted(found.content, page.numbers[: len(found.content.glyphs)])
        for page, found in zip(audited, pages, strict=True)
    ]
    contents = attempt(repairer.repair, counted, distrusted)
    for index, found in enumerate(pages):
        page = contents if isinstance(contents, Failure) else attempt(_with_content, found, contents[index], options)
        yield unrepaired(found, f"repair failed: {page.cause}") if isinstance(page, Failure) else page


def _with_content(found: Examined, content: PageContent, options: Options) -> Repaired:
    if content is found.content:
        return unrepaired(found)
    text, verdict, raw_text = group(content, options.laparams), found.verdict, None
    if text.has_the_words_of(found.text):
        text = replace(text, claimed=found.text)
    else:
        raw_text = raw_text_of(found.content, found.text, options)
    # A sound page whose words stand as they did has had only a bullet or a sign mended.
    if verdict.has_encoding_issues or raw_text is not None:
        evidence = measure(text, content, options.thresholds)
        verdict = judge(evidence, found.ink, options.thresholds, page=content.number)
    return Repaired(found, content, text, verdict, raw_text)


def raw_text_of(content: PageContent, text: GroupedText, options: Options) -> str:
    """In reading order or, failing that, as drawn."""
    ordered = attempt(claimed_text, content, text, options.laparams)
    return (text.claimed or text).string if isinstance(ordered, Failure) else ordered
