# cython: boundscheck=True, nonecheck=True
"""Reading order: cuts a page at its gutters, again and again, into regions that are read from top to bottom.

The lines are gathered into bands with clear space between them. A gutter is an upright strip that stays clear through
consecutive bands. Tables and lists have such strips too, so the text on either side decides whether to cut.
"""

from operator import attrgetter

cimport cython

from pdfq._fast.layout.characters cimport is_unspaced
from pdfq._fast.layout.parts cimport MONOSPACE, Line, from_left, is_bullet, is_enumerator, share_baseline
from pdfq._fast.layout.rules cimport Rule, Rules, rules_between

cdef object TOP = attrgetter("top"), BASELINE = attrgetter("baseline")
# In ems.
cdef float NARROWEST_GUTTER = 0.7
cdef float SECTION_GAP = 1.9
cdef float SHORT_SECTION = 2.6
cdef float TALLEST_ROW = 12
cdef float LONG_LINE = 7
# These bound the work on scattered text.
cdef int DEEPEST = 12
cdef Py_ssize_t MOST_OPEN_GUTTERS = 24


@cython.final
@cython.no_gc
cdef class Band:
    cdef list lines  # from the left
    cdef float x0, top, x1, bottom, size
    cdef int earliest, latest  # in the order drawn


@cython.final
@cython.no_gc
cdef class Gutter:
    cdef float x0, x1
    cdef Py_ssize_t first, stop  # bands

    cdef bint passes(self, Band band) noexcept:
        """Narrow it to the widest strip that `band` leaves clear, if that is wide enough."""
        cdef float start = self.x0, x0 = 0, x1 = -1
        cdef Line line
        for line in band.lines:
            if line.x0 >= self.x1:
                break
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
        cdef Rule rule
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
    for line in sorted(lines, key=TOP):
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
        from_left(band.lines)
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


cdef inline float gap_above(list bands, Py_ssize_t i) noexcept:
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


@cython.final
cdef class Side:
    """The lines that border a gutter on one side, from the top down."""

    cdef list lines
    cdef Py_ssize_t count, long, running, numeric, markers, monospaced, tables

    cdef int tally(self) except -1:
        cdef Line line
        cdef str start
        self.count = len(self.lines)
        for line in self.lines:
            if line.table is not None:
                self.tables += 1
                continue
            start = line.first().text
            self.numeric += line.is_numeric()
            self.monospaced += line.style & MONOSPACE != 0
            self.markers += len(line.words) == 1 and (is_bullet(start) or is_enumerator(start))
            if line.x1 - line.x0 > LONG_LINE * line.size and line.letters > 2 * line.digits and start:
                if len(line.words) >= 3 or is_unspaced(start[0]):
                    self.long += 1
                    self.running += (<Py_UCS4> start[0]).isalpha() and not (<Py_UCS4> start[0]).isupper()
        return 0

    cdef bint is_prose(self) noexcept:
        return self.running >= 2 and 5 * self.running >= self.count

    cdef bint is_wordy(self) noexcept:
        return self.is_prose() or (self.long >= 2 and 2 * self.long >= self.count)

    cdef bint is_labels(self) noexcept:
        return 2 * (self.numeric + self.markers) > self.count


cdef Side side_of(Gutter gutter, list bands, bint left):
    cdef Side side = Side.__new__(Side)
    cdef Band band
    cdef Line line, last
    cdef list lines
    side.lines = []
    for band in bands[gutter.first:gutter.stop]:
        lines, last = [line for line in band.lines if (line.x0 < gutter.x1) == left], None
        if len(lines) > 1:
            lines.sort(key=BASELINE)
        for line in lines:
            if last is None or not share_baseline(line, last):
                side.lines.append(line)
                last = line
            elif (line.x0 > last.x0) == left:
                side.lines[len(side.lines) - 1] = last = line
    side.tally()
    return side


cdef float aligned_share(list left, list right) noexcept:
    cdef Py_ssize_t i = 0, j = 0, aligned = 0
    while i < len(left) and j < len(right):
        if share_baseline(left[i], right[j]):
            aligned, i, j = aligned + 1, i + 1, j + 1
        elif (<Line> left[i]).baseline < (<Line> right[j]).baseline:
            i += 1
        else:
            j += 1
    return <float> aligned / min(len(left), len(right))


cdef bint drawn_apart(list left, list right) except -1:
    """Whether the file draws one side and then the other, and not row by row."""
    cdef Line line
    cdef list orders = sorted([2 * line.order for line in left] + [2 * line.order + 1 for line in right])
    cdef Py_ssize_t i, switches = 0
    for i in range(1, len(orders)):
        switches += (<Py_ssize_t> orders[i] ^ <Py_ssize_t> orders[i - 1]) & 1
    return switches <= 1 + min(len(left), len(right)) // 6


cdef set rules_around(Gutter gutter, list bands, Rules rules):
    """The places of the rules across a gutter and just beyond its ends, counting a double rule once."""
    cdef Band first = bands[gutter.first], last = bands[gutter.stop - 1]
    cdef float margin = 1.5 * first.size
    cdef Rule rule
    return {int(rule.at / margin) for rule in gutter.rules_across(rules, first.top - margin, last.bottom + margin)}


