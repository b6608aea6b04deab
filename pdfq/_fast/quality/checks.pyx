"""Tries many checks on rows of measures. A page has a row for each font, and nearly every check fails at once."""

cimport cython
cimport numpy as cnp
from cpython.dict cimport PyDict_GetItemWithError
from cpython.object cimport PyObject
from libc.math cimport NAN

from pdfq._fast.arrays cimport rows_of
from pdfq._fast.quality.counts cimport Counts, Shares
from pdfq._fast.quality.rows cimport Field, MeasureRow, SpanRow, field_named, value_at

cnp.import_array()


cdef struct Limit:
    double value
    Field field
    int check
    int end  # where the limits of the next check start
    bint[3] is_met  # below it, at it and above it


cdef inline bint meets(double value, const Limit* limit) noexcept nogil:
    return value == value and limit.is_met[0 if value < limit.value else 1 if value == limit.value else 2]


@cython.final
cdef class Checklist:
    cdef list checks, measures
    cdef bytes limits

    def __init__(self, checks):
        cdef Limit limit
        self.checks, self.measures, packed = list(checks), [], []
        for index, check in enumerate(self.checks):
            limit.check, limit.end = index, len(packed) + len(check.conditions)
            for condition in check.conditions:
                limit.value, limit.field = condition.limit, field_named(condition.measure)
                limit.is_met = [condition.compare(side, 0) for side in (-1, 0, 1)]
                packed.append((<char*>&limit)[:sizeof(Limit)])
                self.measures.append(condition.measure)
        self.limits = b"".join(packed)

    def holding(self, MeasureRow row not None, dict more=None):
        cdef const Limit* limit
        cdef PyObject* found
        cdef list held = []
        cdef double value
        cdef Py_ssize_t at = 0
        more = row.more if more is None else more
        while at < len(self.measures):
            limit = <const Limit*><const char*>self.limits + at
            if limit.field.offset >= 0:
                value = value_at(&row.measures, limit.field)
            else:
                found = PyDict_GetItemWithError(more, self.measures[at])
                value = NAN if found == NULL else <object>found
            at += 1
            if not meets(value, limit):
                at = limit.end
            elif at == limit.end:
                held.append(self.checks[limit.check])
        return held

    def holding_on_spans(self, cnp.ndarray records):
        cdef const SpanRow* rows = <const SpanRow*>rows_of(records, sizeof(SpanRow))
        cdef const Limit* limits = <const Limit*><const char*>self.limits
        cdef Py_ssize_t first = 0, count = len(records), at, i
        cdef dict by_font
        held = []
        while first < len(self.measures):
            by_font = {}
            for at in range(first, limits[first].end):
                if <size_t>limits[at].field.offset >= sizeof(Counts) + sizeof(Shares):
                    raise KeyError(self.measures[at])
            for i in range(count):
                for at in range(first, limits[first].end):
                    if not meets(value_at(&rows[i].counts, limits[at].field), &limits[at]):
                        break
                else:
                    by_font.setdefault(rows[i].font, []).append(i)
            if by_font:
                held.append((self.checks[limits[first].check], by_font))
            first = limits[first].end
        return held
