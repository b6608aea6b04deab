"""Gathers a page's shapes and images that touch into clusters, of which some are figures."""

from pdfq._fast.columns cimport OUTLINE, Image, Shape
from pdfq._fast.layout.boxes cimport Rectangle, around, bounded_box, from_page, gap_between, holds
from pdfq._fast.layout.characters cimport is_unspaced
from pdfq._fast.layout.frames cimport Frame
from pdfq._fast.layout.parts cimport Line, Lines, append, room_for
from pdfq._fast.layout.ruling_lines cimport drawings_in


cdef enum:
    MOST_CLUSTERS = 256

# In points.
cdef float TOUCHING = 5
cdef float SMALLEST = 24
cdef float NARROWEST_PANEL = 100
cdef float SHORTEST_PROSE = 15  # ems
cdef int CURVE = 10  # segments from which one path is a drawing by itself
cdef unsigned int NEARLY_WHITE = 0xFCFCFC


cdef bint is_prose(Line line) noexcept nogil:
    """Whether it is long, and made of words."""
    if line.x1 - line.x0 < SHORTEST_PROSE * line.size or line.letters < max(25, 3 * line.digits):
        return line.letters >= SHORTEST_PROSE and is_unspaced(line.first.initial)
    return line.word_count >= 6 or is_unspaced(line.first.initial)


cdef bint is_panel(Rectangle box, Lines prose) noexcept nogil:
    """Whether prose or a table stands on it, so that it is a background or a frame."""
    cdef Line line
    cdef Py_ssize_t held = 0
    if box.x1 - box.x0 < NARROWEST_PANEL or box.bottom - box.top < SMALLEST:
        return False
    for line in prose.items[:prose.count]:
        if box.x0 <= line.x0 + 1 and line.x1 - 1 <= box.x1 and box.top < line.baseline < box.bottom:
            held += 1 + (line.block != NULL)
            if held > 1:
                return True
    return False


cdef inline void gather(Clusters* clusters, Cluster new) noexcept nogil:
    cdef Cluster* old
    cdef Py_ssize_t i = clusters.count - 1
    while i >= 0:
        old = &clusters.items[i]
        if holds(old.box, new.box):
            old.picture_area, old.marks = old.picture_area + new.picture_area, old.marks + new.marks
            return
        if gap_between(old.box, new.box) < TOUCHING:
            new = Cluster(around(old.box, new.box), old.picture_area + new.picture_area, old.marks + new.marks)
            clusters.count -= 1
            clusters.items[i], i = clusters.items[clusters.count], clusters.count
        i -= 1
    if clusters.count == MOST_CLUSTERS:
        drop_small(clusters, -1)
    if clusters.count < MOST_CLUSTERS:
        clusters.items[clusters.count] = new
        clusters.count += 1


cdef void drop_small(Clusters* clusters, float thinnest) noexcept nogil:
    cdef Py_ssize_t i, kept = 0
    cdef Rectangle* box
    cdef float width, height
    for i in range(clusters.count):
        box = &clusters.items[i].box
        width, height = box.x1 - box.x0, box.bottom - box.top
        if max(width, height) >= SMALLEST and min(width, height) > thinnest:
            clusters.items[kept] = clusters.items[i]
            kept += 1
    clusters.count = kept


cdef int find_clusters(Artwork art, Frame frame, Clusters* found) except -1 nogil:
    """Their boxes are in `frame`."""
    cdef Py_ssize_t i, most = min(art.image_count + art.shape_count, MOST_CLUSTERS)
    found[0] = Clusters(<Cluster*> frame.memory.hold(most, sizeof(Cluster)), 0)
    cdef Lines prose = Lines(room_for(frame.lines.count, frame.memory), 0)
    cdef Line line
    for line in frame.lines.items[:frame.lines.count if most else 0]:
        if line.block != NULL or is_prose(line):
            append(&prose, line)
    cdef const Image* image
    cdef const Shape* shape
    cdef Rectangle box
    cdef int marks
    for image in art.images[:art.image_count]:
        box = from_page(frame.turn, bounded_box(image.x0, image.top, image.x1, image.bottom))
        if not is_panel(box, prose):
            gather(found, Cluster(box, (box.x1 - box.x0) * (box.bottom - box.top), 0))
    for shape in art.shapes[:art.shape_count]:
        if shape.stroked or shape.color & NEARLY_WHITE != NEARLY_WHITE:
            box = from_page(frame.turn, bounded_box(shape.x0, shape.top, shape.x1, shape.bottom))
            marks = 0 if shape.kind != OUTLINE else 3 if shape.segments >= CURVE and not shape.filled else 1
            if not is_panel(box, prose):
                gather(found, Cluster(box, 0, marks))
    drop_small(found, TOUCHING)
    for i in range(found.count):
        found.items[i].marks = max(found.items[i].marks, drawings_in(&frame.rules, found.items[i].box))
    return 0
