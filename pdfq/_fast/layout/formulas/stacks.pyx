# cython: boundscheck=True, nonecheck=True
"""Finds what stands over or under something else: accents, fractions, roots, bars, braces and limits.

The narrowest is taken first, so an inner structure is one atom by the time that the one round it is looked at.
"""

from unicodedata import normalize

from pdfq.lexicon import FUNCTIONS_WITH_LIMITS

from libc.math cimport INFINITY

from pdfq._fast.layout.formulas.atoms cimport (
    ACCENT, BINARY, BRACE, CLOSER, DECORATED, FRACTION, GLYPH, LETTER, LIMITS, OPENER, OPERATOR, PUNCTUATION, RADICAL,
    RELATION, ROOT, RULE, WORD, Atom, centre, centre_on, from_left, holding, is_delimiter, is_smaller, leading_atom,
    left_of, right_of, room_bottom, room_top, without
)
from pdfq._fast.layout.characters cimport combining_form

cdef enum:
    ABOVE = -1
    BELOW = 1

# In ems.
cdef float OVERHANG = 0.1  # by which a glyph may stick out from under its bar
cdef float FRACTION_GAP = 0.85
cdef float BAR_GAP = 0.3  # between a bar or an accent and the ink that it belongs to
cdef float RULE_GAP = 0.2  # a rule that is further above a line is rather a fraction's bar
cdef float LIMIT_GAP = 0.55
cdef float OFF_CENTRE = 0.17
cdef float WIDEST_ACCENT = 0.8  # of those for one letter
cdef float NARROWEST_STRETCHED = 0.53
cdef float LEAST_OVERLAP = 0.33  # of a script with the line that it belongs to

cdef dict ARROWS = {"→": "overrightarrow", "⟶": "overrightarrow", "←": "overleftarrow", "⟵": "overleftarrow",
                    "⟷": "overleftrightarrow"}
cdef tuple INTEGRALS = ("∫", "∬", "∭", "∮")
cdef tuple TWO_WORDS = ("liminf", "limsup", "argmin", "argmax", "esssup", "essinf", "injlim", "projlim")
cdef set NAMES_WITH_LIMITS = {*FUNCTIONS_WITH_LIMITS, *TWO_WORDS}
cdef dict WIDE = {"hat": "widehat", "tilde": "widetilde", "bar": "overline", "vec": "overrightarrow"}


cdef inline float gap_to(Atom atom, Atom other, int side) noexcept:
    return other.top - atom.bottom if side == BELOW else atom.top - other.bottom


cdef inline bint is_flat(Atom atom) noexcept:
    return atom.kind == RULE or (atom.kind == GLYPH and atom.role == ACCENT)


cdef inline bint lies_within(Atom atom, Atom bar) noexcept:
    """An accent is often narrower than what it stands for, and a rule never is."""
    cdef float slack
    if bar.kind != RULE:
        slack = -OVERHANG * atom.size if atom.role in (PUNCTUATION, OPENER, CLOSER) else OVERHANG * atom.size
        return bar.x0 - slack < atom.middle < bar.x1 + slack
    slack = 0.5 if atom.kind == RULE else OVERHANG * atom.size
    return bar.x0 - slack < atom.x0 and atom.x1 < bar.x1 + slack


cdef list grown(Atom seed, list candidates):
    """The candidates that make one line of a formula with `seed`."""
    cdef list members = [seed], rest
    cdef float top = room_top(seed), bottom = room_bottom(seed), overlap
    cdef Atom atom
    cdef Py_ssize_t before = 0
    while before < len(members):
        before, rest = len(members), []
        for atom in candidates:
            overlap = min(bottom, room_bottom(atom)) - max(top, room_top(atom))
            if atom is seed:
                continue
            if overlap > LEAST_OVERLAP * min(atom.size, seed.size) or (
                is_flat(atom) and top - (RULE_GAP if atom.kind == RULE else BAR_GAP) * seed.size < atom.bottom < bottom
            ):
                members.append(atom)
                top, bottom = min(top, room_top(atom)), max(bottom, room_bottom(atom))
            else:
                rest.append(atom)
        candidates = rest
    return members


