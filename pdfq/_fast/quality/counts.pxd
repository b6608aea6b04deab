# What the scan of a text counts. docs/rules.md says what each measure means.

from libc.stdint cimport int32_t


# Invariant: the fields from `characters` to `recognised` are int32, lie together, and add up from span to font to page.
cdef struct Counts:
    int32_t characters, words, letters, ascii_letters, latin_letters, alphanumerics, layout_marks, operators
    int32_t letter_pairs, case_shifts, long_token_characters
    int32_t replacements, replacement_spans, private_use, controls, lost_letters, ornaments, unmapped
    int32_t c1_controls, high_latin1, syllabic_letters, misplaced_marks, reordering_letters, left_signs
    int32_t dollars, dollars_between, placeholders, placeholder_runs, placeholder_run_characters
    int32_t confirmed, disputed, recognised
    int32_t replacement_run, private_use_run, c1_token_controls, c1_token_length
    double agreement

cdef struct Shares:
    int32_t counted_characters
    double alphanumeric_share, ascii_letter_share, operator_share
    double replacement_share, private_use_share, control_share, c1_share, c1_token_share, high_latin1_share
    double dollar_between_share, dollar_gap_share, placeholder_share, placeholder_run_share, misplaced_share
    double left_sign_share
    double confirmed_share, disputed_share, recognised_share

cdef struct Letters:
    int32_t distinct_letters, distinct_symbols, ornament_kinds
    double word_length, digit_share
    double latin_share, vowel_ratio, case_shift_rate, long_token_share, english_cosine, shape_cosine

cdef enum:
    ASCII = 128
    ALPHABET = 26
    # A token shorter than this says little about its font, however many C1 controls it has.
    SHORT_TOKEN = 5


cdef void add_counts(Counts* total, const Counts* part) noexcept nogil
cdef void offer_c1_token(Counts* counts, int32_t controls, int32_t length) noexcept nogil
cdef Shares shares_of(const Counts* counts) noexcept nogil
cdef Letters letters_of(const Counts* counts, const int32_t* histogram, int32_t ornament_kinds) noexcept nogil
