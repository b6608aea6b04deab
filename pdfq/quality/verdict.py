"""From evidence to a verdict: which rules fire, why, and which spans they cost."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import asdict, dataclass
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from pdfq._fast.quality.checks import Checklist
from pdfq.printable import one_line
from pdfq.quality.evidence import Evidence
from pdfq.quality.ink.rules import Ink
from pdfq.quality.rule import Check, Level, Row
from pdfq.quality.shares import Fired, count_broken
from pdfq.quality.thresholds import DEFAULTS, Thresholds

MOSTLY = 0.5
"""A font that has lost more than this share of its characters on a page cannot be trusted with the rest."""
ODD = 2.0
"""The surprise, in bits a character, above which a font cannot clear itself on a page that statistics condemn."""

INK_MEASURES = {name: kind for name, kind in Ink.__annotations__.items() if kind in (int, float, bool)}


@dataclass(frozen=True, repr=False)
class Finding:
    """A rule that fired, with what it measured and what that costs.

    >>> finding = pdfq.analyze_text_quality("Total: \\ue000\\ue001\\ue002\\ue003").findings[0]
    >>> finding.rule, finding.value, finding.threshold, finding.limit
    ('private_use', 4, 'private_use.min_run', 3)
    """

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
        return one_line(f"{self.rule}: {self.message}" + (f", in font {self.font}" if self.font else ""))

    def __repr__(self) -> str:
        return f"<Finding {str(self)!r}>"

    def to_dict(self) -> dict[str, Any]:
        return asdict(self) | {"spans": list(self.spans)}


class Verdict(NamedTuple):
    findings: list[Finding]
    """In the order of the rules in `Thresholds`."""
    condemned: NDArray[np.bool_]
    """For each span, whether its text is not to be trusted."""
    broken_characters: int = 0
    """How many the rules found wrong, even if they were too few to count."""

    @property
    def has_encoding_issues(self) -> bool:
        return any(finding.level != "ink" for finding in self.findings)

    @property
    def reason(self) -> str | None:
        """The rule that sends the page to OCR, if one does."""
        return self.findings[0].rule if self.findings else None


class _Hit(NamedTuple):
    check: Check
    level: Level
    row: Row
    """For a hit on spans, that of their font."""
    spans: list[int]
    records: Sequence[int] = ()
    """For a hit on spans, their places in `Evidence.spans`."""


def judge(
    evidence: Evidence, ink: Ink | None = None, thresholds: Thresholds = DEFAULTS, page: int | None = None
) -> Verdict:
    """Run the rules on a page. `page` is the number that its findings carry."""
    checks, (whole, fonts) = thresholds.checks, evidence.decisive
    hits = [
        _Hit(check, "font", font, _spans_of_font(evidence, check, font["font"]))
        for font in fonts
        for check in checks["font"].holding(font)
    ]
    if len(evidence.spans):
        hits += _span_hits(evidence, checks["span"])
    for check in checks["page"].holding(whole):
        hits.append(_Hit(check, "page", whole, _spans_of_page(evidence, check, hits)))
    broken = _count_broken(evidence, hits, thresholds) if hits else 0
    if broken / (whole["characters"] or 1) < thresholds.verdict.min_broken_share:
        hits = []
    if ink is not None:
        for check in checks["ink"].holding(whole, vars(ink)):
            hits.append(_Hit(check, "ink", ink_row(whole.to_dict(), ink), []))
    if not hits:
        return Verdict([], _condemned(evidence, hits), broken)
    order = list(thresholds.rules)
    hits.sort(key=lambda hit: order.index(hit.check.rule))
    hits = _with_lost_fonts(evidence, _without_repeats(hits))
    return Verdict([_finding(evidence, hit, page) for hit in hits], _condemned(evidence, hits), broken)


def ink_row(page: dict[str, Any], ink: Ink) -> dict[str, Any]:
    return page | {name: getattr(ink, name) for name in INK_MEASURES}


def _count_broken(evidence: Evidence, hits: list[_Hit], thresholds: Thresholds) -> int:
    page, fonts = evidence.decisive
    place_of = {font["font"]: place for place, font in enumerate(fonts)}
    by_check: dict[tuple[str, int, Level], tuple[list[int], list[float]]] = defaultdict(lambda: ([], []))
    for check, level, row, _, records in hits:
        places, wrong = by_check[check.rule, id(check), level]
        measure = thresholds.rules[check.rule].wrong
        counts = evidence.spans[measure].take(records).tolist() if records else [row[measure]]
        places += [0 if level == "page" else place_of[row["font"]]] * len(counts)
        wrong += counts
    fired = (Fired(rule, level == "page", *map(np.array, rows)) for (rule, _, level), rows in by_check.items())
    return int(count_broken(np.array([page["characters"]], float), np.zeros(len(fonts), np.intp), fired)[0])


def _spans_of(hits: list[_Hit]) -> set[int]:
    return {span for hit in hits for span in hit.spans}


def _condemned(evidence: Evidence, hits: list[_Hit]) -> NDArray[np.bool_]:
    condemned = np.zeros(len(evidence.span_fonts), bool)
    if hits:
        condemned.put(list(_spans_of(hits)), True)
    return condemned


def _finding(evidence: Evidence, hit: _Hit, page: int | None) -> Finding:
    check, quoted, row = hit.check, hit.check.conditions[0], hit.row
    if hit.records:
        spans: Any = evidence.spans
        worst = hit.records[quoted.worst(spans[quoted.measure].take(hit.records))]
        row = dict(zip(spans.dtype.names, spans.item(worst), strict=True))
    limit = f"{quoted.limit:.3g}" if isinstance(quoted.limit, float) else quoted.limit
    return Finding(
        rule=check.rule,
        level=hit.level,
        message=f"{check.clause.message.format_map(row)} (limit: {quoted.measure} {quoted.comparison} {limit})",
        font=(hit.row["font_name"] or None) if "font_name" in hit.row else None,
        spans=tuple(hit.spans),
        measure=quoted.measure,
        value=row[quoted.measure],
        threshold=f"{check.rule}.{quoted.name}",
        limit=quoted.limit,
        page=page,
    )


def _span_hits(evidence: Evidence, checks: Checklist) -> Iterator[_Hit]:
    """For each clause and font, the spans that fire."""
    if held := checks.holding_on_spans(evidence.spans):
        indices = evidence.spans["span"].tolist()
        for check, by_font in held:
            for font in evidence.decisive.fonts:
                if records := by_font.get(font["font"]):
                    yield _Hit(check, "span", font, [indices[record] for record in records], records)


def _spans_of_font(evidence: Evidence, check: Check, font: int) -> list[int]:
    if check.clause.symptom is None:
        return (evidence.span_fonts == font).nonzero()[0].tolist()
    spans = evidence.spans
    return spans["span"][(spans["font"] == font) & (spans[check.clause.symptom] > 0)].tolist()


def _spans_of_page(evidence: Evidence, check: Check, hits: list[_Hit]) -> list[int]:
    """A page's statistics are those of its fonts together, so the fonts that can speak for themselves are spared."""
    if check.clause.symptom is not None:
        return evidence.spans["span"][evidence.spans[check.clause.symptom] > 0].tolist()
    quoted = check.conditions[0]
    lost = set(evidence.span_fonts[_condemned(evidence, hits)].tolist())
    unconfirmed = [font for font in evidence.fonts if font["confirmed_share"] < MOSTLY] or evidence.fonts
    guilty = [
        font
        for font in unconfirmed
        if font["font"] in lost or font["surprise"] > ODD or quoted.compare(font[quoted.measure], quoted.limit)
    ]
    return np.flatnonzero(np.isin(evidence.span_fonts, [font["font"] for font in guilty or unconfirmed])).tolist()


