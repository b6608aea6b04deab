"""Rebuild pdfq/language/data/languages.bin, on Debian with the package tesseract-ocr installed.

    python -m scripts.build_language_model FOLDER

The source packages are unpacked into FOLDER if it does not exist yet. pdfq/language/data/NOTICE credits them.
"""

import re
import sys
import unicodedata
from collections import Counter
from collections.abc import Container
from dataclasses import dataclass
from functools import cache
from pathlib import Path

import numpy as np

from pdfq._fast.language.ngrams import SCRIPTS, STEPS_PER_BIT, Shape
from pdfq.arrays import write_arrays
from pdfq.language import model
from scripts.language_sources import Sources, fetch, word_lists

PLANE = 0x10000
BOUNDARY, RARE = 0, 1  # the classes before a language's own letters
MAX_CLASSES = 40
MAX_SYLLABIC_CLASSES = 50  # these scripts have more letters in daily use
OWN_CLASS_SHARE = 0.002  # a letter rarer than this shares the class of its base letter, or RARE
EFFECTIVE_LETTERS = 150_000  # the sources are narrower than their size suggests, so they are smoothed as if smaller
DAMPING = 0.8  # of word counts, since messages harp on a few words
UNSEEN_BITS = 19.0
GENERIC_UNSEEN_BITS = 13.0
GENERIC_BLEND = (0.65, 0.25, 0.1)  # trigrams, pairs and letters: an unknown language has clusters of its own
GENERIC_SCRIPTS = ("Latn", "Cyrl", "Arab")
MIN_GENERIC_WORDS = 150

# By the first word of a letter's name in Unicode, in the order of SCRIPTS.
_SCRIPT_WORDS = """? LATIN CYRILLIC GREEK ARABIC HEBREW CJK DEVANAGARI BENGALI TAMIL TELUGU KANNADA THAI
    GURMUKHI GUJARATI ORIYA MALAYALAM SINHALA LAO KHMER ARMENIAN GEORGIAN"""
_SCRIPT_NAMES = dict(zip(_SCRIPT_WORDS.split(), SCRIPTS, strict=True))
_SCRIPT_NAMES |= dict.fromkeys(("HIRAGANA", "KATAKANA", "KATAKANA-HIRAGANA", "HANGUL", "IDEOGRAPHIC"), "Hani")
_ALPHABETS = ("Zzzz", "Latn", "Cyrl", "Grek", "Arab", "Hebr", "Armn", "Geor")  # in these a mark is not a letter
# Letters that Unicode does not derive from the letter that they behave like.
_LIKE = dict(zip("ıßæœðþŋəǝɛɔɣɩʊʋʒʃɲɑіїєґәөүұһӕӧ", "isaodtneeeogiuvzsnaииегаоуухао", strict=True))
# The two levels of each national standard, as first and last code: characters in daily use, then rarer ones.
_STANDARDS = {
    "gb2312": ((0xB0A1, 0xD7F9), (0xD8A1, 0xF7FE)),
    "big5": ((0xA440, 0xC67E), (0xC940, 0xF9D5)),
    "euc_jp": ((0xB0A1, 0xCFD3), (0xD0A1, 0xF4A6)),
    "euc_kr": ((0xB0A1, 0xC8FE), (0xCAA1, 0xFDFE)),
}
_OWN_STANDARD = {"zh-Hans": "gb2312", "zh-Hant": "big5", "ja": "euc_jp", "ko": "euc_kr"}
OWN_LEVEL_BITS, OTHER_LEVEL_BITS, UNLISTED_BITS = (15.0, 19.0), (18.0, 21.0), 24.0

Words = dict[str, float]


def fold(character: str) -> str:
    """One lower-case letter for each of its variants: capital, ligature, full-width or joining form."""
    plain = unicodedata.normalize("NFKC", character).strip()
    return plain.lower()[0] if character.isalpha() and plain and ord(plain[0]) < PLANE else character


def script_of(character: str) -> str:
    return _SCRIPT_NAMES.get(unicodedata.name(fold(character), "?").split()[0], "Zzzz")


def shape_of(character: str) -> int:
    category = unicodedata.category(character)
    if character in "\t\n\r" or category[0] == "Z":
        return Shape.SPACE
    if character in "'’‘-‐‑ʼʻʹˈꞌꞋ·׳״\xad":
        return Shape.JOINER
    if category == "Cf" or character == "ـ" or (category[0] == "M" and script_of(character) in _ALPHABETS):
        return Shape.MARK
    if category[0] in "LM" and character not in "ªºµˆˇ":
        cased = unicodedata.category(fold(character)) == "Ll"
        return Shape.CASELESS if not cased else Shape.LOWER if category in ("Ll", "Lm") else Shape.UPPER
    if category == "Nd":
        return Shape.DIGIT
    if character in ".,;:!?…。，、；：！？．،؛؟।":
        return Shape.STOP
    if character in '"“”„«»()/%&–—（）「」『』《》・°':
        return Shape.PUNCTUATION
    return Shape.CONTROL if category[0] == "C" or character == "\ufffd" else Shape.SYMBOL


