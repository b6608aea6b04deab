"""The cost of a text in bits, by letter trigrams within words and by the order of capitals, digits and punctuation."""

cimport numpy as cnp
from cpython.unicode cimport PyUnicode_AsUCS4
from libc.stdint cimport INT64_MAX, int64_t, uint8_t, uint16_t, uint32_t
from libc.string cimport memset

from pdfq._fast.arrays cimport rows_of

cnp.import_array()

SCRIPTS = (
    *("Zzzz", "Latn", "Cyrl", "Grek", "Arab", "Hebr", "Hani", "Deva", "Beng", "Taml", "Telu", "Knda", "Thai"),
    *("Guru", "Gujr", "Orya", "Mlym", "Sinh", "Laoo", "Khmr", "Armn", "Geor"),
)
STEPS_PER_BIT = STEPS

cdef enum:
    MARK_COST = 2 * STEPS
    UNMODELLED_COST = 4 * STEPS  # a letter of a script that has no model
    FOREIGN_WORD_COST = 5 * STEPS
    MIXED_WORD_COST = 16 * STEPS  # a change of script inside a word
    MISFIT_COST = 11 * STEPS
    APOSTROPHE = 0x2019
    LONGEST_WORD = 64

# Bits for a character's shape after another's. The trigrams pay for a word's end, so after a letter these say only
# which case follows, or what ends the word. A digit's or a mark's cost includes which one it is.
_SHAPE_BITS = (
    # lower, upper, caseless, space, digit, stop, joiner, punctuation, symbol, control
    (0.0, 9.0, 0.0, 0.25, 11.0, 4.0, 5.0, 8.0, 13.0, 20.0),  # after a small letter
    (0.5, 2.0, 0.0, 0.5, 8.0, 4.0, 5.0, 7.0, 13.0, 20.0),  # a capital
    (0.0, 0.0, 0.0, 0.25, 8.0, 4.0, 6.0, 7.0, 13.0, 20.0),  # a letter without case
    (0.25, 2.5, 0.0, 0.0, 7.0, 10.0, 8.0, 7.0, 12.0, 20.0),  # a space
    (6.0, 6.0, 2.0, 1.5, 4.0, 3.5, 5.0, 6.0, 12.0, 20.0),  # a digit
    (6.0, 6.0, 1.0, 0.25, 5.0, 6.0, 8.0, 7.0, 13.0, 20.0),  # a stop
    (0.5, 2.5, 0.5, 2.5, 6.0, 7.0, 7.0, 9.0, 13.0, 20.0),  # a joiner
    (2.0, 2.5, 1.5, 1.5, 6.0, 4.0, 8.0, 8.0, 12.0, 20.0),  # other punctuation
    (3.0, 3.5, 3.0, 1.5, 6.0, 6.0, 8.0, 8.0, 9.0, 20.0),  # a symbol
    (2.0, 3.0, 2.0, 2.0, 6.0, 6.0, 8.0, 8.0, 12.0, 20.0),  # a control
    (7.0, 0.0, 0.0, 0.25, 9.0, 4.0, 5.0, 7.0, 13.0, 20.0),  # two capitals
)
cdef uint8_t[CAPITALS + 1][CONTROL + 1] shape_costs = [[round(bits * STEPS) for bits in row] for row in _SHAPE_BITS]


