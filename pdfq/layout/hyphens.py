"""Tells a hyphen that only breaks a word at the end of a line from one that belongs to a compound."""

import re

from pdfq._fast.layout.vocabulary import Vocabulary
from pdfq.model import Codepoints

SOFT_HYPHEN = "\u00ad"
_PART = re.compile(r"[\w‐-]*")


def _words(text: str) -> frozenset[str]:
    return frozenset(text.split())


# As in "pre- and post-war".
_CONJUNCTIONS = _words("and or und oder bzw sowie och eller og")
# As in "state-of-the-art".
_LINKS = _words("of the to in by and")
# Words that mostly start or end English compounds, and are seldom mere syllables.
_HEADS = _words(
    "cross double first five four full half high large long non open quasi real second self short single small third "
    "three twenty thirty forty fifty sixty seventy eighty ninety well world year"
)
_TAILS = _words(
    "aware based built called centered centred class cost defined dependent dimensional driven effective efficient "
    "free friendly grained income independent induced intensive known level like linear making old oriented owned "
    "party profit purpose quality range related resistant risk scale sensitive specific term trained wide world"
)
# Compounds of those that are written as one word, and endings that are no words.
_CLOSED = _words(
    "childlike correlated crossroads crossword interrelated highlight highlighted highlights highland highlands "
    "likewise nationwide nonlinear nonetheless nonsense predefined reality realize realized realise shortage shortcut "
    "shortfall unknown unlike unrelated worldwide"
)
_ENDINGS = _words("ance ened ening ers ing ings ish ism istic ities ization ness teen")


class Hyphens:
    """Judges by how the same pages write the word elsewhere, and failing that by its parts."""

    def __init__(self, texts: list[Codepoints]) -> None:
        self._texts = texts
        self._vocabulary: Vocabulary | None = None

    def _knows(self, word: str) -> bool:
        if self._vocabulary is None:
            self._vocabulary = Vocabulary(self._texts)
        return word in self._vocabulary

    def keeps(self, claimed: str, end: str, start: str) -> bool | None:
        """Whether the hyphen that closes `end` stays when `start` follows; None if a space must follow it too."""
        if claimed.endswith(SOFT_HYPHEN) and start[0].islower() and "-" not in end[:-1]:
            return False
        first = _PART.match(end[-2::-1])[0][::-1]  # type: ignore[index]
        second = _PART.match(start)[0]  # type: ignore[index]
        if second in _CONJUNCTIONS and not self._knows(first + second):
            return None
        if len(first) < 2 or not first[-1].isalpha() or first[-1].isupper() != second[0].isupper():
            return not self._knows(first + second)
        if self._knows(f"{first}-{second}"):
            return True
        return not self._knows(first + second) and self._is_compound(first.lower(), second.lower())

    def _is_compound(self, first: str, second: str) -> bool:
        if first + second in _CLOSED or second in _ENDINGS:
            return False
        if "-" in first + second:
            first, second = first.rpartition("-")[2], second.partition("-")[0]
            if first in _LINKS or second in _LINKS:
                return True
        if second in _TAILS and len(first) > 2:
            return True
        if first in _HEADS and (len(second) > 3 or self._knows(second)):
            return True
        return len(first) > 3 and len(second) > 3 and self._knows(first) and self._knows(second)
