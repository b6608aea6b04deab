"""`pdfq.tune`, and its result."""

import os
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from fnmatch import fnmatchcase
from numbers import Real
from typing import Any

from pdfq.errors import UsageError
from pdfq.printable import counted, printable
from pdfq.quality import Thresholds
from pdfq.quality.rule import unknown
from pdfq.quality.thresholds import DEFAULTS, GivenThresholds
from pdfq.tuning import tables
from pdfq.tuning.analysis import Ablation, Mistakes, Sweep
from pdfq.tuning.labels import Labels, read_labels
from pdfq.tuning.pages import LabelledPages, Target, check_target, match
from pdfq.tuning.scans import notes_on, read_table
from pdfq.tuning.scores import Objective, Score
from pdfq.tuning.search import search, why_unchanged

SHOWN_UNMATCHED = 10


@dataclass(frozen=True, repr=False, eq=False)
class Tuning:
    """What `tune` found. It prints as a report, and shows in a notebook.

    >>> result = pdfq.tune(pdfq.scan("examples", "scan"), [("example.pdf", 1, False), ("example.pdf", 2, True)])
    >>> result.save("thresholds.toml")
    >>> result.training["tuned"].f1
    1.0
    """

    thresholds: Thresholds
    """Fitted to the training pages alone, so the held-out scores are theirs."""
    objective: Objective
    held_out: dict[str, Score]
    """Of the `defaults`, of the `start` if that is other, and of the `tuned` thresholds. Empty if none was held out."""
    training: dict[str, Score]
    unmatched: list[str]
    """Each label that names no usable page, and why."""
    notes: list[str]
    pages: LabelledPages

    def save(self, path: str | os.PathLike[str]) -> None:
        self.thresholds.save(path)

    def sweep(self, name: str, values: Sequence[float] | None = None, alone: bool = False) -> Sweep:
        """Every value of one threshold, on all labelled pages. With `alone`, the other rules are left out."""
        return Sweep(self.pages, self.thresholds, name, values, alone)

    def ablation(self) -> Ablation:
        return Ablation(self.pages, self.thresholds)

    def mistakes(self, count: int | None = 10) -> Mistakes:
        return Mistakes(self.pages, self.thresholds, count)

    def to_dict(self) -> dict[str, Any]:
        return {
            "objective": str(self.objective),
            "target": self.pages.target,
            "changes": self.thresholds.changes(),
            "held_out": {name: score.to_dict() for name, score in self.held_out.items()},
            "training": {name: score.to_dict() for name, score in self.training.items()},
            "unmatched": self.unmatched,
            "notes": self.notes,
        }

    def _sections(self) -> list[tuple[str, list[dict[str, Any]]]]:
        defaults = DEFAULTS.to_dict()
        changes = [{"threshold": k, "default": defaults[k], "tuned": v} for k, v in self.thresholds.changes().items()]
        sections = [
            _section(name, scores)
            for name, scores in (("Held out", self.held_out), ("Training", self.training))
            if scores
        ]
        return [*sections, ("Changes from the defaults", changes)]

    def _heading(self) -> str:
        pages, documents = (
            counted(len(self.pages), "labelled page"),
            counted(len(set(self.pages.documents)), "document"),
        )
        return f"Tuned for {self.objective}, on {pages} of {documents}"

    def _warnings(self) -> list[str]:
        """The notes, and the first few labels that matched nothing."""
        more = len(self.unmatched) - SHOWN_UNMATCHED
        unmatched = [f"label not used, {why}" for why in self.unmatched[:SHOWN_UNMATCHED]]
        return self.notes + unmatched + [f"{more:,} more labels were not used"] * (more > 0)

    def summary(self) -> str:
        return "\n\n".join([self._heading(), *(f"{title}\n{tables.to_text(rows)}" for title, rows in self._sections())])

    def __repr__(self) -> str:
        return printable("\n".join([self.summary(), *self._warnings()]))

    def _repr_html_(self) -> str:
        from pdfq.display import html

        sections = (part for title, rows in self._sections() for part in (html.tag("p", title), tables.to_html(rows)))
        return html.view(html.tag("h4", self._heading()), *sections, *map(html.note, self._warnings()))


