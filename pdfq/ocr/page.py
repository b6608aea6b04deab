"""Reads what one page lacks, with one engine, and judges the result."""

from dataclasses import dataclass, replace
from typing import TYPE_CHECKING, NamedTuple

import numpy as np
from numpy.typing import NDArray

from pdfq.layout import GroupedText, group
from pdfq.model import Box, Gap, GlyphFlag, PageContent, Records
from pdfq.ocr.engines.choice import Recogniser
from pdfq.ocr.merge import merged
from pdfq.ocr.readings import CERTAIN, ReadLine, read_strips
from pdfq.ocr.regions import Part, read_region
from pdfq.ocr.spans import runs_of, strips_of_runs
from pdfq.quality import Ink, Thresholds, Verdict, judge, measure
from pdfq.render.geometry import around, as_displayed, edges, foot_of, whole_page
from pdfq.render.renderer import Renderer
from pdfq.segment.cover import Cover

if TYPE_CHECKING:
    from pdfminer.layout import LAParams

TRUSTED = 0.95
"""Print is read with more confidence than this. Handwriting and ruined copies are not."""
ENOUGH_TO_JUDGE = 100
GUESSING = 0.85
"""An engine that is less sure than this of a whole page is guessing: at another script, handwriting or noise."""


class Outcome(NamedTuple):
    content: PageContent
    """Without the condemned glyphs, and with those that OCR read."""
    gaps: list[Gap]
    engine: str
    problem: str | None
    """Why there are gaps."""
    recognised: str
    """The text that OCR added."""
    share_read: float
    """Of the lines that were found."""


@dataclass(frozen=True)
class PageJob:
    """A page, and what is wrong with it."""

    content: PageContent
    text: GroupedText
    verdict: Verdict
    ink: Ink
    everything: bool
    renderer: Renderer
    thresholds: Thresholds
    laparams: "LAParams"

    @property
    def reason(self) -> str:
        return self.verdict.reason or "forced_ocr"

    def sound_text(self) -> str:
        return _text_of(self.text, ~self.verdict.condemned)

    def run(self, recogniser: Recogniser) -> Outcome:
        spans = self.text.spans
        lost = self.verdict.condemned | self.everything
        invisible = spans["flags"] & GlyphFlag.INVISIBLE != 0
        lines, missing = ([], []) if self.everything else self._read_spans(lost & ~invisible, recogniser)
        parts = self._read_pictures(
            spans[~(lost & invisible) & (not self.everything)], spans[lost & invisible], recogniser
        )
        missing += [around(boxes, self.content) for part in parts for boxes in part.scan.illegible]

        kept = self.text.glyphs_outside(lost) & (not self.everything)
        content = merged(self.content, kept, lines, parts)
        text = group(content, self.laparams)
        confidence = _confidence(text.spans[_is_ocr(text.spans)]) if recogniser.is_built_in else 1.0
        rejected, problem = self._rejected(content, text, confidence)
        missing += [as_displayed(Box(*box), content) for box in edges(text.spans[rejected]).tolist()]
        content = replace(content, glyphs=content.glyphs[text.glyphs_outside(rejected)])
        recognised = _text_of(text, _is_ocr(text.spans) & ~rejected)
        if (
            not recognised
            and not missing
            and (expected := self._expected_text(spans[lost & (invisible | self.everything)]))
        ):
            missing, problem = expected, "found no text that it could read"
        if not problem and confidence < TRUSTED and len(recognised) >= ENOUGH_TO_JUDGE:
            missing.append(foot_of(content))
            problem = f"was only {confidence:.0%} sure of what it read, so some words are wrong or missing"
        if missing:
            problem = problem or f"could not read {len(missing)} of the page's lines"
            problem = f"{recogniser.engine.name}, reading {', '.join(recogniser.languages)}, {problem}"
        share_read = 1 - len(missing) / (len(missing) + np.count_nonzero(_is_ocr(text.spans) & ~rejected) or 1)
        gaps = [Gap(box, self.reason) for box in missing]
        return Outcome(content, gaps, recogniser.engine.name, problem, recognised, share_read)

    def _read_spans(self, chosen: NDArray[np.bool_], recogniser: Recogniser) -> tuple[list[ReadLine], list[Box]]:
        """The lines read from the spans' own boxes, and the boxes that could not be read."""
        runs = runs_of(self.content, self.text.span_of_glyph, self.text.spans, chosen)
        # An embedded font that leaves no ink shows nothing. Any other may only be missing from this machine.
        strips = [
            strip
            for strip, run in zip(strips_of_runs(runs, self.content, self.renderer), runs, strict=True)
            if strip.has_ink() or not self.content.fonts[run["font"][0]].embedded
        ]
        lines, missing = [], []
        for line in read_strips(strips, recogniser):
            if line.strip.has_ink() and line.is_legible():
                lines.append(line)
            else:
                missing.append(around(line.strip.boxes(), self.content))
        return lines, missing

    def _read_pictures(self, covering: Records, false_layer: Records, recogniser: Recogniser) -> list[Part]:
        content = self.content
        if self.everything or len(false_layer):
            regions = [whole_page(content)]
        else:
            regions = list(self.ink.regions) if any(each.level == "ink" for each in self.verdict.findings) else []
        if not regions:
            return []
        known = Cover(content)
        known.add_text(covering)
        box = around(np.array(regions), content)
        return read_region(content, box, known, self.renderer, recogniser, with_text=not len(covering))

    def _rejected(
        self, content: PageContent, text: GroupedText, confidence: float
    ) -> tuple[NDArray[np.bool_], str | None]:
        """The OCR spans that are not to be trusted, by the rules that judge any text, and why."""
        is_ocr = _is_ocr(text.spans)
        if not is_ocr.any():
            return is_ocr, None
        if confidence < GUESSING:
            advice = "If the page is in another language, name it with `languages`"
            is_sure = (text.spans["confidence"] >= CERTAIN) & (text.spans["end"] - text.spans["start"] >= 10)
            return is_ocr & ~is_sure, f"was only {confidence:.0%} sure of what it read. {advice}"
        verdict = judge(measure(text, content), None, self.thresholds)
        rejected = verdict.condemned & is_ocr
        findings = [finding for finding in verdict.findings if rejected[list(finding.spans)].any()]
        return rejected, f"read gibberish ({findings[0]})" if findings else None

    def _expected_text(self, spans: Records) -> list[Box]:
        """Where text is known to be, as under dropped `spans`. A mere photograph has none, and so lacks none."""
        if len(spans):
            return [around(edges(spans), self.content)]
        is_flagged = any(finding.level == "ink" for finding in self.verdict.findings)
        return list(self.ink.regions) if is_flagged and self.ink.picture_letters + self.ink.path_prose else []


def _is_ocr(spans: Records) -> NDArray[np.bool_]:
    return spans["flags"] & GlyphFlag.OCR != 0


def _confidence(spans: Records) -> float:
    return float(np.average(spans["confidence"], weights=spans["end"] - spans["start"])) if len(spans) else 1.0


def _text_of(text: GroupedText, chosen: NDArray[np.bool_]) -> str:
    return " ".join(text.string[start:end] for start, end in text.spans[chosen][["start", "end"]].tolist())
