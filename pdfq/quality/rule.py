"""What a rule is made of: thresholds on named measures, joined into clauses.

A rule is data, so one piece of code judges a row of Python numbers or a million stored rows, explains the result,
and tells the tuner what it may change.
"""

import operator
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field, fields
from functools import cached_property
from numbers import Real
from typing import Any, ClassVar, Literal, NamedTuple

import numpy as np

from pdfq.errors import UsageError

Level = Literal["span", "font", "page", "ink"]
Row = Mapping[str, Any]
"""Measures by name: numbers for one row, or numpy columns for many."""

SPAN: tuple[Level, ...] = ("span",)
FONT: tuple[Level, ...] = ("font",)
PAGE: tuple[Level, ...] = ("page",)
FONT_AND_PAGE = FONT + PAGE
EVERY_LEVEL = SPAN + FONT + PAGE

SHARE = (0.0, 1.0)
COUNT = (1, 1_000_000_000)

CONFIRMED = 0.9
"""With this share of its characters confirmed by their outlines, no threshold lets statistics condemn a text."""

_COMPARISONS: dict[str, Callable[[Any, Any], Any]] = {
    "at least": operator.ge,
    "over": operator.gt,
    "at most": operator.le,
    "under": operator.lt,
}


def _threshold(comparison: str) -> Callable[[str, float, tuple[float, float]], Any]:
    def declare(measure: str, default: float, within: tuple[float, float]) -> Any:
        return field(default=default, metadata={"measure": measure, "comparison": comparison, "within": within})

    return declare


# Each declares a field of a rule: `min_run: int = at_least("private_use_run", 3, COUNT)`.
at_least, over, at_most, under = map(_threshold, _COMPARISONS)


class Condition(NamedTuple):
    """One threshold of a rule, with its present value."""

    name: str
    measure: str
    comparison: str
    compare: Callable[[Any, Any], Any]
    limit: float
    within: tuple[float, float]

    def worst(self, values: Any) -> int:
        """Where in `values` the condition is met best, or missed least."""
        return int(np.argmax(values) if self.compare(1, 0) else np.argmin(values))


class Clause(NamedTuple):
    """One way for a rule to fire: every threshold in `needs` is met by a row of one of the `levels`."""

    levels: tuple[Level, ...]
    needs: tuple[str, ...]
    """The first is the one that a finding quotes. Put first what sound text seldom meets."""
    message: str
    """A format string over the row's measures."""
    symptom: str | None = None
    """A font or page that fires loses only the spans that have some of this measure; with none, it loses all."""


class Check(NamedTuple):
    """A clause with its thresholds filled in."""

    rule: str
    clause: Clause
    conditions: tuple[Condition, ...]

    def holds(self, row: Row) -> Any:
        """A bool for a row of numbers; a mask for a row of columns."""
        result: Any = True
        for _, measure, _, compare, limit, _ in self.conditions:
            result = result & compare(row[measure], limit)
            if result is False:
                break
        return result


@dataclass(frozen=True)
class Rule:
    """The base of the rules. A rule fires when any of its clauses holds."""

    name: ClassVar[str]
    clauses: ClassVar[tuple[Clause, ...]]

    enabled: bool = True

    def __post_init__(self) -> None:
        if not isinstance(self.enabled, bool):
            raise UsageError(f"{self.name}.enabled must be true or false, not {self.enabled!r}")
        for declared in fields(self):
            if declared.metadata:
                value = self._validated(declared.name, declared.type is int, *declared.metadata["within"])
                object.__setattr__(self, declared.name, value)

    def _validated(self, name: str, whole: bool, low: float, high: float) -> float:
        value: Any = getattr(self, name)
        is_number = isinstance(value, Real) and not isinstance(value, bool)
        if not is_number or not low <= value <= high or (whole and value != int(value)):
            kind = "a whole number" if whole else "a number"
            raise UsageError(f"{self.name}.{name} must be {kind} from {low:,} to {high:,}, not {value!r}")
        return int(value) if whole else float(value)

    @classmethod
    def summary(cls) -> str:
        """What the rule finds, in a line."""
        return (cls.__doc__ or cls.name).splitlines()[0]

    @property
    def is_about_ink(self) -> bool:
        """Whether the rule finds text that the text layer lacks, and not a fault in the text layer."""
        return "ink" in self.clauses[0].levels

    @cached_property
    def conditions(self) -> dict[str, Condition]:
        """Each threshold, by the name of its field."""
        return {
            declared.name: Condition(
                name=declared.name,
                compare=_COMPARISONS[declared.metadata["comparison"]],
                limit=getattr(self, declared.name),
                **declared.metadata,
            )
            for declared in fields(self)
            if declared.metadata
        }

    @cached_property
    def checks(self) -> tuple[Check, ...]:
        """The clauses, ready to run, whether or not the rule is enabled."""
        return tuple(
            Check(self.name, clause, tuple(self.conditions[name] for name in clause.needs)) for clause in self.clauses
        )

    def fires(self, row: Row, level: Level) -> Any:
        """A bool for a row of numbers; a mask for a row of columns."""
        result: Any = False
        for check in self.checks:
            if self.enabled and level in check.clause.levels:
                result = result | check.holds(row)
        return result

    def holds(self, clause: Clause, row: Row) -> Any:
        """Whether the rule fires by one clause in particular."""
        return self.enabled and self.checks[self.clauses.index(clause)].holds(row)


@dataclass(frozen=True)
class Statistic(Rule):
    """A rule that finds text unlikely. It gives way where the outlines confirm what the text says."""

    under_confirmed: float = under("confirmed_share", 0.5, (0.0, CONFIRMED))
