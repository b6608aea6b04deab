# cython: boundscheck=True, nonecheck=True
"""Finds the stacked maths within a line of text."""

from libc.math cimport INFINITY

from pdfq._fast.layout.characters cimport is_right_to_left
from pdfq._fast.layout.formulas.atoms cimport (
    ACCENT, ARRAY, CLOSER, DECORATED, DIGIT, FRACTION, GLYPH, LETTER, LIMITS, OPENER, OPERATOR, PUNCTUATION, ROOT,
    SCRIPTS, VARIABLE, Atom, base_of, centre, gap_between, holding, is_smaller, left_of, right_of, room_bottom, room_top
)
from pdfq._fast.layout.formulas.glyphs cimport STARTS_WORD
from pdfq._fast.layout.formulas.marks cimport rules_between
from pdfq._fast.layout.formulas.rows cimport TextRow, is_stacked_on
from pdfq._fast.layout.memory cimport Memory, new_memory

# In ems.
cdef float CELL_GAP = 0.75
cdef float SCRIPT_GAP = 0.1
cdef float BAR_GAP = 0.25


cdef inline bint stands_on(Atom atom, float baseline) noexcept:
    return abs(atom.baseline - baseline) < 0.05 * atom.size


cdef bint is_of_sentence(Atom atom, Atom inner, int bracket, TextRow row) except -1:
    """Whether a glyph at the end of some maths rather belongs to the sentence, as a comma or the word a does."""
    if atom.sizeless or not stands_on(atom, row.baseline):
        return False
    if atom.role == LETTER and atom.style == "mathrm":
        return max(inner.x0 - atom.x1, atom.x0 - inner.x1) > 0.2 * atom.size
    return atom.role in (PUNCTUATION, bracket) or atom.text in "-–—.“”‘’"


cdef inline bint may_cut_before(list atoms, Py_ssize_t at, const unsigned char* uses) except -1:
    """Layout's words stay whole. An accent is drawn before its letter."""
    if at == len(atoms) or (<Atom> atoms[at]).role == ACCENT:
        return True
    return uses[(<Atom> atoms[at]).first] == STARTS_WORD and (at == 0 or (<Atom> atoms[at - 1]).role != ACCENT)


cdef list trimmed(TextRow row, Py_ssize_t first, Py_ssize_t stop, const unsigned char* uses):
    """A stretch of a row without the punctuation, the lone letters and the scripts of the sentence round it."""
    cdef list atoms = row.atoms
    cdef Py_ssize_t at
    cdef Atom before = atoms[first - 1] if 0 < first < stop else None
    if before is not None and before.in_word and gap_between(before, atoms[first]) < SCRIPT_GAP:
        while first < stop and is_smaller(atoms[first], row.size):
            first += 1
    while first < stop and not may_cut_before(atoms, first, uses):
        first += 1
    while first < stop and not may_cut_before(atoms, stop, uses):
        stop -= 1
    at = first
    while at < stop - 1 and is_of_sentence(atoms[at], atoms[at + 1], CLOSER, row):
        at += 1
        first = at if may_cut_before(atoms, at, uses) else first
    at = stop
    while at > first + 1 and is_of_sentence(atoms[at - 1], atoms[at - 2], OPENER, row):
        at -= 1
        stop = at if may_cut_before(atoms, at, uses) else stop
    return atoms[first:stop]


cdef list rules_of(list atoms, list rules, float size):
    cdef Atom atom
    cdef float top = INFINITY, bottom = -INFINITY
    for atom in atoms:
        top, bottom = min(top, room_top(atom)), max(bottom, room_bottom(atom))
    cdef float x0 = left_of(atoms) - 0.4 * size, x1 = right_of(atoms) + 0.4 * size
    return [atom for atom in rules_between(rules, top - BAR_GAP * size, bottom) if x0 < atom.x0 and atom.x1 < x1]


cdef bint may_be_stacked(list atoms, float size) noexcept:
    cdef Atom atom, last = None
    for atom in atoms:
        if atom.sizeless or last is not None and (
            is_stacked_on(last, atom) or (is_smaller(last, size) and is_smaller(atom, last.size))
        ):
            return True
        last = atom
    return False


cdef bint starts_cell(Atom atom, float edge, list rules, float size) except -1:
    """A wide gap parts two cells of a table, unless it leads to a short numerator."""
    cdef Atom rule
    if atom.x0 - edge < CELL_GAP * size:
        return False
    return not any([
        edge - size < rule.x0 < edge + CELL_GAP * size and atom.x1 < rule.x1
        for rule in rules_between(rules, atom.baseline, atom.baseline + size)
    ])


