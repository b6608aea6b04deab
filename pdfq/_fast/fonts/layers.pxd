from libc.stdint cimport int8_t

cdef enum:
    BLOCK = 16  # rows that share one reading of the weights
    MAX_LAYERS = 3

cdef struct Layer:
    const int8_t *weights
    const float *scales
    const float *biases
    Py_ssize_t inputs, units


cdef class Perceptron:
    cdef Layer layers[MAX_LAYERS]
    cdef int depth
    cdef list arrays
    cdef readonly Py_ssize_t inputs, outputs

    cdef void run(self, const float *inputs, int rows, float *outputs) noexcept nogil


cdef float highest(const float *scores, Py_ssize_t count) noexcept nogil
