"""Finds how a glyph's words read with each of its candidate texts, while the other glyphs take their likeliest."""

cimport cython
from libc.math cimport INFINITY, exp, log, pow

from pdfq._fast.language.ngrams cimport STEPS, Model, text_cost
from pdfq._fast.repair.spelling cimport SpeltWords

from pdfq._fast.repair.evidence import likeliest_first
from pdfq._fast.repair.spelling import main_script, spell
from pdfq.language.model import load
from pdfq.language.scoring import identify, number_of
from pdfq.repair.audit.alphabet import script_of

cdef enum:
    PASSES = 4
    WORD_SAMPLE = 400
    # The model knows Japanese characters one by one, so it is told here that katakana come in runs.
    KATAKANA_RUN_BITS = 5

# A little under the true rate: names, codes and formulae are not the prose that the model knows.
cdef double NATS_PER_BIT = 0.8 * log(2)
# Words with one glyph in common are not independent witnesses, so n of them count as n ** (1 - REPEATS).
cdef double REPEATS = 0.25
TAKEN_NATS = 4


def beliefs_from(texts, scores):
    cdef dict beliefs = likeliest_first(dict(zip(texts, scores)))
    cdef double most = max(beliefs.values()), total = 0, score
    for score in beliefs.values():
        total += exp(score - most)
    return {text: exp(score - most) / total for text, score in beliefs.items()}


def read_words(dict odds not None, dict words not None, list texts not None, list fonts not None, numbers):
    cdef dict readings = {n: dict.fromkeys(own, (0, False, True)) for n, own in odds.items() if len(own) <= 1}
    cdef list open_ = [number for number in odds if number not in readings], due = open_, before
    if not open_:
        return readings
    cdef WordReader reader = WordReader(odds, words, texts, fonts, numbers)
    for _ in range(PASSES):
        languages, before = reader.languages, texts.copy()
        reader.choose_languages()
        for number in due if reader.languages == languages else open_:
            readings[number] = reader.reconsider(number)
        if not (changed := {number for number in open_ if texts[number] != before[number]}):
            break
        moved = {(fonts[n], known[n]) for n in changed for known in (before, texts)}
        due = [number for number in open_ if reader.is_affected(number, changed - {number}, moved)]
    return readings


@cython.final
@cython.boundscheck(True)
cdef class WordReader:
    cdef dict odds, words, languages, taken
    cdef list texts, fonts
    cdef Model model
    cdef SpeltWords spelling

    def __init__(self, odds, words, texts, fonts, numbers):
        self.odds, self.words, self.texts, self.fonts = odds, words, texts, fonts
        self.languages, self.taken, self.model, self.spelling = {}, {}, load(), SpeltWords()
        offered = set().union(*odds.values())
        for number in numbers:
            if texts[number] in offered:
                self.take(number, 1)

    cdef int take(self, number, int times) except -1:
        key = self.fonts[number], self.texts[number]
        self.taken[key] = self.taken.get(key, 0) + times
        return 0

    cdef bint is_affected(self, number, set changed, set moved) except -1:
        """By the other glyphs that have changed: they are in its words, or have taken or given up one of its texts."""
        is_rival = any([(self.fonts[number], text) in moved for text in self.odds[number]])
        return len(changed) > 0 and (is_rival or not all(map(changed.isdisjoint, self.words[number])))

    cdef int choose_languages(self) except -1:
        """One for each script. A word whose letters show no script takes the commonest."""
        cdef dict by_script = {}, spelt
        cdef str text
        for word in dict.fromkeys([word for own in self.words.values() for word in <list?>own]):
            text = spell(word, self.texts)
            script = "LATIN" if len(text) > 3 and text.isalpha() and text.isascii() else main_script(text)
            by_script.setdefault(script, {})[word] = text
        if "" in by_script and len(by_script) > 1:
            letterless = by_script.pop("")
            max(by_script.values(), key=len).update(letterless)
        self.languages = {}
        for spelt in by_script.values():
            guess = identify(" ".join(list(spelt.values())[:: 1 + len(spelt) // WORD_SAMPLE]))
            self.languages.update(dict.fromkeys(spelt, guess.language))
        return 0

    cdef dict reconsider(self, number):
        cdef dict by_language = {}, costs = {}, taken = {}
        for word in <list?>self.words[number]:
            (<list>by_language.setdefault(self.languages[word], [])).append(word)
        cdef list groups = [(words, number_of(tag), tag == "ja") for tag, words in by_language.items()]
        cdef double weight = NATS_PER_BIT / pow(max(len(self.words[number]), 1), REPEATS)
        cdef double cost, score, odds, least = INFINITY, most = -INFINITY
        self.take(number, -1)
        best = None
        for text, odds in (<dict?>self.odds[number]).items():
            self.texts[number], cost = text, 0
            for words, language, is_japanese in groups:
                cost += weight * self.bits(words, language, is_japanese)
            # An Arabic letter has a glyph for each way in which it joins.
            taken[text] = self.taken.get((self.fonts[number], text), 0) > 0 and script_of(text) != "ARABIC"
            costs[text], least, score = cost, min(least, cost), odds - cost - <double>(TAKEN_NATS * taken[text])
            if score > most:
                best, most = text, score
        self.texts[number] = best
        self.take(number, 1)
        return {text: (cost - least, taken[text], text == best) for text, cost in costs.items()}

    cdef double bits(self, list words, int language, bint is_japanese) except -1:
        self.spelling.write(words, self.texts)
        self.spelling.put(" ")
        cdef Py_ssize_t i, runs = 0
        for i in range(1, self.spelling.length if is_japanese else 0):
            runs += is_katakana(self.spelling.codes[i - 1]) and not is_katakana(self.spelling.codes[i])
        cost = text_cost(&self.model.tables, self.spelling.codes, self.spelling.length, language)
        return cost / <double>STEPS + KATAKANA_RUN_BITS * runs


cdef inline bint is_katakana(Py_UCS4 letter) noexcept:
    return "ァ" <= letter <= "ー"
