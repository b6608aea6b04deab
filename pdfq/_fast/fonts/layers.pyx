"""A small network, run straight from its 8-bit weights: nothing to unpack first, and no BLAS threads to wake."""

cimport numpy as cnp
from libc.math cimport INFINITY
from libc.stdint cimport INT32_MAX, INT32_MIN, int8_t, int16_t, int32_t
from libc.string cimport memcpy, memset

from pdfq._fast.fonts.raster cimport METRICS, measure_box
from pdfq._fast.vectorised cimport vectorised

cnp.import_array()

cdef enum:
    # Inputs are rounded to this many steps. With MAX_INPUTS, a sum of products fits 32 bits.
    STEPS = 8191
    MAX_INPUTS = 1024
    TOGETHER = 4  # rows that are summed in one loop
    # The widths of the most used layers, which are much quicker when the compiler knows them.
    NARROW = 48
    MIDDLING = 128


cdef inline float quantise(const float *values, Py_ssize_t count, int16_t *steps) noexcept nogil:
    """Returns the size of a step. It is 0, and the steps are left alone, for a row with NaN or infinity."""
    cdef int32_t bits, most = 0
    cdef float largest, scale
    cdef Py_ssize_t i
    # Without their signs, floats are in the order of their bits, NaN last. Integers can be compared several at a time.
    for i in range(count):
        memcpy(&bits, values + i, sizeof(bits))
        most = max(most, <int32_t>(bits & 0x7FFFFFFF))
    memcpy(&largest, &most, sizeof(most))
    if not 1e-20 < largest < 1e20:
        return 0
    scale = STEPS / largest
    for i in range(count):
        steps[i] = <int16_t>(values[i] * scale)
    return largest / STEPS


cdef inline void sum_products(
    const Layer *layer, Py_ssize_t count, const int16_t *steps, int rows, float *sums
) noexcept nogil:
    """`count` is the layer's inputs, and `rows` a constant of at most TOGETHER."""
    cdef const int8_t *weights = layer.weights
    cdef int32_t totals[TOGETHER]
    cdef Py_ssize_t unit, i, units = layer.units
    cdef int row
    for unit in range(units):
        for row in range(rows):
            totals[row] = 0
        for i in range(count):
            for row in range(rows):
                totals[row] += <int16_t>weights[i] * steps[row * count + i]
        for row in range(rows):
            sums[row * units + unit] = totals[row]
        weights += count


cdef inline void sum_rows(const Layer *layer, const int16_t *steps, int rows, float *sums) noexcept nogil:
    if layer.inputs == NARROW:
        sum_products(layer, NARROW, steps, rows, sums)
    elif layer.inputs == MIDDLING:
        sum_products(layer, MIDDLING, steps, rows, sums)
    else:
        sum_products(layer, layer.inputs, steps, rows, sums)


cdef inline void scale_sums(const Layer *layer, float size, float least, float *sums) noexcept nogil:
    cdef const float *scales = layer.scales
    cdef const float *biases = layer.biases
    cdef Py_ssize_t unit
    for unit in range(layer.units):
        sums[unit] = max(sums[unit] * (size * scales[unit]) + biases[unit], least)


