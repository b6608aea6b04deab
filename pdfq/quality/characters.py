"""The rules that look for characters which sound text does not have, or not in such numbers."""

from pdfq._fast.quality.symptoms import MIN_HIGH_LATIN1_SHARE
from pdfq.quality.rule import (
    COUNT,
    EVERY_LEVEL,
    FONT,
    FONT_AND_PAGE,
    PAGE,
    SHARE,
    SPAN,
    Clause,
    Rule,
    Statistic,
    at_least,
    at_most,
    over,
    under,
)


class ReplacementCharacter(Rule):
    """Glyphs that could not be decoded. Each counts as one U+FFFD."""

    name = "replacement_character"
    wrong = "replacements"

    min_run: int = at_least("replacement_run", 2, COUNT)
    min_span_count: int = at_least("replacements", 3, COUNT)
    max_short_page: int = at_most("characters", 80, COUNT)
    min_page_count: int = at_least("replacements", 12, COUNT)
    min_page_share: float = at_least("replacement_share", 0.05, SHARE)
    min_spans: int = at_least("replacement_spans", 3, COUNT)
    min_long_run: int = at_least("replacement_run", 8, COUNT)
    min_spread_share: float = at_least("replacement_share", 0.025, SHARE)

    _RUN = "{replacement_run} undecodable characters in a row"
    _COUNT = "{replacements} of {characters} characters are undecodable"
    clauses = (
        Clause(SPAN, ("min_run",), _RUN),
        Clause(SPAN, ("min_span_count",), _COUNT),
        Clause(PAGE, ("min_run", "max_short_page"), _RUN, "replacements"),
        Clause(FONT_AND_PAGE, ("min_page_count", "min_page_share"), _COUNT, "replacements"),
        Clause(
            PAGE,
            ("min_spans", "min_spread_share"),
            "{replacement_spans} spans have undecodable characters",
            "replacements",
        ),
        Clause(PAGE, ("min_long_run", "min_spread_share"), _RUN, "replacements"),
    )


class LostLetters(Rule):
    """Words with a glyph that has no text, such as a lost ligature; or too many lone such glyphs to be ornaments."""

    name = "lost_letters"
    wrong = "lost_letters"

    min_count: int = at_least("lost_letters", 1, COUNT)
    min_kinds: int = at_least("ornament_kinds", 6, (1, 32))

    clauses = (
        Clause(FONT, ("min_count",), "{lost_letters} glyphs in words have no text", "lost_letters"),
        Clause(FONT, ("min_kinds",), "{ornament_kinds} different lone glyphs have no text"),
    )


class DollarAsSpace(Rule):
    """A font whose space reads as `$`."""

    name = "dollar_as_space"
    wrong = "dollars"

    over_dollars: int = over("dollars", 10, COUNT)
    over_between: int = over("dollars_between", 20, COUNT)
    over_between_share: float = over("dollar_between_share", 0.5, SHARE)
    max_operator_share: float = at_most("operator_share", 0.05, SHARE)
    over_all_gaps: float = over("dollar_gap_share", 0.5, SHARE)
    over_gap_share: float = over("dollar_gap_share", 0.1, SHARE)
    min_short_dollars: int = at_least("dollars", 2, COUNT)
    min_span_between: int = at_least("dollars_between", 3, COUNT)

    _BETWEEN = "{dollars_between} of {dollars} `$` stand between two letters"
    _GAPS = "{dollar_gap_share:.0%} of the gaps between words are `$`"
    clauses = (
        Clause(EVERY_LEVEL, ("over_between", "over_dollars", "max_operator_share"), _BETWEEN, "dollars_between"),
        Clause(EVERY_LEVEL, ("over_between_share", "over_dollars", "max_operator_share"), _BETWEEN, "dollars_between"),
        Clause(EVERY_LEVEL, ("over_all_gaps", "over_dollars"), _GAPS, "dollars_between"),
        Clause(FONT_AND_PAGE, ("over_gap_share", "min_short_dollars", "max_operator_share"), _GAPS, "dollars_between"),
        Clause(SPAN, ("min_span_between", "over_all_gaps", "max_operator_share"), _BETWEEN),
    )


