"""What a verdict costs a page when there is no OCR: which glyphs go, and the gaps that they leave."""

import numpy as np
from numpy.typing import NDArray

from pdfq.layout import GroupedText
from pdfq.model import Box, Gap, PageContent
from pdfq.quality import Finding, Verdict
from pdfq.quality.verdict import MOSTLY

_UNDECODABLE = 0xFFFD
_ABOUT_GLYPHS = {("glyph_mismatch", "span"), ("lost_letters", "font"), ("replacement_character", "span")}
"""The findings that blame single glyphs. They say nothing against the other words of a span."""


def losses(content: PageContent, text: GroupedText, verdict: Verdict) -> tuple[NDArray[np.bool_], list[Gap]]:
    """Which glyphs are kept, and the gaps in the text. In a font that is mostly confirmed, a glyph costs its word."""
    if not verdict.condemned.any():
        return np.ones(len(content.glyphs), bool), []
    whole = np.zeros(len(text.spans), bool)
    for finding in verdict.findings:
        whole[list(finding.spans)] |= not _blames_glyphs(finding)
    word_of = np.cumsum(text.text <= ord(" "))
    agreements = np.append(content.glyphs["agreement"], 0)[text.glyph_of]
    span_of = np.append(text.span_of_glyph, -1)[text.glyph_of]
    is_bad = (agreements < 0) | ((text.text == _UNDECODABLE) & (agreements <= 0))
    # A false glyph that claims a space or a control is in no word, so nothing says where its word starts or ends.
    in_words = _marked(span_of[is_bad], len(whole)) & ~_marked(span_of[is_bad & (text.text <= ord(" "))], len(whole))
    whole |= verdict.condemned & ~(in_words & _in_confirmed_font(content, text))
    in_part = np.append(verdict.condemned & ~whole, False)[span_of]
    is_lost = in_part & np.isin(word_of, word_of[is_bad & in_part]) & (text.text > ord(" "))
    kept = text.glyphs_outside(whole) & ~_with_silent_parts(_marked(text.glyph_of[is_lost], len(content.glyphs)), text)

    def boxes(span: int) -> list[Box]:
        if whole[span]:
            return [Box(*text.spans[span].item()[:4])]
        start, end = text.spans[span][["start", "end"]].item()
        places = start + np.flatnonzero(is_lost[start:end])
        words = np.split(text.glyph_of[places], np.flatnonzero(np.diff(word_of[places])) + 1)
        return [_around(content, glyphs) for glyphs in words if len(glyphs)]

    reasons: dict[int, str] = {}
    for finding in verdict.findings:
        reasons |= {span: finding.rule for span in finding.spans if span not in reasons}
    return kept, [Gap(box, reason) for span, reason in reasons.items() for box in boxes(span)]


def _blames_glyphs(finding: Finding) -> bool:
    return (finding.rule, finding.level) in _ABOUT_GLYPHS


def _marked(indices: NDArray[np.int32], count: int) -> NDArray[np.bool_]:
    """-1 marks nothing."""
    marks = np.zeros(count + 1, bool)
    marks[indices] = True
    return marks[:-1]


def _with_silent_parts(lost: NDArray[np.bool_], text: GroupedText) -> NDArray[np.bool_]:
    """The later parts of a composed sign have no place in the text. They go with the glyph drawn before them."""
    is_part = (text.span_of_glyph >= 0) & ~_marked(text.glyph_of, len(lost))
    return lost[np.maximum.accumulate(np.where(is_part, 0, np.arange(len(lost))))]


def _in_confirmed_font(content: PageContent, text: GroupedText) -> NDArray[np.bool_]:
    fonts = content.glyphs["font"] + 1
    share = np.bincount(fonts, content.glyphs["agreement"] > 0) / np.bincount(fonts).clip(1)
    return share[text.spans["font"] + 1] >= MOSTLY


def _around(content: PageContent, glyphs: NDArray[np.int32]) -> Box:
    rows = content.glyphs[glyphs]
    return Box(*map(float, (rows["x0"].min(), rows["top"].min(), rows["x1"].max(), rows["bottom"].max())))
