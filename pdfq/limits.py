"""How much work one page may ask for."""

from dataclasses import dataclass, fields

from pdfq.errors import LimitError, UsageError


@dataclass(frozen=True)
class Limits:
    """A page that passes one of these is `unread`, and its `error` names the limit.

    >>> doc = pdfq.process_pdf("examples/example.pdf", pages=1, limits=pdfq.Limits(glyphs=10))
    >>> doc.pages[0].error
    'over the limit glyphs=10'
    """

    inflated_bytes: int = 256 * 2**20
    """Bytes in one decoded stream, or in a page's content streams and its new fonts' tables together."""
    operators: int = 50_000_000
    """Content operators run for a page, counting a form's each time that it is drawn."""
    operands: int = 100_000
    """Operands waiting for one operator."""
    glyphs: int = 2_000_000
    """Glyphs on a page."""
    form_depth: int = 64
    """Forms drawn inside forms."""
    form_calls: int = 5_000_000
    """Times that a page draws a form."""
    range_entries: int = 4_000_000
    """Codes covered by the ranges of one CMap or width table."""
    reference_chain: int = 64
    """References followed to reach one object."""
    rendered_forms: int = 200_000
    """The same as `form_calls`, for a page that has to be rendered: PDFium keeps a copy of a form for each."""
    rendered_pixels: int = 400_000_000
    """Pixels rendered from a page for OCR."""
    rendered_seconds: int = 20
    """Processor time spent on rendering a page."""
    rendered_operators: int = 10_000_000
    """Content operators on a page that has to be rendered: PDFium loads them all before it can be stopped."""

    def __post_init__(self) -> None:
        for field in fields(self):
            value = getattr(self, field.name)
            if not isinstance(value, int) or not 0 < value < 2**62:
                raise UsageError(f"the limit {field.name} must be a positive whole number, not {value!r}")

    def exceeded(self, name: str) -> LimitError:
        """The error to raise when the limit called `name` is passed."""
        return LimitError(f"over the limit {name}={getattr(self, name):,}")
