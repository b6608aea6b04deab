"""Remembers what was worked out from an outline and its claim, since the same typefaces recur from file to file.

The key is two NH hashes (Black and others, 1999) under a secret drawn for each process. Two different outlines share
a key with a chance of 1 in 2^64, however they were chosen, so one file cannot plant a result for another.
"""

cimport cython
cimport numpy as cnp
from libc.stdint cimport int64_t, uint32_t, uint64_t
from libc.stdlib cimport calloc, free
from libc.string cimport memcpy

import os

import numpy as np

cdef enum:
    VALUES = 2
    MOST_EDGES = 512  # a glyph with more is worked out each time
    WORDS = 4  # in an edge

cdef bytes secret = os.urandom(sizeof(uint32_t) * WORDS * (MOST_EDGES + 2))


cdef struct OutlineKey:
    uint64_t first, second

cdef struct Remembered:
    OutlineKey key  # `first` is 0 in an empty place
    float values[VALUES]


cdef inline Py_ssize_t count_edges(const float[:, ::1] edges, const int64_t[::1] starts, Py_ssize_t glyph) except -1:
    if edges.shape[1] != WORDS or not 0 <= glyph < starts.shape[0] - 1:
        raise ValueError("edges need four columns, and each glyph a start and an end")
    if not 0 <= starts[glyph] <= starts[glyph + 1] <= edges.shape[0]:
        raise ValueError("starts must rise, and stay within the edges")
    return starts[glyph + 1] - starts[glyph]


cdef inline uint64_t nh(const uint32_t *words, Py_ssize_t count, const uint32_t *keys) noexcept:
    cdef uint64_t total = 0
    cdef Py_ssize_t i
    for i in range(count // 2):
        total += <uint64_t>(words[2 * i] + keys[2 * i]) * (words[2 * i + 1] + keys[2 * i + 1])
    return total


cdef OutlineKey key_of(const float *edges, Py_ssize_t count, uint64_t claim) noexcept:
    cdef const uint32_t *keys = <const uint32_t *><const char *>secret
    cdef uint32_t[WORDS] header = [<uint32_t>claim, <uint32_t>(claim >> 32), <uint32_t>count, 0]
    if count > MOST_EDGES:
        return OutlineKey(0, 0)
    return OutlineKey(
        nh(header, WORDS, keys) + nh(<const uint32_t *>edges, WORDS * count, keys + WORDS),
        nh(header, WORDS, keys + WORDS) + nh(<const uint32_t *>edges, WORDS * count, keys + 2 * WORDS),
    )


@cython.final
cdef class OutlineCache:
    """Each key has one place, and takes it from the key that was there. Only the holder of the GIL touches it."""

    cdef Remembered *places
    cdef Py_ssize_t size
    cdef object work

    def __cinit__(self, work, Py_ssize_t size):
        self.work, self.size = work, max(size, 1)
        self.places = <Remembered *>calloc(self.size, sizeof(Remembered))
        if self.places == NULL:
            raise MemoryError

    def __dealloc__(self):
        free(self.places)

    cdef inline Remembered *place_of(self, OutlineKey key) noexcept:
        return self.places + (key.first >> 16) % self.size

    def values(self, const float[:, ::1] edges not None, const int64_t[::1] starts not None, dict claims not None):
        cdef cnp.ndarray values = np.empty((len(claims), VALUES), np.float32)
        cdef cnp.ndarray keys = np.empty((len(claims), 2), np.uint64)
        cdef float *value = <float *>cnp.PyArray_DATA(values)
        cdef OutlineKey *key = <OutlineKey *>cnp.PyArray_DATA(keys)
        cdef const Remembered *place
        cdef Py_ssize_t glyph, row = 0, count
        cdef list new_rows = [], new_glyphs = [], new_claims = []
        for glyph, claim in claims.items():
            count = count_edges(edges, starts, glyph)
            key[row] = key_of(&edges[starts[glyph], 0] if count else NULL, count, hash(<str?>claim))
            place = self.place_of(key[row])
            if key[row].first and place.key.first == key[row].first and place.key.second == key[row].second:
                memcpy(value + row * VALUES, place.values, sizeof(place.values))
            else:
                new_rows.append(row)
                new_glyphs.append(glyph)
                new_claims.append(claim)
            row += 1
        if new_rows:
            self.remember(self.work(*select(edges, starts, new_glyphs), new_claims), new_rows, key, value)
        return values

    cdef int remember(self, const float[:, ::1] found, list rows, const OutlineKey *keys, float *values) except -1:
        cdef Remembered *place
        cdef Py_ssize_t i, row
        if found is None or found.shape[0] != len(rows) or found.shape[1] != VALUES:
            raise ValueError("the work must give two numbers for each glyph")
        for i, row in enumerate(rows):
            place = self.place_of(keys[row])
            place.key = keys[row]
            memcpy(place.values, &found[i, 0], sizeof(place.values))
            memcpy(values + row * VALUES, place.values, sizeof(place.values))
        return 0


def select(const float[:, ::1] edges not None, const int64_t[::1] starts not None, list glyphs not None):
    cdef cnp.ndarray new_starts = np.zeros(len(glyphs) + 1, np.int64)
    cdef int64_t *start = <int64_t *>cnp.PyArray_DATA(new_starts)
    cdef Py_ssize_t i, glyph
    for i, glyph in enumerate(glyphs):
        start[i + 1] = start[i] + count_edges(edges, starts, glyph)
    cdef cnp.ndarray new_edges = np.empty((start[len(glyphs)], WORDS), np.float32)
    cdef float *edge = <float *>cnp.PyArray_DATA(new_edges)
    for i, glyph in enumerate(glyphs):
        if start[i + 1] > start[i]:
            memcpy(edge + WORDS * start[i], &edges[starts[glyph], 0], (start[i + 1] - start[i]) * WORDS * sizeof(float))
    return new_edges, new_starts
