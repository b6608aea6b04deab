"""Text that is being written. Joining strings would make an object for each word and each mark."""

cimport cython
from libc.stdlib cimport free, realloc
from libc.string cimport memmove


@cython.final
@cython.no_gc
cdef class TextBuffer:
    def __cinit__(self):
        self.grow(0)

    def __dealloc__(self):
        free(self.text)

    cdef int grow(self, Py_ssize_t count) except -1:
        cdef Py_ssize_t capacity = 2 * (self.length + count) + 1000
        cdef uint32_t* moved = <uint32_t*> realloc(self.text, capacity * sizeof(uint32_t))
        if moved == NULL:
            raise MemoryError()
        self.text, self.capacity = moved, capacity
        return 0

    cdef int insert(self, Py_ssize_t at, str text) except -1:
        cdef Py_UCS4 character
        reserve(self, len(text))
        if at < self.length:
            memmove(self.text + at + len(text), self.text + at, (self.length - at) * sizeof(uint32_t))
        for character in text:
            self.text[at], at = character, at + 1
        self.length += len(text)
        return 0

    cdef void strip(self, Py_ssize_t start) noexcept:
        """Take the white space off both ends of what follows `start`."""
        cdef Py_ssize_t first = start
        while self.length > start and (<Py_UCS4> last_of(self)).isspace():
            self.length -= 1
        while first < self.length and (<Py_UCS4> self.text[first]).isspace():
            first += 1
        if first > start:
            memmove(self.text + start, self.text + first, (self.length - first) * sizeof(uint32_t))
            self.length -= first - start
