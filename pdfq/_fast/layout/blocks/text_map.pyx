# cython: boundscheck=True, nonecheck=True
"""Where a page's text stands, for the search for figures. Boxes are in the main frame."""

cimport cython

from pdfq._fast.layout.blocks.clusters cimport is_prose
from pdfq._fast.layout.boxes cimport Rectangle, around, from_page, gap_between, to_page
from pdfq._fast.layout.frames cimport Frame
from pdfq._fast.layout.parts cimport FILLED_IN, Line

cdef float NEXT_LINE = 1.7  # ems
cdef float OVERLAP = 1  # points


@cython.final
@cython.no_gc
cdef class PlacedLine:
    """A line from any frame."""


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

    def __init__(self, list frames not None):
        cdef Frame frame, main = frames[0]
        cdef Line line, above = NULL
        cdef PlacedLine placed
        self.running, self.loose = [], []
        for frame in frames:
            for line in frame.lines.items[:frame.lines.count]:
                placed = PlacedLine.__new__(PlacedLine)
                placed.line, placed.frame = line, frame
                placed.edges = Rectangle(line.x0, line.top, line.x1, line.bottom)
                if frame is not main:
                    placed.edges = from_page(main.turn, to_page(frame.turn, placed.edges))
                runs = frame is main and (
                    line.block != NULL or line.style & FILLED_IN or is_prose(line) or line.is_caption
                    or (above != NULL and is_next_line(above, line))
                )
                (self.running if runs else self.loose).append(placed)
                above = line if runs else NULL

    cdef list loose_around(self, Rectangle box, float reach):
        """What is near a box, and not wholly inside it."""
        cdef PlacedLine placed
        return [
            placed for placed in self.loose
            if gap_between(placed.edges, box) < reach and (
                placed.edges.x0 < box.x0 or placed.edges.x1 > box.x1
                or placed.edges.top < box.top or placed.edges.bottom > box.bottom
            )
        ]

    cdef bint is_clear(self, Rectangle box) except -1:
        cdef PlacedLine placed
        for placed in self.running:
            if box.top < box.bottom and gap_between(placed.edges, box) < -OVERLAP:
                return False
        return True

    cdef bint widen(self, Rectangle* box, Rectangle other) except -1:
        """Let a box hold another, unless it would then meet running text which it does not meet now."""
        cdef Rectangle new = around(box[0], other)
        cdef PlacedLine placed
        for placed in self.running:
            if gap_between(placed.edges, new) < -OVERLAP <= gap_between(placed.edges, box[0]):
                return False
        box[0] = new
        return True

    cdef int remove(self, list taken) except -1:
        cdef set gone = set(taken)
        if gone:
            self.running = [placed for placed in self.running if placed not in gone]
            self.loose = [placed for placed in self.loose if placed not in gone]
        return 0


cdef inline bint has_middle_in(Rectangle edges, Rectangle box) noexcept:
    cdef float x = (edges.x0 + edges.x1) / 2, y = (edges.top + edges.bottom) / 2
    return box.x0 < x < box.x1 and box.top < y < box.bottom


cdef list within(list lines, Rectangle box):
    cdef PlacedLine placed
    return [placed for placed in lines if has_middle_in(placed.edges, box)]
