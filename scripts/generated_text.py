"""Prose, figures and formulae for generated documents."""

import gettext
import re
import string
from collections import defaultdict

from pdfq.repair.audit import alphabet
from tests.prose import PROSE

PACKAGES = ["python3-django", "fortunes", *(f"fortunes-{tag}" for tag in ("cs", "de", "es", "it", "pl", "ru"))]
TRANSLATIONS = "fr pt nl sv tr ro hu lt vi el uk bg kk he ar fa ur zh_Hans zh_Hant ja ko hy ka th hi ta"
RIGHT_TO_LEFT = ("he", "ar", "fa", "ur")
WITHOUT_CLASSES = ("hy", "ka", "th", "hi", "ta")
EAST_ASIAN = ("zh_Hans", "zh_Hant", "ja", "ko")

GREEK = "αααβββγγδδεϵζηθθικλλμμμμνξπρσστττυφϕχψωΓΔΔΘΛΠΣΦΨΩ"
OPERATORS = "++−−−××·±/∗" * 4 + "∓∘⋆⋄÷∩∪∧∨⊓⊔⊎⊕⊖⊗⊙⊛⊡⋈\\"
RELATIONS = "===<<>>≤≥≈∼→∈" * 5 + alphabet.RELATIONS + alphabet.ARROWS + "|:"
CONSTANTS = "∞∞∞∅⊥⊤ℓ℘ℵℏ…⋯⋮⋱ℝℕℤℂℚ𝔼ℙℜℑ□♯∄∵"
UNCLASSED = "⋚≬⋔↬≗⋐≉⊻⨀⨄⊪⪅⪆≨⊀⋉↺↰⇈⊚≑≎⋍⋖⪕⫅∔⊼≊↭⇚⋞"
# Each letter of a pattern is a kind of character: see `formula`.
PATTERNS = (
    *(
        "n μm",
        "n μg/l",
        "n μL",
        "n°C",
        "n °C",
        "n°",
        "n ± n",
        "n±n",
        "−n",
        "(−n,",
        "n × n",
        "n×n",
        "n′",
        "n″",
        "n–n",
        "∼n",
        "n¤",
        "¤n",
    ),
    *(
        "(x=n)",
        "X<n",
        "x r n",
        "x r n",
        "x r y",
        "g",
        "g",
        "g",
        "g r n",
        "g-w",
        "W-g",
        "gx",
        "g(x)",
        "x(g, y)",
        "x′",
        "X",
    ),
    *(
        "x o y",
        "x o g r y",
        "xoy",
        "x",
        "x",
        "X r X",
        "[x, y]",
        "{x, y}",
        "⟨x, y⟩",
        "⌊x⌋",
        "⌈x/y⌉",
        "|x|",
        "‖x‖",
        "⟦x⟧",
    ),
    *(
        "x r c",
        "c",
        "∀x",
        "∃y",
        "¬X",
        "∂x",
        "∇x",
        "√x",
        "∑ x",
        "∏ x",
        "∫ x",
        "∮",
        "x u y",
        "W†",
        "W‡",
        "W∗",
        "© n",
        "W®",
    ),
    *("x;", "x.", "§n", "• W", "p p", "ˆx", "˜x", "¯x", "x \u0338= y"),
)


CROWDED_PATTERNS = (
    *("xry", "xrw", "xrw", "xrn", "wrx", "xoy", "xon", "xoyrn", "gxry", "[x]o[y]", "(x)o(y)", "x∘y", "[x]∘", "x∈w"),
    *(
        "wd",
        "wd.",
        "Wd,",
        "xd",
        "gd",
        "wg",
        "Wg,",
        "n/gd)",
        "g).",
        "e",
        "ed",
        "e(x)",
        "xe",
        "•W",
        "•W",
        "X.",
        "X",
        "xc",
    ),
)
"""As in subscripts and limits, where nothing is spaced."""


def read_prose(folder):
    """Words in their order, by language."""
    words = defaultdict(list)
    for package in PACKAGES[1:]:
        for path in sorted((folder / package).glob("usr/share/games/fortunes/**/*")):
            if (
                path.is_file()
                and not path.is_symlink()
                and not path.suffix
                and not re.search("off|art", str(path)[-20:])
            ):
                words[package.partition("-")[2] or "en"] += path.read_text("utf-8", "ignore").split()[:8000]
    for tag in TRANSLATIONS.split():
        for path in sorted((folder / PACKAGES[0]).rglob(f"locale/{tag}/LC_MESSAGES/django.mo")):
            with path.open("rb") as file:
                messages = gettext.GNUTranslations(file)._catalog
            words[tag] += " ".join(text for key, text in messages.items() if key).split()
    for tag, text in PROSE.items():
        words[tag.replace("zh", "zh_Hans")] += text.split()
    return {tag: [word for word in all_ if not re.search("[%<>{}_\0-\x1f]", word)] for tag, all_ in words.items()}


def number(rng):
    digits = "".join(rng.choices(string.digits, k=rng.randint(1, 4)))
    return rng.choice([digits, digits, f"0.{digits}", f"{digits}.{rng.randrange(10)}", str(rng.randint(1900, 2030))])


def oddity(rng):
    """What no language model knows: a figure, an acronym, a code, an address."""
    letters = "".join(rng.choices(string.ascii_uppercase, k=rng.randint(1, 5)))
    code = "".join(rng.choices(string.ascii_letters + string.digits, k=rng.randint(2, 8)))
    a, b, sign = number(rng), number(rng), rng.choice(string.punctuation + "€£§°±×½™•–—")
    return rng.choice(
        [
            a,
            a,
            a,
            letters,
            f"({letters})",
            code,
            f"{a}/{b}",
            f"{letters[0]}/{code[0]}",
            f"{code}/{letters}",
            f"[{a}]",
            f"{a}%",
            f"{a}–{b}",
            sign,
            f"“{code}”",
        ]
    )


def formula(rng, word, patterns):
    """Pairs of a role and a character. Each role is set in a font of its own, or in the text's."""
    choices = {
        "x": ("variable", string.ascii_lowercase),
        "y": ("variable", string.ascii_lowercase),
        "X": (rng.choice(["variable", "variable", "script"]), string.ascii_uppercase),
        "d": ("variable", "0001122" + string.digits),
        "e": ("variable", "ℓ"),
        "g": ("greek", GREEK),
        "o": ("sign", OPERATORS),
        "r": ("sign", RELATIONS),
        "¤": ("sign", alphabet.UNITS + "€€€€£¥‰½"),
        "c": ("sign", CONSTANTS),
        "u": ("sign", UNCLASSED + RELATIONS[:60]),
        "p": ("large", alphabet.BRACKET_PIECES + "()[]{}()[]√|‖⟨⟩∑∏∫⋃"),
    }
    pattern, pairs = rng.choice(patterns), []
    for place, symbol in enumerate(pattern):
        if symbol in "nwW":
            pairs += [("text", character) for character in (number(rng) if symbol == "n" else word)]
        elif symbol in choices and "μ" not in pattern[:place]:
            role, characters = choices[symbol]
            pairs.append((role, rng.choice(characters)))
        elif symbol.isalpha() or symbol in " -":
            pairs.append(("greek" if symbol == "μ" else "text", symbol))
        else:
            pairs.append(
                ("large" if symbol in "∑∏∫∮" else "text" if symbol == "." and rng.random() < 0.5 else "sign", symbol)
            )
    return pairs
