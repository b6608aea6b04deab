"""Counts the glyphs of pages by their numbers in the census, and points some of them at new texts."""

cimport numpy as cnp
from libc.stdint cimport int32_t, uint32_t

from pdfq._fast.arrays cimport rows_of
from pdfq._fast.columns cimport GUESSED, REPAIRED, Glyph

import numpy as np

cdef struct NewText:
    uint32_t start, length
    float confidence
    bint is_set


def tally(pages, Py_ssize_t numbered):
    cdef cnp.ndarray drawn, totals = np.zeros(numbered, np.intp)
    cdef Py_ssize_t *counts = <Py_ssize_t *>rows_of(totals, sizeof(Py_ssize_t))
    cdef int32_t number
    for _, drawn in pages:
        for number in (<int32_t *>rows_of(drawn, sizeof(int32_t)))[:len(drawn)]:
            if 0 <= number < numbered:
                counts[number] += 1
    return totals.tolist()


cdef class Changes:
    cdef bytearray table
    cdef Py_ssize_t numbered

    def __init__(self, dict changes not None):
        if min(changes, default=0) < 0:
            raise ValueError("a glyph with no number cannot be changed")
        self.numbered = max(changes, default=-1) + 1
        self.table = bytearray(self.numbered * sizeof(NewText))
        cdef NewText *texts = <NewText *><char *>self.table
        cdef uint32_t start = 0
        for number, (text, confidence) in changes.items():
            texts[<Py_ssize_t>number] = NewText(start, len(text), confidence, True)
            start += len(text)

    def applied(self, cnp.ndarray records not None, cnp.ndarray drawn not None, uint32_t text_start):
        cdef const Glyph *glyphs = <const Glyph *>rows_of(records, sizeof(Glyph))
        cdef const int32_t *numbers = <const int32_t *>rows_of(drawn, sizeof(int32_t))
        cdef const NewText *texts = <const NewText *><char *>self.table
        cdef Py_ssize_t i, first = 0, count = len(records), numbered = self.numbered
        if len(drawn) != count:
            raise ValueError("each glyph needs a number")
        while first < count and not (0 <= numbers[first] < numbered and texts[numbers[first]].is_set):
            first += 1
        if first == count:
            return records
        result = np.empty(count, records.dtype)
        cdef Glyph *copies = <Glyph *>rows_of(result, sizeof(Glyph))
        cdef const NewText *text
        with nogil:
            for i in range(count):
                copies[i] = glyphs[i]
                if 0 <= numbers[i] < numbered and (text := &texts[numbers[i]]).is_set:
                    copies[i].text_start, copies[i].text_length = text_start + text.start, text.length
                    copies[i].confidence, copies[i].agreement = text.confidence, 1
                    copies[i].flags = glyphs[i].flags & ~GUESSED | REPAIRED
        return result
