# cython: boundscheck=True, nonecheck=True
"""Parses the nodes of a formula from their places: whole signs, then stacks, then arrays, and last the scripts."""

from libc.math cimport INFINITY

from pdfq._fast.layout.formulas.arrays cimport array_of, column_edges, split_rows, with_arrays
from pdfq._fast.layout.formulas.assembly cimport with_whole_signs, with_words
from pdfq._fast.layout.formulas.nodes cimport (
    BRACE, DEEPEST, GLYPH, LIMITS, PIECE, RELATION, RULE, SCRIPTS, Node, from_left, holding,
    is_level_with, is_smaller, leading_node, left_of, right_of, script_gap
)
from pdfq._fast.layout.formulas.stacks cimport with_accents, with_stacks

cdef Py_ssize_t MOST_NODES = 3000  # a page of nothing but formula has about as many
cdef Py_ssize_t LONGEST_PRESCRIPT = 8
# In ems.
cdef float SECOND_SCRIPT_SIZE = 0.64
cdef float SCRIPT_GAP = 0.7  # within a script
cdef float ALIGNED = 0.1
cdef float FARTHEST_SCRIPT = 1.0  # above or below the ink of its base


class UnparsedError(Exception):
    """The glyphs stand in a way that no structure explains."""


cdef list parse_line(list nodes, int depth):
    """The nodes on the main line, from the left, each holding its scripts."""
    if not nodes:
        return nodes
    if depth > DEEPEST:
        raise UnparsedError("nested too deeply")
    cdef Node node, base = None
    if depth > 0 and len(nodes) > 1:  # what was taken into a part before its own turn came
        nodes = with_arrays(with_stacks(nodes) if any([node.kind == RULE for node in nodes]) else nodes)
    cdef Node leader = leading_node(nodes)
    cdef list line = [], scripts = []
    for node in from_left(nodes):
        if node.kind == RULE or (node.kind == GLYPH and node.role in (PIECE, BRACE)):
            raise UnparsedError("a rule or a piece belongs to nothing")
        if not is_level_with(node, leader) or (scripts and is_inner_script(node, scripts[0], leader)):
            scripts.append(node)
            continue
        if scripts:
            attach_scripts(line, scripts, leader, depth)
            scripts = []
        if base is not None and collide(base, node):
            raise UnparsedError("two signs are in one place")
        parse_parts(node, depth)
        line.append(node)
        base = node
    if scripts:
        attach_scripts(line, scripts, leader, depth)
    return line


cdef bint is_inner_script(Node node, Node script, Node leader) noexcept:
    """Whether a node belongs to a script, and is level with the main line only by chance."""
    if script.sizeless:
        return node.size < SECOND_SCRIPT_SIZE * leader.size
    return is_smaller(node, leader.size) and is_smaller(node, script.size)


cdef bint collide(Node before, Node node) noexcept:
    cdef float narrower = min(before.x1 - before.x0, node.x1 - node.x0)
    return before.x1 - node.x0 > max(0.7 * narrower, 0.3 * node.size) > 0 and narrower > 0 and before.kind != LIMITS


cdef int parse_parts(Node node, int depth) except -1:
    cdef Py_ssize_t i
    cdef list rows
    for i in range(len(node.parts) if node.parts is not None else 0):
        rows = split_rows(node.parts[i]) if node.kind == LIMITS and i and len(node.parts[i]) > 1 else []
        node.parts[i] = parse_line([array_of(rows, [])] if len(rows) > 1 else node.parts[i], depth + 1)
    return 0


cdef bint is_raised(Node script, Node leader, list below, list above) noexcept:
    """A script's own scripts may cross the main line. They stay with the nearer of the two sides."""
    if below and above:
        lower, upper = <Node> below[len(below) - 1], <Node> above[len(above) - 1]
        if is_smaller(script, (<Node> below[0]).size) and is_smaller(script, (<Node> above[0]).size):
            return apart(script, upper) < apart(script, lower)
    elif (below or above) and is_smaller(script, (<Node> (below or above)[0]).size):
        if script.x0 > (<Node> (below or above)[0]).middle:
            return not below
    return script.axis < leader.axis


cdef inline float apart(Node script, Node before) noexcept:
    return abs(script.axis - before.axis) + max(script.x0 - before.x1 - 0.2 * script.size, <float> 0)


cdef inline bint is_full_size(Node script, Node leader) except -1:
    """A hyphen is often borrowed from the text round it."""
    return script.size > 0.97 * leader.size and not (script.sizeless or leader.sizeless or script.text == "-")


