# cython: boundscheck=True, nonecheck=True
"""Finds rows and columns: matrices, cases, binomials, and the lines of a long formula."""

from operator import attrgetter

from libc.math cimport INFINITY

from pdfq._fast.layout.formulas.nodes cimport (
    ARRAY, BAR, CLOSER, FRACTION, OPENER, PUNCTUATION, RELATION, RULE, Node, centre, centre_on, from_left, holding,
    is_delimiter, is_smaller, left_of, right_of, room_bottom, room_top, script_gap, without
)

cdef object AXIS = attrgetter("axis")
# In ems.
cdef float ROW_DISTANCE = 0.75
cdef float COLUMN_GAP = 0.65
cdef float SMALL_COLUMN_GAP = 0.36  # in a matrix that is set in script size
cdef float SHORTFALL = 0.4  # by which a delimiter may be shorter than what it holds, at each end


cdef float text_size(list nodes) noexcept:
    cdef Node node
    cdef float size = 0, of_any = 0
    for node in nodes:
        of_any = max(of_any, node.size)
        if not node.sizeless or node.kind == FRACTION:
            size = max(size, node.size)
    return size or of_any


cdef Py_ssize_t row_at(float axis, list axes, float slack) except -2:
    cdef Py_ssize_t i, best = -1
    for i in range(len(axes)):
        if abs(<float> axes[i] - axis) < slack:
            best, slack = i, abs(<float> axes[i] - axis)
    return best


cdef Py_ssize_t row_of_base(Node script, list rows, float size) except -2:
    """The row of the node that a script stands against."""
    cdef Py_ssize_t i, best = -1
    cdef Node node
    cdef float overlap, most = 0 if script.kind == FRACTION else -0.5 * size
    for i in range(len(rows)):
        for node in <list> rows[i]:
            if node.x0 < script.x0 < node.x1 + script_gap(node) * size:
                overlap = min(room_bottom(node), room_bottom(script)) - max(room_top(node), room_top(script))
                if overlap > most:
                    best, most = i, overlap
    return best


cdef list split_rows(list nodes):
    """From the top down."""
    cdef float size = text_size(nodes)
    cdef Node node
    cdef list rows = [], axes = [], small = []
    cdef Py_ssize_t at
    for node in sorted(nodes, key=AXIS):
        if is_smaller(node, size) or node.kind == RULE:
            small.append(node)
        elif rows and node.axis - <float> axes[len(axes) - 1] < ROW_DISTANCE * size:
            (<list> rows[len(rows) - 1]).append(node)
        else:
            rows.append([node])
            axes.append(node.axis)
    for node in from_left(small):
        at = row_at(node.axis, axes, 0.1 * size if len(rows) > 1 else 0.6 * size)
        if at < 0:
            at = row_of_base(node, rows, size)
        if at < 0:
            at = row_at(node.axis, axes, ROW_DISTANCE * size)
        if at < 0:
            at = len(rows)
            rows.append([])
            axes.append(node.axis)
        (<list> rows[at]).append(node)
    return [from_left(rows[at]) for at in sorted(range(len(rows)), key=axes.__getitem__)]


cdef list gaps_across(list rows, float least):
    """The middles of the gaps that run through every row."""
    cdef list nodes = from_left([node for row in rows for node in row]), edges = []
    cdef Node node
    cdef float edge = INFINITY, size = text_size(nodes)
    for node in nodes:
        if node.x0 - edge > least * size:
            edges.append((node.x0 + edge) / 2)
        edge = node.x1 if edge == INFINITY else max(edge, node.x1)
    return edges


cdef list column_edges(list rows):
    return gaps_across(rows, COLUMN_GAP)


cdef Node array_of(list rows, list edges):
    """The rows, cut into cells at `edges`."""
    cdef list members = [node for row in rows for node in row], cells
    cdef Node node, array = holding(ARRAY, members, members[0])
    cdef Py_ssize_t column
    array.parts, array.columns, array.size = [], len(edges) + 1, text_size(members)
    for row in rows:
        cells, column = [[] for _ in range(array.columns)], 0
        for node in row:
            while column < len(edges) and node.x0 > <float> edges[column]:
                column += 1
            (<list> cells[column]).append(node)
        array.parts += cells
    centre_on(array, centre(array))
    return array


