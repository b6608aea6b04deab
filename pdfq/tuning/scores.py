"""How well verdicts agree with labels, how sure that is, and what the tuner maximises."""

import math
from dataclasses import asdict, dataclass
from numbers import Real
from typing import Any, NamedTuple

import numpy as np

from pdfq.errors import UsageError
from pdfq.quality.stored import Mask
from pdfq.tuning.pages import LabelledPages

Z = 1.96
"""Intervals hold the true value 95% of the time."""


class Estimate(NamedTuple):
    """A rate with its 95% interval. The value is None where there was nothing to count.

    >>> print(Estimate(0.9, low=0.74, high=0.97))
    0.900 (0.74-0.97)
    """

    value: float | None
    low: float
    high: float

    def __str__(self) -> str:
        return "-" if self.value is None else f"{self.value:.3f} ({self.low:.2f}-{self.high:.2f})"


def estimate(hits: Mask, documents: Any) -> Estimate:
    """Wilson's interval, on as many pages as they are worth: those of one document tend to go the same way."""
    if not len(hits):
        return Estimate(None, 0.0, 1.0)
    _, document = np.unique(documents, return_inverse=True)
    rate, sizes = float(hits.mean()), np.bincount(document)
    variance = float(((np.bincount(document, hits) - rate * sizes) ** 2).sum()) / len(hits) ** 2
    worth = min(len(hits), max(len(sizes), rate * (1 - rate) / variance)) if variance else len(sizes)
    middle, scale = rate + Z**2 / (2 * worth), 1 + Z**2 / worth
    reach = Z * math.sqrt(rate * (1 - rate) / worth + (Z / (2 * worth)) ** 2)
    return Estimate(rate, min(max((middle - reach) / scale, 0.0), rate), max(min((middle + reach) / scale, 1.0), rate))


@dataclass(frozen=True)
class Score:
    """How well the verdicts under some thresholds agree with the labels.

    >>> result = pdfq.tune(pdfq.scan("examples", "scan"), [("example.pdf", 1, False), ("example.pdf", 2, True)])
    >>> score = result.training["tuned"]
    >>> score.caught, score.false_alarms, score.recall.value
    (1, 0, 1.0)
    """

    caught: int
    missed: int
    false_alarms: int
    passed: int
    """Sound pages that were left alone."""
    precision: Estimate
    recall: Estimate
    false_alarm_rate: Estimate

    @classmethod
    def of(cls, flagged: Mask, pages: LabelledPages) -> "Score":
        broken, documents = pages.broken, pages.documents
        return cls(
            caught=int((flagged & broken).sum()),
            missed=int((~flagged & broken).sum()),
            false_alarms=int((flagged & ~broken).sum()),
            passed=int((~flagged & ~broken).sum()),
            precision=estimate(broken[flagged], documents[flagged]),
            recall=estimate(flagged[broken], documents[broken]),
            false_alarm_rate=estimate(flagged[~broken], documents[~broken]),
        )

    @property
    def f1(self) -> float:
        return float(f1(self.caught, self.false_alarms, self.caught + self.missed))

    def to_dict(self) -> dict[str, Any]:
        values = {name: v._asdict() if isinstance(v, Estimate) else v for name, v in asdict(self).items()}
        return values | {"f1": self.f1}


def f1(caught: Any, false_alarms: Any, broken: int) -> Any:
    return 2 * caught / np.maximum(caught + false_alarms + broken, 1)


@dataclass(frozen=True)
class Objective:
    """F1, unless one of the two fields is given."""

    cost_ratio: float | None = None
    max_false_alarm_rate: float | None = None

    def __post_init__(self) -> None:
        ratio, rate = self.cost_ratio, self.max_false_alarm_rate
        if ratio is not None and rate is not None:
            raise UsageError("give cost_ratio or max_false_alarm_rate, not both")
        if ratio is not None and not (isinstance(ratio, Real) and 0 < ratio < math.inf):
            raise UsageError(f"cost_ratio must be a positive number, not {ratio!r}")
        if rate is not None and not (isinstance(rate, Real) and 0 <= rate < 1):
            raise UsageError(f"max_false_alarm_rate must be from 0 to under 1 (0.01 is 1%), not {rate!r}")

    def __str__(self) -> str:
        if self.cost_ratio is not None:
            return f"the least cost, where a miss costs as much as {self.cost_ratio:g} false alarms"
        if self.max_false_alarm_rate is not None:
            return f"recall, with false alarms on at most {100 * self.max_false_alarm_rate:g}% of sound pages"
        return "F1"

    def allows(self, false_alarms: Any, clean: int) -> Any:
        return self.max_false_alarm_rate is None or false_alarms / max(clean, 1) <= self.max_false_alarm_rate

    def value(self, caught: Any, false_alarms: Any, broken: int, clean: int) -> Any:
        """Higher is better. The counts may be arrays, one for each candidate."""
        if self.cost_ratio is not None:
            return -(self.cost_ratio * (broken - caught) + false_alarms)
        if self.max_false_alarm_rate is None:
            return f1(caught, false_alarms, broken)
        within = caught + 1 - false_alarms / (clean + 1)
        return np.where(self.allows(false_alarms, clean), within, caught / (broken + 1) - false_alarms)
