# Finds the end of an inline image, whose data has no stated length and may itself hold "EI".

from libc.stdint cimport uint8_t
from libc.string cimport memcpy, strstr

from pdfq._fast.extract.scanner cimport END, KEYWORD, Scanner, Token, is_regular, is_space, scan

cdef enum:
    LOOK_AHEAD = 256  # bytes


cdef inline bint is_printable(const uint8_t *data, Py_ssize_t size) noexcept nogil:
    cdef Py_ssize_t i
    for i in range(min(size, 10)):
        if data[i] in b"(<%":
            break
        if data[i] > 126 or (data[i] < 32 and data[i] not in b"\t\n\r\f"):
            return False
    return True


cdef inline bint is_operator(const uint8_t *word, Py_ssize_t length) noexcept nogil:
    cdef const char *operators = (
        b" q Q cm gs Do BI sh BT ET Tf Td TD Tm T* Tc Tw Tz TL Ts Tr Tj TJ ' \" m l c v y h re S s f F f* n W W* B B* b"
        b" b* g rg k cs sc scn G RG K CS SC SCN BMC BDC EMC w J j M d ri i MP DP BX EX "
    )
    cdef char[6] spaced
    if length > 3:
        return False
    memcpy(&spaced[1], word, length)
    spaced[0], spaced[length + 1], spaced[length + 2] = b" ", b" ", 0
    return strstr(operators, spaced) != NULL


cdef inline bint operators_follow(const uint8_t *data, Py_ssize_t size) noexcept nogil:
    """Whether the next two keywords, or as many as there are, are real operators."""
    cdef Scanner s = Scanner(data, min(size, <Py_ssize_t>LOOK_AHEAD), 0, 0, 0, 0)
    cdef int found = 0
    cdef Token token = scan(&s)
    while token != END and found < 2:
        if token == KEYWORD:
            if not is_operator(data + s.start, s.end - s.start):
                return False
            found += 1
        token = scan(&s)
    return found > 0 or size <= LOOK_AHEAD


cdef inline Py_ssize_t find_image_end(const uint8_t *data, Py_ssize_t start, Py_ssize_t size) noexcept nogil:
    """The offset of the first EI, from `start` on, that content follows; else `size`."""
    cdef Py_ssize_t i
    for i in range(start, size - 1):
        if data[i] == b"E" and data[i + 1] == b"I" and (i + 2 == size or not is_regular(data[i + 2])):
            if operators_follow(data + i + 2, size - i - 2):  # some writers set no space before it
                return i
            if (i == start or is_space(data[i - 1])) and i + 2 < size and is_space(data[i + 2]):
                if is_printable(data + i + 3, size - i - 3):
                    return i
    return size
