# cython: boundscheck=True, nonecheck=True
"""Cuts a page's glyphs into rows: lines of text, each with all that is stacked on it.

Every program draws a formula in one go, so a row is a run of glyphs in the order drawn. It ends where the pen goes back
and down, unless something there ties the two levels together, as a fraction's bar does.
"""

import re

from pdfq.lexicon import FUNCTION_NAMES, SHORT_WORDS

cimport cython

from pdfq._fast.layout.formulas.nodes cimport (
    ACCENT, BAR, BRACE, LETTER, OPERATOR, PIECE, RADICAL, RELATION, VARIABLE, Node, centre, is_level_with, is_smaller,
    room_bottom, room_top
)

cdef object NUMBER = re.compile(
    r"\((?:(?:[A-Z]{1,4}[.\-–]?)?[0-9]{1,3}(?:(?:\.[0-9]{1,3}){0,2}|[-–][0-9]{1,3})\.?[a-z]?[′'*∗]{0,2}|[*∗†‡]{1,3})\)"
).fullmatch
cdef Py_ssize_t LONGEST_NUMBER = 14
cdef Py_ssize_t LONGEST_FUNCTION = 6
cdef Py_ssize_t MOST_RULES_TRIED = 200
# In ems.
cdef float WIDE_GAP = 0.85
cdef float LETTER_GAP = 0.11
cdef float HIGHEST_START = 2.2  # of a numerator or a limit, above the rest of its row
cdef float STACK_GAP = 0.6
cdef float WIDEST_LIMIT = 8


@cython.final
@cython.no_gc
cdef class Row:
    """A line of text with all that is stacked on it."""

    @property
    def text(self):
        cdef Node node
        return "".join([node.text for node in self.nodes])


cdef inline void cover(Row row, Node node) noexcept:
    row.x0, row.top = min(row.x0, node.x0), min(row.top, room_top(node))
    row.x1, row.bottom = max(row.x1, node.x1), max(row.bottom, room_bottom(node))
    if not node.sign.stretches:  # a bracket may be scaled up
        row.size = max(row.size, node.size)


cdef Row row_of(list nodes):
    cdef Row row = Row.__new__(Row)
    cdef Node node = nodes[0]
    row.nodes, row.number, row.x0, row.top, row.x1, row.bottom = nodes, "", node.x0, node.top, node.x1, node.bottom
    for node in nodes:
        cover(row, node)
    return row


cdef Py_ssize_t first_rule_from(list rules, float height) noexcept:
    cdef Py_ssize_t low = 0, high = len(rules), middle
    while low < high:
        middle = (low + high) // 2
        if (<Node> rules[middle]).axis < height:
            low = middle + 1
        else:
            high = middle
    return low


cpdef list rules_between(list rules, float top, float bottom):
    cdef Py_ssize_t first = first_rule_from(rules, top)
    return rules[first:min(first_rule_from(rules, bottom), first + MOST_RULES_TRIED)]


cdef bint has_bar_between(Node last, Node node, list rules, float size) except -1:
    cdef Node rule
    for rule in rules_between(rules, max(centre(last), node.top - HIGHEST_START * size), centre(node)):
        if rule.x0 < min(last.middle, node.middle) and max(last.middle, node.middle) < rule.x1:
            return True
    return False


cdef bint hangs_from(Node last, Node node, float size) noexcept:
    """Whether the two are an operator and its limit, an accent and its letter, or pieces of one sign."""
    cdef float gap = (node.top - last.bottom) / size
    if node.role == BRACE or last.role == BRACE:
        return gap < HIGHEST_START
    if gap > STACK_GAP or not last.x0 - WIDEST_LIMIT * size < node.x0 < last.x1 + 0.3 * size:
        return False
    if node.role in (PIECE, BAR, RADICAL) and abs(node.x0 - last.x0) < 0.2 * size:
        return node.role == PIECE or gap < 0.05
    if last.role == ACCENT or is_smaller(node, size):
        return True
    return is_smaller(last, node.size) and node.role in (OPERATOR, RELATION, RADICAL)


cdef bint belongs(Row row, Node last, Node node, list rules) except -1:
    cdef float size = max(row.size, 0 if row.size and node.sign.stretches else node.size)
    if abs(node.baseline - last.baseline) < 0.1 * size and node.x0 > last.x0 - size:
        return True
    if node.x0 > row.x1 + 3 * size and node.top > row.bottom - 0.4 * size:
        return False  # TeX tucks a display close under a short line
    if centre(node) < row.bottom:
        return node.bottom > row.top - (HIGHEST_START if node.x0 > row.x1 - size else STACK_GAP) * size
    return hangs_from(last, node, size) or (len(rules) > 0 and has_bar_between(last, node, rules, size))


cdef inline bint are_apart(Node a, Node b) noexcept:
    cdef float size = max(a.size, b.size)
    return b.x0 - a.x1 > WIDE_GAP * size or a.x0 - b.x1 > 3 * size or abs(b.baseline - a.baseline) > 1.5 * size


