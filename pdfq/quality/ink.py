"""Text that a page shows but its text layer lacks: the numbers, and the rules that judge them."""

from dataclasses import dataclass

from pdfq.model import Box
from pdfq.quality.rule import COUNT, SHARE, Clause, Rule, at_least, over


@dataclass(frozen=True)
class Ink:
    """What a page draws besides its text. Letters that lie under the text layer are not counted."""

    picture_share: float = 0.0
    """The share of the page that pictures cover."""
    picture_letters: int = 0
    """Letters that stand in lines, in the pictures that were large enough to look at."""
    picture_prose: int = 0
    """Those of them in lines as long as a sentence's."""
    picture_letter_share: float = 0.0
    """`picture_letters` as a share of all the letters on the page."""
    path_letters: int = 0
    """Letters drawn as paths, or each as a tiny bitmap."""
    path_letter_share: float = 0.0
    ink_share: float = 0.0
    """The share of the page that differs from its background. It is measured only where there is no text at all."""
    regions: tuple[Box, ...] = ()
    """Where those letters, or that ink, are."""


@dataclass(frozen=True)
class Scanned(Rule):
    """Pictures hold text that the text layer lacks."""

    name = "scanned"
    min_letters: int = at_least("picture_letters", 20, COUNT)
    min_share: float = at_least("picture_letter_share", 0.8, SHARE)
    min_prose: int = at_least("picture_prose", 120, COUNT)
    clauses = (
        Clause(("ink",), ("min_letters", "min_share"), "about {picture_letters} letters are only pixels"),
        Clause(("ink",), ("min_prose",), "a picture holds about {picture_prose} letters of running text"),
    )


@dataclass(frozen=True)
class VectorText(Rule):
    """Letters are drawn as paths, with no font behind them."""

    name = "vector_text"
    min_letters: int = at_least("path_letters", 20, COUNT)
    min_share: float = at_least("path_letter_share", 0.5, SHARE)
    clauses = (Clause(("ink",), ("min_letters", "min_share"), "about {path_letters} letters are drawn as paths"),)


@dataclass(frozen=True)
class NoText(Rule):
    """A page has ink and no text."""

    name = "no_text"
    max_ink: float = over("ink_share", 0.0001, SHARE)
    clauses = (Clause(("ink",), ("max_ink",), "ink covers {ink_share:.2%} of a page that has no text"),)
