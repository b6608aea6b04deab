"""One layer of a network, straight from its 8-bit weights: nothing to unpack first, and no BLAS threads to wake."""

from libc.math cimport INFINITY
from libc.stdint cimport INT32_MAX, INT32_MIN, int8_t, int16_t, int32_t
from libc.string cimport memcpy

from pdfq._fast.vectorised cimport vectorised

import numpy as np

cdef enum:
    # Inputs are rounded to this many steps. With MAX_INPUTS, a sum of products fits 32 bits.
    STEPS = 8191
    MAX_INPUTS = 1024
    BLOCK = 4  # rows that share one reading of the weights
    # The widths of the most used layers, which are much quicker when the compiler knows them.
    NARROW = 48
    MIDDLING = 128


cdef inline float quantise(const float *values, Py_ssize_t count, int16_t *steps) noexcept nogil:
    """Returns the size of a step. A row with NaN or infinity becomes zeros."""
    cdef int32_t bits, most = 0
    cdef float largest, scale
    cdef Py_ssize_t i
    # Without their signs, floats are in the order of their bits, NaN last. Integers can be compared several at a time.
    for i in range(count):
        memcpy(&bits, values + i, sizeof(bits))
        most = max(most, <int32_t>(bits & 0x7FFFFFFF))
    memcpy(&largest, &most, sizeof(most))
    if not 1e-20 < largest < 1e20:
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


cdef inline void sum_block(
    const int8_t *weights, const int16_t *steps, Py_ssize_t count, Py_ssize_t units, float *outputs
) noexcept nogil:
    cdef int32_t sums[BLOCK]
    cdef Py_ssize_t row, unit
    for unit in range(units):
        dot_block(weights + unit * count, steps, count, sums)
        for row in range(BLOCK):
            outputs[row * units + unit] = sums[row]


cdef vectorised apply_to_block(
    const float *inputs, Py_ssize_t rows, Py_ssize_t count, const int8_t *weights, const float *scales,
    const float *biases, float least, Py_ssize_t units, float *outputs,
) noexcept nogil:
    cdef float value
    cdef int16_t steps[BLOCK * MAX_INPUTS]
    cdef float sizes[BLOCK]
    cdef Py_ssize_t row, unit
    for row in range(rows):
        sizes[row] = quantise(inputs + row * count, count, steps + row * MAX_INPUTS)
    if rows < BLOCK:
        for unit in range(units):
            for row in range(rows):
                outputs[row * units + unit] = dot(weights + unit * count, steps + row * MAX_INPUTS, count)
    elif count == NARROW:
        sum_block(weights, steps, NARROW, units, outputs)
    elif count == MIDDLING:
        sum_block(weights, steps, MIDDLING, units, outputs)
    else:
        sum_block(weights, steps, count, units, outputs)
    for row in range(rows):
        for unit in range(units):
            value = outputs[row * units + unit] * (sizes[row] * scales[unit])
            outputs[row * units + unit] = max(value + biases[unit] if biases != NULL else value, least)


cdef vectorised find_highest(const float *scores, Py_ssize_t count, float *highest) noexcept nogil:
    """Of at least one score. Whole numbers in the same order as the floats can be compared several at a time."""
    cdef int32_t bits, most = INT32_MIN
    cdef Py_ssize_t i
    for i in range(count):
        memcpy(&bits, scores + i, sizeof(bits))
        most = max(most, <int32_t>(bits ^ ((bits >> 31) & INT32_MAX)))
    most ^= (most >> 31) & INT32_MAX
    memcpy(highest, &most, sizeof(most))


def leads(const float[:, ::1] scores not None, list chosen not None):
    cdef Py_ssize_t row, column, count = scores.shape[1]
    cdef float before, after
    if len(chosen) != scores.shape[0]:
        raise ValueError("each row needs one chosen column")
    result = np.full(len(chosen), -INFINITY, np.float32)
    cdef float[::1] lead = result
    for row, column in enumerate(chosen):
        if 0 <= column < count:
            before = after = -INFINITY
            if column:
                find_highest(&scores[row, 0], column, &before)
            if column + 1 < count:
                find_highest(&scores[row, column + 1], count - column - 1, &after)
            lead[row] = scores[row, column] - max(before, after)
    return result


def apply_layer(
    const float[:, ::1] inputs not None,
    const int8_t[:, ::1] weights not None,
    const float[::1] scales not None,
    const float[::1] biases=None,
    bint rectify=False,
):
    cdef Py_ssize_t rows = inputs.shape[0], count = inputs.shape[1], units = weights.shape[0], block, row
    if not 0 < count == weights.shape[1] <= MAX_INPUTS or scales.shape[0] != units:
        raise ValueError("the inputs, weights and scales do not match")
    if biases is not None and biases.shape[0] != units:
        raise ValueError("the weights and biases do not match")
    cdef const float *bias = &biases[0] if biases is not None and units else NULL
    result = np.empty((rows, units), np.float32)
    cdef float[:, ::1] outputs = result
    with nogil:
        for block in range((rows + BLOCK - 1) // BLOCK if units else 0):
            row = block * BLOCK
            apply_to_block(
                &inputs[row, 0], min(BLOCK, rows - row), count, &weights[0, 0], &scales[0], bias,
                0 if rectify else -INFINITY, units, &outputs[row, 0],
            )
    return result
