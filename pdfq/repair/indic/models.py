"""A script's shapes, each with the text that it stands for, and how its words are spelt in the order drawn."""

import unicodedata
from collections.abc import Iterable
from functools import cache
from pathlib import Path
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from pdfq.arrays import map_arrays
from pdfq.fonts.substitutions import VIRAMAS
from pdfq.repair.audit.network import FORMAT_VERSION, Network
from pdfq.repair.indic.scripts import DATA, STOPS, Script

# The first classes of each script's network. All later ones stand for text.
PIECE, SEVERAL, LATIN, NOTHING = range(4)
"""Part of a shape; more than one shape; a Latin letter; a length of the headline, which only joins letters."""
LONGEST_TEXT = 8
REPHS = ("र्", "র্", "ર્")
DOTS = ".\u093c\u09bc\u0a3c\u0abc"
LOOK_ALIKES = ("-–", '"“”', "'‘’", DOTS, ":ःঃઃఃಃഃඃ", "ం౦", "ಂ೦", "ം൦")
"""Only its place in a word tells one of these from another, or else it hardly matters which is written."""
OPTIONAL_DOTS = ("क़", "ख़", "ग़", "ज़", "फ़", "ज़्", "फ़्")
"""Writers often leave these dots out, so spelling must have no say in whether one is there."""
STEMS = "ाાਾ"
STEM_SYMBOL, VIRAMA_SYMBOL = 0x3F, 0x4E

Mask = NDArray[np.bool_]


class Kinds(NamedTuple):
    """Each has an entry for each label."""

    is_mark: Mask
    """Drawn above or below a letter."""
    is_letter: Mask
    """Or a digit, or a danda."""
    is_stop: Mask
    """Or the dot that is drawn like one."""
    is_sign: Mask
    """A vowel sign or a subjoined letter, but not the sign that is also the stem of most letters."""
    is_finished: Mask
    """Text, and neither a half form nor the first part of Gurmukhi's ਇ."""

    @classmethod
    def of(cls, texts: list[str]) -> "Kinds":
        def kinds(text: str) -> tuple[bool, ...]:
            category = unicodedata.category(text[0]) if text > "a" or text.isdigit() else ""
            is_mark, is_half = category == "Mn" or text in REPHS, text.rstrip("\u200c\u200d")[-1:] in VIRAMAS
            is_letter = text in STOPS or (category[:1] in ("L", "N") and not is_mark)
            is_sign = category[:1] == "M" and text[0] not in STEMS and not is_half
            return (
                is_mark,
                is_letter,
                len(text) == 1 and text in DOTS + ",",
                is_sign,
                text not in ("a", "ਿ") and not is_half,
            )

        return cls(*np.array(list(map(kinds, texts)), bool).reshape(-1, len(cls._fields)).T)


class ScriptModel(NamedTuple):
    """A label is a place in `texts`. The network knows the first labels, and a document may add more."""

    script: Script
    network: Network
    ngrams: NDArray[np.uint32]
    texts: list[str]
    labels: dict[str, int]
    symbols: NDArray[np.uint8]
    """Each label's spelling, ended by a zero."""
    kinds: Kinds
    alikes: NDArray[np.intp]
    """For each label, the first of those that are drawn alike."""

    @property
    def bindu(self) -> str:
        """The sign that is a dot above the letters, if the script has one."""
        return next((sign for sign in "ंਂં" if sign in self.labels), "")

    def spelling_keys(self) -> NDArray[np.uint32]:
        """Their sum is the same for all the ways of drawing one word: its marks in any order, its letters in halves."""
        keys = np.arange(256, dtype=np.uint32) ** 7 * np.uint32(0x9E3779B1)
        keys[STEM_SYMBOL : STEM_SYMBOL + 1] = -keys[VIRAMA_SYMBOL : VIRAMA_SYMBOL + 1]
        return keys[self.symbols].sum(axis=1, dtype=np.uint32)[self.alikes]

    def with_texts(self, texts: Iterable[str]) -> "ScriptModel":
        """With labels for those of some texts that known labels can spell, such as a font's rarer conjuncts."""
        new = {
            text: self._spelling(text) for text in sorted(set(texts) - self.labels.keys()) if len(text) <= LONGEST_TEXT
        }
        new = {text: spelling for text, spelling in new.items() if spelling and max(text) >= chr(self.script.first)}
        if not new:
            return self
        width = max([self.symbols.shape[1], *(len(spelling) + 1 for spelling in new.values())])
        symbols = np.zeros((len(self.texts) + len(new), width), np.uint8)
        symbols[: len(self.texts), : self.symbols.shape[1]] = self.symbols
        for label, spelling in enumerate(new.values(), len(self.texts)):
            symbols[label, : len(spelling)] = spelling
        labels = self.labels | {text: label for label, text in enumerate(new, len(self.texts))}
        kinds = Kinds(*np.concatenate([self.kinds, Kinds.of(list(new))], axis=1))
        alikes = np.append(self.alikes, np.arange(len(self.texts), len(symbols)))
        return self._replace(texts=[*self.texts, *new], labels=labels, symbols=symbols, kinds=kinds, alikes=alikes)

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


def _alikes(texts: list[str], labels: dict[str, int]) -> NDArray[np.intp]:
    firsts = np.array([labels.get(text, label) for label, text in enumerate(texts)])
    for group in LOOK_ALIKES:
        alike = [labels[text] for text in group if text in labels]
        firsts[alike] = alike[:1]
    return firsts


@cache
def script_model(script: Script, folder: Path = DATA) -> ScriptModel:
    arrays, notes = map_arrays(folder / f"{script.name}.bin", FORMAT_VERSION)
    # In a conjunct, the ra of Assamese is drawn as that of Bengali is. The spelling is Bengali's.
    texts: list[str] = [text.replace("ৰ্", "র্").replace("্ৰ", "্র") for text in notes["texts"]]
    labels = {text: label for label, text in reversed(list(enumerate(texts))) if label > NOTHING}
    symbols = arrays["symbols"][[labels.get(text, label) for label, text in enumerate(texts)]]
    for text, label in labels.items():
        if text in OPTIONAL_DOTS:
            symbols[label, 1:-1] = symbols[label, 2:]
    network = Network(script.name, folder=folder)
    return ScriptModel(
        script, network, arrays["ngrams"], texts, labels, symbols, Kinds.of(texts), _alikes(texts, labels)
    )
