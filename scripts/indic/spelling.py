"""Words in the order that their shapes are drawn, and a model of that order."""

import random
import re
import unicodedata
from functools import cache

import numpy as np

REPH = "\uf8f0"
"""Stands for a ra and virama that are drawn as a mark on the cluster after them."""
JOINER = "\u200d"
HAVE_REPH = ("devanagari", "bengali", "gujarati", "kannada")
LEFT_SIGNS = "िিেৈਿિெேைെേൈෙෛ"
BINDUS = "ँंঁਂੰੱંઁ"
# What fonts may build from pieces that are characters too. Both ways must count as one spelling.
PIECES = {"ो": "ाे", "ौ": "ाै", "ॉ": "ाॅ", "आ": "अा", "ओ": "अाे", "औ": "अाै", "ऑ": "अाॅ", "ऐ": "एे", "ई": "इ" + REPH}
PIECES |= {"ો": "ાે", "ૌ": "ાૈ", "ૉ": "ાૅ", "આ": "અા", "ઓ": "અાે", "ઔ": "અાૈ", "ઑ": "અાૅ", "એ": "અે", "ઐ": "અૈ"}
PIECES |= {"আ": "অা", "ਆ": "ਅਾ", "ਐ": "ਅੈ", "ਔ": "ਅੌ", "ਇ": "ਿੲ", "ਈ": "ੲੀ", "ਏ": "ੲੇ", "ਉ": "ੳੁ", "ਊ": "ੳੂ"}
PIECES |= {"ँ": "ॅं", "ഈ": "ഇൗ", "ഊ": "ഉൗ", "ഓ": "ഒാ", "ഔ": "ഒൗ", "ഐ": "െഎ", "ൈ": "െെ"}
OPENING, CLOSING, SIGNS, STOPS = "([‘“", ".,:;!?)]’”'\"…", "-–/%+=*×÷<>_•#&@", "।॥"
# A letter's symbol is its place in its block, from 1. The others follow, and spelling.pxd knows those of punctuation.
KINDS = (REPH, JOINER, OPENING, CLOSING, SIGNS, STOPS, "0123456789", "a")
NATIVE_DIGIT = 0x81 + len(KINDS)


