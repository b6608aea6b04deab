"""A word, and what can be told from it alone."""

import re

cimport cython
from cpython.unicode cimport Py_UNICODE_TOLOWER
from libc.string cimport memcpy

from pdfq._fast.layout.characters cimport is_private
from pdfq._fast.layout.sorting cimport Ranked, sort_ranked

cdef object ENUMERATOR = re.compile(r"\(?(?:[0-9]{1,3}|[a-zA-Zа-я]|[ivx]{1,6}|[IVX]{1,6})\)|(?:[0-9]{1,3}|[a-zA-Z]|"
                                    r"[ivx]{1,6}|[IVX]{1,6})\.|\[[0-9]{1,3}\]|（[0-9０-９]{1,3}）|[①-⑳]").fullmatch


@cython.final
cdef class WordSet:
    """Some words in lower case. Most others are ruled out by their initial and their length, with no string made."""

    def __init__(self, frozenset words not None):
        self.words = words
        for word in words:
            self.lengths[ord(word[0]) & 255] |= 1 << (len(word) & 15)

    cdef bint holds(self, const uint32_t* text, Py_ssize_t length) except -1:
        if not length or not self.lengths[<uint32_t> Py_UNICODE_TOLOWER(text[0]) & 255] >> (length & 15) & 1:
            return False
        return string_of(text, length).lower() in self.words


cdef int respell(Word* word, str text, Memory memory) except -1:
    """Give a word another text. It keeps its claim."""
    cdef uint32_t* characters = <uint32_t*> memory.take(len(text), sizeof(uint32_t))
    cdef Py_ssize_t i
    for i in range(len(text)):
        characters[i] = text[i]
    word.claimed = memory.keep(claim_of(word))
    word.text, word.length = characters, len(text)
    word.initial, word.final = character(word, 0), character(word, word.length - 1)
    return 0


cdef int sort_words(Word** words, Py_ssize_t count, bint by_index, Memory memory) except -1:
    """From the left, or in the order of their `index`."""
    cdef Ranked* ranks = <Ranked*> memory.take(count, sizeof(Ranked))
    cdef Word** unsorted = <Word**> memcpy(memory.take(count, sizeof(Word*)), words, count * sizeof(Word*))
    cdef Py_ssize_t i
    for i in range(count):
        ranks[i] = Ranked(<float> words[i].index if by_index else words[i].x0, i)
    sort_ranked(ranks, count)
    for i in range(count):
        words[i] = unsorted[ranks[i].index]
    return 0


cdef bint is_bullet(const Word* word) noexcept:
    cdef Py_UCS4 sign = sole(word)
    return sign in "•●○◦▪▫■◆◇♦❖►▶▸‣⁃∙·➢➤➔→✓✔★-–—−*・" or is_private(sign)


cdef bint is_enumerator(const Word* word) except -1:
    return (
        word.length <= 8 and (word.final in ".)]）" or "①" <= word.initial <= "⑳")
        and (word.letters < 2 or word.initial in "(ivxIVX") and ENUMERATOR(spelling(word)) is not None
    )
