from libc.stdint cimport uint8_t


cdef struct Bytes:
    const uint8_t *start
    const uint8_t *end

cdef struct CffIndex:
    Py_ssize_t count, width
    const uint8_t *offsets
    const uint8_t *data

cdef struct CffTables:
    CffIndex glyphs, local_subroutines, global_subroutines

cdef bint find_tables(Bytes program, CffTables *tables) noexcept nogil
cdef Bytes entry(const CffIndex *index, Py_ssize_t number) noexcept nogil
