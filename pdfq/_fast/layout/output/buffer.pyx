"""Text that is being written. Joining strings would make an object for each word and each mark."""

cimport cython
from libc.stdlib cimport free, realloc
from libc.string cimport memmove, strlen

from pdfq._fast.layout.characters cimport is_white


cdef uint32_t* open_gap(TextBuffer buffer, Py_ssize_t at, Py_ssize_t count) except NULL nogil:
    reserve(buffer, count)
    memmove(buffer.text + at + count, buffer.text + at, (buffer.length - at) * sizeof(uint32_t))
    buffer.length += count
    return buffer.text + at


@cython.final
@cython.no_gc
cdef class TextBuffer:
    def __dealloc__(self):
        free(self.text)

    cdef int grow(self, Py_ssize_t count) except -1 nogil:
        cdef Py_ssize_t capacity = self.length * 2 + count + 100
        cdef uint32_t* moved = <uint32_t*> realloc(self.text, capacity * sizeof(uint32_t))
        if moved == NULL:
            with gil:
                raise MemoryError()
        self.text, self.capacity = moved, capacity
        return 0

    cdef int insert(self, Py_ssize_t at, const char* text) except -1 nogil:
        cdef Py_ssize_t i, count = strlen(text)
        cdef uint32_t* gap = open_gap(self, at, count)
        for i in range(count):
            gap[i] = text[i]
        return 0

    cdef int insert_object(self, Py_ssize_t at, PyObject* text) except -1 nogil:
        cdef uint32_t* gap = open_gap(self, at, length_of(text))
        cdef Py_ssize_t i
        for i in range(length_of(text)):
            gap[i] = character_in(text, i)
        return 0

    cdef void strip(self, Py_ssize_t start) noexcept nogil:
        """Take the white space off both ends of what follows `start`."""
        cdef Py_ssize_t first = start
        while self.length > start and is_white(last_of(self)):
            self.length -= 1
        while first < self.length and is_white(self.text[first]):
            first += 1
        if first > start:
            memmove(self.text + start, self.text + first, (self.length - first) * sizeof(uint32_t))
            self.length -= first - start