cdef int64_t text_cost(const Tables* tables, const uint32_t* text, Py_ssize_t length, int main) noexcept nogil:
    """In steps. Words in another script than `main`'s are scored in that script's commonest language."""
    cdef const LanguageTable* language = &tables.languages[main]
    cdef int main_script = language.script, script, shape, state = SPACE
    cdef int first = BOUNDARY, second = BOUNDARY, third, symbol
    cdef int64_t cost = 0
    cdef uint32_t code
    cdef Py_ssize_t i
    for i in range(length):
        code = in_plane(text[i])
        shape, symbol = tables.shapes[code], tables.symbols[code]
        if shape == MARK:
            cost += MARK_COST
            continue
        cost += shape_costs[state][shape]
        state = CAPITALS if shape == UPPER and (state == UPPER or state == CAPITALS) else shape
        script = tables.scripts[symbol]
        if script != language.script:
            if second != BOUNDARY:
                cost += language.trigrams[(first * language.size + second) * language.size + BOUNDARY]
                if script != NO_SCRIPT and script != HAN and language.script != HAN:
                    cost += MIXED_WORD_COST
            first = second = BOUNDARY
            if script == NO_SCRIPT:
                cost += UNMODELLED_COST * (shape <= CASELESS)
                continue
            language = &tables.languages[main if script == main_script else tables.first[script]]
        if second == BOUNDARY and script != main_script:
            cost += FOREIGN_WORD_COST
        third = language.classes[symbol]
        cost += language.trigrams[(first * language.size + second) * language.size + third] + language.extras[symbol]
        first, second = second, third
    if second != BOUNDARY:
        cost += language.trigrams[(first * language.size + second) * language.size + BOUNDARY]
    return cost


cdef int main_script(const Tables* tables, const uint32_t* text, Py_ssize_t length) noexcept nogil:
    """The script of most letters. An ideograph counts as two, being worth as much."""
    cdef Py_ssize_t[MAX_SCRIPTS] letters
    cdef Py_ssize_t i
    cdef int script, best = NO_SCRIPT
    memset(letters, 0, sizeof(letters))
    for i in range(length):
        letters[script_at(tables, text[i])] += tables.shapes[in_plane(text[i])] <= CASELESS
    letters[HAN] *= 2
    for script in range(MAX_SCRIPTS):
        if letters[script] > letters[best]:
            best = script
    return best


cdef Fit best_fit(const Tables* tables, const uint32_t* text, Py_ssize_t length, int shortlist) noexcept nogil:
    """The cheapest language among the script's commonest and the `shortlist` whose letter frequencies fit best."""
    cdef Fit fit = Fit(-1, 0)
    cdef int script = main_script(tables, text, length), language, candidate
    if script == NO_SCRIPT:
        return fit
    cdef int first = tables.first[script], end = tables.end[script]
    cdef uint32_t[MAX_LANGUAGES] rough
    cdef const uint8_t* costs
    cdef Py_ssize_t i
    cdef int64_t cost
    memset(rough, 0, sizeof(rough))
    if shortlist < end - first:
        for i in range(length):
            costs = tables.unigrams + <Py_ssize_t>tables.symbols[in_plane(text[i])] * tables.count
            for language in range(first, end):
                rough[language] += costs[language]
    fit = Fit(first, text_cost(tables, text, length, first))
    for _ in range(min(shortlist, end - first - 1)):
        candidate = first + 1
        for language in range(first + 2, end):
            if rough[language] < rough[candidate]:
                candidate = language
        rough[candidate] = 0xFFFFFFFFu
        cost = text_cost(tables, text, length, candidate)
        if cost < fit.cost:
            fit = Fit(candidate, cost)
    return fit


cdef Py_ssize_t count_misfits(const Tables* tables, const uint32_t* text, Py_ssize_t length, int main) noexcept nogil:
    """Characters beyond ASCII that a language has no use for: strange letters, and symbols inside its words."""
    cdef Py_ssize_t i, misfits = 0
    cdef uint32_t code
    cdef int shape, neighbours, script = tables.languages[max(main, 0)].script
    for i in range(length if main >= 0 and script != HAN else 0):
        code = in_plane(text[i])
        if code <= 0x7F or code == APOSTROPHE:
            continue
        shape = tables.shapes[code]
        neighbours = i > 0 and script_at(tables, text[i - 1]) == script
        neighbours += i + 1 < length and script_at(tables, text[i + 1]) == script
        if script_at(tables, code) == script:
            misfits += tables.unigrams[tables.symbols[code] * tables.count + main] > MISFIT_COST
        elif shape == MARK:
            misfits += neighbours > 0 and 0x590 <= code < 0x700 and script != ARABIC and script != HEBREW
        elif shape != SPACE:
            misfits += neighbours >= (1 if shape <= CASELESS or shape >= SYMBOL else 2)
    return misfits


