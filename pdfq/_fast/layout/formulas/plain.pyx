# cython: boundscheck=True, nonecheck=True
"""Writes a parsed formula as one readable line, such as (a + b)/2."""

from unicodedata import normalize

from pdfq._fast.layout.characters cimport combining_form
from pdfq._fast.layout.formulas.atoms cimport (
    BINARY, CLOSER, DECORATED, DIGIT, FRACTION, GLYPH, LIMITS, OPENER, OPERATOR, RELATION, ROOT, SCRIPTS, WORD, Atom,
    base_of, gap_between, is_binomial, is_infix
)
from pdfq._fast.layout.output.plain_text cimport lowered, raised

cdef float SPACE = 0.15  # ems
cdef dict MARKS = {"overline": "\u0305", "underline": "\u0332", "vec": "\u20d7", "overrightarrow": "\u20d7"}
cdef dict ROOTS = {"": "√", "3": "∛", "4": "∜"}


cdef bint is_one_term(list line) except -1:
    """Whether it reads as one thing without brackets round it."""
    cdef Atom atom, first = base_of(line[0]), last = base_of(line[len(line) - 1])
    if len(line) == 1:
        return first.kind != FRACTION
    if all([atom.role == DIGIT or atom.text == "." for atom in line]):
        return True
    cdef int depth = 0
    for atom in line[:len(line) - 1]:
        depth += (atom.role == OPENER) - (atom.role == CLOSER)
        if depth < 1:
            return False
    return first.role == OPENER and last.role == CLOSER


cdef str term(list line, float leading, bint compact):
    cdef str text = written(line, leading, compact)
    return text if is_one_term(line) else f"({text})"


cdef str scripts_of(list below, list above, float leading):
    cdef str lower = written(below, leading, True), upper = written(above, leading, True)
    if below:
        lower = "".join([lowered(c) for c in lower]) if lower.isdecimal() else "_" + term(below, leading, True)
    if not upper.strip("′″‴"):
        return upper + lower
    if upper == "∘":
        return lower + "°"
    if upper.strip("0123456789+−"):
        return lower + "^" + term(above, leading, True)
    return lower + "".join([raised(c) for c in upper])


cdef str decorated(Atom atom, float leading, bint compact):
    cdef str text = written(atom.parts[0], leading, compact)
    if atom.role == OPERATOR:  # a brace
        return term(atom.parts[0], leading, compact)
    if len(text) == 1 and (atom.latex in MARKS or len(atom.text) == 1):
        return normalize("NFC", text + (MARKS.get(atom.latex) or chr(combining_form(ord(atom.text)) or ord(atom.text))))
    return f"{atom.latex.removeprefix('wide')}({text})"


cdef str array_of(Atom array, float leading):
    cdef list cells = [written(cell, leading, False) for cell in array.parts]
    cdef Py_ssize_t at
    if is_binomial(array, leading):
        return f"binom({cells[0]}, {cells[1]})"
    cdef str separator = " " if array.latex == "aligned" else ", "
    cdef str text = "; ".join([
        separator.join([cell.rstrip(",;") for cell in cells[at:at + array.columns] if cell])
        for at in range(0, len(cells), array.columns)
    ])
    if array.opener is None and array.closer is None:
        return text
    text = ("{" if array.opener is None else array.opener.text) + text
    return text + ("}" if array.closer is None else array.closer.text)


cdef str atom_of(Atom atom, float leading, bint compact):
    cdef list parts = atom.parts
    if atom.kind == GLYPH or atom.kind == WORD:
        return atom.text
    if atom.kind == SCRIPTS or atom.kind == LIMITS:
        base = written(parts[0], leading, compact)
        if parts[0] and (<Atom> parts[0][0]).kind == FRACTION:
            base = f"({base})"
        return base + scripts_of(parts[1], parts[2], leading)
    if atom.kind == FRACTION:
        return f"{term(parts[0], leading, compact)}/{term(parts[1], leading, compact)}"
    if atom.kind == ROOT:
        index = written(parts[1], leading, True)
        return (ROOTS.get(index) or f"√[{index}]") + term(parts[0], leading, compact)
    return decorated(atom, leading, compact) if atom.kind == DECORATED else array_of(atom, leading)


cdef inline bint is_factor(Atom atom) noexcept:
    """Whether it could be taken for part of a fraction beside it."""
    return atom is not None and atom.role not in (BINARY, RELATION, OPENER, CLOSER) and atom.text not in (",", ";", ".")


cdef bint needs_space(Atom before, str last, Atom atom, str text) except -1:
    """`last` and `text` are the two atoms as written."""
    if gap_between(before, atom) > SPACE:
        return before.role != OPENER and atom.role != CLOSER and text[:1] not in ",.;"
    # The next letter could be taken for part of a script or a radicand.
    cdef str end = last[len(last) - 1:]
    return before.kind in (SCRIPTS, LIMITS, ROOT) and text[:1].isalnum() and (end.isalpha() or end.isdecimal())


cdef str written(list line, float leading, bint compact):
    cdef list pieces = []
    cdef Atom atom, before = None, following
    cdef str text, last = " "
    cdef Py_ssize_t at
    cdef bint spaced, was_spaced = False
    for at in range(len(line)):
        atom, following = line[at], line[at + 1] if at + 1 < len(line) else None
        text, spaced = atom_of(atom, leading, compact), not compact and is_infix(atom, before)
        if atom.kind == FRACTION and (
            (before is not None and (is_factor(before) or before.role == CLOSER))
            or (following is not None and (is_factor(following) or following.role == OPENER))
        ):
            text = f"({text})"
        if before is not None and (spaced or was_spaced or needs_space(before, last, atom, text)):
            pieces.append(" ")
        pieces.append(text)
        before, last, was_spaced = atom, text, spaced
    return "".join(pieces)


def text_of_formula(list line not None, float leading):
    return written(line, leading, False)
