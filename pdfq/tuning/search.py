"""The search for thresholds: one at a time to its best value, then back to the defaults wherever that loses nothing."""

from collections.abc import Collection, Mapping
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from pdfq.printable import counted
from pdfq.quality import Thresholds
from pdfq.quality.stored import Mask
from pdfq.quality.thresholds import DEFAULTS
from pdfq.tuning.curves import Curve, curve_of
from pdfq.tuning.pages import LabelledPages
from pdfq.tuning.scores import Objective

MAX_PASSES = 12
MIN_SUPPORT = 2
"""Documents that a change must help. One alone is as likely a wrong label."""
FEW_DOCUMENTS = 10
"""Among fewer than this, one is all the support that can be asked for."""

_DEFAULT_VALUES = DEFAULTS.to_dict()


class Trial:
    """Thresholds, with the pages on which each of their rules fires."""

    def __init__(
        self, pages: LabelledPages, objective: Objective, thresholds: Thresholds, known: Mapping[str, Mask] = {}
    ) -> None:
        self.pages, self.objective, self.thresholds = pages, objective, thresholds
        rules = pages.rules(thresholds)
        self._met = {r.name: known[r.name] if r.name in known else pages.evidence.fires(r) for r in rules}
        self._of_text = [rule for rule in rules if not rule.is_about_ink]
        self.fired = dict(self._met)
        if least := thresholds.verdict.min_broken_share:
            self.fired |= {rule.name: self._met[rule.name] & (self._share >= least) for rule in self._of_text}
        self.rules_fired = np.add.reduce(list(self.fired.values()), dtype=np.int8)
        self.flagged = self.rules_fired > 0
        self.broken = int(np.count_nonzero(pages.broken))
        self.clean = len(pages) - self.broken
        caught = np.count_nonzero(self.flagged & pages.broken)
        false_alarms = np.count_nonzero(self.flagged) - caught
        self.value = float(objective.value(caught, false_alarms, self.broken, self.clean))
        self.is_allowed = bool(objective.allows(false_alarms, self.clean))

    @cached_property
    def _share(self) -> NDArray[np.float64]:
        """NaN for a page on which no rule finds anything."""
        met = [rule for rule in self._of_text if self._met[rule.name].any()]
        is_met = np.logical_or.reduce([self._met[rule.name] for rule in self._of_text])
        return np.where(is_met, self.pages.evidence.broken_share(met), np.nan)

    def curves(self, name: str) -> tuple[Curve, Curve]:
        """A threshold's hold on the pages: alone, and with the other rules.

        A rule's threshold also moves a page's broken share, so while a least share is set, its curves are estimates.
        """
        section, _, field = name.partition(".")
        if section == self.thresholds.verdict.name:
            alone = Curve(self.thresholds.verdict.conditions[field], np.zeros(len(self.pages), bool), self._share)
            own = np.add.reduce([self.fired[rule.name] for rule in self._of_text], dtype=np.int8)
            return alone, alone._replace(fixed=self.rules_fired > own)
        alone = curve_of(self.pages.evidence, self.thresholds.rules[section], field)
        spared = self._met[section] & ~self.fired[section]
        alone = alone._replace(fixed=alone.fixed & ~spared, critical=np.where(spared, np.nan, alone.critical))
        return alone, alone._replace(fixed=alone.fixed | (self.rules_fired > self.fired[section]))

    def changed(self, changes: Mapping[str, float]) -> "Trial":
        touched = {name.partition(".")[0] for name in changes}
        known = {rule: mask for rule, mask in self._met.items() if rule not in touched}
        return Trial(self.pages, self.objective, self.thresholds.replace(changes), known)

    def best_move(self, name: str) -> tuple[float, float] | None:
        """What the objective would be with the threshold at its best value, and that value, unless it is there now."""
        curve, together = self.curves(name)
        present, default = curve.condition.limit, _DEFAULT_VALUES[name]
        limits, broken = curve.limits([present, default]), self.pages.broken
        counts = together.fired(limits, broken), together.fired(limits, ~broken)
        values = self.objective.value(*counts, self.broken, self.clean)
        # Where several clauses condemn the same clean page, mending one gains nothing until the others are mended.
        own_false_alarms = curve._replace(fixed=np.zeros_like(curve.fixed)).fired(limits, ~broken)
        best = np.lexsort((np.abs(limits - default), own_false_alarms, -values))[0]
        return None if limits[best] == present else (float(values[best]), float(limits[best]))