cdef bint is_ruled_like_table(Gutter gutter, list bands, Rules rules) except -1:
    cdef Band first = bands[gutter.first], last = bands[gutter.stop - 1]
    cdef Py_ssize_t count = len(rules_around(gutter, bands, rules))
    return count >= 3 and last.bottom - first.top < TALLEST_ROW * first.size * (count - 1)


cdef bint bounds_rules(Gutter gutter, list bands, Rules rules) except -1:
    """Whether a table's rules end at the gutter, so that what lies beyond is no part of it."""
    cdef Band first = bands[gutter.first], last = bands[gutter.stop - 1]
    cdef Rule rule
    cdef list near = rules_between(rules.level, first.top, last.bottom, gutter.x0 - first.size, gutter.x1 + first.size)
    cdef Py_ssize_t ending = sum([rule.end < gutter.x1 for rule in near])
    return len(near) >= 3 and (ending == len(near) or all([rule.start > gutter.x0 for rule in near]))


cdef bint is_drawn(Gutter gutter, list bands, Rules rules) except -1:
    """Whether a rule runs down most of the gutter."""
    cdef float top = (<Band> bands[gutter.first]).top, bottom = (<Band> bands[gutter.stop - 1]).bottom
    cdef Rule rule
    for rule in rules_between(rules.upright, gutter.x0, gutter.x1, top, bottom):
        if min(rule.end, bottom) - max(rule.start, top) > 0.8 * (bottom - top):
            return True
    return False


cdef bint parts_columns(Gutter gutter, list bands, Rules rules, bint prose_only) except -1:
    cdef Side left = side_of(gutter, bands, True), right = side_of(gutter, bands, False)
    cdef Py_ssize_t fewer = min(left.count, right.count)
    if fewer == 0:
        return False
    if left.tables or right.tables or (left.is_prose() and right.is_prose()):
        return True
    cdef bint wordy = left.is_wordy() or right.is_wordy()
    if left.markers == left.count or (prose_only and fewer < 2):
        return False
    if right.is_labels() and not left.is_labels() and left.count < 2.5 * right.count and prose_only:
        return False  # a table's labels may be long, and need not line up with its figures
    if aligned_share(left.lines, right.lines) < 0.5:
        return wordy or (bounds_rules(gutter, bands, rules) if prose_only else left.count + right.count > 2)
    if left.is_labels() or right.is_labels() or left.monospaced + right.monospaced == left.count + right.count:
        return False
    if not prose_only and is_drawn(gutter, bands, rules) and fewer > 1:
        return True
    if prose_only and not wordy and (fewer < 4 or len(rules_around(gutter, bands, rules)) >= 2):
        return False
    return fewer >= 2 and drawn_apart(left.lines, right.lines)


cdef list choose_cuts(list bands, Rules rules, bint prose_only):
    """The gutters to cut at, from the top down: the tallest first, and then any that do not overlap them."""
    cdef list ranked = [], cuts = []
    cdef Gutter gutter, section
    cdef float height
    for gutter in find_gutters(bands):
        if prose_only and is_ruled_like_table(gutter, bands, rules):
            continue
        trim(gutter, bands)
        for section in sections_of(gutter, bands, rules):
            height = (<Band> bands[section.stop - 1]).bottom - (<Band> bands[section.first]).top
            ranked.append((-height, section.x0 - section.x1, len(ranked), section))
    cdef bytearray taken = bytearray(len(bands))
    for _, _, _, gutter in sorted(ranked):
        if taken.find(1, gutter.first, gutter.stop) < 0 and parts_columns(gutter, bands, rules, prose_only):
            taken[gutter.first:gutter.stop] = b"\1" * (gutter.stop - gutter.first)
            cuts.append((gutter.first, gutter))
    return [gutter for _, gutter in sorted(cuts)]


cdef list lines_in(list bands):
    cdef Band band
    return [line for band in bands for line in band.lines]


cdef int cut(list lines, Rules rules, bint prose_only, int depth, list regions) except -1:
    cdef list bands = bands_of(lines), inside
    cdef list cuts = choose_cuts(bands, rules, prose_only) if len(bands) < len(lines) and depth < DEEPEST else []
    cdef Py_ssize_t done = 0
    cdef Gutter gutter
    cdef Line line
    if not cuts:
        if lines:
            regions.append(lines)
        return 0
    for gutter in cuts:
        inside = lines_in(bands[gutter.first:gutter.stop])
        cut(lines_in(bands[done:gutter.first]), rules, prose_only, depth + 1, regions)
        cut([line for line in inside if line.x0 < gutter.x1], rules, prose_only, depth + 1, regions)
        cut([line for line in inside if line.x0 >= gutter.x1], rules, prose_only, depth + 1, regions)
        done = gutter.stop
    return cut(lines_in(bands[done:]), rules, prose_only, depth + 1, regions)


cdef list find_regions(list lines, Rules rules, bint prose_only):
    """Lists of lines, in reading order. With `prose_only`, what may be a table is left whole."""
    cdef list regions = []
    cut(lines, rules, prose_only, 0, regions)
    return regions
