"""Each rule's measured values beside its thresholds, whether or not it fired."""

import math
from typing import Any

from pdfq.quality.evidence import Evidence
from pdfq.quality.ink.rules import Ink
from pdfq.quality.rule import Check, Level, Row
from pdfq.quality.thresholds import DEFAULTS, Thresholds
from pdfq.quality.verdict import ink_row


def explain(evidence: Evidence, ink: Ink | None = None, thresholds: Thresholds = DEFAULTS) -> list[dict[str, Any]]:
    """A table with a row for each threshold of each clause, filled from the span, font or page that came nearest.

    Its columns are `rule`, `clause` (from 1 within the rule), `level`, `font`, `measure`, `value`, `comparison`,
    `limit`, `threshold`, `met` (this comparison holds) and `fired` (all of the clause's do, and the rule is enabled).
    `value` is NaN where the measure was not taken.
    """
    spans = evidence.to_dict()["spans"]
    names = {font["font"]: font["font_name"] for font in evidence.fonts}
    rows: dict[Level, list[Any]] = {
        "page": [evidence.page],
        "font": evidence.fonts,
        "span": spans or [dict.fromkeys(evidence.page, 0)],
        "ink": [] if ink is None else [ink_row(evidence.page, ink)],
    }
    table = []
    for rule in thresholds.rules.values():
        for number, check in enumerate(rule.checks, 1):
            candidates = [(level, row) for level in rows if level in check.clause.levels for row in rows[level]]
            if not candidates:
                continue
            level, row = max(candidates, key=lambda candidate: _nearness(check, candidate[1]))
            where = {"rule": rule.name, "clause": number, "level": level, "font": names.get(row.get("font")) or None}
            table += [
                {
                    **where,
                    "measure": condition.measure,
                    "value": row[condition.measure],
                    "comparison": condition.comparison,
                    "limit": condition.limit,
                    "threshold": f"{rule.name}.{condition.name}",
                    "met": condition.compare(row[condition.measure], condition.limit),
                    "fired": rule.enabled and check.holds(row),
                }
                for condition in check.conditions
            ]
    return table


def _nearness(check: Check, row: Row) -> tuple[int, float]:
    quoted = check.conditions[0]
    met = sum(condition.compare(row[condition.measure], condition.limit) for condition in check.conditions)
    value = row[quoted.measure]
    return met, -math.inf if math.isnan(value) else value if quoted.compare(1, 0) else -value