def descend(trial: Trial, names: Collection[str]) -> Trial:
    """Make the best move of each threshold, the most rewarding first, until none is left."""
    for _ in range(MAX_PASSES):
        before = trial
        moves = {name: move for name in names if (move := trial.best_move(name))}
        for name in sorted(moves, key=lambda name: -moves[name][0]):
            if (move := trial.best_move(name)) and (moved := trial.changed({name: move[1]})).value >= trial.value:
                trial = moved
        if trial is before:
            break
    return trial


def _helped(trial: Trial, without: Trial) -> set[str]:
    """The documents in which the change mends a verdict."""
    return set(trial.pages.documents[(trial.flagged != without.flagged) & (trial.flagged == trial.pages.broken)])


def _is_worth_it(trial: Trial, without: Trial) -> bool:
    if trial.value <= without.value:
        return False
    is_small = len(set(trial.pages.documents)) < FEW_DOCUMENTS
    return len(_helped(trial, without)) >= MIN_SUPPORT or not without.is_allowed or is_small


def prune(trial: Trial, defaults: Mapping[str, float]) -> Trial:
    """Put back each default that the labels give no good reason to leave."""
    while True:
        before = trial
        for name in [name for name in trial.thresholds.changes() if name in defaults]:
            if not _is_worth_it(trial, without := trial.changed({name: defaults[name]})):
                trial = without
        if trial is before:
            return trial


def search(pages: LabelledPages, objective: Objective, start: Thresholds, names: Collection[str]) -> Thresholds:
    """Search from `start` and from the defaults, changing only the fields in `names`."""
    defaults = {name: value for name, value in _DEFAULT_VALUES.items() if name in names}
    numbers = [name for name in defaults if not name.endswith(".enabled")]
    origin = Trial(pages, objective, start.replace(defaults))
    best = origin
    for first in [origin] if origin.thresholds == start else [origin, Trial(pages, objective, start)]:
        if _is_worth_it(found := prune(descend(first, numbers), defaults), best):
            best = found
    return best.thresholds


def why_unchanged(pages: LabelledPages, objective: Objective, start: Thresholds, names: Collection[str]) -> str:
    """Why a search from `start` ended there."""
    trial, numbers = Trial(pages, objective, start), sorted(name for name in names if not name.endswith(".enabled"))
    missed, false_alarms = (int(mask.sum()) for mask in (pages.broken & ~trial.flagged, ~pages.broken & trial.flagged))
    if not numbers:
        return "`only` and `keep` leave no threshold that stored evidence can fit"
    if not missed and not false_alarms:
        return f"the thresholds already agree with all {len(pages):,} training labels"
    moves = [(name, move[1]) for name in numbers if (move := trial.best_move(name))]
    gains = [(moved, *move) for move in moves if (moved := trial.changed(dict([move]))).value > trial.value]
    if gains:
        moved, name, limit = max(gains, key=lambda gain: gain[0].value)
        return (
            f"the best change, {name} to {limit:g}, would help only {min(_helped(moved, trial), default='one page')}, "
            f"and a change must help {MIN_SUPPORT} documents; label more pages like that one"
        )
    return (
        f"there are {counted(missed, 'missed page')} and {counted(false_alarms, 'false alarm')} in training, but no "
        "one threshold mends any of them without losing as much elsewhere; see them with --mistakes"
    )
