"""What a character in some font is to a formula: its LaTeX, its role and its style."""

import unicodedata
from functools import cache, lru_cache

from pdfq._fast.layout.formulas import atoms
from pdfq._fast.layout.formulas.atoms import Sign
from pdfq._fast.layout.formulas.glyphs import Typeface
from pdfq._fast.layout.readable import readable
from pdfq.layout.formulas.symbols import SAME_SIGNS, SYMBOLS
from pdfq.layout.formulas.typefaces import Traits, traits_of
from pdfq.model import Font

# Words in the Unicode name of a styled letter. The first match counts.
UNICODE_STYLES = (
    ("DOUBLE-STRUCK", "mathbb"),
    ("FRAKTUR", "mathfrak"),
    ("BLACK-LETTER", "mathfrak"),
    ("SCRIPT", "mathcal"),
    ("BOLD ITALIC", "boldsymbol"),
    ("BOLD", "mathbf"),
    ("MONOSPACE", "mathtt"),
    ("SANS-SERIF", "mathsf"),
)
UPRIGHT_STYLES = ("mathrm", "mathbf", "mathsf", "mathtt")
SHORT_LETTERS = "acegmnopqrsuvwxyzαγεϵηικμµνοπρστυφχωı"
DEEP_LETTERS = "gjpqyQβγζημµξρςφϕχψ"
PROSE_SIGNS = ".,;:!?@/()[]{}-–*•·∗†‡§%&#$_'’`°|\\"
"""These are no reason to think of a formula."""
FOOTNOTE_MARKS = "•∗†‡§¶"
SLIGHT_SIGNS = {".": (0.1, 0), ",": (0.1, 0.19), "−": (0.3, -0.2), "=": (0.38, -0.12), "∼": (0.38, -0.12)}
"""The heights and depths of signs that have much less ink than others."""
SYMBOL_FORMS = {(0x66, "φ"): "ϕ", (0x6A, "ϕ"): "φ"}
"""Unicode has since swapped the shapes of the two characters that the Symbol font's phis are known by."""
TEX_FORMS = {(0x1E, "φ"): "ϕ", (0x27, "ϕ"): "φ", (0x0F, "ε"): "ϵ", (0x22, "ϵ"): "ε", (0x0E, "°"): "∘"}
"""TeX's fonts agree on the codes of these signs, but not on which of two like characters each is."""
MEASURED_ROLES = (atoms.OPERATOR, atoms.RADICAL, atoms.ACCENT, atoms.PIECE, atoms.BRACE)
MAY_BE_LARGE = "()[]{}⟨⟩⌊⌋⌈⌉|‖/\\∪∩∧∨⊕⊗⊙⊎⊔↑↓⇑⇓~"


def typeface_of(font: Font) -> Typeface:
    return _typeface(traits_of(font.name, font.bold, font.italic, font.monospace), font.is_pooled)


@cache
def _typeface(traits: Traits, is_estimated: bool) -> Typeface:
    def sign(text: str, code: int) -> Sign:
        text = (TEX_FORMS if traits.is_maths else SYMBOL_FORMS).get((code, text), text)
        found = _sign(text, traits.style, traits.is_bold, traits.is_maths)
        return found.adrift() if traits.is_adrift else found

    slanted = traits._replace(style="boldsymbol" * traits.is_bold, may_be_italic=False)
    return Typeface(sign, is_estimated, _typeface(slanted, is_estimated) if traits.may_be_italic else None)


def sign_of(character: str) -> Sign:
    """For a sign that is put together from several glyphs."""
    return _sign(character, "mathrm", False, True)


@lru_cache(maxsize=4096)
def _sign(text: str, style: str, bold: bool, in_maths_font: bool) -> Sign:
    text = readable(text).strip().translate(SAME_SIGNS)
    if _is_styled(text):
        return _styled_letter(text)
    if text in SYMBOLS:
        return _symbol(text, bold, in_maths_font)
    if text.isalpha() or _is_syllable(text):
        return _letter(text, text, style, in_maths_font)
    if text.isdecimal() and text.isascii():
        return Sign(text, text, atoms.DIGIT, style if style in ("mathbf", "mathbb") else "", in_maths_font)
    return Sign(text, latex_of_text(text), atoms.SYMBOL, is_maths=_is_maths_sign(text))


