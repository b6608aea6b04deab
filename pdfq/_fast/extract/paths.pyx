"""Turns the paths that a page paints into shape records: rules for tables, and outlines that may be letters."""

cimport cython
from libc.math cimport fabs
from libc.stdlib cimport free
from libc.string cimport memset

from pdfq._fast.columns cimport LINE, OUTLINE, RECTANGLE, Shape
from pdfq._fast.extract.graphics cimport CONTROL, CURVE, MOVE, RGB, STRAIGHT, GraphicsState, Node, Step, on_curve
from pdfq._fast.growth cimport extend
from pdfq._fast.extract.matrices cimport Bounds, Point, intersect, shows_through, stretch, widen
from pdfq._fast.extract.roots cimport Segment

cdef enum:
    # Past these a page is a map or a plot. More of it would cost memory and tell nothing about its text.
    MAX_SHAPES = 2_000_000
    MAX_NODES = 4_000_000
    MAX_SEGMENTS = 200_000
    ROOT_NODES = 16  # are enough to outline a root sign
    CURVE_PIECES = 6

cdef double ROUNDED_SHARE = 0.75  # of its box; an oval takes a little more
cdef double ASKEW = 0.25  # points that a level or upright segment may drift


cdef inline bint is_square_on(Point a, Point b) noexcept nogil:
    return fabs(a.x - b.x) <= ASKEW or fabs(a.y - b.y) <= ASKEW


cdef inline Bounds bounds_of(Node *nodes, Py_ssize_t count) noexcept nogil:
    cdef Bounds box = Bounds(nodes[0].at.x, nodes[0].at.y, nodes[0].at.x, nodes[0].at.y)
    cdef Py_ssize_t i
    for i in range(1, count):
        stretch(&box, nodes[i].at)
    return box


cdef inline bint is_box(Node *nodes, Py_ssize_t count) noexcept nogil:
    """Whether a whole path is one rectangle with level and upright sides."""
    cdef Py_ssize_t i
    if count != 4 and (count != 5 or fabs(nodes[0].at.x - nodes[4].at.x) + fabs(nodes[0].at.y - nodes[4].at.y) > ASKEW):
        return False
    for i in range(1, 5):
        if (i < count and nodes[i].step != STRAIGHT) or not is_square_on(nodes[i - 1].at, nodes[i % 4].at):
            return False
    # Not a line that goes round a corner and back.
    return (
        fabs(nodes[0].at.x + nodes[2].at.x - nodes[1].at.x - nodes[3].at.x) <= 2 * ASKEW
        and fabs(nodes[0].at.y + nodes[2].at.y - nodes[1].at.y - nodes[3].at.y) <= 2 * ASKEW
    )


cdef list flatten(Node *nodes, Py_ssize_t count):
    cdef list points = []
    cdef Py_ssize_t i, piece
    cdef Point point
    for i in range(count):
        if nodes[i].step == CURVE and i >= 3:
            for piece in range(1, CURVE_PIECES + 1):
                point = on_curve(nodes + i - 3, piece / <double>CURVE_PIECES)
                points.append((point.x, point.y))
        elif nodes[i].step != CONTROL:
            points.append((nodes[i].at.x, nodes[i].at.y))
    return points


