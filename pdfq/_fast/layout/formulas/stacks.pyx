# cython: boundscheck=True, nonecheck=True
"""Finds what stands over or under something else: accents, fractions, roots, bars, braces and limits.

The narrowest is taken first, so an inner structure is one node by the time that the one round it is looked at.
"""

from unicodedata import normalize

from libc.math cimport INFINITY

from pdfq._fast.layout.formulas.nodes cimport (
    ACCENT, BINARY, BRACE, DECORATED, FRACTION, GLYPH, LETTER, LIMITS, OPERATOR, RADICAL, RELATION, ROOT, RULE, WORD,
    Node, centre, centre_on, from_left, holding, is_delimiter, is_smaller, leading_node, left_of, right_of,
    room_bottom, room_top, without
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
cdef dict WIDE = {"hat": "widehat", "tilde": "widetilde", "bar": "overline", "vec": "overrightarrow"}


cdef inline float gap_to(Node node, Node other, int side) noexcept:
    return other.top - node.bottom if side == BELOW else node.top - other.bottom


cdef inline bint is_flat(Node node) noexcept:
    return node.kind == RULE or (node.kind == GLYPH and node.role == ACCENT)


cdef inline bint lies_within(Node node, Node bar) noexcept:
    """An accent is often narrower than what it stands for, and a rule never is."""
    if bar.kind != RULE:
        return bar.x0 - OVERHANG * node.size < node.middle < bar.x1 + OVERHANG * node.size
    cdef float slack = 0.5 if node.kind == RULE else OVERHANG * node.size
    return bar.x0 - slack < node.x0 and node.x1 < bar.x1 + slack


cdef list grown(Node seed, list candidates):
    """The candidates that make one line of a formula with `seed`."""
    cdef list members = [seed], rest
    cdef float top = room_top(seed), bottom = room_bottom(seed), overlap
    cdef Node node
    cdef Py_ssize_t before = 0
    while before < len(members):
        before, rest = len(members), []
        for node in candidates:
            overlap = min(bottom, room_bottom(node)) - max(top, room_top(node))
            if node is seed:
                continue
            if overlap > LEAST_OVERLAP * min(node.size, seed.size) or (
                is_flat(node) and top - (RULE_GAP if node.kind == RULE else BAR_GAP) * seed.size < node.bottom < bottom
            ):
                members.append(node)
                top, bottom = min(top, room_top(node)), max(bottom, room_bottom(node))
            else:
                rest.append(node)
        candidates = rest
    return members


cdef list beside(Node bar, list nodes, int side, float reach):
    """The line of nodes just above or below a bar, if it is within `reach` ems and no other rule is between."""
    cdef Node node, seed = None
    cdef list candidates = []
    cdef float wall = INFINITY, nearest = INFINITY, gap
    for node in nodes:
        if node is bar or (centre(node) - centre(bar)) * side <= 0:
            continue
        gap = gap_to(bar, node, side)
        if node.kind == RULE and node.x0 - 0.5 < bar.x0 and bar.x1 < node.x1 + 0.5:
            wall = min(wall, gap)
        if lies_within(node, bar):
            candidates.append(node)
            if not is_flat(node) and gap < nearest:
                seed, nearest = node, gap
    if seed is None or wall < nearest:
        return []
    candidates = grown(seed, candidates)
    return candidates if -BAR_GAP * seed.size < nearest < reach * max(seed.size, leading_node(candidates).size) else []


cdef float distance(Node bar, list members, int side) noexcept:
    cdef Node node
    cdef float gap = INFINITY
    for node in members:
        gap = min(gap, gap_to(bar, node, side))
    return gap


cdef bint is_centred(list members, Node bar, float size) noexcept:
    return abs(left_of(members) + right_of(members) - 2 * bar.middle) < 4 * OFF_CENTRE * size


cdef bint fills(list members, Node bar, float size) noexcept:
    return max(left_of(members) - bar.x0, bar.x1 - right_of(members)) < 0.3 * size


cdef bint is_on_axis(Node bar, list nodes, float size) noexcept:
    """Whether a bar is level with a sign beside it, as a fraction's is."""
    cdef Node node
    for node in nodes:
        if node.role in (RELATION, BINARY) and abs(node.axis - bar.axis) < 0.08 * size:
            if 0 < max(node.x0 - bar.x1, bar.x0 - node.x1) < 0.6 * size:
                return True
    return False


cdef Node decorated(Node mark, list members, str command):
    cdef Node node = holding(DECORATED, members + [mark], leading_node(members))
    node.parts, node.latex, node.text = [members], command, mark.text
    if mark.kind != RULE:
        node.x0, node.x1 = left_of(members), right_of(members)
        node.middle = (node.x0 + node.x1) / 2
    if len(members) == 1 and (<Node> members[0]).role in (RELATION, BINARY):
        node.role = (<Node> members[0]).role
    return node


cdef Node radical_of(Node bar, list nodes):
    cdef Node node
    for node in nodes:
        if node.role == RADICAL and max(abs(node.x1 - bar.x0), abs(node.top - bar.top)) < 0.25 * node.size:
            return node
    return None


cdef inline bint is_index_size(Node node, Node radical, list index) noexcept:
    """In the smallest type an index is as large as its root, and is told by reaching well into the radical sign."""
    return is_smaller(node, radical.size) or (not index and node.x1 > radical.x0 + 0.4 * (radical.x1 - radical.x0))


cdef tuple take_root(Node bar, Node radical, list nodes):
    cdef Node node
    cdef list radicand = [], index = []
    cdef float edge = radical.x0 + 0.1 * radical.size
    for node in reversed(from_left(nodes)):
        if node is bar or node is radical:
            continue
        if bar.x0 < node.middle < bar.x1 and bar.axis < centre(node) < radical.bottom:
            radicand.append(node)
        elif node.middle < bar.x0 and node.x1 > edge and node.kind != RULE and is_index_size(node, radical, index):
            if radical.top - 0.1 * radical.size < node.baseline < centre(radical) + 0.1 * radical.size and (
                (not index and node.first > radical.first)
                or are_drawn_in_turn([node], [radical], without(nodes, index))
            ):
                index.append(node)
                edge = min(edge, node.x0 - 0.1 * node.size)
    if not radicand:
        return None
    cdef list members = radicand + index + [bar, radical]
    node = holding(ROOT, members, leading_node(radicand))
    node.parts = [radicand, index]
    return node, members


cdef tuple take_bar(Node bar, list nodes):
    """A root, a fraction, or a line over or under something."""
    cdef Node radical = radical_of(bar, nodes), node
    if radical is not None:
        return take_root(bar, radical, nodes)
    cdef list above = beside(bar, nodes, ABOVE, FRACTION_GAP), below = beside(bar, nodes, BELOW, FRACTION_GAP)
    cdef Node upper = leading_node(above) if above else None, lower = leading_node(below) if below else None
    cdef bint is_over = below and fills(below, bar, lower.size) and distance(bar, below, BELOW) < BAR_GAP * lower.size
    cdef bint is_under = above and fills(above, bar, upper.size) and distance(bar, above, ABOVE) < BAR_GAP * upper.size
    if above and below and is_centred(above, bar, upper.size) and is_centred(below, bar, lower.size):
        # A line over or under something may have another row of the formula on its far side.
        if not (is_over or is_under) or are_drawn_in_turn(above, below, nodes) or is_on_axis(bar, nodes, lower.size):
            node = holding(FRACTION, above + below + [bar], upper if upper.size > lower.size else lower)
            node.parts = [above, below]
            centre_on(node, bar.axis)
            return node, above + below + [bar]
    if is_over and not (is_under and distance(bar, above, ABOVE) < distance(bar, below, BELOW)):
        return decorated(bar, below, "overline"), below + [bar]
    return (decorated(bar, above, "underline"), above + [bar]) if is_under else None


cdef bint are_drawn_in_turn(list earlier, list later, list nodes) except -1:
    cdef Node node
    cdef int last = max([node.last for node in earlier]), first = min([node.first for node in later if node.count])
    return last < first and not any([last < node.first < first for node in nodes])


cdef bint are_drawn_together(list some, list others, list nodes) except -1:
    return are_drawn_in_turn(some, others, nodes) or are_drawn_in_turn(others, some, nodes)


cdef tuple take_wide_mark(Node mark, list nodes):
    """A wide accent, a level brace, or an arrow over something."""
    cdef bint is_arrow = mark.role == RELATION
    cdef list members = beside(mark, nodes, ABOVE if mark.text == "⏟" else BELOW, BAR_GAP + 0.2 * (not is_arrow))
    if not members:
        return None
    if is_arrow and (is_smaller(leading_node(members), mark.size) or not are_drawn_together([mark], members, nodes)):
        return None
    cdef Node node = decorated(mark, members, ARROWS[mark.text] if is_arrow else WIDE.get(mark.latex, mark.latex))
    if mark.role == BRACE:
        node.role, node.x0, node.x1, node.middle = OPERATOR, mark.x0, mark.x1, mark.middle
    return node, members + [mark]


cdef list centred_line(Node base, list nodes, int side, float size):
    """The small nodes that are centred just above or below `base`."""
    cdef Node node, seed = None
    cdef list candidates = []
    cdef float gap, nearest = (LIMIT_GAP if base.role == OPERATOR else BAR_GAP + 0.1) * size, wall = INFINITY
    for node in nodes:
        gap = gap_to(base, node, side)
        if gap < -0.1 * size or gap > 2 * size or (centre(node) - centre(base)) * side <= 0:
            continue
        if node.kind == RULE or not (is_smaller(node, size) or (node.sizeless and is_delimiter(node))):
            if node.x0 < base.middle < node.x1:
                wall = min(wall, gap)
        else:
            candidates.append(node)
            if gap < nearest and node.x0 < base.middle + 0.4 * size and node.x1 > base.middle - 0.4 * size:
                seed, nearest = node, gap
    if seed is None or wall < nearest:
        return []
    cdef float slack = (0.35 if base.text in ("∫", "∬", "∭", "∮") else OFF_CENTRE) * size
    return centred_part(from_left(grown(seed, candidates)), base, nodes, slack, size)


cdef list centred_part(list line, Node base, list nodes, float slack, float size):
    """The widest stretch of a line that is centred on `base`. The limits of two sums may almost touch."""
    cdef list starts = [], ends = []
    cdef Node node
    cdef Py_ssize_t i, first, stop
    cdef float edge = -INFINITY, left = -INFINITY, right = INFINITY, x0, x1
    for node in nodes:
        if node is not base and node.role == OPERATOR and abs(node.axis - base.axis) < 0.1 * size:
            if node.middle < base.middle:
                left = max(left, node.middle)
            else:
                right = min(right, node.middle)
    for i in range(len(line)):
        node = line[i]
        if node.x0 - edge > 0.1 * size:
            if node.x0 - edge > 0.8 * size and node.x0 < base.middle:
                starts.clear()
            ends.append((i, edge))
            if node.x0 - edge > 0.8 * size and edge > base.middle:
                break
            starts.append((i, node.x0))
        edge = max(edge, node.x1)
    else:
        ends.append((len(line), edge))
    for first, x0 in starts:
        for stop, x1 in reversed(ends):
            if first < stop and left < x0 and x1 < right and abs(x0 + x1 - 2 * base.middle) < 2 * slack:
                return line[first:stop]
    return []


cdef list limit_of(Node base, list nodes, int side):
    """Of one line or more."""
    cdef list members = centred_line(base, nodes, side, base.size), more = members
    cdef Node reached
    while more and base.role == OPERATOR:
        reached = holding(LIMITS, members + [base], base)
        reached.middle = base.middle
        more = centred_line(reached, nodes, side, base.size)
        members = members + more
    return members


cdef Node word_before(Node word, list nodes):
    cdef Node node
    for node in nodes:
        if node.kind == WORD and abs(node.baseline - word.baseline) < 0.05 * word.size:
            if 0 < word.x0 - node.x1 < 0.4 * word.size:
                return node
    return None


cdef bint are_limits(list line, list bases, list nodes) except -1:
    """What is roughly centred on a sign, and drawn at another time, is from another row."""
    if not line:
        return False
    cdef float shift = (left_of(line) + right_of(line) - left_of(bases) - right_of(bases)) / 2
    cdef Node base = bases[0]
    return are_drawn_together(bases, line, nodes) or (base.role in (OPERATOR, LETTER) and abs(shift) < 0.1 * base.size)


cdef bint has_subscript(Node operator, list nodes) noexcept:
    """Its limits stand beside it then, as they do within a line of text."""
    cdef Node node
    for node in nodes:
        if abs(node.x0 - operator.x1) < 0.06 * operator.size and operator.axis < node.top < operator.bottom:
            if is_smaller(node, operator.size):
                return True
    return False


cdef tuple take_limits(Node base, list nodes):
    cdef list bases = [base], below = limit_of(base, nodes, BELOW)
    cdef list above = [] if base.kind == WORD else limit_of(base, nodes, ABOVE)
    cdef Node before = word_before(base, nodes) if base.kind == WORD and not below else None, both, node
    if before is not None:  # as in lim inf
        bases = [before, base]
        both = holding(WORD, bases, base)
        below = limit_of(both, nodes, BELOW)
    below = below if are_limits(below, bases, nodes) else []
    above = above if above and are_limits(above, bases, without(nodes, below)) else []
    if not (below or above) or (base.kind == GLYPH and base.role == OPERATOR and has_subscript(base, nodes)):
        return None
    node = holding(LIMITS, bases + below + above, base)
    node.parts, node.role, node.middle = [bases, below, above], base.role, base.middle
    return node, bases + below + above


cdef bint is_wide_mark(Node node) except -1:
    return node.kind == GLYPH and (node.role == ACCENT or node.role == BRACE or node.text in ARROWS)


cdef bint may_have_limits(Node node) except -1:
    return node.role in (OPERATOR, RELATION, BINARY) or (node.kind == WORD and len(node.text) > 1)


cdef list with_stacks(list nodes):
    cdef Node node
    cdef Py_ssize_t i
    # Of two bars with one width the lower comes first, as in a fraction whose denominator has a line over it.
    cdef list queue = sorted([
        (round(2 * (node.x1 - node.x0)), -node.axis, i, node) for i, node in enumerate(nodes)
        if node.kind == RULE or is_wide_mark(node) or may_have_limits(node)
    ])
    cdef set taken = set()
    for _, _, _, node in queue:
        if node in taken:
            continue
        found = take_bar(node, nodes) if node.kind == RULE else None
        found = take_wide_mark(node, nodes) if is_wide_mark(node) else found
        if found is not None:
            node, nodes = found[0], without(nodes, found[1]) + [found[0]]
            taken.update(found[1])
        if node.kind in (GLYPH, WORD, DECORATED) and may_have_limits(node) and (found := take_limits(node, nodes)):
            nodes = without(nodes, found[1]) + [found[0]]
            taken.update(found[1])
    return nodes


cdef Py_ssize_t glyph_under(Node accent, list nodes) noexcept:
    """Where the glyph under a narrow accent is, or -1."""
    cdef Py_ssize_t i, best = -1
    cdef Node node
    cdef float gap, cost, least = INFINITY
    for i in range(len(nodes)):
        node = <Node> nodes[i]
        gap = (node.top - accent.bottom) / node.size
        if is_flat(node) or not -0.3 < gap < 0.45 or is_smaller(node, 0.9 * accent.size):
            continue
        # An accent on a slanted letter is set to the right.
        cost = max(node.x0 + 0.05 * node.size - accent.middle, accent.middle - node.x1 - 0.05 * node.size) / node.size
        if cost < 0.25 and cost + abs(gap) / 4 < least:
            best, least = i, cost + abs(gap) / 4
    return best


cdef bint is_wide(Node accent) except -1:
    cdef bint may_stretch = accent.sign.is_maths and accent.latex in ("hat", "tilde")
    return accent.x1 - accent.x0 > (NARROWEST_STRETCHED if may_stretch else WIDEST_ACCENT) * accent.size


cdef list with_accents(list nodes):
    """The narrow ones, which belong to one glyph. The nodes stay in order."""
    cdef Node accent, base, node
    cdef Py_ssize_t i, at
    cdef list accents = [
        (-accent.bottom, i, accent) for i, accent in enumerate(nodes)
        if accent.role == ACCENT and not is_wide(accent)
    ]
    for _, _, accent in sorted(accents):
        at = glyph_under(accent, nodes)
        if at < 0:
            continue
        base = nodes[at]
        node = decorated(accent, [base], accent.latex)
        if base.role == LETTER and is_in_word(at, nodes):
            node.text = normalize("NFC", base.text + chr(combining_form(ord(accent.text)) or ord(accent.text)))
            node.kind, node.role, node.style, node.parts = GLYPH, LETTER, base.style, None
        nodes = [node if other is base else other for other in nodes if other is not accent]
    return nodes


cdef bint is_in_word(Py_ssize_t at, list nodes) except -1:
    cdef Node other, letter = nodes[at]
    return letter.style == "mathrm" and sum([
        other.role == LETTER and other.style == "mathrm" and abs(other.middle - letter.middle) < 1.5 * letter.size
        for other in nodes[max(0, at - 3):at + 4]
    ]) > 2
