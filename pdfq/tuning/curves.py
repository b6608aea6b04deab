"""What every value of one threshold would do, exactly and in one pass."""

from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from pdfq.quality.rule import Condition, Rule
from pdfq.quality.stored import Mask, StoredEvidence

Values = NDArray[np.float64]


class Curve(NamedTuple):
    """A threshold's hold on the pages: a page fires if it is `fixed`, or if its `critical` value meets the limit."""

    condition: Condition
    fixed: Mask
    critical: Values
    """The measure of the page's nearest row, of those that meet the rest of a clause. NaN if none does."""

    def fired(self, limits: Values, pages: Mask) -> NDArray[np.intp]:
        """On how many of `pages` the rule would fire, at each limit."""
        free = np.sort(self.critical[pages & ~self.fixed & ~np.isnan(self.critical)])
        fires_above, fires_on = self.condition.compare(1, 0), self.condition.compare(0, 0)
        below = np.searchsorted(free, limits, "left" if fires_above == fires_on else "right")
        return np.count_nonzero(pages & self.fixed) + (len(free) - below if fires_above else below)

    def limits(self, also: list[float]) -> Values:
        """One for each verdict that is possible within the threshold's range, midway between two pages."""
        low, high = self.condition.within
        seen = np.unique(self.critical[~np.isnan(self.critical)])
        whole = isinstance(self.condition.limit, int)
        ends = [seen[0] - 1, seen[-1] + 1] if whole and len(seen) else []
        if len(seen) and not whole:
            margin = (high - low) / 100
            ends = [seen[0] - margin, seen[-1] + margin]
        middles = (seen[:-1] + seen[1:]) / 2
        if whole:
            rounds_up = self.condition.compare(1, 0) == self.condition.compare(0, 0)
            middles = np.ceil(middles) if rounds_up else np.floor(middles)
        else:
            middles, ends = _shortened(middles, seen), np.round(ends, 4).tolist()
        return np.unique(np.concatenate([middles, ends, also]).clip(low, high))


def _shortened(middles: Values, seen: Values) -> Values:
    """With as few decimals as keep each in the middle half of its gap, since people read the result."""
    short = middles.copy()
    for decimals in range(6, 0, -1):
        rounded = middles.round(decimals)
        np.copyto(short, rounded, where=np.abs(rounded - middles) <= np.diff(seen) / 4)
    return short


def curve_of(evidence: StoredEvidence, rule: Rule, name: str) -> Curve:
    """Run the rule's own clauses, each without the one threshold."""
    condition = rule.conditions[name]
    fixed, critical = np.zeros(len(evidence), bool), np.full(len(evidence), np.nan)
    nearest: Any = np.fmax if condition.compare(1, 0) else np.fmin
    for check in rule.checks if rule.enabled else ():
        rest = check._replace(conditions=tuple(other for other in check.conditions if other.name != name))
        for level in check.clause.levels:
            hits = evidence.hits(rest, level)
            if condition in check.conditions:
                measures = evidence.rows[level][condition.measure][hits].astype(float)
                nearest.at(critical, evidence.pages_of(level, hits), measures)
            else:
                fixed[evidence.pages_of(level, hits)] = True
    return Curve(condition, fixed, critical)
