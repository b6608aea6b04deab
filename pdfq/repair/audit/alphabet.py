"""The shapes that the glyph classifier knows, and the text that each may stand for."""

import string
import unicodedata
from functools import cache, lru_cache

SYMBOL = "<symbol>"
"""An icon or an ornament."""
RARE_SIGN = "<sign>"
"""A mathematical sign that has no class of its own."""
FOREIGN = "<foreign>"
"""A letter of a script that has no classes."""
IDEOGRAPH = "<ideograph>"
"""A Chinese character or a Korean syllable. A second model says which."""
UNNAMED = (SYMBOL, RARE_SIGN, FOREIGN, IDEOGRAPH)

UNDECODABLE = "\ufffd"
LONGEST_CLAIM = 8
EAST_ASIAN = "CJK"
"""One script for Chinese, Japanese and Korean, whose letters mix."""
_JUNK = ("Cc", "Co", "Cs", "Cn")


def _span(first: str, last: str) -> str:
    return "".join(map(chr, range(ord(first), ord(last) + 1)))


def _both_cases(letters: str) -> str:
    return letters + "".join(capital for capital in map(str.upper, letters) if len(capital) == 1)


ASCII = string.ascii_letters + string.digits + string.punctuation
WESTERN = _both_cases("àáâãäåæçèéêëìíîïñòóôõöøùúûüßœ")
ACCENTED = "İı" + _both_cases("ðýþÿāăąćĉċčďēėęěĝğġģĥħīįĵķĺļľłńņňōőŕřśŝşšţťūŭůűųŵŷźżžșțəơưǎǐǒǔ")
VIETNAMESE = _span("Ạ", "ỹ") + _both_cases("ĩũ") + "đ"
GREEK = _both_cases("αβγδεζηθικλμνξοπρστυφχψωάέήίόύώϊϋ") + "ςΐΰϕϑϵϖϱ"
CYRILLIC = _both_cases(_span("а", "я") + "ђѓєљњћќўџґғқңөүұҗ")
HEBREW = _span("א", "ת")
ARABIC = _span("ء", "غ") + _span("ـ", "ي") + "پچژکگیٹڈڑںھے،؛؟" + _span("٠", "٩") + "۴۵۶" + _span("\u064b", "\u0652")
KANA = _span("ぁ", "ん") + _span("ァ", "ヶ") + "ー々、。「」『』【】〈〉《》〔〕"
PUNCTUATION = "‘’“”„–—•·…«»‹›¡¿§¶†‡©®™°€£¥¢±×÷ªº¹²³½¼¾‰№¤¦※"
UNITS = "₹₽₩₪₫₱₺₴₦℃℉⅓⅔⅛⅜⅝⅞"
ACCENTS = "´¨ˆ˜¯ˇ˘˙˚˝¸˛\u20d7"
OPERATORS = "−∓∗∘⋆⋄⋯∩∪∧∨⊓⊔⊎⊕⊖⊗⊘⊙⊞⊠⋈⋉⋊≀¬√∂∇∫∮∑∏∐∬∭⊛⊟⊡⋮⋱"
RELATIONS = "≤≥⩽⩾≦≧≲≳≪≫≠≈≡∼≃≅≍≐≜∝≺≻⪯⪰∈∉∋⊂⊃⊆⊇⊊⊏⊐⊑⊒⊢⊣⊨⊩⊥⊤‖∤≔≟≒≢≁≮≯≰≱≶≷≾≿⊄⊈⊋∌⊴⊵⊬⊭⊸⋘⋙∦"
ARROWS = "→←↑↓↔↕↗↘↙↖⇒⇐⇑⇓⇔↦↪↩⇀⇌⇄⇝↠↼⇋⇆⇉↣↾⇕⇏↛"
OTHER_MATHS = "′″∞∀∃∅∠∴∵∄∡ℓ℘ℵℏȷ♭♮♯"
BRACKETS = "⟨⟩⌊⌋⌈⌉⟦⟧"
BRACKET_PIECES = "⎛⎝⎞⎠⎡⎣⎤⎦⎧⎨⎩⎫⎬⎭⎪⌠⌡"
BLACKBOARD = dict(zip(string.ascii_uppercase, "𝔸𝔹ℂ𝔻𝔼𝔽𝔾ℍ𝕀𝕁𝕂𝕃𝕄ℕ𝕆ℙℚℝ𝕊𝕋𝕌𝕍𝕎𝕏𝕐ℤ", strict=True))
"""Script and Fraktur letters need no classes: they are examples of the plain letters."""
MATHS = OPERATORS + RELATIONS + ARROWS + OTHER_MATHS + BRACKETS + BRACKET_PIECES + "".join(BLACKBOARD.values())
PICTOGRAPHS = "■□○◆◊▲▼►◄△▽▷◁★☆✦✓✗☐☑☒♠♣♥➢➔❖✉☎"
SMALL_CAPITALS = dict(zip("ABDEFGHIJKLMNPQRTUY", "ᴀʙᴅᴇꜰɢʜɪᴊᴋʟᴍɴᴘꞯʀᴛᴜʏ", strict=True))
"""The rest are drawn like their lower case."""
LIGATURES = ("fi", "fl", "ff", "ffi", "ffl", "ft", "fj", "ti", "tt", "tf", "tti", "Th", "st", "ct")
ARABIC_LIGATURES = (
    *("لا", "لأ", "لإ", "لآ", "الله", "لي", "لى", "في", "بي", "تي", "ني"),
    *(first + second for first in "بتنيلم" for second in "جحخم"),
    *("لمج", "لمح", "لمخ", "بر", "تر", "ير", "بن", "تن", "ين"),
)

