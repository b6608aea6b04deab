"""From evidence to a verdict: which rules fire, why, and which spans they cost."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import asdict, dataclass
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from pdfq.model import NOT_TAKEN
from pdfq.printable import one_line
from pdfq.quality.evidence import Evidence
from pdfq.quality.ink.rules import Ink
from pdfq.quality.rule import Check, Checklist, Level, Row
from pdfq.quality.shares import Fired, count_broken
from pdfq.quality.thresholds import DEFAULTS, Thresholds

Indices = NDArray[np.intp]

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


@dataclass(frozen=True, eq=False)
class Verdict:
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
    spans: Indices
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
            hits.append(_Hit(check, "ink", ink_row(whole, ink), np.empty(0, np.intp)))
    if not hits:
        return Verdict([], _condemned(evidence, hits), broken)
    order = list(thresholds.rules)
    hits.sort(key=lambda hit: order.index(hit.check.rule))
    hits = _with_lost_fonts(evidence, _without_repeats(evidence, hits))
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
        counts = evidence.spans[measure].take(records).tolist() if records else [row.get(measure, NOT_TAKEN)]
        places += [0 if level == "page" else place_of[row["font"]]] * len(counts)
        wrong += counts
    fired = (Fired(rule, level == "page", *map(np.array, rows)) for (rule, _, level), rows in by_check.items())
    return int(count_broken(np.array([page["characters"]], float), np.zeros(len(fonts), np.intp), fired)[0])


def _condemned(evidence: Evidence, hits: Iterable[_Hit]) -> NDArray[np.bool_]:
    condemned = np.zeros(len(evidence.span_fonts), bool)
    for hit in hits:
        condemned[hit.spans] = True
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
        font=hit.row.get("font_name") or None,
        spans=tuple(hit.spans.tolist()),
        measure=quoted.measure,
        value=row[quoted.measure],
        threshold=f"{check.rule}.{quoted.name}",
        limit=quoted.limit,
        page=page,
    )


def _span_hits(evidence: Evidence, checks: Checklist) -> Iterator[_Hit]:
    """For each clause and font, the spans that fire."""
    spans: Any = evidence.spans
    page, fonts = evidence.decisive
    for check in checks:
        quoted = check.conditions[0]
        # What the page has none of, no span has.
        if page[quoted.measure] == 0 and not quoted.compare(0, quoted.limit):
            continue
        fired = check.holds(spans).nonzero()[0]
        by_font = defaultdict(list)
        for record, font in zip(fired.tolist(), spans["font"].take(fired).tolist(), strict=True):
            by_font[font].append(record)
        for font in fonts:
            if own := by_font.get(font["font"]):
                yield _Hit(check, "span", font, spans["span"].take(own), own)


def _spans_of_font(evidence: Evidence, check: Check, font: int) -> Indices:
    if check.clause.symptom is None:
        return (evidence.span_fonts == font).nonzero()[0]
    spans = evidence.spans
    return spans["span"][(spans["font"] == font) & (spans[check.clause.symptom] > 0)]


def _spans_of_page(evidence: Evidence, check: Check, hits: list[_Hit]) -> Indices:
    """A page's statistics are those of its fonts together, so the fonts that can speak for themselves are spared."""
    if check.clause.symptom is not None:
        return evidence.spans["span"][evidence.spans[check.clause.symptom] > 0]
    quoted = check.conditions[0]
    lost = set(evidence.span_fonts[_condemned(evidence, hits)].tolist())
    unconfirmed = [font for font in evidence.fonts if font["confirmed_share"] < MOSTLY] or evidence.fonts
    guilty = [
        font
        for font in unconfirmed
        if font["font"] in lost or font["surprise"] > ODD or quoted.compare(font[quoted.measure], quoted.limit)
    ]
    return np.flatnonzero(np.isin(evidence.span_fonts, [font["font"] for font in guilty or unconfirmed]))


def _without_repeats(evidence: Evidence, hits: list[_Hit]) -> list[_Hit]:
    """Less those that tell of the same rule and spans as an earlier one."""
    told: dict[str, NDArray[np.bool_]] = {}
    kept = []
    for hit in hits:
        if hit.check.rule not in told:
            told[hit.check.rule] = _condemned(evidence, ())
        elif all(told[hit.check.rule].take(hit.spans).tolist()):
            continue
        told[hit.check.rule][hit.spans] = True
        kept.append(hit)
    return kept


def _with_lost_fonts(evidence: Evidence, hits: list[_Hit]) -> list[_Hit]:
    """Add what is left of each font that is mostly lost to the first hit that touches it."""
    condemned = _condemned(evidence, hits)
    partly_lost = set(evidence.span_fonts[condemned].tolist()) & set(evidence.span_fonts[~condemned].tolist())
    in_doubt = [
        font
        for font in evidence.decisive.fonts
        if font["font"] >= 0 and font["font"] in partly_lost and font["confirmed_share"] < MOSTLY
    ]
    if not in_doubt:
        return hits
    lost = condemned[evidence.spans["span"]]
    fonts, characters = evidence.spans["font"][lost], evidence.spans["characters"][lost]
    first_hit = np.zeros(len(condemned), int)
    for place, hit in reversed(list(enumerate(hits))):
        first_hit[hit.spans] = place
    for font in in_doubt:
        if characters[fonts == font["font"]].sum() > MOSTLY * font["characters"]:
            own = evidence.span_fonts == font["font"]
            first = first_hit[own & condemned].min()
            spans = np.sort(np.append(hits[first].spans, np.flatnonzero(own & ~condemned)))
            hits[first] = hits[first]._replace(spans=spans)
    return hits
