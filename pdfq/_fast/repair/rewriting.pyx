"""Counts the glyphs of pages by their numbers in the census, and points some of them at new texts."""

cimport numpy as cnp
from libc.stdint cimport int32_t, int64_t, uint32_t

from pdfq._fast.arrays cimport rows_of
from pdfq._fast.columns cimport GUESSED, REPAIRED, Glyph


def add_counts(const int32_t[::1] numbers not None, int64_t[::1] counts not None):
    cdef Py_ssize_t i
    for i in range(numbers.shape[0]):
        if 0 <= numbers[i] < counts.shape[0]:
            counts[numbers[i]] += 1


cdef class Changes:
    cdef const int64_t[::1] lengths
    cdef const int64_t[::1] ends
    cdef const double[::1] confidences

    def __init__(self, lengths not None, confidences not None):
        if len(lengths) != len(confidences):
            raise ValueError("each length needs a confidence")
        self.lengths, self.ends, self.confidences = lengths, lengths.clip(0).cumsum(), confidences

    cdef inline bint has(self, int32_t number) noexcept:
        return 0 <= number < self.lengths.shape[0] and self.lengths[number] >= 0

    def affect(self, const int32_t[::1] numbers not None):
        cdef Py_ssize_t i
        for i in range(numbers.shape[0]):
            if self.has(numbers[i]):
                return True
        return False

    def apply(self, cnp.ndarray records not None, const int32_t[::1] numbers not None, uint32_t text_start):
        cdef Glyph *glyphs = <Glyph *>rows_of(records, sizeof(Glyph))
        if len(records) != numbers.shape[0]:
            raise ValueError("each glyph needs a number")
        cdef Glyph *glyph
        cdef Py_ssize_t i
        cdef int32_t number
        for i in range(numbers.shape[0]):
            glyph, number = &glyphs[i], numbers[i]
            if self.has(number):
                glyph.text_start = text_start + self.ends[number] - self.lengths[number]
                glyph.text_length, glyph.confidence = self.lengths[number], self.confidences[number]
                glyph.agreement, glyph.flags = 1, glyph.flags & ~GUESSED | REPAIRED
