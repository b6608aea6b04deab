# cython: boundscheck=True, nonecheck=True
"""Holds a parsed formula against the way that formulas are set.

The parser gives every glyph some place, and so explains even what it has misread. No program would have set such a
formula as it stands on the page: its scripts are too large or lie over their base, or its rows run into one another.
"""

from pdfq._fast.layout.formulas.atoms cimport (
    ACCENT, ARRAY, BAR, DECORATED, FRACTION, GLYPH, LIMITS, OPERATOR, PUNCTUATION, RADICAL, RELATION, SCRIPTS, SYMBOL,
    Atom, base_of, gap_between, holding, is_delimiter, is_line, left_of, right_of, script_gap
)

cdef int MOST_INDICES = 6  # glyphs, in scripts that have no base
cdef float SMALLEST_TYPE = 0.66  # of the formula's size. Scripts on such type need be no smaller
# In ems.
cdef float KERN = 0.45
cdef float SCRIPT_KERN = 0.3
cdef float SCRIPT_SPACE = 0.9
cdef float ROW_DISTANCE = 0.8
cdef float ROW_OVERLAP = 0.5
cdef float BAR_MARGIN = 0.6

cdef str OVERLAP = "some signs overlap"
cdef str SCRIPT = "a subscript or superscript is not where one would be"
cdef str ROWS = "its rows run into one another"
cdef str MARK = "a bar, an accent or a root does not fit what it is on"
cdef str BRACKET = "a bracket has no partner"
cdef str UNKNOWN = "a sign is unknown"


cdef struct Brackets:
    int sided, tall, tall_bars


cdef bint overlap(Atom before, Atom atom) noexcept:
    if before.kind == LIMITS or atom.kind == LIMITS or before.role == OPERATOR or atom.role == PUNCTUATION:
        return False
    return gap_between(before, atom) < -KERN


cdef bint is_broken_off(list script) except -1:
    """Whether a script has a wide gap, or lacks one side of its relation, as a piece of something else would."""
    cdef Atom atom, before = None
    for atom in script:
        if before is not None and gap_between(before, atom) > SCRIPT_SPACE:
            return True
        before = atom
    if len(script) == 1:
        return before.kind == GLYPH and before.text in ("~", "∼", "_", "―", "(", ")", "[", "]", "{", "}", "⟨", "⟩")
    return (<Atom> script[0]).text == "=" or (before.role == RELATION and before.text in ("=", "→", "∈", "≤", "≥"))


cdef bint fits_base(list script, Atom base, float line_size, float size) except -1:
    cdef Atom first = script[0]
    cdef float most = 1.05 if line_size < SMALLEST_TYPE * size else 0.97
    if largest_size(script) > most * line_size > 0 or is_broken_off(script):
        return False
    if base is None:
        return True
    cdef float kern = (script_gap(base) if base.role == OPERATOR else SCRIPT_KERN) * base.size
    return (base.kind != LIMITS or first.text == "′") and (
        base.x1 - first.x0 < kern or base_of(first).middle > base.x1
    )


cdef bint has_owner(Atom scripts, Atom before, Atom following) noexcept:
    """Whether scripts with no base are a tensor's further indices, or stand before a sign as an isotope's do."""
    if scripts.count > MOST_INDICES:
        return False
    if following is not None and gap_between(scripts, following) < SCRIPT_KERN:
        if following.kind != LIMITS and not (before is not None and before.role == OPERATOR):
            return True
    return before is not None and before.role != OPERATOR and gap_between(before, scripts) < SCRIPT_KERN


cdef float largest_size(list line) except -1:
    """Without a hyphen, which is often borrowed from the text round it."""
    cdef Atom atom
    cdef float size = 0
    for atom in line:
        if not (atom.kind == SCRIPTS and not atom.parts[0]) and atom.text != "-":
            size = max(size, atom.size)
    return size


