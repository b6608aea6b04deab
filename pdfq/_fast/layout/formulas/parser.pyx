# cython: boundscheck=True, nonecheck=True
"""Parses the atoms of a formula from their places: whole signs, then stacks, then arrays, and last the scripts."""

from libc.math cimport INFINITY

from pdfq._fast.layout.formulas.arrays cimport array_of, column_edges, dividers_among, split_rows, with_arrays
from pdfq._fast.layout.formulas.assembly cimport with_whole_signs, with_words
from pdfq._fast.layout.formulas.atoms cimport (
    ACCENT, BRACE, DEEPEST, GLYPH, LIMITS, PIECE, PUNCTUATION, RELATION, RULE, SCRIPTS, UPRIGHT, Atom, centre,
    centre_on, from_left, holding, is_level_with, is_smaller, leading_atom, left_of, merged, right_of, script_gap,
    without
)
from pdfq._fast.layout.formulas.stacks cimport with_accents, with_stacks

cdef Py_ssize_t MOST_ATOMS = 3000  # a page of nothing but formula has about as many
cdef Py_ssize_t LONGEST_PRESCRIPT = 8
# In ems.
cdef float SECOND_SCRIPT_SIZE = 0.64
cdef float SCRIPT_GAP = 0.7  # within a script
cdef float ALIGNED = 0.1
cdef float WIDEST_UNDERSCORE = 0.6
cdef float FARTHEST_SCRIPT = 1.0  # above or below the ink of its base


class UnparsedError(Exception):
    """The glyphs stand in a way that no structure explains."""


cdef list parse_line(list atoms, int depth):
    """The atoms on the main line, from the left, each holding its scripts."""
    if not atoms:
        return atoms
    if depth > DEEPEST:
        raise UnparsedError("nested too deeply")
    cdef Atom atom, base = None
    if depth > 0 and len(atoms) > 1:  # what was taken into a part before its own turn came
        atoms = with_arrays(with_stacks(atoms) if has_rule(atoms) else atoms, [])
    cdef Atom leader = leading_atom(atoms)
    cdef list line = [], scripts = [], late = []
    for atom in from_left(atoms):
        if atom.kind == RULE or (atom.kind == GLYPH and atom.role in (PIECE, BRACE, ACCENT)):
            raise UnparsedError("a rule, a piece or an accent belongs to nothing")
        if not is_level_with(atom, leader) or (scripts and is_inner_script(atom, scripts[0], leader)):
            scripts.append(atom)
            continue
        if atom.role == PUNCTUATION and base is not None and not late and has_script_over(atom, base, atoms):
            late.append(atom)
            continue
        if scripts or late:
            attach_scripts(line, scripts, leader, depth)
            line += late
            scripts, late = [], []
        if base is not None and collide(base, atom):
            raise UnparsedError("two signs are in one place")
        parse_parts(atom, depth)
        line.append(atom)
        base = atom
    if scripts:
        attach_scripts(line, scripts, leader, depth)
    return line + late if late else line


cdef bint has_script_over(Atom comma, Atom base, list atoms) noexcept:
    """Authors tuck a comma in under the power of a tall bracket."""
    cdef Atom atom
    for atom in atoms if base.sizeless else ():
        if atom.x0 < comma.x1 and comma.x0 < atom.x1 and atom.bottom < comma.top - 0.5 * comma.size:
            return atom is not base
    return False


cdef bint has_rule(list atoms) noexcept:
    cdef Atom atom
    for atom in atoms:
        if atom.kind == RULE:
            return True
    return False


cdef bint is_inner_script(Atom atom, Atom script, Atom leader) noexcept:
    """Whether an atom belongs to a script, and is level with the main line only by chance."""
    if script.sizeless:
        return atom.size < SECOND_SCRIPT_SIZE * leader.size
    return is_smaller(atom, leader.size) and is_smaller(atom, script.size)


