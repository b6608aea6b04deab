"""A word, and what can be told from it alone."""

cimport cython
from cpython.unicode cimport PyUnicode_AsUCS4
from libc.string cimport memcpy

from pdfq._fast.layout.characters cimport (
    decimal_value, is_alphanumeric, is_decimal, is_letter, is_private, is_upper, lower_case
)
from pdfq._fast.layout.memory cimport Memory, new_memory
from pdfq._fast.layout.sorting cimport Ranked, sort_ranked

cdef uint32_t FINAL_SIGMA = 0x3C2
cdef Py_ssize_t LONGEST_KEY = 22


cdef uint64_t* slot_of(WordSet words, const uint32_t* text, Py_ssize_t length, uint64_t* hashed) noexcept nogil:
    """The word's own, or a free one."""
    cdef uint32_t c
    hashed[0] = 0xCBF29CE484222325U  # FNV-1a
    for c in text[:length]:
        hashed[0] = (hashed[0] ^ (lower_case(c) + (c == FINAL_SIGMA) if words.in_any_case else c)) * 0x100000001B3U
    cdef unsigned char place = hashed[0] >> 24
    while words.hashes[place] and words.hashes[place] != hashed[0]:
        place += 1
    return &words.hashes[place]


@cython.final
cdef class WordSet:
    """A few words. Most others are ruled out by their initial and their length."""

    def __init__(self, words, bint in_any_case):
        cdef Memory memory = new_memory()
        cdef uint64_t hashed
        cdef uint64_t* slot
        if len(words) > 200:
            raise ValueError("too many words")
        self.in_any_case = in_any_case
        for word in words:
            slot = slot_of(self, characters_of(word, memory), len(word), &hashed)
            slot[0] = hashed
            self.lengths[lower_case(word[0]) & 255] |= 1 << (len(word) & 15)

    cdef bint holds(self, const uint32_t* text, Py_ssize_t length) noexcept nogil:
        cdef uint64_t hashed
        if not length or not self.lengths[lower_case(text[0]) & 255] >> (length & 15) & 1:
            return False
        return slot_of(self, text, length, &hashed)[0] != 0


cdef uint32_t* characters_of(str text, Memory memory) except NULL:
    return <uint32_t*> PyUnicode_AsUCS4(text, <Py_UCS4*> memory.hold(len(text), sizeof(Py_UCS4)), len(text), False)


cdef void respell(Word* word, const uint32_t* text, Py_ssize_t length) noexcept nogil:
    """Give a word another text. It keeps its claim."""
    if word.claimed == NULL:
        word.claimed, word.claimed_length = word.text, word.length
    word.text, word.length = text, length
    word.initial, word.final = character(word, 0), character(word, length - 1)


cdef int sort_words(Word** words, Py_ssize_t count, bint by_index, Memory memory) except -1 nogil:
    """From the left, or in the order of their `index`."""
    cdef Ranked* ranks = <Ranked*> memory.take(count, sizeof(Ranked))
    cdef Word** unsorted = <Word**> memcpy(memory.take(count, sizeof(Word*)), words, count * sizeof(Word*))
    cdef Py_ssize_t i
    for i in range(count):
        ranks[i] = Ranked(<float> words[i].index if by_index else words[i].x0, i)
    sort_ranked(ranks, count)
    for i in range(count):
        words[i] = unsorted[ranks[i].index]
    return 0


cdef bint is_bullet(const Word* word) noexcept nogil:
    cdef Py_UCS4 sign = sole(word)
    return sign in "•●○◦▪▫■◆◇♦❖►▶▸‣⁃∙·➢➤➔→✓✔★-–—−*・" or is_private(sign)


cdef bint is_numeral(const Word* word, Py_ssize_t start, Py_ssize_t stop, bint may_be_letters) noexcept nogil:
    """Whether a part of a word is up to three digits, or perhaps one letter or a Roman number."""
    cdef Py_ssize_t i, digits = 0, small = 0, large = 0, length = stop - start
    cdef Py_UCS4 c = 0
    for i in range(start, stop):
        c = word.text[i]
        digits += "0" <= c <= "9" or (word.initial == "（" and "０" <= c <= "９")
        small, large = small + (c in "ivx"), large + (c in "IVX")
    if may_be_letters and length == 1 and ("a" <= c <= "z" or "A" <= c <= "Z" or word.final == ")" and "а" <= c <= "я"):
        return True
    return 0 < length == digits <= 3 or (may_be_letters and 0 < length == max(small, large) <= 6)


cdef bint is_citation_key(const Word* word) noexcept nogil:
    """Whether a word in square brackets is like [BB94], [Knuth84a], [ABC+05] or [Har], and no unit or short remark."""
    cdef Py_ssize_t i, inside = word.length - 2
    for i in range(1, inside + 1):
        if not (is_alphanumeric(word.text[i]) or character(word, i) in "+-.&:"):
            return False
    if word.digits:
        return inside <= LONGEST_KEY and is_letter(word.text[1]) and (word.digits > 1 or is_upper(word.text[1]))
    return 2 <= inside == word.letters <= 3 and is_upper(word.text[1])


cdef bint is_enumerator(const Word* word) noexcept nogil:
    """Whether it is like 1. or a) or (iv) or [12] or [BB94] or ③."""
    if word.final in ".)":
        return is_numeral(word, word.initial == "(" and word.final == ")", word.length - 1, True)
    if (word.initial == "[" and word.final == "]") or (word.initial == "（" and word.final == "）"):
        return is_numeral(word, 1, word.length - 1, False) or (word.initial == "[" and is_citation_key(word))
    return "①" <= sole(word) <= "⑳"


cdef int number_in(const uint32_t* text, Py_ssize_t length) noexcept nogil:
    """What a few characters are as a number, or -1 unless they are all digits."""
    cdef int value = 0
    cdef Py_ssize_t i
    for i in range(length):
        if not is_decimal(text[i]):
            return -1
        value = 10 * value + decimal_value(text[i])
    return value if length else -1
