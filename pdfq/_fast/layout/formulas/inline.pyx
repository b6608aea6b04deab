# cython: boundscheck=True, nonecheck=True
"""Finds the stacked maths within a line of text."""

from pdfq._fast.layout.characters cimport is_right_to_left
from pdfq._fast.layout.formulas.nodes cimport (
    ACCENT, ARRAY, CLOSER, DECORATED, DIGIT, FRACTION, GLYPH, LETTER, LIMITS, OPENER, OPERATOR, PUNCTUATION, ROOT,
    SCRIPTS, VARIABLE, Node, base_of, gap_between, is_smaller, left_of, right_of, room_bottom, room_top
)
from pdfq._fast.layout.formulas.rows cimport Row, is_stacked_on, rules_between

# In ems.
cdef float CELL_GAP = 0.75
cdef float SCRIPT_GAP = 0.1
cdef float BAR_GAP = 0.25


cdef inline bint stands_on(Node node, float baseline) noexcept:
    return abs(node.baseline - baseline) < 0.05 * node.size


cdef bint is_of_sentence(Node node, Node inner, int bracket, Row row) except -1:
    """Whether a glyph at the end of some maths rather belongs to the sentence, as a comma or the word a does."""
    if node.sizeless or not stands_on(node, row.baseline):
        return False
    if node.role == LETTER and node.style == "mathrm":
        return max(inner.x0 - node.x1, node.x0 - inner.x1) > 0.2 * node.size
    return node.role in (PUNCTUATION, bracket) or node.text in "-–—.“”‘’"


cdef inline bint may_cut_before(list nodes, Py_ssize_t at, const unsigned char[::1] starts_word) except -1:
    """Layout's words stay whole. An accent is drawn before its letter."""
    if at == len(nodes) or (<Node> nodes[at]).role == ACCENT:
        return True
    return starts_word[(<Node> nodes[at]).first] and (at == 0 or (<Node> nodes[at - 1]).role != ACCENT)


cdef list trimmed(Row row, Py_ssize_t first, Py_ssize_t stop, const unsigned char[::1] starts_word):
    """A stretch of a row without the punctuation, the lone letters and the scripts of the sentence round it."""
    cdef list nodes = row.nodes
    cdef Py_ssize_t at
    if 0 < first < stop and row.in_word[first - 1] and gap_between(nodes[first - 1], nodes[first]) < SCRIPT_GAP:
        while first < stop and is_smaller(nodes[first], row.size):
            first += 1
    while first < stop and not may_cut_before(nodes, first, starts_word):
        first += 1
    while first < stop and not may_cut_before(nodes, stop, starts_word):
        stop -= 1
    at = first
    while at < stop - 1 and is_of_sentence(nodes[at], nodes[at + 1], CLOSER, row):
        at += 1
        first = at if may_cut_before(nodes, at, starts_word) else first
    at = stop
    while at > first + 1 and is_of_sentence(nodes[at - 1], nodes[at - 2], OPENER, row):
        at -= 1
        stop = at if may_cut_before(nodes, at, starts_word) else stop
    return nodes[first:stop]


cdef list rules_of(list nodes, list rules, float size):
    cdef Node node
    cdef float top = min([room_top(node) for node in nodes]), bottom = max([room_bottom(node) for node in nodes])
    cdef float x0 = left_of(nodes) - 0.4 * size, x1 = right_of(nodes) + 0.4 * size
    return [node for node in rules_between(rules, top - BAR_GAP * size, bottom) if x0 < node.x0 and node.x1 < x1]


cdef bint may_be_stacked(list nodes, float size) noexcept:
    cdef Node node, last = None
    for node in nodes:
        if node.sizeless or last is not None and (
            is_stacked_on(last, node) or (is_smaller(last, size) and is_smaller(node, last.size))
        ):
            return True
        last = node
    return False


cdef bint starts_cell(Node node, float edge, list rules, float size) except -1:
    """A wide gap parts two cells of a table, unless it leads to a short numerator."""
    cdef Node rule
    if node.x0 - edge < CELL_GAP * size:
        return False
    return not any([
        edge - size < rule.x0 < edge + CELL_GAP * size and node.x1 < rule.x1
        for rule in rules_between(rules, node.baseline, node.baseline + size)
    ])


cdef bint is_candidate(list nodes, list rules, float size) except -1:
    """Figures alone are maths only as a small fraction: in full size they are a total under a rule."""
    cdef Node node
    if not (rules or may_be_stacked(nodes, size)):
        return False
    for node in nodes:
        if node.sign.is_maths or node.role == VARIABLE or (rules and node.role == DIGIT and is_smaller(node, size)):
            return True
    return False


def stacked_stretches(Row row not None, list rules not None, const unsigned char[::1] starts_word):
    """The glyphs and the rules of each stretch between a row's words that may hold stacked maths."""
    cdef list nearby = rules_between(rules, row.top - BAR_GAP * row.size, row.bottom), found = [], nodes
    if not (nearby or may_be_stacked(row.nodes, row.size)):
        return found
    cdef Py_ssize_t first = 0, stop, count = len(row.nodes)
    cdef Node node
    cdef float edge = row.x1
    cdef bint is_word
    for stop in range(count + 1):
        node = row.nodes[stop] if stop < count else None
        if node is not None and is_right_to_left(ord(node.text[:1] or " ")):
            return []
        is_word = node is None or (
            row.in_word[stop] and (stands_on(node, row.baseline) or not is_smaller(node, row.size))
        )
        if is_word or (stop > first and starts_cell(node, edge, nearby, row.size)):
            nodes = trimmed(row, first, stop, starts_word)
            own = rules_of(nodes, nearby, row.size) if nodes and nearby else []
            if is_candidate(nodes, own, row.size):
                found.append((nodes, own))
            first = stop + is_word
        if node is not None:
            edge = node.x1 if stop <= first else max(edge, node.x1)
    return found


cdef bint is_stacked(list line, bint in_script) except -1:
    """Whether a parsed line holds more than subscript and superscript tags can show."""
    cdef Node node
    cdef int enlarged = 0
    for node in line:
        enlarged += base_of(node).kind == GLYPH and base_of(node).sizeless
        if node.kind in (FRACTION, ROOT, LIMITS, ARRAY) or base_of(node).role == OPERATOR or enlarged > 1:
            return True
        if node.kind == DECORATED and node.latex != "underline" and (node.latex.startswith("over") or node.count > 2):
            return True
        if node.kind == SCRIPTS and (
            in_script or (node.parts[1] and node.parts[2]) or is_stacked(node.parts[0], False)
            or is_stacked(node.parts[1], True) or is_stacked(node.parts[2], True)
        ):
            return True
    return False


def is_inline_formula(list line not None):
    """Whether a parsed stretch is stacked maths, and not two lines of text or scripts that have lost their base."""
    cdef Node first = line[0]
    if first.kind == ARRAY and first.opener is None and first.closer is None:
        return False
    if base_of(first).kind == SCRIPTS and not (len(line) > 1 and first.parts[1] and first.parts[2]):
        return False
    return is_stacked(line, False)
