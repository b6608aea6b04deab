"""How many words of a scan's invisible layer an earlier OCR program misread, as far as their spelling shows."""

import re

from pdfq import language
from pdfq.model import NOT_TAKEN, GlyphFlag, PageText, from_codepoints

MOST_WORDS = 150
WORD = re.compile(r"(?<![\w-])(?=\w*[a-z]\w*[a-z])[^\W_]{3,20}(?![\w-])")
MISREADINGS = """c:e e:c o:e rn:m m:rn m:in vv:w li:h ii:u ii:n cl:d b:h h:b u:n n:u l:i i:l l:t f:t t:f
    1:l 1:i I:l 0:o 5:s"""
"""What a recogniser writes, and what was printed."""
PAIRS = [tuple(pair.split(":")) for pair in MISREADINGS.split()]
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
    words, guess = list(dict.fromkeys(WORD.findall(layer))), language.identify(layer)
    if not words or guess.script != "Latn":
        return 0, NOT_TAKEN
    words = words[:: 1 + len(words) // MOST_WORDS]
    misread, debris = sum(_is_misread(word, guess.language) for word in words) / len(words), _debris_share(layer)
    return len(words), debris + (1 - debris) * misread


def _debris_share(layer: str) -> float:
    """By words or by characters, whichever is more: an upright rule makes many short words, and a level one few."""
    words = layer.split()
    debris = [word for word in words if DEBRIS.search(word)]
    return max(len(debris) / len(words), len("".join(debris)) / len("".join(words)))


def _is_misread(word: str, tag: str) -> bool:
    most = language.cost(f" {word} ", tag) - MIN_GAIN
    return any(
        language.cost(f" {word[:place]}{printed}{word[place + len(written) :]} ", tag) <= most
        for written, printed in PAIRS
        if written in word
        for place in range(len(word))
        if word.startswith(written, place)
    )
