# cython: boundscheck=True, nonecheck=True
"""The parts of a formula."""

from operator import attrgetter

cimport cython
from libc.math cimport INFINITY

cdef object X0 = attrgetter("x0")


@cython.final
@cython.no_gc
cdef class Sign:
    """What a character in some typeface is to a formula."""

    def __init__(
        self, str text not None, str latex not None, int role, str style not None = "", bint is_maths=True,
        int shortest_word=0, bint stretches=False, float height=0.68, float depth=0
    ):
        self.text, self.latex, self.role, self.style, self.is_maths = text, latex, role, style, is_maths
        self.shortest_word, self.stretches, self.height, self.depth = shortest_word, stretches, height, depth


@cython.final
@cython.no_gc
cdef class Node:
    """A glyph, a rule, or a structure of them."""


cdef Node holding(int kind, list members, Node base):
    """A node as large as its members, that stands on the line of `base`. The caller gives it its parts."""
    cdef Node member, node = Node.__new__(Node)
    node.kind, node.role, node.text, node.latex, node.style = kind, SYMBOL, "", "", ""
    node.baseline, node.axis, node.size, node.sizeless = base.baseline, base.axis, base.size, base.sizeless
    node.x0, node.top, node.x1, node.bottom = INFINITY, INFINITY, -INFINITY, -INFINITY
    node.first, node.last = 2 ** 30, -1
    for member in members:
        node.x0, node.top = min(node.x0, member.x0), min(node.top, member.top)
        node.x1, node.bottom = max(node.x1, member.x1), max(node.bottom, member.bottom)
        if member.count:
            node.first, node.last = min(node.first, member.first), max(node.last, member.last)
            node.count += member.count
    node.middle = (node.x0 + node.x1) / 2
    return node


cdef Node merged(list members, Sign sign):
    """One glyph from the several that draw it."""
    cdef Node node = holding(GLYPH, members, members[0])
    node.sign, node.role, node.text, node.latex, node.style = sign, sign.role, sign.text, sign.latex, sign.style
    return node


cdef void centre_on(Node node, float axis) noexcept:
    node.axis, node.baseline, node.sizeless = axis, axis + axis_height() * node.size, True


cdef Node leading_node(list nodes):
    """One that stands on the main line: the first, unless that is a script before a larger sign."""
    cdef Node node, first = None, largest = None
    for node in nodes:
        if node.kind == RULE or node.role == ACCENT:
            continue
        if first is None or node.x0 < first.x0:
            first = node
        if node.sizeless:
            continue
        if largest is None or is_smaller(largest, node.size):
            largest = node
        elif node.x0 < largest.x0 and not is_smaller(node, largest.size):
            largest = node
    if first is None:
        return nodes[0]
    if largest is None or (first.sizeless and not is_level_with(first, largest)):
        return first
    return largest


cdef list from_left(list nodes):
    cdef Py_ssize_t i
    for i in range(1, len(nodes)):
        if (<Node> nodes[i]).x0 < (<Node> nodes[i - 1]).x0:
            return sorted(nodes, key=X0)
    return nodes


cdef list without(list nodes, list members):
    cdef set taken = set(members)
    return [node for node in nodes if node not in taken]


cdef float left_of(list nodes) noexcept:
    cdef Node node
    cdef float edge = INFINITY
    for node in nodes:
        edge = min(edge, node.x0)
    return edge


cdef float right_of(list nodes) noexcept:
    cdef Node node
    cdef float edge = -INFINITY
    for node in nodes:
        edge = max(edge, node.x1)
    return edge


cdef bint is_binomial(Node array, float leading) except -1:
    """A matrix of two rows and one column looks much the same, but its rows are as far apart as lines of text."""
    if array.columns != 1 or len(array.parts) != 2 or array.opener is None or array.closer is None:
        return False
    cdef float distance = (<Node> array.parts[1][0]).axis - (<Node> array.parts[0][0]).axis
    return array.opener.text + array.closer.text == "()" and abs(distance - leading) > 0.04 * array.size
