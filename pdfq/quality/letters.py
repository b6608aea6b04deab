"""The rules that ask whether the letters make a language."""

from pdfq.quality.rule import (
    BITS,
    CONFIRMED,
    COUNT,
    FONT_AND_PAGE,
    SHARE,
    Clause,
    Rule,
    Statistic,
    at_least,
    at_most,
    under,
)

GAIN = (0.1, 32.0)


class SubstitutionCipher(Statistic):
    """Latin letters with the statistics of a language, under the wrong names."""

    name = "substitution_cipher"

    min_letters: int = at_least("ascii_letters", 200, COUNT)
    min_latin_share: float = at_least("latin_share", 0.5, SHARE)
    max_vowel_ratio: float = at_most("vowel_ratio", 0.3, SHARE)
    min_case_shift_rate: float = at_least("case_shift_rate", 0.1, SHARE)
    min_letter_pairs: int = at_least("letter_pairs", 100, COUNT)
    under_english_cosine: float = under("english_cosine", 0.6, SHARE)
    min_shape_cosine: float = at_least("shape_cosine", 0.9, SHARE)
    min_distinct_letters: int = at_least("distinct_letters", 15, (1, 26))
    max_long_token_share: float = at_most("long_token_share", 0.5, SHARE)
    max_digit_share: float = at_most("digit_share", 0.2, SHARE)

    _GUARDS = (
        *("min_letters", "min_latin_share", "max_vowel_ratio"),
        *("min_distinct_letters", "max_long_token_share", "max_digit_share", "under_confirmed"),
    )
    clauses = (
        Clause(
            FONT_AND_PAGE,
            ("min_case_shift_rate", "min_letter_pairs", *_GUARDS),
            "{case_shift_rate:.0%} of letter pairs go from lower to upper case",
        ),
        Clause(
            FONT_AND_PAGE,
            ("under_english_cosine", "min_shape_cosine", *_GUARDS),
            "the letter histogram has the shape of a language's, but its cosine with English is {english_cosine:.2f}",
        ),
    )


class ScrambledLetters(Statistic):
    """Text that is no language as it stands, and becomes one when its letters are swapped or its codes shifted."""

    name = "scrambled_letters"

    min_sample: int = at_least("sample_length", 40, COUNT)
    min_swap_gain: float = at_least("swap_gain", 1.5, GAIN)
    min_decisive_gain: float = at_least("swap_gain", 3.0, GAIN)
    min_prose_gain: float = at_least("swap_gain", 0.9, GAIN)
    max_prose_cost: float = at_most("swapped_cost", 3.35, BITS)
    min_prose_length: int = at_least("swapped_length", 200, COUNT)
    min_clustered_gain: float = at_least("swap_gain", 0.5, GAIN)
    min_cluster_share: float = at_least("cluster_share", 0.12, SHARE)
    max_swapped_cost: float = at_most("swapped_cost", 4.2, BITS)
    min_swapped_letters: int = at_least("swapped_letters", 14, COUNT)
    min_swapped_length: int = at_least("swapped_length", 70, COUNT)
    min_shift_gain: float = at_least("shift_gain", 2.5, GAIN)
    max_shifted_cost: float = at_most("shifted_cost", 4.8, BITS)

    _GUARDS = ("min_swapped_letters", "min_swapped_length", "under_confirmed")
    _SWAPPED = "with its letters swapped the text reads as a language, {swap_gain:.1f} bits a letter cheaper"
    clauses = (
        Clause(
            FONT_AND_PAGE,
            ("min_shift_gain", "max_shifted_cost", "min_sample", "under_confirmed"),
            "with its codes moved by {shift:+} the text reads as a language, {shift_gain:.1f} bits a character cheaper",
        ),
        Clause(FONT_AND_PAGE, ("min_swap_gain", "max_swapped_cost", *_GUARDS), _SWAPPED),
        Clause(FONT_AND_PAGE, ("min_decisive_gain", *_GUARDS), _SWAPPED),
        Clause(FONT_AND_PAGE, ("min_prose_gain", "max_prose_cost", "min_prose_length", *_GUARDS), _SWAPPED),
        Clause(FONT_AND_PAGE, ("min_clustered_gain", "min_cluster_share", "max_swapped_cost", *_GUARDS), _SWAPPED),
    )


class WrongCodePage(Statistic):
    """Text that was written in one encoding and read in another."""

    name = "wrong_code_page"

    min_gain: float = at_least("recoding_gain", 40.0, (8.0, 10_000.0))
    max_misfit_share: float = at_most("recoded_misfit_share", 0.35, SHARE)
    max_surprise: float = at_most("recoded_surprise", 1.0, (-32.0, 32.0))
    # Outlines that confirm the plain letters, which are most of the text, say nothing of the accents.
    under_confirmed: float = under("confirmed_share", CONFIRMED, (0.0, CONFIRMED))

    clauses = (
        Clause(
            FONT_AND_PAGE,
            ("min_gain", "max_misfit_share", "max_surprise", "under_confirmed"),
            "the text looks like {recoding}, and put right it is {recoding_gain:.0f} bits cheaper",
        ),
    )


class UnlikelyIdeographs(Statistic):
    """Ideographs or Hangul syllables that seem drawn at random."""

    name = "unlikely_ideographs"

    min_cost: float = at_least("ideograph_cost", 15.0, BITS)
    min_ideographs: int = at_least("ideographs", 20, COUNT)
    min_rare_syllables: int = at_least("rare_syllables", 3, COUNT)

    clauses = (
        Clause(
            FONT_AND_PAGE,
            ("min_cost", "min_ideographs", "under_confirmed"),
            "the ideographs are rare ones, at {ideograph_cost:.1f} bits each",
        ),
        Clause(
            FONT_AND_PAGE,
            ("min_rare_syllables", "under_confirmed"),
            "{rare_syllables} different Hangul syllables are ones that Korean does not use",
        ),
    )


class Gibberish(Rule):
    """An invisible text layer, or the output of OCR, that is not language."""

    name = "gibberish"

    min_recognised_share: float = at_least("recognised_share", 0.5, SHARE)
    min_surprise: float = at_least("surprise", 2.3, GAIN)
    min_letter_cost: float = at_least("letter_cost", 4.0, BITS)
    min_sample: int = at_least("sample_length", 100, COUNT)
    max_digit_share: float = at_most("digit_share", 0.45, SHARE)

    clauses = (
        Clause(
            FONT_AND_PAGE,
            ("min_surprise", "min_letter_cost", "min_recognised_share", "min_sample", "max_digit_share"),
            "text read by a machine costs {surprise:.1f} bits a character more than a language does",
        ),
    )
