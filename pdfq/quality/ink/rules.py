"""Text that a page shows but its text layer lacks: the numbers, and the rules that judge them."""

from collections.abc import Collection
from dataclasses import dataclass
from typing import Literal

from pdfq.model import NOT_TAKEN, Box
from pdfq.quality.rule import COUNT, SHARE, Clause, Rule, at_least, over

PageKind = Literal["text", "scanned", "image", "mixed", "blank"]


@dataclass(frozen=True)
class Ink:
    """What a page draws besides its text. Letters that lie under the text layer are not counted.

    A measure that needs a look at the pixels is NaN where none was taken.
    """

    picture_share: float = 0.0
    """The share of the page that pictures cover."""
    picture_letters: int = NOT_TAKEN
    """Letters that stand in lines in its pictures. Only large pictures beside little text are looked at."""
    picture_letter_share: float = NOT_TAKEN
    """Their share, when they are added to the text layer."""
    picture_prose: int = NOT_TAKEN
    """Those of them in lines too long for a label."""
    picture_prose_share: float = NOT_TAKEN
    stencil_letters: int = 0
    """Letters in line-high masks that are painted in a flat colour, as Office draws a font that it cannot embed."""
    strip_letters: int = 0
    """Letters in the longest line of type that is made up of several other pictures."""
    path_letters: int = 0
    """Letters drawn as paths, or each as a tiny bitmap."""
    path_letter_share: float = 0.0
    path_prose: int = 0
    path_letters_in_lines: int = 0
    """Those of them that carry on a line of the text layer, and so leave a hole in it."""
    ink_share: float = NOT_TAKEN
    """The share of the page that differs from its background. It is taken only where there is no text at all, and for
    a scan in black and white it is estimated from the picture's size in the file."""
    layer_words: int = 0
    """Different words in a scan's invisible layer that were checked for their spelling."""
    misread_share: float = NOT_TAKEN
    """The share of them that an earlier OCR program plainly got wrong."""
    regions: tuple[Box, ...] = ()
    """Where those letters, or that ink, are."""


FAINTEST_INK = 0.00005
"""About one small digit on a page."""


class Scanned(Rule):
    """Pictures hold text that the text layer lacks."""

    name = "scanned"
    min_ink: float = over("ink_share", FAINTEST_INK, SHARE)
    min_cover: float = at_least("picture_share", 0.25, SHARE)
    min_letters: int = at_least("picture_letters", 30, COUNT)
    min_share: float = at_least("picture_letter_share", 0.6, SHARE)
    min_prose: int = at_least("picture_prose", 80, COUNT)
    min_prose_share: float = at_least("picture_prose_share", 0.22, SHARE)
    many_letters: int = at_least("picture_letters", 400, COUNT)
    min_stencil_letters: int = at_least("stencil_letters", 4, COUNT)
    min_strip_letters: int = at_least("strip_letters", 12, COUNT)
    """More than most logos have."""
    clauses = (
        Clause(("ink",), ("min_ink", "min_cover"), "pictures cover {picture_share:.0%} of a page that has no text"),
        Clause(
            ("ink",), ("min_letters", "min_share"), "most of the page's letters, about {picture_letters}, are pixels"
        ),
        Clause(("ink",), ("min_prose", "min_prose_share"), "a picture holds about {picture_prose} letters of prose"),
        Clause(("ink",), ("many_letters",), "a picture holds about {picture_letters} letters"),
        Clause(("ink",), ("min_stencil_letters",), "about {stencil_letters} letters are drawn as small pictures"),
        Clause(("ink",), ("min_strip_letters",), "a line of about {strip_letters} letters is drawn as small pictures"),
    )


class VectorText(Rule):
    """Letters are drawn as paths, with no font behind them."""

    name = "vector_text"
    min_letters: int = at_least("path_letters", 20, COUNT)
    min_share: float = at_least("path_letter_share", 0.35, SHARE)
    min_prose: int = at_least("path_prose", 80, COUNT)
    min_in_lines: int = at_least("path_letters_in_lines", 20, COUNT)
    clauses = (
        Clause(("ink",), ("min_letters", "min_share"), "about {path_letters} letters are drawn as paths"),
        Clause(("ink",), ("min_prose",), "about {path_prose} letters of prose are drawn as paths"),
        Clause(("ink",), ("min_in_lines",), "about {path_letters_in_lines} letters within lines are drawn as paths"),
    )


class NoText(Rule):
    """A page has ink and no text."""

    name = "no_text"
    min_ink: float = over("ink_share", FAINTEST_INK, SHARE)
    clauses = (Clause(("ink",), ("min_ink",), "ink covers {ink_share:.2%} of a page that has no text"),)


class MisreadLayer(Rule):
    """A scan's invisible layer, from an earlier OCR program, has many words wrong."""

    name = "misread_layer"
    min_words: int = at_least("layer_words", 30, COUNT)
    min_share: float = at_least("misread_share", 0.1, SHARE)
    clauses = (
        Clause(("ink",), ("min_words", "min_share"), "{misread_share:.0%} of its invisible layer's words are misread"),
    )


INK_RULES = frozenset({Scanned.name, MisreadLayer.name, VectorText.name, NoText.name})
FULL_PAGE = 0.75
"""The share of a page that a scan of it covers, at the least."""


def page_kind(ink: Ink, fired: Collection[str], has_text: bool) -> PageKind:
    """Where a page keeps its words, given the names of the rules that fired on it."""
    if INK_RULES.isdisjoint(fired):
        return "text" if has_text else "blank"
    if has_text:
        return "mixed"
    return "scanned" if ink.picture_share >= FULL_PAGE else "image"
