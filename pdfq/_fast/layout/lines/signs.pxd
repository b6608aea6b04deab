# Characters that are drawn as two glyphs, the second over or against the first.

from libc.stdint cimport uint32_t


cdef inline bint are_joined(float start, float end, float next_start, float size) noexcept nogil:
    """Whether two glyphs on one baseline overlap as the parts of one sign do."""
    return start - 0.5 * size < next_start < (end - 0.08 * size if end - start > 0.05 * size else end + 0.35 * size)


cdef int joined_sign(uint32_t first, uint32_t second) except -1 nogil
cdef int composed(uint32_t letter, uint32_t mark) except -1 nogil
