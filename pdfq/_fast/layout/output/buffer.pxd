cimport cython
from cpython.object cimport PyObject
from cpython.unicode cimport PyUnicode_4BYTE_KIND, PyUnicode_FromKindAndData
from libc.stdint cimport uint32_t
from libc.string cimport memcpy


# A string never changes, so one that is kept alive can be read without the GIL.
cdef extern from "Python.h" nogil:
    Py_ssize_t length_of "PyUnicode_GET_LENGTH" (PyObject* text)
    uint32_t character_in "PyUnicode_READ_CHAR" (PyObject* text, Py_ssize_t index)


@cython.final
@cython.no_gc
cdef class TextBuffer:
    cdef uint32_t* text
    cdef Py_ssize_t length, capacity

    cdef int grow(self, Py_ssize_t count) except -1 nogil
    cdef int insert(self, Py_ssize_t at, const char* text) except -1 nogil
    cdef int insert_object(self, Py_ssize_t at, PyObject* text) except -1 nogil
    cdef void strip(self, Py_ssize_t start) noexcept nogil


cdef inline int reserve(TextBuffer buffer, Py_ssize_t count) except -1 nogil:
    """Make room for `count` more characters. Pointers into the buffer die."""
    return buffer.grow(count) if buffer.length + count >= buffer.capacity else 0


cdef inline int put(TextBuffer buffer, Py_UCS4 character) except -1 nogil:
    reserve(buffer, 1)
    buffer.text[buffer.length] = character
    buffer.length += 1
    return 0


cdef inline int put_text(TextBuffer buffer, const uint32_t* text, Py_ssize_t count) except -1 nogil:
    reserve(buffer, count)
    memcpy(buffer.text + buffer.length, text, count * sizeof(uint32_t))
    buffer.length += count
    return 0


cdef inline int put_string(TextBuffer buffer, const char* text) except -1 nogil:
    while text[0]:
        put(buffer, text[0])
        text += 1
    return 0


cdef inline int put_object(TextBuffer buffer, PyObject* text) except -1 nogil:
    return buffer.insert_object(buffer.length, text)


cdef inline int wrap(TextBuffer buffer, Py_ssize_t start, const char* opening, const char* closing) except -1 nogil:
    buffer.insert(start, opening)
    return put_string(buffer, closing)


cdef inline Py_UCS4 last_of(TextBuffer buffer) noexcept nogil:
    return buffer.text[buffer.length - 1] if buffer.length else 0


cdef inline str string_in(TextBuffer buffer, Py_ssize_t start, Py_ssize_t stop):
    return PyUnicode_FromKindAndData(PyUnicode_4BYTE_KIND, buffer.text + start, stop - start)
