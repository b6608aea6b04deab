"""Decides which rows of a page are displayed formulas."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from itertools import pairwise
from statistics import median
from typing import NamedTuple

from pdfq._fast.layout.formulas.atoms import (
    BAR,
    BINARY,
    DIGIT,
    LETTER,
    OPERATOR,
    PIECE,
    PUNCTUATION,
    RELATION,
    VARIABLE,
    Atom,
)
from pdfq._fast.layout.formulas.rows import TextRow, has_row_within, rules_between
from pdfq.layout.formulas.drawings import Drawings
from pdfq.lexicon import CAPTION_NAMES
from pdfq.model import Box, Records

PROSE_LETTERS = 14
"""A row with this many letters in words shows where its column's margins are."""
MOST_WORDS = 7
"""In one row of a formula that has no number."""
NEARBY_ROWS = 30
MARGIN_ROWS = 6
# In ems.
USUAL_LEADING = 1.2
ROW_HEIGHT = 0.9
FLUSH = 0.4
INDENT = 0.9
OFF_CENTRE = 0.8
ROW_GAP = 0.42
"""By which the rows of one formula may be further apart than lines of prose."""
CONTINUED_GAP = 1
"""The same, for a row that plainly continues the one above."""
SET_OFF = 0.2
NUMBER_GAP = 2.5
WORD_SPACE = 0.2


class Column(NamedTuple):
    left: float
    right: float


@dataclass
class Display:
    """Rows that may be a formula."""

    first: int
    stop: int
    rows: list[TextRow]
    column: Column
    number: TextRow | None = None

    def __post_init__(self) -> None:
        rows = self.rows
        self.x0, self.x1 = min([row.x0 for row in rows]), max([row.x1 for row in rows])
        self.top, self.bottom = min([row.top for row in rows]), max([row.bottom for row in rows])
        self.box = Box(self.x0, self.top, self.x1, self.bottom)
        self.glyphs = [atom for row in rows for atom in row.atoms]
        self.has_relation = any(row.relations for row in rows)
        self.has_variables = any(row.variables for row in rows)
        self.is_stacked = any(row.is_stacked for row in rows)
        self.is_wordy = 2 * sum([row.prose for row in rows]) > sum([row.count for row in rows]) and any(
            row.is_wordy for row in rows
        )