cdef Node next_alike(Node delimiter, list delimiters, int direction):
    """The nearest delimiter of the same height, to the right or to the left."""
    cdef Node other, nearest = None
    for other in delimiters:
        if max(abs(other.top - delimiter.top), abs(other.bottom - delimiter.bottom)) < 0.15 * delimiter.size:
            if (other.x0 - delimiter.x0) * direction > 0:
                nearest = other if nearest is None or (other.x0 - nearest.x0) * direction < 0 else nearest
    return nearest


cdef list enclosed(Node delimiter, float x0, float x1, list nodes):
    cdef Node node
    cdef float slack = SHORTFALL * delimiter.size
    return [
        node for node in nodes
        if x0 < node.middle < x1 and delimiter.top - slack < centre(node) < delimiter.bottom + slack
    ]


cdef list without_rest_of_line(list inner, Node delimiter):
    """After cases, which have one delimiter, the formula may go on at the height of its middle."""
    cdef Node node
    cdef list off_axis = [node for node in inner if abs(node.axis - delimiter.axis) > 0.45 * delimiter.size]
    cdef float x0 = left_of(off_axis), x1 = right_of(off_axis)
    cdef list within = [node for node in inner if x0 < node.middle < x1]
    return inner if len(split_rows(within)) % 2 else within


cdef tuple take_array(Node opener, Node closer, float x0, float x1, list nodes):
    cdef Node delimiter = closer if opener is None else opener, node
    cdef list inner = enclosed(delimiter, x0, x1, nodes)
    if opener is None or closer is None:
        inner = without_rest_of_line(inner, delimiter)
    cdef list rows = split_rows(inner)
    if len(rows) < 2 and not (rows and opener is not None and closer is not None and is_row_vector(inner)):
        return None
    cdef bint is_small = text_size(inner) < 0.87 * text_size(nodes)
    cdef Node cells = array_of(rows, gaps_across(rows, SMALL_COLUMN_GAP if is_small else COLUMN_GAP))
    cdef list members = inner + [node for node in (opener, closer) if node is not None]
    node = holding(ARRAY, members, delimiter)
    node.parts, node.columns, node.opener, node.closer = cells.parts, cells.columns, opener, closer
    node.size, node.style = cells.size, "small" if is_small else ""
    return node, members


cdef bint is_row_vector(list nodes) except -1:
    """Whether wide gaps, and nothing else, part it into entries."""
    cdef Node node
    return bool(column_edges([nodes])) and not any([node.role in (PUNCTUATION, RELATION, BAR) for node in nodes])


cdef list with_arrays(list nodes):
    """Tall delimiters take the rows between them, the shortest delimiters first."""
    cdef Node node, other
    cdef Py_ssize_t i
    cdef list delimiters = [node for node in nodes if is_delimiter(node) and node.sizeless]
    cdef set paired = set()
    cdef list queue = sorted([(round(node.bottom - node.top), node.x0, i, node) for i, node in enumerate(delimiters)])
    for _, _, _, node in queue:
        if node in paired:
            continue
        found = None
        other = next_alike(node, delimiters, -1 if node.role == CLOSER else 1)
        if node.role == CLOSER:
            if node.text == "}" and (other is None or other.role == CLOSER):
                found = take_array(None, node, -INFINITY if other is None else other.x1, node.x0, nodes)
        elif other is not None and other.role != OPENER and (node.role == OPENER or other.role == BAR):
            if node.text != "{" or other.text == "}":
                paired.add(other)
                found = take_array(node, other, node.x1, other.x0, nodes)
        elif node.role == OPENER and (other is None or node.text == "{"):
            found = take_array(node, None, node.x1, INFINITY if other is None else other.x0, nodes)
        if found is not None:
            nodes = without(nodes, found[1]) + [found[0]]
            delimiters = without(delimiters, found[1])
            paired.update(found[1])
    return nodes
