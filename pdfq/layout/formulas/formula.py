"""What is read of a formula."""

from dataclasses import dataclass
from typing import NamedTuple


@dataclass(frozen=True, slots=True)
class Formula:
    """The `formula` of a block of that kind.

    >>> half = pdfq.Formula(r"\\frac{a + b}{2}", "(a + b)/2", number="3")
    >>> print(half.markdown)
    $$\\frac{a + b}{2} \\tag{3}$$
    """

    latex: str
    """Without the number, and without dollar signs round it."""
    text: str
    """One readable line, without the number."""
    number: str | None = None
    """Without its brackets."""
    parsed: bool = True
    """If not, `latex` and `text` only list the formula's symbols in the order drawn."""
    doubt: str | None = None
    """Why it may be wrong, or None if pdfq is sure of it. One that is not parsed always has a reason."""

    @property
    def markdown(self) -> str:
        tag = "" if self.number is None else f" \\tag{{{self.number}}}"
        if not self.parsed:
            return f"$${self.latex}{tag}$$\n<!-- formula not parsed: its symbols, in order -->"
        return f"$${self.latex}{tag}$$" + (f"\n<!-- formula not sure: {self.doubt} -->" if self.doubt else "")

    @property
    def numbered_text(self) -> str:
        return self.text if self.number is None else f"{self.text}  ({self.number})"


class InlineFormula(NamedTuple):
    """Stacked maths within a line, from the glyph `first` to the glyph `last` in the order drawn."""

    latex: str
    text: str
    first: int
    last: int
    x0: float
    x1: float
    baseline: float
    size: float
