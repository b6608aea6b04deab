"""Decides which rows of a page are displayed formulas."""

import re
from itertools import pairwise

from pdfq._fast.layout.formulas.atoms import BAR, BINARY, DIGIT, LETTER, OPERATOR, PIECE, PUNCTUATION, VARIABLE
from pdfq._fast.layout.formulas.groups import Display, RowGroups
from pdfq._fast.layout.formulas.marks import PageMarks, rules_between
from pdfq.lexicon import CAPTION_NAMES

MOST_WORDS = 7
"""In one row of a formula that has no number."""
# In ems.
WORD_SPACE = 0.2
DEEP_INDENT = 3


def find_displays(groups: RowGroups, marks: PageMarks) -> list[Display]:
    return [
        part
        for group in groups.candidates()
        if _is_set_as_formula(group, groups, marks) and not _is_something_else(group, groups, marks)
        for part in groups.cut_at_numbers(group)
    ]


def _is_set_as_formula(display: Display, groups: RowGroups, marks: PageMarks) -> bool:
    if display.number:
        if display.x0 < display.number.x0 and display.number.x1 < display.x1 - groups.size:
            return False  # a figure in brackets, in a table's row
        return display.has_relation or (display.variables > 0 and not display.is_wordy)
    if not display.is_centred:
        is_far_in = display.is_stacked and not display.prose and display.x0 - display.left > DEEP_INDENT * groups.size
        return _is_statement(display) and display.is_indented_or_wide and (is_far_in or not groups.neighbours(display))
    if display.is_wordy:
        return _is_equation_in_words(display) and (display.is_stacked or not groups.neighbours(display))
    if display.has_signs and not _is_title(display):
        return True
    return display.is_stacked and bool(marks.rules_of(display.box, groups.size))


def _is_something_else(display: Display, groups: RowGroups, marks: PageMarks) -> bool:
    if groups.has_company(display) or _is_code(display) or _is_caption(display):
        return True
    if not display.number and (
        marks.any_near(display.box, 1 if display.has_relation else 2.5, groups.size)
        or _is_crowded(display, groups)
        or _is_algorithm(display)
        or _is_paragraph(display)
        or _is_diagram(display)
    ):
        return True
    return _is_table(display, marks, groups.size)


def _is_crowded(display: Display, groups: RowGroups) -> bool:
    """Whether it is one line among others that are no prose, as in a table, a listing or a title."""
    flush = display.left + DEEP_INDENT * groups.size
    return any(row.wide_gaps or row.x0 > flush or not row.is_wordy for row in groups.neighbours(display))


def _is_table(display: Display, marks: PageMarks, size: float) -> bool:
    if (display.is_in_cells and not display.variables) or _is_figures_in_columns(display):
        return True
    width = display.x1 - display.x0
    for rule in rules_between(marks.rules, display.top - size, display.bottom + size):
        spans_it = min(rule.x1, display.x1) - max(rule.x0, display.x0) > 0.9 * width
        if spans_it and (display.is_in_cells or (rule.x1 - rule.x0 > width + 2 * size and not display.number)):
            return True
    if display.number or not display.wide_gaps:
        return False
    if len(display.rows) > 1 and 4 * display.prose > display.count and not _has_equals_sign(display):
        return True
    in_cells = [row for row in display.rows if row.wide_gaps and not row.is_stacked]
    has_several = sum([row.wide_gaps for row in in_cells]) > 1
    return has_several and 2 * sum([not row.relations for row in in_cells]) > len(display.rows)


def _is_figures_in_columns(display: Display) -> bool:
    """As a table's are. A matrix has tall brackets."""
    if display.wide_gaps < 2:
        return False
    size, glyphs = display.rows[0].size, display.glyphs
    has_tall_sign = any(
        glyph.role in (PIECE, BAR, OPERATOR) or glyph.bottom - glyph.top > 1.3 * size for glyph in glyphs
    )
    return not has_tall_sign and 2 * sum([glyph.role == DIGIT for glyph in glyphs]) > len(glyphs)


def _is_title(display: Display) -> bool:
    """The short words of a centred title in italics pass for variables, but it has spaces and says nothing of them."""
    if display.has_relation or display.is_stacked or not display.prose:
        return False
    return any(
        b.role in (LETTER, VARIABLE) and a.role not in (BINARY, PUNCTUATION) and b.x0 - a.x1 > WORD_SPACE * b.size
        for a, b in pairwise(display.glyphs)
    ) or any(glyph.count > 1 for glyph in display.glyphs)


def _is_statement(display: Display) -> bool:
    states_something = (display.has_relation or display.is_stacked) and display.variables > 0
    return states_something and not (display.is_wordy or display.starts_with_sentence)


def _is_equation_in_words(display: Display) -> bool:
    is_bold = 2 * display.bold > display.count
    return display.has_relation and (not is_bold or display.variables > 0)


def _is_code(display: Display) -> bool:
    return display.monospaced > display.variables + 2


def _is_algorithm(display: Display) -> bool:
    """Several lines with words and assignments."""
    return len(display.rows) > 1 and display.prose > 0 and any(glyph.text == "←" for glyph in display.glyphs)


def _is_paragraph(display: Display) -> bool:
    """An indented one may be centred by chance."""
    if not display.prose:
        return False
    flat = [row for row in display.rows if not row.is_stacked]
    return any(row.words > MOST_WORDS for row in flat) or sum([row.is_wordy and not row.relations for row in flat]) > 1


def _has_equals_sign(display: Display) -> bool:
    return any(glyph.text == "=" for glyph in display.glyphs)


def _is_diagram(display: Display) -> bool:
    """LaTeX draws lines and circles with glyphs that are no characters."""
    return not display.has_relation and 4 * sum([glyph.text == "\ufffd" for glyph in display.glyphs]) > display.count


def _is_caption(display: Display) -> bool:
    name = display.rows[0].prose and re.match(r"(\D+)\d", display.rows[0].text)
    return bool(name and name[1].lower() in CAPTION_NAMES)
