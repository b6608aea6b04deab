# A word is a C record that points into its page's text. The page's `Memory` owns it, and all that it points to.
# Invariant: every number is finite, and size is positive.

cimport cython
from cpython.object cimport PyObject
from cpython.unicode cimport PyUnicode_4BYTE_KIND, PyUnicode_FromKindAndData
from libc.stdint cimport uint32_t, uint64_t

from pdfq._fast.layout.memory cimport Memory


# A word, or the part of one that is in one style.
cdef struct Word:
    const uint32_t* text
    const uint32_t* claimed  # what the fonts say, or NULL if that is its text
    PyObject* link  # or NULL
    int length, claimed_length
    Py_UCS4 initial, final  # 0 if it has no text
    float x0, x1, baseline, size
    int index  # rises along a line, and from line to line in the order drawn
    int style, span, mcid, font, letters, digits
    unsigned int color
    bint spaced  # whether a space comes before it

cdef struct Spelt:
    const uint32_t* text
    Py_ssize_t length


@cython.final
cdef class WordSet:
    cdef uint64_t[256] hashes
    cdef uint32_t[256] lengths  # of the words with each initial, as bits
    cdef bint in_any_case

    cdef bint holds(self, const uint32_t* text, Py_ssize_t length) noexcept nogil


cdef uint32_t* characters_of(str text, Memory memory) except NULL
cdef void respell(Word* word, const uint32_t* text, Py_ssize_t length) noexcept nogil
cdef int sort_words(Word** words, Py_ssize_t count, bint by_index, Memory memory) except -1 nogil
cdef bint is_bullet(const Word* word) noexcept nogil
cdef bint is_enumerator(const Word* word) noexcept nogil
cdef int number_in(const uint32_t* text, Py_ssize_t length) noexcept nogil


cdef inline str string_of(const uint32_t* text, Py_ssize_t length):
    return PyUnicode_FromKindAndData(PyUnicode_4BYTE_KIND, text, length)


cdef inline str spelling(const Word* word):
    return string_of(word.text, word.length)


cdef inline str claim_of(const Word* word):
    return spelling(word) if word.claimed == NULL else string_of(word.claimed, word.claimed_length)


cdef inline Py_UCS4 character(const Word* word, Py_ssize_t index) noexcept nogil:
    """0 beyond its ends."""
    return word.text[index] if 0 <= index < word.length else 0


cdef inline Py_UCS4 character_at(Spelt spelt, Py_ssize_t index) noexcept nogil:
    """0 beyond its ends."""
    return spelt.text[index] if 0 <= index < spelt.length else 0


cdef inline Py_UCS4 sole(const Word* word) noexcept nogil:
    """Its one character, or 0 if it has more or none."""
    return word.initial if word.length == 1 else 0


cdef inline bint comes_next(const Word* before, const Word* word) noexcept nogil:
    """Whether the page's text goes straight on from one word to the other, as their line would be spelt."""
    cdef const uint32_t* end = before.text + before.length
    return word.text == end + word.spaced and (not word.spaced or end[0] == 0x20)


cdef inline Py_ssize_t trailing_dots(const Word* word) noexcept nogil:
    """How many dots end it, as they do in a leader."""
    cdef Py_ssize_t end = word.length, dots = 0
    cdef Py_UCS4 last = word.final
    while last in ".…·․‥":
        dots, end = dots + (3 if last == "…" else 1), end - 1
        last = character(word, end - 1)
    return dots


cdef inline Word** new_words(Py_ssize_t count, Memory memory) except NULL nogil:
    """Records that are yet to be filled in."""
    cdef Word** words = <Word**> memory.hold(count, sizeof(Word*) + sizeof(Word))
    cdef Py_ssize_t i
    for i in range(count):
        words[i] = <Word*> (words + count) + i
    return words
