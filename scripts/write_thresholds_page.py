"""Write docs/thresholds.md from the code. Run it after changing a rule, a threshold or a measure.

python -m scripts.write_thresholds_page
"""

import ast
import inspect
from itertools import pairwise
from pathlib import Path

from pdfq import Thresholds, analyze_text_quality
from pdfq.quality.ink.rules import Ink
from pdfq.quality.rule import Rule
from pdfq.quality.verdict import INK_MEASURES

PAGE = Path(__file__).parents[1] / "docs" / "thresholds.md"

HEAD = """# Thresholds and measures

This is the reference for [the rules](rules.md), which explains each of them with an example.
`python -m scripts.write_thresholds_page` writes it from the code, so do not edit it by hand.

A threshold is named by its section and its own name, as in `Thresholds().replace({"private_use.min_run": 5})`.
Each rule also has `enabled`, which is true by default. Shares run from 0 to 1.
"""
MEASURES_HEAD = """## Measures

`page.evidence.page` is a dict of these measures, and so is each of `page.evidence.fonts`. `page.evidence.spans` is a
numpy record array of the counts and their shares, for the spans that have a symptom; no rule can fire on the others.
The measures of a search are NaN where it was not run.
"""
INK_HEAD = """## Measures of ink

`page.ink` has these, for the rules on missing text. One that needs a look at the pixels is NaN where none was taken.
"""

MEANINGS = {
    "characters": "Characters other than white space.",
    "words": "Runs of characters between white space.",
    "word_length": "The mean length of those runs.",
    "letters": "Letters of any script.",
    "ascii_letters": "Letters from a to z, of either case.",
    "latin_letters": "Those, and the accented Latin letters.",
    "latin_share": "`latin_letters` as a share of `letters`.",
    "alphanumerics": "Letters, marks and digits.",
    "layout_marks": "Markdown's marks, box drawing, leaders and ornaments.",
    "counted_characters": "`characters` less `layout_marks`.",
    "alphanumeric_share": "`alphanumerics` as a share of `counted_characters`.",
    "digit_share": "The share of `alphanumerics` that are digits or marks.",
    "operators": "Brackets, and the signs `\\ ^ ; = _`.",
    "distinct_symbols": "Kinds of ASCII punctuation.",
    "letter_pairs": "Pairs of adjacent ASCII letters.",
    "case_shifts": "Those pairs that go from lower to upper case.",
    "case_shift_rate": "`case_shifts` as a share of `letter_pairs`.",
    "distinct_letters": "How many of the letters from a to z occur.",
    "vowel_ratio": "The share of `ascii_letters` that are a, e, i, o or u.",
    "english_cosine": "How like English the frequencies of the letters from a to z are, as a cosine.",
    "shape_cosine": "The same with both lists sorted, which a cipher leaves unchanged.",
    "long_token_characters": "Characters in tokens of 32 or more that look like base64.",
    "replacements": "Undecodable characters (U+FFFD).",
    "replacement_run": "The most of them in a row.",
    "replacement_spans": "Spans that have any.",
    "private_use": "Private-use characters.",
    "private_use_run": "The most of them in a row.",
    "controls": "Controls below the space, lone surrogates and noncharacters.",
    "c1_controls": "Characters from U+0080 to U+009F.",
    "c1_token_controls": "C1 controls in the worst word.",
    "c1_token_length": "The length of that word.",
    "c1_token_share": "The share of that word that they make.",
    "high_latin1": "Characters from U+00A1 to U+00FF.",
    "dollars": "Dollar signs.",
    "dollars_between": "Those that stand between two letters.",
    "dollar_between_share": "`dollars_between` as a share of `dollars`.",
    "dollar_gap_share": "`dollars_between` as a share of all the gaps between words.",
    "placeholders": "Each `¤`, and each `§` that stands in a word or before a small letter.",
    "placeholder_runs": "Runs of three or more of `$`, `¤` and `§`.",
    "placeholder_run_characters": "The characters in those runs.",
    "syllabic_letters": "Letters and marks of the Indic scripts, Thai, Lao, Tibetan, Burmese and Khmer.",
    "misplaced_marks": "Those that stand where their script allows none.",
    "misplaced_share": "`misplaced_marks` as a share of `syllabic_letters`.",
    "reordering_letters": "Letters and marks of the scripts that draw a common vowel sign before its consonant.",
    "left_signs": "Vowel signs that are drawn so.",
    "left_sign_share": "`left_signs` as a share of `reordering_letters`.",
    "lost_letters": "Glyphs with no text that touch a letter.",
    "ornaments": "Glyphs with no text that stand alone.",
    "ornament_kinds": "How many different ones.",
    "unmapped": "Glyphs of a font that has no map to Unicode.",
    "confirmed": "Characters whose glyph the audit found to show them.",
    "disputed": "Characters whose glyph it found to show something else.",
    "agreement": "The lowest agreement of any glyph with its claim, from -1 (false) to 0 (not disputed).",
    "recognised": "Characters that are invisible or come from OCR.",
    "language": "The language that suits the sample best, as a BCP 47 tag.",
    "sample_length": "Characters in the sample of distinct words that the language model is shown.",
    "language_cost": "The bits a character that the sample costs in that language.",
    "surprise": "How far that is above the language's usual cost.",
    "letter_cost": "Bits a letter, ignoring case and punctuation.",
    "ideographs": "Ideographs and Hangul syllables in the sample.",
    "ideograph_cost": "The bits that each costs. Prose costs 9 to 13.",
    "rare_syllables": "Different Hangul syllables in the sample that are outside the Korean standard KS X 1001.",
    "shift": "The shift of codes that makes the sample likeliest.",
    "shift_gain": "The bits a character that it saves.",
    "shifted_cost": "The bits a character that it leaves.",
    "swap_gain": "The bits a letter that the best swap of letters saves.",
    "swapped_cost": "The bits a letter that it leaves.",
    "swapped_letters": "How many different letters it names.",
    "swapped_length": "The length of the text that it was found on.",
    "cluster_share": "The share of that text's letters that stand in clusters which no language could pronounce.",
    "recoding": "The pair of encodings that makes the sample likeliest.",
    "recoding_gain": "The bits that it saves in all.",
    "recoded_surprise": "The surprise that it leaves.",
    "recoded_misfit_share": "The share of the odd characters that it leaves.",
    "font": "For a font, its index in the document.",
    "font_name": "For a font, its name.",
    "unaudited": "For a font, its characters if the audit failed on it, and otherwise 0.",
    "audit_error": "For a font, why the audit failed.",
    "picture_prose_share": "Their share, when they are added to the text layer.",
    "path_letter_share": "Their share, when they are added to the text layer.",
    "path_prose": "Those of them in lines too long for a label.",
}
SHARES_OF_CHARACTERS = """ascii_letters:ascii_letter operators:operator replacements:replacement private_use:private_use
    controls:control c1_controls:c1 high_latin1:high_latin1 placeholders:placeholder confirmed:confirmed
    placeholder_run_characters:placeholder_run disputed:disputed recognised:recognised
    long_token_characters:long_token"""


