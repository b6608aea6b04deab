# An array of C records that grows at its end. Its owner frees `items`.

from libc.stdlib cimport realloc


cdef struct Vector:
    char *items
    Py_ssize_t count, capacity


cdef inline int out_of_memory() except -1 with gil:
    raise MemoryError()


cdef inline int grow(Vector *vector, Py_ssize_t count, size_t item_size) except -1 nogil:
    """Make room for `count` more items, and as many again."""
    cdef Py_ssize_t capacity = max(2 * (vector.count + count), 64)
    cdef char *moved = <char *>realloc(vector.items, capacity * item_size)
    if moved == NULL:
        return out_of_memory()
    vector.items, vector.capacity = moved, capacity
    return 0


cdef inline void *extend(Vector *vector, Py_ssize_t count, size_t item_size) except NULL nogil:
    """Add `count` uninitialised items, and point to the first. Earlier pointers into the vector die."""
    if vector.count + count >= vector.capacity:
        grow(vector, count, item_size)
    vector.count += count
    return vector.items + (vector.count - count) * item_size
