"""How many words of a scan's invisible layer an earlier OCR program misread, as far as their spelling shows."""

import re

from pdfq.language.model import load
from pdfq.language.scoring import identify, number_of
from pdfq.model import NOT_TAKEN, GlyphFlag, PageText, from_codepoints

MOST_WORDS = 150
WORD = re.compile(r"(?<![\w-])(?=\w*[a-z]\w*[a-z])[^\W_]{3,20}(?![\w-])")
MISREADINGS = """c:e e:c o:e rn:m m:rn m:in vv:w li:h ii:u ii:n cl:d b:h h:b u:n n:u l:i i:l l:t f:t t:f
    1:l 1:i I:l 0:o 5:s"""
"""What a recogniser writes, and what was printed."""
_PAIRS = [pair.split(":") for pair in MISREADINGS.split()]
PAIRS = {written[0]: [pair for pair in _PAIRS if pair[0][0] == written[0]] for written, _ in _PAIRS}
"""By the first letter written."""
DEBRIS = re.compile(
    r"^[!|¦jl]$|[-_·~]{2}(?:[-_·~]{2}[^\W_]|[.:;!'][-_·~]|(?<=-)[·_~]|(?<=[·_~])-)|[^\W_][-·~]{4}|-{12}"
)
"""Ruling lines and specks, read as text. Dot leaders and the blanks of a form are not."""
MIN_GAIN = 8.0
"""In bits. Few real words become this much likelier when a letter is swapped for its look-alike."""


def misread_words(text: PageText) -> tuple[int, float]:
    """How many different invisible words were looked at, and the share of them that are misread or debris."""
    spans = text.spans[text.spans["flags"] & GlyphFlag.INVISIBLE != 0]
    string = from_codepoints(text.text)
    layer = " ".join(string[start:end] for start, end in spans[["start", "end"]].tolist())
    words, guess = list(dict.fromkeys(WORD.findall(layer))), identify(layer)
    if not words or guess.script != "Latn":
        return 0, NOT_TAKEN
    words = words[:: 1 + len(words) // MOST_WORDS]
    number = number_of(guess.language)
    misread, debris = sum(_is_misread(word, number) for word in words) / len(words), _debris_share(layer)
    return len(words), debris + (1 - debris) * misread


def _debris_share(layer: str) -> float:
    """By words or by characters, whichever is more: an upright rule makes many short words, and a level one few."""
    words = layer.split()
    debris = [word for word in words if DEBRIS.search(word)]
    return max(len(debris) / len(words), len("".join(debris)) / len("".join(words)))


def _is_misread(word: str, language: int) -> bool:
    others = [
        f" {word[:place]}{printed}{word[place + len(written) :]} "
        for place, letter in enumerate(word)
        for written, printed in PAIRS.get(letter, ())
        if word.startswith(written, place)
    ]
    return bool(others) and load().least_cost(others, language) <= load().least_cost([f" {word} "], language) - MIN_GAIN
