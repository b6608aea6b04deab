"""What a rule is made of: thresholds on named measures, joined into clauses.

A rule is data, so one piece of code judges a row of Python numbers or a million stored rows, explains the result,
and tells the tuner what it may change.
"""

import operator
from collections.abc import Callable, Iterable, Mapping
from functools import partial
from typing import Any, ClassVar, Literal, NamedTuple, Self

import numpy as np

from pdfq._fast.quality.rows import MeasureRow
from pdfq.errors import UsageError

Level = Literal["span", "font", "page", "ink"]
Row = Mapping[str, Any] | MeasureRow
"""Measures by name: numbers for one row, or numpy columns for many."""

SPAN: tuple[Level, ...] = ("span",)
FONT: tuple[Level, ...] = ("font",)
PAGE: tuple[Level, ...] = ("page",)
FONT_AND_PAGE = FONT + PAGE
EVERY_LEVEL = SPAN + FONT + PAGE

SHARE = (0.0, 1.0)
COUNT = (1, 1_000_000_000)
BITS = (0.0, 32.0)

CONFIRMED = 0.9
"""With this share of its characters confirmed by their outlines, no threshold lets statistics condemn a text."""

_COMPARISONS: dict[str, Callable[[Any, Any], Any]] = {
    "at least": operator.ge,
    "over": operator.gt,
    "at most": operator.le,
    "under": operator.lt,
}


def unknown(kind: str, name: str, known: Iterable[str]) -> UsageError:
    """The error for a name that does not exist, with the nearest that does."""
    import difflib

    nearest = difflib.get_close_matches(name, list(known), n=1, cutoff=0.5)
    return UsageError(f"there is no {kind} called {name!r}" + (f"; did you mean {nearest[0]}?" if nearest else ""))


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
        return int(values.argmax() if self.compare(1, 0) else values.argmin())

    def at(self, value: Any, rule: str) -> "Condition":
        """With another limit, if that is of the right kind and within range."""
        (low, high), whole = self.within, isinstance(self.limit, int)
        is_number = isinstance(value, int | float | np.integer | np.floating) and not isinstance(value, bool)
        if not is_number or not low <= value <= high or (whole and value != int(value)):
            kind = "a whole number" if whole else "a number"
            raise UsageError(f"{rule}.{self.name} must be {kind} from {low:,} to {high:,}, not {value!r}")
        return self._replace(limit=int(value) if whole else float(value))


def _threshold(comparison: str) -> Callable[[str, float, tuple[float, float]], Any]:
    def declare(measure: str, default: float, within: tuple[float, float]) -> Condition:
        return Condition("", measure, comparison, _COMPARISONS[comparison], default, within)

    return declare


# Each declares a field of a rule, which is whole if its default is: `min_run: int = at_least("run", 3, COUNT)`.
at_least, over, at_most, under = map(_threshold, _COMPARISONS)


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


class Section:
    """A frozen group of named thresholds, which is one table of a threshold file.

    They are not dataclasses, because making twenty of those takes longer than reading a page.
    """

    __slots__ = ("__dict__", "conditions")  # so the attributes proper are the values and no more

    name: ClassVar[str]
    _defaults: ClassVar[dict[str, Condition]] = {}

    conditions: dict[str, Condition]
    """Each threshold, by the name of its field."""

    def __init_subclass__(cls) -> None:
        own = {name: value._replace(name=name) for name, value in vars(cls).items() if isinstance(value, Condition)}
        cls._defaults = own | {name: value for name, value in cls._defaults.items() if name not in own}

    def __init__(self, **limits: float) -> None:
        conditions = dict(self._defaults)
        for name, value in limits.items():
            if name not in conditions:
                raise unknown("threshold", f"{self.name}.{name}", [f"{self.name}.{known}" for known in conditions])
            conditions[name] = conditions[name].at(value, self.name)
        object.__setattr__(self, "conditions", conditions)
        vars(self).update({name: condition.limit for name, condition in conditions.items()})

    def __setattr__(self, name: str, value: object) -> None:
        raise AttributeError(f"thresholds are frozen; use Thresholds.replace({{'{self.name}.{name}': {value!r}}})")

    def __eq__(self, other: object) -> bool:
        return type(other) is type(self) and other.values() == self.values()

    def __hash__(self) -> int:
        return hash(tuple(self.values().values()))

    def __repr__(self) -> str:
        return f"{type(self).__name__}({', '.join(f'{name}={value!r}' for name, value in self.values().items())})"

    def __reduce__(self) -> tuple[Any, ...]:
        return partial(type(self), **self.values()), ()

    def values(self) -> dict[str, Any]:
        return dict(vars(self))

    def replace(self, **changes: Any) -> Self:
        return type(self)(**self.values() | changes)

    @classmethod
    def summary(cls) -> str:
        """What it is for, in a line."""
        return (cls.__doc__ or cls.name).splitlines()[0]


class Rule(Section):
    """The base of the rules. A rule fires when any of its clauses holds."""

    __slots__ = ("checks",)

    clauses: ClassVar[tuple[Clause, ...]]
    wrong: ClassVar[str] = "characters"
    """The measure that counts the wrong characters of a span, font or page on which the rule fires."""

    enabled: bool
    checks: tuple[Check, ...]
    """The clauses, ready to run, whether or not the rule is enabled."""

    def __init__(self, *, enabled: Any = True, **limits: float) -> None:
        if not isinstance(enabled, bool):
            raise UsageError(f"{self.name}.enabled must be true or false, not {enabled!r}")
        vars(self)["enabled"] = enabled
        super().__init__(**limits)
        needs = ((clause, tuple(self.conditions[name] for name in clause.needs)) for clause in self.clauses)
        object.__setattr__(self, "checks", tuple(Check(self.name, *need) for need in needs))

    @property
    def is_about_ink(self) -> bool:
        """Whether the rule finds text that the text layer lacks, and not a fault in the text layer."""
        return "ink" in self.clauses[0].levels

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


class Statistic(Rule):
    """A rule that finds text unlikely. It gives way where the outlines confirm what the text says."""

    under_confirmed: float = under("confirmed_share", 0.5, (0.0, CONFIRMED))
