# cython: boundscheck=True, nonecheck=True
"""Finds rows and columns: matrices, cases, binomials, and the lines of a long formula."""

from operator import attrgetter

from libc.math cimport INFINITY

from pdfq._fast.layout.formulas.atoms cimport (
    ARRAY, BAR, CLOSER, FRACTION, OPENER, PUNCTUATION, RELATION, RULE, UPRIGHT, WORD, Atom, centre, centre_on,
    from_left, holding, is_delimiter, is_line, is_smaller, leading_atom, left_of, right_of, room_bottom, room_top,
    script_gap, without
)

cdef object AXIS = attrgetter("axis")
# In ems.
cdef float ROW_DISTANCE = 0.75
cdef float COLUMN_GAP = 0.65
cdef float SMALL_COLUMN_GAP = 0.36  # in a matrix that is set in script size
cdef float CELL_MARGIN = 0.3  # by which a rule between rows is longer than they are, at least
cdef float SHORTFALL = 0.4  # by which a delimiter may be shorter than what it holds, at each end


cdef float text_size(list atoms) noexcept:
    cdef Atom atom
    cdef float size = 0, of_any = 0
    for atom in atoms:
        of_any = max(of_any, atom.size)
        if not atom.sizeless or atom.kind == FRACTION:
            size = max(size, atom.size)
    return size or of_any


cdef Py_ssize_t row_at(float axis, list axes, float slack) except -2:
    cdef Py_ssize_t i, best = -1
    for i in range(len(axes)):
        if abs(<float> axes[i] - axis) < slack:
            best, slack = i, abs(<float> axes[i] - axis)
    return best


cdef Py_ssize_t row_of_base(Atom script, list rows, float size) except -2:
    """The row of the atom that a script stands against."""
    cdef Py_ssize_t i, best = -1
    cdef Atom atom
    cdef float overlap, most = 0 if script.kind == FRACTION else -0.5 * size
    for i in range(len(rows)):
        for atom in <list> rows[i]:
            if atom.x0 < script.x0 < atom.x1 + script_gap(atom) * size:
                overlap = min(room_bottom(atom), room_bottom(script)) - max(room_top(atom), room_top(script))
                if overlap > most:
                    best, most = i, overlap
    return best


cdef bint is_one_row(list atoms) noexcept:
    """A short cut for most formulas."""
    cdef Atom atom
    cdef float top = INFINITY, bottom = -INFINITY
    for atom in atoms:
        top, bottom = min(top, atom.axis), max(bottom, atom.axis)
    return 0 <= bottom - top < ROW_DISTANCE * text_size(atoms)


cdef list split_rows(list atoms):
    """From the top down."""
    if is_one_row(atoms):
        return [from_left(atoms)]
    cdef float size = text_size(atoms)
    cdef Atom atom
    cdef list rows = [], axes = [], small = []
    cdef Py_ssize_t at
    for atom in sorted(atoms, key=AXIS):
        if is_smaller(atom, size) or atom.kind == RULE:
            small.append(atom)
        elif rows and atom.axis - <float> axes[len(axes) - 1] < ROW_DISTANCE * size:
            (<list> rows[len(rows) - 1]).append(atom)
        else:
            rows.append([atom])
            axes.append(atom.axis)
    for atom in from_left(small):
        at = row_at(atom.axis, axes, 0.1 * size if len(rows) > 1 else 0.6 * size)
        if at < 0:
            at = row_of_base(atom, rows, size)
        if at < 0:
            at = row_at(atom.axis, axes, ROW_DISTANCE * size)
        if at < 0:
            at = len(rows)
            rows.append([])
            axes.append(atom.axis)
        (<list> rows[at]).append(atom)
    return [from_left(rows[at]) for at in sorted(range(len(rows)), key=axes.__getitem__)]


cdef list gaps_across(list rows, float least):
    """The middles of the gaps that run through every row."""
    cdef list atoms = from_left([atom for row in rows for atom in row]), edges = []
    cdef Atom atom
    cdef float edge = INFINITY, size = text_size(atoms)
    for atom in atoms:
        if atom.x0 - edge > least * size:
            edges.append((atom.x0 + edge) / 2)
        edge = atom.x1 if edge == INFINITY else max(edge, atom.x1)
    return edges


