# cython: boundscheck=True, nonecheck=True
"""Tells tables from what only looks like one: charts, diagrams, lists, listings, contents pages and loose prose."""

cimport cython

from pdfq._fast.layout.parts cimport MONOSPACE, LineBlock, Entry, Line
from pdfq._fast.layout.ruling_lines cimport RulingLine
from pdfq._fast.layout.words cimport is_bullet, is_enumerator

from pdfq.lexicon import PAGE_COLUMN_NAMES, YEARS

# The share of a table's cells that must have text.
cdef float FILLED_IN_GRID = 0.2
cdef float FILLED_IF_RULED = 0.3
cdef float FILLED_IF_ALIGNED = 0.45
cdef float FILLED_AMONG_DRAWINGS = 0.7
cdef Py_ssize_t FEW_DRAWINGS = 2
cdef float WIDEST_SPACE = 1.8  # ems
cdef float TITLE_SIZE = 1.35  # times the usual size
cdef float NARROWEST_CONTENTS = 18  # ems
cdef Py_ssize_t LONGEST_CELL = 16  # lines
cdef Py_ssize_t FEWEST_TICKS = 4


@cython.final
cdef class TableCounts:
    cdef Py_ssize_t rows, columns, count, covered
    cdef Py_ssize_t divided  # rows with two cells or more
    cdef Py_ssize_t figures, stubs, markers
    cdef Py_ssize_t misfits  # cells that lie across columns, or hold phrases side by side
    cdef Py_ssize_t justified  # those of them whose phrases may only be the words of a justified line

    def __init__(self, LineBlock table):
        cdef Entry entry
        cdef Line line
        cdef Py_ssize_t row = -1, in_row = 0
        self.count = len(table.entries)
        for entry in table.entries:
            line = entry.lines[0]
            self.rows, self.columns = max(self.rows, entry.last_row + 1), max(self.columns, entry.last_column + 1)
            self.covered += (entry.last_row - entry.row + 1) * (entry.last_column - entry.column + 1)
            self.figures += entry.column > 0 and line.digits > 0 and line.is_numeric()
            self.stubs += entry.column == 0
            self.markers += entry.column == 0 and (is_marker(line) or line.length == line.digits <= 2)
            self.misfits += entry.last_column > entry.column and entry.row >= table.header_rows - 1
            if len(entry.lines) > 1 and (<Line> entry.lines[1]).baseline - line.baseline < 0.3 * line.size:
                self.misfits += 1
                self.justified += are_justified(line, entry.lines[1])
            row, in_row = entry.row, in_row + 1 if entry.row == row else 1
            self.divided += in_row == 2

    cdef bint is_filled(self, Py_ssize_t cells, float share) noexcept:
        return cells >= share * self.rows * self.columns


cdef bint are_justified(Line left, Line right) noexcept:
    return right.x0 - left.x1 < WIDEST_SPACE * left.size and right.starts_lower()


cdef bint is_marker(Line line) except -1:
    return len(line.words) == 1 and (is_bullet(line.first) or is_enumerator(line.first))


cdef object value_of(Line line):
    try:
        return float(line.text.replace(",", "").replace(" ", "").replace("−", "-").strip("$€£%"))
    except ValueError:
        return None


cdef bint has_axis(LineBlock table) except -1:
    """Whether the first column counts down in even steps, as the labels of a chart's axis do."""
    cdef Entry entry
    cdef Line line
    cdef list values = []
    for entry in table.entries:
        line = entry.lines[0]
        if entry.column == 0 and line.digits and not line.letters and (value := value_of(line)) is not None:
            values.append(value)
    cdef Py_ssize_t i, even = 0
    for i in range(2, len(values)):
        step = values[i - 1] - values[i]
        if not YEARS.start <= values[i] < YEARS.stop:
            even += step > 0 and abs(values[i - 2] - values[i - 1] - step) < 0.01 * step
    return even >= FEWEST_TICKS - 2 and 2 * even >= len(values) - 2