cdef list beside(Atom bar, list atoms, int side, float reach):
    """The line of atoms just above or below a bar, if it is within `reach` ems and no other rule is between."""
    cdef Atom atom, seed = None
    cdef list candidates = []
    cdef float wall = INFINITY, nearest = INFINITY, gap
    for atom in atoms:
        if atom is bar or (centre(atom) - centre(bar)) * side <= 0:
            continue
        gap = gap_to(bar, atom, side)
        if atom.kind == RULE and atom.x0 - 0.5 < bar.x0 and bar.x1 < atom.x1 + 0.5:
            wall = min(wall, gap)
        if lies_within(atom, bar):
            candidates.append(atom)
            if not is_flat(atom) and gap < nearest:
                seed, nearest = atom, gap
    if seed is None or wall < nearest:
        return []
    candidates = grown(seed, candidates)
    return candidates if -BAR_GAP * seed.size < nearest < reach * max(seed.size, leading_atom(candidates).size) else []


cdef float distance(Atom bar, list members, int side) noexcept:
    cdef Atom atom
    cdef float gap = INFINITY
    for atom in members:
        gap = min(gap, gap_to(bar, atom, side))
    return gap


cdef bint is_centred(list members, Atom bar, float size) noexcept:
    return abs(left_of(members) + right_of(members) - 2 * bar.middle) < 4 * OFF_CENTRE * size


cdef bint fills(list members, Atom bar, float size) noexcept:
    return max(left_of(members) - bar.x0, bar.x1 - right_of(members)) < 0.3 * size


cdef float misfit(Atom bar, list members, int side) noexcept:
    """A line is as wide as what it is drawn over or under, and close to it."""
    return distance(bar, members, side) + 2 * (abs(left_of(members) - bar.x0) + abs(right_of(members) - bar.x1))


cdef bint are_flush(list above, list below, Atom bar, float size) noexcept:
    """LibreOffice sets a fraction's two parts flush left in a formula that is."""
    return max(left_of(above), left_of(below)) - bar.x0 < 0.3 * size and (
        fills(above, bar, size) or fills(below, bar, size)
    )


cdef bint is_on_axis(Atom bar, list atoms, float size) noexcept:
    """Whether a bar is level with a sign beside it, as a fraction's is."""
    cdef Atom atom
    for atom in atoms:
        if atom.role in (RELATION, BINARY) and abs(atom.axis - bar.axis) < 0.08 * size:
            if 0 < max(atom.x0 - bar.x1, bar.x0 - atom.x1) < 0.6 * size:
                return True
    return False


cdef Atom decorated(Atom mark, list members, str command):
    cdef Atom atom = holding(DECORATED, members + [mark], leading_atom(members))
    atom.parts, atom.latex, atom.text = [members], command, mark.text
    if mark.kind != RULE:
        atom.x0, atom.x1 = left_of(members), right_of(members)
        atom.middle = (atom.x0 + atom.x1) / 2
    if len(members) == 1 and (<Atom> members[0]).role in (RELATION, BINARY):
        atom.role = (<Atom> members[0]).role
    return atom


cdef Atom radical_of(Atom bar, list atoms):
    cdef Atom atom
    for atom in atoms:
        if atom.role == RADICAL and max(abs(atom.x1 - bar.x0), abs(atom.top - bar.top)) < 0.25 * atom.size:
            return atom
    return None


cdef inline bint is_index_size(Atom atom, Atom radical, list index) noexcept:
    """In the smallest type an index is as large as its root, and is told by reaching well into the radical sign."""
    return is_smaller(atom, radical.size) or (not index and atom.x1 > radical.x0 + 0.4 * (radical.x1 - radical.x0))


cdef tuple take_root(Atom bar, Atom radical, list atoms):
    cdef Atom atom
    cdef list radicand = [], index = []
    cdef float edge = radical.x0 + 0.1 * radical.size
    for atom in reversed(from_left(atoms)):
        if atom is bar or atom is radical:
            continue
        if bar.x0 < atom.middle < bar.x1 and bar.axis < centre(atom) < radical.bottom:
            radicand.append(atom)
        elif atom.middle < bar.x0 and atom.x1 > edge and atom.kind != RULE and is_index_size(atom, radical, index):
            if radical.top - 0.1 * radical.size < atom.baseline < centre(radical) + 0.1 * radical.size and (
                (not index and atom.first > radical.first)
                or are_drawn_in_turn([atom], [radical], without(atoms, index))
            ):
                index.append(atom)
                edge = min(edge, atom.x0 - 0.1 * atom.size)
    if not radicand:
        return None
    cdef list members = radicand + index + [bar, radical]
    atom = holding(ROOT, members, leading_atom(radicand))
    atom.parts = [radicand, index]
    return atom, members


