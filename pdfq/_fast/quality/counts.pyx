"""From raw counts to the measures that rules compare: sums, shares and the statistics of the letter histogram."""

from libc.math cimport sqrt
from libc.stdint cimport int32_t

# Per cent, from a to z.
ENGLISH_FREQUENCIES = (
    8.2, 1.5, 2.8, 4.3, 12.7, 2.2, 2.0, 6.1, 7.0, 0.15, 0.8, 4.0, 2.4,
    6.7, 7.5, 1.9, 0.1, 6.0, 6.3, 9.1, 2.8, 1.0, 2.4, 0.15, 2.0, 0.07,
)

cdef double[ALPHABET] english = ENGLISH_FREQUENCIES
cdef double[ALPHABET] english_sorted = sorted(ENGLISH_FREQUENCIES)


cdef inline double share(double part, double whole) noexcept nogil:
    return part / whole if whole > 0 else 0


cdef void add_counts(Counts* total, const Counts* part) noexcept nogil:
    cdef int32_t* sums = &total.characters
    cdef const int32_t* terms = &part.characters
    cdef Py_ssize_t i
    for i in range(&total.recognised - sums + 1):
        sums[i] += terms[i]
    total.replacement_run = max(total.replacement_run, part.replacement_run)
    total.private_use_run = max(total.private_use_run, part.private_use_run)
    total.agreement = min(total.agreement, part.agreement)
    if part.c1_token_length:
        offer_c1_token(total, part.c1_token_controls, part.c1_token_length)


cdef inline double c1_token_rank(int32_t controls, int32_t length) noexcept nogil:
    return 2 * (controls > 1) + (length >= SHORT_TOKEN) + share(controls, length) / 2


cdef void offer_c1_token(Counts* counts, int32_t controls, int32_t length) noexcept nogil:
    """Keep the token that speaks most strongly of C1 garbage."""
    if c1_token_rank(controls, length) > c1_token_rank(counts.c1_token_controls, counts.c1_token_length):
        counts.c1_token_controls = controls
        counts.c1_token_length = length


cdef Shares shares_of(const Counts* counts) noexcept nogil:
    cdef Shares shares
    cdef int32_t characters = counts.characters
    shares.counted_characters = characters - counts.layout_marks
    shares.alphanumeric_share = share(counts.alphanumerics, shares.counted_characters)
    shares.ascii_letter_share = share(counts.ascii_letters, characters)
    shares.operator_share = share(counts.operators, characters)
    shares.replacement_share = share(counts.replacements, characters)
    shares.private_use_share = share(counts.private_use, characters)
    shares.control_share = share(counts.controls, characters)
    shares.c1_share = share(counts.c1_controls, characters)
    shares.c1_token_share = share(counts.c1_token_controls, counts.c1_token_length)
    shares.high_latin1_share = share(counts.high_latin1, characters)
    shares.dollar_between_share = share(counts.dollars_between, counts.dollars)
    shares.dollar_gap_share = share(counts.dollars_between, <double>counts.dollars_between + counts.words - 1)
    shares.placeholder_share = share(counts.placeholders, characters)
    shares.placeholder_run_share = share(counts.placeholder_run_characters, characters)
    shares.misplaced_share = share(counts.misplaced_marks, counts.syllabic_letters)
    shares.left_sign_share = share(counts.left_signs, counts.reordering_letters)
    shares.confirmed_share = share(counts.confirmed, characters)
    shares.disputed_share = share(counts.disputed, characters)
    shares.recognised_share = share(counts.recognised, characters)
    return shares


cdef double cosine(const double* left, const double* right) noexcept nogil:
    cdef double product = 0, left_square = 0, right_square = 0
    cdef int i
    for i in range(ALPHABET):
        product += left[i] * right[i]
        left_square += left[i] * left[i]
        right_square += right[i] * right[i]
    return share(product, sqrt(left_square * right_square))


cdef void sort_letters(const double* letters, double* ordered) noexcept nogil:
    """By counting what comes before each, which has no branch to mispredict."""
    cdef int32_t[32] counts, places
    cdef int32_t i, j
    for i in range(32):
        counts[i], places[i] = <int32_t>letters[i] if i < ALPHABET else 0, 0
    for j in range(ALPHABET):
        for i in range(32):
            places[i] += counts[j] - (j < i) < counts[i]
    for i in range(ALPHABET):
        ordered[places[i]] = letters[i]


cdef Letters letters_of(const Counts* counts, const int32_t* histogram, int32_t ornament_kinds) noexcept nogil:
    cdef Letters letters
    cdef double[ALPHABET] folded, ordered
    cdef double vowels = 0
    cdef int i
    letters.distinct_letters = letters.distinct_symbols = 0
    for i in range(ALPHABET):
        folded[i] = histogram[c"a" + i] + histogram[c"A" + i]
        letters.distinct_letters += folded[i] > 0
        if c"a" + i in b"aeiou":
            vowels += folded[i]
    for i in range(c"!", c"~" + 1):
        letters.distinct_symbols += (histogram[i] > 0) & (not (c"0" <= i <= c"9" or c"a" <= (i | 0x20) <= c"z"))
    letters.ornament_kinds = ornament_kinds
    letters.word_length = share(counts.characters, counts.words)
    letters.digit_share = share(counts.alphanumerics - counts.letters, counts.alphanumerics)
    letters.latin_share = share(counts.latin_letters, counts.letters)
    letters.vowel_ratio = share(vowels, counts.ascii_letters)
    letters.case_shift_rate = share(counts.case_shifts, counts.letter_pairs)
    letters.long_token_share = share(counts.long_token_characters, counts.characters)
    letters.english_cosine = cosine(folded, english)
    sort_letters(folded, ordered)
    letters.shape_cosine = cosine(ordered, english_sorted)
    return letters
