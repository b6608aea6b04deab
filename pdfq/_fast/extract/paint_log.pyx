"""Keeps what a page paints beside its text, in order, so that it can be told what lies under and over each glyph."""

cimport cython
from libc.math cimport M_SQRT2, fabs, hypot, sqrt
from libc.stdlib cimport free
from libc.string cimport memcpy

from pdfq._fast.extract.graphics cimport (
    CONTROL, CURVE, MOVE, PATTERN, GraphicsState, Node, Paint, lets_through, on_curve, unknown,
)
from pdfq._fast.extract.matrices cimport (
    Bounds, Matrix, Point, contains, intersect, is_upright, shows_through, transform, unite, widen,
)
from pdfq._fast.growth cimport extend

cdef enum:
    # Past these, a painting is known only by a box around it, and so hides nothing.
    MAX_PAINTINGS = 1_000_000
    MAX_NODES = 1_000_000
    MAX_PATH_NODES = 256
    CURVE_PIECES = 8

cdef double HAIRLINE = 0.5  # points; a line of width 0 is still drawn
cdef double EDGE_AREA = 10  # square points that take as long to fill as a point of edge takes to draw
cdef double LONGEST_SEGMENT = 5000

# What a point's relation to a path comes to, over the segments so far.
cdef struct Probe:
    Point at
    double half_width
    int winding
    Hit hit


cdef inline void cross(Probe *probe, Point a, Point b) noexcept nogil:
    cdef double dx = b.x - a.x, dy = b.y - a.y, x = probe.at.x - a.x, y = probe.at.y - a.y
    cdef double side = dx * y - dy * x, length, along, reach
    if not probe.half_width:
        if (a.y <= probe.at.y) != (b.y <= probe.at.y) and (side > 0) == (dy > 0):
            probe.winding += 1 if dy > 0 else -1
        return
    reach = M_SQRT2 * probe.half_width
    if not contains(widen(Bounds(min(dx, 0), min(dy, 0), max(dx, 0), max(dy, 0)), reach), Point(x, y)):
        return
    length = hypot(dx, dy)
    along = (dx * x + dy * y) / length if length else -1
    if 0 <= along <= length:
        if fabs(side) <= probe.half_width * length:
            probe.hit = INSIDE
    elif probe.hit == OUTSIDE and min(hypot(x, y), hypot(x - dx, y - dy)) <= reach:  # under a cap or a join
        probe.hit = PERHAPS


cdef inline double length_of(const Node *nodes, Py_ssize_t count) noexcept nogil:
    """Roughly, and with no segment longer than a large page."""
    cdef double length = 0, step
    cdef Py_ssize_t i
    for i in range(1, count):
        step = fabs(nodes[i].at.x - nodes[i - 1].at.x) + fabs(nodes[i].at.y - nodes[i - 1].at.y)
        length += 0 if nodes[i].step == MOVE else step if step < LONGEST_SEGMENT else LONGEST_SEGMENT
    return length


