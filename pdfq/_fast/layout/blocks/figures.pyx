# cython: boundscheck=True, nonecheck=True
"""Finds pictures and charts, and takes their labels out of the text.

A label that is left in the text does less harm than text that is taken for a label, so each doubt goes that way.
"""

cimport cython

from pdfq._fast.layout.axes cimport has_axis
from pdfq._fast.layout.blocks.notes cimport is_smaller, reads_as_caption
from pdfq._fast.layout.blocks.text_map cimport PlacedLine, TextMap, within
from pdfq._fast.layout.boxes cimport Rectangle, gap_between
from pdfq._fast.layout.frames cimport Frame
from pdfq._fast.layout.handles cimport BlockHandle, block_handle
from pdfq._fast.layout.memory cimport Heaps, Memory
from pdfq._fast.layout.ordering cimport LineRows, row_at, rows_of, without_taken
from pdfq._fast.layout.parts cimport (
    FIGURE, MONOSPACE, SCANNED, STRONG, UNREAD, Line, LineBlock, Lines, add_line, append, cover, joined, new_block,
    room_for, text_of
)

from pdfq.lexicon import names_figure

cdef int FEWEST_MARKS = 3  # curves, slanting lines or bars, from which a cluster is a drawing
cdef int MANY_MARKS = 10
cdef double SMALLEST = 48  # points each way. A smaller picture with no caption is an icon
# Shares.
cdef double MARGIN = 0.13  # of a page's height, at the top and the bottom, in which a picture with no caption is a logo
cdef double BACKGROUND = 0.75  # of a page, from which a picture with text on it is a background
cdef double DENSEST = 0.2  # of a figure, that its labels may cover
# In ems of the body.
cdef double REACH = 1.6
cdef double FARTHEST_CAPTION = 7
cdef double SHORTEST_TITLE = 15

cdef int LONGEST_LABEL = 6  # words in a line that stands outside the drawing
cdef int MOST_TITLES = 2  # long lines within a drawing that has a caption
cdef int MOST_ROUNDS = 6
cdef Py_ssize_t MOST_CLUSTERS = 60


cdef inline Rectangle rectangle(tuple edges) except *:
    return Rectangle(edges[0], edges[1], edges[2], edges[3])


cdef inline double area(Rectangle box) noexcept:
    return max((<double> box.x1 - box.x0) * (<double> box.bottom - box.top), 1)


cdef bint is_in_margin(Rectangle box, Rectangle page) noexcept:
    cdef double margin = MARGIN * (page.bottom - page.top)
    return box.bottom < page.top + margin or box.top > page.bottom - margin


cdef Lines lines_of(list labels) except *:
    """With the lines of a table in its place."""
    cdef PlacedLine text
    cdef Line line
    cdef Py_ssize_t count = 0
    if not labels:
        return Lines(NULL, 0)
    for text in labels:
        count += 1 if text.line.block == NULL else text.line.block.lines.count
    cdef Lines own, lines = Lines(room_for(count, text.frame.memory), 0)
    for text in labels:
        own = Lines(&text.line, 1) if text.line.block == NULL else text.line.block.lines
        for line in own.items[:own.count]:
            append(&lines, line)
    return lines


cdef bint has_style(Lines lines, int styles) noexcept:
    cdef Line line
    for line in lines.items[:lines.count]:
        if line.style & styles:
            return True
    return False


@cython.final
@cython.no_gc
cdef class FigureCandidate:
    cdef Rectangle box
    cdef Py_ssize_t marks
    cdef double picture_area
    cdef Line caption
    cdef list labels

    def __init__(self, tuple box not None, Py_ssize_t marks, double picture_area):
        self.box, self.marks, self.picture_area, self.labels = rectangle(box), marks, picture_area, []

    cdef bint is_drawn(self) noexcept:
        return self.marks >= FEWEST_MARKS

    cdef bint is_picture(self) noexcept:
        return self.picture_area > area(self.box) / 2

    cdef bint holds_table(self) except -1:
        cdef PlacedLine text
        return any([text.line.block != NULL for text in self.labels])

    cdef bint is_sparse(self) except -1:
        cdef Line line
        cdef double covered = 0
        cdef Lines lines = lines_of(self.labels)
        for line in lines.items[:lines.count]:
            covered += (line.x1 - line.x0) * line.size
        return covered < DENSEST * area(self.box)

    cdef BlockHandle as_block(self, Frame main, double size):
        cdef PlacedLine text
        cdef Memory memory = main.memory
        cdef LineRows* rows = rows_of(lines_of([text for text in self.labels if text.frame is main]), memory)
        cdef LineBlock block = new_block(FIGURE, Lines(NULL, 0), memory)
        cdef Py_ssize_t i
        for i in range(rows.count):
            add_line(block, joined(row_at(rows, i), memory), memory)
        for text in self.labels:
            if text.frame is not main:
                add_line(block, main.adopt(text.line, text.frame), memory)
        cover(block, self.box, size)
        return block_handle(block, memory)


