"""What a viewer draws for a font that is not embedded: the glyphs that its encoding names, whatever its map claims."""

from pdfq._fast.repair.evidence import GlyphEvidence
from pdfq.extract.encodings import base_names, name_to_text
from pdfq.extract.fonts import SYMBOLIC, PdfFont
from pdfq.repair.audit import alphabet
from pdfq.repair.audit.alphabet import INDEX
from pdfq.repair.audit.support import CONTRADICTED

STANDARD_FAMILIES = ("Helvetica", "Times", "Courier")
OTHER_CODE_PAGE = CONTRADICTED * 0.9
"""Support that puts a claim in question, and leaves the answer to the language."""


def encoded_texts(font: PdfFont, codes: list[int]) -> list[str]:
    """Empty where the encoding does not say."""
    standard = font.name.startswith(STANDARD_FAMILIES)
    if font.subtype.startswith("CID") or (font.flags & SYMBOLIC and not standard):
        return [""] * len(codes)
    builtin = (base_names("StandardEncoding") if standard else None) or {}
    return [name_to_text(font.glyph_names.get(code) or builtin.get(code, "")) or "" for code in codes]


def differs(claim: str, encoded: str) -> bool:
    if claim == encoded or not encoded or (claim.isspace() and encoded.isspace()):
        return False
    claim, encoded = alphabet.plain(claim), alphabet.plain(encoded)
    if claim.isalnum() or encoded.isalnum():
        return claim != encoded and INDEX.get(claim, -1) != INDEX.get(encoded)
    return not alphabet.look_alike(claim, encoded)


def look(font: PdfFont, codes: list[int], claims: list[str]) -> list[GlyphEvidence]:
    return [_glyph_evidence(claim, text) for claim, text in zip(claims, encoded_texts(font, codes), strict=True)]


def _glyph_evidence(claim: str, encoded: str) -> GlyphEvidence:
    if not encoded:
        return GlyphEvidence(claim, missing=True)
    if encoded.isspace():
        return GlyphEvidence(claim, blank=True)
    encoded = alphabet.plain(encoded)
    support = float(not differs(claim, encoded))
    if not support and claim.isalpha() and not claim.isascii() and not encoded.isascii():
        # Fonts for other code pages are declared Western, and where they are installed the map is right.
        return GlyphEvidence(claim, encoded, OTHER_CODE_PAGE)
    return GlyphEvidence(claim, encoded, support, table=encoded)
