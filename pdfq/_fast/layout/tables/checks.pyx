"""Tells tables from what only looks like one: charts, diagrams, lists, listings, contents pages and loose prose."""

from pdfq._fast.layout.axes cimport count_down
from pdfq._fast.layout.memory cimport Memory
from pdfq._fast.layout.parts cimport MONOSPACE, Entry, Line, LineBlock, Lines, append, line_at, room_for, spell
from pdfq._fast.layout.ruling_lines cimport RuleList, RulingLine
from pdfq._fast.layout.sorting cimport Ranked, sort_ranked
from pdfq._fast.layout.words cimport Spelt, WordSet, character_at, is_bullet, is_enumerator, number_in

from pdfq.lexicon import PAGE_COLUMN_NAMES

cdef WordSet PAGE_NAMES = WordSet(PAGE_COLUMN_NAMES, in_any_case=True)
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
cdef Py_ssize_t LONGEST_KEY = 5  # words


cdef struct TableCounts:
    Py_ssize_t rows, columns, count, covered
    Py_ssize_t divided  # rows with two cells or more
    Py_ssize_t figures, stubs, markers
    Py_ssize_t keys  # those of the markers that label references
    Py_ssize_t misfits  # cells that lie across columns, or hold phrases side by side
    Py_ssize_t justified  # those of them whose phrases may only be the words of a justified line
    Py_ssize_t most_lines  # in a cell


cdef TableCounts census_of(LineBlock table) noexcept nogil:
    cdef TableCounts census = TableCounts(0, 0, table.entry_count, 0, 0, 0, 0, 0, 0, 0, 0, 0)
    cdef Entry* entry
    cdef Line line
    cdef Py_ssize_t row = -1, in_row = 0
    for entry in table.entries[:table.entry_count]:
        line = line_at(entry.lines, 0)
        census.rows, census.columns = max(census.rows, entry.last_row + 1), max(census.columns, entry.last_column + 1)
        census.covered += (entry.last_row - entry.row + 1) * (entry.last_column - entry.column + 1)
        census.figures += entry.column > 0 and line.digits > 0 and line.is_numeric
        census.stubs += entry.column == 0
        census.markers += entry.column == 0 and (is_marker(line) or line.length == line.digits <= 2)
        census.keys += entry.column == 0 and is_key(line)
        census.misfits += entry.last_column > entry.column and entry.row >= table.header_rows - 1
        if entry.lines.count > 1 and line_at(entry.lines, 1).baseline - line.baseline < 0.3 * line.size:
            census.misfits += 1
            census.justified += are_justified(line, line_at(entry.lines, 1))
        row, in_row = entry.row, in_row + 1 if entry.row == row else 1
        census.divided += in_row == 2
        census.most_lines = max(census.most_lines, entry.lines.count)
    return census


cdef inline bint is_filled(TableCounts census, Py_ssize_t cells, float share) noexcept nogil:
    return cells >= share * census.rows * census.columns


cdef bint are_justified(Line left, Line right) noexcept nogil:
    return right.x0 - left.x1 < WIDEST_SPACE * left.size and right.starts_lower


cdef bint is_key(Line line) noexcept nogil:
    """Whether it is the label of a reference, such as [BB94] or [Knuth et al. 1984]."""
    if not (line.first.initial == "[" and line.last.final == "]" and line.letters):
        return False
    if line.word_count == 1:
        return is_enumerator(line.first)
    return line.word_count <= LONGEST_KEY and line.first.letters > 1 and 2 <= line.last.digits <= 4


cdef bint is_marker(Line line) noexcept nogil:
    return is_key(line) or (line.word_count == 1 and (is_bullet(line.first) or is_enumerator(line.first)))


cdef bint labels_count_down(LineBlock table, Memory memory) except -1 nogil:
    cdef Lines labels = Lines(room_for(table.entry_count, memory), 0)
    cdef Entry* entry
    for entry in table.entries[:table.entry_count]:
        if entry.column == 0:
            append(&labels, line_at(entry.lines, 0))
    return count_down(labels)


cdef bint is_chart(LineBlock table, TableCounts census, Py_ssize_t drawings, Memory memory) except -1 nogil:
    if drawings > FEW_DRAWINGS and not is_filled(census, census.count, FILLED_AMONG_DRAWINGS):
        return census.figures > 0 or not is_filled(census, census.covered, FILLED_AMONG_DRAWINGS)
    return (drawings > 0 or not is_filled(census, census.count, 0.85)) and labels_count_down(table, memory)


