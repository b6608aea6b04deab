from libc.stdint cimport int64_t, uint8_t, uint16_t, uint32_t


# What a character is, apart from which letter. CAPITALS is only a state: two capitals have gone by.
cpdef enum Shape:
    LOWER, UPPER, CASELESS, SPACE, DIGIT, STOP, JOINER, PUNCTUATION, SYMBOL, CONTROL, CAPITALS, MARK

cdef enum:
    STEPS = 8  # costs are stored in eighths of a bit
    BOUNDARY = 0  # the class of whatever is not a letter
    RARE = 1  # the class of the letters that have none of their own
    MAX_CLASSES = 64
    MAX_LANGUAGES = 128
    MAX_SCRIPTS = 24
    NO_SCRIPT = 0  # not a letter, or one of a script that has no model
    LATIN = 1
    ARABIC = 4
    HEBREW = 5
    HAN = 6  # with kana and Hangul

# Invariant: every class is below `size`, and `trigrams` has size ** 3 costs.
cdef struct LanguageTable:
    const uint8_t* classes  # by symbol
    const uint8_t* extras  # by symbol: the cost of the letter within its class
    const uint8_t* trigrams
    int size, script
    bint is_generic  # it pools all the languages of its script
    double typical  # bits a character, on its own sources

# Invariant: the languages of one script lie together, the commonest first and a generic one last.
cdef struct Tables:
    const uint16_t* symbols  # by code point of the first plane
    const uint8_t* shapes  # likewise
    const uint8_t* scripts  # by symbol
    const uint8_t* unigrams  # by symbol, then language
    int count
    LanguageTable[MAX_LANGUAGES] languages
    int[MAX_SCRIPTS] first, end

cdef struct Fit:
    int language  # -1 if the text has no letters of a modelled script
    int64_t cost


cdef class Model:
    cdef Tables tables
    cdef object arrays
    cdef readonly list languages


cdef inline uint32_t in_plane(uint32_t code) noexcept nogil:
    """Beyond the first plane, a character stands for its kind: a rare ideograph, or a letter with no model."""
    return code if code <= 0xFFFF else 0x3400 if 0x20000 <= code < 0x40000 else 0xFFFD if code >= 0x40000 else 0xA000


cdef inline int script_at(const Tables* tables, uint32_t code) noexcept nogil:
    return tables.scripts[tables.symbols[in_plane(code)]]


cdef int64_t text_cost(const Tables* tables, const uint32_t* text, Py_ssize_t length, int main) noexcept nogil
cdef int main_script(const Tables* tables, const uint32_t* text, Py_ssize_t length) noexcept nogil
cdef Fit best_fit(const Tables* tables, const uint32_t* text, Py_ssize_t length, int shortlist) noexcept nogil
cdef Py_ssize_t count_misfits(const Tables* tables, const uint32_t* text, Py_ssize_t length, int main) noexcept nogil
