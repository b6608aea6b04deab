cimport cython


@cython.final
@cython.no_gc
cdef class RulingLine:
    cdef readonly float at, start, end  # its y and its x range if it is level; its x and its y range if upright


@cython.final
cdef class Rules:
    cdef readonly list level, upright  # each sorted by `at`
    cdef float[:, ::1] drawings  # the middles of marks that are no part of a table, as (y, x)
    cdef list dots  # small round or square marks, as (y, right edge, width)

    cdef Py_ssize_t drawings_in(self, float x0, float top, float x1, float bottom) noexcept


cdef RulingLine rule_of(float at, float start, float end)
cdef Rules rules_of(list level, list upright)
cdef Py_ssize_t first_from(list rules, float at) noexcept
cdef list rules_between(list rules, float low, float high, float start, float end)
cdef bint is_ruled(list rules, float low, float high, float point) noexcept
