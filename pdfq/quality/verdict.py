"""From evidence to a verdict: which rules fire, why, and which spans they cost."""

from collections.abc import Iterator
from dataclasses import asdict, dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from pdfq.quality.evidence import Evidence
from pdfq.quality.ink import Ink
from pdfq.quality.rule import Check, Level, Row
from pdfq.quality.thresholds import DEFAULTS, Thresholds

Indices = NDArray[np.intp]

MOSTLY = 0.5
"""A font that has lost more than this share of its characters on a page cannot be trusted with the rest."""


@dataclass(frozen=True, repr=False)
class Finding:
    """A rule that fired, with what it measured and what that costs."""

    rule: str
    level: Level
    message: str
    font: str | None
    """None where the finding is about the page, or the text has no font."""
    spans: tuple[int, ...]
    """The spans that it condemns, counted from 0 in the page's text as found."""
    measure: str
    value: float
    threshold: str
    """The name of the threshold, as `Thresholds.replace` takes it."""
    limit: float
    page: int | None = None

    def __str__(self) -> str:
        return f"{self.rule}: {self.message}" + (f", in font {self.font}" if self.font else "")

    def __repr__(self) -> str:
        return f"<Finding {str(self)!r}>"

    def to_dict(self) -> dict[str, Any]:
        return asdict(self) | {"spans": list(self.spans)}


@dataclass(frozen=True, eq=False)
class Verdict:
    findings: list[Finding]
    """In the order of the rules in `Thresholds`."""
    condemned: NDArray[np.bool_]
    """For each span, whether its text is not to be trusted."""
    suspect_fonts: list[int]
    """The fonts of the condemned spans."""

    @property
    def has_encoding_issues(self) -> bool:
        return any(finding.level != "ink" for finding in self.findings)

    @property
    def reason(self) -> str | None:
        """The rule that sends the page to OCR, if one does."""
        return self.findings[0].rule if self.findings else None


def judge(
    evidence: Evidence, ink: Ink | None = None, thresholds: Thresholds = DEFAULTS, page: int | None = None
) -> Verdict:
    """Run the rules on a page. `page` is the number that its findings carry."""
    checks = thresholds.checks
    condemned = np.zeros(len(evidence.span_fonts), bool)
    findings = []

    def report(check: Check, level: Level, row: Row, font: str, spans: Indices) -> None:
        condemned[spans] = True
        findings.append(_finding(check, level, row, font, spans, page))

    for font in evidence.fonts:
        for check in checks["font"]:
            if check.holds(font):
                report(check, "font", font, font["font_name"], _spans_of_font(evidence, check, font["font"]))
    for check, row, name, spans in _span_hits(evidence, checks["span"]):
        report(check, "span", row, name, spans)
    for check in checks["page"]:
        if check.holds(evidence.page):
            report(check, "page", evidence.page, "", _spans_of_page(evidence, check, condemned))
    suspect_fonts = _spread(evidence, condemned) if findings else []
    if ink is not None:
        row = ink_row(evidence, ink)
        for check in checks["ink"]:
            if check.holds(row):
                report(check, "ink", row, "", np.empty(0, np.intp))
    return Verdict(_without_repeats(findings, thresholds) if findings else [], condemned, suspect_fonts)


def ink_row(evidence: Evidence, ink: Ink) -> Row:
    return evidence.page | {name: getattr(ink, name) for name in INK_MEASURES}


INK_MEASURES = {name: kind for name, kind in Ink.__annotations__.items() if kind in (int, float, bool)}


def _finding(check: Check, level: Level, row: Row, font: str, spans: Indices, page: int | None) -> Finding:
    quoted = check.conditions[0]
    limit = f"{quoted.limit:.3g}" if isinstance(quoted.limit, float) else quoted.limit
    return Finding(
        rule=check.rule,
        level=level,
        message=f"{check.clause.message.format_map(row)} (limit: {quoted.measure} {quoted.comparison} {limit})",
        font=font or None,
        spans=tuple(spans.tolist()),
        measure=quoted.measure,
        value=row[quoted.measure],
        threshold=f"{check.rule}.{quoted.name}",
        limit=quoted.limit,
        page=page,
    )


def _span_hits(evidence: Evidence, checks: tuple[Check, ...]) -> Iterator[tuple[Check, Row, str, Indices]]:
    """For each clause and font, the spans that fire, and the measures of the worst of them."""
    if not len(evidence.spans):
        return
    spans: Any = evidence.spans
    for check in checks:
        hits = np.flatnonzero(check.holds(spans))
        if not len(hits):
            continue
        quoted, fonts = check.conditions[0], spans["font"][hits]
        for font in evidence.fonts:
            if len(own := hits[fonts == font["font"]]):
                worst = spans[own[quoted.worst(spans[quoted.measure][own])]]
                row = dict(zip(spans.dtype.names, worst.item(), strict=True))
                yield check, row, font["font_name"], spans["span"][own]


def _spans_of_font(evidence: Evidence, check: Check, font: int) -> Indices:
    if check.clause.symptom is None:
        return np.flatnonzero(evidence.span_fonts == font)
    spans = evidence.spans
    return spans["span"][(spans["font"] == font) & (spans[check.clause.symptom] > 0)]


def _spans_of_page(evidence: Evidence, check: Check, condemned: NDArray[np.bool_]) -> Indices:
    """A page's statistics are those of its fonts together, so the fonts that can speak for themselves are spared."""
    if check.clause.symptom is not None:
        return evidence.spans["span"][evidence.spans[check.clause.symptom] > 0]
    quoted = check.conditions[0]
    lost = set(evidence.span_fonts[condemned].tolist())
    unconfirmed = [font for font in evidence.fonts if font["confirmed_share"] < MOSTLY] or evidence.fonts
    guilty = [f["font"] for f in unconfirmed if f["font"] in lost or quoted.compare(f[quoted.measure], quoted.limit)]
    return np.flatnonzero(np.isin(evidence.span_fonts, guilty or [font["font"] for font in unconfirmed]))


def _spread(evidence: Evidence, condemned: NDArray[np.bool_]) -> list[int]:
    """Condemn what is left of the fonts that are mostly lost, and list all that have lost anything."""
    suspects = set(evidence.span_fonts[condemned].tolist())
    lost = evidence.spans[condemned[evidence.spans["span"]]]
    for font in evidence.fonts:
        if font["font"] in suspects and font["font"] >= 0 and font["confirmed_share"] < MOSTLY:
            if lost["characters"][lost["font"] == font["font"]].sum() > MOSTLY * font["characters"]:
                condemned |= evidence.span_fonts == font["font"]
    return sorted(font for font in suspects if font >= 0)


def _without_repeats(findings: list[Finding], thresholds: Thresholds) -> list[Finding]:
    """In the order of the rules, less those that tell of the same rule and spans as an earlier one."""
    order = list(thresholds.rules)
    told: dict[str, set[int]] = {}
    kept = []
    for finding in sorted(findings, key=lambda finding: order.index(finding.rule)):
        if finding.rule not in told or not told[finding.rule].issuperset(finding.spans):
            kept.append(finding)
            told.setdefault(finding.rule, set()).update(finding.spans)
    return kept
