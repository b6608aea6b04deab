"""Picks out the few shapes that a glyph may have, so that the rest of the audit need not weigh them all."""

cdef enum:
    MOST = 16


def likeliest_shapes(const float[:, ::1] chances not None, tuple names not None, float least):
    if chances.shape[1] != len(names):
        raise ValueError("each column needs a name")
    cdef Py_ssize_t ranked[MOST + 1]
    cdef Py_ssize_t glyph, shape, count, place
    cdef const float *row
    cdef list found = []
    for glyph in range(chances.shape[0]):
        row, count = &chances[glyph, 0], 0
        for shape in range(chances.shape[1]):
            if row[shape] > least:
                place = count
                while place and row[ranked[place - 1]] < row[shape]:
                    ranked[place] = ranked[place - 1]
                    place -= 1
                ranked[place], count = shape, min(count + 1, MOST)
        found.append({names[ranked[place]]: row[ranked[place]] for place in range(count)})
    return found
