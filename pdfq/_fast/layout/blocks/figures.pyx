"""Finds pictures and charts, and takes their labels out of the text.

A label that is left in the text does less harm than text that is taken for a label, so each doubt goes that way.
"""

from cpython.object cimport PyObject

from pdfq._fast.columns cimport Image
from pdfq._fast.layout.axes cimport has_axis
from pdfq._fast.layout.blocks.clusters cimport Artwork, Clusters
from pdfq._fast.layout.blocks.notes cimport is_smaller, reads_as_caption
from pdfq._fast.layout.blocks.text_map cimport (
    PlacedLine, PlacedLines, TextMap, add_frame, add_placed, add_within, drop_taken, is_clear, widen
)
from pdfq._fast.layout.boxes cimport Rectangle, Turn, bounded_box, from_page, gap_between, holds
from pdfq._fast.layout.frames cimport Frame, Frames
from pdfq._fast.layout.memory cimport Heaps, Memory
from pdfq._fast.layout.ordering cimport LineRows, row_at, rows_of, without_taken
from pdfq._fast.layout.parts cimport (
    FIGURE, MONOSPACE, SCANNED, STRONG, UNREAD, Line, LineBlock, LineBlocks, Lines, add_line, append, cover, joined,
    new_block, room_for
)
from pdfq._fast.layout.words cimport WordSet

from pdfq.lexicon import FIGURE_NAMES

cdef WordSet NAMES = WordSet(FIGURE_NAMES, in_any_case=True)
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

cdef struct FigureDraft:
    Rectangle box
    Py_ssize_t marks
    double picture_area
    Line caption  # or NULL
    PlacedLines labels
    Lines lines  # of the labels, with those of a table in its place
    bint is_waiting, is_kept, holds_table

cdef struct FigureDrafts:
    FigureDraft* items
    Py_ssize_t count

cdef struct FigureSearch:
    PyObject* main  # frame
    TextMap text
    Lines captions
    Rectangle page
    double size
    PlacedLines labels  # of the candidate in hand, with room for all the page's lines


cdef inline double area(Rectangle box) noexcept nogil:
    return max((<double> box.x1 - box.x0) * (<double> box.bottom - box.top), 1)


cdef bint is_in_margin(Rectangle box, Rectangle page) noexcept nogil:
    cdef double margin = MARGIN * (page.bottom - page.top)
    return box.bottom < page.top + margin or box.top > page.bottom - margin


cdef inline Lines lines_of(PlacedLine* label) noexcept nogil:
    return Lines(&label.line, 1) if label.line.block == NULL else label.line.block.lines


cdef int add_labels(FigureDraft* figure, PlacedLines more, Memory memory) except -1 nogil:
    cdef PlacedLines old = figure.labels
    cdef PlacedLine* label
    cdef Py_ssize_t i, count = 0
    figure.labels = PlacedLines(<PlacedLine*> memory.take(old.count + more.count, sizeof(PlacedLine)), 0)
    for i in range(old.count + more.count):
        label = &old.items[i] if i < old.count else &more.items[i - old.count]
        add_placed(&figure.labels, label[0])
        count, figure.holds_table = count + lines_of(label).count, figure.holds_table or label.line.block != NULL
    figure.lines = Lines(room_for(count, memory), 0)
    for label in figure.labels.items[:figure.labels.count]:
        for i in range(lines_of(label).count):
            append(&figure.lines, lines_of(label).items[i])
    return 0


cdef bint has_style(Lines lines, int styles) noexcept nogil:
    cdef Line line
    for line in lines.items[:lines.count]:
        if line.style & styles:
            return True
    return False


cdef inline bint is_drawn(const FigureDraft* figure) noexcept nogil:
    return figure.marks >= FEWEST_MARKS


cdef inline bint is_picture(const FigureDraft* figure) noexcept nogil:
    return figure.picture_area > area(figure.box) / 2


cdef bint is_sparse(const FigureDraft* figure) noexcept nogil:
    cdef Line line
    cdef double covered = 0
    for line in figure.lines.items[:figure.lines.count]:
        covered += (line.x1 - line.x0) * line.size
    return covered < DENSEST * area(figure.box)


