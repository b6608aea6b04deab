"""The rules that ask whether the letters make a language."""

from dataclasses import dataclass

from pdfq.quality.rule import COUNT, FONT_AND_PAGE, SHARE, Clause, Statistic, at_least, at_most, under


@dataclass(frozen=True)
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

    _GUARDS = (
        *("min_letters", "min_latin_share", "max_vowel_ratio"),
        *("min_distinct_letters", "max_long_token_share", "under_confirmed"),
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
