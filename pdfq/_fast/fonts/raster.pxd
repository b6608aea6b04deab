from libc.stdint cimport int64_t

cdef enum:
    DIRECTIONS = 8
    SKETCH_CELLS = 6
    SKETCH_SIZE = DIRECTIONS * SKETCH_CELLS * SKETCH_CELLS
    METRICS = 8

cdef struct PackedEdges:
    # The edges of glyph i are those from starts[i] to starts[i + 1]. Each has four numbers.
    const float *edges
    const int64_t *starts
    Py_ssize_t count

cdef PackedEdges packed(edges, starts) except *
cdef bint find_box(const float *edges, Py_ssize_t count, float *box) noexcept nogil
cdef void sketch_one(const float *edges, Py_ssize_t count, const float *box, float *features) noexcept nogil
cdef void measure_box(const float *box, float *metrics) noexcept nogil
