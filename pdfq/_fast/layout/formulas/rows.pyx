# cython: boundscheck=True, nonecheck=True
"""Cuts a page's glyphs into rows: lines of text, each with all that is stacked on it.

Every program draws a formula in one go, so a row is a run of glyphs in the order drawn. It ends where the pen goes back
and down, unless something there ties the two levels together, as a fraction's bar does.
"""

import re
from sys import intern

from pdfq.lexicon import FUNCTION_NAMES, SHORT_WORDS

cimport cython
from libc.stdint cimport uint64_t

from pdfq._fast.layout.formulas.atoms cimport (
    ACCENT, BAR, BRACE, LETTER, OPENER, OPERATOR, PIECE, RADICAL, RELATION, VARIABLE, Atom, centre, is_level_with,
    is_smaller, room_bottom, room_top
)
from pdfq._fast.layout.formulas.marks cimport rules_between

cdef str NUMBER = (
    r"\((?:Eq(?:uation|n?\.?))?"
    r"((?:[A-Z]{1,4}[.\-–]?)?[0-9]{1,3}(?:(?:\.[0-9]{1,3}){0,2}|[-–][0-9]{1,3})\.?[a-z]?[′'*∗]{0,2}|[*∗†‡]{1,3})\)"
)
cdef set PACKED_WORDS = {int.from_bytes(word.encode()) for word in SHORT_WORDS}
cdef set PACKED_FUNCTIONS = {int.from_bytes(word.encode()) for word in FUNCTION_NAMES}
cdef Py_ssize_t LONGEST_NUMBER = 14
cdef str UPRIGHT = intern("mathrm")
cdef Py_ssize_t LONGEST_FUNCTION = 6
cdef Py_ssize_t USUAL_WORD = 6  # glyphs
# In ems.
cdef float WIDE_GAP = 0.85
cdef float LETTER_GAP = 0.11
cdef float HIGHEST_START = 2.2  # of a numerator or a limit, above the rest of its row
cdef float HIGHEST_NUMERATOR = 1.6  # from its last glyph down to its bar
cdef float STACK_GAP = 0.6
cdef float WIDEST_LIMIT = 8


@cython.final
@cython.no_gc
cdef class TextRow:
    """A line of text with all that is stacked on it."""

    @property
    def text(self):
        cdef Atom atom
        return "".join([atom.text for atom in self.atoms])


cdef inline void cover(TextRow row, Atom atom) noexcept:
    row.x0, row.top = min(row.x0, atom.x0), min(row.top, room_top(atom))
    row.x1, row.bottom = max(row.x1, atom.x1), max(row.bottom, room_bottom(atom))
    if not atom.sign.stretches:  # a bracket may be scaled up
        row.size = max(row.size, atom.size)


cdef TextRow row_of(list atoms):
    cdef TextRow row = TextRow.__new__(TextRow)
    cdef Atom atom = atoms[0]
    row.atoms, row.number, row.x0, row.top, row.x1, row.bottom = atoms, "", atom.x0, atom.top, atom.x1, atom.bottom
    for atom in atoms:
        cover(row, atom)
    return row


cdef bint has_bar_between(Atom last, Atom atom, list rules, float size) except -1:
    cdef Atom rule
    cdef float top = max(centre(last), atom.top - HIGHEST_START * size)
    for rule in rules_between(rules, top, min(centre(atom), last.bottom + HIGHEST_NUMERATOR * size)):
        if rule.x0 - 0.3 * size < min(last.x0, atom.x0) and max(last.x1, atom.x1) < rule.x1 + 0.3 * size:
            return True
    return False


cdef bint hangs_from(Atom last, Atom atom, float size) noexcept:
    """Whether the two are an operator and its limit, an accent and its letter, or pieces of one sign."""
    cdef float gap = (atom.top - last.bottom) / size
    if atom.role == BRACE or last.role == BRACE:
        return gap < HIGHEST_START
    if gap > STACK_GAP or not last.x1 - WIDEST_LIMIT * size < atom.x0 < last.x1 + 0.3 * size:
        return False
    if atom.role in (PIECE, BAR, RADICAL) and abs(atom.x0 - last.x0) < 0.2 * size:
        return atom.role == PIECE or gap < 0.05
    if last.role == ACCENT or is_smaller(atom, size):
        return True
    return is_smaller(last, atom.size) and atom.role in (OPERATOR, RELATION, RADICAL)


cdef bint belongs(TextRow row, Atom last, Atom atom, list rules) except -1:
    cdef float size = max(row.size, 0 if row.size and atom.sign.stretches else atom.size)
    if abs(atom.baseline - last.baseline) < 0.1 * size and atom.x0 > last.x0 - size:
        return True
    if atom.x0 > row.x1 + 3 * size and atom.top > row.bottom - 0.4 * size:
        return False  # TeX tucks a display close under a short line
    if centre(atom) < row.bottom:
        return atom.bottom > row.top - (HIGHEST_START if atom.x0 > row.x1 - size else STACK_GAP) * size
    return hangs_from(last, atom, size) or (len(rules) > 0 and has_bar_between(last, atom, rules, size))


cdef inline bint are_apart(Atom a, Atom b) noexcept:
    cdef float size = max(a.size, b.size)
    return b.x0 - a.x1 > WIDE_GAP * size or a.x0 - b.x0 > 3.5 * size or abs(b.baseline - a.baseline) > 1.5 * size


