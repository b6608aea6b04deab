"""Takes each of many outlines through the cache, its sketch and the quick network, in one stretch without the GIL."""

cimport cython
from libc.math cimport INFINITY
from libc.stdlib cimport free, malloc

from pdfq._fast.fonts.layers cimport BLOCK, Perceptron, highest
from pdfq._fast.fonts.outline_cache cimport OutlineCache, OutlineKey, key_of
from pdfq._fast.fonts.raster cimport METRICS, SKETCH_SIZE, PackedEdges, find_box, measure_box, packed, sketch_one

cdef enum:
    INPUTS = SKETCH_SIZE + METRICS

BLANK = -1

cdef struct Look:
    Py_ssize_t claimed
    bint has_ink  # only those that have are remembered
    float result  # the claimed shape's lead or, if no shape is claimed, the number of the likeliest
    OutlineKey key


cdef float result_of(float *scores, Py_ssize_t count, Py_ssize_t claimed) noexcept nogil:
    cdef float score = highest(scores, count) if claimed < 0 else scores[claimed]
    if claimed >= 0:
        scores[claimed] = -INFINITY
        return score - highest(scores, count)
    for claimed in range(count):
        if scores[claimed] == score:
            break
    return claimed


@cython.final
cdef class QuickLook:
    cdef Perceptron network
    cdef OutlineCache cache

    def __cinit__(self, Perceptron network not None, Py_ssize_t remembered):
        if network.inputs != INPUTS:
            raise ValueError("the network does not take sketches")
        self.network, self.cache = network, OutlineCache(remembered)

    def at(self, edges, starts, list shapes not None):
        cdef PackedEdges glyphs = packed(edges, starts)
        if len(shapes) != glyphs.count:
            raise ValueError("each glyph needs a shape")
        cdef Look *looks = <Look *>malloc((glyphs.count + 1) * sizeof(Look))
        cdef float *scores = <float *>malloc(BLOCK * self.network.outputs * sizeof(float))
        cdef Py_ssize_t i
        cdef list leads = [-INFINITY] * glyphs.count
        cdef dict seen = {}
        try:
            if looks == NULL or scores == NULL:
                raise MemoryError
            for i in range(glyphs.count):
                looks[i].claimed = shapes[i]
                if not -1 <= looks[i].claimed < self.network.outputs:
                    raise ValueError("the network has no such shape")
            with nogil:
                self.look_at_all(glyphs, looks, scores)
            for i in range(glyphs.count):
                if looks[i].has_ink and looks[i].claimed >= 0:
                    leads[i] = looks[i].result
                else:
                    seen[i] = <Py_ssize_t>looks[i].result if looks[i].has_ink else BLANK
            return leads, seen
        finally:
            free(looks)
            free(scores)

    cdef void look_at_all(self, PackedEdges glyphs, Look *looks, float *scores) noexcept nogil:
        cdef float inputs[BLOCK][INPUTS]
        cdef Look *waiting[BLOCK]
        cdef float box[4]
        cdef const float *edges
        cdef Py_ssize_t i, count
        cdef int rows = 0
        for i in range(glyphs.count):
            edges, count = glyphs.edges + 4 * glyphs.starts[i], glyphs.starts[i + 1] - glyphs.starts[i]
            looks[i].key = key_of(edges, count, looks[i].claimed)
        # In a loop of its own, so that the waits for memory overlap.
        for i in range(glyphs.count):
            looks[i].has_ink = self.cache.recall(looks[i].key, &looks[i].result)
        for i in range(glyphs.count):
            if looks[i].has_ink:
                continue
            edges, count = glyphs.edges + 4 * glyphs.starts[i], glyphs.starts[i + 1] - glyphs.starts[i]
            looks[i].has_ink = find_box(edges, count, box)
            if looks[i].has_ink:
                sketch_one(edges, count, box, inputs[rows])
                measure_box(box, &inputs[rows][SKETCH_SIZE])
                waiting[rows] = &looks[i]
                rows += 1
            if rows == BLOCK:
                self.finish(inputs[0], waiting, rows, scores)
                rows = 0
        if rows:
            self.finish(inputs[0], waiting, rows, scores)

    cdef void finish(self, const float *inputs, Look **looks, int rows, float *scores) noexcept nogil:
        cdef Py_ssize_t row, shapes = self.network.outputs
        self.network.run(inputs, rows, scores)
        for row in range(rows):
            looks[row].result = result_of(scores + row * shapes, shapes, looks[row].claimed)
            self.cache.remember(looks[row].key, looks[row].result)
