"""Traces the bitmap of a glyph as edges."""

cimport numpy as cnp
from libc.stdint cimport uint8_t

import numpy as np

cdef struct TracedEdges:
    float *edges
    Py_ssize_t count, room  # those that do not fit are only counted
    double matrix[6]


cdef inline void put_point(TracedEdges *traced, int end, double x, double y) noexcept:
    cdef const double *matrix = traced.matrix
    traced.edges[4 * traced.count + 2 * end] = x * matrix[0] + y * matrix[2] + matrix[4]
    traced.edges[4 * traced.count + 2 * end + 1] = x * matrix[1] + y * matrix[3] + matrix[5]


cdef inline void trace_lines(
    TracedEdges *traced, const uint8_t *mask, Py_ssize_t lines, Py_ssize_t length, bint are_columns
) noexcept:
    """Add an edge for each run where a row, or a column, differs from the one before."""
    cdef Py_ssize_t line, at, start, first, last, along = lines if are_columns else 1
    cdef Py_ssize_t across = 1 if are_columns else length
    cdef int step, previous
    for line in range(lines + 1):
        previous = start = 0
        for at in range(length + 1):
            step = 0
            if at < length:
                step = line < lines and mask[line * across + at * along] != 0
                step -= line > 0 and mask[(line - 1) * across + at * along] != 0
            if step == previous:
                continue
            if previous and traced.count < traced.room:
                first, last = (start, at) if (previous > 0) != are_columns else (at, start)
                put_point(traced, 0, line if are_columns else first, first if are_columns else line)
                put_point(traced, 1, line if are_columns else last, last if are_columns else line)
            traced.count += previous != 0
            previous, start = step, at


def mask_edges(mask, matrix=(1, 0, 0, 1, 0, 0)):
    cdef cnp.ndarray pixels = np.ascontiguousarray(mask, bool), edges
    cdef Py_ssize_t height, width
    height, width = (<object>pixels).shape
    cdef TracedEdges traced
    traced.matrix, traced.count = matrix, 8 * (height + width)
    while True:
        edges = np.empty((traced.count, 4), np.float32)
        traced.edges, traced.room, traced.count = <float *>cnp.PyArray_DATA(edges), traced.count, 0
        trace_lines(&traced, <const uint8_t *>cnp.PyArray_DATA(pixels), height, width, False)
        trace_lines(&traced, <const uint8_t *>cnp.PyArray_DATA(pixels), width, height, True)
        if traced.count <= traced.room:
            return edges[:traced.count]
