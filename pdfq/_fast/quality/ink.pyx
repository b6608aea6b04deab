"""What a page's geometry says about text that the text layer lacks."""

cimport numpy as cnp
from libc.stdint cimport uint8_t
from libc.string cimport memset

from pdfq._fast.arrays cimport rows_of
from pdfq._fast.columns cimport INVISIBLE, OUTLINE, Image, Shape, Span

cdef enum:
    CELLS = 128  # along each side of the grid that is laid over a page
    TEXT = 1
    PICTURE = 2
    DOUBTFUL = 4
    MIN_RUN = 4  # letters
    MOST_RUNS = 200
    MOST_ROWS = 1000

cdef float SMALLEST_LETTER = 1.5  # points
cdef float LARGEST_LETTER = 120
cdef float LARGEST_BITMAP_LETTER = 30
cdef float WATERMARK_SIZE = 40  # type this large may lie across other text

cdef float SIZE_SLACK = 0.4
cdef float LINE_REACH = 2  # ems; a run of paths may miss its first few letters

cdef float LOWEST_LINE = 5, HIGHEST_LINE = 120  # points
cdef float MIN_PIXELS_PER_POINT = 0.9

cdef float MIN_EXTENT = 0.2  # of the page's width or height
cdef float MIN_PIXELS_PER_SQUARE_POINT = 0.4  # 45 dpi
cdef float MARGIN = 0.12  # of a picture: where headers, footers and stamps are put on a scan
cdef float BACKGROUND_SHARE = 0.025  # of a picture's middle, under text
cdef float TRANSCRIBED_SHARE = 0.08
cdef float BYTES_PER_SQUARE_POINT_OF_TEXT = 2  # about four times what fax compression needs


cdef struct Rect:
    float x0, top, x1, bottom

cdef struct CoverGrid:
    uint8_t cells[CELLS][CELLS]
    float across, down  # cells to the point
    const Span* spans  # those that are yet to be marked, since most pages never ask
    Py_ssize_t span_count

cdef struct MarkRun:
    # Letter-sized marks, drawn one after another and side by side.
    Rect box, last
    int letters, curved, changes


cdef inline int _cell(float position) noexcept nogil:
    return (<int>position if position < CELLS else CELLS) if position > 0 else 0  # NaN gives 0


cdef inline Rect _rect(const void* record) noexcept nogil:
    """Every record starts with its box."""
    return (<const Rect*>record)[0]


cdef inline Rect _union(Rect a, Rect b) noexcept nogil:
    return Rect(min(a.x0, b.x0), min(a.top, b.top), max(a.x1, b.x1), max(a.bottom, b.bottom))


cdef void _mark(CoverGrid* grid, Rect box, uint8_t flag) noexcept nogil:
    cdef Py_ssize_t row, column, left = _cell(box.x0 * grid.across + 0.5), right = _cell(box.x1 * grid.across + 0.5)
    for row in range(_cell(box.top * grid.down + 0.25), _cell(box.bottom * grid.down + 0.75)):
        for column in range(left, right):
            grid.cells[row][column] |= flag


cdef void _mark_text(CoverGrid* grid) noexcept nogil:
    cdef Py_ssize_t i
    for i in range(grid.span_count):
        if grid.spans[i].size < WATERMARK_SIZE or grid.spans[i].flags & INVISIBLE:
            _mark(grid, _rect(&grid.spans[i]), TEXT)
    grid.span_count = 0


cdef float _share(CoverGrid* grid, Rect box, uint8_t flag) noexcept nogil:
    """The share of the cells under `box` that have `flag`; -1 if it is off the page."""
    if flag == TEXT:
        _mark_text(grid)
    cdef Py_ssize_t row, column, left = _cell(box.x0 * grid.across), right = _cell(box.x1 * grid.across + 0.999)
    cdef int total = 0, found = 0
    cdef uint8_t in_row
    for row in range(_cell(box.top * grid.down), _cell(box.bottom * grid.down + 0.999)):
        in_row = 0
        for column in range(left, right):
            in_row += (grid.cells[row][column] & flag) != 0
        total, found = total + max(right - left, 0), found + in_row
    return <float>found / total if total else -1