cdef bint is_candidate(list atoms, list rules, float size) except -1:
    """Figures alone are maths only as a small fraction: in full size they are a total under a rule."""
    cdef Atom atom
    if not (rules or may_be_stacked(atoms, size)):
        return False
    for atom in atoms:
        if atom.sign.is_maths or atom.role == VARIABLE or (rules and atom.role == DIGIT and is_smaller(atom, size)):
            return True
    return False


cdef bint is_whole(list atoms, list rules, list rows, float size) except -1:
    """False if a glyph that is drawn at another time stands among the atoms, or on one of their rules."""
    cdef Atom atom, rule, box = holding(GLYPH, atoms + rules, atoms[0])
    cdef TextRow row
    for row in rows:
        if row.bottom < box.top - size or row.top > box.bottom + size or row.x1 < box.x0 or row.x0 > box.x1:
            continue
        for atom in row.atoms:
            if atom.in_word or box.first <= atom.first <= box.last or not box.x0 < atom.middle < box.x1:
                continue
            if box.top + 0.1 * size < centre(atom) < box.bottom - 0.1 * size:
                return False
            for rule in () if row.prose else rules:
                if rule.x0 < atom.x0 and atom.x1 < rule.x1 and abs(atom.baseline - rule.axis) < BAR_GAP * size:
                    return False
    return True


def stacked_stretches(list rows not None, list rules not None, glyph_uses):
    """The row, the glyphs and the rules of each stretch between words that may hold stacked maths."""
    cdef Memory memory = new_memory()
    cdef const unsigned char* uses = <const unsigned char*> memory.view(glyph_uses, 1)
    cdef TextRow row
    return [
        stretch for row in rows if row.has_maths for stretch in stretches_of(row, rules, uses)
        if is_whole(stretch[1], stretch[2], rows, row.size)
    ]


cdef list stretches_of(TextRow row, list rules, const unsigned char* uses):
    cdef list nearby = rules_between(rules, row.top - BAR_GAP * row.size, row.bottom), found = [], atoms
    if not (nearby or may_be_stacked(row.atoms, row.size)):
        return found
    cdef Py_ssize_t first = 0, stop, count = len(row.atoms)
    cdef Atom atom
    cdef float edge = row.x1
    cdef bint is_word
    for stop in range(count + 1):
        atom = row.atoms[stop] if stop < count else None
        if atom is not None and atom.role <= LETTER and atom.text and is_right_to_left(atom.text[0]):
            return []
        is_word = atom is None or (
            atom.in_word and (stands_on(atom, row.baseline) or not is_smaller(atom, row.size))
        )
        if is_word or (stop > first and starts_cell(atom, edge, nearby, row.size)):
            atoms = trimmed(row, first, stop, uses)
            own = rules_of(atoms, nearby, row.size) if atoms and nearby else []
            if is_candidate(atoms, own, row.size):
                found.append((row, atoms, own))
            first = stop + is_word
        if atom is not None:
            edge = atom.x1 if stop <= first else max(edge, atom.x1)
    return found


cdef bint is_stacked(list line, bint in_script) except -1:
    """Whether a parsed line holds more than subscript and superscript tags can show."""
    cdef Atom atom
    cdef int enlarged = 0
    for atom in line:
        enlarged += base_of(atom).kind == GLYPH and base_of(atom).sizeless
        if atom.kind in (FRACTION, ROOT, LIMITS, ARRAY) or base_of(atom).role == OPERATOR or enlarged > 1:
            return True
        if atom.kind == DECORATED and atom.latex != "underline" and (atom.latex.startswith("over") or atom.count > 2):
            return True
        if atom.kind == SCRIPTS and (
            in_script or (atom.parts[1] and atom.parts[2]) or is_stacked(atom.parts[0], False)
            or is_stacked(atom.parts[1], True) or is_stacked(atom.parts[2], True)
        ):
            return True
    return False


def is_inline_formula(list line not None):
    """Whether a parsed stretch is stacked maths, and not two lines of text or scripts that have lost their base."""
    cdef Atom first = line[0]
    if first.kind == ARRAY and first.opener is None and first.closer is None:
        return False
    if base_of(first).kind == SCRIPTS and not (len(line) > 1 and first.parts[1] and first.parts[2]):
        return False
    return is_stacked(line, False)
