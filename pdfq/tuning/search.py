"""The search for thresholds: one at a time to its best value, then back to the defaults wherever that loses nothing."""

from collections.abc import Collection, Mapping

import numpy as np

from pdfq.quality import Thresholds
from pdfq.quality.stored import Mask
from pdfq.quality.thresholds import DEFAULTS
from pdfq.tuning.curves import curve_of
from pdfq.tuning.pages import LabelledPages
from pdfq.tuning.scores import Objective

MAX_PASSES = 12
MIN_SUPPORT = 2
"""Documents that a change must help. One alone is as likely a wrong label."""
FEW_DOCUMENTS = 10
"""Among fewer than this, one is all the support that can be asked for."""


class Trial:
    """Thresholds, with the pages on which each of their rules fires."""

    def __init__(
        self, pages: LabelledPages, objective: Objective, thresholds: Thresholds, known: Mapping[str, Mask] = {}
    ) -> None:
        self.pages, self.objective, self.thresholds = pages, objective, thresholds
        rules = pages.rules(thresholds)
        self.fired = {r.name: known[r.name] if r.name in known else pages.evidence.fires(r) for r in rules}
        self.rules_fired = np.add.reduce(list(self.fired.values()), dtype=np.int8)
        self.flagged = self.rules_fired > 0
        self.broken = int(np.count_nonzero(pages.broken))
        self.clean = len(pages) - self.broken
        caught = np.count_nonzero(self.flagged & pages.broken)
        false_alarms = np.count_nonzero(self.flagged) - caught
        self.value = float(objective.value(caught, false_alarms, self.broken, self.clean))
        self.is_allowed = bool(objective.allows(false_alarms, self.clean))

    def changed(self, changes: Mapping[str, float]) -> "Trial":
        touched = {name.partition(".")[0] for name in changes}
        known = {rule: mask for rule, mask in self.fired.items() if rule not in touched}
        return Trial(self.pages, self.objective, self.thresholds.replace(changes), known)

    def best_move(self, name: str) -> tuple[float, float] | None:
        """What the objective would be with the threshold at its best value, and that value, unless it is there now."""
        rule, _, field = name.partition(".")
        curve = curve_of(self.pages.evidence, self.thresholds.rules[rule], field)
        present, default = curve.condition.limit, DEFAULTS.rules[rule].conditions[field].limit
        limits, broken = curve.limits([present, default]), self.pages.broken
        together = curve._replace(fixed=curve.fixed | (self.rules_fired > self.fired[rule]))
        counts = together.fired(limits, broken), together.fired(limits, ~broken)
        values = self.objective.value(*counts, self.broken, self.clean)
        # Where several clauses condemn the same clean page, mending one gains nothing until the others are mended.
        own_false_alarms = curve._replace(fixed=np.zeros_like(curve.fixed)).fired(limits, ~broken)
        best = np.lexsort((np.abs(limits - default), own_false_alarms, -values))[0]
        return None if limits[best] == present else (float(values[best]), float(limits[best]))


def descend(trial: Trial, names: Collection[str]) -> Trial:
    """Make the best move of each threshold, the most rewarding first, until none is left."""
    for _ in range(MAX_PASSES):
        moves = {name: move for name in names if (move := trial.best_move(name))}
        if not moves:
            break
        for name in sorted(moves, key=lambda name: -moves[name][0]):
            if move := trial.best_move(name):
                trial = trial.changed({name: move[1]})
    return trial


def _is_worth_it(trial: Trial, without: Trial) -> bool:
    if trial.value <= without.value:
        return False
    pages = trial.pages
    helped = set(pages.documents[(trial.flagged != without.flagged) & (trial.flagged == pages.broken)])
    return len(helped) >= MIN_SUPPORT or not without.is_allowed or len(set(pages.documents)) < FEW_DOCUMENTS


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
    defaults = {name: value for name, value in DEFAULTS.to_dict().items() if name in names}
    numbers = [name for name in defaults if not name.endswith(".enabled")]
    origin = Trial(pages, objective, start.replace(defaults))
    best = origin
    for first in [origin] if origin.thresholds == start else [origin, Trial(pages, objective, start)]:
        if _is_worth_it(found := prune(descend(first, numbers), defaults), best):
            best = found
    return best.thresholds