def _section(name: str, scores: dict[str, Score]) -> tuple[str, list[dict[str, Any]]]:
    tuned = scores["tuned"]
    title = f"{name}: {tuned.caught + tuned.missed:,} broken and {tuned.false_alarms + tuned.passed:,} sound pages"
    return f"{title}, with 95% intervals", [
        {"thresholds": which, "precision": str(score.precision), "recall": str(score.recall), "F1": f"{score.f1:.3f}"}
        | {"missed": score.missed, "false alarms": score.false_alarms}
        for which, score in scores.items()
    ]


def tune(
    scan: Any,
    labels: Labels,
    *,
    thresholds: GivenThresholds = None,
    cost_ratio: float | None = None,
    max_false_alarm_rate: float | None = None,
    target: Target = "has_encoding_issues",
    held_out: float = 0.3,
    seed: int = 0,
    only: str | Iterable[str] = "*",
    keep: str | Iterable[str] = (),
) -> Tuning:
    """Fit thresholds to labelled pages, for F1 unless `cost_ratio` or `max_false_alarm_rate` is given.

    `scan` is what `pdfq.scan` wrote. The search starts from `thresholds`, and changes those that `only` names and
    `keep` does not: rules, thresholds or patterns. `held_out` is the share of the documents kept for the test.

    >>> labels = [("example.pdf", 1, False), ("example.pdf", 2, True)]
    >>> pdfq.tune(pdfq.scan("examples", "scan"), labels, held_out=0).notes
    ['no threshold was changed: the thresholds already agree with all 2 training labels']
    """
    objective, start = Objective(cost_ratio, max_false_alarm_rate), Thresholds.of(thresholds)
    check_target(target)
    if not (isinstance(held_out, Real) and 0 <= held_out < 1):
        raise UsageError(f"held_out must be from 0 to under 1, not {held_out!r}")
    names = _named(only) - _named(keep)
    rows, unlabelled = read_labels(labels)
    pages, unmatched = match(read_table(scan), rows, target)
    if pages.broken.all() or not pages.broken.any():
        kind, hint = (
            ("broken", "label some sound ones") if pages.broken.all() else ("sound", "pdfq.damage makes broken ones")
        )
        raise UsageError(f"all {len(pages):,} labelled pages are {kind}, and tuning needs both kinds; {hint}")
    training, test = pages.split(held_out, seed)
    sections = {section.name for section in [*pages.rules(start), start.verdict]}
    names = {name for name in names if name.partition(".")[0] in sections}
    tuned = search(training, objective, start, names)

    compared = {"defaults": DEFAULTS} | ({} if start == DEFAULTS else {"start": start}) | {"tuned": tuned}
    held_out_scores, training_scores = (
        {name: Score.of(part.flagged(one), part) for name, one in compared.items() if len(part)}
        for part in (test, training)
    )
    notes = [f"{unlabelled:,} rows have nothing under broken, and were left out"] * (unlabelled > 0)
    if tuned == start:
        notes.append(f"no threshold was changed: {why_unchanged(training, objective, start, names)}")
    if held_out and (test.broken.all() or not test.broken.any()):
        notes.append("there are too few documents to hold out both broken and sound pages")
    notes += _notes(pages, tuned, objective, training_scores["tuned"])
    return Tuning(tuned, objective, held_out_scores, training_scores, unmatched, notes, pages)


def _named(patterns: str | Iterable[str]) -> set[str]:
    names, chosen = DEFAULTS.to_dict(), set()
    for pattern in [patterns] if isinstance(patterns, str) else patterns:
        found = {name for name in names if fnmatchcase(name, pattern) or name.partition(".")[0] == pattern}
        if not found:
            raise unknown("rule or threshold", pattern, [*DEFAULTS.rules, *names])
        chosen |= found
    return chosen


def _notes(pages: LabelledPages, tuned: Thresholds, objective: Objective, score: Score) -> list[str]:
    notes = notes_on(pages.table, tuned)
    if not objective.allows(score.false_alarms, score.false_alarms + score.passed):
        notes.append("no thresholds were found that keep false alarms as low as was asked")
    verdicts = pages.evidence.judge(tuned)
    pictures = int((pages.broken & verdicts.needs_ocr & ~verdicts.has_encoding_issues).sum())
    if pictures and pages.target == "has_encoding_issues":
        notes.append(f"{pictures:,} of the pages missed are scans or pictures; the target needs_ocr counts those too")
    return notes
