"""Gathers lines into bands across the page, and finds the gutters that run through them."""

from pdfq._fast.layout.memory cimport Memory
from pdfq._fast.layout.ordering cimport LEFT, TOP, in_order, sort_lines
from pdfq._fast.layout.parts cimport Line, Lines, line_at, some_of
from pdfq._fast.layout.ruling_lines cimport RuleList, rules_between

# In ems.
cdef float NARROWEST_GUTTER = 0.7
cdef float NARROWEST_COLUMN = 7
cdef float SECTION_GAP = 1.9
cdef float SHORT_SECTION = 2.6

cdef enum:
    MOST_OPEN_GUTTERS = 24  # bounds the work on scattered text


cdef int find_bands(Lines lines, Memory memory, Bands* found) except -1 nogil:
    cdef Bands bands = Bands(<Band*> memory.take(lines.count, sizeof(Band)), 0)
    cdef Band* band = NULL
    cdef Line line
    lines.items = in_order(lines, TOP, memory)
    cdef Py_ssize_t i
    for i in range(lines.count):
        line = line_at(lines, i)
        if band == NULL or line.top > band.bottom - 0.25 * min(line.size, band.size):
            band, bands.count = &bands.items[bands.count], bands.count + 1
            band[0] = Band(some_of(lines, i, i), line.x0, line.top, line.x1, line.bottom, line.size, line.order, -1)
        band.lines.count += 1
        band.x0, band.x1, band.bottom = min(band.x0, line.x0), max(band.x1, line.x1), max(band.bottom, line.bottom)
        band.size = min(band.size, line.size)
        band.earliest, band.latest = min(band.earliest, line.order), max(band.latest, line.order)
    for band in bands.items[:bands.count]:
        sort_lines(band.lines, LEFT, memory)
    found[0] = bands
    return 0


cdef inline bint flows_round(const Band* band, Line line) noexcept nogil:
    """Whether a line is of a pull quote, with columns of smaller text on both sides."""
    return line.size > 1.15 * band.size and min(line.x0 - band.x0, band.x1 - line.x1) > NARROWEST_COLUMN * band.size


cdef bint passes(Gutter* gutter, const Band* band) noexcept nogil:
    """Narrow a gutter to the widest strip that a band leaves clear, if that is wide enough."""
    cdef float start = gutter.x0, x0 = 0, x1 = -1
    cdef Line line
    cdef Py_ssize_t i
    for i in range(band.lines.count):
        line = line_at(band.lines, i)
        if line.x0 >= gutter.x1:
            break
        if flows_round(band, line):
            continue
        if line.x0 - start > x1 - x0:
            x0, x1 = start, line.x0
        start = max(start, line.x1)
    if gutter.x1 - start > x1 - x0:
        x0, x1 = start, gutter.x1
    if x1 - x0 < min(NARROWEST_GUTTER * band.size, gutter.x1 - gutter.x0):
        return False
    gutter.x0, gutter.x1 = x0, x1
    return True


cdef int find_gutters(Bands bands, Memory memory, Gutters* found) except -1 nogil:
    cdef Gutters gutters = Gutters(<Gutter*> memory.take(lines_in(bands, 0, bands.count).count, sizeof(Gutter)), 0)
    cdef Gutter* unfinished[MOST_OPEN_GUTTERS]
    cdef Py_ssize_t i, j, count = 0, kept, reached = 0
    cdef Band* band
    cdef Gutter* gutter
    cdef Line line
    cdef float end
    for i in range(bands.count):
        band, kept = &bands.items[i], 0
        for gutter in unfinished[:count]:
            if passes(gutter, band):
                gutter.stop, unfinished[kept], kept = i + 1, gutter, kept + 1
        end, count = band.x0, kept
        for j in range(band.lines.count):
            line = line_at(band.lines, j)
            if line.x0 - end >= NARROWEST_GUTTER * band.size and count < MOST_OPEN_GUTTERS:
                for gutter in unfinished[:count]:
                    if gutter.x0 < line.x0 and end < gutter.x1:
                        break
                else:
                    gutter = unfinished[count] = &gutters.items[gutters.count]
                    gutter[0], count, gutters.count = Gutter(end, line.x0, i, i + 1), count + 1, gutters.count + 1
                    while gutter.first and reached < MOST_OPEN_GUTTERS * bands.count:
                        if not passes(gutter, &bands.items[gutter.first - 1]):
                            break
                        gutter.first, reached = gutter.first - 1, reached + 1
            end = max(end, line.x1)
    found[0] = gutters
    return 0


cdef void trim(Gutter* gutter, Bands bands) noexcept nogil:
    """Leave out the end of a wide paragraph above the columns, and the heading of one below them."""
    cdef Py_ssize_t i = gutter.first
    if 0 < i < gutter.stop - 1 and not divides(gutter, &bands.items[i]):
        gutter.first += gap_above(bands, i) < gap_above(bands, i + 1)
    i = gutter.stop - 1
    if gutter.first < i < bands.count - 1 and not divides(gutter, &bands.items[i]):
        gutter.stop -= gap_above(bands, i + 1) < gap_above(bands, i)


cdef bint heads_columns(const Band* band, const Gutter* gutter) noexcept nogil:
    """Whether a band has a heading for each column."""
    cdef Line line
    cdef Py_ssize_t i
    for i in range(band.lines.count if band.x0 < gutter.x0 else 0):
        line = line_at(band.lines, i)
        if gutter.x1 <= line.x0 < gutter.x1 + line.size:
            return True
    return False


cdef bint is_crossed(const Gutter* gutter, RuleList rules) noexcept nogil:
    cdef Py_ssize_t i
    for i in range(rules.count):
        if crosses(&rules.items[i], gutter):
            return True
    return False


cdef void add_sections(
    Gutters* sections, const Gutter* gutter, Bands bands, RuleList level, int* earliest
) noexcept nogil:
    """Columns end at a rule across them, or at a wide gap that the order of drawing does not cross either.

    `earliest` is room for a number for each band.
    """
    cdef Py_ssize_t i, first = gutter.first
    cdef Band* band
    cdef Band* above
    cdef int latest = -1, lowest = 0x7FFFFFFF
    cdef float end = bands.items[gutter.stop - 1].bottom
    for i in range(gutter.stop - 1, first - 1, -1):
        earliest[i] = lowest = min(lowest, bands.items[i].earliest)
    for i in range(first + 1, gutter.stop):
        above, band = &bands.items[i - 1], &bands.items[i]
        latest = max(latest, above.latest)
        if i - first <= 3 and heads_columns(&bands.items[first], gutter) and divides(gutter, band):
            continue
        if is_crossed(gutter, rules_between(level, above.bottom, band.top)) or (
            band.top - above.bottom > SECTION_GAP * min(band.size, above.size) and (
                latest < earliest[i] or end - band.top < SHORT_SECTION * band.size
                or (first == gutter.first and above.bottom - bands.items[first].top < SHORT_SECTION * above.size)
            )
        ):
            sections.items[sections.count] = Gutter(gutter.x0, gutter.x1, first, i)
            first, latest, sections.count = i, -1, sections.count + 1
    sections.items[sections.count] = Gutter(gutter.x0, gutter.x1, first, gutter.stop)
    sections.count += 1
