# Marked content, as far as it can be read without Python.

from libc.stdint cimport int32_t
from libc.string cimport memchr

from pdfq._fast.extract.graphics cimport Marking
from pdfq._fast.extract.scanner cimport (
    DICT_CLOSE, HEX_STRING, INTEGER, NAME, REAL, STRING, Scanner, Token, scan, token_is,
)


cdef struct OpenMark:
    Marking outer
    Py_ssize_t first_glyph
    bint has_actual_text


cdef inline int32_t as_mcid(double number) noexcept nogil:
    return <int32_t>number if 0 <= number < 2.0 ** 31 else -1


cdef inline bint skim_properties(Scanner *s, int32_t *mcid) noexcept nogil:
    """Pass a dictionary that is flat and has no /ActualText, and store its /MCID or -1. Any other is left to parse."""
    cdef Scanner before = s[0]
    cdef Token token = scan(s)
    cdef bint is_id
    mcid[0] = -1
    while token == NAME and not (token_is(s, "ActualText") or memchr(s.data + s.start, b"#", s.end - s.start)):
        is_id, token = token_is(s, "MCID"), scan(s)
        if token not in (INTEGER, REAL, NAME, STRING, HEX_STRING):
            s[0] = before
            return False
        if is_id:
            mcid[0] = as_mcid(s.number) if token == INTEGER else -1
        token = scan(s)
    if token != DICT_CLOSE:
        s[0] = before
    return token == DICT_CLOSE
