"""The rules for the scripts whose letters make syllables: the Indic scripts, Thai, Lao, Tibetan, Burmese and Khmer."""

from pdfq.quality.rule import BITS, COUNT, FONT_AND_PAGE, SHARE, Clause, Statistic, at_least, under


class BrokenSyllables(Statistic):
    """Vowel signs and other marks that have nothing to attach to."""

    name = "broken_syllables"

    min_count: int = at_least("misplaced_marks", 3, COUNT)
    min_share: float = at_least("misplaced_share", 0.012, SHARE)
    min_decisive_share: float = at_least("misplaced_share", 0.03, SHARE)

    _MISPLACED = "{misplaced_marks} of {syllabic_letters} letters and marks stand where their script allows none"
    clauses = (
        Clause(FONT_AND_PAGE, ("min_count", "min_share", "under_confirmed"), _MISPLACED),
        Clause(FONT_AND_PAGE, ("min_count", "min_decisive_share"), _MISPLACED),
    )


class UnlikelySyllables(Statistic):
    """Well-formed syllables that make no words, or that lack the commonest vowel signs."""

    name = "unlikely_syllables"

    min_letters: int = at_least("syllabic_letters", 300, COUNT)
    min_sample: int = at_least("sample_length", 250, COUNT)
    min_surprise: float = at_least("surprise", 1.8, BITS)
    min_reordering_letters: int = at_least("reordering_letters", 400, COUNT)
    under_left_sign_share: float = under("left_sign_share", 0.004, SHARE)

    clauses = (
        Clause(
            FONT_AND_PAGE,
            ("min_reordering_letters", "under_left_sign_share", "min_sample", "under_confirmed"),
            "only {left_signs} of {reordering_letters} letters are vowel signs that are drawn before their consonant",
        ),
        Clause(
            FONT_AND_PAGE,
            ("min_letters", "min_surprise", "min_sample", "under_confirmed"),
            "the words cost {surprise:.1f} bits a character more than those of a language do",
        ),
    )
