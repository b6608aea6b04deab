# cython: boundscheck=True, nonecheck=True
"""Where a page's text stands, for the search for figures. Boxes are in the main frame."""

cimport cython

from pdfq._fast.layout.blocks.clusters cimport around, gap_between, is_prose
from pdfq._fast.layout.frames cimport Frame, Rectangle
from pdfq._fast.layout.parts cimport FILLED_IN, Line

cdef float NEXT_LINE = 1.7  # ems
cdef float OVERLAP = 1  # points


@cython.final
@cython.no_gc
cdef class PlacedLine:
    """A line from any frame."""

    cdef readonly Line line
    cdef readonly Frame frame
    cdef Rectangle edges

    @property
    def box(self):
        return self.edges.x0, self.edges.top, self.edges.x1, self.edges.bottom

    cdef bint is_within(self, Rectangle box) noexcept:
        cdef float x = (self.edges.x0 + self.edges.x1) / 2, y = (self.edges.top + self.edges.bottom) / 2
        return box.x0 < x < box.x1 and box.top < y < box.bottom


cdef inline Rectangle rectangle(box) except *:
    return Rectangle(box[0], box[1], box[2], box[3])


cdef bint is_next_line(Line above, Line line) noexcept:
    return (
        0 < line.baseline - above.baseline < NEXT_LINE * line.size and abs(line.size - above.size) < 0.05 * line.size
        and line.x0 < above.x1 and above.x0 < line.x1
    )


@cython.final
cdef class TextMap:
    """Running text is prose, captions, tables and the fields of forms, with the short lines that end their paragraphs.

    The rest is loose, and may be a figure's labels.
    """

    cdef list running, loose

    def __init__(self, list frames not None, list captions not None):
        cdef Frame frame, main = frames[0]
        cdef Line line, above = None
        cdef PlacedLine placed
        cdef set starts = set(captions)
        self.running, self.loose = [], []
        for frame in frames:
            for line in frame.lines:
                placed = PlacedLine.__new__(PlacedLine)
                placed.line, placed.frame = line, frame
                placed.edges = Rectangle(line.x0, line.top, line.x1, line.bottom)
                if frame is not main:
                    placed.edges = main.from_page(frame.to_page(placed.edges))
                runs = frame is main and (
                    line.block is not None or line.style & FILLED_IN or is_prose(line) or line in starts
                    or (above is not None and is_next_line(above, line))
                )
                (self.running if runs else self.loose).append(placed)
                above = line if runs else None

    def running_within(self, box):
        return within(self.running, rectangle(box))

    def loose_within(self, box):
        return within(self.loose, rectangle(box))

    def loose_around(self, box, float reach):
        """What is near a box, and not wholly inside it."""
        cdef Rectangle edges = rectangle(box)
        cdef PlacedLine placed
        return [
            placed for placed in self.loose
            if gap_between(placed.edges, edges) < reach and (
                placed.edges.x0 < edges.x0 or placed.edges.x1 > edges.x1
                or placed.edges.top < edges.top or placed.edges.bottom > edges.bottom
            )
        ]

    def is_clear(self, box):
        cdef Rectangle edges = rectangle(box)
        cdef PlacedLine placed
        for placed in self.running if edges.top < edges.bottom else ():
            if gap_between(placed.edges, edges) < -OVERLAP:
                return False
        return True

    def widened(self, box, other):
        """The box around two, or None if that meets running text which the first does not."""
        cdef Rectangle old = rectangle(box), new = around(old, rectangle(other))
        cdef PlacedLine placed
        for placed in self.running:
            if gap_between(placed.edges, new) < -OVERLAP <= gap_between(placed.edges, old):
                return None
        return new.x0, new.top, new.x1, new.bottom

    def remove(self, list taken not None):
        cdef set gone = set(taken)
        self.running = [placed for placed in self.running if placed not in gone]
        self.loose = [placed for placed in self.loose if placed not in gone]


cdef list within(list lines, Rectangle box):
    """Those whose middles are in a box."""
    cdef PlacedLine placed
    return [placed for placed in lines if placed.is_within(box)]
