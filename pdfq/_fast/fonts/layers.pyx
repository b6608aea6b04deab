"""One layer of a network, straight from its 8-bit weights: nothing to unpack first, and no BLAS threads to wake."""

from libc.math cimport fabsf
from libc.stdint cimport int8_t, int16_t, int32_t

import numpy as np

cdef enum:
    # Inputs are rounded to this many steps. With MAX_INPUTS, a sum of products fits 32 bits.
    STEPS = 8191
    MAX_INPUTS = 1024
    BLOCK = 4  # rows that share one reading of the weights


cdef inline float quantise(const float *values, Py_ssize_t count, int16_t *steps) noexcept nogil:
    """Returns the size of a step. A row with NaN or infinity becomes zeros."""
    cdef float largest = 0, total = 0, scale
    cdef Py_ssize_t i
    for i in range(count):
        largest = fabsf(values[i]) if fabsf(values[i]) > largest else largest
        total += values[i]
    if not (1e-20 < largest < 1e20 and total == total):
        for i in range(count):
            steps[i] = 0
        return 0
    scale = STEPS / largest
    for i in range(count):
        steps[i] = <int16_t>(values[i] * scale)
    return largest / STEPS


cdef inline int32_t dot(const int8_t *weights, const int16_t *steps, Py_ssize_t count) noexcept nogil:
    cdef int32_t total = 0
    cdef Py_ssize_t i
    for i in range(count):
        total += <int16_t>weights[i] * steps[i]
    return total


cdef inline void dot_block(const int8_t *weights, const int16_t *steps, Py_ssize_t count, int32_t *sums) noexcept nogil:
    cdef int32_t first = 0, second = 0, third = 0, fourth = 0
    cdef int16_t weight
    cdef Py_ssize_t i
    for i in range(count):
        weight = weights[i]
        first += weight * steps[i]
        second += weight * steps[MAX_INPUTS + i]
        third += weight * steps[2 * MAX_INPUTS + i]
        fourth += weight * steps[3 * MAX_INPUTS + i]
    sums[0], sums[1], sums[2], sums[3] = first, second, third, fourth


def apply_layer(
    const float[:, ::1] inputs not None,
    const int8_t[:, ::1] weights not None,
    const float[::1] scales not None,
):
    cdef Py_ssize_t rows = inputs.shape[0], count = inputs.shape[1], units = weights.shape[0]
    cdef Py_ssize_t block, start, row, unit, size
    if not 0 < count == weights.shape[1] <= MAX_INPUTS or scales.shape[0] != units:
        raise ValueError("the inputs, weights and scales do not match")
    result = np.empty((rows, units), np.float32)
    cdef float[:, ::1] outputs = result
    cdef int16_t steps[BLOCK * MAX_INPUTS]
    cdef float sizes[BLOCK]
    cdef int32_t sums[BLOCK]
    with nogil:
        for block in range((rows + BLOCK - 1) // BLOCK):
            start = block * BLOCK
            size = min(BLOCK, rows - start)
            for row in range(size):
                sizes[row] = quantise(&inputs[start + row, 0], count, steps + row * MAX_INPUTS)
            for unit in range(units):
                if size == BLOCK:
                    dot_block(&weights[unit, 0], steps, count, sums)
                else:
                    for row in range(size):
                        sums[row] = dot(&weights[unit, 0], steps + row * MAX_INPUTS, count)
                for row in range(size):
                    outputs[start + row, unit] = sums[row] * sizes[row] * scales[unit]
    return result
