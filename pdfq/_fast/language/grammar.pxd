from libc.stdint cimport uint8_t, uint32_t


cdef enum:
    FIRST_SYLLABIC = 0x0900
    SYLLABIC_END = 0x1800
    ZWNJ = 0x200C
    ZWJ = 0x200D

# What a character does in a syllable. Those from NUKTA on need something to attach to.
cdef enum Part:
    OUTSIDE
    JOINER
    CONSONANT
    VOWEL  # one that makes a syllable by itself
    LEADING  # a Thai or Lao vowel, which is both drawn and typed before its consonant
    NUKTA
    VIRAMA
    LEFT_SIGN  # a vowel sign that is drawn before its consonant and typed after it
    SIGN
    TONE
    TRAILING  # a Thai or Lao vowel that follows the tone mark
    BINDU  # a nasal or visarga, which ends the syllable

cdef enum Script:
    OTHER, DEVANAGARI, BENGALI, GURMUKHI, GUJARATI, ODIA, TAMIL, TELUGU, KANNADA, MALAYALAM, SINHALA, THAI, LAO
    TIBETAN, MYANMAR, KHMER


cdef inline bint may_be_syllabic(uint32_t c) noexcept nogil:
    return FIRST_SYLLABIC <= c < SYLLABIC_END


cdef inline Script script_of(uint32_t c) noexcept nogil:
    if FIRST_SYLLABIC <= c < 0x0F00:
        return <Script> (DEVANAGARI + (c - FIRST_SYLLABIC) // 0x80)
    return TIBETAN if 0x0F00 <= c < 0x1000 else MYANMAR if 0x1000 <= c < 0x10A0 else KHMER if c >> 7 == 0x2F else OTHER


cdef inline bint has_left_signs(uint32_t c) noexcept nogil:
    """Whether every language of the character's script has common vowel signs that are drawn on the left."""
    return DEVANAGARI <= script_of(c) <= TAMIL or script_of(c) == MALAYALAM


cdef uint8_t part_of(uint32_t c) noexcept nogil
cdef uint32_t composed(uint32_t first, uint32_t second, bint from_pieces) noexcept nogil
cdef bint is_fault(const uint32_t* text, Py_ssize_t length, Py_ssize_t at) noexcept nogil