def smallness(FigureCandidate candidate):
    return -area(candidate.box)


@cython.final
cdef class FigureFinder:
    cdef Frame main
    cdef TextMap text
    cdef Lines captions
    cdef Rectangle page
    cdef double size

    cdef list figures(self, list candidates):
        """The largest takes in its neighbours first, so that a figure's panels become one."""
        cdef list waiting = sorted(candidates, key=smallness)[:MOST_CLUSTERS], figures = []
        cdef FigureCandidate candidate
        cdef PlacedLine text
        for candidate in waiting:
            candidate.caption = self.caption_of(candidate.box)
        for candidate in waiting.copy():
            if not (candidate.caption or candidate.is_drawn() or candidate.is_picture()) or candidate not in waiting:
                continue
            waiting.remove(candidate)
            if not self.take_tables(candidate):
                continue
            self.grow(candidate, waiting)
            if self.owns_its_text(candidate):
                # The mark of unread text must stay in the Markdown.
                candidate.labels = [text for text in candidate.labels if not has_style(lines_of([text]), UNREAD)]
                self.text.remove(candidate.labels)
                figures.append(candidate)
            elif self.is_figure_under_text(candidate):
                candidate.labels = []
                figures.append(candidate)
        return self.with_one_for_each_caption(figures)

    cdef Line caption_of(self, Rectangle box) except? NULL:
        """The nearest one over or under a box, with no running text between."""
        cdef Line line, nearest = NULL
        cdef double top, bottom, x1, distance = FARTHEST_CAPTION * self.size
        cdef Rectangle between
        for line in self.captions.items[:self.captions.count]:
            top, bottom = (box.bottom, line.top) if line.baseline > box.top else (line.bottom, box.top)
            x1 = line.x1 + SHORTEST_TITLE * self.size * (line.word_count == 2)  # its title is set apart
            between = Rectangle(max(box.x0, line.x0), top + self.size, min(box.x1, x1), bottom - self.size)
            if between.x0 < between.x1 and bottom - top < distance:
                if line.baseline < box.top or self.text.is_clear(between):
                    nearest, distance = line, bottom - top
        return nearest

    cdef bint take_tables(self, FigureCandidate candidate) except -1:
        """The grid lines of a chart with a caption may have passed for a table. False if it holds running text."""
        cdef Line caption = candidate.caption
        cdef PlacedLine text
        if caption and candidate.box.top + candidate.box.bottom < 2 * caption.top < 2 * candidate.box.bottom:
            candidate.box.bottom = caption.top  # one frame is round both
        cdef list inside = [text for text in within(self.text.running, candidate.box) if text.line != caption]
        candidate.labels = [text for text in inside if text.line.block != NULL]
        return not inside or (caption != NULL and len(inside) - len(candidate.labels) <= MOST_TITLES)

    cdef int grow(self, FigureCandidate candidate, list waiting) except -1:
        """Take in the labels and the other clusters that are near, for as long as that meets no running text."""
        cdef double reach = REACH * self.size
        cdef Rectangle start
        cdef FigureCandidate other
        cdef PlacedLine text
        for _ in range(MOST_ROUNDS):
            start = candidate.box
            for other in [other for other in waiting if gap_between(other.box, start) < reach]:
                are_two = NULL != candidate.caption != other.caption != NULL
                if not are_two and self.text.widen(&candidate.box, other.box):
                    waiting.remove(other)
                    candidate.marks += other.marks
                    candidate.picture_area += other.picture_area
                    candidate.caption = candidate.caption or other.caption
            for text in self.text.loose_around(start, reach):
                if self.may_label(text, candidate):
                    self.text.widen(&candidate.box, text.edges)
            if are_equal(candidate.box, start):
                break
            candidate.caption = candidate.caption or self.caption_of(candidate.box)
        candidate.labels += within(self.text.loose, candidate.box)
        return 0

    cdef bint may_label(self, PlacedLine text, FigureCandidate candidate) except -1:
        """Whether a line outside a drawing is a tick, an axis's title or a key, and not a heading or a note."""
        cdef Line line = text.line, caption = candidate.caption
        if not (caption or candidate.is_drawn()) or line.word_count > LONGEST_LABEL + line.digits:
            return False
        if text.frame is not self.main or line.is_numeric:
            return True
        if line.first.final == ":" or is_smaller(self.size, line.size):
            return False
        if is_smaller(line.size, self.size) or (caption and candidate.box.top < line.baseline < caption.top):
            return True
        return candidate.is_drawn() and not line.style & STRONG and 2 * line.word_count <= LONGEST_LABEL

    cdef bint owns_its_text(self, FigureCandidate candidate) except -1:
        """Whether it is a figure, and the text in and around it is its labels."""
        if not candidate.is_sparse():
            return False
        cdef Lines lines = lines_of(candidate.labels)
        cdef Line line
        cdef Py_ssize_t data = 0, small = 0
        for line in lines.items[:lines.count]:
            data += line.is_numeric or line.style & MONOSPACE != 0
            small += is_smaller(line.size, self.size)
        if candidate.caption != NULL:
            if candidate.holds_table():
                return candidate.marks >= MANY_MARKS or has_axis(lines)
            is_framed_text = 3 * data > lines.count
            return candidate.is_drawn() or candidate.picture_area > 0 or not is_framed_text or has_axis(lines)
        if self.is_decoration(candidate.box) or has_style(lines, SCANNED | UNREAD):
            return False
        is_small_print = small == lines.count <= 2 * candidate.marks and not self.fills_page(candidate)
        return not lines.count or (candidate.is_drawn() and (is_small_print or has_axis(lines)))

    cdef bint is_figure_under_text(self, FigureCandidate candidate) except -1:
        """Whether it is a figure all the same, though its text may be more than labels."""
        if candidate.holds_table() or has_style(lines_of(candidate.labels), UNREAD | SCANNED):
            return False
        if self.is_decoration(candidate.box) or self.fills_page(candidate) or not candidate.is_sparse():
            return False
        return candidate.is_picture() or candidate.marks >= max(MANY_MARKS, len(candidate.labels))

    cdef bint fills_page(self, FigureCandidate candidate) noexcept:
        return area(candidate.box) > BACKGROUND * area(self.page)

    cdef bint is_decoration(self, Rectangle box) noexcept:
        return min(box.x1 - box.x0, box.bottom - box.top) < SMALLEST or is_in_margin(box, self.page)

    cdef list with_one_for_each_caption(self, list figures):
        cdef list kept = []
        cdef dict firsts = {}
        cdef FigureCandidate figure, first
        for figure in figures:
            first = figure if figure.caption == NULL else firsts.setdefault(<size_t> figure.caption, figure)
            if first is not figure and self.text.widen(&first.box, figure.box):
                first.labels += figure.labels
            else:
                kept.append(figure)
        return kept


