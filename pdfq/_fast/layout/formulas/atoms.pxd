# A formula starts as a flat list of atoms, one for each glyph and rule. Each step replaces some atoms with one that
# holds them, so no glyph is lost or used twice. Positions are the page's. Invariant: size is positive.

cimport cython


# What a sign does in a formula.
cpdef enum:
    VARIABLE
    LETTER  # one that may be part of a word
    DIGIT
    SYMBOL
    PUNCTUATION
    BINARY
    RELATION
    OPENER
    CLOSER
    BAR  # a delimiter that may open or close
    OPERATOR  # a large one, such as a sum
    RADICAL
    ACCENT
    PIECE  # of a tall delimiter
    BRACE  # a level one, or a piece of it

# What an atom holds, in `parts`. Each part is a list of atoms.
cpdef enum:
    GLYPH  # nothing
    RULE  # nothing: a level line
    UPRIGHT  # nothing: an upright line
    WORD  # nothing: upright letters side by side
    FRACTION  # numerator, denominator
    ROOT  # radicand, index
    DECORATED  # what lies under an accent, or under or over a bar, an arrow or a brace
    LIMITS  # base, below, above
    SCRIPTS  # base, subscript, superscript
    ARRAY  # its cells, row by row

cdef enum:
    DEEPEST = 40  # levels of nesting


@cython.final
@cython.no_gc
cdef class Sign:
    cdef readonly str text, latex
    cdef readonly str style  # the LaTeX command for its typeface, or "" for that of variables
    cdef readonly int role
    cdef readonly bint is_maths  # whether it is a reason to think that its line holds a formula
    cdef readonly int shortest_word  # how many such letters in a row make a word of prose; 0 if none do
    cdef readonly bint stretches  # whether it comes in sizes or places that only its outline can tell
    cdef readonly float height, depth  # in ems
    cdef readonly bint is_adrift  # whether it may be set a little off its line


@cython.final
@cython.no_gc
cdef class Atom:
    cdef readonly int kind, role
    cdef readonly float x0, top, x1, bottom, baseline, size
    cdef readonly float axis  # the height at which a minus sign beside it would stand
    cdef readonly int first, last  # the glyphs that it holds lie between these two, in the order drawn
    cdef readonly int count  # how many glyphs it holds
    cdef float middle  # of its ink, along the line
    cdef bint sizeless  # whether it is centred on the axis, and its size says nothing of the text round it
    cdef bint in_word  # whether it is a letter of prose
    cdef bint is_leaving  # set only while `without` runs
    cdef bint is_doubtful  # whether repair was unsure what the glyph is
    cdef bint is_estimated  # whether the file does not say what size and baseline the glyph has
    cdef Sign sign
    cdef readonly str text
    cdef str latex, style
    cdef list parts
    cdef Atom opener, closer  # of an array
    cdef int columns  # of an array
    cdef tuple dividers  # of an array with rules: the rows that have one above, and the columns that have one before


cdef Atom holding(int kind, list members, Atom base)
cdef Atom merged(list members, Sign sign)
cdef void respell(Atom atom, Sign sign) noexcept
cdef void centre_on(Atom atom, float axis) noexcept
cdef Atom leading_atom(list atoms)
cdef list from_left(list atoms)
cdef list without(list atoms, list members)
cdef float left_of(list atoms) noexcept
cdef float right_of(list atoms) noexcept
cdef bint is_line(list atoms, float size) noexcept
cdef bint is_binomial(Atom array, float leading) except -1


cdef inline float axis_height() noexcept:
    return 0.26


cdef inline float centre(Atom atom) noexcept:
    return (atom.top + atom.bottom) / 2


# A small letter or a dot has little ink, but claims as much of its line as a capital does.
cdef inline float room_top(Atom atom) noexcept:
    if atom.kind == RULE or atom.role in (ACCENT, BRACE):
        return atom.top
    return min(atom.top, atom.axis - 0.44 * atom.size)


cdef inline float room_bottom(Atom atom) noexcept:
    if atom.kind == RULE or atom.role in (ACCENT, BRACE):
        return atom.bottom
    return max(atom.bottom, atom.axis + 0.46 * atom.size)


cdef inline float script_gap(Atom base) noexcept:
    """The most ems between an atom and its script. An integral sign leans far over its box."""
    return 0.7 if base.role == OPERATOR else 0.4


cdef inline bint is_smaller(Atom atom, float size) noexcept:
    return atom.size < 0.87 * size


cdef inline bint is_delimiter(Atom atom) noexcept:
    return atom.kind == GLYPH and atom.role in (OPENER, CLOSER, BAR)


cdef inline float off_axis(Atom atom, Atom other) noexcept:
    """How far an atom that has no baseline may be from the axis of its line. Only TeX centres one exactly."""
    cdef float size = min(atom.size, other.size)
    if not atom.sizeless or is_smaller(atom, other.size):
        return 0.14 * size
    if atom.role == OPERATOR and size > 6.5:  # in the smallest type, only their place tells its scripts
        return 0.28 * size
    if atom.kind == ARRAY or is_delimiter(atom):
        return 0.14 * size + 0.13 * (atom.bottom - atom.top)
    return max(0.14 * size, min(0.2 * size, 1))  # a browser puts a bar on a whole pixel


cdef inline bint is_level_with(Atom atom, Atom other) noexcept:
    """Whether two atoms stand on one line. A superscript's subscript may come near it, but is smaller."""
    cdef float size = max(atom.size, other.size)
    if atom.sizeless or other.sizeless:
        return abs(atom.axis - other.axis) < max(off_axis(atom, other), off_axis(other, atom))
    if abs(atom.baseline - other.baseline) < 0.01 * size:
        return True
    cdef float slack = 0.16 if atom.role in (RELATION, BINARY) else 0.09
    return abs(atom.baseline - other.baseline) < slack * size and min(atom.size, other.size) > 0.87 * size


cdef inline Atom base_of(Atom atom):
    """The atom itself, or what carries its scripts."""
    return atom.parts[0][0] if atom.kind == SCRIPTS and atom.parts[0] else atom


cdef inline float gap_between(Atom before, Atom atom) noexcept:
    """In ems."""
    return (atom.x0 - before.x1) / max(before.size, atom.size)


cdef inline bint is_infix(Atom atom, Atom before) noexcept:
    """Whether it stands between two things, as the minus of a negative number does not."""
    if atom.role != BINARY:
        return atom.role == RELATION
    return before is not None and before.role not in (BINARY, RELATION, OPENER, PUNCTUATION, OPERATOR)
