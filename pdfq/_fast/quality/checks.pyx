"""Tries many checks on one row of measures. A page has a row for each font, and nearly every check fails at once."""

from cpython.dict cimport PyDict_GetItemWithError
from cpython.object cimport PyObject
from libc.math cimport NAN


cdef struct Limit:
    double value
    int check
    int end  # where the limits of the next check start
    bint[3] is_met  # below it, at it and above it


def pack_limits(list checks not None):
    cdef Limit limit
    packed = []
    for index, conditions in enumerate(checks):
        limit.check, limit.end = index, len(packed) + len(conditions)
        for limit.value, limit.is_met[0], limit.is_met[1], limit.is_met[2] in conditions:
            packed.append((<char*> &limit)[:sizeof(Limit)])
    return b"".join(packed)


def holding(list checks not None, tuple measures not None, bytes limits not None, dict row not None, dict more):
    if <size_t> len(limits) != len(measures) * sizeof(Limit):
        raise ValueError("each measure needs a limit")
    cdef const Limit* limit
    cdef PyObject* found
    cdef list held = []
    cdef double value
    cdef Py_ssize_t at = 0
    while at < len(measures):
        limit = <const Limit*> <const char*> limits + at
        found = NULL if more is None else PyDict_GetItemWithError(more, measures[at])
        if found == NULL:
            found = PyDict_GetItemWithError(row, measures[at])
        value = NAN if found == NULL else <object> found
        at += 1
        if value != value or not limit.is_met[0 if value < limit.value else 1 if value == limit.value else 2]:
            at = limit.end
        elif at == limit.end:
            held.append(checks[limit.check])
    return held