SHAPES = np.array([shape_of(chr(code)) for code in range(PLANE)], np.uint8)
IS_LETTER = np.isin(SHAPES, [Shape.LOWER, Shape.UPPER, Shape.CASELESS])
FOLDED = np.array([ord(fold(chr(code))) for code in range(PLANE)])
SCRIPT = np.where(IS_LETTER, [SCRIPTS.index(script_of(chr(code))) for code in range(PLANE)], 0).astype(np.uint8)


def base_of(letter: str) -> str:
    """The letter without its accents, hooks or bars."""
    letter = unicodedata.normalize("NFD", letter)[0]
    try:
        letter = unicodedata.lookup(unicodedata.name(letter).split(" WITH ")[0].removesuffix(" BAR"))
    except (KeyError, ValueError):
        return letter
    return _LIKE.get(letter, letter)


def words_of(text: str, script: str) -> Counter[str]:
    """The words of one script, folded."""
    codes = np.frombuffer(unicodedata.normalize("NFC", text).encode("utf-32-le"), "<u4").clip(max=PLANE - 1)
    codes = codes[SHAPES[codes] != Shape.MARK]
    codes = np.where(SCRIPT[codes] == SCRIPTS.index(script), FOLDED[codes], ord(" "))
    return Counter(codes.astype("<u4").tobytes().decode("utf-32-le").split())


def mix(parts: list[tuple[Words, float]]) -> Words:
    """Word weights in which each part holds its given share of the letters."""
    mixed: Counter[str] = Counter()
    total = sum(share for words, share in parts if words)
    for words, share in parts:
        letters = sum((len(word) + 1) * weight for word, weight in words.items())
        mixed.update({word: weight * share / total / letters for word, weight in words.items()})
    return mixed


def read_language(sources: Sources, tag: str, script: str, word_list: str, english: Container[str]) -> Words:
    def damped(text: str) -> Words:
        return {word: count**DAMPING for word, count in words_of(text, script).items()}

    sentences, names = damped(sources.sentences(tag)), damped(sources.names(tag))
    listed: Words = {}
    if word_list:
        # Capitalised entries are mostly names and abbreviations, except in German; and short words are commoner.
        entries = sources.word_list(word_list)
        entries = re.sub(r"(?m)^.[A-Z].*" if tag == "de" else r"(?m)^.*[A-ZА-ЯΑ-Ω].*", "", entries)
        listed = {word: 1 / max(len(word), 4) for word in words_of(entries, script) if word not in english}
    if script != "Hani":  # a lone letter in a list is a unit or an initial, and no word
        names, listed = ({word: weight for word, weight in part.items() if len(word) > 1} for part in (names, listed))
    if tag == "en":  # messages never speak of themselves
        sentences["i"] = sentences["a"] / 2
    return mix([(sentences, 0.5 * min(1, len(sentences) / 3000)), (names, 0.15), (listed, 0.35)])


def read_generic(sources: Sources, script: str, known: list[Words]) -> Words:
    """All the languages of a script together, with the many that only CLDR has: the model for unknown ones."""
    others = []
    for tag in sorted(set(sources.cldr_languages()) - set(word_lists()) - {"root"}):
        text = sources.names(tag)
        words = words_of(text, script)
        if len(words) >= MIN_GENERIC_WORDS and words.total() > len(text.split()) / 3:
            others.append({word: count**DAMPING for word, count in words.items() if len(word) > 3})
    return mix([(words, 1.0) for words in known] + [(words, 0.5) for words in others])


@cache
def standard_level(codec: str, level: int) -> list[int]:
    first, last = _STANDARDS[codec][level]
    texts = (code.to_bytes(2).decode(codec, "ignore") for code in range(first, last + 1))
    return [ord(text) for text in texts if len(text) == 1 and ord(text) >= 0x3400]


def floor_bits(tag: str, script: str) -> np.ndarray:
    """What each letter costs at most, however seldom the sources have it."""
    if script != "Hani":
        return np.full(PLANE, GENERIC_UNSEEN_BITS if tag.startswith("und") else UNSEEN_BITS)
    bits = np.full(PLANE, UNLISTED_BITS)
    bits[0x3040:0x3100] = OTHER_LEVEL_BITS[0]  # kana
    for codec in _STANDARDS:
        for level, cost in enumerate(OWN_LEVEL_BITS if codec == _OWN_STANDARD[tag] else OTHER_LEVEL_BITS):
            bits[standard_level(codec, level)] = np.minimum(bits[standard_level(codec, level)], cost)
    return bits


def smoothed(counts: np.ndarray, shorter: np.ndarray) -> np.ndarray:
    """Witten-Bell interpolation with the estimate from a shorter context."""
    seen = np.minimum(counts, 1).sum(-1, keepdims=True) + 1
    return (counts + seen * shorter) / (counts.sum(-1, keepdims=True) + seen)


def steps(bits: np.ndarray) -> np.ndarray:
    return np.rint(bits * STEPS_PER_BIT).clip(0, 255).astype(np.uint8)


@dataclass
class Language:
    header: dict[str, object]
    classes: np.ndarray  # for each code point
    extras: np.ndarray  # the cost of the letter within its class
    unigrams: np.ndarray
    trigrams: np.ndarray