cdef list column_edges(list rows):
    return gaps_across(rows, COLUMN_GAP)


cdef Atom array_of(list rows, list edges):
    """The rows, cut into cells at `edges`."""
    cdef list members = [atom for row in rows for atom in row], cells
    cdef Atom atom, array = holding(ARRAY, members, members[0])
    cdef Py_ssize_t column
    array.parts, array.columns, array.size = [], len(edges) + 1, text_size(members)
    for row in rows:
        cells, column = [[] for _ in range(array.columns)], 0
        for atom in row:
            while column < len(edges) and atom.x0 > <float> edges[column]:
                column += 1
            (<list> cells[column]).append(atom)
        array.parts += cells
    centre_on(array, centre(array))
    return array


cdef Atom next_alike(Atom delimiter, list delimiters, int direction):
    """The nearest delimiter of the same height, to the right or to the left."""
    cdef Atom other, nearest = None
    for other in delimiters:
        if max(abs(other.top - delimiter.top), abs(other.bottom - delimiter.bottom)) < 0.15 * delimiter.size:
            if (other.x0 - delimiter.x0) * direction > 0:
                nearest = other if nearest is None or (other.x0 - nearest.x0) * direction < 0 else nearest
    return nearest


cdef list enclosed(Atom delimiter, float x0, float x1, list atoms):
    cdef Atom atom
    cdef float slack = SHORTFALL * delimiter.size
    return [
        atom for atom in atoms
        if x0 < atom.middle < x1 and delimiter.top - slack < centre(atom) < delimiter.bottom + slack
    ]


cdef list without_rest_of_line(list inner, Atom delimiter):
    """After cases, which have one delimiter, the formula may go on at the height of its middle."""
    cdef Atom atom
    cdef list off_axis = [atom for atom in inner if abs(atom.axis - delimiter.axis) > 0.45 * delimiter.size]
    cdef float x0 = left_of(off_axis), x1 = right_of(off_axis)
    cdef list within = [atom for atom in inner if x0 < atom.middle < x1]
    return inner if len(split_rows(within)) % 2 else within


cdef tuple take_array(Atom opener, Atom closer, float x0, float x1, list atoms, list dividers):
    cdef Atom delimiter = closer if opener is None else opener, atom
    cdef list inner = enclosed(delimiter, x0, x1, atoms)
    if opener is None or closer is None:
        inner = without_rest_of_line(inner, delimiter)
    cdef list rows = split_rows(inner)
    if len(rows) < 2 and not (rows and opener is not None and closer is not None and is_row_vector(inner)):
        return None
    cdef float size = text_size(inner)
    for row in rows:
        if not is_line(row, size) and (<Atom> row[0]).x0 < delimiter.x1 + 0.1 * size:
            return None  # it is the delimiter's own subscript
    cdef bint is_small = size < 0.87 * text_size(atoms)
    cdef list edges = gaps_across(rows, SMALL_COLUMN_GAP if is_small else COLUMN_GAP)
    if closer is None and len(edges) > 1:  # the spaces in the conditions of cases may line up
        edges = edges[:1] if any([atom.kind == WORD and edges[0] < atom.x0 < edges[1] for atom in inner]) else edges
    cdef Atom cells = array_of(rows, edges)
    cdef list members = inner + [atom for atom in (opener, closer) if atom is not None]
    atom = holding(ARRAY, members, delimiter)
    atom.parts, atom.columns, atom.opener, atom.closer = cells.parts, cells.columns, opener, closer
    atom.size, atom.style = cells.size, "small" if is_small else ""
    if dividers and (own := enclosed(delimiter, x0, x1, dividers)):
        atom.dividers = places_of(own, rows, edges)
        dividers[:] = without(dividers, own) if atom.dividers is not None else dividers
    return atom, members


