# cython: boundscheck=True, nonecheck=True
"""The parts of a formula."""

from operator import attrgetter

cimport cython
from libc.math cimport INFINITY

cdef object X0 = attrgetter("x0")
# In ems.
cdef float WIDEST_BINOMIAL = 12
cdef float TALLEST_BINOMIAL = 3.3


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

    def adrift(self):
        """The same, in a font whose signs are not set on their baseline."""
        cdef Sign sign = Sign(
            self.text, self.latex, self.role, self.style, self.is_maths, self.shortest_word, self.stretches,
            self.height, self.depth
        )
        sign.is_adrift = True
        return sign


@cython.final
@cython.no_gc
cdef class Atom:
    """A glyph, a rule, or a structure of them."""


cdef Atom holding(int kind, list members, Atom base):
    """An atom as large as its members, that stands on the line of `base`. The caller gives it its parts."""
    cdef Atom member, atom = Atom.__new__(Atom)
    atom.kind, atom.role, atom.text, atom.latex, atom.style = kind, SYMBOL, "", "", ""
    atom.baseline, atom.axis, atom.size, atom.sizeless = base.baseline, base.axis, base.size, base.sizeless
    atom.x0, atom.top, atom.x1, atom.bottom = INFINITY, INFINITY, -INFINITY, -INFINITY
    atom.first, atom.last = 2 ** 30, -1
    for member in members:
        atom.x0, atom.top = min(atom.x0, member.x0), min(atom.top, member.top)
        atom.x1, atom.bottom = max(atom.x1, member.x1), max(atom.bottom, member.bottom)
        if member.count:
            atom.first, atom.last = min(atom.first, member.first), max(atom.last, member.last)
            atom.count += member.count
    atom.middle = (atom.x0 + atom.x1) / 2
    return atom


cdef Atom merged(list members, Sign sign):
    """One glyph from the several that draw it."""
    cdef Atom atom = holding(GLYPH, members, members[0])
    respell(atom, sign)
    return atom


cdef void respell(Atom atom, Sign sign) noexcept:
    atom.sign, atom.role, atom.text, atom.latex, atom.style = sign, sign.role, sign.text, sign.latex, sign.style


cdef void centre_on(Atom atom, float axis) noexcept:
    atom.axis, atom.baseline, atom.sizeless = axis, axis + axis_height() * atom.size, True


cdef Atom leading_atom(list atoms):
    """One that stands on the main line: the first, unless that is a script before a larger sign."""
    cdef Atom atom, first = None, largest = None
    for atom in atoms:
        if atom.kind == RULE or atom.role == ACCENT:
            continue
        if first is None or atom.x0 < first.x0:
            first = atom
        if atom.sizeless:
            continue
        if largest is None or is_smaller(largest, atom.size):
            largest = atom
        elif atom.x0 < largest.x0 and not is_smaller(atom, largest.size):
            largest = atom
    if first is None:
        return atoms[0]
    if largest is None or (first.sizeless and not is_level_with(first, largest)):
        return first
    return largest


cdef list from_left(list atoms):
    cdef Py_ssize_t i
    for i in range(1, len(atoms)):
        if (<Atom> atoms[i]).x0 < (<Atom> atoms[i - 1]).x0:
            return sorted(atoms, key=X0)
    return atoms


cdef list without(list atoms, list members):
    cdef Atom atom
    for atom in members:
        atom.is_leaving = True
    cdef list rest = [atom for atom in atoms if not atom.is_leaving]
    for atom in members:
        atom.is_leaving = False
    return rest


cdef float left_of(list atoms) noexcept:
    cdef Atom atom
    cdef float edge = INFINITY
    for atom in atoms:
        edge = min(edge, atom.x0)
    return edge


cdef float right_of(list atoms) noexcept:
    cdef Atom atom
    cdef float edge = -INFINITY
    for atom in atoms:
        edge = max(edge, atom.x1)
    return edge


cdef bint is_line(list atoms, float size) noexcept:
    """Whether some atoms can be a row of a formula of this size, as a script that has lost its base cannot."""
    cdef Atom atom
    for atom in atoms:
        if atom.kind in (FRACTION, ARRAY) or not (is_smaller(atom, size) or is_delimiter(atom)):
            return True
    return False


cdef bint is_binomial(Atom array, float leading) except -1:
    """A matrix of two rows and one column looks much the same, but its rows are as far apart as lines of text."""
    if array.columns != 1 or len(array.parts) != 2 or array.opener is None or array.closer is None or array.dividers:
        return False
    if array.x1 - array.x0 > WIDEST_BINOMIAL * array.size or array.bottom - array.top > TALLEST_BINOMIAL * array.size:
        return False
    cdef float distance = (<Atom> array.parts[1][0]).axis - (<Atom> array.parts[0][0]).axis
    return array.opener.text + array.closer.text == "()" and abs(distance - leading) > 0.04 * array.size
