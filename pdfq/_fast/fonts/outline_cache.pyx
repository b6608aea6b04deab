"""Remembers what was worked out from an outline and its claim, since the same typefaces recur from file to file.

The key is two NH hashes (Black and others, 1999) under a secret drawn for each process. Two different outlines share
a key with a chance of 1 in 2^64, however they were chosen, so one file cannot plant a result for another.
"""

cimport cython
from libc.stdint cimport uint32_t, uint64_t
from libc.stdlib cimport calloc, free
from libc.string cimport memcpy

from pdfq._fast.fonts.raster cimport PackedEdges, packed
from pdfq._fast.vectorised cimport vectorised

import os

from pdfq._fast.fonts.raster import select

cdef enum:
    MOST_EDGES = 512  # a glyph with more is worked out each time
    WORDS = 4  # in an edge

cdef uint32_t secret[WORDS * (MOST_EDGES + 2)]
memcpy(secret, <const char *>(drawn := os.urandom(sizeof(secret))), sizeof(secret))


cdef inline uint64_t nh(const uint32_t *words, const uint32_t *keys) noexcept nogil:
    """Of two words. They are taken as one number, so that several pairs can be worked on at a time."""
    cdef uint64_t pair, key
    memcpy(&pair, words, sizeof(pair))
    memcpy(&key, keys, sizeof(key))
    return <uint64_t><uint32_t>(pair + key) * <uint32_t>((pair >> 32) + (key >> 32))


cdef vectorised add_hashes(
    const uint32_t *words, Py_ssize_t count, const uint32_t *keys, OutlineKey *key
) noexcept nogil:
    cdef uint64_t first = key.first, second = key.second
    cdef Py_ssize_t i
    for i in range(count // 2):
        first += nh(words + 2 * i, keys + 2 * i)
        second += nh(words + 2 * i, keys + 2 * i + WORDS)
    key[0] = OutlineKey(first, second)


cdef OutlineKey key_of(const float *edges, Py_ssize_t count, uint64_t claim) noexcept nogil:
    """Zeros for a glyph that is not to be kept."""
    cdef uint32_t[WORDS] header = [<uint32_t>claim, <uint32_t>(claim >> 32), <uint32_t>count, 0]
    cdef OutlineKey key = OutlineKey(0, 0)
    if count <= MOST_EDGES:
        add_hashes(header, WORDS, secret, &key)
        add_hashes(<const uint32_t *>edges, WORDS * count, &secret[WORDS], &key)
    return key


@cython.final
cdef class OutlineCache:
    """Each key has one place, and takes it from the key that was there.

    Threads share it with no lock. A place holds its key mixed with its value, so one that is half written fits no key.
    """

    def __cinit__(self, Py_ssize_t size):
        self.size = max(size, 1)
        self.places = <Remembered *>calloc(self.size, sizeof(Remembered))
        if self.places == NULL:
            raise MemoryError

    def __dealloc__(self):
        free(self.places)

    cdef bint recall(self, OutlineKey key, float *value) noexcept nogil:
        cdef const volatile Remembered *place = self.places + (key.first >> 16) % self.size
        cdef uint32_t bits = place.value
        memcpy(value, &bits, sizeof(bits))
        return (key.first != 0) & (place.first ^ bits == key.first) & (place.second ^ bits == key.second)

    cdef void remember(self, OutlineKey key, float value) noexcept nogil:
        cdef uint32_t bits
        memcpy(&bits, &value, sizeof(bits))
        self.places[(key.first >> 16) % self.size] = Remembered(key.first ^ bits, key.second ^ bits, bits)

    def values(self, work, edges, starts, dict claims not None):
        cdef PackedEdges glyphs = packed(edges, starts)
        cdef Py_ssize_t glyph, first, last
        cdef OutlineKey key
        cdef float value
        cdef dict values = dict.fromkeys(claims), keys = {}
        for glyph, claim in claims.items():
            if not 0 <= glyph < glyphs.count:
                raise ValueError("each glyph needs a start and an end")
            first, last = glyphs.starts[glyph], glyphs.starts[glyph + 1]
            key = key_of(glyphs.edges + WORDS * first, last - first, hash(<str?>claim))
            if self.recall(key, &value):
                values[glyph] = value
            else:
                keys[glyph] = key
        if keys:
            found = work(*select(edges, starts, list(keys)), [claims[glyph] for glyph in keys])
            for glyph, value in zip(keys, found, strict=True):
                self.remember(keys[glyph], value)
                values[glyph] = value
        return values
