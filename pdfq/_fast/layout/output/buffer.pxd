cimport cython
from cpython.unicode cimport PyUnicode_4BYTE_KIND, PyUnicode_FromKindAndData
from libc.stdint cimport uint32_t
from libc.string cimport memcpy


@cython.final
@cython.no_gc
cdef class TextBuffer:
    cdef uint32_t* text
    cdef Py_ssize_t length, capacity

    cdef int grow(self, Py_ssize_t count) except -1
    cdef int insert(self, Py_ssize_t at, str text) except -1
    cdef void strip(self, Py_ssize_t start) noexcept


cdef inline int reserve(TextBuffer buffer, Py_ssize_t count) except -1:
    """Make room for `count` more characters. Pointers into the buffer die."""
    return buffer.grow(count) if buffer.length + count >= buffer.capacity else 0


cdef inline int put(TextBuffer buffer, Py_UCS4 character) except -1:
    reserve(buffer, 1)
    buffer.text[buffer.length] = character
    buffer.length += 1
    return 0


cdef inline int put_text(TextBuffer buffer, const uint32_t* text, Py_ssize_t count) except -1:
    reserve(buffer, count)
    memcpy(buffer.text + buffer.length, text, count * sizeof(uint32_t))
    buffer.length += count
    return 0


cdef inline int put_string(TextBuffer buffer, str text) except -1:
    return buffer.insert(buffer.length, text)


cdef inline Py_UCS4 last_of(TextBuffer buffer) noexcept:
    return buffer.text[buffer.length - 1] if buffer.length else 0


cdef inline str take(TextBuffer buffer, Py_ssize_t start):
    """Remove what follows `start`, and return it."""
    cdef Py_ssize_t count = buffer.length - start
    buffer.length = start
    return PyUnicode_FromKindAndData(PyUnicode_4BYTE_KIND, buffer.text + start, count)
