# Finds the end of an inline image, whose data has no stated length and may itself hold "EI".

from libc.stdint cimport uint8_t

from pdfq._fast.extract.scanner cimport is_space


cdef inline bint looks_like_operators(const uint8_t *data, Py_ssize_t size) noexcept nogil:
    cdef Py_ssize_t i
    for i in range(min(size, 10)):
        if data[i] in b"(<%":
            break
        if data[i] > 126 or (data[i] < 32 and data[i] not in b"\t\n\r\f"):
            return False
    return True


cdef inline Py_ssize_t find_image_end(const uint8_t *data, Py_ssize_t start, Py_ssize_t size) noexcept nogil:
    """The offset of the first EI, from `start` on, that operators follow; else `size`."""
    cdef Py_ssize_t i
    for i in range(start, size - 1):
        if data[i] == b"E" and data[i + 1] == b"I" and (i + 2 == size or is_space(data[i + 2])):
            if i == start or is_space(data[i - 1]) or data[i - 1] == b">" or data[i - 1] > 126 or data[i - 1] < 32:
                if looks_like_operators(data + min(i + 3, size), size - min(i + 3, size)):
                    return i
    return size
