"""The measures as Python gets them: a dict for a page or a font, and a record for a span."""

import numpy as np

from libc.stdint cimport int32_t
from libc.string cimport memset

from pdfq._fast.quality.counts cimport Counts, Letters, Shares, letters_of, shares_of


cdef struct Measures:
    Counts counts
    Shares shares
    Letters letters

cdef struct Field:
    Py_ssize_t offset
    bint is_whole

cdef enum:
    MOST_FIELDS = 128

cdef Measures nothing
memset(&nothing, 0, sizeof(nothing))
cdef dict EMPTY_ROW = <dict>nothing.counts | <dict>nothing.shares | <dict>nothing.letters
cdef tuple NAMES = tuple(EMPTY_ROW)


cdef object flat_dtype(dict row, size_t size):
    """A struct as numpy sees it, with the inner structs' fields at the top."""
    dtype = np.dtype([(name, "f8" if type(value) is float else "i4") for name, value in row.items()], align=True)
    assert dtype.itemsize == size and len(row) <= MOST_FIELDS
    return dtype


SPAN_ROW = flat_dtype({"span": 0, "font": 0} | <dict>nothing.counts | <dict>nothing.shares, sizeof(SpanRow))

cdef Field[MOST_FIELDS] fields
for place, (kind, offset) in enumerate(flat_dtype(EMPTY_ROW, sizeof(Measures)).fields.values()):
    fields[place] = Field(offset, kind == np.int32)


cdef dict row_of(const Counts* counts, const int32_t* histogram, int32_t ornament_kinds):
    """Most measures of sound text are zero, and copying a dict is far quicker than filling one."""
    cdef Measures measures = Measures(counts[0], shares_of(counts), letters_of(counts, histogram, ornament_kinds))
    cdef dict row = EMPTY_ROW.copy()
    cdef const char* value
    cdef Py_ssize_t i
    for i in range(len(NAMES)):
        value = <const char*>&measures + fields[i].offset
        if fields[i].is_whole:
            if (<const int32_t*>value)[0]:
                row[NAMES[i]] = (<const int32_t*>value)[0]
        elif (<const double*>value)[0]:
            row[NAMES[i]] = (<const double*>value)[0]
    return row
