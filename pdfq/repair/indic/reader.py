"""Reads the fonts of one script on some pages, and writes what they say into the pages."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from pdfq._fast.indic.words import DrawnWords
from pdfq.failures import Failure, attempt
from pdfq.repair.audit.alphabet import UNDECODABLE
from pdfq.repair.audit.words import Counted
from pdfq.repair.indic.groups import find_groups
from pdfq.repair.indic.models import LATIN, NOTHING, PIECE, ScriptModel, script_model
from pdfq.repair.indic.naming import Integers, name_shapes
from pdfq.repair.indic.scripts import Floats, Script
from pdfq.repair.indic.shapes import BLANK, OTHER, DrawnFont, collect
from pdfq.repair.indic.solver import Solution, solve
from pdfq.repair.records import Witness
from pdfq.repair.votes import Recognise

KEPT = -1
"""In place of a label: the glyph's text stays as it is."""
NARROWEST_SPACE = 0.13
"""In ems."""
MOSTLY_DOUBTFUL, FEWEST_DOUBTS = 0.12, 3
"""Where more of a font's glyphs are in doubt, it is not a typeface that can be read, and the rest are luck."""
PLAIN_TO_SEE = 0.1
"""In nats. A label whose outline costs more was chosen by the words around it."""
WITNESSES: tuple[Witness, ...] = ("ocr", "table", "outline", "language")


class LabelledPage(NamedTuple):
    """Each field has an entry for each glyph of a page."""

    labels: Integers
    confidences: Floats
    """NaN for the glyphs that were not read."""
    witnesses: NDArray[np.intp]
    """Places in `WITNESSES`."""
    words: Integers
    """The first glyph of its word, or -1."""


class Transcript(NamedTuple):
    texts: list[str]
    """Each label's."""
    pages: list[LabelledPage]
    """Empty if none has a word."""


def read(
    script: Script,
    fonts: Sequence[DrawnFont],
    pages: Sequence[Counted],
    latin: NDArray[np.bool_],
    least_confidence: float,
    recognise: Recognise | None,
) -> Transcript:
    """`latin` marks the glyphs of the census, and then -1, that are Latin as claimed."""
    shapes = collect(fonts, len(latin) - 1)
    vocabulary = DrawnWords(shapes.boxes, shapes.widths)
    words = [(content, *vocabulary.add(content.glyphs, shapes.of_glyph[numbers])) for content, numbers in pages]
    if not vocabulary.shapes:
        return Transcript([], [])
    alone = name_shapes(script_model(script), shapes)
    model, groups = alone.model, find_groups(alone, shapes, vocabulary)
    drawn = np.array(vocabulary.shapes)
    stated = np.array([model.labels.get(text, -1) for text in shapes.stated], np.int32)[drawn]
    solution = solve(model, vocabulary, groups, stated)
    voted: list[int] = []
    if recognise is not None and (solution.confidences < least_confidence).any():
        from pdfq.repair.indic.recogniser import ask_recogniser, with_votes, without_doubtful_joins

        groups = without_doubtful_joins(groups, solution, least_confidence)
        questioned = solve(model, vocabulary, groups, stated)
        votes = attempt(ask_recogniser, model, groups, questioned, least_confidence, words, recognise)
        # Without its last witness, repair still has all that the others settled.
        if votes and not isinstance(votes, Failure):
            model, voted = model.with_texts(votes.values()), list(votes)
            solution = solve(model, vocabulary, with_votes(model, groups, votes), stated)
    solution = _with_sinhala_ru(solution, model, shapes.tabled, drawn)
    is_witness = [np.isin(solution.groups, voted), stated == solution.labels, solution.outline_costs < PLAIN_TO_SEE]
    witnesses = np.select(is_witness, range(len(is_witness)), len(is_witness))
    texts = [UNDECODABLE, UNDECODABLE, *model.texts[LATIN:], " "]
    labelled = []
    for (content, numbers), (_, places, starts) in zip(pages, words, strict=True):
        kinds, labels, confidences = shapes.of_glyph[numbers], solution.labels[places], solution.confidences[places]
        confidences[(labels == LATIN) & ~latin[numbers]] = 0
        # A doubt has to show in the text.
        labels[(labels == NOTHING) & (confidences < least_confidence)] = PIECE
        labels[labels == LATIN] = KEPT
        is_blank, is_wide = kinds <= BLANK, content.glyphs["advance"] > NARROWEST_SPACE * content.glyphs["size"]
        labels[is_blank], confidences[is_blank] = np.where(is_wide & (starts < 0), len(texts) - 1, NOTHING)[is_blank], 1
        labels[kinds == OTHER], confidences[kinds == OTHER] = KEPT, np.nan
        seen = np.where(is_blank, WITNESSES.index("outline"), witnesses[places])
        labelled.append(LabelledPage(labels, confidences, seen, starts))
    return Transcript(texts, _without_lucky_fonts(labelled, pages, least_confidence))


def _with_sinhala_ru(solution: Solution, model: ScriptModel, tabled: list[str], shapes: NDArray[np.intp]) -> Solution:
    """Sinhala writes ru and ruu with the glyphs of two other vowels. With those vowels, ra has shapes of its own."""
    if (ra := model.labels.get("ර")) is None:
        return solution
    labels = solution.labels.copy()
    for drawn, meant in ("ැු", "ෑූ"):
        labels[1:][(solution.labels[:-1] == ra) & (np.array(tabled) == drawn)[shapes[1:]]] = model.labels[meant]
    return solution._replace(labels=labels)


def _without_lucky_fonts(labelled: list[LabelledPage], pages: Sequence[Counted], least: float) -> list[LabelledPage]:
    fonts = np.concatenate(
        [content.glyphs["font"][page.words >= 0] for (content, _), page in zip(pages, labelled, strict=True)]
    )
    doubtful = np.concatenate([page.confidences[page.words >= 0] < least for page in labelled])
    lost = np.flatnonzero(np.bincount(fonts, doubtful) > FEWEST_DOUBTS + MOSTLY_DOUBTFUL * np.bincount(fonts))
    if not len(lost):
        return labelled
    return [
        page._replace(
            confidences=np.where(np.isin(content.glyphs["font"], lost) & (page.words >= 0), 0, page.confidences)
        )
        for (content, _), page in zip(pages, labelled, strict=True)
    ]
