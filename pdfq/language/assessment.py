"""What the language model has to say of a font's text: how well it reads, and whether it would read better otherwise.

Text that merely fits no language proves nothing, since it may be code, a table, or a language with no model. Text that
fits one as soon as its letters are swapped, shifted or decoded anew has been damaged.
"""

import re
import unicodedata
from typing import Any

import numpy as np
from numpy.typing import NDArray

from pdfq._fast.quality.ciphers import best_shift, best_swap, cost_of_letters
from pdfq._fast.quality.samples import line_costs, sample_page
from pdfq.language.code_pages import best_recoding
from pdfq.language.model import load
from pdfq.model import Codepoints, Records, to_codepoints

Sample = tuple[str, int, float, int]
"""Distinct words; the index of their language, or -1; their cost in bits; and how many characters are misfits."""

# The searches take milliseconds, so they are not run on a sample that is short or that reads well as it is.
MIN_SEARCHED = 40
MIN_MISFITS = 2
PLAIN_COST = 4.4
ODD_COST = 5.5
ODD_PER_PLAIN = 4
FIRST_IDEOGRAPH = 0x3400  # kana lie below, and are all common
DECISIVE_GAIN = 3.0
"""Bits a character. Once a search has gained this, and left plain text, the slower ones are not run."""

_NOT_IN_WORDS = r"[0-9_<>=#{}\\/@+*]|\w[(\[.,:]\w|\w{24}"
_VOWELS = "aeiouyæøœıəǝɛɔɑɨʉɩʊаеиоуыэюяіїєәөүұӕαεηιουω"
_NEITHER = "wԝъьӏ"  # a vowel in some languages, or a sign that modifies its neighbour
_FINALS = "ךםןףץةى"  # Hebrew and Arabic letters that only end words
_CONSONANT = rf"[^\W\d{_VOWELS}{_NEITHER}\u0590-\u06ff]"  # Hebrew and Arabic leave their vowels out
_CLUSTER = rf"{_CONSONANT}{{4,}}|\b{_CONSONANT}{{2,}}\b|[{_VOWELS}]{{4,}}|[{_FINALS}]\w+"
_ACCENT = "[\u0300-\u036f]"

_NOTHING: dict[str, Any] = {
    "language": "und",
    "sample_length": 0,
    "language_cost": 0.0,
    "surprise": 0.0,
    "letter_cost": 0.0,
    "ideographs": 0,
    "ideograph_cost": 0.0,
    "swap_gain": 0.0,
    "swapped_cost": 0.0,
    "swapped_letters": 0,
    "swapped_length": 0,
    "cluster_share": 0.0,
    "shift": 0,
    "shift_gain": 0.0,
    "shifted_cost": 0.0,
    "recoding": "",
    "recoding_gain": 0.0,
    "recoded_misfit_share": 0.0,
    "recoded_surprise": 0.0,
}


def take_samples(text: Codepoints, spans: Records) -> dict[int | None, Sample]:
    """By font, and under None for the whole page."""
    return sample_page(load(), text, spans)


def odd_lines(text: Codepoints, spans: Records) -> NDArray[np.bool_]:
    """The lines that read badly, if there are others that read well."""
    language = take_samples(text, spans)[None][1]
    costs = line_costs(load(), text, spans, language) if language >= 0 else np.zeros(len(spans))
    odd = costs > ODD_COST
    return odd & (np.count_nonzero((costs > 0) & (costs < PLAIN_COST)) >= np.count_nonzero(odd) / ODD_PER_PLAIN)


def assess(sample: Sample, search: bool = True) -> dict[str, Any]:
    """The measures of a sample, as docs/rules.md lists them."""
    words, number, bits, misfits = sample
    if number < 0:
        return _NOTHING
    language, cost = load().languages[number], bits / len(words)
    row = _NOTHING | {"language": language["tag"], "sample_length": len(words), "language_cost": cost}
    if language["script"] == "Hani":
        return row | _ideographs(words, number)
    row["surprise"] = cost - language["typical"]
    if search and len(words) >= MIN_SEARCHED:
        if misfits >= MIN_MISFITS or (cost > ODD_COST and not words.isascii()):
            row |= _recoded(words, bits, misfits)
        if cost > PLAIN_COST:
            row["letter_cost"] = cost_of_letters(load(), to_codepoints(words))
            if row["recoding_gain"] < DECISIVE_GAIN * len(words) or row["recoded_surprise"] > 1:
                row |= _deciphered(words, bits)
    return row


def _ideographs(words: str, language: int) -> dict[str, Any]:
    codes = to_codepoints(words)
    count, bits = load().letter_costs(codes[codes >= FIRST_IDEOGRAPH], language)
    return {"ideographs": count, "ideograph_cost": bits / max(count, 1)}


def _recoded(words: str, bits: float, misfits: int) -> dict[str, Any]:
    best = best_recoding(words)
    if best is None or best.bits >= bits:
        return {}
    language = load().languages[best.language]
    return {
        "recoding": best.description,
        "recoding_gain": bits - best.bits,
        "recoded_misfit_share": best.misfits / max(misfits, 1),
        "recoded_surprise": (best.bits - language["typical"] * len(best.text)) / len(words),
    }


def _deciphered(words: str, bits: float) -> dict[str, Any]:
    model, codes, row = load(), to_codepoints(words), {}
    if bits / len(words) > ODD_COST:
        shift, language, shifted = best_shift(model, codes)
        if language >= 0:
            row = {"shift": -shift, "shift_gain": (bits - shifted) / len(words), "shifted_cost": shifted / len(words)}
            if row["shift_gain"] > DECISIVE_GAIN and row["shifted_cost"] < PLAIN_COST:
                return row
    # Identifiers, formulas and part numbers repeat themselves enough to suit some key or other.
    plain_words = " ".join(word for word in words.split(" ") if not re.search(_NOT_IN_WORDS, word))
    is_wordy = len(plain_words) >= max(MIN_SEARCHED, len(words) / 2)
    if is_wordy and (swap := best_swap(model, to_codepoints(plain_words), PLAIN_COST)):
        gain, swapped, letters, length = swap
        row |= {"swapped_length": length, "cluster_share": _cluster_share(plain_words)}
        row |= {"swap_gain": gain, "swapped_cost": swapped, "swapped_letters": letters}
    return row


def _cluster_share(words: str) -> float:
    """The share of the letters that stand where no language could pronounce or write them."""
    plain = re.sub(_ACCENT, "", unicodedata.normalize("NFD", words.lower().replace("й", "j")))
    return sum(map(len, re.findall(_CLUSTER, plain))) / max(sum(map(str.isalpha, plain)), 1)
