"""Looking into thresholds: one of them swept, each rule taken away, and the pages that they get wrong."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from typing import Any

import numpy as np

from pdfq.corpus import inputs
from pdfq.errors import UsageError, require
from pdfq.inspector import process_pdf
from pdfq.quality import Thresholds
from pdfq.quality.rule import unknown
from pdfq.report import Page
from pdfq.tuning.pages import LabelledPages
from pdfq.tuning.scores import Objective, f1
from pdfq.tuning.search import Trial
from pdfq.tuning.tables import ResultTable

SHOWN_POINTS = 25


def _rates(caught: int, false_alarms: int, trial: Trial) -> dict[str, Any]:
    return {
        "caught": caught,
        "false_alarms": false_alarms,
        "precision": caught / (caught + false_alarms) if caught + false_alarms else None,
        "recall": caught / trial.broken if trial.broken else None,
        "false_alarm_rate": false_alarms / trial.clean if trial.clean else None,
        "f1": float(f1(caught, false_alarms, trial.broken)),
    }


class Sweep(ResultTable):
    """The verdicts at each value of one threshold, with the others held still.

    >>> result = pdfq.tune(pdfq.scan("examples", "scan"), [("example.pdf", 1, False), ("example.pdf", 2, True)])
    >>> [(row["value"], row["caught"]) for row in result.sweep("verdict.min_broken_share", [0.5])]
    [(0.5, 1)]
    """

    def __init__(
        self, pages: LabelledPages, thresholds: Thresholds, name: str, values: Sequence[float] | None, alone: bool
    ) -> None:
        section, tunable = name.partition(".")[0], [*thresholds.rules.values(), thresholds.verdict]
        names = [f"{one.name}.{key}" for one in tunable for key in one.conditions]
        if name in thresholds.to_dict() and section not in [one.name for one in tunable]:
            raise UsageError(f"{name} acts while a file is read, so it cannot be swept on a scan; scan again with it")
        if name not in names:
            raise unknown("numeric threshold", name, names)
        trial = Trial(pages, Objective(), thresholds)
        if section in thresholds.rules and section not in trial.fired:
            raise UsageError(f"{name} has no bearing on {pages.target}; it does with the target needs_ocr")
        curve = trial.curves(name)[0 if alone else 1]
        self.name, self.present = name, curve.condition.limit
        for value in () if values is None else values:
            thresholds.replace({name: value})  # raises if it is out of range
        limits = curve.limits([self.present]) if values is None else np.array(values, float)
        counts: Iterable[tuple[Any, Any, Any]]
        if section in trial.fired and thresholds.verdict.min_broken_share:  # the curve is then only an estimate
            trials = (trial.changed({name: limit}) for limit in limits)
            masks = (one.fired[section] if alone else one.flagged for one in trials)
            counts = (
                (v, (m & pages.broken).sum(), (m & ~pages.broken).sum()) for v, m in zip(limits, masks, strict=True)
            )
        else:
            counts = zip(limits, curve.fired(limits, pages.broken), curve.fired(limits, ~pages.broken), strict=True)
        rows = [{"value": type(self.present)(v), **_rates(int(hit), int(false), trial)} for v, hit, false in counts]
        super().__init__(f"{name}, now {self.present:g}, with {'no other rule' if alone else 'the other rules'}", rows)

    def shown(self) -> list[dict[str, Any]]:
        """The present value, and some of those at which the verdicts change."""
        outcomes = [(row["caught"], row["false_alarms"]) for row in self.rows]
        steps = [i for i in range(len(outcomes)) if i in (0, len(outcomes) - 1) or outcomes[i] != outcomes[i - 1]]
        kept = set(steps[:: len(steps) // SHOWN_POINTS + 1] + steps[-1:])
        return [row for i, row in enumerate(self.rows) if i in kept or row["value"] == self.present]

    def plot(self, ax: Any = None) -> Any:
        """Draw precision, recall and F1 against the threshold. Returns the matplotlib axes."""
        if ax is None:
            _, ax = require("matplotlib.pyplot", "notebook").subplots(figsize=(6, 3.2), layout="constrained")
        values = [row["value"] for row in self.rows]
        for rate in ("precision", "recall", "f1"):
            ax.plot(values, np.array([row[rate] for row in self.rows], float), ".-", markersize=3, label=rate)
        ax.axvline(self.present, color="grey", linestyle=":", label="now")
        ax.set(xlabel=self.name, ylim=(-0.03, 1.03))
        ax.legend(frameon=False)
        return ax


class Ablation(ResultTable):
    """For each rule, the pages that it fires on, those that no other rule does, and F1 without it.

    >>> result = pdfq.tune(pdfq.scan("examples", "scan"), [("example.pdf", 1, False), ("example.pdf", 2, True)])
    >>> {row["rule"]: row["caught"] for row in result.ablation()}["glyph_mismatch"]
    1
    """

    def __init__(self, pages: LabelledPages, thresholds: Thresholds) -> None:
        trial = Trial(pages, Objective(), thresholds)
        rows: list[dict[str, Any]] = []
        for rule, fired in trial.fired.items():
            alone = fired & (trial.rules_fired == 1)
            counts = {
                "caught": fired & pages.broken,
                "caught_alone": alone & pages.broken,
                "false_alarms": fired & ~pages.broken,
                "false_alarms_alone": alone & ~pages.broken,
            }
            without = trial.changed({f"{rule}.enabled": False}).value
            rows.append({"rule": rule, **{name: int(mask.sum()) for name, mask in counts.items()}})
            rows[-1] |= {"f1_without": without, "f1_change": without - trial.value}
        rows.sort(key=lambda row: (row["f1_change"], -row["caught"]))
        super().__init__(f"Each rule taken away, from an F1 of {trial.value:.3f}", rows)


@dataclass(frozen=True)
class Mistake:
    """A page on which the verdict and the label disagree.

    >>> labels = [("example.pdf", 1, True), ("example.pdf", 2, False)]
    >>> mistakes = pdfq.tune(pdfq.scan("examples", "scan"), labels, keep="*").mistakes()
    >>> sorted((mistake.kind, mistake.open().page_number) for mistake in mistakes)
    [('false alarm', 2), ('missed', 1)]
    """

    file: str
    page_number: int
    kind: str
    """`missed` or `false alarm`."""
    rules: tuple[str, ...]
    characters: int
    location: str = field(repr=False)
    thresholds: Thresholds = field(repr=False)

    def open(self, password: str = "") -> Page:
        """The page as it was judged, to `explain()` or `show()`."""
        item = inputs.locate(self.file, self.location)
        source = inputs.fetch(item) or item.location
        options: dict[str, Any] = {"ocr": "off", "repair": False, "thresholds": self.thresholds}
        return process_pdf(source, [self.page_number], password, **options).pages[0]

    def show(self, dpi: int = 100, password: str = "") -> Any:
        return self.open(password).show(dpi)


class Mistakes(ResultTable):
    """The worst first: those with most text at stake, and one from each document before a second from any.

    >>> labels = [("example.pdf", 1, True), ("example.pdf", 2, False)]
    >>> mistakes = pdfq.tune(pdfq.scan("examples", "scan"), labels, keep="*").mistakes()
    >>> sorted(mistakes.to_pandas().kind)
    ['false alarm', 'missed']
    """

    def __init__(self, pages: LabelledPages, thresholds: Thresholds, count: int | None) -> None:
        if count is not None and count < 0:
            raise UsageError(f"the number of mistakes cannot be {count}")
        trial = Trial(pages, Objective(), thresholds)
        characters = pages.evidence.rows["page"]["characters"]
        wrong = sorted(np.flatnonzero(trial.flagged != pages.broken).tolist(), key=lambda row: -characters[row])
        seen: Counter[str] = Counter()
        turns = {}
        for row in wrong:
            turns[row] = seen[pages.documents[row]]
            seen[pages.documents[row]] += 1
        self._mistakes = [
            Mistake(
                file=pages.table["file"][row].as_py(),
                page_number=pages.table["page_number"][row].as_py(),
                kind="missed" if pages.broken[row] else "false alarm",
                rules=tuple(rule for rule, fired in trial.fired.items() if fired[row]),
                characters=int(characters[row]),
                location=pages.table["location"][row].as_py(),
                thresholds=thresholds,
            )
            for row in sorted(wrong, key=turns.__getitem__)[:count]
        ]
        rows = [
            {
                "file": m.file,
                "page": m.page_number,
                "kind": m.kind,
                "rules": " ".join(m.rules),
                "characters": m.characters,
            }
            for m in self._mistakes
        ]
        super().__init__(f"Mistakes: the worst {len(rows)} of {len(wrong)}", rows)

    def __iter__(self) -> Iterator[Mistake]:
        return iter(self._mistakes)

    def __getitem__(self, index: int) -> Mistake:
        return self._mistakes[index]
