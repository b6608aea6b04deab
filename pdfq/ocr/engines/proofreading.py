"""Takes from a second engine the characters that the first cannot write, and the lines that it misread.

EasyOCR gives the nearest that it has, with confidence, so that `£450` comes out as `8450`.
"""

import re
from collections.abc import Set
from difflib import SequenceMatcher

from pdfq import language
from pdfq.ocr.engines.protocol import Reading

SURE = 0.9
LONGEST_CHANGE = 3
# A line that the first engine was unsure of gives way whole to one that is sure, as long, and reads better.
UNSURE, MOST_LOST, CLEARER_BITS = 0.98, 5, 8
SIGNS_AND_ACCENTS = re.compile("[$\u00a1-\u024f\u03a9\u03bc\u1e00-\u1eff\u2010-\u22ff]")
"""Not the letters of other scripts, which a second engine sees in smudges and in Latin look-alikes."""
CONFUSED = "$"
"""EasyOCR can write it, but often takes it for an `S`."""
ACCENT_BITS = 6
"""How much less likely an accent may make a word, in any language. Beyond that it is a speck."""
PLAIN_PROSE, PLAINLY_READ = re.compile(r"[A-Za-z ,.;:]*"), 0.995


def needs_proofreading(reading: Reading) -> bool:
    """A second reading takes as long as the first, and a stand-in is a sign, a digit, or unsure."""
    return reading.confidence < PLAINLY_READ or not PLAIN_PROSE.fullmatch(reading.text)


def proofread(first: Reading, second: Reading, alphabet: Set[str]) -> Reading:
    """`alphabet` is what the first engine can write. Where it was sure, and could have agreed, it stands."""
    if second.confidence < SURE or first.positions is None or second.positions is None:
        return first
    is_surer = first.confidence < UNSURE <= second.confidence and abs(len(first.text) - len(second.text)) <= MOST_LOST
    if is_surer and language.cost(second.text) < language.cost(first.text) - CLEARER_BITS:
        return second
    text, positions = "", list[float]()
    for _, start, end, other_start, other_end in SequenceMatcher(None, first.text, second.text, False).get_opcodes():
        theirs = second.text[other_start:other_end]
        signs = SIGNS_AND_ACCENTS.findall(theirs)
        if (
            max(end - start, len(theirs)) <= LONGEST_CHANGE
            and any(sign in CONFUSED or sign not in alphabet for sign in signs)
            and _spells_a_word(first.text[:start], first.text[start:end], theirs, first.text[end:])
        ):
            text, positions = text + theirs, [*positions, *second.positions[other_start:other_end]]
        else:
            text, positions = text + first.text[start:end], [*positions, *first.positions[start:end]]
    return Reading(text, first.confidence, positions)


def _spells_a_word(before: str, ours: str, theirs: str, after: str) -> bool:
    if not any(character.isalpha() and character not in "µμΩ" for character in theirs):
        return True
    before, after = before.rpartition(" ")[2], after.partition(" ")[0]
    return language.cost(before + theirs + after) <= language.cost(before + ours + after) + ACCENT_BITS
