"""Describes short texts by numbers, for the model that says how likely each is to be garbled. Nothing is searched."""

import numpy as np

from libc.math cimport log, sqrt
from libc.stdint cimport int32_t, uint8_t, uint32_t
from libc.string cimport memset

from pdfq._fast.language.ngrams cimport (
    CASELESS, CONTROL, DIGIT, HAN, JOINER, LATIN, LOWER, MARK, PUNCTUATION, SPACE, STEPS, STOP, SYMBOL,
    UPPER, Fit, Model, Tables, best_fit, count_misfits, in_plane, script_at, text_cost,
)
from pdfq._fast.quality.counts cimport Counts, Letters, Shares, shares_of
from pdfq._fast.quality.symptoms cimport count_string

cdef enum:
    CAPACITY = 1000
    COUNT = 57
    SHORTLIST = 4
    LONG_WORD = 16
    VERY_LONG_WORD = 30
    CLUSTER = 4
    RARE_LETTER = 17 * STEPS
    SLOTS = 256  # letters are told apart by a hash of this many values

FEATURES, LONGEST = COUNT, CAPACITY

cdef struct FeatureRow:
    float* values
    int length

cdef struct WordsOnly:  # the letters of a text, with one space for whatever else lies between them
    uint32_t[CAPACITY + 1] text
    int length


cdef inline void put(FeatureRow* row, double value) noexcept nogil:
    row.values[row.length] = value
    row.length += 1


cdef inline void put_share(FeatureRow* row, double part, double whole) noexcept nogil:
    """The root spreads out the small shares, which matter most."""
    put(row, sqrt(max(part, 0) / whole) if whole > 0 else 0)


cdef inline int shape_at(const Tables* tables, const uint32_t* text, int length, int i) noexcept nogil:
    return tables.shapes[in_plane(text[i])] if 0 <= i < length else SPACE


cdef void put_symptoms(FeatureRow* row, const uint32_t* text, int length) noexcept nogil:
    cdef Counts counts
    cdef Letters letters = count_string(text, length, &counts)
    cdef Shares shares = shares_of(&counts)
    cdef double[12] values = [
        shares.replacement_share, shares.private_use_share, shares.control_share, shares.c1_share,
        shares.high_latin1_share, shares.dollar_gap_share, shares.placeholder_share, shares.operator_share,
        shares.misplaced_share, shares.left_sign_share, letters.long_token_share, 1 - shares.alphanumeric_share,
    ]
    cdef int i
    for i in range(12):
        put_share(row, values[i], 1)
    put_share(row, counts.reordering_letters, length)
    put_share(row, counts.syllabic_letters, length)
    put_share(row, counts.layout_marks, length)
    put(row, letters.english_cosine)
    put(row, letters.shape_cosine)
    put(row, log(1 + length))


cdef void put_neighbours(FeatureRow* row, const Tables* tables, const uint32_t* text, int length) noexcept nogil:
    """The kinds of character, and what stands inside words or at the wrong end of them."""
    cdef int32_t[MARK + 1] shapes
    cdef int i, shape, before, after, letters
    cdef int case_shifts = 0, digits_in_words = 0, signs_in_words = 0, script_changes = 0, leading_stops = 0
    cdef int trailing_capitals = 0, doubles = 0
    memset(shapes, 0, sizeof(shapes))
    for i in range(length):
        before, shape = shape_at(tables, text, length, i - 1), shape_at(tables, text, length, i)
        after = shape_at(tables, text, length, i + 1)
        shapes[shape] += 1
        case_shifts += before == LOWER and shape == UPPER
        trailing_capitals += before == LOWER and shape == UPPER and after > CASELESS
        digits_in_words += shape == DIGIT and (before == LOWER or after == LOWER)
        signs_in_words += STOP <= shape <= CONTROL and shape != JOINER and before <= CASELESS and after <= CASELESS
        leading_stops += shape == STOP and before == SPACE and after <= CASELESS
        if before <= CASELESS and shape <= CASELESS:
            script_changes += script_at(tables, text[i - 1]) != script_at(tables, text[i])
            doubles += text[i - 1] == text[i]
    letters = shapes[<int> LOWER] + shapes[<int> UPPER] + shapes[<int> CASELESS]
    cdef int32_t[7] kinds = [
        shapes[<int> UPPER], shapes[<int> SPACE], shapes[<int> DIGIT], shapes[<int> STOP], shapes[<int> JOINER],
        shapes[<int> PUNCTUATION] + shapes[<int> SYMBOL], shapes[<int> MARK],
    ]
    cdef int32_t[7] oddities = [
        case_shifts, trailing_capitals, digits_in_words, signs_in_words, leading_stops, script_changes, doubles
    ]
    for i in range(7):
        put_share(row, kinds[i], length)
        put_share(row, oddities[i], letters)


cdef void spell(const Tables* tables, const uint32_t* text, int length, WordsOnly* words) noexcept nogil:
    cdef int i, shape
    words.length = 0
    for i in range(length + 1):
        shape = shape_at(tables, text, length, i)
        if shape <= CASELESS or (shape != MARK and words.length and words.text[words.length - 1] != c" "):
            words.text[words.length] = text[i] if shape <= CASELESS else c" "
            words.length += 1