def _is_styled(text: str) -> bool:
    return text not in SYMBOLS and len(text) == 1 and unicodedata.decomposition(text).startswith("<font>")


def _is_syllable(text: str) -> bool:
    """Letters with the vowel signs of India or Thailand, or such a sign alone."""
    return bool(text) and all("\u0900" <= c < "\u0f00" and unicodedata.category(c)[0] in "LM" for c in text)


def latex_of_text(text: str) -> str:
    """LaTeX that shows any text, and can do nothing else."""
    return " ".join(map(_escaped, text)) or "{}"


def _escaped(character: str) -> str:
    latex, role = SYMBOLS.get(character, ("", atoms.SYMBOL))
    if role in (atoms.ACCENT, atoms.BRACE):
        return f"\\{latex}{{}}"
    if latex:
        return "{< }" if latex == "<" else latex  # with a space after it, it opens no HTML tag
    if character.isascii() and character.isalnum():
        return character
    if _is_styled(character):
        sign = _styled_letter(character)
        return f"\\{sign.style}{{{sign.latex}}}" if sign.style else sign.latex
    parts = unicodedata.normalize("NFD", character)
    if parts[1:] == "\u0338" and parts[0] in SYMBOLS:
        return r"\not " + _escaped(parts[0])
    if character.isspace():
        return "\\;"
    shows = character.isprintable() and not unicodedata.combining(character)
    return f"\\text{{{character if shows else chr(0xFFFD)}}}"


def _is_maths_sign(text: str) -> bool:
    return len(text) == 1 and unicodedata.category(text) == "Sm"


def _extent(letters: str) -> dict[str, float]:
    return {"height": 0.46 if letters in SHORT_LETTERS else 0.68, "depth": 0.2 * (letters in DEEP_LETTERS)}


def _letter(text: str, plain: str, style: str, is_maths: bool) -> Sign:
    """Italics make a word from four letters on, as a product of variables is seldom that long."""
    latex = plain if plain.isascii() else f"\\text{{{plain}}}" if _is_syllable(plain) else latex_of_text(plain)
    if style in UPRIGHT_STYLES:
        shortest = 1 if unicodedata.east_asian_width(plain[0]) == "W" else 2 if style != "mathbf" else 3
        return Sign(
            plain, latex, atoms.LETTER, style, is_maths and style != "mathrm", shortest, False, **_extent(plain)
        )
    extent = _extent(plain) | ({"depth": 0.2} if plain == "f" else {})  # it has a tail in italics
    return Sign(text, latex, atoms.VARIABLE, style, is_maths, 0 if is_maths else 4, False, **extent)


def _styled_letter(text: str) -> Sign:
    """One whose style is part of its character, such as 𝐱 or ℝ."""
    name, plain = unicodedata.name(text), chr(int(unicodedata.decomposition(text).split()[1], 16))
    style = next((command for word, command in UNICODE_STYLES if word in name), "")
    if plain in SYMBOLS:
        return _symbol(plain, "BOLD" in name, True)
    if plain.isdecimal():
        return Sign(plain, plain, atoms.DIGIT, style)
    return _letter(text if style in ("mathbb", "mathfrak", "mathcal") else plain, plain, style, True)


def _symbol(text: str, bold: bool, in_maths_font: bool) -> Sign:
    latex, role = SYMBOLS[text]
    if role == atoms.VARIABLE:  # in a text font it may be part of a Greek word
        return Sign(text, latex, role, "boldsymbol" * bold, True, 0 if in_maths_font else 3, False, **_extent(text))
    is_maths = text not in FOOTNOTE_MARKS if in_maths_font else text not in PROSE_SIGNS and role != atoms.ACCENT
    stretches = role in MEASURED_ROLES or text in MAY_BE_LARGE
    height, depth = SLIGHT_SIGNS.get(text) or _usual_extent(role)
    return Sign(text, latex, role, "", is_maths, 0, stretches, height, depth)


def _usual_extent(role: int) -> tuple[float, float]:
    """For a glyph whose outline is not measured, or is not in the file."""
    if role == atoms.ACCENT:
        return 0.7, -0.53
    if role in (atoms.OPENER, atoms.CLOSER, atoms.BAR, atoms.PIECE, atoms.OPERATOR, atoms.RADICAL):
        return 0.75, 0.25
    return (0.53, 0.02) if role in (atoms.RELATION, atoms.BINARY) else (0.68, 0)