cdef inline bint are_equal(Rectangle a, Rectangle b) noexcept:
    return a.x0 == b.x0 and a.top == b.top and a.x1 == b.x1 and a.bottom == b.bottom


cdef list loose_pictures(images, Frame main, list figures):
    """Each image by itself, less those that a figure holds."""
    cdef FigureCandidate picture, figure
    cdef list pictures = [FigureCandidate(main.inside(*image[:4]), 0, 0) for image in images[:MOST_CLUSTERS].tolist()]
    for picture in pictures:
        picture.picture_area = area(picture.box)
    return [picture for picture in pictures if all([gap_between(picture.box, figure.box) >= 0 for figure in figures])]


def take_figures(content, list frames not None, list clusters not None, double body_size):
    """The page's figures, in the first frame. Their labels are removed from the frames' lines."""
    cdef Frame frame, main = frames[0]
    cdef list candidates = [FigureCandidate(*cluster) for cluster in clusters]
    if not candidates:
        return []
    cdef FigureFinder finder = FigureFinder.__new__(FigureFinder)
    cdef FigureCandidate one
    cdef Line line
    cdef PlacedLine text
    finder.main, finder.size, finder.page = main, body_size, rectangle(main.inside(0, 0, content.width, content.height))
    cdef Heaps mark = main.memory.used
    finder.captions = Lines(room_for(main.lines.count, main.memory), 0)
    for line in main.lines.items[:main.lines.count]:
        if reads_as_caption(line) and names_figure(text_of(line)):
            append(&finder.captions, line)
    if not finder.captions.count and not any(
        [(one.is_drawn() or one.is_picture()) and not is_in_margin(one.box, finder.page) for one in candidates]
    ):
        return []
    finder.text = TextMap(frames)
    cdef list figures = finder.figures(candidates)
    if any([one.picture_area and one not in figures for one in candidates]):  # it may share a frame with some text
        figures += finder.figures(loose_pictures(content.images, main, figures))
    for one in figures:
        for text in one.labels:
            text.line.is_taken = True
    for frame in frames:
        frame.lines = without_taken(frame.lines)
    figures = [one.as_block(main, body_size) for one in figures]
    main.memory.rewind(mark)
    return figures
