"""Decides which script each of a page's lines is in. A short line says little, so the page's other lines count."""

from collections import Counter
from collections.abc import Iterable, Sequence

import numpy as np
from numpy.typing import NDArray

from pdfq.ocr.languages import LATIN
from pdfq.ocr.script_model import CLASSES, log_probabilities
from pdfq.render.picture import Grey

# In nats of the network's log-probability.
MOST_EVIDENCE = 5.0
"""From one window of about two words."""
FIRST_SCRIPT_EVIDENCE = 7.0
FURTHER_SCRIPT_EVIDENCE = 12.0
"""Scripts that share shapes, such as Devanagari and Gurmukhi, are taken for each other in a word or two."""
MAIN_SCRIPT_LEAD = 3.0

FEW_WINDOWS, ALL_WINDOWS = 3, 24
"""A page that is all Latin so far gets a lighter look."""


class PageScripts:
    def __init__(self, expected: Iterable[str]) -> None:
        """`expected` are those of the document's sound text, which need no evidence."""
        self._present = list(dict.fromkeys([LATIN, *expected]))
        self._windows = Counter[str]()

    def of(self, lines: Sequence[Grey]) -> list[str]:
        looked_lightly = len(self._present) == 1
        scores = log_probabilities(lines, FEW_WINDOWS if looked_lightly else ALL_WINDOWS)
        self._admit_scripts(np.array([np.maximum(line, -MOST_EVIDENCE).sum(axis=0) for line in scores]))
        if len(self._present) == 1:
            return [LATIN] * len(lines)
        if looked_lightly:
            scores = log_probabilities(lines, ALL_WINDOWS)
        scores = [line[:, [CLASSES.index(script) for script in self._present]] for line in scores]
        self._windows.update(self._present[index] for line in scores for index in line.argmax(axis=1))
        main = self._windows.most_common(1)[0][0]
        lead = MAIN_SCRIPT_LEAD * (np.array(self._present) == main)
        return [self._present[_best(line + lead)] for line in scores]

    def _admit_scripts(self, totals: NDArray[np.float32]) -> None:
        """A script is on the page if it explains some line far better than those that are known to be."""
        while True:
            known = totals[:, [CLASSES.index(script) for script in (*self._present, "none")]].max(axis=1, keepdims=True)
            gains = np.maximum(totals - known, 0)
            least = FIRST_SCRIPT_EVIDENCE if len(self._present) == 1 else FURTHER_SCRIPT_EVIDENCE
            gains = gains.sum(axis=0) * (gains.max(axis=0) >= least)
            if not gains.any():
                return
            self._present.append(CLASSES[gains.argmax()])


def _best(scores: NDArray[np.float32]) -> int:
    """Engines for other scripts read Latin too, so a line is Latin, the first, only if all of it is."""
    others = scores[scores.argmax(axis=1) > 0]
    return int(others.sum(axis=0).argmax()) if len(others) else 0
