"""A stable sort by one number, for the many short lists of a page."""

from libc.stdint cimport uint32_t
from libc.stdlib cimport free, malloc
from libc.string cimport memcpy, memset


cdef enum:
    MOVES_FOR_EACH = 8  # beyond which insertion is slower than sorting by radix
    FREE_MOVES = 200


cdef inline uint32_t ordinal(float key) noexcept nogil:
    """A whole number that sorts as `key` does."""
    cdef uint32_t bits
    key += 0  # so that there is one zero
    memcpy(&bits, &key, sizeof(bits))
    return ~bits if key < 0 else bits | 0x80000000U


cdef int sort_by_radix(Ranked* items, Py_ssize_t count) except -1 nogil:
    cdef Ranked* other = <Ranked*> malloc(count * sizeof(Ranked))
    if other == NULL:
        with gil:
            raise MemoryError()
    cdef uint32_t[4][256] places
    cdef uint32_t bits, start
    cdef Py_ssize_t i, byte
    memset(places, 0, sizeof(places))
    for i in range(count):
        bits = ordinal(items[i].key)
        for byte in range(4):
            places[byte][bits >> 8 * byte & 255] += 1
    for byte in range(4):
        start = 0
        for i in range(256):
            places[byte][i], start = start, start + places[byte][i]
        for i in range(count):
            bits = ordinal(items[i].key) >> 8 * byte & 255
            other[places[byte][bits]] = items[i]
            places[byte][bits] += 1
        items, other = other, items
    free(other)
    return 0


cdef int sort_ranked(Ranked* items, Py_ssize_t count) except -1 nogil:
    """By insertion for as long as the items prove to be few, or nearly in order."""
    cdef Py_ssize_t i, place, moves = 0
    cdef Ranked item
    for i in range(1, count):
        item, place = items[i], i
        while place and item.key < items[place - 1].key:
            items[place] = items[place - 1]
            place -= 1
        items[place] = item
        moves += i - place
        if moves > FREE_MOVES + MOVES_FOR_EACH * i:
            return sort_by_radix(items, count)
    return 0