cdef bint is_chart(LineBlock table, TableCounts census, Py_ssize_t drawings) except -1:
    if drawings > FEW_DRAWINGS and not census.is_filled(census.count, FILLED_AMONG_DRAWINGS):
        return census.figures > 0 or not census.is_filled(census.covered, FILLED_AMONG_DRAWINGS)
    return (drawings > 0 or not census.is_filled(census.count, 0.85)) and has_axis(table)


cdef bint is_contents(LineBlock table, Py_ssize_t columns) except -1:
    """Whether titles lead across the page to page numbers that rise."""
    cdef Entry entry
    cdef Line line
    cdef list pages = []
    cdef Py_ssize_t i, others = 0, falls = 0, titles = 0
    if columns > 4 or table.x1 - table.x0 < NARROWEST_CONTENTS * table.size:
        return False
    for entry in table.entries:
        line = entry.lines[0]
        if entry.column < columns - 1:
            others += entry.column > 0 and line.is_numeric()
            titles += line.letters > 3
        elif len(line.words) == 1 and line.length <= 4 and line.first.text.isdecimal():
            pages.append(int(line.first.text))
        elif line.text.strip("ivxlIVXL") and line.text.lower() not in PAGE_COLUMN_NAMES:
            if entry.row == 0:
                return False
            others += 1
    for i in range(1, len(pages)):
        falls += pages[i] < pages[i - 1]
    return len(pages) > 2 * others and 10 * falls <= len(pages) <= 2 * titles


cdef bint lays_out_page(LineBlock table, TableCounts census, list upright) except -1:
    """Whether a grid frames columns of prose, or a form's title and boxes."""
    cdef Entry entry
    cdef Line line
    if census.rows <= 3 and max([len(entry.lines) for entry in table.entries]) > LONGEST_CELL:
        return True
    if census.covered < 1.4 * census.count or 4 * census.figures >= census.count:
        return False
    cdef RulingLine rule
    cdef Py_ssize_t short = sum([rule.end - rule.start < (table.bottom - table.top) / 2 for rule in upright])
    if short >= 4 and 3 * short > 2 * len(upright):
        return True
    cdef list sizes = sorted([line.size for line in table.lines if line.letters])
    return len(sizes) > 0 and sizes[len(sizes) - 1] > TITLE_SIZE * sizes[len(sizes) // 2]


cdef bint is_sound_grid(LineBlock table, list upright, Py_ssize_t drawings) except -1:
    cdef TableCounts census = TableCounts(table)
    if census.rows < 2 or census.divided < (1 if census.columns > 2 else 2) or is_chart(table, census, drawings):
        return False
    return census.is_filled(census.covered, FILLED_IN_GRID) and not lays_out_page(table, census, upright)


cdef bint is_sound_alignment(LineBlock table, Py_ssize_t level_rules, Py_ssize_t drawings) except -1:
    cdef TableCounts census = TableCounts(table)
    cdef bint numeric = 4 * census.figures >= census.count, ruled = level_rules >= 2
    cdef bint plain_to_see = level_rules >= 3 or (census.columns > 2 and (numeric or ruled))
    cdef Py_ssize_t misfits = census.misfits - (census.justified if level_rules >= 3 else 0)
    if census.divided < (2 if plain_to_see else 3) or 3 * misfits > census.count:
        return False
    if not census.is_filled(census.count, FILLED_IF_RULED if ruled else FILLED_IF_ALIGNED):
        return False
    if (table.style & MONOSPACE and not (numeric or ruled)) or is_chart(table, census, drawings):
        return False
    if is_contents(table, census.columns):
        return False
    if numeric:
        return True
    if census.columns == 2 and 2 * census.markers >= census.stubs:
        return False
    return census.divided >= (0.6 if ruled or census.columns > 2 else 0.7) * census.rows
