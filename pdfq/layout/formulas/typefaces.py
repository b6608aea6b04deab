"""What a font's name says of its part in a formula."""

import re
from functools import lru_cache
from typing import NamedTuple

_STARTS_MATHS = re.compile(
    r"(?i:CM(?:MI|B?SY|EX)|MS[AB]M|EU[EFRS][XMB]|rsfs|bbm\d|bbold|dsrom|stmary|MnSymbol)"
    r"|(?i:(?:r?n?[tp]x|New[TP]X)b?(?:mi|sy|ex)|r[tp]xr$)|(?:R|BL)?MT2?(?:MI|SY|EX)|zeu|Euclid|MT-?Extra"
).match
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
_TELLING = r"[a-z]{4}|^(?i:CM|SF|EC|LM|Type3)"


def is_maths_font(name: str) -> bool:
    return "Math" in name or "--M-" in name or _STARTS_MATHS(name) is not None


class Traits(NamedTuple):
    style: str
    """The LaTeX command for the font's Latin letters, or "" for the italics that variables have anyway."""
    is_bold: bool
    is_maths: bool
    is_adrift: bool
    """LibreOffice may set the signs of its own font a little above the line."""
    may_be_italic: bool
    """Whether its name is a mere code, as those of many journals' fonts are, so that only its outlines can tell."""


@lru_cache(maxsize=1024)
def traits_of(name: str, bold: bool, italic: bool, monospace: bool) -> Traits:
    is_maths = is_maths_font(name)
    bold = bold or re.search(_BOLD, name) is not None
    named = next((style for pattern, style in _LETTER_STYLES if re.search(pattern, name)), "") if is_maths else ""
    if named and named != "variable":
        style = named
    elif named or italic:
        style = "boldsymbol" * bold
    else:
        style = "mathtt" if monospace else "mathbf" if bold else "mathsf" if re.search(_SANS, name) else "mathrm"
    is_code = style in ("mathrm", "mathbf") and not re.search(_TELLING, name)
    return Traits(style, bold, is_maths, name in ("OpenSymbol", "StarSymbol"), is_code)