cdef tuple take_bar(Atom bar, list atoms):
    """A root, a fraction, or a line over or under something."""
    cdef Atom radical = radical_of(bar, atoms), atom
    if radical is not None:
        return take_root(bar, radical, atoms)
    cdef list above = beside(bar, atoms, ABOVE, FRACTION_GAP), below = beside(bar, atoms, BELOW, FRACTION_GAP)
    cdef Atom upper = leading_atom(above) if above else None, lower = leading_atom(below) if below else None
    cdef bint is_over = below and fills(below, bar, lower.size) and distance(bar, below, BELOW) < BAR_GAP * lower.size
    cdef bint is_under = above and fills(above, bar, upper.size) and distance(bar, above, ABOVE) < BAR_GAP * upper.size
    if above and below and (
        (is_centred(above, bar, upper.size) and is_centred(below, bar, lower.size))
        or (are_flush(above, below, bar, lower.size) and are_drawn_in_turn(above, below, atoms))
    ):
        # A line over or under something may have another row of the formula on its far side.
        if not (is_over or is_under) or are_drawn_in_turn(above, below, atoms) or is_on_axis(bar, atoms, lower.size):
            atom = holding(FRACTION, above + below + [bar], upper if upper.size > lower.size else lower)
            atom.parts = [above, below]
            centre_on(atom, bar.axis)
            return atom, above + below + [bar]
    if bar.count:  # hyphens only ever draw a fraction's bar
        return None
    if is_over and not (is_under and misfit(bar, above, ABOVE) < misfit(bar, below, BELOW)):
        return decorated(bar, below, "overline"), below + [bar]
    return (decorated(bar, above, "underline"), above + [bar]) if is_under else None


cdef bint are_drawn_in_turn(list earlier, list later, list atoms) except -1:
    cdef Atom atom
    cdef int last = -1, first = 2 ** 30
    for atom in earlier:
        last = max(last, atom.last)
    for atom in later:
        first = min(first, atom.first) if atom.count else first
    for atom in atoms:
        if last < atom.first < first and atom.kind != RULE:
            return False
    return last < first


cdef bint are_drawn_together(list some, list others, list atoms) except -1:
    return are_drawn_in_turn(some, others, atoms) or are_drawn_in_turn(others, some, atoms)


cdef tuple take_wide_mark(Atom mark, list atoms):
    """A wide accent, a level brace, or an arrow over something."""
    cdef bint is_arrow = mark.role == RELATION
    cdef list members = beside(mark, atoms, ABOVE if mark.text == "⏟" else BELOW, BAR_GAP + 0.2 * (not is_arrow))
    if not members:
        return None
    if is_arrow and (is_smaller(leading_atom(members), mark.size) or not are_drawn_together([mark], members, atoms)):
        return None
    cdef Atom atom = decorated(mark, members, ARROWS[mark.text] if is_arrow else WIDE.get(mark.latex, mark.latex))
    if mark.text == "→" and atom.count == 2:
        atom.latex = "vec"
    if mark.role == BRACE:
        atom.role, atom.x0, atom.x1, atom.middle = OPERATOR, mark.x0, mark.x1, mark.middle
    return atom, members + [mark]


cdef list centred_line(Atom base, list atoms, int side, float size):
    """The small atoms that are centred just above or below `base`."""
    cdef Atom atom, seed = None
    cdef list candidates = []
    cdef float gap, nearest = (LIMIT_GAP if base.role in (OPERATOR, LETTER) else BAR_GAP + 0.1) * size, wall = INFINITY
    for atom in atoms:
        gap = gap_to(base, atom, side)
        if gap < -0.1 * size or gap > 2 * size or (centre(atom) - centre(base)) * side <= 0:
            continue
        if atom.kind == RULE or not (is_smaller(atom, size) or (atom.sizeless and is_delimiter(atom))):
            if atom.x0 < base.middle < atom.x1:
                wall = min(wall, gap)
        else:
            candidates.append(atom)
            if gap < nearest and atom.x0 < base.middle + 0.4 * size and atom.x1 > base.middle - 0.4 * size:
                seed, nearest = atom, gap
    if seed is None or wall < nearest:
        return []
    cdef float slack = (0.35 if base.text in INTEGRALS else OFF_CENTRE) * size
    return centred_part(from_left(grown(seed, candidates)), base, atoms, slack, size)


