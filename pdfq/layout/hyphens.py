"""Tells a hyphen that only breaks a word at the end of a line from one that belongs to a compound."""

import re

from pdfq._fast.layout.vocabulary import Vocabulary
from pdfq.model import Codepoints

SOFT_HYPHEN = "\u00ad"
_PART = re.compile(r"[\w‐-]*")

# "pre- and post-war"
_CONJUNCTIONS = frozenset("and or und oder bzw sowie och eller og".split())
# Words that mostly start or end English compounds, and are seldom mere syllables.
_HEADS = frozenset(
    "all cross double far first five four full half high ill large long low non old one open part quasi real second "
    "self short single six small so third three top twenty thirty forty fifty sixty seventy eighty ninety two well "
    "world year".split()
)
_TAILS = frozenset(
    "art aware based bound built called centered centred class cost day defined dependent dimensional down driven "
    "effective efficient end free friendly grained income independent induced intensive known law level like linear "
    "making off old order oriented owned party profit purpose quality range related resistant risk scale sensitive "
    "specific term time trained type up use way wide world year".split()
)
# Compounds of those that are written as one word.
_CLOSED = frozenset(
    "anyway birthday breakdown childlike crossing doorway everyday gateway highway holiday lifetime meantime nationwide "
    "offset overtime pathway prototype railway runtime setup shutdown sometime someday today unknown unlike worldwide "
    "yesterday monday tuesday wednesday thursday friday saturday sunday because misuse reuse abuse genotype "
    "phenotype stereotype disorder reorder nonlinear recalled undefined predefined inefficient ineffective unrelated "
    "correlated interrelated insensitive unaware highlight highlights highlighted nonetheless".split()
)
_ENDINGS = frozenset("er est ing ed ly ness ish ance ing ings ers ened ism ity".split())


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
            if first in ("of", "the", "to", "in", "by", "and") or second in ("of", "the", "to", "in", "by", "and"):
                return True
        if second in _TAILS and len(first) > 2:
            return True
        if first in _HEADS and (len(second) > 3 or self._knows(second)) and (len(first) > 3 or first == "non"):
            return True
        return len(first) > 2 and len(second) > 3 and self._knows(first) and self._knows(second)