class Writing:
    """How one script is drawn."""

    def __init__(self, script):
        self.script = script
        self.characters = [chr(code) for code in range(script.first, script.first + 0x80)]
        self.letters, self.marks, self.digits = (
            "".join(c for c in self.characters if unicodedata.category(c).startswith(kind)) for kind in ("L", "M", "Nd")
        )
        self.virama = next(c for c in self.marks if unicodedata.combining(c) == 9 and ord(c) % 0x80 > 0x40)
        self.ra = chr(script.first + (0x3B if script.name == "sinhala" else 0x30))
        letter = f"[{self.letters}][{chr(script.first + 0x3C)}]?"
        link = {"tamil": "(?<=க)்(?=ஷ)|(?<=[ஸஶ])்(?=ரீ)", "sinhala": self.virama + JOINER}.get(script.name)
        self._link = f"(?:{link or self.virama + JOINER + '?'})"
        self._parts = re.compile(f"({letter})((?:{self._link}{letter})*)([{self.marks}]*)")
        self.syllables = re.compile(f"{letter}(?:{self._link}{letter})*[{self.marks}]*").findall
        table = {ord(c): chr(ord(c) - script.first + 1) for c in self.characters}
        table |= {ord(c): chr(0x81 + i) for i, kind in enumerate(KINDS) for c in kind}
        table |= dict.fromkeys(map(ord, self.digits), chr(NATIVE_DIGIT))
        self._table = table | {ord(whole): pieces.translate(table) for whole, pieces in PIECES.items()}

    def _split(self, syllable):
        """Its reph, first letter, further letters and marks."""
        first, further, marks = self._parts.match(syllable).groups()
        if self.script.name in HAVE_REPH and first == self.ra and further and JOINER not in further[:2]:
            return REPH, *self._parts.match(syllable[2:]).groups()
        return "", first, further, marks

    def atoms(self, text):
        """The text with each reph marked, after the vowel signs of its syllable."""
        parts = map(self._split, self.syllables(text))
        return "".join(
            first + rest + re.sub(f"(?=[{BINDUS}]|$)", reph, marks, count=1) for reph, first, rest, marks in parts
        )

    def symbols(self, atoms):
        """What the model of spelling sees of one shape."""
        return "".join(sorted(atoms, key=lambda atom: atom not in LEFT_SIGNS)).translate(self._table).encode("latin-1")

    def may_be_joined(self, shape, mark):
        """Whether fonts are apt to draw the two in one glyph."""
        if shape[-1] not in self.letters:
            return shape[0] in self.marks and shape[-1] != self.virama and mark[0] in BINDUS + REPH
        if self.script.name in ("telugu", "kannada"):
            return all(part in self.marks and part not in "ంಂఃಃೕೖ" for part in mark)
        return mark in ("ु", "ू", "ृ", "ু", "ূ", "ৃ", "্য", "ુ", "ૂ", "ૃ", "ു", "ൂ", "ൃ", "ி", "ீ", "ි", "ී", "ු", "ූ", "්")

    def text(self, atoms):
        if self.script.name in (*HAVE_REPH, "telugu") and atoms.endswith(self.ra + self.virama):
            atoms += "\u200c"  # so that it is not taken for a reph
        return unicodedata.normalize("NFC", atoms.replace(REPH, self.ra + self.virama))

    def drawn(self, syllable, rng):
        """One of the orders in which fonts draw a syllable, as symbols."""
        name, (reph, first, further, marks) = self.script.name, self._split(syllable)
        left = [mark for mark in marks if mark in LEFT_SIGNS]
        marks = [mark for mark in marks if mark not in LEFT_SIGNS]
        if reph:
            vowels = sum(mark not in BINDUS + "ংಂঃः" for mark in marks)
            marks.insert(rng.choice([0, vowels, vowels, vowels, len(marks)]), reph)
        if len(marks) > 1 and marks[-1] in BINDUS and rng.random() < 0.15:
            marks.insert(0, marks.pop())
        if left and name in ("devanagari", "gujarati", "gurmukhi") and rng.random() < 0.4:
            left, marks = left + marks, []  # one glyph has the sign, and the marks above it
        # Signs that join the first letter come before the letters below it.
        early = rng.random() < (0.8 if name in ("telugu", "kannada") else 0.04)
        joined = rng.randint(1, len(marks)) if further and marks and early and marks[0] not in "ంಂ" else 0
        joined -= joined > 1 and marks[joined - 1] in "ంಂ"
        cluster = first + "".join(marks[:joined]) + further
        if further.endswith(self.virama + self.ra) and name in ("malayalam", "telugu") and rng.random() < 0.4:
            cluster = (JOINER if name == "telugu" else "") + cluster[-2:] + cluster[:-2]
        # A left-hand sign follows a virama that can be seen.
        seen = further and not joined and rng.random() < (0.4 if name == "malayalam" else 0.05)
        place = len(cluster) - 1 if seen else 0
        return (cluster[:place] + "".join(left) + cluster[place:] + "".join(marks[joined:])).translate(self._table)

    def running_text(self, weights, edge):
        """Symbols for the words, with punctuation and numbers among them, and `edge` before and after each."""
        rng = random.Random(0)
        orders = cache(lambda syllable: [self.drawn(syllable, rng) for _ in range(8)])
        words = sorted(weights)
        starts = [*[""] * 60, "(", "‘"]
        ends = [*[""] * 80, *".,.,.,,)।।।--/", ".)", "),", "...", "’।", ":-"]
        tokens = []
        for word in words:
            syllables = [orders(syllable) for syllable in self.syllables(word)]
            for _ in range(weights[word]):
                start, end, order = rng.choice(starts), rng.choice(ends), rng.randrange(8)
                spelt = start.translate(self._table) + "".join(s[order] for s in syllables) + end.translate(self._table)
                tokens.append(spelt + ("" if end and rng.random() < (0.7 if end in "-/" else 0.1) else chr(edge)))
                if rng.random() < 0.04:
                    digit = rng.choice([self.digits[1], "1", self.digits[1], "1", "a"])
                    numbers = [digit * rng.choice([1, 1, 2, 2, 3, 4]) for _ in range(rng.choice([1, 1, 1, 2, 3]))]
                    other = (
                        rng.choice(["", "", "", "("]) + rng.choice(".-").join(numbers) + rng.choice(["", "", ".", ")"])
                    )
                    other = (
                        other if rng.random() < 0.6 else rng.choice(["।", "।", "-", "=", ".", "....", "---", "(", "।।"])
                    )
                    tokens.append(other.translate(self._table) + ("" if rng.random() < 0.05 else chr(edge)))
        return np.frombuffer((chr(edge) + "".join(tokens) + chr(edge)).encode("latin-1"), np.uint8)


def count_ngrams(symbols, edge, order, most):
    """The commonest n-grams within words, a byte to a symbol, each with its cost and its cost of backing off, in nats.

    Absolute discounting, interpolated. What the dropped n-grams held goes to the shorter ones.
    """
    keys, within, tables = symbols.astype(np.uint64), np.ones(len(symbols), bool), []
    for length in range(1, order + 1):
        tables.append(np.unique(keys[within], return_counts=True))
        within = within[1:] & ((symbols[1 : len(keys)] != edge) | (length == 1))
        keys = keys[:-1] << np.uint64(8) | symbols[length:]
    # Pairs seen once or twice are mostly the word lists' mistakes.
    least = max(2, np.sort(np.concatenate([counts for _, counts in tables]))[::-1][:most][-1])
    keys, counts = tables[0]
    kept, chances, backoffs = [keys], [counts / counts.sum()], []
    for length, (keys, counts) in enumerate(tables[1:], 2):
        contexts, totals = tables[length - 2]
        keys, counts = keys[counts > least], counts[counts > least]
        totals = totals[np.searchsorted(contexts, kept[-1])]
        context = np.searchsorted(kept[-1], keys >> np.uint64(8))
        own = (counts - 0.9) / totals[context]
        backoffs.append(1 - np.bincount(context, own, len(totals)))
        shorter = np.searchsorted(kept[-1], keys & np.uint64((1 << 8 * (length - 1)) - 1))
        chances.append(own + backoffs[-1][context] * chances[-1][shorter])
        kept.append(keys)
    backoffs.append(np.ones(len(kept[-1])))
    return np.concatenate(kept), -np.log(np.concatenate(chances)), -np.log(np.concatenate(backoffs))
