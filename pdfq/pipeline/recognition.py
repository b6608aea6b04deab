"""Groups and judges the glyphs that OCR returns. It is imported when a page needs OCR."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from pdfq.layout import GroupedText, group
from pdfq.model import Box, Gap, GlyphFlag, PageContent, Records
from pdfq.ocr import OcrSession
from pdfq.ocr.page import PageJob, Recognition
from pdfq.options import Options
from pdfq.pipeline.repair import Repaired
from pdfq.quality import Thresholds, judge, measure
from pdfq.quality.ink.rules import MisreadLayer
from pdfq.render.geometry import around, as_displayed, edges, foot_of

SURE_SPAN_CHARACTERS = 10


class JudgedRecognition(NamedTuple):
    content: PageContent
    """Without the condemned glyphs, and with those of OCR's that can be trusted."""
    text: GroupedText
    gaps: tuple[Gap, ...]
    engine: str
    problem: str | None
    """Why there are gaps."""
    lacks_engine: bool
    """No installed engine can write some of the page's letters."""


def recognised(page: Repaired, session: OcrSession, options: Options) -> JudgedRecognition:
    job = _job(page, everything=options.ocr_pages == "all")
    return _judged(session.read(job), page, job, options)


def _job(page: Repaired, everything: bool) -> PageJob:
    lacks_ink = any(finding.level == "ink" for finding in page.verdict.findings)
    regions = page.found.ink.regions if lacks_ink else ()
    condemned = page.verdict.condemned
    if any(finding.rule == MisreadLayer.name for finding in page.verdict.findings):
        condemned = condemned | (page.text.spans["flags"] & GlyphFlag.INVISIBLE != 0)
    return PageJob(page.content, page.text, condemned, regions, everything)


def _judged(recognition: Recognition, page: Repaired, job: PageJob, options: Options) -> JudgedRecognition:
    content, limits = recognition.content, options.thresholds.ocr
    text = group(content, options.laparams)
    confidence = _confidence(text.spans[_is_ocr(text.spans)]) if recognition.is_calibrated else 1.0
    rejected, problem = _rejected(content, text, confidence, options.thresholds)
    missing = [*recognition.illegible]
    missing += [as_displayed(Box(*box), content) for box in edges(text.spans[rejected]).tolist()]
    kept = text.spans[_is_ocr(text.spans) & ~rejected]
    characters = int((kept["end"] - kept["start"]).sum())
    if not characters and not missing and (expected := _expected_text(page, job, recognition.sought)):
        missing, problem = expected, "found no text that it could read"
    # Sound text counts as right, so that a page is held to the same rate of errors however it was read.
    errors = (1 - confidence) * characters / (int((text.spans["end"] - text.spans["start"]).sum()) or 1)
    least = limits.min_tesseract_confidence if recognition.engine == "tesseract" else limits.min_page_confidence
    if not problem and 1 - errors < least and characters >= limits.min_characters:
        missing.append(foot_of(content))
        problem = f"was only {confidence:.0%} sure of what it read, so some words are wrong or missing"
    if missing:
        problem = problem or f"could not read {len(missing)} of the page's lines"
        problem = f"{recognition.engine}, reading {', '.join(recognition.languages)}, {problem}"
    if recognition.problem:
        missing, problem = [*missing, foot_of(content)], recognition.problem
    if rejected.any():
        content = content._replace(glyphs=content.glyphs[text.glyphs_outside(rejected)])
        text = group(content, options.laparams)
    gaps = tuple(Gap(box, page.verdict.reason or "forced_ocr") for box in missing)
    return JudgedRecognition(content, text, gaps, recognition.engine, problem, bool(recognition.problem))


def _rejected(
    content: PageContent, text: GroupedText, confidence: float, thresholds: Thresholds
) -> tuple[NDArray[np.bool_], str | None]:
    """The OCR spans that are not to be trusted, by the rules that judge any text, and why."""
    spans = text.spans
    is_ocr = _is_ocr(spans)
    if not is_ocr.any():
        return is_ocr, None
    lengths = spans["end"] - spans["start"]
    is_much = lengths[is_ocr].sum() >= min(thresholds.ocr.min_characters, lengths.sum() / 2)
    if is_much and confidence < thresholds.ocr.under_guessing:
        advice = "If the page is in another language, name it with `languages`"
        is_long = lengths >= SURE_SPAN_CHARACTERS
        is_sure = is_long & (spans["confidence"] >= thresholds.ocr.min_sure_line)
        return is_ocr & ~is_sure, f"was only {confidence:.0%} sure of what it read. {advice}"
    verdict = judge(measure(text, content, thresholds), None, thresholds)
    rejected = verdict.condemned & is_ocr
    findings = [finding for finding in verdict.findings if rejected[list(finding.spans)].any()]
    return rejected, f"read gibberish ({findings[0]})" if findings else None


def _expected_text(page: Repaired, job: PageJob, dropped: Records) -> list[Box]:
    """Where text is known to be, as under a dropped layer. A mere photograph has none, and so lacks none."""
    if len(dropped):
        return [around(edges(dropped), page.content)]
    ink = page.found.ink
    letters = ink.picture_letters, ink.stencil_letters, ink.strip_letters, ink.path_prose, ink.path_letters_in_lines
    return list(job.regions) if any(count > 0 for count in letters) else []


def _is_ocr(spans: Records) -> NDArray[np.bool_]:
    return spans["flags"] & GlyphFlag.OCR != 0


def _confidence(spans: Records) -> float:
    return float(np.average(spans["confidence"], weights=spans["end"] - spans["start"])) if len(spans) else 1.0
