# cython: boundscheck=True, nonecheck=True
"""Gathers a page's shapes and images that touch into clusters, of which some are figures."""

cimport cython

from pdfq._fast.columns cimport OUTLINE, Image, Shape
from pdfq._fast.layout.characters cimport is_unspaced
from pdfq._fast.layout.frames cimport Frame, Rectangle
from pdfq._fast.layout.lines.cells cimport bounded
from pdfq._fast.layout.memory cimport Memory, new_memory
from pdfq._fast.layout.parts cimport Line
from pdfq._fast.layout.ruling_lines cimport Rules


cdef enum:
    MOST_CLUSTERS = 256

# In points.
cdef float TOUCHING = 5
cdef float SMALLEST = 24
cdef float NARROWEST_PANEL = 100
cdef float SHORTEST_PROSE = 15  # ems
cdef int CURVE = 10  # segments from which one path is a drawing by itself
cdef unsigned int NEARLY_WHITE = 0xFCFCFC


cdef struct Gathered:
    Rectangle box
    float picture_area
    int marks


cdef bint is_prose(Line line) noexcept:
    """Whether it is long, and made of words."""
    if line.x1 - line.x0 < SHORTEST_PROSE * line.size or line.letters < max(25, 3 * line.digits):
        return line.letters >= SHORTEST_PROSE and is_unspaced(line.first.initial)
    return line.word_count >= 6 or is_unspaced(line.first.initial)


@cython.final
cdef class Gatherer:
    cdef Gathered[MOST_CLUSTERS] clusters
    cdef Py_ssize_t count
    cdef list prose
    cdef Frame frame

    cdef bint is_panel(self, Rectangle box) except -1:
        """Whether prose or a table stands on it, so that it is a background or a frame."""
        cdef Line line
        cdef Py_ssize_t held = 0
        if box.x1 - box.x0 < NARROWEST_PANEL or box.bottom - box.top < SMALLEST:
            return False
        if self.prose is None:
            self.prose = [line for line in self.frame.lines if line.block is not None or is_prose(line)]
        for line in self.prose:
            if box.x0 <= line.x0 + 1 and line.x1 - 1 <= box.x1 and box.top < line.baseline < box.bottom:
                held += 1 + (line.block is not None)
                if held > 1:
                    return True
        return False

    cdef int add(self, Rectangle box, int marks, bint is_picture) except -1:
        box = self.frame.from_page(Rectangle(bounded(box.x0), bounded(box.top), bounded(box.x1), bounded(box.bottom)))
        if self.is_panel(box):
            return 0
        cdef Gathered new = Gathered(box, is_picture * (box.x1 - box.x0) * (box.bottom - box.top), marks)
        cdef Gathered* old
        cdef Py_ssize_t i = self.count - 1
        while i >= 0:
            old = &self.clusters[i]
            if holds(old.box, new.box):
                old.picture_area, old.marks = old.picture_area + new.picture_area, old.marks + new.marks
                return 0
            if gap_between(old.box, new.box) < TOUCHING:
                new = Gathered(around(old.box, new.box), old.picture_area + new.picture_area, old.marks + new.marks)
                self.count -= 1
                self.clusters[i], i = self.clusters[self.count], self.count
            i -= 1
        if self.count == MOST_CLUSTERS:
            self.drop_small()
        if self.count < MOST_CLUSTERS:
            self.clusters[self.count] = new
            self.count += 1
        return 0

    cdef void drop_small(self) noexcept:
        cdef Py_ssize_t i, kept = 0
        cdef Rectangle box
        for i in range(self.count):
            box = self.clusters[i].box
            if max(box.x1 - box.x0, box.bottom - box.top) >= SMALLEST:
                self.clusters[kept] = self.clusters[i]
                kept += 1
        self.count = kept


cdef inline bint holds(Rectangle outer, Rectangle box) noexcept:
    return outer.x0 <= box.x0 and box.x1 <= outer.x1 and outer.top <= box.top and box.bottom <= outer.bottom


def find_clusters(content, Frame frame not None, Rules rules not None):
    """Each cluster's box in `frame`, how many marks it has that no table would, and the area of its pictures."""
    cdef Py_ssize_t i, image_count = len(content.images), shape_count = len(content.shapes)
    if not image_count and not shape_count:
        return []
    cdef Gatherer gatherer = Gatherer.__new__(Gatherer)
    cdef Memory memory = new_memory()
    cdef const Image* images = <const Image*> memory.view(content.images, sizeof(Image))
    cdef const Shape* shapes = <const Shape*> memory.view(content.shapes, sizeof(Shape))
    cdef const Shape* shape
    gatherer.frame = frame
    for i in range(image_count):
        gatherer.add(Rectangle(images[i].x0, images[i].top, images[i].x1, images[i].bottom), 0, True)
    for shape in shapes[:shape_count]:
        if shape.stroked or shape.color & NEARLY_WHITE != NEARLY_WHITE:
            marks = 0 if shape.kind != OUTLINE else 3 if shape.segments >= CURVE and not shape.filled else 1
            gatherer.add(Rectangle(shape.x0, shape.top, shape.x1, shape.bottom), marks, False)
    gatherer.drop_small()
    cdef list clusters = []
    cdef Gathered cluster
    cdef Rectangle box
    for i in range(gatherer.count):
        cluster = gatherer.clusters[i]
        box = cluster.box
        if min(box.x1 - box.x0, box.bottom - box.top) > TOUCHING:
            marks = max(cluster.marks, rules.drawings_in(box.x0, box.top, box.x1, box.bottom))
            clusters.append(((box.x0, box.top, box.x1, box.bottom), marks, cluster.picture_area))
    return clusters
