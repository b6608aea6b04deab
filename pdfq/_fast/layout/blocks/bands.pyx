# cython: boundscheck=True, nonecheck=True
"""Gathers lines into bands across the page, and finds the gutters that run through them."""

cimport cython

from pdfq._fast.layout.parts cimport LEFT, TOP, Line, in_order
from pdfq._fast.layout.ruling_lines cimport RulingLine, Rules, rules_between

# In ems.
cdef float NARROWEST_GUTTER = 0.7
cdef float NARROWEST_COLUMN = 7
cdef float SECTION_GAP = 1.9
cdef float SHORT_SECTION = 2.6
cdef Py_ssize_t MOST_OPEN_GUTTERS = 24  # bounds the work on scattered text


@cython.final
@cython.no_gc
cdef class Band:
    """Lines with no clear space between them from top to bottom."""

    cdef bint flows_round(self, Line line) noexcept:
        """Whether a line is of a pull quote, with columns of smaller text on both sides."""
        return line.size > 1.15 * self.size and min(line.x0 - self.x0, self.x1 - line.x1) > NARROWEST_COLUMN * self.size


@cython.final
@cython.no_gc
cdef class Gutter:
    """An upright strip that stays clear through consecutive bands."""

    cdef bint passes(self, Band band) noexcept:
        """Narrow it to the widest strip that `band` leaves clear, if that is wide enough."""
        cdef float start = self.x0, x0 = 0, x1 = -1
        cdef Line line
        for line in band.lines:
            if line.x0 >= self.x1:
                break
            if band.flows_round(line):
                continue
            if line.x0 - start > x1 - x0:
                x0, x1 = start, line.x0
            start = max(start, line.x1)
        if self.x1 - start > x1 - x0:
            x0, x1 = start, self.x1
        if x1 - x0 < min(NARROWEST_GUTTER * band.size, self.x1 - self.x0):
            return False
        self.x0, self.x1 = x0, x1
        return True

    cdef list rules_across(self, Rules rules, float top, float bottom):
        cdef RulingLine rule
        return [
            rule for rule in rules_between(rules.level, top, bottom, self.x0, self.x1)
            if rule.start < self.x0 and rule.end > self.x1
        ]

    cdef bint is_headed_by(self, Band band) noexcept:
        """Whether a band has a heading for each column."""
        cdef Line line
        for line in band.lines:
            if self.x1 <= line.x0 < self.x1 + line.size and band.x0 < self.x0:
                return True
        return False

    cdef bint divides(self, Band band) noexcept:
        return band.x0 < self.x0 and band.x1 > self.x1


cdef Gutter gutter_of(float x0, float x1, Py_ssize_t first, Py_ssize_t stop):
    cdef Gutter gutter = Gutter.__new__(Gutter)
    gutter.x0, gutter.x1, gutter.first, gutter.stop = x0, x1, first, stop
    return gutter


cdef list bands_of(list lines):
    cdef list bands = []
    cdef Band band = None
    cdef Line line
    for line in in_order(lines, TOP):
        if band is None or line.top > band.bottom - 0.25 * min(line.size, band.size):
            band = Band.__new__(Band)
            band.lines, band.x0, band.top, band.x1, band.bottom = [], line.x0, line.top, line.x1, line.bottom
            band.size, band.earliest, band.latest = line.size, line.order, line.order
            bands.append(band)
        band.lines.append(line)
        band.x0, band.x1, band.bottom = min(band.x0, line.x0), max(band.x1, line.x1), max(band.bottom, line.bottom)
        band.size = min(band.size, line.size)
        band.earliest, band.latest = min(band.earliest, line.order), max(band.latest, line.order)
    for band in bands:
        band.lines = in_order(band.lines, LEFT)
    return bands


cdef list find_gutters(list bands):
    cdef list gutters = [], unfinished = []
    cdef Py_ssize_t i, reached = 0
    cdef Band band
    cdef Gutter gutter
    cdef Line line
    cdef float end
    for i, band in enumerate(bands):
        unfinished = [gutter for gutter in unfinished if gutter.passes(band)]
        for gutter in unfinished:
            gutter.stop = i + 1
        end = band.x0
        for line in band.lines:
            if line.x0 - end >= NARROWEST_GUTTER * band.size and len(unfinished) < MOST_OPEN_GUTTERS:
                for gutter in unfinished:
                    if gutter.x0 < line.x0 and end < gutter.x1:
                        break
                else:
                    gutter = gutter_of(end, line.x0, i, i + 1)
                    while gutter.first and reached < MOST_OPEN_GUTTERS * len(bands):
                        if not gutter.passes(bands[gutter.first - 1]):
                            break
                        gutter.first, reached = gutter.first - 1, reached + 1
                    unfinished.append(gutter)
                    gutters.append(gutter)
            end = max(end, line.x1)
    return gutters


cdef float gap_above(list bands, Py_ssize_t i) noexcept:
    return (<Band> bands[i]).top - (<Band> bands[i - 1]).bottom


cdef void trim(Gutter gutter, list bands) noexcept:
    """Leave out the end of a wide paragraph above the columns, and the heading of one below them."""
    cdef Py_ssize_t i = gutter.first
    if 0 < i < gutter.stop - 1 and not gutter.divides(bands[i]) and gap_above(bands, i) < gap_above(bands, i + 1):
        gutter.first += 1
    i = gutter.stop - 1
    if gutter.first < i < len(bands) - 1 and not gutter.divides(bands[i]):
        if gap_above(bands, i + 1) < gap_above(bands, i):
            gutter.stop -= 1


cdef list sections_of(Gutter gutter, list bands, Rules rules):
    """Columns end at a rule across them, or at a wide gap that the order of drawing does not cross either."""
    cdef list sections = [], earliest = []
    cdef Py_ssize_t i, first = gutter.first
    cdef Band band, above
    cdef int latest = -1, lowest = 2**31 - 1
    cdef float end = (<Band> bands[gutter.stop - 1]).bottom
    for i in range(gutter.stop - 1, first - 1, -1):
        lowest = min(lowest, (<Band> bands[i]).earliest)
        earliest.append(lowest)
    for i in range(first + 1, gutter.stop):
        above, band = bands[i - 1], bands[i]
        latest = max(latest, above.latest)
        if i - first <= 3 and gutter.is_headed_by(bands[first]) and gutter.divides(band):
            continue
        if (rules.level and gutter.rules_across(rules, above.bottom, band.top)) or (
            band.top - above.bottom > SECTION_GAP * min(band.size, above.size) and (
                latest < <int> earliest[gutter.stop - 1 - i] or end - band.top < SHORT_SECTION * band.size
                or (first == gutter.first and above.bottom - (<Band> bands[first]).top < SHORT_SECTION * above.size)
            )
        ):
            sections.append(gutter_of(gutter.x0, gutter.x1, first, i))
            first, latest = i, -1
    sections.append(gutter_of(gutter.x0, gutter.x1, first, gutter.stop))
    return sections