cdef inline bint fills_page(const FigureSearch* search, const FigureDraft* figure) noexcept nogil:
    return area(figure.box) > BACKGROUND * area(search.page)


cdef inline bint is_decoration(const FigureSearch* search, Rectangle box) noexcept nogil:
    return min(box.x1 - box.x0, box.bottom - box.top) < SMALLEST or is_in_margin(box, search.page)


cdef Line caption_of(const FigureSearch* search, Rectangle box) noexcept nogil:
    """The nearest one over or under a box, with no running text between; or NULL."""
    cdef Line line, nearest = NULL
    cdef double top, bottom, x1, distance = FARTHEST_CAPTION * search.size
    cdef Rectangle between
    for line in search.captions.items[:search.captions.count]:
        top, bottom = (box.bottom, line.top) if line.baseline > box.top else (line.bottom, box.top)
        x1 = line.x1 + SHORTEST_TITLE * search.size * (line.word_count == 2)  # its title is set apart
        between = Rectangle(max(box.x0, line.x0), top + search.size, min(box.x1, x1), bottom - search.size)
        if between.x0 < between.x1 and bottom - top < distance:
            if line.baseline < box.top or is_clear(&search.text, between):
                nearest, distance = line, bottom - top
    return nearest


cdef bint take_tables(FigureSearch* search, FigureDraft* figure) noexcept nogil:
    """The grid lines of a chart with a caption may have passed for a table. False if it holds running text."""
    cdef Line caption = figure.caption
    cdef PlacedLines inside = PlacedLines(search.labels.items, 0)
    cdef PlacedLine* text
    cdef Py_ssize_t count = 0
    if caption != NULL and figure.box.top + figure.box.bottom < 2 * caption.top < 2 * figure.box.bottom:
        figure.box.bottom = caption.top  # one frame is round both
    add_within(&inside, search.text.running, figure.box)
    search.labels.count = 0
    for text in inside.items[:inside.count]:
        count += text.line != caption
        if text.line.block != NULL:
            add_placed(&search.labels, text[0])
    return not count or (caption != NULL and count - search.labels.count <= MOST_TITLES)


cdef bint may_label(const FigureSearch* search, const PlacedLine* text, const FigureDraft* figure) noexcept nogil:
    """Whether a line outside a drawing is a tick, an axis's title or a key, and not a heading or a note."""
    cdef Line line = text.line, caption = figure.caption
    if (caption == NULL and not is_drawn(figure)) or line.word_count > LONGEST_LABEL + line.digits:
        return False
    if text.frame != search.main or line.is_numeric:
        return True
    if line.first.final == ":" or is_smaller(search.size, line.size):
        return False
    if is_smaller(line.size, search.size) or (caption != NULL and figure.box.top < line.baseline < caption.top):
        return True
    return is_drawn(figure) and not line.style & STRONG and 2 * line.word_count <= LONGEST_LABEL


cdef void grow(FigureSearch* search, FigureDraft* figure, FigureDrafts others) noexcept nogil:
    """Take in the labels and the other clusters that are near, for as long as that meets no running text."""
    cdef double reach = REACH * search.size
    cdef Rectangle start
    cdef FigureDraft* other
    cdef PlacedLine* text
    for _ in range(MOST_ROUNDS):
        start = figure.box
        for other in others.items[:others.count]:
            if not other.is_waiting or gap_between(other.box, start) >= reach:
                continue
            if not NULL != figure.caption != other.caption != NULL and widen(&search.text, &figure.box, other.box):
                figure.marks, figure.picture_area = figure.marks + other.marks, figure.picture_area + other.picture_area
                figure.caption, other.is_waiting = figure.caption or other.caption, False
        for text in search.text.loose.items[:search.text.loose.count]:
            if gap_between(text.edges, start) < <float> reach and not holds(start, text.edges):
                if may_label(search, text, figure):
                    widen(&search.text, &figure.box, text.edges)
        if holds(start, figure.box):
            break
        figure.caption = figure.caption or caption_of(search, figure.box)
    add_within(&search.labels, search.text.loose, figure.box)