cdef tuple places_of(list dividers, list rows, list edges):
    """The rows and the columns that the rules come before, or None if one parts only some of the cells."""
    cdef Atom rule, atom
    cdef list members = [atom for row in rows for atom in row], ruled_rows = [], ruled_columns = []
    cdef float x0 = left_of(members), x1 = right_of(members), top = INFINITY, bottom = -INFINITY, edge
    for atom in members:
        top, bottom = min(top, atom.axis), max(bottom, atom.axis)
    for rule in dividers:
        if rule.kind == RULE:
            if rule.x0 > x0 or rule.x1 < x1:
                return None
            ruled_rows.append(sum([leading_atom(row).axis < rule.axis for row in rows]))
            continue
        if rule.top > top or rule.bottom < bottom or any([atom.x0 < rule.middle < atom.x1 for atom in members]):
            return None
        edge = right_of([atom for atom in members if atom.x1 <= rule.middle])
        ruled_columns.append(0 if rule.middle < x0 else 1 + sum([place < edge for place in edges]))
    return ruled_rows, ruled_columns


cdef bint is_divider(Atom rule, Atom opener, Atom closer, list atoms) except -1:
    """Whether a rule runs right across the room between two delimiters. A fraction's bar ends where its glyphs do."""
    cdef float size = opener.size, x1 = closer.x0
    if not (opener.x1 - 0.2 * size < rule.x0 < x1 and opener.top < centre(rule) < opener.bottom):
        return False
    if rule.kind == UPRIGHT:
        return rule.bottom - rule.top > 0.75 * (opener.bottom - opener.top)
    if rule.x0 - opener.x1 > CELL_MARGIN * size or abs(x1 - rule.x1) > CELL_MARGIN * size:
        return False
    cdef list inner = enclosed(opener, opener.x1, x1, atoms)
    return min(left_of(inner) - rule.x0, rule.x1 - right_of(inner)) > CELL_MARGIN * size


cdef list dividers_among(list rules, list atoms):
    """The rules between the rows and the columns of matrices."""
    cdef Atom atom, rule, closer
    cdef list found = [], delimiters = [
        atom for atom in atoms if atom.sizeless and is_delimiter(atom) and atom.bottom - atom.top > 2 * atom.size
    ]
    for atom in delimiters:
        if atom.role != CLOSER and (closer := next_alike(atom, delimiters, 1)) is not None and closer.role != OPENER:
            found += [rule for rule in without(rules, found) if is_divider(rule, atom, closer, atoms)]
    return found


cdef bint is_row_vector(list atoms) except -1:
    """Whether wide gaps, and nothing else, part it into entries."""
    cdef Atom atom
    return bool(column_edges([atoms])) and not any([atom.role in (PUNCTUATION, RELATION, BAR) for atom in atoms])


cdef list with_arrays(list atoms, list dividers):
    """Tall delimiters take the rows between them, the shortest delimiters first. What they use leaves `dividers`."""
    cdef Atom atom, other
    cdef Py_ssize_t i
    cdef list delimiters = [atom for atom in atoms if is_delimiter(atom) and atom.sizeless]
    if not delimiters:
        return atoms
    cdef set paired = set()
    cdef list queue = sorted([(round(atom.bottom - atom.top), atom.x0, i, atom) for i, atom in enumerate(delimiters)])
    for _, _, _, atom in queue:
        if atom in paired:
            continue
        found = None
        other = next_alike(atom, delimiters, -1 if atom.role == CLOSER else 1)
        if atom.role == CLOSER:
            if atom.text == "}" and (other is None or other.role == CLOSER):
                found = take_array(None, atom, -INFINITY if other is None else other.x1, atom.x0, atoms, dividers)
        elif other is not None and other.role != OPENER and (atom.role == OPENER or other.role == BAR):
            if atom.text != "{" or other.text == "}":
                paired.add(other)
                found = take_array(atom, other, atom.middle, other.middle, atoms, dividers)
        elif atom.role == OPENER and (other is None or atom.text == "{"):
            found = take_array(atom, None, atom.middle, INFINITY if other is None else other.x0, atoms, dividers)
        if found is not None:
            atoms = without(atoms, found[1]) + [found[0]]
            delimiters = without(delimiters, found[1])
            paired.update(found[1])
    return atoms