def field_notes(cls):
    """The docstring under each field of a class, on one line."""
    body = ast.parse(inspect.getsource(cls)).body[0].body
    return {
        field.target.id: " ".join(note.value.value.split())
        for field, note in pairwise(body)
        if isinstance(field, ast.AnnAssign) and isinstance(note, ast.Expr)
    }


def table(head, rows):
    return "\n".join(f"| {' | '.join(row)} |" for row in [head, ["---"] * len(head), *rows]) + "\n"


def threshold_table(section):
    notes = field_notes(type(section))
    rows = [
        [f"`{c.name}`", f"{c.limit:.4g}", f"`{c.measure}` is {c.comparison} this", notes.get(c.name, "")][
            : 3 + bool(notes)
        ]
        for c in section.conditions.values()
    ]
    return table(["Threshold", "Default", "Met when", "Note"][: 3 + bool(notes)], rows)


def clauses(rule):
    def line(clause):
        levels = " or ".join("page" if level == "ink" else level for level in clause.levels)
        return f"- a {levels} that meets " + " and ".join(f"`{name}`" for name in clause.needs)

    return "It fires on:\n\n" + "\n".join(map(line, rule.clauses)) + "\n"


def measure_table(meanings, names):
    if missing := set(names) - set(meanings):
        raise KeyError(f"say in {Path(__file__).name} what these measures mean: {sorted(missing)}")
    return table(["Measure", "Meaning"], [[f"`{name}`", meanings[name]] for name in names])


def page():
    parts = [HEAD]
    for title, are_rules in (("Rules", True), ("Other sections", False)):
        parts.append(f"## {title}\n")
        for name, section in Thresholds().sections.items():
            if isinstance(section, Rule) == are_rules:
                parts += [f"### `{name}`\n", section.summary() + "\n", threshold_table(section)]
                parts += [clauses(section)] if are_rules else []
    shares = dict(pair.split(":") for pair in SHARES_OF_CHARACTERS.split())
    meanings = {}
    for name, meaning in MEANINGS.items():
        meanings[name] = meaning
        if name in shares:
            meanings[f"{shares[name]}_share"] = f"`{name}` as a share of `characters`."
    taken = analyze_text_quality("text").evidence[1].fonts[0]
    names = [name for name in meanings if name in taken] + [name for name in taken if name not in meanings]
    parts += [MEASURES_HEAD, measure_table(meanings, names)]
    return "\n".join([*parts, INK_HEAD, measure_table(meanings | field_notes(Ink), INK_MEASURES)])


if __name__ == "__main__":
    PAGE.write_text(page(), "utf-8")