cdef bint owns_its_text(const FigureSearch* search, const FigureDraft* figure) except -1 nogil:
    """Whether it is a figure, and the text in and around it is its labels."""
    if not is_sparse(figure):
        return False
    cdef Lines lines = figure.lines
    cdef Line line
    cdef Py_ssize_t data = 0, small = 0
    for line in lines.items[:lines.count]:
        data += line.is_numeric or line.style & MONOSPACE != 0
        small += is_smaller(line.size, search.size)
    cdef bint is_framed_text = 3 * data > lines.count
    if figure.caption != NULL:
        if figure.holds_table:
            return figure.marks >= MANY_MARKS or has_axis(lines)
        return is_drawn(figure) or figure.picture_area > 0 or not is_framed_text or has_axis(lines)
    if is_decoration(search, figure.box) or has_style(lines, SCANNED | UNREAD):
        return False
    cdef bint is_small_print = small == lines.count <= 2 * figure.marks and not fills_page(search, figure)
    return not lines.count or (is_drawn(figure) and (is_small_print or has_axis(lines)))


cdef bint is_figure_under_text(const FigureSearch* search, const FigureDraft* figure) noexcept nogil:
    """Whether it is a figure all the same, though its text may be more than labels."""
    if figure.holds_table or has_style(figure.lines, UNREAD | SCANNED):
        return False
    if is_decoration(search, figure.box) or fills_page(search, figure) or not is_sparse(figure):
        return False
    return is_picture(figure) or figure.marks >= max(MANY_MARKS, figure.labels.count)


cdef int try_figure(FigureSearch* search, FigureDraft* figure, FigureDrafts others, Memory memory) except -1 nogil:
    figure.is_waiting = False
    if not take_tables(search, figure):
        return 0
    grow(search, figure, others)
    cdef Heaps mark = memory.used
    add_labels(figure, search.labels, memory)
    cdef bint has_labels = owns_its_text(search, figure)
    cdef PlacedLine* label
    figure.is_kept = has_labels or is_figure_under_text(search, figure)
    figure.labels.count = 0
    if not has_labels:
        memory.rewind(mark)
        return 0
    for label in search.labels.items[:search.labels.count]:
        if not has_style(lines_of(label), UNREAD):  # the mark of unread text must stay in the Markdown
            label.line.is_taken = True
            add_placed(&figure.labels, label[0])
    drop_taken(&search.text.running)
    drop_taken(&search.text.loose)
    return 0


cdef int find_among(FigureSearch* search, FigureDrafts candidates, Memory memory) except -1 nogil:
    """The largest takes in its neighbours first, so that a figure's panels become one. A caption gets one figure."""
    cdef FigureDraft* figure
    cdef FigureDraft* first
    candidates.count = min(candidates.count, MOST_CLUSTERS)
    for figure in candidates.items[:candidates.count]:
        figure.caption, figure.is_waiting = caption_of(search, figure.box), True
    for figure in candidates.items[:candidates.count]:
        if figure.is_waiting and (figure.caption != NULL or is_drawn(figure) or is_picture(figure)):
            try_figure(search, figure, candidates, memory)
    for figure in candidates.items[:candidates.count]:
        for first in candidates.items[:figure - candidates.items if figure.is_kept and figure.caption != NULL else 0]:
            if first.is_kept and first.caption == figure.caption:
                if widen(&search.text, &first.box, figure.box):
                    add_labels(first, figure.labels, memory)
                    figure.is_kept = False
                break
    return 0


cdef void add_candidate(FigureDrafts* drafts, Rectangle box, Py_ssize_t marks, double picture_area) noexcept nogil:
    """They are kept in order, the largest first."""
    cdef Py_ssize_t i = drafts.count
    while i and area(drafts.items[i - 1].box) < area(box):
        drafts.items[i], i = drafts.items[i - 1], i - 1
    drafts.items[i] = FigureDraft(box, marks, picture_area, NULL, PlacedLines(NULL, 0), Lines(NULL, 0), 0, 0, 0)
    drafts.count += 1