cdef list centred_part(list line, Atom base, list atoms, float slack, float size):
    """The widest stretch of a line that is centred on `base`. The limits of two sums may almost touch."""
    cdef list starts = [], ends = []
    cdef Atom atom
    cdef Py_ssize_t i, first, stop
    cdef float edge = -INFINITY, left = -INFINITY, right = INFINITY, x0, x1
    for atom in atoms:
        if atom.middle != base.middle and atom.role == OPERATOR and abs(atom.axis - base.axis) < 0.1 * size:
            if atom.middle < base.middle:
                left = max(left, atom.middle)
            else:
                right = min(right, atom.middle)
    for i in range(len(line)):
        atom = line[i]
        if atom.x0 - edge > 0.1 * size:
            if atom.x0 - edge > 0.8 * size and atom.x0 < base.middle:
                starts.clear()
            ends.append((i, edge))
            if atom.x0 - edge > 0.8 * size and edge > base.middle:
                break
            starts.append((i, atom.x0))
        edge = max(edge, atom.x1)
    else:
        ends.append((len(line), edge))
    for first, x0 in starts:
        for stop, x1 in reversed(ends):
            if first < stop and left < x0 and x1 < right and abs(x0 + x1 - 2 * base.middle) < 2 * slack:
                return line[first:stop]
    return []


cdef list limit_of(Atom base, list atoms, int side):
    """Of one line or more."""
    cdef list members = centred_line(base, atoms, side, base.size), more = members
    cdef Atom reached
    while more and base.role == OPERATOR:
        reached = holding(LIMITS, members + [base], base)
        reached.middle = base.middle
        more = centred_line(reached, without(atoms, members), side, base.size)
        if more and not are_drawn_together(members, more, without(atoms, [base])):
            break  # it is the limit of an operator in the next row
        members = members + more
    return members


cdef Atom word_before(Atom word, list atoms):
    cdef Atom atom
    for atom in atoms:
        if atom.kind == WORD and abs(atom.baseline - word.baseline) < 0.05 * word.size:
            if 0 < word.x0 - atom.x1 < 0.4 * word.size:
                return atom
    return None


cdef bint are_limits(list line, list bases, list atoms) except -1:
    """What is roughly centred on a sign, and drawn at another time, is from another row."""
    if not line:
        return False
    cdef float shift = (left_of(line) + right_of(line) - left_of(bases) - right_of(bases)) / 2
    cdef Atom base = bases[0]
    cdef bint takes_limits = base.role == OPERATOR or len(bases) > 1 or base.text in NAMES_WITH_LIMITS
    return are_drawn_together(bases, line, atoms) or (takes_limits and abs(shift) < 0.1 * base.size)


cdef bint has_subscript(Atom operator, list atoms) noexcept:
    """Its limits stand beside it then, as they do within a line of text."""
    cdef Atom atom
    for atom in atoms:
        if abs(atom.x0 - operator.x1) < 0.06 * operator.size and operator.axis < atom.top < operator.bottom:
            if is_smaller(atom, operator.size):
                return True
    return False


cdef bint has_superscript(Atom operator, list atoms) noexcept:
    """An integral's subscript may be tucked so far under it that only this shows it to be no limit."""
    cdef Atom atom
    for atom in atoms:
        if abs(atom.x0 - operator.x1) < 0.2 * operator.size and is_smaller(atom, operator.size):
            if operator.top - 0.2 * operator.size < atom.bottom < operator.axis:
                return True
    return False


cdef tuple take_limits(Atom base, list atoms):
    cdef list bases = [base], below = limit_of(base, atoms, BELOW)
    cdef list above = [] if base.kind == WORD else limit_of(base, atoms, ABOVE)
    cdef Atom before = word_before(base, atoms) if base.kind == WORD and not below else None, both, atom
    if before is not None and before.text + base.text in TWO_WORDS:
        bases = [before, base]
        both = holding(WORD, bases, base)
        below = limit_of(both, atoms, BELOW)
    below = below if are_limits(below, bases, atoms) else []
    above = above if above and are_limits(above, bases, without(atoms, below)) else []
    if not (below or above) or (base.kind == GLYPH and base.role == OPERATOR and has_subscript(base, atoms)):
        return None
    if not above and base.text in INTEGRALS and has_superscript(base, atoms):
        return None
    atom = holding(LIMITS, bases + below + above, base)
    atom.parts, atom.role, atom.middle = [bases, below, above], base.role, base.middle
    return atom, bases + below + above


