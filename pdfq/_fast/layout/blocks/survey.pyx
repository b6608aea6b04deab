"""Finds what a page's shapes and images mark out: its rules, its ruled tables, and the clusters that may be figures."""

cimport cython
from cpython.object cimport PyObject
from cpython.sequence cimport PySequence_Fast_ITEMS

from pdfq._fast.columns cimport Image, Shape
from pdfq._fast.layout.blocks.clusters cimport Artwork, Cluster, Clusters, find_clusters
from pdfq._fast.layout.frames cimport Frame
from pdfq._fast.layout.memory cimport Heaps, Memory
from pdfq._fast.layout.ordering cimport mark_taken, without_taken
from pdfq._fast.layout.parts cimport Line, Lines, append, room_for, some_of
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
cdef class DrawingSurvey(Step):
    """It replaces the lines of each ruled table and each displayed formula by one that stands in for it."""

    cdef tuple held
    cdef PyObject** frames  # the main one first
    cdef Py_ssize_t frame_count
    cdef Artwork art
    cdef Clusters found

    def __init__(self, content, list frames not None):
        self.held = tuple([<Frame?> frame for frame in frames])
        self.frames, self.frame_count = PySequence_Fast_ITEMS(self.held), len(frames)
        cdef Memory memory = (<Frame?> next(iter(frames), None)).memory
        self.art = Artwork(
            <const Shape*> memory.view(content.shapes, sizeof(Shape)),
            <const Image*> memory.view(content.images, sizeof(Image)), len(content.shapes), len(content.images)
        )

    def clusters(self):
        """Each one's box in the main frame, how many marks it has that no table would, and the area of its pictures."""
        cdef Cluster* cluster
        return [
            ((cluster.box.x0, cluster.box.top, cluster.box.x1, cluster.box.bottom), cluster.marks, cluster.picture_area)
            for cluster in self.found.items[:self.found.count]
        ]

    cdef int run(self) except -1 nogil:
        cdef Heaps mark = (<Frame> self.frames[0]).memory.used
        cdef Py_ssize_t i
        for i in range(self.frame_count):
            self.read_rules(<Frame> self.frames[i], i == 0)
        for i in range(self.frame_count):
            self.take_tables(<Frame> self.frames[i], i + 1)
        find_clusters(self.art, <Frame> self.frames[0], &self.found)
        (<Frame> self.frames[0]).memory.rewind(mark)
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
            for i in range(first_other, self.frame_count):
                count += (<Frame> self.frames[i]).lines.count
            turned.items = room_for(count, frame.memory)
            for i in range(first_other, self.frame_count):
                add_adopted(&turned, frame, <Frame> self.frames[i])
            take_ruled_tables(frame, turned)
            for i in range(first_other, self.frame_count):
                turned.items = give_up_adopted(<Frame> self.frames[i], turned.items)
        return put_formulas_in_place(frame) if frame.formulas.count else 0
