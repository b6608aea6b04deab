"""What the language model has to say of a font's text: how well it reads, and whether it would read better otherwise.

Text that merely fits no language proves nothing, since it may be code, a table, or a language with no model. Text that
fits one as soon as its letters are swapped, shifted or decoded anew has been damaged.
"""

import re
import unicodedata
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from pdfq._fast.language.ciphers import best_shift, best_swap, cost_of_letters
from pdfq._fast.language.samples import line_costs, sample_page
from pdfq.language.code_pages import best_recoding
from pdfq.language.hangul import count_rare_syllables
from pdfq.language.model import load
from pdfq.model import NOT_TAKEN, Codepoints, Records, to_codepoints

Sample = tuple[str, int, float, int]
"""Distinct words; the index of their language, or -1; their cost in bits; and how many characters are misfits."""


class Searches(NamedTuple):
    """The searches take milliseconds, so they are not run on a sample that is short or that reads well as it is."""

    min_recoded: int
    min_shifted: int
    min_swapped: int
    min_costed: int
    min_misfits: int
    plain_cost: float
    odd_cost: float
    decisive_gain: float
    shortest: int
    """The least of the four lengths."""


ODD_PER_PLAIN = 4
FIRST_IDEOGRAPH = 0x3400  # kana lie below, and are all common

_NOT_IN_WORDS = r"[0-9_<>=#{}\\/@+*]|\w[(\[.,:]\w|\w{24}"
VOWELS = "aeiouyæøœıəǝɛɔɑɨʉɩʊаеиоуыэюяіїєәөүұӕαεηιουω"
_NEITHER = "wԝъьӏ"  # a vowel in some languages, or a sign that modifies its neighbour
_FINALS = "ךםןףץةى"  # Hebrew and Arabic letters that only end words
_CONSONANT = rf"[^\W\d{VOWELS}{_NEITHER}\u0590-\u06ff]"  # Hebrew and Arabic leave their vowels out
_CLUSTER = rf"{_CONSONANT}{{4,}}|\b{_CONSONANT}{{2,}}\b|[{VOWELS}]{{4,}}|[{_FINALS}]\w+"
_ACCENT = "[\u0300-\u036f]"

SEARCH_MEASURES: dict[str, type] = {
    "letter_cost": float,
    "swap_gain": float,
    "swapped_cost": float,
    "swapped_letters": int,
    "swapped_length": int,
    "cluster_share": float,
    "shift": int,
    "shift_gain": float,
    "shifted_cost": float,
    "recoding_gain": float,
    "recoded_misfit_share": float,
    "recoded_surprise": float,
}
"""These are NaN unless their search was run, and had something to work on."""

_NOTHING: dict[str, Any] = {
    "language": "und",
    "sample_length": 0,
    "language_cost": 0.0,
    "surprise": 0.0,
    "ideographs": 0,
    "ideograph_cost": 0.0,
    "rare_syllables": 0,
    "recoding": "",
} | dict.fromkeys(SEARCH_MEASURES, NOT_TAKEN)
WORDING_MEASURES = tuple(_NOTHING)


def take_samples(text: Codepoints, spans: Records, fonts: list[int | None]) -> dict[int | None, Sample]:
    """Of some fonts. None stands for the whole page."""
    return sample_page(load(), text, spans, set(fonts))


def odd_lines(text: Codepoints, spans: Records, searches: Searches) -> NDArray[np.bool_]:
    """The lines that read badly, if there are others that read well."""
    language = take_samples(text, spans, [None])[None][1]
    costs = line_costs(load(), text, spans, language) if language >= 0 else np.zeros(len(spans))
    odd, plain = costs > searches.odd_cost, (costs > 0) & (costs < searches.plain_cost)
    return odd & (np.count_nonzero(plain) >= np.count_nonzero(odd) / ODD_PER_PLAIN)


def assess(sample: Sample, searches: Searches | None) -> dict[str, Any]:
    """The measures of a sample, as docs/thresholds.md lists them."""
    words, number, bits, misfits = sample
    if number < 0:
        return _NOTHING
    language, cost = load().languages[number], bits / len(words)
    row = _NOTHING | {"language": language["tag"], "sample_length": len(words), "language_cost": cost}
    if language["script"] == "Hani":
        return row | _ideographs(words, number)
    row["surprise"] = cost - language["typical"]
    if searches is None:
        return row
    is_odd = misfits >= searches.min_misfits or (cost > searches.odd_cost and not words.isascii())
    if is_odd and len(words) >= searches.min_recoded:
        row |= _recoded(words, bits, misfits)
    if cost > searches.plain_cost and len(words) >= searches.min_costed:
        row["letter_cost"] = cost_of_letters(load(), to_codepoints(words))
    is_explained = row["recoding_gain"] > searches.decisive_gain * len(words) and row["recoded_surprise"] <= 1
    if cost > searches.odd_cost and len(words) >= searches.min_shifted and not is_explained:
        row |= _shifted(words, bits)
        is_explained = row["shift_gain"] > searches.decisive_gain and row["shifted_cost"] < searches.plain_cost
    if cost > searches.plain_cost and len(words) >= searches.min_swapped and not is_explained:
        row |= _swapped(words, searches)
    return row


def _ideographs(words: str, language: int) -> dict[str, Any]:
    codes = to_codepoints(words)
    count, bits = load().letter_costs(codes[codes >= FIRST_IDEOGRAPH], language)
    return {"ideographs": count, "ideograph_cost": bits / max(count, 1), "rare_syllables": count_rare_syllables(words)}


def _recoded(words: str, bits: float, misfits: int) -> dict[str, Any]:
    best = best_recoding(words)
    if best is None or best.bits >= bits:
        return {"recoding_gain": 0.0}
    language = load().languages[best.language]
    return {
        "recoding": best.description,
        "recoding_gain": bits - best.bits,
        "recoded_misfit_share": best.misfits / max(misfits, 1),
        "recoded_surprise": (best.bits - language["typical"] * len(best.text)) / len(words),
    }


def _shifted(words: str, bits: float) -> dict[str, Any]:
    shift, language, shifted = best_shift(load(), to_codepoints(words))
    if language < 0:
        return {"shift_gain": 0.0}
    return {"shift": -shift, "shift_gain": (bits - shifted) / len(words), "shifted_cost": shifted / len(words)}


def _swapped(words: str, searches: Searches) -> dict[str, Any]:
    # Identifiers, formulas and part numbers repeat themselves enough to suit some key or other.
    plain_words = " ".join(word for word in words.split(" ") if not re.search(_NOT_IN_WORDS, word))
    is_wordy = len(plain_words) >= max(searches.min_swapped, len(words) / 2)
    if not is_wordy or not (swap := best_swap(load(), to_codepoints(plain_words), searches.plain_cost)):
        return {}
    row = dict(zip(("swap_gain", "swapped_cost", "swapped_letters", "swapped_length"), swap, strict=True))
    return row | {"cluster_share": _cluster_share(plain_words)}


def _cluster_share(words: str) -> float:
    """The share of the letters that stand where no language could pronounce or write them."""
    plain = re.sub(_ACCENT, "", unicodedata.normalize("NFD", words.lower().replace("й", "j")))
    return sum(map(len, re.findall(_CLUSTER, plain))) / max(sum(map(str.isalpha, plain)), 1)
