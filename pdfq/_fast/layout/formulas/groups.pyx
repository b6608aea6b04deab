# cython: boundscheck=True, nonecheck=True
"""Gathers the rows of a page that are no lines of a paragraph and stand close together, and measures each group."""

cimport cython
from libc.math cimport INFINITY

from pdfq._fast.layout.formulas.atoms cimport BINARY, RELATION, Atom
from pdfq._fast.layout.formulas.rows cimport TextRow

cdef enum:
    PROSE_LETTERS = 14  # a row with this many letters in words shows where its column's margins are
    NEARBY_ROWS = 30
    MARGIN_ROWS = 6
    LONGEST_REMARK = 5  # the words of a row such as "where x > 0"

# In ems.
cdef float USUAL_LEADING = 1.2
cdef float ROW_HEIGHT = 0.9
cdef float FLUSH = 0.4
cdef float INDENT = 0.9
cdef float OFF_CENTRE = 0.8
cdef float ROW_GAP = 0.42  # by which the rows of one formula may be further apart than lines of prose
cdef float CONTINUED_GAP = 1  # the same, for a row that plainly continues the one above
cdef float SET_OFF = 0.2
cdef float NUMBER_GAP = 2.5


cdef struct Column:
    float left, right


@cython.final
@cython.no_gc
cdef class Display:
    """Rows that may be a formula: the page's from `first` to `stop`. Its counts are the sums of theirs."""

    cdef readonly Py_ssize_t first, stop
    cdef readonly list rows  # without any number
    cdef readonly TextRow number
    cdef readonly float left, right  # of its column
    cdef readonly float x0, top, x1, bottom, size
    cdef readonly int count, prose, variables, bold, monospaced, wide_gaps
    cdef readonly bint has_relation, has_signs, is_stacked, is_wordy, is_in_cells, starts_with_sentence
    cdef readonly bint is_centred, is_indented_or_wide

    @property
    def box(self):
        return self.x0, self.top, self.x1, self.bottom

    @property
    def glyphs(self):
        cdef TextRow row
        return [atom for row in self.rows for atom in row.atoms]


cdef inline bint is_prose(TextRow row) noexcept:
    return row.prose >= PROSE_LETTERS and row.is_wordy


cdef inline bint is_sentence(TextRow row) noexcept:
    return row.words > 2 and 5 * row.prose > row.count


cdef bint continues(TextRow above, TextRow row) except -1:
    """Whether a row starts with an operator, or has a relation just under one of the row above."""
    cdef Atom upper, atom = row.atoms[0]
    if atom.role in (RELATION, BINARY):
        return True
    cdef list relations = [upper for upper in above.atoms if upper.role == RELATION][:NEARBY_ROWS]
    for atom in row.atoms:
        for upper in relations if atom.role == RELATION else ():
            if abs(atom.x0 - upper.x0) < 0.06:
                return True
    return False