class PlaceholderSymbols(Rule):
    """Runs of `$`, or `¤` and `§`, that stand in for glyphs."""

    name = "placeholder_symbols"

    over_share: float = over("placeholder_share", 0.05, SHARE)
    min_runs: int = at_least("placeholder_runs", 2, COUNT)
    min_run_share: float = at_least("placeholder_run_share", 0.25, SHARE)

    STRAY = Clause(PAGE, ("over_share",), "{placeholder_share:.0%} of the text is stray `¤` or `§`", "placeholders")
    RUNS = Clause(
        PAGE,
        ("min_runs", "min_run_share"),
        "{placeholder_runs} runs of `$`, `¤` or `§` make {placeholder_run_share:.0%} of the text",
        "placeholder_runs",
    )
    clauses = (STRAY, RUNS)


class PrivateUse(Rule):
    """Glyphs that a font maps into Unicode's private-use areas."""

    name = "private_use"
    wrong = "private_use"

    min_run: int = at_least("private_use_run", 3, COUNT)
    min_count: int = at_least("private_use", 2, COUNT)
    min_share: float = at_least("private_use_share", 0.5, SHARE)
    min_characters: int = at_least("characters", 5, COUNT)

    clauses = (
        Clause(SPAN, ("min_run",), "{private_use_run} private-use characters in a row"),
        Clause(
            SPAN,
            ("min_count", "min_share", "min_characters"),
            "{private_use} of {characters} characters are private-use",
        ),
    )


class C1Controls(Rule):
    """Control characters from U+0080 to U+009F, which glyph numbers become when they are read as Latin-1."""

    name = "c1_controls"

    min_count: int = at_least("c1_controls", 2, COUNT)
    min_share: float = at_least("c1_share", 0.05, SHARE)
    min_characters: int = at_least("characters", 5, COUNT)
    min_token_count: int = at_least("c1_token_controls", 2, COUNT)
    min_token_share: float = at_least("c1_token_share", 0.05, SHARE)
    min_token_length: int = at_least("c1_token_length", 5, COUNT)

    TEXT = Clause(
        EVERY_LEVEL,
        ("min_count", "min_share", "min_characters"),
        "{c1_controls} of {characters} characters are C1 controls",
        "c1_controls",
    )
    TOKEN = Clause(
        SPAN,
        ("min_token_count", "min_token_share", "min_token_length"),
        "{c1_token_controls} C1 controls in a token of {c1_token_length} characters",
    )
    clauses = (TEXT, TOKEN)


class ControlCharacters(Rule):
    """Controls below the space, and lone surrogates: glyph numbers passed off as text."""

    name = "control_characters"
    wrong = "controls"

    min_count: int = at_least("controls", 3, COUNT)
    min_share: float = at_least("control_share", 0.1, SHARE)

    clauses = (
        Clause(
            EVERY_LEVEL, ("min_count", "min_share"), "{controls} of {characters} characters are controls", "controls"
        ),
    )


class HighLatin1(Statistic):
    """Another script, or glyph numbers, read as Latin-1."""

    name = "high_latin1"

    min_share: float = at_least("high_latin1_share", 0.4, (MIN_HIGH_LATIN1_SHARE, 1.0))
    min_characters: int = at_least("characters", 20, COUNT)
    under_ascii_share: float = under("ascii_letter_share", 1 / 3, SHARE)
    min_font_word_length: float = at_least("word_length", 2.0, (0.0, 100.0))

    _NEEDS = ("min_share", "min_characters", "under_ascii_share", "under_confirmed")
    _SHARE = "{high_latin1_share:.0%} of the text is in U+00A0-00FF"
    clauses = (Clause(SPAN + PAGE, _NEEDS, _SHARE), Clause(FONT, (*_NEEDS, "min_font_word_length"), _SHARE))


class GarbageText(Statistic):
    """Text that is mostly punctuation and symbols."""

    name = "garbage_text"

    under_share: float = under("alphanumeric_share", 0.5, SHARE)
    min_characters: int = at_least("counted_characters", 50, COUNT)
    min_font_symbols: int = at_least("distinct_symbols", 12, (1, 32))
    min_font_word_length: float = at_least("word_length", 3.0, (0.0, 100.0))

    _NEEDS = ("under_share", "min_characters", "under_confirmed")
    _SHARE = "only {alphanumeric_share:.0%} of {counted_characters} characters are letters, marks or digits"
    clauses = (
        Clause(FONT, (*_NEEDS, "min_font_symbols", "min_font_word_length"), _SHARE),
        Clause(PAGE, _NEEDS, _SHARE),
    )
