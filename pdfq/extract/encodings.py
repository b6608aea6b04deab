"""What the one-byte codes and glyph names of simple fonts stand for."""

import re
from functools import cache, lru_cache

from pdfminer.encodingdb import name2unicode
from pdfminer.glyphlist import glyphname2unicode
from pdfminer.latin_enc import ENCODING

from pdfq.extract.tex_names import BRACKET_PIECES, tex_character, without_size

SYMBOL = dict(
    enumerate(" !∀#∃%&∋()∗+,−./0123456789:;<=>?≅ΑΒΧΔΕΦΓΗΙϑΚΛΜΝΟΠΘΡΣΤΥςΩΞΨΖ[∴]⊥_‾αβχδεφγηιϕκλμνοπθρστυϖωξψζ{|}∼", 0x20)
) | dict(
    enumerate(
        "€ϒ′≤⁄∞ƒ♣♦♥♠↔←↑→↓°±″≥×∝∂•÷≠≡≈…⏐⎯↵ℵℑℜ℘⊗⊕∅∩∪⊃⊇⊄⊂⊆∈∉∠∇®©™∏√⋅¬∧∨⇔⇐⇑⇒⇓◊⟨®©™∑⎛⎜⎝⎡⎢⎣⎧⎨⎩⎪\uf8ff⟩∫⌠⎮⌡⎞⎟⎠⎤⎥⎦⎫⎬⎭", 0xA0
    )
)

# Unicode's Dingbats block follows this font's order, except for the signs that Unicode already had.
DINGBATS = (
    {code: chr(0x2700 + code - 0x20) for code in range(0x21, 0x7F)}
    | {code: chr(0x2768 + code - 0x80) for code in range(0x80, 0x8E)}
    | {code: chr(0x2760 + code - 0xA0) for code in range(0xA1, 0xFF)}
    | {code: chr(0x2460 + code - 0xAC) for code in range(0xAC, 0xB6)}
    | dict(zip(b" %*+Hlnstuw\xa8\xa9\xaa\xab\xd5\xd6\xd7", " ☎☛☞★●■▲▼◆◗♣♦♥♠→↔↕", strict=True))
)

# Where the glyph list gives a private-use character or a look-alike for a plain one.
VARIANT_SUFFIX = re.compile(r"(?<=[a-zA-Z])(?:small|oldstyle|superior|inferior|sans|serif)$")


@cache
def base_names(encoding: str) -> dict[int, str] | None:
    """The glyph names of one of PDF's Latin encodings."""
    column = {"StandardEncoding": 1, "MacRomanEncoding": 2, "WinAnsiEncoding": 3, "PDFDocEncoding": 4}.get(encoding)
    if column is None:
        return None
    names = {code: row[0] for row in ENCODING if isinstance(code := row[column], int)}
    if encoding == "WinAnsiEncoding":
        return dict.fromkeys(range(0x7F, 0xA0), "bullet") | names | {0xA0: "space", 0xAD: "hyphen"}
    if encoding == "MacRomanEncoding":
        return {code: f"uni{ord(bytes([code]).decode('mac_roman')):04X}" for code in range(0x80, 0x100)} | names
    return names


@lru_cache(maxsize=4096)
def name_to_text(name: str) -> str | None:
    text = BRACKET_PIECES.get(name) or glyphname2unicode.get(name)
    if text is not None:
        plain = VARIANT_SUFFIX.sub("", name) if "\ue000" <= text <= "\uf8ff" else name
        return text if plain == name else glyphname2unicode.get(plain, text)
    stem = without_size(name.partition(".")[0]) if "_" not in name else name
    try:
        return tex_character(stem) or name2unicode(stem) or None
    except (KeyError, ValueError):
        return None