class DisplayFinder:
    """For one page."""

    def __init__(self, rows: list[TextRow], rules: list[Atom], shapes: Records, images: Records, width: float) -> None:
        self._rows, self._rules, self._shapes, self._images, self._width = rows, rules, shapes, images, width
        self._prose = [row.prose >= PROSE_LETTERS and row.is_wordy for row in rows]
        prose = [row for row, is_prose in zip(rows, self._prose, strict=True) if is_prose]
        self.size = median([row.size for row in prose or rows])
        steps = [b.baseline - a.baseline for a, b in pairwise(prose) if 1 < (b.baseline - a.baseline) / self.size < 2.6]
        self.leading = sorted(steps)[len(steps) // 3] if steps else USUAL_LEADING * self.size
        """The distance between the baselines of prose."""
        self._line_gap = self.leading - ROW_HEIGHT * self.size

    @cached_property
    def _drawings(self) -> Drawings:
        return Drawings(self._shapes, self._images, self.size)

    def displays(self) -> list[Display]:
        return [
            part for group in self._groups() if self._is_formula(group) for part in _cut_at_numbers(group, self._rows)
        ]

    def rules_of(self, display: Display) -> list[Atom]:
        """Without those of a frame round it."""
        size = self.size
        margin = 0 if self._drawings.is_framed(display.box) else 0.4
        rules = rules_between(self._rules, display.top - margin * size, display.bottom + margin * size)
        return [rule for rule in rules if display.x0 - size < rule.x0 and rule.x1 < display.x1 + size]

    def holds_drawings(self, display: Display) -> bool:
        """Such as a root or a bracket that is no glyph, or a rule in a matrix."""
        return self._drawings.any_within(display.box)

    def _groups(self) -> Iterator[Display]:
        """Runs of rows that are no lines of a paragraph and stand close together, with any numbers among them."""
        rows, done = self._rows, 0
        for first in [at for at, row in enumerate(rows) if row.has_maths and not row.number]:
            if first < done or not (column := self._column_if_apart(first)):
                continue
            members, at = [rows[first]], first + 1
            while at < len(rows) and (rows[at].number or self._goes_on(members, at, column)):
                members += [] if rows[at].number else [rows[at]]
                at += 1
            while rows[at - 1].number and not self._is_number_of(rows[at - 1], members, column):
                at -= 1
            while first > done and self._is_drawn_early(rows[first - 1], members):
                first -= 1
                members.insert(0, rows[first])
            if first > done and rows[first - 1].number and self._is_left_number_of(rows[first - 1], members):
                first -= 1
            done = at
            yield Display(first, at, members, column, next((row for row in rows[first:at] if row.number), None))

    def _column_of(self, at: int) -> Column:
        """From the nearest lines of prose that stand over or under a row's middle."""
        row, nearby = self._rows[at], slice(max(at - NEARBY_ROWS, 0), at + NEARBY_ROWS)
        middle = min((row.x0 + row.x1) / 2, row.x0 + 8 * self.size)
        lines = [
            other
            for other, is_prose in zip(self._rows[nearby], self._prose[nearby], strict=True)
            if is_prose and other is not row and other.x0 < middle < other.x1
        ]
        if not lines:
            return Column(0, self._width)
        lines.sort(key=lambda other: abs(other.top - row.top))
        del lines[MARGIN_ROWS:]
        return Column(min([other.x0 for other in lines]), max([other.x1 for other in lines]))

    def _column_if_apart(self, at: int) -> Column | None:
        """None if the row is a line of a paragraph."""
        row = self._rows[at]
        if row.is_wordy and not (row.relations or row.is_stacked):
            return None
        if at and self._is_next_line(self._rows[at - 1], row) and self._prose[at - 1]:
            return None
        column = self._column_of(at)
        is_indented = min(row.x0 - column.left, column.right - row.x1) > INDENT * self.size
        return column if is_indented or not (row.is_wordy or _is_sentence(row)) else None

    def _is_next_line(self, above: TextRow, row: TextRow) -> bool:
        """Whether a row follows another as the lines of a paragraph do."""
        return row.x0 < above.x0 + FLUSH * self.size and self._are_close(above, row)

    def _are_close(self, above: TextRow | Display, below: TextRow | Display) -> bool:
        overlap = above.x0 < below.x1 and below.x0 < above.x1
        return overlap and -self.size < below.top - above.bottom < self._line_gap + SET_OFF * self.size

    def _goes_on(self, members: list[TextRow], at: int, column: Column) -> bool:
        row, bottom = self._rows[at], max([row.bottom for row in members[-3:]])
        gap = (row.top - bottom - self._line_gap) / self.size
        if gap > CONTINUED_GAP or (gap > ROW_GAP and not _continues(members[-1], row)):
            return False
        if row.bottom < members[0].top - self.size:
            return False
        if row.x0 > column.right or row.x1 < column.left:
            return False
        if row.x0 < column.left + FLUSH * self.size:
            return row.has_maths and not (row.is_wordy or _is_sentence(row) or self._starts_paragraph(at))
        return row.top < bottom or not row.is_wordy or (row.has_maths and not self._starts_paragraph(at))

    def _is_drawn_early(self, row: TextRow, members: list[TextRow]) -> bool:
        """Equation editors draw a formula's brackets first."""
        return not (row.prose or row.number) and any(
            other.top < row.bottom and row.top < other.bottom and other.x0 < row.x1 and row.x0 < other.x1 + self.size
            for other in members
        )

    def _starts_paragraph(self, at: int) -> bool:
        rows = self._rows
        return at + 1 < len(rows) and rows[at + 1].is_wordy and self._is_next_line(rows[at], rows[at + 1])

    def _is_number_of(self, number: TextRow, members: list[TextRow], column: Column) -> bool:
        right = max([row.x1 for row in members])
        at_margin = number.x1 > column.right - self.size or number.x0 > right + NUMBER_GAP * self.size
        return at_margin and members[0].top < number.bottom and number.top < members[-1].bottom + self.leading

    def _is_left_number_of(self, number: TextRow, members: list[TextRow]) -> bool:
        is_left = number.x1 < min([row.x0 for row in members]) + self.size
        return is_left and members[0].top - self.leading < number.bottom and number.top < members[-1].bottom

    def _is_formula(self, display: Display) -> bool:
        if _is_code(display) or _is_caption(display) or self._is_table(display) or self._has_company(display):
            return False
        if display.number:
            if display.x0 < display.number.x0 and display.number.x1 < display.x1 - self.size:
                return False  # a figure in brackets, in a table's row
            return display.has_relation or (display.has_variables and not display.is_wordy)
        if _is_algorithm(display) or _is_paragraph(display):
            return False
        if self._is_crowded(display) or self._drawings.any_near(display.box, 1 if display.has_relation else 2.5):
            return False
        if display.is_wordy:
            stands_apart = display.is_stacked or self._is_set_off(display)
            return stands_apart and self._is_centred(display) and _is_equation_in_words(display)
        if self._is_centred(display):
            is_fraction = display.is_stacked and bool(self.rules_of(display))
            return is_fraction or (_has_signs(display) and not _is_title(display))
        return self._is_set_off(display) and self._is_indented_or_wide(display) and _is_statement(display)

    def _has_company(self, display: Display) -> bool:
        """Whether other text stands beside it, as it does beside a label, a cell, or maths drawn after its line."""
        x0 = max(display.x0 - 2 * self.size, display.column.left + self.size)
        x1 = min(display.x1 + 2 * self.size, display.column.right - self.size)
        return has_row_within(self._rows, display.first, display.stop, x0, display.top, x1, display.bottom)

    def _neighbours(self, display: Display) -> list[TextRow]:
        """The rows just above and below that are as close as the lines of a paragraph."""
        above, below = (
            self._rows[max(display.first - 1, 0) : display.first],
            self._rows[display.stop : display.stop + 1],
        )
        return [row for row in above if self._are_close(row, display)] + [
            row for row in below if self._are_close(display, row)
        ]

    def _is_set_off(self, display: Display) -> bool:
        return not self._neighbours(display)

    def _is_crowded(self, display: Display) -> bool:
        """Whether it is one line among others that are no prose, as in a table, a listing or a title."""
        flush = display.column.left + 3 * self.size
        return any(row.wide_gaps or row.x0 > flush or not row.is_wordy for row in self._neighbours(display))

    def _is_centred(self, display: Display) -> bool:
        left, right = display.x0 - display.column.left, display.column.right - display.x1
        return abs(left - right) < 2 * OFF_CENTRE * self.size and min(left, right) > FLUSH * self.size

    def _is_indented_or_wide(self, display: Display) -> bool:
        left, right = display.column
        return display.x0 - left > FLUSH * self.size or display.x1 - display.x0 > 0.9 * (right - left)

    def _is_table(self, display: Display) -> bool:
        if (_is_in_cells(display) and not display.has_variables) or _is_figures_in_columns(display):
            return True
        size, width = self.size, display.x1 - display.x0
        in_cells = [row for row in display.rows if row.wide_gaps and not row.is_stacked]
        for rule in rules_between(self._rules, display.top - size, display.bottom + size):
            spans_it = min(rule.x1, display.x1) - max(rule.x0, display.x0) > 0.9 * width
            if spans_it and (in_cells or (rule.x1 - rule.x0 > width + 2 * size and not display.number)):
                return True
        return (
            2 * sum([not row.relations for row in in_cells]) > len(display.rows)
            and not display.number
            and (len(in_cells) > 1 or in_cells[0].wide_gaps > 1)
        )


def _continues(above: TextRow, row: TextRow) -> bool:
    """Whether a row starts with an operator, or has a relation just under one of the row above."""
    places = {round(atom.x0, 1) for atom in above.atoms if atom.role == RELATION}
    return row.atoms[0].role in (RELATION, BINARY) or any(
        atom.role == RELATION and round(atom.x0, 1) in places for atom in row.atoms
    )


def _is_sentence(row: TextRow) -> bool:
    return row.words > 2 and 5 * row.prose > row.count


def _is_in_cells(display: Display) -> bool:
    return any(row.wide_gaps and not row.is_stacked for row in display.rows)


def _is_figures_in_columns(display: Display) -> bool:
    """As a table's are. A matrix has tall brackets."""
    if sum([row.wide_gaps for row in display.rows]) < 2:
        return False
    size, glyphs = display.rows[0].size, display.glyphs
    has_tall_sign = any(
        glyph.role in (PIECE, BAR, OPERATOR) or glyph.bottom - glyph.top > 1.3 * size for glyph in glyphs
    )
    return not has_tall_sign and 2 * sum([glyph.role == DIGIT for glyph in glyphs]) > len(glyphs)


def _has_signs(display: Display) -> bool:
    return any(row.maths or row.variables or (row.scripts and not row.prose) for row in display.rows)


def _is_title(display: Display) -> bool:
    """The short words of a centred title in italics pass for variables, but it has spaces and says nothing of them."""
    if display.has_relation or display.is_stacked or not any(row.prose for row in display.rows):
        return False
    return any(
        b.role in (LETTER, VARIABLE) and a.role not in (BINARY, PUNCTUATION) and b.x0 - a.x1 > WORD_SPACE * b.size
        for a, b in pairwise(display.glyphs)
    ) or any(glyph.count > 1 for glyph in display.glyphs)


def _is_statement(display: Display) -> bool:
    return (display.has_relation or display.is_stacked) and display.has_variables and not _is_sentence(display.rows[0])


def _is_equation_in_words(display: Display) -> bool:
    is_bold = 2 * sum([row.bold for row in display.rows]) > sum([row.count for row in display.rows])
    return display.has_relation and (not is_bold or display.has_variables)


def _is_code(display: Display) -> bool:
    return sum([row.monospaced for row in display.rows]) > sum([row.variables for row in display.rows]) + 2


def _is_algorithm(display: Display) -> bool:
    """Several lines with words and assignments."""
    rows = display.rows
    return len(rows) > 1 and any(row.prose for row in rows) and any(glyph.text == "←" for glyph in display.glyphs)


def _is_paragraph(display: Display) -> bool:
    """An indented one may be centred by chance."""
    flat = [row for row in display.rows if not row.is_stacked]
    return any(row.words > MOST_WORDS for row in flat) or sum([row.is_wordy and not row.relations for row in flat]) > 1


def _is_caption(display: Display) -> bool:
    name = display.rows[0].prose and re.match(r"(\D+)\d", display.rows[0].text)
    return bool(name and name[1].lower() in CAPTION_NAMES)


def _cut_at_numbers(display: Display, rows: list[TextRow]) -> list[Display]:
    """Rows that each have a number are so many formulas."""
    numbers = [at for at in range(display.first, display.stop) if rows[at].number]
    if len(numbers) < 2:
        return [display]
    on_left = numbers[0] == display.first
    cuts = [display.first, *(numbers[1:] if on_left else [at + 1 for at in numbers[:-1]]), display.stop]
    parts = [(first, stop, [row for row in rows[first:stop] if not row.number]) for first, stop in pairwise(cuts)]
    return [Display(*part, display.column, rows[at]) for part, at in zip(parts, numbers, strict=True) if part[2]]
