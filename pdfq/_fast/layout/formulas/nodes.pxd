# A formula starts as a flat list of nodes, one for each glyph and rule. Each step replaces some nodes with one that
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

# What a node holds, in `parts`. Each part is a list of nodes.
cpdef enum:
    GLYPH  # nothing
    RULE  # nothing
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


@cython.final
@cython.no_gc
cdef class Node:
    cdef readonly int kind, role
    cdef readonly float x0, top, x1, bottom, baseline, size
    cdef readonly float axis  # the height at which a minus sign beside it would stand
    cdef readonly int first, last  # the glyphs that it holds lie between these two, in the order drawn
    cdef readonly int count  # how many glyphs it holds
    cdef float middle  # of its ink, along the line
    cdef bint sizeless  # whether it is centred on the axis, and its size says nothing of the text round it
    cdef Sign sign
    cdef readonly str text
    cdef str latex, style
    cdef list parts
    cdef Node opener, closer  # of an array
    cdef int columns  # of an array


cdef Node holding(int kind, list members, Node base)
cdef Node merged(list members, Sign sign)
cdef void centre_on(Node node, float axis) noexcept
cdef Node leading_node(list nodes)
cdef list from_left(list nodes)
cdef list without(list nodes, list members)
cdef float left_of(list nodes) noexcept
cdef float right_of(list nodes) noexcept
cdef bint is_binomial(Node array, float leading) except -1


cdef inline float axis_height() noexcept:
    return 0.26


cdef inline float centre(Node node) noexcept:
    return (node.top + node.bottom) / 2


# A small letter or a dot has little ink, but claims as much of its line as a capital does.
cdef inline float room_top(Node node) noexcept:
    if node.kind == RULE or node.role in (ACCENT, BRACE):
        return node.top
    return min(node.top, node.axis - 0.44 * node.size)


cdef inline float room_bottom(Node node) noexcept:
    if node.kind == RULE or node.role in (ACCENT, BRACE):
        return node.bottom
    return max(node.bottom, node.axis + 0.46 * node.size)


cdef inline float script_gap(Node base) noexcept:
    """The most ems between a node and its script. An integral sign leans far over its box."""
    return 0.7 if base.role == OPERATOR else 0.4


cdef inline bint is_smaller(Node node, float size) noexcept:
    return node.size < 0.87 * size


cdef inline bint is_delimiter(Node node) noexcept:
    return node.kind == GLYPH and node.role in (OPENER, CLOSER, BAR)


cdef inline bint is_level_with(Node node, Node other) noexcept:
    """Whether two nodes stand on one line. A superscript's subscript may come near it, but is smaller."""
    cdef float size = max(node.size, other.size)
    if node.sizeless or other.sizeless:
        return abs(node.axis - other.axis) < 0.14 * min(node.size, other.size)
    if abs(node.baseline - other.baseline) < 0.01 * size:
        return True
    return abs(node.baseline - other.baseline) < 0.09 * size and min(node.size, other.size) > 0.87 * size


cdef inline Node base_of(Node node):
    """The node itself, or what carries its scripts."""
    return node.parts[0][0] if node.kind == SCRIPTS and node.parts[0] else node


cdef inline float gap_between(Node before, Node node) noexcept:
    """In ems."""
    return (node.x0 - before.x1) / max(before.size, node.size)


cdef inline bint is_infix(Node node, Node before) noexcept:
    """Whether it stands between two things, as the minus of a negative number does not."""
    if node.role != BINARY:
        return node.role == RELATION
    return before is not None and before.role not in (BINARY, RELATION, OPENER, PUNCTUATION, OPERATOR)
