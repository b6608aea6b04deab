"""The rules that need a font: what its map lacks, and what its outlines say."""

from pdfq.quality.rule import COUNT, FONT, SHARE, SPAN, Clause, Rule, at_least, at_most


class CidOnlyFont(Rule):
    """An Identity-H or Identity-V font that shows text and has no usable map to Unicode."""

    name = "cid_only_font"
    wrong = "unmapped"

    min_glyphs: int = at_least("unmapped", 1, COUNT)

    clauses = (Clause(FONT, ("min_glyphs",), "{unmapped} glyphs come from a font with no map to Unicode", "unmapped"),)


class NotAudited(Rule):
    """A font whose claims could not be checked against its outlines, because the audit failed on it."""

    name = "not_audited"

    min_characters: int = at_least("unaudited", 1, COUNT)

    clauses = (Clause(FONT, ("min_characters",), "{unaudited} characters were not audited: {audit_error}"),)


class GlyphMismatch(Rule):
    """Glyphs whose outlines show other characters than the font claims."""

    name = "glyph_mismatch"
    wrong = "disputed"

    max_agreement: float = at_most("agreement", -0.5, (-1.0, -0.01))
    min_font_share: float = at_least("disputed_share", 0.2, SHARE)

    _DISPUTED = "{disputed} of {characters} characters are drawn as something else"
    clauses = (
        Clause(SPAN, ("max_agreement",), _DISPUTED),
        Clause(FONT, ("max_agreement", "min_font_share"), _DISPUTED),
    )
