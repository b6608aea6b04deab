"""The orders in which well-known families of fonts keep their glyphs.

A font whose names and map say nothing, or say "m" for μ, often still has each glyph at its usual code.
"""

import string
from functools import lru_cache

from pdfq.extract.encodings import DINGBATS, SYMBOL
from pdfq.repair.audit.alphabet import BLACKBOARD, INDEX, plain, unstyled

Layout = dict[int, str]

_NONE = "\0"
_CAPITAL_GREEK = "ΓΔΘΛΞΠΣΥΦΨΩ"
_UPPER, _LOWER, _DIGITS = string.ascii_uppercase, string.ascii_lowercase, string.digits


def _layout(*parts: str, first: int = 0) -> Layout:
    return {code: text for code, text in enumerate("".join(parts), first) if text != _NONE}


WESTERN = _layout(bytes(range(0x21, 0x100)).decode("cp1252", "replace").replace("\ufffd", _NONE), first=0x21)
TEX_TEXT = _layout(
    *(_CAPITAL_GREEK, "ﬀﬁﬂﬃﬄıȷ`´ˇ˘¯˚¸ßæœøÆŒØ\0!”#$%&’()*+,-./", _DIGITS, ":;¡=¿?@"),
    *(_UPPER, "[“]ˆ˙‘", _LOWER, "–—˝˜¨"),
)
TEX_CORK = _layout(
    *('`´ˆ˜¨˝˚ˇ˘¯˙¸˛‚‹›“”„«»–—\0\0ıȷﬀﬁﬂﬃﬄ␣!"#$%&’()*+,-./', _DIGITS, ":;<=>?@", _UPPER, "[\\]^_‘", _LOWER, "{|}~-"),
    "ĂĄĆČĎĚĘĞĹĽŁŃŇŊŐŔŘŚŠŞŤŢŰŮŸŹŽŻĲİđ§ăąćčďěęğĺľłńňŋőŕřśšşťţűůÿźžżĳ¡¿£",
    "ÀÁÂÃÄÅÆÇÈÉÊËÌÍÎÏÐÑÒÓÔÕÖŒØÙÚÛÜÝÞ\0àáâãäåæçèéêëìíîïðñòóôõöœøùúûüýþß",
)
TEX_MATHS_ITALIC = _layout(
    *(_CAPITAL_GREEK, "αβγδϵζηθικλμνξπρστυϕχψωεϑϖϱςφ↼↽⇀⇁↪↩▷◁", _DIGITS, ".,</>⋆∂"),
    *(_UPPER, "♭♮♯⌣⌢ℓ", _LOWER, "ıȷ℘\u20d7"),
)
TEX_SYMBOLS = _layout(
    *("−·×∗÷⋄±∓⊕⊖⊗⊘⊙○∘•≍≡⊆⊇≤≥⪯⪰∼≈⊂⊃≪≫≺≻←→↑↓↔↗↘≃⇐⇒⇑⇓⇔↖↙∝′∞∈∋△▽\u0338↦∀∃¬∅ℜℑ⊤⊥ℵ", _UPPER),
    "∪∩⊎∧∨⊢⊣⌊⌋⌈⌉{}⟨⟩|‖↕⇕\\≀√∐∇∫⊔⊓⊑⊒§†‡¶♣◊♥♠",
)
TEX_EXTENSION = _layout(
    "()[]⌊⌋⌈⌉{}⟨⟩|‖/\\()()[]⌊⌋⌈⌉{}⟨⟩/\\()[]⌊⌋⌈⌉{}⟨⟩/\\/\\⎛⎞⎡⎤⎣⎦⎪⎪⎧⎫⎩⎭⎨⎬⎪⎪⎝⎠⎪⎪⟨⟩",
    "⊔⊔∮∮⊙⊙⊕⊕⊗⊗∑∏∫∪∩⊎∧∨∑∏∫∪∩⊎∧∨∐∐ˆˆˆ˜˜˜[]⌊⌋⌈⌉{}√√√√√⎪\0‖↑↓\0\0\0\0⇑⇓",
)
AMS_FIRST = _layout(
    "⊡⊞⊠□■▪◊◆↻↺⇌⇋⊟⊩⊪⊨↠↞⇇⇉⇈⇊↾⇂↿⇃↣↢⇆⇄↰↱⇝↭↫↬≗≿≳⪆⊸∴∵≑≜≾≲⪅⪕⪖⋞⋟≼≦⩽≶‵\0≓≒≽≧⩾≷",
    "⊏⊐▷◁⊵⊴★≬▼►◄\0\0△▲▽≖⋚⋛⪋⪌¥⇛⇚✓⊻⊼⩞∠∡∢∝⌣⌢⋐⋑⋓⋒⋏⋎⋋⋌⫅⫆≏≎⋘⋙⌜⌝®Ⓢ⋔∔∽⋍⌞⌟✠∁⊺⊚⊛⊝",
)
AMS_SECOND = _layout(
    "≨≩≰≱≮≯⊀⊁≨≩\0\0⪇⪈⋠⋡⋨⋩⋦⋧\0\0⪵⪶⪹⪺⪉⪊≁≇\0\0⊊⊋\0\0⫋⫌⫋⫌⊊⊋⊈⊉∦∤∤∦⊬⊮⊭⊯⋭⋬⋪⋫↚↛⇍⇏⇎↮⋇∅∄",
    *BLACKBOARD.values(),
    "ˆˆ˜˜\0Ⅎ⅁\0\0\0\0℧ð≂ℶℷℸ⋖⋗⋉⋊|‖\\∼≈≊⪸⪷↶↷ϝϰ𝕜ℏℏ϶",
)
WINGDINGS = dict(
    zip(b"(*lnoqsuv\x9f\xa1\xa7\xa8\xab\xd8\xdf\xe0\xe8\xfb\xfc\xfd\xfe", "☎✉•■□□◆◆❖•○■☐★➢←→➔✗✓☒☑", strict=True)
)

LAYOUTS = (
    *(WESTERN, TEX_TEXT, TEX_CORK, TEX_MATHS_ITALIC, TEX_SYMBOLS, TEX_EXTENSION),
    *(SYMBOL, AMS_FIRST, AMS_SECOND, WINGDINGS, DINGBATS),
)


@lru_cache(maxsize=256)
def _shapes_at(code: int) -> list[int | None]:
    texts = [layout.get(code, "") for layout in LAYOUTS]
    return [INDEX[text] if text in INDEX else INDEX.get(plain(text), INDEX.get(unstyled(text))) for text in texts]


def likeliest_layout(codes: list[int], shapes: list[set[int]]) -> tuple[Layout, tuple[bool, ...]]:
    """The one that most glyphs fit, and which of them do. `shapes` are those that each code's glyph may have."""
    by_glyph = [map(own.__contains__, _shapes_at(code)) for code, own in zip(codes, shapes, strict=True)]
    fits = list(zip(*by_glyph, strict=True))
    best = max(fits, key=sum)
    return LAYOUTS[fits.index(best)], best