cdef inline bint _extend(MarkRun* run, Rect mark, bint curved) noexcept nogil:
    """Add a mark to a run, if it is the next letter or a part of the last."""
    cdef Rect last = run.last
    cdef float width = mark.x1 - mark.x0, height = mark.bottom - mark.top
    cdef float size = max(width, height, last.x1 - last.x0, last.bottom - last.top)
    cdef float gap_x = max(mark.x0 - last.x1, last.x0 - mark.x1)
    cdef float gap_y = max(mark.top - last.bottom, last.top - mark.bottom)
    if not (run.letters and max(gap_x, gap_y) < 1.2 * size and min(gap_x, gap_y) < 0.1 * size):
        return False
    run.box = _union(run.box, mark)
    if gap_x < -0.5 * min(width, last.x1 - last.x0) and gap_y < -0.5 * min(height, last.bottom - last.top):
        run.last = _union(last, mark)  # a letter and its hole
        return True
    run.letters += 1
    run.curved += curved
    run.changes += abs(width - (last.x1 - last.x0)) + abs(height - (last.bottom - last.top)) > 0.06 * size
    run.last = mark
    return True


cdef inline bint _is_writing(const MarkRun* run, CoverGrid* grid) noexcept nogil:
    """Chart markers are all alike, bars have no curves, and the parts of a drawing do not stand in a row."""
    cdef float width = run.box.x1 - run.box.x0, height = run.box.bottom - run.box.top
    cdef float thickness = min(width, height), length = max(width, height)
    return (run.letters >= MIN_RUN and 2 * run.changes >= run.letters and 3 * run.curved >= run.letters
            and 2 * thickness < length and 0.2 * run.letters * thickness < length
            and 0 <= _share(grid, run.box, TEXT) < 0.5)


cdef class _Writing:
    """Collects the runs that look like words."""

    cdef CoverGrid* grid
    cdef MarkRun run
    cdef list found

    cdef int add(self, Rect mark, bint curved, float largest) except -1:
        cdef float size = max(mark.x1 - mark.x0, mark.bottom - mark.top)
        if size <= largest and not _extend(&self.run, mark, curved) and size >= SMALLEST_LETTER:
            self.finish()
            self.run = MarkRun(mark, mark, 1, curved, 0)
        return 0

    cdef int finish(self) except -1:
        if _is_writing(&self.run, self.grid):
            self.found.append((self.run.box.x0, self.run.box.top, self.run.box.x1, self.run.box.bottom,
                               self.run.letters))
        self.run.letters = 0
        return 0


cdef bint _may_hide_text(CoverGrid* grid, const Image* image, bint layer_is_invisible) noexcept nogil:
    """Whether a picture is fine enough to hold letters, and is neither a background nor already transcribed."""
    cdef float width = image.x1 - image.x0, height = image.bottom - image.top
    if not (max(width * grid.across, height * grid.down) >= MIN_EXTENT * CELLS
            and <float>image.width * image.height >= MIN_PIXELS_PER_SQUARE_POINT * width * height):
        return False
    cdef Rect middle = Rect(image.x0 + MARGIN * width, image.top + MARGIN * height,
                            image.x1 - MARGIN * width, image.bottom - MARGIN * height)
    cdef float under_text = _share(grid, middle, TEXT)
    if image.bits == 1 and image.stored_bytes > BYTES_PER_SQUARE_POINT_OF_TEXT * under_text * width * height:
        return under_text >= 0
    return 0 <= under_text < (TRANSCRIBED_SHARE if layer_is_invisible else BACKGROUND_SHARE)


cdef inline bint _is_line_high(const Image* image) noexcept nogil:
    cdef float height = image.bottom - image.top
    return LOWEST_LINE <= height <= HIGHEST_LINE and image.height >= MIN_PIXELS_PER_POINT * height


cdef inline bint _carries_on(Rect row, Rect next) noexcept nogil:
    cdef float height = max(row.bottom - row.top, next.bottom - next.top)
    return (min(row.bottom, next.bottom) - max(row.top, next.top) >= 0.5 * height
            and max(next.x0 - row.x1, row.x0 - next.x1) < 0.6 * height)


cdef bint _is_under_text(Rect row, const Span* spans, Py_ssize_t count) noexcept nogil:
    """Then it is the shadow or the ground of that text."""
    cdef float covered = 0
    cdef Py_ssize_t i
    for i in range(count):
        if row.top < (spans[i].top + spans[i].bottom) / 2 < row.bottom:
            covered += max(min(row.x1, spans[i].x1) - max(row.x0, spans[i].x0), 0)
    return covered > 0.5 * (row.x1 - row.x0)