cdef bint is_wide_mark(Atom atom) except -1:
    return atom.kind == GLYPH and (atom.role == ACCENT or atom.role == BRACE or atom.text in ARROWS)


cdef bint may_have_limits(Atom atom) except -1:
    return atom.role in (OPERATOR, RELATION, BINARY) or (atom.kind == WORD and len(atom.text) > 1)


cdef int width_in_turn(Atom atom) except -1:
    """In half points. A plain arrow is for one letter, though it may be wider than a fraction round that."""
    return 0 if atom.role == RELATION and atom.text == "→" else <int> (2 * max(atom.x1 - atom.x0, <float> 0) + 0.5)


cdef list with_stacks(list atoms):
    cdef Atom atom
    cdef Py_ssize_t i
    # Of two bars with one width the lower comes first, as in a fraction whose denominator has a line over it.
    cdef list queue = sorted([
        (width_in_turn(atom), -atom.axis, i, atom) for i, atom in enumerate(atoms)
        if atom.kind == RULE or is_wide_mark(atom) or may_have_limits(atom)
    ])
    cdef set taken = set()
    for _, _, _, atom in queue:
        if atom in taken:
            continue
        found = take_bar(atom, atoms) if atom.kind == RULE else None
        found = take_wide_mark(atom, atoms) if is_wide_mark(atom) else found
        if found is not None:
            atom, atoms = found[0], without(atoms, found[1]) + [found[0]]
            taken.update(found[1])
        if atom.kind in (GLYPH, WORD, DECORATED) and may_have_limits(atom) and (found := take_limits(atom, atoms)):
            atoms = without(atoms, found[1]) + [found[0]]
            taken.update(found[1])
    return atoms


cdef Py_ssize_t glyph_under(Atom accent, list atoms) noexcept:
    """Where the glyph under a narrow accent is, or -1."""
    cdef Py_ssize_t i, best = -1
    cdef Atom atom
    cdef float gap, cost, least = INFINITY
    for i in range(len(atoms)):
        atom = <Atom> atoms[i]
        gap = (atom.top - accent.bottom) / atom.size
        if is_flat(atom) or not -0.3 < gap < 0.45 or is_smaller(atom, 0.9 * accent.size):
            continue
        # An accent on a slanted letter is set to the right.
        cost = max(atom.x0 + 0.05 * atom.size - accent.middle, accent.middle - atom.x1 - 0.05 * atom.size) / atom.size
        if cost < 0.25 and cost + abs(gap) / 4 < least:
            best, least = i, cost + abs(gap) / 4
    return best


cdef bint is_wide(Atom accent) except -1:
    cdef bint may_stretch = accent.sign.is_maths and accent.latex in ("hat", "tilde")
    if accent.latex.startswith("wide"):
        return True
    return accent.x1 - accent.x0 > (NARROWEST_STRETCHED if may_stretch else WIDEST_ACCENT) * accent.size


cdef list with_accents(list atoms):
    """The narrow ones, which belong to one glyph. The atoms stay in order."""
    cdef Atom accent, base, atom
    cdef Py_ssize_t i, at
    cdef list accents = [
        (-accent.bottom, i, accent) for i, accent in enumerate(atoms)
        if accent.role == ACCENT and not is_wide(accent)
    ]
    for _, _, accent in sorted(accents):
        at = glyph_under(accent, atoms)
        if at < 0:
            continue
        base = atoms[at]
        atom = decorated(accent, [base], accent.latex)
        if base.role == LETTER and is_in_word(at, atoms):
            atom.text = normalize("NFC", base.text + chr(combining_form(ord(accent.text)) or ord(accent.text)))
            atom.kind, atom.role, atom.style, atom.parts = GLYPH, LETTER, base.style, None
        atoms = [atom if other is base else other for other in atoms if other is not accent]
    return atoms


cdef bint is_in_word(Py_ssize_t at, list atoms) except -1:
    cdef Atom other, letter = atoms[at]
    return letter.style == "mathrm" and sum([
        other.role == LETTER and other.style == "mathrm" and abs(other.middle - letter.middle) < 1.5 * letter.size
        for other in atoms[max(0, at - 3):at + 4]
    ]) > 2
