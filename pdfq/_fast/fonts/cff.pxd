from libc.stdint cimport uint8_t


cdef struct Bytes:
    const uint8_t *start
    const uint8_t *end

cdef struct CffIndex:
    Py_ssize_t count, width
    const uint8_t *offsets
    const uint8_t *data

cdef struct CffTables:
    CffIndex glyphs, local_subroutines, global_subroutines, strings
    Bytes charset  # up to the end of the program. Empty if it is a predefined one
    double scale

cdef bint find_tables(Bytes program, CffTables *tables) noexcept nogil
cdef dict glyphs_by_name(const CffTables *tables)
cdef Bytes entry(const CffIndex *index, Py_ssize_t number) noexcept nogil