cdef bint collide(Atom before, Atom atom) noexcept:
    cdef float narrower = min(before.x1 - before.x0, atom.x1 - atom.x0)
    return before.x1 - atom.x0 > max(0.7 * narrower, 0.3 * atom.size) > 0 and narrower > 0 and before.kind != LIMITS


cdef int parse_parts(Atom atom, int depth) except -1:
    cdef Py_ssize_t i
    cdef list rows
    for i in range(len(atom.parts) if atom.parts is not None else 0):
        rows = split_rows(atom.parts[i]) if atom.kind == LIMITS and i and len(atom.parts[i]) > 1 else []
        atom.parts[i] = parse_line([array_of(rows, [])] if len(rows) > 1 else atom.parts[i], depth + 1)
    return 0


cdef bint is_raised(Atom script, Atom leader, list below, list above) noexcept:
    """A script's own scripts may cross the main line. They stay with the nearer of the two sides."""
    if below and above:
        lower, upper = <Atom> below[len(below) - 1], <Atom> above[len(above) - 1]
        if is_smaller(script, (<Atom> below[0]).size) and is_smaller(script, (<Atom> above[0]).size):
            return apart(script, upper) < apart(script, lower)
    elif (below or above) and is_smaller(script, (<Atom> (below or above)[0]).size):
        if script.x0 > (<Atom> (below or above)[0]).middle:
            return not below
    return script.axis < leader.axis


cdef inline float apart(Atom script, Atom before) noexcept:
    return abs(script.axis - before.axis) + max(script.x0 - before.x1 - 0.2 * script.size, <float> 0)


cdef inline bint is_full_size(Atom script, Atom leader) except -1:
    """A hyphen is often borrowed from the text round it."""
    return script.size > 0.97 * leader.size and not (script.sizeless or leader.sizeless or script.text == "-")


cdef int attach_scripts(list line, list scripts, Atom leader, int depth) except -1:
    """Give the last atom of `line` the scripts that follow it. Those that stand apart get an empty base."""
    cdef Atom script, base = line[len(line) - 1] if line else None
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


cdef bint starts_again(Atom script, bint raised, list below, list above, float edge, float size, int depth) noexcept:
    """Whether indices are staggered, as a tensor's are, or this one belongs to the next sign."""
    if script.x0 < edge - 0.05 * size:
        return False
    if script.x0 - edge > SCRIPT_GAP * size and (below or above):
        return True
    if not raised:
        return len(above) > 0 and (not below or left_of(above) >= right_of(below) - 0.05 * size)
    # The power of something that has a superscript already is higher, but no smaller.
    cdef Atom first = above[0] if above and depth == 0 else None
    return first is not None and not (
        first.sizeless or script.sizeless or is_smaller(script, first.size) or is_level_with(script, first)
    )


cdef int add_scripts(list line, Atom base, list below, list above, Atom leader, int depth) except -1:
    cdef list bases = [] if base is None else [line.pop()]
    cdef Atom part, host = leader if base is None else base
    cdef Atom atom = holding(SCRIPTS, bases + below + above, host)
    if base is not None:
        atom.role = base.role
    if (below and (<Atom> below[0]).top > host.bottom + FARTHEST_SCRIPT * host.size) or (
        above and (<Atom> above[0]).bottom < host.top - FARTHEST_SCRIPT * host.size
    ):
        raise UnparsedError("a script is far from its base")
    if base is None and (atom.count > LONGEST_PRESCRIPT or any([part.role == RELATION for part in below + above])):
        raise UnparsedError("a script has no base")
    atom.parts = [bases, parse_line(below, depth + 1), parse_line(above, depth + 1)]
    line.append(atom)
    return 0