cdef Py_ssize_t number_end(list atoms, Py_ssize_t first) except -1:
    """Where the equation number that starts at `first` ends, or 0."""
    cdef Py_ssize_t stop
    cdef Atom atom, opener = atoms[first]
    if opener.role != OPENER or opener.text != "(" or (first and not are_apart(atoms[first - 1], opener)):
        return 0
    for stop in range(first + 2, min(len(atoms), first + LONGEST_NUMBER) + 1):
        atom = atoms[stop - 1]
        is_level = abs(atom.baseline - opener.baseline) < 0.2 * opener.size or atom.text in "′∗†‡"
        if not is_level or atom.bottom - atom.top > 1.3 * atom.size:
            return 0
        if atom.text == ")":
            if stop < len(atoms) and not are_apart(atoms[stop - 1], atoms[stop]):
                return 0
            return stop if re.fullmatch(NUMBER, "".join([atom.text for atom in atoms[first:stop]])) else 0
    return 0


cdef Py_ssize_t word_end(list atoms, Py_ssize_t first) noexcept:
    cdef Atom atom, last = <Atom> atoms[first]
    cdef Py_ssize_t stop = first + 1
    while stop < len(atoms) and last.sign.shortest_word:
        atom = <Atom> atoms[stop]
        if not atom.sign.shortest_word or abs(atom.baseline - last.baseline) > 0.05 * atom.size:
            break
        if not -3 * LETTER_GAP < (atom.x0 - last.x1) / atom.size < LETTER_GAP:
            break
        last, stop = atom, stop + 1
    return stop


cdef uint64_t packed(list atoms, Py_ssize_t first, Py_ssize_t stop) except? 0:
    """The letters of a short word as the bytes of a number, which is far quicker to make than a string."""
    cdef uint64_t letters = 0
    cdef Py_ssize_t i
    cdef Py_UCS4 letter
    for i in range(first, stop):
        for letter in (<Atom> atoms[i]).text:
            letters = letters << 8 | min(<uint64_t> letter, <uint64_t> 0xFF)
    return letters


cdef bint is_prose(TextRow row, Py_ssize_t first, Py_ssize_t stop) except -1:
    cdef Atom atom = row.atoms[first]
    if not atom.sign.shortest_word:
        return False
    if atom.size < 0.78 * row.size and abs(atom.baseline - row.baseline) > 0.05 * atom.size:  # in a script
        return False
    if stop - first < atom.sign.shortest_word:
        return stop - first > 1 and packed(row.atoms, first, stop) in PACKED_WORDS
    return stop - first > LONGEST_FUNCTION or atom.count > 1 or packed(row.atoms, first, stop) not in PACKED_FUNCTIONS


cdef int count_up(TextRow row) except -1:
    cdef list atoms = row.atoms
    cdef Py_ssize_t first = 0, stop, i, longest = 0
    cdef Atom atom, last = None
    cdef float edge = row.x1
    cdef bint prose
    row.size = row.size or (<Atom> atoms[0]).size
    row.baseline = next_full_size(row).baseline
    while first < len(atoms):
        stop = word_end(atoms, first)
        atom, prose = atoms[first], is_prose(row, first, stop)
        row.wide_gaps += atom.x0 - edge > WIDE_GAP * row.size
        row.is_stacked |= atom.sizeless or (last is not None and is_stacked_on(last, atom))
        row.words += prose * (1 + atom.count // USUAL_WORD)
        row.scripts += is_smaller(atom, row.size) and last is not None and not is_level_with(atom, last)
        if prose and stop - first + atom.count > longest:
            row.baseline, longest = atom.baseline, stop - first + atom.count
        for i in range(first, stop):
            last = atoms[i]
            last.in_word = prose
            row.count += last.count
            row.prose += prose * last.count
            row.maths += last.sign.is_maths and not prose
            row.variables += last.role == VARIABLE and not prose
            row.relations += last.role == RELATION and not is_smaller(last, 0.9 * row.size)
            if last.role == LETTER and last.style is not UPRIGHT:
                row.bold += last.style == "mathbf"
                row.monospaced += last.style == "mathtt"
        edge, first = max(edge, last.x1) if first else last.x1, stop
    # One word among variables is the name of a function.
    row.is_wordy = 2 * row.prose > row.count and (row.words > 1 or not row.variables)
    row.has_maths = row.maths or row.variables or row.scripts or row.is_stacked
    return 0


cdef Atom next_full_size(TextRow row):
    cdef Atom atom
    for atom in row.atoms:
        if not is_smaller(atom, row.size):
            return atom


def find_rows(list atoms not None, list rules not None):
    """`atoms` are in the order drawn, and `rules` from the top down."""
    cdef list rows = []
    cdef TextRow row = None
    cdef Atom atom, last = None
    cdef Py_ssize_t i = 0, stop
    while i < len(atoms):
        atom, stop = atoms[i], number_end(atoms, i)
        if stop:
            row = row_of(atoms[i:stop])
            row.number = re.fullmatch(NUMBER, row.text)[1]
            rows.append(row)
            row, i = None, stop
            continue
        if row is not None and belongs(row, last, atom, rules):
            row.atoms.append(atom)
            cover(row, atom)
        else:
            row = row_of([atom])
            rows.append(row)
        last, i = atom, i + 1
    for row in rows:
        count_up(row)
    return rows
