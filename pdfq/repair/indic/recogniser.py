"""The last witness: OCR reads a few lines, and each word in them is a vote on the doubtful shape that it holds."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from difflib import get_close_matches
from itertools import pairwise
from typing import NamedTuple
from unicodedata import category, normalize

import numpy as np
from numpy.typing import NDArray

from pdfq._fast.repair.words import joins
from pdfq.language.syllables import in_logical_order
from pdfq.model import Box, PageContent
from pdfq.repair.indic.groups import Groups
from pdfq.repair.indic.models import LONGEST_TEXT, NOTHING, ScriptModel
from pdfq.repair.indic.naming import Integers
from pdfq.repair.indic.solver import Solution
from pdfq.repair.votes import MAJORITY, VOTES_WANTED, Recognise

MOST_LINES = 24
LINES_CONSIDERED = 2000
POOR_LIKENESS = 1.8
"""In nats. A label that costs this much by its outline is as likely wrong as right."""

PageWords = tuple[PageContent, Integers, Integers]
"""With each glyph's place in the vocabulary, and the first glyph of its word, or -1."""


class Question(NamedTuple):
    """A word in which just one group is in doubt."""

    group: int
    before: list[str]
    guess: str
    after: list[str]


class QuestionedLine(NamedTuple):
    content: PageContent
    box: Box
    questions: list[Question]


def without_doubtful_joins(groups: Groups, solution: Solution, least_confidence: float) -> Groups:
    """An unknown glyph is apt to be joined to its neighbours. Alone, it is the same question in all its words."""
    joined = solution.groups[(solution.confidences < least_confidence) & (solution.groups >= groups.alone)]
    poor = np.union1d(joined, groups.alone + np.flatnonzero(groups.costs[groups.alone :].min(axis=1) > POOR_LIKENESS))
    return groups._replace(at=np.where(np.isin(groups.at, poor), -1, groups.at))


def ask_recogniser(
    model: ScriptModel,
    groups: Groups,
    solution: Solution,
    least_confidence: float,
    pages: Sequence[PageWords],
    recognise: Recognise,
) -> dict[int, str]:
    """The text of the groups on which the readings agree: several of them, or one and the outline."""
    by_page = defaultdict(list)
    for line in _covering(_lines(model, solution, solution.confidences < least_confidence, pages)):
        by_page[line.content.number].append(line)
    votes: dict[int, Counter[str]] = defaultdict(Counter)
    for lines in by_page.values():
        for line, reading in zip(lines, recognise(lines[0].content, [line.box for line in lines]), strict=True):
            for question in line.questions:
                likely = [model.texts[label] for label in groups.labels[question.group].tolist() if label > NOTHING]
                if text := _answer(question, reading, likely):
                    votes[question.group][text] += 1 + (text in likely[:3])
    best = {group: tally.most_common(1)[0] for group, tally in votes.items()}
    return {group: text for group, (text, count) in best.items() if count >= max(2, MAJORITY * votes[group].total())}


def with_votes(model: ScriptModel, groups: Groups, votes: dict[int, str]) -> Groups:
    labels, costs = groups.labels.copy(), groups.costs.copy()
    for group, text in votes.items():
        if text in model.labels:
            labels[group, 0], costs[group, 0], costs[group, 1:] = model.labels[text], 0, np.inf
    return groups._replace(labels=labels, costs=costs)


def _lines(
    model: ScriptModel, solution: Solution, doubtful: NDArray[np.bool_], pages: Sequence[PageWords]
) -> list[QuestionedLine]:
    lines: list[QuestionedLine] = []
    for content, places, words in pages:
        in_doubt = doubtful[places] & (places >= 0)
        bounds = np.append(np.flatnonzero(joins(content.glyphs) == 0), len(places)).tolist()
        for start, stop in pairwise(bounds if in_doubt.any() else []):
            glyphs, own, questions = content.glyphs[start:stop], slice(start, stop), []
            for word in set(words[own][in_doubt[own]].tolist()):
                drawn = places[own][(words[own] == word) & (places[own] >= 0)]
                texts = [model.texts[label] for label in solution.labels[drawn].tolist()]
                at, *others = np.flatnonzero(doubtful[drawn]).tolist()
                if not others:
                    questions.append(Question(int(solution.groups[drawn[at]]), texts[:at], texts[at], texts[at + 1 :]))
            if questions and glyphs["angle"][0] == 0:
                corners = glyphs["x0"].min(), glyphs["top"].min(), glyphs["x1"].max(), glyphs["bottom"].max()
                lines.append(QuestionedLine(content, Box(*map(float, corners)), questions))
            if len(lines) == LINES_CONSIDERED:
                return lines
    return lines


def _covering(lines: list[QuestionedLine]) -> Iterator[QuestionedLine]:
    """A few lines that show the commonest doubtful groups a few times each."""
    uses = Counter(question.group for line in lines for question in line.questions)
    wanted = Counter(dict.fromkeys(uses, VOTES_WANTED))
    for _ in range(min(MOST_LINES, len(lines))):
        gains = [sum(wanted[group] * uses[group] for group, *_ in line.questions) for line in lines]
        if not max(gains):
            return
        line = lines.pop(gains.index(max(gains)))
        wanted -= Counter(question.group for question in line.questions)
        yield line


def _words(text: str) -> list[str]:
    return "".join(
        c if category(c)[0] in "LMN" else " " * (category(c) != "Cf") for c in normalize("NFC", text)
    ).split()


def _answer(question: Question, reading: str, likely: list[str]) -> str | None:
    """The text that makes the word into the one that was read."""

    def spelt(text: str) -> str:
        return "".join(_words(in_logical_order([*question.before, text, *question.after])))

    for word in get_close_matches(spelt(question.guess), _words(reading), n=1, cutoff=0.5):
        parts = [word[i : i + length] for length in range(1, LONGEST_TEXT) for i in range(len(word) - length + 1)]
        return next((text for text in likely + parts if spelt(text) == word), None)
    return None
