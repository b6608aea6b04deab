"""The measures as Python gets them: a row for a page or a font, and a record for a span."""

import numpy as np

cimport cython
from libc.string cimport memcpy, memset

cdef enum:
    MOST_FIELDS = 128

cdef Measures nothing
memset(&nothing, 0, sizeof(nothing))
cdef dict EMPTY_ROW = <dict>nothing.counts | <dict>nothing.shares | <dict>nothing.letters
cdef dict PLACES = {name: place for place, name in enumerate(EMPTY_ROW)}


cdef object flat_dtype(dict row, size_t size):
    """A struct as numpy sees it, with the inner structs' fields at the top."""
    dtype = np.dtype([(name, "f8" if type(value) is float else "i4") for name, value in row.items()], align=True)
    assert dtype.itemsize == size and len(row) <= MOST_FIELDS
    return dtype


SPAN_ROW = flat_dtype({"span": 0, "font": 0} | <dict>nothing.counts | <dict>nothing.shares, sizeof(SpanRow))

cdef Field[MOST_FIELDS] fields
for place, (kind, offset) in enumerate(flat_dtype(EMPTY_ROW, sizeof(Measures)).fields.values()):
    fields[place] = Field(offset, kind == np.int32)


cdef Field field_named(name) except *:
    place = PLACES.get(name)
    return Field(-1, False) if place is None else fields[<int>place]


cdef object number_at(const Measures* measures, Field field):
    cdef double value = value_at(measures, field)
    return <object><int>value if field.is_whole else <object>value


@cython.final
cdef class MeasureRow:
    def __init__(self, bytes measures not None, dict more not None):
        if <size_t>len(measures) != sizeof(Measures):
            raise ValueError("these measures were stored by another version of pdfq")
        memcpy(&self.measures, <const char*>measures, sizeof(Measures))
        self.more = more

    def __reduce__(self):
        return MeasureRow, ((<char*>&self.measures)[:sizeof(Measures)], self.more.copy())

    def __getitem__(self, name):
        cdef Field field = field_named(name)
        return self.more[name] if field.offset < 0 else number_at(&self.measures, field)

    def __contains__(self, name):
        return name in self.more or name in PLACES

    def update(self, dict more not None):
        self.more.update(more)

    def to_dict(self):
        # Most measures of sound text are zero, and copying a dict is far quicker than filling one.
        cdef dict row = EMPTY_ROW.copy()
        for name, place in PLACES.items():
            if value_at(&self.measures, fields[<int>place]):
                row[name] = number_at(&self.measures, fields[<int>place])
        row.update(self.more)
        return row
