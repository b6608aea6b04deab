from libc.stdint cimport uint32_t

from pdfq._fast.quality.counts cimport Counts, Letters


cdef Letters count_string(const uint32_t* text, Py_ssize_t length, Counts* counts) noexcept nogil
