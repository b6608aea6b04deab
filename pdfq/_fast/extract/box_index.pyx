"""Finds the boxes that overlap a given one: a tree in which each box surrounds several on the level below."""

cimport cython
from libc.math cimport log2
from libc.stdint cimport int32_t, uint32_t, uint64_t
from libc.stdlib cimport free, qsort

from pdfq._fast.extract.matrices cimport Bounds, overlap, unite
from pdfq._fast.growth cimport Vector, extend

cdef enum:
    FAN = 16
    # What is drawn together mostly lies together, so a few boxes keep their order. A map's many do not.
    MOST_UNSORTED = 4096
    PLACE_BITS = 12


cdef int compare_keys(const void *a, const void *b) noexcept nogil:
    return ((<uint64_t *>a)[0] > (<uint64_t *>b)[0]) - ((<uint64_t *>a)[0] < (<uint64_t *>b)[0])


cdef int compare_numbers(const void *a, const void *b) noexcept nogil:
    return (<int32_t *>a)[0] - (<int32_t *>b)[0]


cdef inline uint64_t place_of(const Bounds *box, Bounds whole) noexcept nogil:
    """Boxes of a like size go together, along a Z-shaped curve."""
    cdef double side = max(whole.x1 - whole.x0, whole.bottom - whole.top, 1e-9), cells = (1 << PLACE_BITS) - 1
    cdef uint32_t x = <uint32_t>(cells * (box.x0 - whole.x0) / side)
    cdef uint32_t y = <uint32_t>(cells * (box.top - whole.top) / side)
    cdef uint64_t place = <uint64_t>(log2(1 + cells * max(box.x1 - box.x0, box.bottom - box.top) / side) / 2)
    cdef int bit
    for bit in range(PLACE_BITS - 1, -1, -1):
        place = place << 2 | (y >> bit & 1) << 1 | x >> bit & 1
    return place


@cython.final
cdef class BoxIndex:
    def __dealloc__(self):
        free(self.boxes.items)
        free(self.keys.items)

    cdef int build(self, const char *items, Py_ssize_t count, Py_ssize_t item_size) except -1 nogil:
        """Each item is a record that starts with its box."""
        cdef uint64_t *keys = NULL
        cdef Bounds *boxes
        cdef Bounds whole
        cdef Py_ssize_t i, below
        if not count:
            return 0
        if count > MOST_UNSORTED:
            keys, whole = <uint64_t *>extend(&self.keys, count, sizeof(uint64_t)), (<Bounds *>items)[0]
            for i in range(count):
                whole = unite(whole, (<Bounds *>(items + i * item_size))[0])
            for i in range(count):
                keys[i] = place_of(<Bounds *>(items + i * item_size), whole) << 32 | i
            qsort(keys, count, sizeof(uint64_t), compare_keys)
        boxes = <Bounds *>extend(&self.boxes, count, sizeof(Bounds))
        for i in range(count):
            boxes[i] = (<Bounds *>(items + (<uint32_t>keys[i] if keys != NULL else i) * item_size))[0]
        self.levels, self.starts[1] = 1, count
        while count > FAN:
            below = self.starts[self.levels - 1]
            boxes = <Bounds *>extend(&self.boxes, (count + FAN - 1) // FAN, sizeof(Bounds))
            for i in range(count):
                whole = (<Bounds *>self.boxes.items)[below + i]
                boxes[i // FAN] = unite(boxes[i // FAN], whole) if i % FAN else whole
            count = (count + FAN - 1) // FAN
            self.levels += 1
            self.starts[self.levels] = self.boxes.count
        return 0

    cdef Py_ssize_t find(self, Bounds box, Vector *found) except -1 nogil:
        """Fill `found` with the items' numbers (int32), in order. Returns how many steps that took."""
        found.count = self.steps = 0
        if self.levels:
            self.search(self.levels - 1, 0, &box, found)
        if self.keys.count and found.count > 1:
            qsort(found.items, found.count, sizeof(int32_t), compare_numbers)
            self.steps += FAN * found.count
        return self.steps

    cdef int search(self, int level, Py_ssize_t first, const Bounds *box, Vector *found) except -1 nogil:
        cdef const Bounds *boxes = <Bounds *>self.boxes.items + self.starts[level]
        cdef Py_ssize_t i
        self.steps += FAN
        for i in range(first, min(first + FAN, self.starts[level + 1] - self.starts[level])):
            if not overlap(boxes[i], box[0]):
                continue
            if level:
                self.search(level - 1, i * FAN, box, found)
            else:
                (<int32_t *>extend(found, 1, sizeof(int32_t)))[0] = (
                    <uint32_t>(<uint64_t *>self.keys.items)[i] if self.keys.count else i
                )
        return 0
