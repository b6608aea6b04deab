"""Spells words, which are tuples of glyph numbers, and looks at what stands beside a glyph in them."""

cimport cython
from cpython.mem cimport PyMem_Free, PyMem_Realloc
from cpython.unicode cimport PyUnicode_4BYTE_KIND, PyUnicode_FromKindAndData
from libc.stdint cimport uint32_t

from pdfq.repair.audit.alphabet import SHARED_LETTERS, script_of

cdef enum:
    SHARES = 10
    REMEMBERED_TEXTS = 4096

cdef dict TELLING_SCRIPTS = {}


cdef inline bint runs_leftwards(str text):
    cdef Py_UCS4 first = text[0] if text else 0
    return 0x5D0 <= first < 0x700 or 0xFB1D <= first <= 0xFEFC and first.isalpha()


@cython.final
cdef class SpeltWords:
    """A buffer of code points."""

    def __dealloc__(self):
        PyMem_Free(self.codes)

    @cython.boundscheck(True)
    cdef int write(self, words, texts) except -1:
        """In place of what it held, with spaces between them."""
        cdef Py_ssize_t i, start, number
        cdef bint is_reversed
        self.length = 0
        for i, word in enumerate(words):
            self.put(" " if i else "")
            start, is_reversed = self.length, False
            for number in <tuple?>word:
                text = texts[number]
                self.put(text)
                is_reversed |= runs_leftwards(text)
            if is_reversed:
                self.length = start
                for number in reversed(word):
                    self.put(texts[number])
        return 0

    cdef int put(self, str text) except -1:
        cdef Py_ssize_t needed = self.length + len(text)
        cdef void *grown
        cdef Py_UCS4 letter
        if needed > self.room:
            if not (grown := PyMem_Realloc(self.codes, (2 * needed + 32) * sizeof(uint32_t))):
                raise MemoryError
            self.codes, self.room = <uint32_t *>grown, 2 * needed + 32
        for letter in text:
            self.codes[self.length] = letter
            self.length += 1
        return 0


def spell(word, texts):
    return spell_all((word,), texts)


cpdef str spell_all(words, texts):
    cdef SpeltWords spelling = SpeltWords.__new__(SpeltWords)
    spelling.write(words, texts)
    return PyUnicode_FromKindAndData(PyUnicode_4BYTE_KIND, spelling.codes, spelling.length)


cpdef dict count_scripts(texts):
    cdef dict counts = {}
    for text in texts:
        if (script := TELLING_SCRIPTS.get(text)) is None:
            script = "" if text in SHARED_LETTERS else script_of(text)
            if len(TELLING_SCRIPTS) < REMEMBERED_TEXTS:
                TELLING_SCRIPTS[text] = script
        if script:
            counts[script] = counts.get(script, 0) + 1
    return counts


cpdef str main_script(texts):
    cdef Py_ssize_t most = 0
    best = ""
    for script, count in count_scripts(texts).items():
        if count > most:
            best, most = script, count
    return best


@cython.boundscheck(True)
def script_around(list words not None, Py_ssize_t number, list texts not None):
    cdef Py_ssize_t other
    return main_script([texts[other] for word in words for other in <tuple?>word if other != number])


@cython.boundscheck(True)
cdef Py_UCS4 initial(tuple word, Py_ssize_t place, list texts) except? 0:
    cdef str text = texts[word[place]] if 0 <= place < len(word) else ""
    return text[0] if text else 0


@cython.boundscheck(True)
def neighbour_shares(list words not None, Py_ssize_t number, list texts not None, list fonts not None):
    cdef Py_ssize_t[SHARES] counts = [0, 0, 0, 0, 0, 0, 0, 0, 0, 0]
    cdef Py_ssize_t place, letters, own, i
    cdef Py_UCS4 before, after
    cdef bint goes_on
    cdef tuple word
    for word in words:
        place = word.index(number)
        before, after = initial(word, place - 1, texts), initial(word, place + 1, texts)
        letters = before.isalpha() + after.isalpha()
        own = before.isalpha() and fonts[word[place - 1]] == fonts[number]
        own += after.isalpha() and fonts[word[place + 1]] == fonts[number]
        goes_on = initial(word, place + 2, texts).isalpha()
        counts[0] += own > 0
        counts[1] += own < letters
        counts[2] += letters == 2
        counts[3] += len(word) == 1
        counts[4] += before.isdigit()
        counts[5] += after.isdigit()
        counts[6] += place + 1 < len(word) and word[place + 1] == number
        counts[7] += letters == 2 and goes_on and initial(word, place - 2, texts).isalpha()
        counts[8] += before.isdigit() or (after in "CF" and not goes_on)
        counts[9] += before in "([{" or after in ")]},"
    return [counts[i] / <double>max(len(words), 1) for i in range(SHARES)]
