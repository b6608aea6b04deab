"""What repair did to a font, and on what evidence."""

from dataclasses import asdict, dataclass
from typing import Any, Literal

from pdfq.views import display

Witness = Literal["table", "outline", "language", "ocr"]


@dataclass(frozen=True, slots=True)
class GlyphRepair:
    """One character code whose text was changed.

    >>> doc = pdfq.process_pdf("examples/example.pdf", ocr="off")
    >>> change = next(change for change in doc.repairs[0].changes if change.repaired == "c")
    >>> change.claimed != "c" and change.confidence > 0.9
    True
    """

    code: int
    claimed: str
    """U+FFFD if the PDF did not say."""
    repaired: str
    """U+FFFD if the glyph is an ornament that stands for no known character."""
    witness: Witness
    """What decided: the font's own tables, the glyph's outline, the words around it, or the OCR recogniser."""
    confidence: float
    count: int
    """How often the glyph is drawn on the pages read."""


@dataclass(frozen=True, repr=False)
class FontRepair:
    """The changes to one font.

    >>> doc = pdfq.process_pdf("examples/example.pdf", ocr="off")
    >>> (repair,) = doc.repairs
    >>> len(repair.changes) > 20, repair.doubtful
    (True, ())
    """

    font: int
    """Its index among the document's fonts."""
    name: str
    object_id: int | None
    changes: tuple[GlyphRepair, ...]
    doubtful: tuple[int, ...] = ()
    """The codes whose claims are false, and whose true text could not be told."""
    reason: str | None = None
    """Why repair gave up on those."""

    def to_dict(self) -> dict[str, Any]:
        return asdict(self) | {"changes": [asdict(change) for change in self.changes], "doubtful": list(self.doubtful)}

    def __repr__(self) -> str:
        return f"<FontRepair {self.name!r}: {len(self.changes)} codes changed, {len(self.doubtful)} in doubt>"

    def _repr_html_(self) -> str:
        return display().to_html(self)
