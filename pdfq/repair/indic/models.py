"""A script's shapes, each with the text that it stands for, and how its words are spelt in the order drawn."""

import unicodedata
from collections.abc import Iterable
from functools import cache
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from pdfq.arrays import map_arrays
from pdfq.repair.audit.network import FORMAT_VERSION, Network
from pdfq.repair.indic.scripts import DATA, Script

# The first classes of each script's network. All later ones stand for text.
PIECE, SEVERAL, LATIN, NOTHING = range(4)
"""Part of a shape; more than one shape; a Latin letter; a length of the headline, which only joins letters."""
LONGEST_TEXT = 8
REPHS = ("र्", "র্", "ર્")
LOOK_ALIKES = ("-–", '"“”', "'‘’", ".\u093c\u09bc\u0a3c\u0abc", ":ःঃઃఃಃഃඃ", "ం౦", "ಂ೦", "ം൦")
"""Only its place in a word tells one of these from another, or else it hardly matters which is written."""
OPTIONAL_DOTS = ("क़", "ख़", "ग़", "ज़", "फ़", "ज़्", "फ़्")
"""Writers often leave these dots out, so spelling must have no say in whether one is there."""


class ScriptModel(NamedTuple):
    """A label is a place in `texts`. The network knows the first labels, and a document may add more."""

    script: Script
    network: Network
    ngrams: NDArray[np.uint32]
    texts: list[str]
    labels: dict[str, int]
    symbols: NDArray[np.uint8]
    """Each label's spelling, ended by a zero."""

    @property
    def bindu(self) -> str:
        """The sign that is a dot above the letters, if the script has one."""
        return next((sign for sign in "ंਂં" if sign in self.labels), "")

    def look_alikes(self) -> NDArray[np.intp]:
        """For each label, the first of those that are drawn alike."""
        firsts = np.arange(len(self.texts))
        for texts in LOOK_ALIKES:
            alike = [self.labels[text] for text in texts if text in self.labels]
            firsts[alike] = alike[:1]
        return firsts

    def is_mark(self, label: int) -> bool:
        """Whether it is drawn above or below a letter."""
        text = self.texts[label]
        return bool(text) and (unicodedata.category(text[0]) == "Mn" or text in REPHS)

    def with_texts(self, texts: Iterable[str]) -> "ScriptModel":
        """With labels for those of some texts that known labels can spell, such as a font's rarer conjuncts."""
        new = {
            text: self._spelling(text) for text in sorted(set(texts) - self.labels.keys()) if len(text) <= LONGEST_TEXT
        }
        new = {text: spelling for text, spelling in new.items() if spelling and max(text) >= chr(self.script.first)}
        width = max([self.symbols.shape[1], *(len(spelling) + 1 for spelling in new.values())])
        symbols = np.zeros((len(self.texts) + len(new), width), np.uint8)
        symbols[: len(self.texts), : self.symbols.shape[1]] = self.symbols
        for label, spelling in enumerate(new.values(), len(self.texts)):
            symbols[label, : len(spelling)] = spelling
        labels = self.labels | {text: label for label, text in enumerate(new, len(self.texts))}
        return self._replace(texts=[*self.texts, *new], labels=labels, symbols=symbols)

    def _spelling(self, text: str) -> list[int]:
        for length in range(len(text), 0, -1):
            if (label := self.labels.get(text[:length])) is not None:
                own = self.symbols[label][self.symbols[label] > 0].tolist()
                if length == len(text):
                    return own
                rest = self._spelling(text[length:])
                # A reph is drawn after its letters.
                return rest and (rest + own if text[:length] in REPHS else own + rest)
        return []


@cache
def script_model(script: Script) -> ScriptModel:
    arrays, notes = map_arrays(DATA / f"{script.name}.bin", FORMAT_VERSION)
    texts: list[str] = notes["texts"]
    labels = {text: label for label, text in reversed(list(enumerate(texts))) if label > NOTHING}
    symbols = arrays["symbols"].copy()
    for text, label in labels.items():
        if text in OPTIONAL_DOTS:
            symbols[label, 1:-1] = symbols[label, 2:]
    return ScriptModel(script, Network(script.name, folder=DATA), arrays["ngrams"], texts, labels, symbols)
