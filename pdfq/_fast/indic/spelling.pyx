"""What a shape costs after the symbols before it, in a model of words in the order that they are drawn."""

cimport cython

import numpy as np

EDGE, ORDER, STEPS_PER_NAT = WORD_EDGE, CONTEXT + 1, STEPS


cdef inline uint64_t hash_of(uint64_t ngram) noexcept nogil:
    return ngram * 0x9E3779B97F4A7C15ULL


cdef inline uint32_t mark_of(uint64_t hashed) noexcept nogil:
    """Never 0, which is an empty entry."""
    return (hashed >> 24) & 0xFFFF | 1


cdef inline bint is_stop(uint8_t symbol) noexcept nogil:
    return FIRST_STOP <= symbol <= LAST_STOP


cdef inline uint32_t extended(uint32_t context, uint8_t symbol) noexcept nogil:
    """What follows punctuation does not depend on the word before it."""
    return symbol if is_stop(symbol) else context << 8 | symbol


def build_table(const uint64_t[::1] ngrams, const uint8_t[::1] costs, const uint8_t[::1] backoffs, int bits):
    if not ngrams.shape[0] == costs.shape[0] == backoffs.shape[0] < 1 << bits:
        raise ValueError("the n-grams do not match their costs, or do not fit")
    result = np.zeros(1 << bits, np.uint32)
    cdef uint32_t[::1] table = result
    cdef Py_ssize_t i, place
    for i in range(ngrams.shape[0]):
        place = hash_of(ngrams[i]) >> (64 - bits)
        while table[place]:
            place = (place + 1) & (table.shape[0] - 1)
        table[place] = mark_of(hash_of(ngrams[i])) << 16 | <uint32_t>costs[i] << 8 | backoffs[i]
    return result


@cython.final
cdef class Spelling:
    def __init__(
        self, const uint32_t[::1] table not None, const uint8_t[:, ::1] symbols not None, float lone, float pair
    ):
        self.table, self.symbols, self.bits = table, symbols, len(table).bit_length() - 1
        self.lone_escape, self.pair_escape = round(lone * STEPS), round(pair * STEPS)

    cdef uint32_t find(self, uint64_t ngram) noexcept nogil:
        cdef uint32_t mark = mark_of(hash_of(ngram))
        cdef Py_ssize_t place = hash_of(ngram) >> (64 - self.bits)
        while self.table[place] and self.table[place] >> 16 != mark:
            place = (place + 1) & (self.table.shape[0] - 1)
        return self.table[place]

    cdef int symbol_cost(self, uint32_t context, uint8_t symbol) noexcept nogil:
        """From the shortest n-gram up, since the table has no n-gram without its ending."""
        cdef uint32_t entry = self.find(symbol)
        cdef int length, total = entry >> 8 & 0xFF if entry else UNSEEN
        cdef int most = total + self.lone_escape
        cdef uint64_t before
        for length in range(1, CONTEXT + 1):
            if not context >> 8 * (length - 1):
                break
            before = context & ((1ULL << 8 * length) - 1)
            entry = self.find(before << 8 | symbol) if entry else 0
            total = entry >> 8 & 0xFF if entry else total + (self.find(before) & 0xFF)
            most = min(most, total + self.pair_escape) if length == 1 else most
        return min(total, most)

    cdef float cost(self, uint32_t *context, Py_ssize_t label) noexcept nogil:
        """Adds the label's symbols to the context."""
        cdef const uint8_t *symbol = &self.symbols[label, 0]
        cdef int own, total = 0
        cdef Recalled *recalled = &self.memory[hash_of(<uint64_t>label << 32 | context[0]) >> (64 - MEMORY_BITS)]
        if recalled.context == context[0] and recalled.label == label + 1:
            context[0] = recalled.after
            return recalled.cost
        recalled.context, recalled.label = context[0], label + 1
        while symbol[0]:
            own = self.symbol_cost(context[0], symbol[0])
            total += min(own, self.symbol_cost(context[0], WORD_EDGE) + STOPPING) if is_stop(symbol[0]) else own
            context[0] = extended(context[0], symbol[0])
            symbol += 1
        recalled.after, recalled.cost = context[0], <float>total / STEPS
        return recalled.cost

    cdef float end_cost(self, uint32_t context) noexcept nogil:
        return <float>self.symbol_cost(context, WORD_EDGE) / STEPS

    cdef uint32_t after(self, uint32_t context, Py_ssize_t label) noexcept nogil:
        cdef const uint8_t *symbol = &self.symbols[label, 0]
        while symbol[0]:
            context = extended(context, symbol[0])
            symbol += 1
        return context

    def costs_alone(self):
        cdef uint32_t context
        costs = []
        for label in range(self.symbols.shape[0]):
            context = 0
            costs.append(self.cost(&context, label))
        return np.array(costs, np.float32)