@cython.final
cdef class PathWriter:
    def __dealloc__(self):
        free(self.nodes.items)
        free(self.shapes.items)
        free(self.segments.items)

    cdef int add(self, Step step, Point at) except -1 nogil:
        if step == MOVE or not self.nodes.count:
            step, self.start = MOVE, at
        if self.nodes.count < MAX_NODES:
            (<Node *>extend(&self.nodes, 1, sizeof(Node)))[0] = Node(at, step)
        self.current = at
        return 0

    cdef int close(self) except -1 nogil:
        if self.nodes.count and (self.current.x != self.start.x or self.current.y != self.start.y):
            self.add(STRAIGHT, self.start)
        return 0

    cdef int paint(self, GraphicsState *state, bint fill, bint stroke, bint even_odd) except -1 nogil:
        """Record the current path, clip to it if that was asked for, and end it."""
        cdef Node *nodes = <Node *>self.nodes.items
        cdef Py_ssize_t i, first = 0
        cdef Bounds box
        cdef bint plain
        fill, stroke = fill and not state.fill.transparent, stroke and not state.stroke.transparent
        if fill or stroke:
            for i in range(1, self.nodes.count + 1):
                if i == self.nodes.count or nodes[i].step == MOVE:
                    if i - first > 1:
                        self.paint_subpath(state, nodes + first, i - first, fill, stroke)
                    first = i
        self.even_odd |= even_odd
        if self.nodes.count and (fill or stroke or self.clips):
            box, plain = bounds_of(nodes, self.nodes.count), is_box(nodes, self.nodes.count)
            if fill:
                self.log.add_path(state, nodes, self.nodes.count, box, plain, False, even_odd)
            if stroke:
                self.log.add_path(state, nodes, self.nodes.count, box, plain, True, False)
            if self.clips:
                state.shaped_clip |= not plain
                state.clip = intersect(state.clip, box) if self.nodes.count < MAX_NODES else state.clip
                if not plain:
                    self.log.add_clip(state, nodes, self.nodes.count)
                    state.clip_subpaths += cutting_subpaths(nodes, self.nodes.count, box)
        self.nodes.count = 0
        self.clips = False
        return 0

    cdef int paint_subpath(
        self, GraphicsState *state, Node *nodes, Py_ssize_t count, bint fill, bint stroke
    ) except -1 nogil:
        cdef Py_ssize_t i, curves = 0
        cdef bint square_on = True
        if self.outlines is not None:
            return self.trace(nodes, count, fill)
        for i in range(1, count):
            curves += nodes[i].step == CURVE
            square_on = square_on and nodes[i].step == STRAIGHT and is_square_on(nodes[i - 1].at, nodes[i].at)
        cdef Point first = nodes[0].at, last = nodes[count - 1].at
        cdef bint closed = fabs(first.x - last.x) <= ASKEW and fabs(first.y - last.y) <= ASKEW
        if square_on and ((count == 5 and closed) or (count == 4 and fill and is_square_on(first, last))):
            return self.record(state, bounds_of(nodes, count), RECTANGLE, 4, 0, fill, stroke)
        if square_on and stroke and (count == 2 or not fill):
            for i in range(1, count):
                self.record(state, bounds_of(nodes + i - 1, 2), LINE, 1, 0, False, True)
            return 0
        cdef Py_ssize_t known = self.shapes.count
        self.record(state, bounds_of(nodes, count), OUTLINE, count - 1 - 2 * curves, curves, fill, stroke)
        if not curves and count <= ROOT_NODES and self.shapes.count > known and self.segments.count < MAX_SEGMENTS:
            self.keep_segments(nodes, count)
        return 0

    cdef int keep_segments(self, const Node *nodes, Py_ssize_t count) except -1 nogil:
        """Those of the last shape."""
        cdef Point a, b
        cdef Py_ssize_t i
        for i in range(1, count):
            a, b = nodes[i - 1].at, nodes[i].at
            if b.x < a.x or (b.x == a.x and b.y > a.y):
                a, b = b, a
            (<Segment *>extend(&self.segments, 1, sizeof(Segment)))[0] = Segment(
                a.x, a.y, b.x, b.y, self.shapes.count - 1
            )
        return 0

    cdef int trace(self, Node *nodes, Py_ssize_t count, bint fill) except -1 with gil:
        (self.outlines if fill else self.strokes).append(flatten(nodes, count))
        return 0

    cdef int record(
        self, GraphicsState *state, Bounds box, int kind, Py_ssize_t segments, Py_ssize_t curves, bint fill, bint stroke
    ) except -1 nogil:
        # A stroke has width, so one that runs just outside the clip still shows.
        cdef Bounds clip = widen(state.clip, stroke)
        if self.shapes.count >= MAX_SHAPES or not shows_through(box, clip):
            return 0
        box = intersect(box, clip)
        cdef Shape *shape = <Shape *>extend(&self.shapes, 1, sizeof(Shape))
        memset(shape, 0, sizeof(Shape))
        shape.x0, shape.top, shape.x1, shape.bottom = box.x0, box.top, box.x1, box.bottom
        shape.color = (state.fill.color if fill else state.stroke.color) & RGB
        shape.segments, shape.curves = min(max(segments, 0), 65535), min(curves, 65535)
        shape.kind, shape.filled, shape.stroked = kind, fill, stroke
        return 0


cdef int cutting_subpaths(const Node *nodes, Py_ssize_t count, Bounds box) noexcept nogil:
    """How many a clipping path has. None if it is one that only rounds its box off, as an oval does."""
    cdef double twice_area = 0
    cdef Point a, b
    cdef Py_ssize_t i
    cdef int subpaths = 0
    for i in range(count):
        a, b = nodes[i].at, nodes[(i + 1) % count].at
        twice_area += a.x * b.y - a.y * b.x
        subpaths += nodes[i].step == MOVE
    cdef bint is_rounded = fabs(twice_area) >= 2 * ROUNDED_SHARE * (box.x1 - box.x0) * (box.bottom - box.top)
    return 0 if subpaths == 1 and is_rounded else subpaths