cdef float shared_relation(list rows) except? -1:
    """The leftmost place at which the most rows have a relation, if at least half do."""
    cdef Atom atom, other
    cdef float best = INFINITY
    cdef Py_ssize_t count, most = max(1, (len(rows) - 1) // 2)
    cdef list relations = from_left([atom for row in rows for atom in row if atom.role == RELATION])
    for atom in relations:
        count = sum([abs(other.x0 - atom.x0) < ALIGNED * atom.size for other in relations])
        if count > most:
            best, most = atom.x0 - ALIGNED * atom.size, count
    return best


cdef Atom lines_of(list rows):
    """The lines of a formula that has no delimiter round them. `latex` names the environment."""
    cdef float relation = shared_relation(rows), size = leading_atom(rows[0]).size
    cdef list middles = [left_of(row) + right_of(row) for row in rows], edges = column_edges(rows)
    cdef Atom array
    cdef Py_ssize_t at
    cdef list left, right
    if relation != INFINITY:
        array, environment = array_of(rows, [relation]), "aligned"
        for at in range(0, len(array.parts), 2):  # a row with no relation there is not cut
            left, right = array.parts[at], array.parts[at + 1]
            if left and right and (<Atom> right[0]).role != RELATION:
                array.parts[at], array.parts[at + 1] = [], left + right
    elif edges:
        array, environment = array_of(rows, edges), "matrix"
    elif max(middles) - min(middles) < size:
        array, environment = array_of(rows, []), "gathered"
    else:
        array, environment = array_of(rows, [-INFINITY]), "aligned"
    array.latex = environment
    return array


cdef Atom as_bar(Atom upright, list atoms, sign_of):
    """Equation editors draw the bars of an absolute value as lines."""
    cdef Atom atom, bar = merged([upright], sign_of("|"))
    cdef float nearest = INFINITY
    for atom in atoms:
        if bar.top < atom.axis < bar.bottom and abs(atom.middle - bar.middle) < nearest and atom.kind != RULE:
            nearest, bar.size = abs(atom.middle - bar.middle), atom.size
    centre_on(bar, centre(bar))
    return bar


cdef Atom as_underscore(Atom rule, list atoms, sign_of):
    """TeX draws one as a rule. None if this is no such rule."""
    cdef Atom atom, underscore
    for atom in atoms if rule.kind == RULE else ():
        if abs(atom.baseline - rule.axis) < 0.1 * atom.size and abs(rule.x0 - atom.x1) < 0.2 * atom.size:
            if rule.x1 - rule.x0 < WIDEST_UNDERSCORE * atom.size:
                underscore = merged([rule], sign_of("_"))
                underscore.baseline, underscore.axis, underscore.size = atom.baseline, atom.axis, atom.size
                return underscore
    return None


def parse(list glyphs not None, list rules not None, sign_of):
    """The main line of a formula, from its glyph atoms in the order drawn and its level and upright rules."""
    if len(glyphs) + len(rules) > MOST_ATOMS:
        raise UnparsedError("too many glyphs")
    cdef Atom atom, brace
    cdef list atoms = with_whole_signs(glyphs, sign_of), dividers = []
    for brace in atoms:
        if brace.text == "\ufffd":
            raise UnparsedError("a glyph is unknown, and may be a bracket or a root")
        if brace.role == BRACE:  # the rules between its tips are part of it
            rules = [
                atom for atom in rules
                if not (brace.x0 < atom.middle < brace.x1 and brace.top < atom.axis < brace.bottom)
            ]
    atoms = with_words(with_accents(atoms))
    if rules:
        dividers = dividers_among(rules, atoms)
        atoms += [as_bar(atom, atoms, sign_of) if atom.kind == UPRIGHT else atom for atom in without(rules, dividers)]
    atoms = with_stacks(atoms)
    if has_rule(atoms):
        atoms = [as_underscore(atom, atoms, sign_of) or atom for atom in atoms]
    atoms = with_arrays(atoms, dividers)
    if dividers:
        raise UnparsedError("a rule in a matrix parts neither rows nor columns")
    cdef list rows = split_rows(atoms)
    return parse_line([lines_of(rows)], -1) if len(rows) > 1 else parse_line(atoms, 0)
