"""The ways in which a font's map to Unicode goes wrong.

Each is a function of how often every glyph's true text occurs. It returns what the glyphs that it changes will claim.
"""

import unicodedata
from collections import Counter
from collections.abc import Callable
from random import Random

from pdfq.errors import UsageError

Lie = Callable[[Counter[str], Random], dict[str, str]]

MISSING_MAP = "missing-map"
MINOR_FONT = "minor-font"
LIGATURE = "ligature"
LIGATURES = ("ffi", "ffl", "ff", "fi", "fl")

PRINTABLE_ASCII = range(0x21, 0x7F)
C1_CONTROLS = [code for code in range(0x80, 0xA0) if not chr(code).isspace()]
PRIVATE_USE = range(0xE000, 0xF900)
IDEOGRAPHS = range(0x4E00, 0x9FA6)
SHIFTS = [*range(-29, -2), *range(3, 30)]
CODE_PAGES = ("cp1252", "cp1250", "cp1251", "cp1253", "cp1255", "cp1256", "gbk", "shift_jis", "euc_kr")
SWAPPED_AMONG_COMMONEST = 12


class NothingToDamageError(UsageError):
    """The text has nothing that this kind of damage changes: no digits to permute, say.

    >>> from pdfq import damage
    >>> damage.text("no figures here", "digits")
    Traceback (most recent call last):
    pdfq.damage.kinds.NothingToDamageError: ...
    """


def _visible(counts: Counter[str]) -> list[str]:
    return sorted(text for text in counts if text.strip())


def _deranged(texts: list[str], rng: Random) -> dict[str, str]:
    """A random cycle, so that nothing keeps its place."""
    order = rng.sample(texts, len(texts))
    return dict(zip(order, order[1:] + order[:1], strict=True))


def _shifted(character: str, distance: int) -> str:
    if ord(character) in PRINTABLE_ASCII:
        return chr(PRINTABLE_ASCII[(ord(character) - PRINTABLE_ASCII.start + distance) % len(PRINTABLE_ASCII)])
    moved = chr((ord(character) + distance) % 0x110000)
    return moved if moved.isprintable() else character


def _shift(counts: Counter[str], rng: Random) -> dict[str, str]:
    distance = rng.choice(SHIFTS)
    return {text: "".join(_shifted(character, distance) for character in text) for text in _visible(counts)}


def _permutation(counts: Counter[str], rng: Random) -> dict[str, str]:
    return _deranged([text for text in _visible(counts) if text.isalpha()], rng)


def _swap(counts: Counter[str], rng: Random) -> dict[str, str]:
    letters = [text for text, _ in counts.most_common() if len(text) == 1 and text.isalpha()][:SWAPPED_AMONG_COMMONEST]
    return _deranged(rng.sample(letters, min(2, len(letters))), rng)


def _digits(counts: Counter[str], rng: Random) -> dict[str, str]:
    return _deranged(list("0123456789"), rng)


def _into(block: range | list[int]) -> Lie:
    def lie(counts: Counter[str], rng: Random) -> dict[str, str]:
        texts = _visible(counts)
        targets = rng.sample(block, min(len(texts), len(block)))
        return {text: chr(targets[index % len(targets)]) for index, text in enumerate(texts)}

    return lie


def _missing_map(counts: Counter[str], rng: Random) -> dict[str, str]:
    """As pdfminer and its users spell a glyph that has no text."""
    texts = sorted(text for text in counts if text not in "\r\n")
    rng.shuffle(texts)
    return {text: f"(cid:{code})" for code, text in enumerate(texts, 1)}


def _dollar(counts: Counter[str], rng: Random) -> dict[str, str]:
    return {" ": "$"}


def _ligature(counts: Counter[str], rng: Random) -> dict[str, str]:
    """Writers keep a ligature's first letter alone, or put the glyph's code in its place."""
    ligatures = [text for text in _visible(counts) if unicodedata.normalize("NFKC", text) in LIGATURES]
    stand_ins = rng.choice(["f", "WXYZ["])
    return {text: stand_ins[index % len(stand_ins)] for index, text in enumerate(ligatures)}


def _accents(counts: Counter[str], rng: Random) -> dict[str, str]:
    bases = {text: unicodedata.normalize("NFD", text) for text in _visible(counts) if len(text) == 1}
    return {text: parts[0] for text, parts in bases.items() if unicodedata.combining(parts[-1])}


def _code_page(counts: Counter[str], rng: Random) -> dict[str, str]:
    """Bytes in the code page that suits the text, read as Western."""
    texts = [text for text in _visible(counts) if not text.isascii()]
    legacy = max(CODE_PAGES, key=lambda page: sum(counts[text] for text in texts if text.encode(page, "ignore")))
    misread = "mac_roman" if legacy == "cp1252" else "latin-1"
    return {t: (t.encode(legacy, "ignore") or t.encode("utf-8", "surrogatepass")).decode(misread) for t in texts}


LIES: dict[str, Lie] = {
    "shift": _shift,
    "permutation": _permutation,
    "swap": _swap,
    "digits": _digits,
    MISSING_MAP: _missing_map,
    "private-use": _into(PRIVATE_USE),
    "c1": _into(C1_CONTROLS),
    "replacement": _into([0xFFFD]),
    "ideographs": _into(IDEOGRAPHS),
    "dollar": _dollar,
    LIGATURE: _ligature,
    "accents": _accents,
    "code-page": _code_page,
    MINOR_FONT: _shift,
}
KINDS = tuple(LIES)


def check_kind(kind: str) -> None:
    if kind not in LIES:
        raise UsageError(f"unknown kind of damage {kind!r}; the kinds are {', '.join(KINDS)}")


def false_claims(kind: str, counts: Counter[str], rng: Random) -> dict[str, str]:
    """The new claim of each text in `counts` that this kind of damage changes."""
    return {text: claim for text, claim in LIES[kind](counts, rng).items() if text in counts and claim != text}
