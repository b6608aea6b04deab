"""Finds what can be told of a page by itself: its rules, its ruled tables, its figures and its outer rows."""

cimport cython
from cpython.sequence cimport PySequence_Fast_ITEMS

from pdfq._fast.columns cimport Image, Shape
from pdfq._fast.layout.blocks.clusters cimport Artwork, Cluster, find_clusters
from pdfq._fast.layout.blocks.figures cimport take_figures
from pdfq._fast.layout.blocks.outer_rows cimport find_outer_rows
from pdfq._fast.layout.boxes cimport Rectangle, bounded_box, from_page
from pdfq._fast.layout.frames cimport Frame, Frames
from pdfq._fast.layout.handles cimport block_handle
from pdfq._fast.layout.memory cimport Heaps
from pdfq._fast.layout.ordering cimport mark_taken, without_taken
from pdfq._fast.layout.parts cimport Line, LineBlock, Lines, append, room_for, some_of
from pdfq._fast.layout.ruling_lines cimport find_rules
from pdfq._fast.layout.steps cimport Step
from pdfq._fast.layout.tables.grids cimport take_ruled_tables

cdef Py_ssize_t FEWEST_CELLS = 3  # a frame with fewer lines, such as a stamp in the margin, has no use for the rules


cdef int put_formulas_in_place(Frame frame) except -1 nogil:
    """Each takes the place of its lines, unless a table took some: a rule can pass for a fraction's bar."""
    cdef Lines kept = some_of(frame.formulas, 0, 0)
    cdef Line formula, line
    mark_taken(frame.lines)  # for now, those that are free
    for formula in frame.formulas.items[:frame.formulas.count]:
        for line in formula.block.lines.items[:formula.block.lines.count]:
            if not line.is_taken:
                break
        else:
            append(&kept, formula)
    for line in frame.lines.items[:frame.lines.count]:
        line.is_taken = False
    for formula in kept.items[:kept.count]:
        mark_taken(formula.block.lines)
    frame.lines, frame.formulas.count = without_taken(frame.lines), 0
    for formula in kept.items[:kept.count]:
        frame.add(formula)
    return 0


cdef int add_adopted(Lines* turned, Frame frame, Frame other) except -1 nogil:
    cdef Line line
    for line in other.lines.items[:other.lines.count]:
        append(turned, frame.adopt(line, other))
    return 0


cdef Line* give_up_adopted(Frame other, Line* copies) noexcept nogil:
    """Take out the lines whose copies are taken, and return the end of the copies."""
    cdef Py_ssize_t i, count = other.lines.count
    for i in range(count):
        other.lines.items[i].is_taken = copies[i].is_taken
    other.lines = without_taken(other.lines)
    return copies + count


@cython.final
@cython.no_gc
cdef class PageSurvey(Step):
    """It replaces the lines of each ruled table and each displayed formula by one that stands in for it."""

    def __init__(self, content, str text not None, list frames not None, Frame upright not None, double body_size):
        self.held = tuple([<Frame?> frame for frame in frames])
        self.frames = Frames(PySequence_Fast_ITEMS(self.held), len(frames))
        self.main, self.upright, self.body_size = <Frame?> next(iter(frames), None), upright, body_size
        self.page, self.fingerprint = bounded_box(0, 0, content.width, content.height), hash(text)
        self.number, self.label, shapes, images = content.number, content.label, content.shapes, content.images
        self.art = Artwork(
            <const Shape*> self.main.memory.view(shapes, sizeof(Shape)),
            <const Image*> self.main.memory.view(images, sizeof(Image)), len(shapes), len(images)
        )

    def cluster_marks(self):
        """Each cluster's box in the main frame, and how many marks it has that no table would."""
        cdef Cluster* one
        return [
            ((one.box.x0, one.box.top, one.box.x1, one.box.bottom), one.marks)
            for one in self.clusters.items[:self.clusters.count]
        ]

    def figures(self):
        cdef LineBlock block
        return [block_handle(block, self.main.memory) for block in self.found_figures.items[:self.found_figures.count]]

    cdef int run(self) except -1 nogil:
        cdef Heaps mark = self.main.memory.used
        cdef Rectangle page = from_page(self.main.turn, self.page)
        cdef Py_ssize_t i
        for i in range(self.frames.count):
            self.read_rules(<Frame> self.frames.items[i], i == 0)
        for i in range(self.frames.count):
            self.take_tables(<Frame> self.frames.items[i], i + 1)
        find_clusters(self.art, self.main, &self.clusters)
        take_figures(self.main, self.frames, self.art, self.clusters, page, self.body_size, &self.found_figures)
        find_outer_rows(self.upright, from_page(self.upright.turn, self.page), self.number, &self.outer_rows)
        self.main.memory.rewind(mark)
        return 0

    cdef int read_rules(self, Frame frame, bint is_main) except -1 nogil:
        if frame.angle % 90 or not (is_main or frame.lines.count >= FEWEST_CELLS):
            return 0
        return find_rules(self.art.shapes, self.art.shape_count, frame.turn, frame.memory, &frame.rules)

    cdef int take_tables(self, Frame frame, Py_ssize_t first_other) except -1 nogil:
        """A table also takes the text within it that runs in other directions, as column headers often do."""
        cdef Lines turned = Lines(NULL, 0)
        cdef Py_ssize_t i, count = 0
        if frame.rules.level.count >= (1 if frame.rules.upright.count else 3):
            for i in range(first_other, self.frames.count):
                count += (<Frame> self.frames.items[i]).lines.count
            turned.items = room_for(count, frame.memory)
            for i in range(first_other, self.frames.count):
                add_adopted(&turned, frame, <Frame> self.frames.items[i])
            take_ruled_tables(frame, turned)
            for i in range(first_other, self.frames.count):
                turned.items = give_up_adopted(<Frame> self.frames.items[i], turned.items)
        return put_formulas_in_place(frame) if frame.formulas.count else 0