@cython.final
cdef class RowGroups:
    """For one page."""

    cdef list rows
    cdef float width, line_gap
    cdef readonly float size  # of its prose
    cdef readonly float leading  # the distance between the baselines of its prose

    def __init__(self, list rows not None, float width):
        cdef TextRow row, above = None
        cdef list prose = [row for row in rows if is_prose(row)], steps = []
        cdef list sizes = sorted([row.size for row in prose or rows])
        self.rows, self.width, self.size = rows, width, sizes[len(sizes) // 2]
        for row in prose:
            if above is not None and 1 < (row.baseline - above.baseline) / self.size < 2.6:
                steps.append(row.baseline - above.baseline)
            above = row
        steps.sort()
        self.leading = steps[len(steps) // 3] if steps else USUAL_LEADING * self.size
        self.line_gap = self.leading - ROW_HEIGHT * self.size

    cdef inline TextRow row(self, Py_ssize_t at):
        return <TextRow> self.rows[at]

    def candidates(self):
        """Each with any numbers that are among its rows."""
        cdef list found = [], members
        cdef Py_ssize_t start, first, at, done = 0
        cdef Column column = Column(0, 0)
        for start in range(len(self.rows)):
            if start < done or not self.row(start).has_maths or self.row(start).number:
                continue
            if not self.stands_apart(start, &column):
                continue
            first, at, members = start, start + 1, [self.row(start)]
            while at < len(self.rows) and (self.row(at).number or self.goes_on(members, at, column)):
                if not self.row(at).number:
                    members.append(self.row(at))
                at += 1
            while self.row(at - 1).number and not self.is_number_of(self.row(at - 1), members, column):
                at -= 1
            while first > done and self.is_drawn_early(self.row(first - 1), members):
                first -= 1
                members.insert(0, self.row(first))
            if first > done and self.row(first - 1).number and self.is_left_number_of(self.row(first - 1), members):
                first -= 1
            found.append(self.display_of(first, at, column))
            done = at
        return found

    def cut_at_numbers(self, Display display not None):
        """Rows that each have a number are so many formulas."""
        cdef list numbers = [at for at in range(display.first, display.stop) if self.row(at).number]
        if len(numbers) < 2:
            return [display]
        cdef list cuts = numbers[1:] if numbers[0] == display.first else [at + 1 for at in numbers[:len(numbers) - 1]]
        return [
            self.display_of(first, stop, Column(display.left, display.right))
            for first, stop in zip([display.first] + cuts, cuts + [display.stop]) if stop - first > 1
        ]

    def neighbours(self, Display display not None):
        """The rows just above and below that are as close as the lines of a paragraph."""
        cdef list found = []
        cdef TextRow row
        if display.first:
            row = self.row(display.first - 1)
            found += [row] * self.are_close(row, display.x0, display.x1, display.top - row.bottom)
        if display.stop < len(self.rows):
            row = self.row(display.stop)
            found += [row] * self.are_close(row, display.x0, display.x1, row.top - display.bottom)
        return found

    def has_company(self, Display display not None):
        """Whether other text stands beside it, as it does beside a label, a cell, or maths drawn after its line."""
        cdef float x0 = max(display.x0 - 2 * self.size, display.left + self.size)
        cdef float x1 = min(display.x1 + 2 * self.size, display.right - self.size)
        cdef Py_ssize_t at
        cdef TextRow row
        for at in range(len(self.rows)):
            row = self.row(at)
            if display.top < (row.top + row.bottom) / 2 < display.bottom and x0 < row.x1 and row.x0 < x1:
                if not (display.first <= at < display.stop or row.number):
                    return True
        return False

    def rows_outside(self, list displays not None):
        """`displays` are in order."""
        cdef Display display
        cdef list rows = []
        cdef Py_ssize_t first = 0
        for display in displays:
            rows += self.rows[first:display.first]
            first = display.stop
        return rows + self.rows[first:]

    cdef Display display_of(self, Py_ssize_t first, Py_ssize_t stop, Column column):
        cdef Display display = Display.__new__(Display)
        cdef TextRow row
        cdef bint has_wordy_row = False
        display.first, display.stop, display.rows = first, stop, []
        display.left, display.right = column.left, column.right
        display.x0, display.top, display.x1, display.bottom = INFINITY, INFINITY, -INFINITY, -INFINITY
        for row in self.rows[first:stop]:
            if row.number:
                display.number = display.number or row
                continue
            display.rows.append(row)
            display.x0, display.top = min(display.x0, row.x0), min(display.top, row.top)
            display.x1, display.bottom = max(display.x1, row.x1), max(display.bottom, row.bottom)
            display.size = max(display.size, row.size)
            display.count += row.count
            display.prose += row.prose
            display.variables += row.variables
            display.bold += row.bold
            display.monospaced += row.monospaced
            display.wide_gaps += row.wide_gaps
            display.has_relation |= row.relations > 0
            display.has_signs |= row.maths > 0 or row.variables > 0 or (row.scripts > 0 and not row.prose)
            display.is_stacked |= row.is_stacked
            display.is_in_cells |= row.wide_gaps > 0 and not row.is_stacked
            has_wordy_row |= row.is_wordy
        display.is_wordy = has_wordy_row and 2 * display.prose > display.count
        display.starts_with_sentence = is_sentence(display.rows[0])
        cdef float left = display.x0 - column.left, right = column.right - display.x1
        display.is_centred = abs(left - right) < 2 * OFF_CENTRE * self.size and min(left, right) > FLUSH * self.size
        display.is_indented_or_wide = left > FLUSH * self.size or left + right < 0.1 * (column.right - column.left)
        return display

    cdef Column column_of(self, Py_ssize_t at) except *:
        """From the nearest lines of prose that stand over or under a row's middle."""
        cdef TextRow other, row = self.row(at)
        cdef float middle = min((row.x0 + row.x1) / 2, row.x0 + 8 * self.size)
        cdef float[2 * NEARBY_ROWS] distances
        cdef Py_ssize_t i, nearest, first = max(at - NEARBY_ROWS, 0)
        cdef Py_ssize_t count = min(at + NEARBY_ROWS, len(self.rows)) - first
        for i in range(count):
            other = self.row(first + i)
            is_margin = is_prose(other) and other is not row and other.x0 < middle < other.x1
            distances[i] = abs(other.top - row.top) if is_margin else INFINITY
        cdef Column column = Column(INFINITY, -INFINITY)
        for _ in range(MARGIN_ROWS):
            nearest = 0
            for i in range(count):
                nearest = i if distances[i] < distances[nearest] else nearest
            if distances[nearest] < INFINITY:
                other, distances[nearest] = self.row(first + nearest), INFINITY
                column = Column(min(column.left, other.x0), max(column.right, other.x1))
        return column if column.left < INFINITY else Column(0, self.width)

    cdef bint stands_apart(self, Py_ssize_t at, Column* column) except -1:
        """Whether a row is no line of a paragraph. If so, it also finds its column."""
        cdef TextRow row = self.row(at)
        if row.is_wordy and not (row.relations or row.is_stacked):
            return False
        if at and is_prose(self.row(at - 1)) and self.is_next_line(self.row(at - 1), row):
            return False
        column[0] = self.column_of(at)
        return min(row.x0 - column.left, column.right - row.x1) > INDENT * self.size or not (
            row.is_wordy or is_sentence(row)
        )

    cdef bint is_next_line(self, TextRow above, TextRow row) noexcept:
        """Whether a row follows another as the lines of a paragraph do."""
        return row.x0 < above.x0 + FLUSH * self.size and self.are_close(above, row.x0, row.x1, row.top - above.bottom)

    cdef bint are_close(self, TextRow row, float x0, float x1, float gap) noexcept:
        return row.x0 < x1 and x0 < row.x1 and -self.size < gap < self.line_gap + SET_OFF * self.size

    cdef bint goes_on(self, list members, Py_ssize_t at, Column column) except -1:
        cdef TextRow member, row = self.row(at), last = members[len(members) - 1]
        cdef float bottom = last.bottom
        for member in members[max(len(members) - 3, 0):]:
            bottom = max(bottom, member.bottom)
        cdef float gap = (row.top - bottom - self.line_gap) / self.size
        if gap > CONTINUED_GAP or (gap > ROW_GAP and not continues(last, row)):
            return False
        if row.bottom < (<TextRow> members[0]).top - self.size or row.x0 > column.right or row.x1 < column.left:
            return False
        if row.count == 1 and row.x0 > last.x1 and row.text in ("■", "□", "∎"):
            return False  # the end of a proof
        if row.x0 < column.left + FLUSH * self.size:
            return row.has_maths and not (row.is_wordy or is_sentence(row) or self.starts_paragraph(at))
        if row.top < bottom:
            return True
        if row.words > LONGEST_REMARK and row.x0 < last.x0 - self.size and not row.is_stacked:
            return False  # the text of a theorem or of an item goes on
        return not row.is_wordy or (row.has_maths and not self.starts_paragraph(at))

    cdef bint is_drawn_early(self, TextRow row, list members) except -1:
        """Equation editors draw a formula's brackets first."""
        cdef TextRow other
        for other in () if row.prose or row.number else members:
            is_level = other.top < row.bottom and row.top < other.bottom
            if is_level and other.x0 < row.x1 and row.x0 < other.x1 + self.size:
                return True
        return False

    cdef bint starts_paragraph(self, Py_ssize_t at) except -1:
        cdef TextRow below = self.row(at + 1) if at + 1 < len(self.rows) else None
        return below is not None and below.is_wordy and self.is_next_line(self.row(at), below)

    cdef bint is_number_of(self, TextRow number, list members, Column column) except -1:
        cdef TextRow row
        cdef float right = max([row.x1 for row in members]), bottom = max([row.bottom for row in members])
        at_margin = number.x1 > column.right - self.size or number.x0 > right + NUMBER_GAP * self.size
        return at_margin and min([row.top for row in members]) < number.bottom and number.top < bottom + self.leading

    cdef bint is_left_number_of(self, TextRow number, list members) except -1:
        cdef TextRow row, first = members[0], last = members[len(members) - 1]
        is_left = number.x1 < min([row.x0 for row in members]) + self.size
        return is_left and first.top - self.leading < number.bottom and number.top < last.bottom
