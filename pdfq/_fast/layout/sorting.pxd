from libc.stdint cimport int32_t


cdef struct Ranked:
    float key
    int32_t index  # of whatever has that key


cdef int sort_ranked(Ranked* items, Py_ssize_t count) except -1 nogil


cdef inline Py_ssize_t count_below(const Ranked* items, Py_ssize_t count, double key) noexcept nogil:
    """How many of some sorted items have a smaller key."""
    cdef Py_ssize_t low = 0, middle
    while low < count:
        middle = (low + count) >> 1
        if items[middle].key < key:
            low = middle + 1
        else:
            count = middle
    return low
