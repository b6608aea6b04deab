"""What a font's name says of its part in a formula."""

import re
from functools import lru_cache

from pdfq.model import Font

_MATHS = (
    r"Math|--M-|^(?i:CM(?:MI|B?SY|EX)|MS[AB]M|EU[EFRS][XMB]|rsfs|bbm\d|bbold|dsrom|stmary|MnSymbol)"
    r"|^(?i:(?:r?n?[tp]x|New[TP]X)b?(?:mi|sy|ex)|r[tp]xr$)|^(?:R|BL)?MT2?(?:MI|SY|EX)|^zeu|^Euclid|^MT-?Extra"
)
# TeX's fonts file these letters under plain A to Z. The first match counts.
_LETTER_STYLES = (
    (r"(?i)MSBM|xb?syb|-Syb|bbold|bbm\d|dsrom|Blackboard|MT2H?B[BR]", "mathbb"),
    (r"(?i)EUF[MB]|Fraktur|xb?mia|^Kp--M-(?:Regular|Medium)$", "mathfrak"),
    (r"(?i)rsfs", "mathscr"),
    (
        r"(?i)CMB?SY|Math-?Symbols|xb?sys?\d*$|-Sy-|EUS[MB]|zeus|Calligraph|Math-Cal|MT2?SY|MathDesign.*Symbol",
        "mathcal",
    ),
    (r"(?i)CMMI|MathItalic|xb?mi|EUR[MB]|zeur|MT2?MI|Math-?Letters", "variable"),
)
_BOLD = r"(?i)CMMIB|CMBSY|xb(?:mi|sy)|EU[FRS]B|^Kp.*Medium|MT2?MIB"
_SANS = r"(?i)^(?:CM|SF|EC)SS|Sans|SanL|^Sf-|Helvet|Arial|xss"


@lru_cache(maxsize=1024)
def is_maths_font(name: str) -> bool:
    return re.search(_MATHS, name) is not None


@lru_cache(maxsize=1024)
def letter_style(font: Font) -> str:
    """The LaTeX command for the font's Latin letters, or "" for the italics that variables have anyway."""
    named = is_maths_font(font.name) and next(
        (style for name, style in _LETTER_STYLES if re.search(name, font.name)), ""
    )
    if named and named != "variable":
        return named
    if named or font.italic:
        return "boldsymbol" if is_bold(font) else ""
    if font.monospace:
        return "mathtt"
    return "mathbf" if is_bold(font) else "mathsf" if re.search(_SANS, font.name) else "mathrm"


def is_bold(font: Font) -> bool:
    return font.bold or re.search(_BOLD, font.name) is not None