# Characters that are drawn alike, and so share the class of the first. Only their neighbours tell them apart.
TWINS = (
    *("AАΑ", "BВΒ", "CС", "EЕΕ", "HНΗ", "IІΙ", "JЈ", "KКΚ", "MМΜ", "NΝ", "OОΟ", "PРΡ", "SЅ", "TТΤ", "XХΧ", "YΥҮ", "ZΖ"),
    *("aа", "cс", "eе", "iі", "jј", "oоο", "pр", "sѕ", "xх", "yу", "hһ", "ëё", "ËЁ", "ïї", "ÏЇΪ", "óό", "ŸΫ", "ÐĐ"),
    *("ΓГ", "ΠП", "ΦФ", "əә", "ƏӘ", *("٠۰", "١۱", "٢۲", "٣۳", "٧۷", "٨۸", "٩۹")),
)
SHARED_LETTERS = frozenset("".join(TWINS) + "bвhнkкmмtт")
"""They do not show their script."""
CONFUSABLE = tuple(map(set, ("lI1", "0O", "0o", "3зЗ", "6б", "yУ", "кk", "vν", "áά", "íί", "Σ∑", "Π∏", "|ן", "يى")))
"""Some typefaces draw these alike."""
# Other names for a shape. A font may claim them; a repair never writes them.
ALIASES = {
    "-": "\u00ad‐‑",
    "–": "‒",
    "—": "―─",
    "·": "⋅∙・･‧",
    "•": "●",
    "μ": "µ",
    "f": "ƒ",
    "Δ": "∆",
    "Ω": "\u2126",
    "'": "ʹ",
    "’": "ʼ",
    ",": "‚",
    "⟨": "\u2329",
    "⟩": "\u232a",
    "/": "⁄∕\u0338",
    "\\": "∖",
    "‖": "∥",
    "⎪": "⎜⎟⎢⎥⎮⏐",
    "∪": "⋃",
    "∩": "⋂",
    "∧": "⋀",
    "∨": "⋁",
    "⊕": "⨁",
    "⊗": "⨂",
    "⊥": "⟂",
    "⪯": "≼",
    "⪰": "≽",
    "→": "⟶",
    "←": "⟵",
    "⇒": "⟹",
    "⇔": "⟺",
    "◊": "◇♢",
    "♥": "♡",
    "◄": "◀",
    "▷": "⊳",
    "◁": "⊲",
    "✗": "✘",
    "|": "∣│",
    "~": "〜",
    "○": "◯",
    "∘": "◦",
    "■": "▪∎",
    "∈": "∊",
    "∋": "∍",
    ":": "∶",
    "⊢": "⊦",
    "⊨": "⊧",
    "◆": "♦",
    "►": "▶",
    "✓": "✔",
}

