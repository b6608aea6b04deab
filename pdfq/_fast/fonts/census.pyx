"""Numbers the distinct glyphs of a document, so that each is judged once however often it is drawn."""

cimport numpy as cnp
from cpython.unicode cimport PyUnicode_4BYTE_KIND, PyUnicode_FromKindAndData
from libc.stdint cimport int32_t, uint32_t, uint64_t
from libc.stdlib cimport free, malloc

from pdfq._fast.arrays cimport rows_of
from pdfq._fast.columns cimport ACTUAL_TEXT, INVISIBLE, OCR, Glyph

import numpy as np

cdef enum:
    FIRST_BITS = 10
    EMPTY = -1

cdef struct Numbered:
    uint64_t key
    int32_t number


cdef class Census:
    # An open hash table, never more than half full, from font and code to the glyph's number.
    cdef Numbered *table
    cdef int bits
    cdef readonly list fonts, codes, claims, hidden

    def __cinit__(self):
        self.fonts, self.codes, self.claims, self.hidden = [], [], [], []
        self.resize(FIRST_BITS)

    def __dealloc__(self):
        free(self.table)

    cdef int resize(self, int bits) except -1:
        cdef Py_ssize_t i, size = <Py_ssize_t>1 << bits, old_size = <Py_ssize_t>1 << self.bits if self.table else 0
        cdef Numbered *old = self.table
        cdef Numbered *table = <Numbered *>malloc(size * sizeof(Numbered))
        if table == NULL:
            raise MemoryError
        for i in range(size):
            table[i].number = EMPTY
        self.table, self.bits = table, bits
        for i in range(old_size):
            if old[i].number != EMPTY:
                self.find(old[i].key)[0] = old[i]
        free(old)
        return 0

    cdef inline Numbered *find(self, uint64_t key) noexcept:
        cdef Py_ssize_t place = (key * 0x9E3779B97F4A7C15ULL) >> (64 - self.bits)
        while self.table[place].number != EMPTY and self.table[place].key != key:
            place = (place + 1) & ((<Py_ssize_t>1 << self.bits) - 1)
        return self.table + place

    def count(self, cnp.ndarray records not None, cnp.ndarray codepoints not None):
        cdef const Glyph *glyphs = <const Glyph *>rows_of(records, sizeof(Glyph))
        cdef const uint32_t *text = <const uint32_t *>rows_of(codepoints, sizeof(uint32_t))
        result = np.empty(len(records), np.int32)
        cdef int32_t *found = <int32_t *>rows_of(result, sizeof(int32_t))
        cdef const Glyph *glyph
        cdef Numbered *place
        cdef Py_ssize_t i
        cdef uint64_t key
        for i in range(len(records)):
            glyph = &glyphs[i]
            found[i] = EMPTY
            if glyph.font < 0 or glyph.flags & (ACTUAL_TEXT | OCR):
                continue
            key = <uint64_t>glyph.font << 32 | glyph.code
            place = self.find(key)
            if place.number != EMPTY:
                found[i] = place.number
                continue
            self.claims.append(text_of(glyph, text, len(codepoints)))
            self.fonts.append(glyph.font)
            self.codes.append(glyph.code)
            self.hidden.append(glyph.flags & INVISIBLE != 0)
            place.key = key
            found[i] = place.number = len(self.codes) - 1
            if 2 * len(self.codes) > <Py_ssize_t>1 << self.bits:
                self.resize(self.bits + 1)
        return result

    def by_font(self, Py_ssize_t first):
        cdef dict numbers = {}
        cdef Py_ssize_t number
        for number in range(max(first, 0), len(self.fonts)):
            font = self.fonts[number]
            if font not in numbers:
                numbers[font] = []
            (<list>numbers[font]).append(number)
        return numbers


cdef str text_of(const Glyph *glyph, const uint32_t *text, Py_ssize_t length):
    if not glyph.text_length or <uint64_t>glyph.text_start + glyph.text_length > <uint64_t>length:
        return ""
    return PyUnicode_FromKindAndData(PyUnicode_4BYTE_KIND, &text[glyph.text_start], glyph.text_length)


def with_agreements(cnp.ndarray records not None, cnp.ndarray numbers not None, const float[::1] agreements not None):
    cdef const Glyph *glyphs = <const Glyph *>rows_of(records, sizeof(Glyph))
    cdef const int32_t *number = <const int32_t *>rows_of(numbers, sizeof(int32_t))
    cdef Py_ssize_t i, count = len(records)
    if len(numbers) != count:
        raise ValueError("each glyph needs a number")
    result = np.empty(count, records.dtype)
    cdef Glyph *copies = <Glyph *>rows_of(result, sizeof(Glyph))
    for i in range(count):
        copies[i] = glyphs[i]
        copies[i].agreement = agreements[number[i]] if 0 <= number[i] < agreements.shape[0] else 0
    return result
