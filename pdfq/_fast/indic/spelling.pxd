from libc.stdint cimport uint8_t, uint32_t, uint64_t

cdef enum:
    WORD_EDGE = 255
    CONTEXT = 4  # symbols, which fill a uint32_t
    STEPS = 10  # to a nat
    UNSEEN = 14 * STEPS
    # The symbols of punctuation. It may follow any word, for this much more than the end of the word costs.
    FIRST_STOP = 0x83
    LAST_STOP = 0x86
    STOPPING = 3 * STEPS
    MEMORY_BITS = 14

cdef struct Recalled:
    uint32_t context, label, after
    float cost


cdef class Spelling:
    # An open hash table. An entry has 16 bits of its n-gram's hash, its cost, and its cost of backing off.
    cdef const uint32_t[::1] table
    cdef const uint8_t[:, ::1] symbols
    cdef int bits, lone_escape, pair_escape
    cdef Recalled[1 << MEMORY_BITS] memory  # the words are read several times over

    cdef uint32_t find(self, uint64_t ngram) noexcept nogil
    cdef int symbol_cost(self, uint32_t context, uint8_t symbol) noexcept nogil
    cdef float cost(self, uint32_t *context, Py_ssize_t label) noexcept nogil
    cdef float end_cost(self, uint32_t context) noexcept nogil
    cdef uint32_t after(self, uint32_t context, Py_ssize_t label) noexcept nogil
