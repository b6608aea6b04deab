from pdfq._fast.extract.cmaps import CMapFile
from pdfq._fast.extract.widths import CidMetrics

class FontTables:
    """A subclass also gives `_name_to_text(name)`, `_odd_target(target)` and `_public(private_character)`."""

    to_unicode: CMapFile | None
    names: dict[int, str]
    """The glyph name of each code that has one. `_unnamed_text(code, name)` answers where no name gives a text."""
    widths: list[float]
    """From `first_code` on, in `width_unit`s of text space. If there are none, `_unlisted_width(code)` answers."""
    first_code: int
    cid_widths: CidMetrics | None
    """A composite font has these instead. Unless `codes_are_cids`, `cid(code)` gives each code's CID."""
    codes_are_cids: bool
    default_width: float
    width_unit: float
    em: float
    """The em in text space, at a font size of 1. Only Type3 fonts choose their own."""
    def share_tables(self, other: FontTables) -> None: ...
    def describe(self, code: int) -> tuple[str, bool, float]:
        """A code's text, whether that is only a guess, and its width in text space."""

    def encoded_text(self, code: int) -> str:
        """A code's text by the font's encoding alone."""

    def width(self, code: int) -> float:
        """In ems."""