@cython.final
cdef class PaintLog:
    def __dealloc__(self):
        free(self.paintings.items)
        free(self.nodes.items)

    cdef Painting *add(self, const GraphicsState *state, Bounds box) except? NULL nogil:
        """Something of unknown shape and colour. Returns it for the caller to say more, or NULL."""
        cdef Painting *last
        if not shows_through(box, state.clip):
            return NULL
        box = intersect(box, state.clip)
        self.area += (box.x1 - box.x0) * (box.bottom - box.top)
        self.masked += state.masked
        if self.paintings.count > MAX_PAINTINGS:
            last = <Painting *>self.paintings.items + MAX_PAINTINGS
            last.box = unite(last.box, box)
            return NULL
        last = <Painting *>extend(&self.paintings, 1, sizeof(Painting))
        last[0] = Painting(box, self.glyphs.count, 0, 0, unknown(0), 0, 0, False, False, False)
        return last if self.paintings.count <= MAX_PAINTINGS else NULL

    cdef int add_path(
        self, const GraphicsState *state, const Node *nodes, Py_ssize_t count, Bounds box, bint is_box, bint stroke,
        bint even_odd,
    ) except -1 nogil:
        cdef const Paint *paint = &state.stroke if stroke else &state.fill
        cdef const Matrix *m = &state.ctm
        cdef double across, up, half_width = 0
        cdef bint even = True
        if stroke:
            across, up = sqrt(m.a * m.a + m.b * m.b), sqrt(m.c * m.c + m.d * m.d)
            half_width = max(fabs(state.line_width) * max(across, up), HAIRLINE) / 2
            even = 0.9 * up <= across <= 1.1 * up
        cdef double area = self.area, length = length_of(nodes, count)
        cdef Painting *painting = self.add(state, widen(box, half_width))
        if stroke and not (state.blended or state.masked):  # a line costs a renderer no more than its own width
            self.area = min(self.area, area + 2 * half_width * length)
        self.area += EDGE_AREA * length * (self.area > area)
        if painting == NULL:
            return 0
        if stroke or not is_box:
            if count > MAX_PATH_NODES or self.nodes.count + count > MAX_NODES:
                return 0
            painting.first_node, painting.node_count = self.nodes.count, count
            memcpy(extend(&self.nodes, count, sizeof(Node)), nodes, count * sizeof(Node))
        painting.half_width, painting.even_odd = half_width, even_odd
        painting.exact = even and not (state.shaped_clip or (stroke and state.dashed) or paint.color >> 24 == PATTERN)
        painting.opaque = painting.exact and not lets_through(state, paint)
        if painting.opaque:
            painting.color = paint.color
        return 0

    cdef void add_clip(self, const GraphicsState *state, const Node *nodes, Py_ssize_t count) noexcept nogil:
        """A renderer paints a mask for a clip that is no plain box."""
        cdef Bounds box = state.clip
        if box.x0 < box.x1 and box.top < box.bottom:
            self.area += (box.x1 - box.x0) * (box.bottom - box.top) + EDGE_AREA * length_of(nodes, count)

    cdef int add_picture(self, const GraphicsState *state, int width, int height, bint opaque) except -1 nogil:
        cdef Matrix m = state.ctm
        cdef Painting *painting = self.add(state, transform(&m, 0, 0, 1, 1))
        if painting != NULL and width > 0 and height > 0:
            painting.pixel = max(hypot(m.a, m.b) / width, hypot(m.c, m.d) / height, 1e-6)
            painting.exact = is_upright(&m) and not state.shaped_clip
            painting.opaque = opaque and painting.exact and not lets_through(state, &state.fill)
        return 0

    cdef void forget_glyphs(self) noexcept nogil:
        """Some of the last glyphs have been merged into one."""
        cdef Painting *paintings = <Painting *>self.paintings.items
        cdef Py_ssize_t i = self.paintings.count - 1
        while i >= 0 and paintings[i].glyphs_before > self.glyphs.count:
            paintings[i].glyphs_before = self.glyphs.count
            i -= 1

    cdef Hit hit(self, const Painting *painting, Point p) noexcept nogil:
        if not contains(painting.box, p):
            return OUTSIDE
        if not painting.node_count:
            return INSIDE if painting.exact else PERHAPS
        cdef const Node *nodes = <Node *>self.nodes.items + painting.first_node
        cdef Probe probe = Probe(p, painting.half_width, 0, OUTSIDE)
        cdef Point start = nodes[0].at, current = start, following
        cdef int i, piece
        for i in range(1, painting.node_count + 1):
            if i == painting.node_count or nodes[i].step == MOVE:
                if not painting.half_width:  # a fill closes each subpath
                    cross(&probe, current, start)
                start = current = nodes[min(i, painting.node_count - 1)].at
            elif nodes[i].step == CURVE and i >= 3:
                for piece in range(1, CURVE_PIECES + 1):
                    following = on_curve(nodes + i - 3, piece / <double>CURVE_PIECES)
                    cross(&probe, current, following)
                    current = following
            elif nodes[i].step != CONTROL:
                cross(&probe, current, nodes[i].at)
                current = nodes[i].at
        if probe.winding & 1 if painting.even_odd else probe.winding:
            probe.hit = INSIDE
        return PERHAPS if probe.hit == INSIDE and not painting.exact else probe.hit
