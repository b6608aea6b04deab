"""Where a page's text stands, for the search for figures. Boxes are in the main frame."""

from pdfq._fast.layout.blocks.clusters cimport is_prose
from pdfq._fast.layout.boxes cimport Rectangle, around, from_page, gap_between, to_page
from pdfq._fast.layout.frames cimport Frame
from pdfq._fast.layout.parts cimport FILLED_IN, Line

cdef float NEXT_LINE = 1.7  # ems
cdef float OVERLAP = 1  # points


cdef bint is_next_line(Line above, Line line) noexcept nogil:
    return (
        0 < line.baseline - above.baseline < NEXT_LINE * line.size and abs(line.size - above.size) < 0.05 * line.size
        and line.x0 < above.x1 and above.x0 < line.x1
    )


cdef void add_frame(TextMap* text, Frame frame, Frame main) noexcept nogil:
    cdef Line line, above = NULL
    cdef Rectangle edges
    cdef bint runs, is_main = <PyObject*> frame == <PyObject*> main
    for line in frame.lines.items[:frame.lines.count]:
        edges = Rectangle(line.x0, line.top, line.x1, line.bottom)
        if not is_main:
            edges = from_page(main.turn, to_page(frame.turn, edges))
        runs = is_main and (
            line.block != NULL or line.style & FILLED_IN != 0 or is_prose(line) or line.is_caption
            or (above != NULL and is_next_line(above, line))
        )
        add_placed(&text.running if runs else &text.loose, PlacedLine(line, <PyObject*> frame, edges))
        above = line if runs else NULL


cdef bint is_clear(const TextMap* text, Rectangle box) noexcept nogil:
    cdef PlacedLine* placed
    for placed in text.running.items[:text.running.count]:
        if box.top < box.bottom and gap_between(placed.edges, box) < -OVERLAP:
            return False
    return True


cdef bint widen(const TextMap* text, Rectangle* box, Rectangle other) noexcept nogil:
    """Let a box hold another, unless it would then meet running text which it does not meet now."""
    cdef Rectangle new = around(box[0], other)
    cdef PlacedLine* placed
    for placed in text.running.items[:text.running.count]:
        if gap_between(placed.edges, new) < -OVERLAP <= gap_between(placed.edges, box[0]):
            return False
    box[0] = new
    return True


cdef void drop_taken(PlacedLines* lines) noexcept nogil:
    cdef Py_ssize_t i, count = lines.count
    lines.count = 0
    for i in range(count):
        if not lines.items[i].line.is_taken:
            add_placed(lines, lines.items[i])


cdef void add_within(PlacedLines* found, PlacedLines lines, Rectangle box) noexcept nogil:
    """Those whose middles are in a box."""
    cdef PlacedLine* placed
    cdef float x, y
    for placed in lines.items[:lines.count]:
        x, y = (placed.edges.x0 + placed.edges.x1) / 2, (placed.edges.top + placed.edges.bottom) / 2
        if box.x0 < x < box.x1 and box.top < y < box.bottom:
            add_placed(found, placed[0])
