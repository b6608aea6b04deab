cimport cython

cdef enum:
    MOST_SHAPES = 16


@cython.final
cdef class Chances:
    cdef int count
    cdef int shapes[MOST_SHAPES + 1]  # places in SHAPES; the spare is for weigh_stem
    cdef double values[MOST_SHAPES + 1]

    cdef double *find(self, str shape) except? NULL
    cpdef double of(self, str shape) except -1
    cdef void sort(self) noexcept