cdef vectorised apply_layer(
    const Layer *layer, const float *inputs, int rows, float least, float *outputs
) noexcept nogil:
    """The outputs may take the place of the inputs."""
    cdef Py_ssize_t count = layer.inputs, units = layer.units
    cdef int16_t steps[BLOCK * MAX_INPUTS]
    cdef float sizes[BLOCK]
    cdef int row, whole = rows - rows % TOGETHER
    memset(steps, 0, rows * count * sizeof(int16_t))
    for row in range(rows):
        sizes[row] = quantise(inputs + row * count, count, steps + row * count)
    for row in range(whole // TOGETHER):
        sum_rows(layer, steps + TOGETHER * row * count, TOGETHER, outputs + TOGETHER * row * units)
    for row in range(whole, rows):
        sum_rows(layer, steps + row * count, 1, outputs + row * units)
    for row in range(rows):
        scale_sums(layer, sizes[row], least, outputs + row * units)


cdef vectorised find_highest(const float *scores, Py_ssize_t count, float *found) noexcept nogil:
    """Whole numbers in the same order as the floats can be compared several at a time."""
    cdef int32_t bits, most = INT32_MIN
    cdef Py_ssize_t i
    for i in range(count):
        memcpy(&bits, scores + i, sizeof(bits))
        most = max(most, <int32_t>(bits ^ ((bits >> 31) & INT32_MAX)))
    most ^= (most >> 31) & INT32_MAX
    memcpy(found, &most, sizeof(most))


cdef float highest(const float *scores, Py_ssize_t count) noexcept nogil:
    cdef float found
    find_highest(scores, count, &found)
    return found


cdef cnp.ndarray as_rows(values, Py_ssize_t columns):
    cdef cnp.ndarray rows = cnp.PyArray_FROMANY(values, cnp.NPY_FLOAT32, 2, 2, cnp.NPY_ARRAY_IN_ARRAY)
    if rows.shape[1] != columns:
        raise ValueError(f"each row needs {columns} columns")
    return rows


cdef class Perceptron:
    def __init__(self, list layers not None):
        cdef const int8_t[:, ::1] weights
        cdef const float[::1] scales, biases
        if not 0 < len(layers) <= MAX_LAYERS:
            raise ValueError(f"a network has 1 to {MAX_LAYERS} layers")
        self.arrays, self.depth = [], 0
        for weights, scales, biases in layers:
            if self.depth == 0:
                self.inputs = self.outputs = weights.shape[1]
            if not 0 < weights.shape[1] == self.outputs <= MAX_INPUTS:
                raise ValueError("a layer's weights do not match its inputs")
            if not 0 < weights.shape[0] == scales.shape[0] == biases.shape[0]:
                raise ValueError("a layer's weights, scales and biases do not match")
            self.arrays += [weights, scales, biases]
            self.layers[self.depth] = Layer(&weights[0, 0], &scales[0], &biases[0], self.outputs, weights.shape[0])
            self.depth, self.outputs = self.depth + 1, weights.shape[0]

    cdef void run(self, const float *inputs, int rows, float *outputs) noexcept nogil:
        """For at most BLOCK rows."""
        cdef float hidden[BLOCK * MAX_INPUTS]
        cdef int i
        for i in range(self.depth):
            if i + 1 < self.depth:
                apply_layer(&self.layers[i], inputs, rows, 0, hidden)
            else:
                apply_layer(&self.layers[i], inputs, rows, -INFINITY, outputs)
            inputs = hidden

    def apply(self, values):
        cdef cnp.ndarray rows = as_rows(values, self.inputs)
        cdef Py_ssize_t block, row, count = rows.shape[0]
        cdef cnp.ndarray result = cnp.PyArray_EMPTY(2, [count, self.outputs], cnp.NPY_FLOAT32, False)
        cdef const float *inputs = <const float *>cnp.PyArray_DATA(rows)
        cdef float *outputs = <float *>cnp.PyArray_DATA(result)
        with nogil:
            for block in range((count + BLOCK - 1) // BLOCK):
                row = block * BLOCK
                self.run(inputs + row * self.inputs, min(count - row, BLOCK), outputs + row * self.outputs)
        return result

    def scores(self, features, boxes):
        cdef Py_ssize_t i, size = self.inputs - METRICS
        cdef cnp.ndarray described = as_rows(features, size), corners = as_rows(boxes, 4)
        if len(described) != len(corners):
            raise ValueError("each glyph needs a box")
        cdef cnp.ndarray rows = cnp.PyArray_EMPTY(2, [len(corners), self.inputs], cnp.NPY_FLOAT32, False)
        cdef float *row
        for i in range(len(corners)):
            row = <float *>cnp.PyArray_GETPTR1(rows, i)
            memcpy(row, cnp.PyArray_GETPTR1(described, i), size * sizeof(float))
            measure_box(<const float *>cnp.PyArray_GETPTR1(corners, i), row + size)
        return self.apply(rows)
