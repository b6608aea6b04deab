# cython: boundscheck=True, nonecheck=True
"""Tells a hyphen that only breaks a word at the end of a line from one that belongs to a compound."""

cimport cython

from pdfq._fast.layout.characters cimport is_alphanumeric, is_letter
from pdfq._fast.layout.output.vocabulary cimport Vocabulary
from pdfq._fast.layout.parts cimport Line
from pdfq._fast.layout.words cimport Word, character, string_of

from pdfq.lexicon import CONJUNCTIONS, SHORT_PARTS


cdef inline bint is_in_word(Py_UCS4 c) noexcept:
    return is_alphanumeric(c) or c == "_"


cdef str letters_before_hyphen(Line line):
    """With those that are in other styles."""
    cdef Py_ssize_t index = line.word_count - 1, stop = line.last.length - 1, start
    cdef Word* word
    cdef str letters = ""
    while True:
        word, start = line.words[index], stop
        while is_in_word(character(word, start - 1)):
            start -= 1
        letters = string_of(word.text + start, stop - start) + letters
        if start or word.spaced or not index:
            return letters
        index, stop = index - 1, line.words[index - 1].length


cdef str leading_letters(const Word* word):
    cdef Py_ssize_t count = 0
    while is_in_word(character(word, count)):
        count += 1
    return string_of(word.text, count)


@cython.final
cdef class Hyphens:
    """Judges by how the same pages write the word elsewhere, and failing that by whether its parts are words."""

    def __init__(self, list texts not None, is_english):
        self.texts, self.is_english = texts, is_english

    cdef int prepare(self, Line above, Line below) except -1:
        """Judge the hyphen between two lines, if there is one, so that they can be joined without the GIL."""
        cdef Word* end = above.last
        if needs_judging(above, below):
            is_soft = end.claimed != NULL and end.claimed_length and end.claimed[end.claimed_length - 1] == 0xAD
            above.joint = self.judge(letters_before_hyphen(above), leading_letters(below.first), is_soft)
        return 0

    cdef int judge(self, str first, str second, bint is_soft) except -1:
        if self.known is None:
            self.known = Vocabulary(self.texts)
            self.is_in_english = self.known.has("the") or self.known.has("and") or self.known.has("with")
        cdef Py_UCS4 last = first[len(first) - 1] if first else 0, initial = second[0]
        cdef str whole = first + second
        cdef bint is_known_compound = self.known.has(f"{first}-{second}")
        if is_letter(last) and self.known.has(whole) and not is_known_compound:
            return MENDED
        if second in CONJUNCTIONS and not self.is_english(whole):
            return SPACED
        if len(first) < 2 or not is_letter(last) or last.isupper() != initial.isupper() or is_known_compound:
            return TOUCHING
        if is_soft:
            return MENDED
        if self.is_in_english:
            is_compound = not self.is_english(whole) and self.is_part(first) and self.is_part(second)
        else:
            is_compound = min(len(first), len(second)) > 3 and self.known.has(first) and self.known.has(second)
        return TOUCHING if is_compound else MENDED

    cdef bint is_part(self, str word) except -1:
        return word.lower() in SHORT_PARTS or (len(word) > 2 and self.is_english(word))
