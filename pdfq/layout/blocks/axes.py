"""Tells the ticks of a chart's axis from other numbers."""

import re
from collections import defaultdict
from itertools import pairwise

from pdfq._fast.layout.parts import Line

FEWEST_TICKS = 4
SAME_PLACE = 3
"""Points."""

_NUMBER = re.compile(r"[$€£]?(-?\d{1,12}(?:\.\d+)?)[%kKM]?")


def has_axis(lines: list[Line]) -> bool:
    """Whether some numbers rise in even steps up a column, or along a row. A list's numbers rise downwards."""
    columns: dict[int, list[tuple[float, float]]] = defaultdict(list)
    rows: dict[int, list[tuple[float, float]]] = defaultdict(list)
    for word in (word for line in lines if line.digits for word in line.words if word.digits):
        if number := _NUMBER.fullmatch(word.text.replace(",", "").replace("−", "-")):
            columns[round(word.x1 / SAME_PLACE)].append((-word.baseline, float(number[1])))
            rows[round(word.baseline / SAME_PLACE)].append(((word.x0 + word.x1) / 2, float(number[1])))
    return any(_rise_evenly(sorted(ticks)) for ticks in (*columns.values(), *rows.values()))


def _rise_evenly(ticks: list[tuple[float, float]]) -> bool:
    """Each tick is its place and its value."""
    steps = [(b[0] - a[0], b[1] - a[1]) for a, b in pairwise(ticks)]
    run = 0
    for (gap, step), (next_gap, next_step) in pairwise(steps):
        run = run + 1 if step > 0 and abs(next_step - step) < 0.01 * step and abs(next_gap - gap) < 0.1 * gap else 0
        if run >= FEWEST_TICKS - 2:
            return True
    return False