def _without_repeats(hits: list[_Hit]) -> list[_Hit]:
    """Less those that tell of the same rule and spans as an earlier one."""
    told: dict[str, set[int]] = {}
    kept = []
    for hit in hits:
        if hit.check.rule not in told or not told[hit.check.rule].issuperset(hit.spans):
            told.setdefault(hit.check.rule, set()).update(hit.spans)
            kept.append(hit)
    return kept


def _with_lost_fonts(evidence: Evidence, hits: list[_Hit]) -> list[_Hit]:
    """Add what is left of each font that is mostly lost to the first hit that touches it."""
    in_doubt = [font for font in evidence.decisive.fonts if font["font"] >= 0 and font["confirmed_share"] < MOSTLY]
    if not in_doubt:
        return hits
    first_hit = {span: place for place, hit in reversed(list(enumerate(hits))) for span in hit.spans}
    lost: Counter[int] = Counter()
    for span, font, count in zip(
        *(evidence.spans[name].tolist() for name in ("span", "font", "characters")), strict=True
    ):
        lost[font] += count * (span in first_hit)
    for row in in_doubt:
        if lost[row["font"]] > MOSTLY * row["characters"]:
            own = (evidence.span_fonts == row["font"]).nonzero()[0].tolist()
            if rest := [span for span in own if span not in first_hit]:
                first = min(first_hit[span] for span in own if span in first_hit)
                hits[first] = hits[first]._replace(spans=sorted(hits[first].spans + rest))
    return hits