cdef Py_ssize_t number_end(list nodes, Py_ssize_t first) except -1:
    """Where the equation number that starts at `first` ends, or 0."""
    cdef Py_ssize_t stop
    cdef Node node, opener = nodes[first]
    if opener.text != "(" or (first and not are_apart(nodes[first - 1], opener)):
        return 0
    for stop in range(first + 2, min(len(nodes), first + LONGEST_NUMBER) + 1):
        node = nodes[stop - 1]
        if node.sizeless or (abs(node.baseline - opener.baseline) > 0.1 * opener.size and node.text not in "′∗†‡"):
            return 0
        if node.text == ")":
            if stop < len(nodes) and not are_apart(nodes[stop - 1], nodes[stop]):
                return 0
            return stop if NUMBER("".join([node.text for node in nodes[first:stop]])) else 0
    return 0


cdef Py_ssize_t word_end(list nodes, Py_ssize_t first) noexcept:
    cdef Node node, last = <Node> nodes[first]
    cdef Py_ssize_t stop = first + 1
    while stop < len(nodes) and last.sign.shortest_word:
        node = <Node> nodes[stop]
        if not node.sign.shortest_word or abs(node.baseline - last.baseline) > 0.05 * node.size:
            break
        if not -3 * LETTER_GAP < (node.x0 - last.x1) / node.size < LETTER_GAP:
            break
        last, stop = node, stop + 1
    return stop


cdef bint is_prose(Row row, Py_ssize_t first, Py_ssize_t stop) except -1:
    cdef Node node = row.nodes[first]
    if not node.sign.shortest_word:
        return False
    if node.size < 0.78 * row.size and abs(node.baseline - row.baseline) > 0.05 * node.size:  # in a script
        return False
    if stop - first < node.sign.shortest_word:
        return stop - first > 1 and "".join([node.text for node in row.nodes[first:stop]]) in SHORT_WORDS
    if stop - first > LONGEST_FUNCTION:
        return True
    return "".join([node.text for node in row.nodes[first:stop]]) not in FUNCTION_NAMES


cdef int count_up(Row row) except -1:
    cdef list nodes = row.nodes
    cdef Py_ssize_t first = 0, stop, i, longest = 0
    cdef Node node, last = None
    cdef float edge = row.x1
    cdef bint prose
    row.size = row.size or (<Node> nodes[0]).size
    row.in_word = bytearray(len(nodes))
    row.baseline = next_full_size(row).baseline
    while first < len(nodes):
        stop = word_end(nodes, first)
        node, prose = nodes[first], is_prose(row, first, stop)
        row.wide_gaps += node.x0 - edge > WIDE_GAP * row.size
        row.is_stacked |= node.sizeless or (last is not None and is_stacked_on(last, node))
        row.words += prose
        row.scripts += is_smaller(node, row.size) and last is not None and not is_level_with(node, last)
        if prose and stop - first > longest:
            row.baseline, longest = node.baseline, stop - first
        for i in range(first, stop):
            last = nodes[i]
            row.in_word[i] = prose
            row.prose += prose
            row.maths += last.sign.is_maths and not prose
            row.variables += last.role == VARIABLE and not prose
            row.relations += last.role == RELATION and not is_smaller(last, 0.9 * row.size)
            if last.role == LETTER:
                row.bold += last.style == "mathbf"
                row.monospaced += last.style == "mathtt"
        edge, first = max(edge, last.x1) if first else last.x1, stop
    return 0


cdef Node next_full_size(Row row):
    cdef Node node
    for node in row.nodes:
        if not is_smaller(node, row.size):
            return node


def find_rows(list nodes not None, list rules not None):
    """`nodes` are in the order drawn, and `rules` from the top down."""
    cdef list rows = []
    cdef Row row = None
    cdef Node node, last = None
    cdef Py_ssize_t i = 0, stop
    while i < len(nodes):
        node, stop = nodes[i], number_end(nodes, i)
        if stop:
            row = row_of(nodes[i:stop])
            row.number = row.text.strip("()")
            rows.append(row)
            row, i = None, stop
            continue
        if row is not None and belongs(row, last, node, rules):
            row.nodes.append(node)
            cover(row, node)
        else:
            row = row_of([node])
            rows.append(row)
        last, i = node, i + 1
    for row in rows:
        count_up(row)
    return rows


def has_row_within(list rows not None, Py_ssize_t first, Py_ssize_t stop, float x0, float top, float x1, float bottom):
    """Whether a row other than those from `first` to `stop`, and other than a number, has its middle in a band."""
    cdef Py_ssize_t i
    cdef Row row
    for i in range(len(rows)):
        row = rows[i]
        if top < (row.top + row.bottom) / 2 < bottom and x0 < row.x1 and row.x0 < x1:
            if not (first <= i < stop or row.number):
                return True
    return False
