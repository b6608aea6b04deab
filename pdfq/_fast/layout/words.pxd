# Most words are never spelt on their own, so a word is a place in its page's text, with its two ends to hand.
# Invariant: start + length lies within source, every number is finite, and size is positive.

cimport cython
from cpython.unicode cimport PyUnicode_Substring


cdef extern from "Python.h":
    Py_UCS4 PyUnicode_READ_CHAR(str text, Py_ssize_t index)


@cython.final
@cython.no_gc
cdef class Word:
    cdef str source
    cdef int start, length
    cdef Py_UCS4 initial, final  # 0 if it has no text
    cdef str claimed  # what the fonts say, or None if that is its text
    cdef readonly str link
    cdef readonly float x0, x1, baseline, size
    cdef readonly int index  # rises along a line, and from line to line in the order drawn
    cdef readonly int style, span, mcid, font, letters, digits
    cdef readonly unsigned int color
    cdef readonly bint spaced  # whether a space comes before it


cdef int respell(Word word, str text) except -1
cdef bint is_bullet(Word word) noexcept
cdef bint is_enumerator(Word word) except -1


cdef inline str spelling(Word word):
    return PyUnicode_Substring(word.source, word.start, word.start + word.length)


cdef inline str claim_of(Word word):
    return spelling(word) if word.claimed is None else word.claimed


cdef inline Py_UCS4 character(Word word, Py_ssize_t index) noexcept:
    """0 beyond its ends."""
    return PyUnicode_READ_CHAR(word.source, word.start + index) if 0 <= index < word.length else 0


cdef inline Py_UCS4 sole(Word word) noexcept:
    """Its one character, or 0 if it has more or none."""
    return word.initial if word.length == 1 else 0


cdef inline bint comes_next(Word before, Word word) noexcept:
    """Whether the page's text goes straight on from one word to the other, as their line would be spelt."""
    return word.source is before.source and word.start == before.start + before.length + word.spaced and (
        not word.spaced or PyUnicode_READ_CHAR(word.source, word.start - 1) == " "
    )


cdef inline Py_ssize_t trailing_dots(Word word) noexcept:
    """How many dots end it, as they do in a leader."""
    cdef Py_ssize_t end = word.length, dots = 0
    cdef Py_UCS4 last = word.final
    while last in ".…·․‥":
        dots, end = dots + (3 if last == "…" else 1), end - 1
        last = character(word, end - 1)
    return dots