_SHARED = {twin: twins[0] for twins in TWINS for twin in twins[1:]}
_SHARED |= {alias: shape for shape, aliases in ALIASES.items() for alias in aliases}
_CHARACTERS = ASCII + WESTERN + ACCENTED + VIETNAMESE + GREEK + CYRILLIC + HEBREW + ARABIC + KANA + PUNCTUATION
_CHARACTERS += UNITS + ACCENTS + MATHS + PICTOGRAPHS

SHAPES = (
    *dict.fromkeys(_SHARED.get(character, character) for character in _CHARACTERS + "ÐŸ"),
    *SMALL_CAPITALS.values(),
    *LIGATURES,
    *ARABIC_LIGATURES,
    *UNNAMED,
)
INDEX = {shape: index for index, shape in enumerate(SHAPES)}
INDEX |= {character: INDEX[shape] for character, shape in _SHARED.items()}

# Shapes that fonts put in each other's place, or that differ by too little for a claim to be called false.
GREEK_FORMS = {letter: forms for forms in map(frozenset, ("φϕ", "θϑ", "εϵ", "ρϱ")) for letter in forms}
_INTERCHANGEABLE = (
    *(
        "-–—−_¯ー",
        "'’‘`´′",
        '"”“„˝¨″',
        "·•˙■◆٠",
        ".٠",
        "°º˚∘○。",
        "^ˆ",
        "~˜∼",
        "lI|ɪ",
        "ıɪι",
        "<‹〈",
        ">›〉",
        "«《",
        "»》",
    ),
    *(
        "⟨〈",
        "⟩〉",
        "0Oo",
        "0Ø",
        "*∗⋆★",
        "1¹",
        "2²",
        "3³",
        "aª",
        "φϕф",
        "θϑө",
        "εϵє",
        "ρϱ",
        "şș",
        "ţț",
        "ŞȘ",
        "ŢȚ",
        "□☐ロ",
    ),
    *(
        "кκᴋ",
        "кk",
        "вʙ",
        "нʜ",
        "мᴍ",
        "тᴛτ",
        "пπ",
        "ßβ",
        "ğǧ",
        "ăǎ",
        "ŭǔ",
        "يیى",
        "كک",
        "هھ",
        ",、¸",
        "(〔[",
        ")〕]",
        "△Δ▲",
    ),
    *(
        "vν",
        "Σ∑",
        "Π∏",
        "≤⩽≦",
        "≥⩾≧",
        "|⎪",
        "⌈⎡",
        "⌉⎤",
        "⌊⎣",
        "⌋⎦",
        "⋄◊◆",
        "→➔\u20d7",
        "…⋯",
        "▷►➢",
        "◁◄",
        "∇▽",
        "▽▼",
        "★☆",
    ),
)


@lru_cache(maxsize=4096)
def is_alphanumeric(text: str) -> bool:
    """Unicode counts some accents as letters."""
    return text.isalnum() and text not in ACCENTS


def is_ideograph(text: str) -> bool:
    return len(text) == 1 and ("\u4e00" <= text <= "\u9fff" or "\uac00" <= text <= "\ud7a3")


@lru_cache(maxsize=4096)
def plain(text: str) -> str:
    """Without ligature, width and presentation forms. Mathematical alphabets stay: they are drawn differently."""
    if text in INDEX or len(text) > LONGEST_CLAIM or "\u2100" <= text < "\u2500" or text >= "\U00010000":
        return text
    if "\ufe10" <= text < "\ufe50":  # turned for vertical writing
        return text
    normal = unicodedata.normalize("NFKC", text)
    return normal if len(text) == 1 or len(normal) == 1 or normal in INDEX else text