cdef void put_words(FeatureRow* row, const WordsOnly* words, const uint8_t* vowels, uint32_t known) noexcept nogil:
    """Their lengths, and how their vowels and consonants take turns, which hold for languages that have no model."""
    cdef int i, count = 0, size = 0, own_vowels = 0, run = 0, letters = 0
    cdef int lone = 0, in_long = 0, in_very_long = 0, all_vowels = 0, turns = 0, in_clusters = 0, unspoken = 0
    cdef bint is_vowel, was_vowel = False
    cdef int32_t[SLOTS] seen
    cdef double entropy = 0
    memset(seen, 0, sizeof(seen))
    for i in range(words.length):
        if words.text[i] == c" ":
            count, letters, lone = count + 1, letters + size, lone + (size == 1)
            in_long, in_very_long = in_long + size * (size > LONG_WORD), in_very_long + size * (size > VERY_LONG_WORD)
            unspoken += size * (size > 1 and own_vowels == 0)
            size = own_vowels = run = 0
            continue
        is_vowel = words.text[i] < known and vowels[words.text[i]]
        turns += size > 0 and is_vowel != was_vowel
        run = run + 1 if size > 0 and is_vowel == was_vowel else 1
        in_clusters += run * (run == CLUSTER) + (run > CLUSTER)
        size, own_vowels, all_vowels, was_vowel = size + 1, own_vowels + is_vowel, all_vowels + is_vowel, is_vowel
        seen[(words.text[i] | 0x20 * (words.text[i] < 0x80)) % SLOTS] += 1
    for i in range(SLOTS):
        if seen[i]:
            entropy -= seen[i] * log(<double> seen[i] / letters) / letters
    put(row, entropy)
    put(row, log(1 + <double> letters / max(count, 1)))
    put(row, <double> turns / max(letters - count, 1))
    put(row, <double> all_vowels / max(letters, 1))
    put_share(row, lone, count)
    put_share(row, in_long, letters)
    put_share(row, in_very_long, letters)
    put_share(row, in_clusters, letters)
    put_share(row, unspoken, letters)


cdef inline double bits_of(const Tables* tables, const WordsOnly* words, int language) noexcept nogil:
    return text_cost(tables, words.text, words.length, language) / <double> (STEPS * max(words.length, 1))


cdef void put_costs(FeatureRow* row, const Tables* tables, const WordsOnly* words) noexcept nogil:
    """How well the words read: as they are, letter by letter, backwards, and with doubled letters made single."""
    cdef Fit fit = best_fit(tables, words.text, words.length, SHORTLIST)
    if fit.language < 0:
        return
    cdef WordsOnly other
    cdef int i, cost, script = tables.languages[fit.language].script, letters = 0, singly = 0, rare = 0
    cdef double bits = fit.cost / <double> (STEPS * words.length), in_general
    for i in range(words.length):
        if script_at(tables, words.text[i]) == script:
            cost = tables.unigrams[tables.symbols[in_plane(words.text[i])] * tables.count + fit.language]
            letters, singly, rare = letters + 1, singly + cost, rare + (cost >= RARE_LETTER)
    in_general = bits_of(tables, words, tables.end[script] - 1)
    put(row, 1)
    put(row, script == LATIN)
    put(row, script == HAN)
    put(row, tables.languages[fit.language].is_generic)
    put(row, bits)
    put(row, bits - tables.languages[fit.language].typical)
    put(row, bits - singly / <double> (STEPS * max(letters, 1)))
    put(row, in_general - bits)
    put_share(row, rare, letters)
    put_share(row, words.length - letters, words.length)
    other.length = words.length
    for i in range(words.length):
        other.text[i] = words.text[words.length - 2 - i] if i + 1 < words.length else c" "
    put(row, bits - best_fit(tables, other.text, other.length, SHORTLIST).cost / <double> (STEPS * other.length))
    put(row, in_general - bits_of(tables, &other, tables.end[script] - 1))
    other.length = 0
    for i in range(words.length):
        other.text[other.length] = words.text[i]
        other.length += i == 0 or words.text[i] != words.text[i - 1]
    put(row, bits - bits_of(tables, &other, fit.language))
    put_share(row, count_misfits(tables, words.text, words.length, fit.language), words.length)


cdef void put_whole(FeatureRow* row, const Tables* tables, const uint32_t* text, int length) noexcept nogil:
    """The same for the text with its digits and signs."""
    cdef Fit fit = best_fit(tables, text, length, 1)
    put(row, fit.cost / <double> (STEPS * max(length, 1)))
    put_share(row, count_misfits(tables, text, length, fit.language), length)


def describe_texts(Model model not None, list texts not None, bytes vowels not None):
    features = np.zeros((len(texts), COUNT), np.float32)
    cdef float[:, ::1] rows = features
    cdef const uint8_t* is_vowel = vowels
    cdef uint32_t vowel_count = len(vowels)
    cdef uint32_t[CAPACITY] codes
    cdef WordsOnly words
    cdef FeatureRow row
    cdef str text
    cdef Py_ssize_t i, at, length
    for i, text in enumerate(texts):
        length = min(len(text), CAPACITY)
        for at in range(length):
            codes[at] = text[at]
        with nogil:
            row = FeatureRow(&rows[i, 0], 0)
            spell(&model.tables, codes, length, &words)
            put_symptoms(&row, codes, length)
            put_neighbours(&row, &model.tables, codes, length)
            put_words(&row, &words, is_vowel, vowel_count)
            put_whole(&row, &model.tables, codes, length)
            put_costs(&row, &model.tables, &words)  # last, since it leaves zeros for a script that has no model
    return features