def picture_rows(cnp.ndarray span_rows, cnp.ndarray image_rows):
    """Rows of pictures, each a line high and drawn one after another, that might be type: those in one colour, and
    those that differ in width as words do. For each: its box, its range of images, and whether they differ so."""
    cdef const Span* spans = <const Span*>rows_of(span_rows, sizeof(Span))
    cdef const Image* images = <const Image*>rows_of(image_rows, sizeof(Image))
    cdef Py_ssize_t count = len(image_rows), start, end = 0, changes, tried = 0
    cdef bint one_color, like_words
    cdef Rect row, last, piece
    found = []
    while end < count and tried < MOST_ROWS:
        start, end = end, end + 1
        if not _is_line_high(&images[start]):
            continue
        row = last = _rect(&images[start])
        one_color, changes = images[start].bits == 1, 0
        while end < count and _is_line_high(&images[end]) and _carries_on(row, _rect(&images[end])):
            piece = _rect(&images[end])
            changes += abs(piece.x1 - piece.x0 - (last.x1 - last.x0)) > 0.06 * (row.bottom - row.top)
            one_color &= images[end].bits == 1
            row, last, end = _union(row, piece), piece, end + 1
        like_words = changes >= (1 if one_color else 2) and 2 * changes >= end - start
        if one_color or like_words:
            tried += 1
            if not _is_under_text(row, spans, len(span_rows)):
                found.append(((row.x0, row.top, row.x1, row.bottom), start, end, like_words))
    return found


def letters_in_lines(list runs not None, cnp.ndarray span_rows):
    """Those of the runs that carry on a level line of text, in its size. A logo or a chart's label stands apart."""
    cdef const Span* spans = <const Span*>rows_of(span_rows, sizeof(Span))
    cdef const Span* span
    cdef Py_ssize_t i, letters, total = 0
    cdef float x0, top, x1, bottom
    for x0, top, x1, bottom, letters in runs[:MOST_RUNS]:
        for i in range(len(span_rows)):
            span = &spans[i]
            if (span.angle == 0 and abs(span.top + span.bottom - (top + bottom)) < span.size
                    and abs(bottom - top - span.size) < SIZE_SLACK * span.size
                    and min(abs(span.x0 - x1), abs(span.x1 - x0)) < LINE_REACH * span.size):
                total += letters
                break
    return total


def survey(cnp.ndarray span_rows, cnp.ndarray shape_rows, cnp.ndarray image_rows, float width, float height):
    """Measure what a page draws besides text.

    Gives the shares of the page under text, under pictures, and under pictures that may hide text; the indices of
    those pictures; and (x0, top, x1, bottom, letters) for each run of letters drawn as paths or as tiny bitmaps.
    The share under text is 0 unless there are such pictures.
    """
    cdef const Span* spans = <const Span*>rows_of(span_rows, sizeof(Span))
    cdef const Shape* shapes = <const Shape*>rows_of(shape_rows, sizeof(Shape))
    cdef const Image* images = <const Image*>rows_of(image_rows, sizeof(Image))
    cdef CoverGrid grid
    cdef Py_ssize_t i, invisible = 0
    memset(&grid, 0, sizeof(grid))
    grid.across, grid.down = CELLS / width, CELLS / height
    grid.spans, grid.span_count = spans, len(span_rows)

    cdef _Writing writing = _Writing()
    writing.grid, writing.found = &grid, []
    for i in range(len(shape_rows)):
        if shapes[i].kind == OUTLINE or shapes[i].filled:
            writing.add(_rect(&shapes[i]), shapes[i].curves > 0 or shapes[i].segments > 5, LARGEST_LETTER)
    writing.finish()
    doubtful = []
    if len(image_rows) == 0:
        return 0.0, 0.0, 0.0, doubtful, writing.found

    for i in range(len(span_rows)):
        invisible += (spans[i].flags & INVISIBLE) != 0
    for i in range(len(image_rows)):
        if _may_hide_text(&grid, &images[i], 2 * invisible > len(span_rows)):
            doubtful.append(i)
            _mark(&grid, _rect(&images[i]), DOUBTFUL)
        _mark(&grid, _rect(&images[i]), PICTURE)
        if images[i].bits == 1:
            writing.add(_rect(&images[i]), True, LARGEST_BITMAP_LETTER)
    writing.finish()
    cdef Rect page = Rect(0, 0, width, height)
    picture_share = max(_share(&grid, page, PICTURE), 0)
    if not doubtful:
        return 0.0, picture_share, 0.0, doubtful, writing.found
    text_share, doubtful_share = max(_share(&grid, page, TEXT), 0), max(_share(&grid, page, DOUBTFUL), 0)
    return text_share, picture_share, doubtful_share, doubtful, writing.found