cdef bint is_page_column_text(Line line, Memory memory) except -1 nogil:
    """Whether it is a Roman number, or a name for the column of page numbers."""
    cdef Spelt spelt
    cdef Py_ssize_t i = 0
    spell(Lines(&line, 1), memory, &spelt)
    while character_at(spelt, i) in "ivxlIVXL":
        i += 1
    return i == spelt.length or PAGE_NAMES.holds(spelt.text, spelt.length)


cdef bint is_contents(LineBlock table, Py_ssize_t columns, Memory memory) except -1 nogil:
    """Whether titles lead across the page to page numbers that rise."""
    cdef Entry* entry
    cdef Line line
    cdef int page, last_page = 0
    cdef Py_ssize_t pages = 0, others = 0, falls = 0, titles = 0
    if columns > 4 or table.x1 - table.x0 < NARROWEST_CONTENTS * table.size:
        return False
    for entry in table.entries[:table.entry_count]:
        line = line_at(entry.lines, 0)
        page = number_in(line.first.text, line.length) if line.word_count == 1 and line.length <= 4 else -1
        if entry.column < columns - 1:
            others += entry.column > 0 and line.is_numeric
            titles += line.letters > 3
        elif page >= 0:
            pages, falls, last_page = pages + 1, falls + (page < last_page), page
        elif not is_page_column_text(line, memory):
            if entry.row == 0:
                return False
            others += 1
    return pages > 2 * others and 10 * falls <= pages <= 2 * titles


cdef bint lays_out_page(LineBlock table, TableCounts census, RuleList upright, Memory memory) except -1 nogil:
    """Whether a grid frames columns of prose, or a form's title and boxes."""
    cdef Line line
    if census.rows <= 3 and census.most_lines > LONGEST_CELL:
        return True
    if census.covered < 1.4 * census.count or 4 * census.figures >= census.count:
        return False
    cdef RulingLine* rule
    cdef Py_ssize_t short = 0
    for rule in upright.items[:upright.count]:
        short += rule.end - rule.start < (table.bottom - table.top) / 2
    if short >= 4 and 3 * short > 2 * upright.count:
        return True
    cdef Ranked* sizes = <Ranked*> memory.take(table.lines.count, sizeof(Ranked))
    cdef Py_ssize_t count = 0
    for line in table.lines.items[:table.lines.count]:
        sizes[count].key, count = line.size, count + (line.letters > 0)
    sort_ranked(sizes, count)
    return count > 0 and sizes[count - 1].key > <double> TITLE_SIZE * sizes[count // 2].key


cdef bint is_sound_grid(LineBlock table, RuleList upright, Py_ssize_t drawings, Memory memory) except -1 nogil:
    cdef TableCounts census = census_of(table)
    if census.rows < 2 or census.divided < (1 if census.columns > 2 else 2):
        return False
    if is_chart(table, census, drawings, memory):
        return False
    return is_filled(census, census.covered, FILLED_IN_GRID) and not lays_out_page(table, census, upright, memory)


cdef bint is_sound_alignment(
    LineBlock table, Py_ssize_t level_rules, Py_ssize_t drawings, Memory memory
) except -1 nogil:
    cdef TableCounts census = census_of(table)
    cdef bint numeric = 4 * census.figures >= census.count, ruled = level_rules >= 2
    cdef bint plain_to_see = level_rules >= 3 or (census.columns > 2 and (numeric or ruled))
    cdef Py_ssize_t misfits = census.misfits - (census.justified if level_rules >= 3 else 0)
    if census.divided < (2 if plain_to_see else 3) or 3 * misfits > census.count:
        return False
    if not is_filled(census, census.count, FILLED_IF_RULED if ruled else FILLED_IF_ALIGNED):
        return False
    if (table.style & MONOSPACE and not (numeric or ruled)) or is_chart(table, census, drawings, memory):
        return False
    if is_contents(table, census.columns, memory):
        return False
    if numeric:
        return True
    if census.columns == 2 and 2 * (census.markers - ruled * census.keys) >= census.stubs:
        return False
    return census.divided >= (0.6 if ruled or census.columns > 2 else 0.7) * census.rows