cdef int attach_scripts(list line, list scripts, Node leader, int depth) except -1:
    """Give the last node of `line` the scripts that follow it. Those that stand apart get an empty base."""
    cdef Node script, base = line[len(line) - 1] if line else None
    cdef list below = [], above = []
    cdef float edge = -INFINITY if base is None else base.x1
    cdef bint raised
    for script in scripts:
        if depth == 0 and is_full_size(script, leader):
            raise UnparsedError("a sign in full size is off the line")
        raised = is_raised(script, leader, below, above)
        if not below and not above and (base is None or script.x0 - edge > script_gap(base) * leader.size):
            base = None
        elif starts_again(script, raised, below, above, edge, leader.size, depth):
            add_scripts(line, base, below, above, leader, depth)
            base, below, above = None, [], []
        (above if raised else below).append(script)
        edge = max(edge, script.x1)
    return add_scripts(line, base, below, above, leader, depth)


cdef bint starts_again(Node script, bint raised, list below, list above, float edge, float size, int depth) noexcept:
    """Whether indices are staggered, as a tensor's are, or this one belongs to the next sign."""
    if script.x0 < edge - 0.05 * size:
        return False
    if script.x0 - edge > SCRIPT_GAP * size and (below or above):
        return True
    if not raised:
        return len(above) > 0 and (not below or left_of(above) >= right_of(below) - 0.05 * size)
    # The power of something that has a superscript already is higher, but no smaller.
    cdef Node first = above[0] if above and depth == 0 else None
    return first is not None and not (
        first.sizeless or script.sizeless or is_smaller(script, first.size) or is_level_with(script, first)
    )


cdef int add_scripts(list line, Node base, list below, list above, Node leader, int depth) except -1:
    cdef list bases = [] if base is None else [line.pop()]
    cdef Node part, host = leader if base is None else base
    cdef Node node = holding(SCRIPTS, bases + below + above, host)
    if base is not None:
        node.role = base.role
    if (below and (<Node> below[0]).top > host.bottom + FARTHEST_SCRIPT * host.size) or (
        above and (<Node> above[0]).bottom < host.top - FARTHEST_SCRIPT * host.size
    ):
        raise UnparsedError("a script is far from its base")
    if base is None and (node.count > LONGEST_PRESCRIPT or any([part.role == RELATION for part in below + above])):
        raise UnparsedError("a script has no base")
    node.parts = [bases, parse_line(below, depth + 1), parse_line(above, depth + 1)]
    line.append(node)
    return 0


cdef float shared_relation(list rows) except? -1:
    """The leftmost place at which the most rows have a relation, if at least half do."""
    cdef Node node, other
    cdef float best = INFINITY
    cdef Py_ssize_t count, most = max(1, (len(rows) - 1) // 2)
    cdef list relations = from_left([node for row in rows for node in row if node.role == RELATION])
    for node in relations:
        count = sum([abs(other.x0 - node.x0) < ALIGNED * node.size for other in relations])
        if count > most:
            best, most = node.x0 - ALIGNED * node.size, count
    return best


cdef Node lines_of(list rows):
    """The lines of a formula that has no delimiter round them. `latex` names the environment."""
    cdef float relation = shared_relation(rows), size = leading_node(rows[0]).size
    cdef list middles = [left_of(row) + right_of(row) for row in rows], edges = column_edges(rows)
    cdef Node array
    cdef Py_ssize_t at
    cdef list left, right
    if relation != INFINITY:
        array, environment = array_of(rows, [relation]), "aligned"
        for at in range(0, len(array.parts), 2):  # a row with no relation there is not cut
            left, right = array.parts[at], array.parts[at + 1]
            if left and right and (<Node> right[0]).role != RELATION:
                array.parts[at], array.parts[at + 1] = [], left + right
    elif edges:
        array, environment = array_of(rows, edges), "matrix"
    elif max(middles) - min(middles) < size:
        array, environment = array_of(rows, []), "gathered"
    else:
        array, environment = array_of(rows, [-INFINITY]), "aligned"
    array.latex = environment
    return array


def parse(list glyphs not None, list rules not None, sign_of):
    """The main line of a formula, from its glyph nodes in the order drawn and its rule nodes."""
    if len(glyphs) + len(rules) > MOST_NODES:
        raise UnparsedError("too many glyphs")
    cdef Node node, brace
    if any([node.text == "\ufffd" for node in glyphs]):
        raise UnparsedError("a glyph is unknown, and may be a bracket or a root")
    cdef list nodes = with_words(with_accents(with_whole_signs(glyphs, sign_of)))
    for brace in nodes if rules else ():
        if brace.role == BRACE:  # the rules between its tips are part of it
            rules = [
                node for node in rules
                if not (brace.x0 < node.middle < brace.x1 and brace.top < node.axis < brace.bottom)
            ]
    nodes = with_arrays(with_stacks(nodes + rules))
    cdef list rows = split_rows(nodes)
    return parse_line([lines_of(rows)], -1) if len(rows) > 1 else parse_line(nodes, 0)