cdef bint are_rows_apart(Atom array) except -1:
    cdef Py_ssize_t at
    cdef Atom atom, row, above = None
    cdef bint was_clear = False
    for at in range(0, len(array.parts), array.columns):
        members = [atom for cell in array.parts[at:at + array.columns] for atom in <list> cell]
        if not is_line(members, array.size):
            return False
        row = holding(ARRAY, members, members[0])
        if array.latex and row.count == 1 and (<Atom> members[0]).text not in ("⋮", "…", "⋯", "↓", "⇓", "⇕"):
            return False  # no line of a formula is one sign
        if above is not None:
            if row.axis - above.axis < ROW_DISTANCE * array.size or above.bottom - row.top > ROW_OVERLAP * array.size:
                return False
            # What stands before a matrix is level with the gap between two of its rows, and clear of both.
            if was_clear and row.x0 > above.x1:
                return False
            was_clear = row.x1 < above.x0
        above = row
    return True


cdef bint fits_mark(Atom atom) except -1:
    cdef Atom under = atom.parts[0][0]
    if atom.kind == FRACTION:
        width = max(right_of(atom.parts[0]) - left_of(atom.parts[0]), right_of(atom.parts[1]) - left_of(atom.parts[1]))
        return atom.x1 - atom.x0 - width < 2 * BAR_MARGIN * atom.size
    return atom.count > 2 or not (under.role in (OPERATOR, RADICAL) or under.text in ("+", "−"))


cdef str misfit_of_atom(Atom atom, float line_size, float size, Brackets* brackets):
    if atom.kind == GLYPH:
        if atom.role == BAR:
            brackets.tall_bars += atom.sizeless
        elif is_delimiter(atom):
            brackets.sided, brackets.tall = brackets.sided + 1, brackets.tall + atom.sizeless
        if atom.role == SYMBOL and "\ufffd" in atom.latex:
            return UNKNOWN
        return MARK if atom.role in (RADICAL, ACCENT) else None
    if atom.parts is None:
        return None
    if atom.kind == SCRIPTS:
        for script in atom.parts[1:]:
            if script and not fits_base(script, atom.parts[0][0] if atom.parts[0] else None, line_size, size):
                return SCRIPT
    elif atom.kind == ARRAY and not are_rows_apart(atom):
        return ROWS
    elif atom.kind in (FRACTION, DECORATED) and not fits_mark(atom):
        return MARK
    for part in atom.parts:
        if part and (misfit := misfit_of_line(part, size, brackets)) is not None:
            return misfit
    return None


cdef str misfit_of_line(list line, float size, Brackets* brackets):
    cdef Atom atom, before = None
    cdef float line_size = largest_size(line)
    cdef Py_ssize_t at
    for at in range(len(line)):
        atom = line[at]
        if before is not None and overlap(before, atom):
            return OVERLAP
        if atom.kind == SCRIPTS and not atom.parts[0]:
            if not has_owner(atom, before, line[at + 1] if at + 1 < len(line) else None):
                return SCRIPT
        if (misfit := misfit_of_atom(atom, line_size, size, brackets)) is not None:
            return misfit
        before = atom
    return BRACKET if before is not None and before.kind == GLYPH and before.text == "(" else None


def misfit_of(list line not None, float size):
    """Why a formula whose text has this size would not have been set as it stands, or None if it would."""
    cdef Brackets brackets = Brackets(0, 0, 0)
    if (misfit := misfit_of_line(line, size, &brackets)) is not None:
        return misfit
    return BRACKET if brackets.sided % 2 and brackets.tall % 2 and not brackets.tall_bars else None


def doubt_of_glyphs(list glyphs not None):
    """Why a formula of these glyphs may be wrong however well it fits, or None."""
    cdef Atom atom
    for atom in glyphs:
        if atom.is_estimated:
            return "the sizes and baselines of its glyphs are estimates"
        if atom.is_doubtful:
            return "a repaired glyph may be another like it"
    return None