def shapes_for(text: str) -> list[int]:
    """The shapes that a font may honestly draw for this text. Empty if the classifier does not know it."""
    return _shapes_for(text) if text in INDEX else []


@cache
def _shapes_for(text: str) -> list[int]:
    forms = {text, text[::-1] if text in ARABIC_LIGATURES else text}
    # Capitals stand in for lower case in display faces, and small capitals for either.
    capital = SHAPES[INDEX.get(text.upper(), INDEX[text])]
    forms |= {capital, SMALL_CAPITALS.get(capital, capital)}
    forms.add(BLACKBOARD.get(text, text))
    if capital in "COSVWXZ":
        forms.add(capital.lower())
    if text in "()[]{}<>«»":
        # Right-to-left text mirrors its brackets.
        forms.add(")(][}{><»«"["()[]{}<>«»".index(text)])
    if len(shape := SHAPES[INDEX[text]]) == 1:
        forms.update(*[group for group in _INTERCHANGEABLE if shape in group])
    return sorted({INDEX[form] for form in forms if form in INDEX})


_READINGS = {twins[0]: tuple(twins) for twins in TWINS}
_READINGS |= {small: (capital.lower(),) for capital, small in SMALL_CAPITALS.items()}
# These have shapes of their own, but in many typefaces, or in some joining forms, they are drawn alike.
_READINGS |= {shape: (texts[0], texts[1]) for texts in ("bвʙ", "hнʜ", "kкᴋ", "mмᴍ") for shape in texts[1:]}
_READINGS |= {"п": ("п", "π"), "ℵ": ("ℵ", "א")}
_READINGS |= {"ᴛ": ("t", "т")}  # but an italic т is drawn like an m
_READINGS |= {shape: tuple(texts) for texts in ("كک", "هھ", "へヘ", "べベ", "ぺペ") for shape in texts}
_READINGS |= {"ي": ("ي", "ی"), "ى": ("ى", "ی"), "ی": ("ی", "ي", "ى")}


def readings(shape: str) -> tuple[str, ...]:
    """The texts that a repair may write for a shape."""
    return _READINGS.get(shape, (shape,))


@lru_cache(maxsize=4096)
def look_alike(text: str, other: str) -> bool:
    """Whether a reader would take one for the other."""
    return text == other or INDEX.get(other) in shapes_for(text) or INDEX.get(text) in shapes_for(other)


@lru_cache(maxsize=4096)
def is_junk(text: str) -> bool:
    """Whether a claim is no text at all: undecodable, private use, a control or unassigned."""
    return not text.isspace() and any(c == UNDECODABLE or unicodedata.category(c) in _JUNK for c in text)


@lru_cache(maxsize=4096)
def script_of(text: str) -> str:
    """From the first word of a letter's Unicode name. Empty for signs, mathematical letters and shared digits."""
    if "\u0600" <= text < "\u0700":
        return "ARABIC"
    if "\u3001" <= text < "\u3100" or "\u3400" <= text < "\u4dc0" or is_ideograph(text):
        return EAST_ASIAN
    if not text[:1].isalpha() or "\u2100" <= text < "\u2150" or "\U0001d400" <= text < "\U0001d800":
        return ""
    script = unicodedata.name(text[0], "").partition(" ")[0]
    return script if script not in ("FEMININE", "MASCULINE", "CARON", "MODIFIER", "MICRO") else ""


def base_of(text: str) -> str:
    """`x` for `𝑥`, and `α` for `ἄ`."""
    return unicodedata.normalize("NFKD", text)[:1]


def unstyled(text: str) -> str:
    """`R` for `ℜ`, `ℛ` and `ℝ`. Any text that is no mathematical letter stays as it is."""
    return base_of(text) if len(text) == 1 and unicodedata.decomposition(text).startswith("<font>") else text


def is_variant(text: str) -> bool:
    """Whether an unknown character may well be drawn as a known one: `𝑥`, `ἄ`, or a cluster of several."""
    return len(text) != 1 or base_of(text) in INDEX or unicodedata.combining(text) != 0
