"""Chooses the pages whose labels will teach `tune` most."""

from collections import Counter, deque
from collections.abc import Iterator
from itertools import cycle, islice
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from pdfq.quality import Thresholds
from pdfq.quality.stored import Mask, StoredEvidence
from pdfq.tuning.curves import curve_of
from pdfq.tuning.pages import Target, rules_for

NEAR = 0.5
"""A page is near a threshold if its measure is off by no more than this share of the limit."""
CANDIDATES_A_PICK = 20
TURNS = ("flagged", "near", "flagged", "near", "passed")
"""So two fifths of a sample are flagged, two fifths are near a threshold, and a fifth are any pages that passed."""


class Pick(NamedTuple):
    row: int
    why: str


class _Group(NamedTuple):
    why: str
    rows: list[int]
    """The most telling first."""


def sample(
    evidence: StoredEvidence, files: NDArray[np.intp], thresholds: Thresholds, target: Target, count: int, seed: int
) -> list[Pick]:
    """Up to `count` pages, in random order. `files` numbers each page's file."""
    random = np.random.default_rng(seed)
    kinds = _groups(evidence, thresholds, target, random, count * CANDIDATES_A_PICK)
    picks: dict[int, Pick] = {}
    taken: Counter[int] = Counter()

    def from_group(why: str, rows: list[int]) -> Iterator[Pick]:
        """The first row that is left of those whose files have given fewest."""
        while rows := [row for row in rows if row not in picks]:
            of_rows = files[rows].tolist()
            fewest = min(map(taken.__getitem__, of_rows))
            for row, file in zip(rows, of_rows, strict=True):
                if taken[file] == fewest and row not in picks:
                    yield Pick(row, why)

    def draw(groups: list[_Group]) -> Iterator[Pick]:
        """From each group in turn."""
        turns = deque(from_group(*group) for group in groups)
        while turns:
            if pick := next(group := turns.popleft(), None):
                yield pick
                turns.append(group)

    draws = {kind: draw(groups) for kind, groups in kinds.items()}
    for kind in islice(cycle(TURNS), count * len(TURNS)):
        if len(picks) < count and (pick := next(draws[kind], None)):
            picks[pick.row] = pick
            taken[int(files[pick.row])] += 1
    return [picks[row] for row in random.permutation(list(picks)).tolist()]


def _groups(
    evidence: StoredEvidence, thresholds: Thresholds, target: Target, random: np.random.Generator, most: int
) -> dict[str, list[_Group]]:
    verdicts, rules = evidence.judge(thresholds), rules_for(target, thresholds)
    flagged = getattr(verdicts, target)
    # A page with no text layer has none that could be broken.
    usable = evidence.measured & ((evidence.rows["page"]["characters"] > 0) | (target == "needs_ocr"))
    rules_fired = np.add.reduce([verdicts.fired[rule.name] for rule in rules], dtype=np.int8)

    def ranked(why: str, pages: Mask, distance: NDArray[np.float64] | None = None) -> _Group:
        rows = random.permutation(np.flatnonzero(pages & usable))
        return _Group(
            why, (rows if distance is None else rows[np.argsort(distance[rows], kind="stable")])[:most].tolist()
        )

    near = [ranked("flagged, for very few characters", verdicts.has_encoding_issues, evidence.broken_share(rules))]
    for rule in rules:
        fired = verdicts.fired[rule.name]
        for name in dict.fromkeys(clause.needs[0] for clause in rule.clauses):
            curve = curve_of(evidence, rule, name)
            distance = np.abs(curve.critical - curve.condition.limit)
            is_near = (distance <= NEAR * abs(curve.condition.limit)) & ~curve.fixed
            near.append(ranked(f"passed, but close to {rule.name}.{name}", is_near & ~flagged, distance))
            near.append(
                ranked(f"flagged, but only just, by {rule.name}.{name}", is_near & fired & (rules_fired == 1), distance)
            )
    return {
        "flagged": [ranked(f"flagged by {rule.name}", verdicts.fired[rule.name]) for rule in rules],
        "near": near,
        "passed": [ranked("passed, and drawn at random", ~flagged)],
    }
