"""The words of some pages, as a set of hashes: a set of strings would cost more than the rest of the Markdown."""

import numpy as np

cimport cython
from cpython.unicode cimport Py_UNICODE_ISALNUM, Py_UNICODE_TOLOWER
from libc.stdint cimport uint32_t, uint64_t

cdef uint64_t EMPTY_WORD = 0xCBF29CE484222325U  # FNV-1a
cdef uint64_t PRIME = 0x100000001B3U
cdef int MOST_PROBES = 32


cdef inline bint is_hyphen(uint32_t c) noexcept:
    return c in (0x2D, 0xAD, 0x2010)


cdef inline uint32_t folded(uint32_t c) noexcept:
    """A word's character in lower case, or 0 for one that parts words."""
    if c < 0x80:
        return c | 0x20 if 0x61 <= c | 0x20 <= 0x7A or 0x30 <= c <= 0x39 or c == 0x2D else 0
    if is_hyphen(c):
        return 0x2D
    return Py_UNICODE_TOLOWER(c) if c <= 0x10FFFF and Py_UNICODE_ISALNUM(c) else 0


@cython.final
cdef class Vocabulary:
    """Ignores case. The halves of a word that is broken at the end of a line are not words."""

    cdef uint64_t[::1] slots

    def __init__(self, list texts not None):
        self.slots = np.zeros(1 << min(18, (sum([len(text) for text in texts]) // 4 + 64).bit_length()), np.uint64)
        for text in texts:
            self.read(text)

    cdef int read(self, const uint32_t[::1] text) except -1:
        cdef uint64_t word = EMPTY_WORD
        cdef uint32_t c
        cdef Py_ssize_t i
        for i in range(text.shape[0]):
            c = folded(text[i])
            if c or (text[i] == 0x0A and i and is_hyphen(text[i - 1])):
                word = (word ^ c) * PRIME
            elif word != EMPTY_WORD:
                self.slots[self.slot_of(word)] = word
                word = EMPTY_WORD
        return 0

    cdef inline Py_ssize_t slot_of(self, uint64_t word) noexcept:
        """Its own slot or a free one. A crowded table gives up another word's."""
        cdef Py_ssize_t slot = 0, probe
        for probe in range(MOST_PROBES):
            slot = ((word >> 24) + probe) & (self.slots.shape[0] - 1)
            if self.slots[slot] == 0 or self.slots[slot] == word:
                break
        return slot

    def __contains__(self, str text not None):
        cdef uint64_t word = EMPTY_WORD
        cdef Py_UCS4 c
        for c in text:
            word = (word ^ folded(c)) * PRIME
        return self.slots[self.slot_of(word)] == word