cdef void add_loose_pictures(FigureDrafts* pictures, Artwork art, Turn turn, FigureDrafts figures) noexcept nogil:
    """Each image by itself, less those that a figure holds."""
    cdef const Image* image
    cdef FigureDraft* figure
    cdef Rectangle box
    for image in art.images[:min(art.image_count, MOST_CLUSTERS)]:
        box = from_page(turn, bounded_box(image.x0, image.top, image.x1, image.bottom))
        for figure in figures.items[:figures.count]:
            if figure.is_kept and gap_between(box, figure.box) < 0:
                break
        else:
            add_candidate(pictures, box, 0, area(box))


cdef LineBlock as_block(FigureDraft* figure, Frame main, double size) except NULL nogil:
    cdef PlacedLine* label
    cdef Lines level = Lines(figure.lines.items, 0)
    cdef LineBlock block = new_block(FIGURE, level, main.memory)
    cdef Py_ssize_t i
    for label in figure.labels.items[:figure.labels.count]:
        for i in range(lines_of(label).count if label.frame == <PyObject*> main else 0):
            append(&level, lines_of(label).items[i])
    cdef LineRows* rows = rows_of(level, main.memory)
    for i in range(rows.count):
        add_line(block, joined(row_at(rows, i), main.memory), main.memory)
    for label in figure.labels.items[:figure.labels.count]:
        if label.frame != <PyObject*> main:
            add_line(block, main.adopt(label.line, <Frame> label.frame), main.memory)
    cover(block, figure.box, size)
    return block


cdef bint start_search(FigureSearch* search, Frames frames, FigureDrafts candidates, Frame main) except -1 nogil:
    """False if there is neither a caption nor anything that could be a figure without one."""
    cdef Line line
    cdef FigureDraft* one
    cdef Py_ssize_t i, count = 0
    search.captions = Lines(room_for(main.lines.count, main.memory), 0)
    for line in main.lines.items[:main.lines.count]:
        if reads_as_caption(line) and NAMES.holds(line.first.text, line.first.length - (line.first.final == ":")):
            if line.words[1].spaced:
                append(&search.captions, line)
    for one in candidates.items[:candidates.count]:
        if search.captions.count or ((is_drawn(one) or is_picture(one)) and not is_in_margin(one.box, search.page)):
            break
    else:
        return False
    for i in range(frames.count):
        count += (<Frame> frames.items[i]).lines.count
    search.labels = PlacedLines(<PlacedLine*> main.memory.take(3 * count, sizeof(PlacedLine)), 0)
    search.text = TextMap(PlacedLines(search.labels.items + count, 0), PlacedLines(search.labels.items + 2 * count, 0))
    for i in range(frames.count):
        add_frame(&search.text, <Frame> frames.items[i], main)
    return True


cdef int take_figures(
    Frame main, Frames frames, Artwork art, Clusters clusters, Rectangle page, double body_size, LineBlocks* found
) except -1 nogil:
    """The page's figures, in the main frame. Their labels are removed from the frames' lines."""
    cdef Py_ssize_t i, most = clusters.count + min(art.image_count, MOST_CLUSTERS)
    cdef FigureDrafts pictures, drafts = FigureDrafts(<FigureDraft*> main.memory.take(most, sizeof(FigureDraft)), 0)
    cdef FigureDraft* one
    cdef FigureSearch search
    search.main, search.page, search.size = <PyObject*> main, page, body_size
    for i in range(clusters.count):
        add_candidate(&drafts, clusters.items[i].box, clusters.items[i].marks, clusters.items[i].picture_area)
    if not drafts.count or not start_search(&search, frames, drafts, main):
        return 0
    find_among(&search, drafts, main.memory)
    pictures = FigureDrafts(drafts.items + drafts.count, 0)
    for one in drafts.items[:drafts.count]:
        if one.picture_area and not one.is_kept:  # it may share a frame with some text
            add_loose_pictures(&pictures, art, main.turn, drafts)
            find_among(&search, pictures, main.memory)
            break
    for i in range(frames.count):
        (<Frame> frames.items[i]).lines = without_taken((<Frame> frames.items[i]).lines)
    found.items = <LineBlock*> main.memory.hold(most, sizeof(LineBlock))
    for one in drafts.items[:drafts.count + pictures.count]:
        if one.is_kept:
            found.items[found.count], found.count = as_block(one, main, body_size), found.count + 1
    return 0
