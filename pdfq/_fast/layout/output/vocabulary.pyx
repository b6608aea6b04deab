"""The words of some pages, as a set of hashes: a set of strings would cost more than the rest of the Markdown."""

cimport cython

from pdfq._fast.layout.characters cimport is_alphanumeric, lower_case
from pdfq._fast.layout.memory cimport new_memory
from pdfq._fast.layout.words cimport Spelt

cdef uint64_t EMPTY_WORD = 0xCBF29CE484222325U  # FNV-1a
cdef uint64_t PRIME = 0x100000001B3U
cdef int MOST_PROBES = 32
cdef unsigned char[128] FOLDED = [ord(chr(c).lower()) * (chr(c).isalnum() or chr(c) == "-") for c in range(128)]


cdef inline uint32_t folded(uint32_t c) noexcept nogil:
    """A word's character in lower case, or 0 for one that parts words."""
    if c < 128:
        return FOLDED[c]
    return ord("-") if c in (0xAD, 0x2010) else lower_case(c) if is_alphanumeric(c) else 0


@cython.final
cdef class Vocabulary:
    """Ignores case. The halves of a word that is broken at the end of a line are not words."""

    def __init__(self, list texts not None):
        self.memory = new_memory()
        self.mask = (1 << min(18, (sum([len(text) for text in texts]) // 4 + 64).bit_length())) - 1
        self.slots = <uint64_t*> self.memory.zeros(self.mask + 1, sizeof(uint64_t))
        cdef Py_ssize_t i, count = len(texts)
        cdef Spelt* pages = <Spelt*> self.memory.take(count, sizeof(Spelt))
        for i in range(count):
            pages[i] = Spelt(<const uint32_t*> self.memory.view(texts[i], sizeof(uint32_t)), len(texts[i]))
        with nogil:
            for i in range(count):
                self.read(pages[i].text, pages[i].length)

    cdef void read(self, const uint32_t* text, Py_ssize_t length) noexcept nogil:
        cdef uint64_t word = EMPTY_WORD
        cdef uint32_t c
        cdef Py_ssize_t i
        for i in range(length):
            c = folded(text[i])
            if c or (text[i] == 0x0A and i and folded(text[i - 1]) == ord("-")):
                word = (word ^ c) * PRIME
            elif word != EMPTY_WORD:
                self.slot_of(word)[0] = word
                word = EMPTY_WORD

    cdef uint64_t* slot_of(self, uint64_t word) noexcept nogil:
        """Its own slot or a free one. A crowded table gives up another word's."""
        cdef uint64_t* slot = NULL
        cdef Py_ssize_t probe
        for probe in range(MOST_PROBES):
            slot = &self.slots[((word >> 24) + probe) & self.mask]
            if (slot[0] == 0) | (slot[0] == word):
                break
        return slot

    cdef bint has(self, str text) noexcept:
        cdef uint64_t word = EMPTY_WORD
        cdef Py_UCS4 c
        for c in text:
            word = (word ^ folded(c)) * PRIME
        return self.slot_of(word)[0] == word