cdef class Model:
    """The arrays that scripts/build_language_model.py writes. Costs come back in bits."""

    def __init__(
        self,
        list languages,
        const uint16_t[::1] symbols not None,
        const uint8_t[::1] shapes not None,
        const uint8_t[::1] scripts not None,
        const uint8_t[:, ::1] classes not None,
        const uint8_t[:, ::1] extras not None,
        const uint8_t[:, ::1] unigrams not None,
        const uint8_t[::1] trigrams not None,
    ):
        cdef Tables* tables = &self.tables
        cdef Py_ssize_t offset = 0
        cdef int number, script, size
        if not len(languages) == len(classes) <= MAX_LANGUAGES or not len(symbols) == len(shapes) == 0x10000:
            raise ValueError("the language model's arrays do not match")
        self.languages, self.arrays = languages, (symbols, shapes, scripts, classes, extras, unigrams, trigrams)
        tables.symbols, tables.shapes, tables.scripts = &symbols[0], &shapes[0], &scripts[0]
        tables.unigrams, tables.count = &unigrams[0, 0], len(languages)
        for number, language in enumerate(languages):
            script, size = SCRIPTS.index(language["script"]), len(language["alphabet"]) + RARE + 1
            if size > MAX_CLASSES or offset + size * size * size > len(trigrams):
                raise ValueError("the language model's arrays do not match")
            tables.languages[number] = LanguageTable(
                &classes[number, 0], &extras[number, 0], &trigrams[offset],
                size, script, language["tag"].startswith("und"), language["typical"],
            )
            offset += size * size * size
            if tables.end[script] == 0:
                tables.first[script] = number
            tables.end[script] = number + 1

    def cost(self, cnp.ndarray text, int language):
        if not 0 <= language < self.tables.count:
            raise IndexError(language)
        cdef const uint32_t* codes = <const uint32_t*>rows_of(text, sizeof(uint32_t))
        cdef Py_ssize_t length = len(text)
        cdef int64_t cost
        with nogil:
            cost = text_cost(&self.tables, codes, length, language)
        return cost / <double>STEPS

    def least_cost(self, list words not None, int language):
        """That of the likeliest of some short strings."""
        cdef uint32_t[LONGEST_WORD] codes
        cdef int64_t least = INT64_MAX
        if not 0 <= language < self.tables.count:
            raise IndexError(language)
        cdef str word
        for word in words:
            PyUnicode_AsUCS4(word, <Py_UCS4*>codes, LONGEST_WORD, False)
            least = min(least, text_cost(&self.tables, codes, len(word), language))
        return least / <double>STEPS

    def fit(self, cnp.ndarray text, int shortlist):
        """The index of the best language, or -1; the text's cost in it; and how many characters are misfits."""
        cdef const uint32_t* codes = <const uint32_t*>rows_of(text, sizeof(uint32_t))
        cdef Py_ssize_t length = len(text)
        cdef Fit fit
        with nogil:
            fit = best_fit(&self.tables, codes, length, shortlist)
        return fit.language, fit.cost / <double>STEPS, count_misfits(&self.tables, codes, length, fit.language)

    def script(self, cnp.ndarray text):
        return SCRIPTS[main_script(&self.tables, <const uint32_t*>rows_of(text, sizeof(uint32_t)), len(text))]

    def letter_costs(self, cnp.ndarray text, int language):
        """How many letters of the language's script the text has, and their cost with no regard to order."""
        if not 0 <= language < self.tables.count:
            raise IndexError(language)
        cdef const uint32_t* codes = <const uint32_t*>rows_of(text, sizeof(uint32_t))
        cdef Py_ssize_t i, symbol, count = 0, cost = 0
        for i in range(len(text)):
            symbol = self.tables.symbols[in_plane(codes[i])]
            if self.tables.scripts[symbol] == self.tables.languages[language].script:
                count += 1
                cost += self.tables.unigrams[symbol * self.tables.count + language]
        return count, cost / <double>STEPS