def choose_classes(frequency: np.ndarray, letters: np.ndarray, script: str) -> tuple[np.ndarray, str]:
    """Each folded letter's class, and the letters that have a class of their own, commonest first."""
    most = (MAX_CLASSES if script in _ALPHABETS or script == "Hani" else MAX_SYLLABIC_CLASSES) - 2
    ranked = np.argsort(-frequency, kind="stable")[:most].tolist()
    plain = range(ord("a"), ord("z") + 1) if script == "Latn" else ()
    accented = [code for code in ranked if frequency[code] >= OWN_CLASS_SHARE and code not in plain]
    own = sorted([*plain, *accented][:most], key=lambda code: -frequency[code])
    number = {chr(code): index for index, code in enumerate(own, RARE + 1)}
    classes = np.full(PLANE, BOUNDARY, np.uint8)
    for letter in map(chr, letters):
        classes[ord(letter)] = number.get(letter) or number.get("" if script == "Hani" else base_of(letter), RARE)
    return classes, "".join(number)


def train(tag: str, script: str, words: Words) -> Language:
    codes = np.frombuffer(("  " + "  ".join(words) + " ").encode("utf-32-le"), "<u4")
    weights = np.repeat(list(words.values()), [len(word) + 2 for word in words])
    codes, weights = np.append(codes, ord(" ")), weights / weights.sum()
    frequency = np.bincount(codes[2:], weights, PLANE) * IS_LETTER
    letters = np.unique(FOLDED[SCRIPTS.index(script) == SCRIPT])
    classes, alphabet = choose_classes(frequency, letters, script)
    size = len(alphabet) + 2

    text = classes[codes].astype(np.intp)
    weights = weights * ((text[2:] != BOUNDARY) | (text[1:-1] != BOUNDARY))  # a word ends once
    counts = np.bincount((text[:-2] * size + text[1:-1]) * size + text[2:], weights, size**3).reshape(size, size, size)
    counts *= EFFECTIVE_LETTERS / counts.sum()
    single = smoothed(counts.sum((0, 1)), np.full(size, 1 / size))
    pairs = smoothed(counts.sum(0), single)
    chances = smoothed(counts, pairs)
    if tag.startswith("und"):
        chances = GENERIC_BLEND[0] * chances + GENERIC_BLEND[1] * pairs + GENERIC_BLEND[2] * single
    trigrams = -np.log2(chances)

    share = np.zeros(PLANE)
    share[letters] = frequency[letters] + 2 ** -floor_bits(tag, script)[letters]
    extras = np.zeros(PLANE)
    extras[letters] = -np.log2(share[letters] / np.bincount(classes, share, size)[classes[letters]])
    unigrams = np.where(share > 0, extras - np.log2(single[classes]), 0)
    if script == "Hani":  # in whole bits, so that thousands of characters come out alike and are stored once
        extras, unigrams = np.rint(extras), np.rint(extras) - np.log2(single[classes]) * (share > 0)
    typical = ((counts * trigrams).sum() / EFFECTIVE_LETTERS + (frequency * extras).sum() / weights.sum()).round(2)
    header = {"tag": tag, "script": script, "alphabet": alphabet, "typical": float(typical)}
    return Language(header, classes[FOLDED], steps(extras[FOLDED]), steps(unigrams[FOLDED]), steps(trigrams).ravel())


def pack(languages: list[Language]) -> dict[str, np.ndarray]:
    """Code points that every language treats alike become one symbol."""
    tables = {name: np.array([getattr(one, name) for one in languages]) for name in ("classes", "extras", "unigrams")}
    _, first, symbols = np.unique(np.vstack([SCRIPT, *tables.values()]), axis=1, return_index=True, return_inverse=True)
    return {
        "symbols": symbols.astype("<u2"),
        "shapes": SHAPES,
        "scripts": SCRIPT[first],
        "classes": tables["classes"][:, first],
        "extras": tables["extras"][:, first],
        "unigrams": tables["unigrams"][:, first].T,
        "trigrams": np.concatenate([language.trigrams for language in languages]),
    }


def main(root: Path) -> None:
    if not root.exists():
        fetch(root)
    sources, languages = Sources(root), []
    # The other word lists were gathered from the web, and are full of English.
    english = {word for word in words_of(re.sub(r".*[A-Z].*", "", sources.word_list("eng")), "Latn") if len(word) > 3}
    for script in SCRIPTS[1:]:
        known = {
            tag: read_language(sources, tag, script, word_list, () if tag == "en" else english)
            for tag, (its_script, word_list) in word_lists().items()
            if its_script == script
        }
        if script in GENERIC_SCRIPTS:
            known[f"und-{script}"] = read_generic(sources, script, list(known.values()))
        languages += [train(tag, script, words) for tag, words in known.items()]
    write_arrays(model.PATH, model.FORMAT_VERSION, pack(languages), languages=[one.header for one in languages])
    print(f"{len(languages)} models, {model.PATH.stat().st_size:,} bytes")


if __name__ == "__main__":
    main(Path(sys.argv[1]))
