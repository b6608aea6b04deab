# cython: boundscheck=True, nonecheck=True
"""Reading order: cuts a page at its gutters, again and again, into regions that are read from top to bottom.

Tables and lists have clear upright strips just as columns do, so the text on either side decides whether to cut.
"""

cimport cython

from pdfq._fast.layout.blocks.bands cimport Band, Gutter, bands_of, find_gutters, gap_above, sections_of, trim
from pdfq._fast.layout.characters cimport is_unspaced
from pdfq._fast.layout.parts cimport BASELINE, FILLED_IN, MONOSPACE, STRONG, Line, in_order, share_baseline
from pdfq._fast.layout.ruling_lines cimport RulingLine, Rules, rules_between
from pdfq._fast.layout.words cimport is_bullet, is_enumerator

# In ems.
cdef float ROW_GAP = 0.7
cdef float TALLEST_ROW = 12
cdef float LONG_LINE = 7
cdef int DEEPEST = 12  # cuts within cuts


@cython.final
cdef class Side:
    """The lines that border a gutter on one side, from the top down."""

    cdef list lines
    cdef Py_ssize_t count, long, running, numeric, markers, monospaced, filled_in, tables

    cdef int tally(self) except -1:
        cdef Line line
        self.count = len(self.lines)
        for line in self.lines:
            if line.block is not None:
                self.tables += 1
                continue
            self.numeric += line.is_numeric()
            self.monospaced += line.style & MONOSPACE != 0
            self.filled_in += line.style & FILLED_IN != 0
            self.markers += len(line.words) == 1 and (is_bullet(line.first) or is_enumerator(line.first))
            if line.x1 - line.x0 > LONG_LINE * line.size and line.letters > 2 * line.digits and line.first.length:
                if len(line.words) >= 3 or is_unspaced(line.first.initial):
                    self.long += 1
                    self.running += line.may_go_on()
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
        if len(lines) > 1 and band.bottom - band.top > 1.2 * band.size:
            lines = in_order(lines, BASELINE)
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


cdef Py_ssize_t switches(Side left, Side right) except -1:
    """How often the file goes from drawing one side to drawing the other."""
    cdef Line line
    cdef list orders = sorted([2 * line.order for line in left.lines] + [2 * line.order + 1 for line in right.lines])
    cdef Py_ssize_t i, count = 0
    for i in range(1, len(orders)):
        count += (<Py_ssize_t> orders[i] ^ <Py_ssize_t> orders[i - 1]) & 1
    return count


cdef bint is_drawn_cell_by_cell(Gutter gutter, list bands, Side left, Side right) except -1:
    """Whether prose on both sides comes in rows, each set off by a gap and drawn whole before the next."""
    cdef Py_ssize_t i, rows = 1
    cdef Band band = bands[gutter.first]
    cdef int latest = band.latest
    for i in range(gutter.first + 1, gutter.stop):
        band = bands[i]
        if gap_above(bands, i) > ROW_GAP * band.size:
            if band.earliest < latest or not gutter.divides(band):
                return False
            rows += 1
        latest = max(latest, band.latest)
    return rows >= 3 and switches(left, right) < 2 * rows


cdef set rules_around(Gutter gutter, list bands, Rules rules):
    """The places of the rules across a gutter and just beyond its ends, counting a double rule once."""
    cdef Band first = bands[gutter.first], last = bands[gutter.stop - 1]
    cdef float margin = 1.5 * first.size
    cdef RulingLine rule
    return {int(rule.at / margin) for rule in gutter.rules_across(rules, first.top - margin, last.bottom + margin)}


cdef bint is_ruled_like_table(Gutter gutter, list bands, Rules rules) except -1:
    cdef Band first = bands[gutter.first], last = bands[gutter.stop - 1]
    cdef Py_ssize_t count = len(rules_around(gutter, bands, rules))
    return count >= 3 and last.bottom - first.top < TALLEST_ROW * first.size * (count - 1)


cdef bint bounds_rules(Gutter gutter, list bands, Rules rules) except -1:
    """Whether a table's rules end at the gutter, so that what lies beyond is no part of it."""
    cdef Band first = bands[gutter.first], last = bands[gutter.stop - 1]
    cdef RulingLine rule
    cdef list near = rules_between(rules.level, first.top, last.bottom, gutter.x0 - first.size, gutter.x1 + first.size)
    cdef Py_ssize_t ending = sum([rule.end < gutter.x1 for rule in near])
    return len(near) >= 3 and (ending == len(near) or all([rule.start > gutter.x0 for rule in near]))


cdef bint is_drawn(Gutter gutter, list bands, Rules rules) except -1:
    """Whether a rule runs down most of the gutter."""
    cdef float top = (<Band> bands[gutter.first]).top, bottom = (<Band> bands[gutter.stop - 1]).bottom
    cdef RulingLine rule
    for rule in rules_between(rules.upright, gutter.x0, gutter.x1, top, bottom):
        if min(rule.end, bottom) - max(rule.start, top) > 0.8 * (bottom - top):
            return True
    return False


cdef bint parts_columns(Gutter gutter, list bands, Rules rules, bint prose_only) except -1:
    cdef Side left = side_of(gutter, bands, True), right = side_of(gutter, bands, False)
    cdef Py_ssize_t fewer = min(left.count, right.count)
    if fewer == 0:
        return False
    if left.tables or right.tables:
        return True
    if 2 * right.filled_in > right.count and not left.filled_in:
        return False  # fields are always drawn last, but each belongs with its label
    if left.is_prose() and right.is_prose():
        return not is_drawn_cell_by_cell(gutter, bands, left, right)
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
    if prose_only and not wordy:
        if fewer < 4 or len(rules_around(gutter, bands, rules)) >= 2:
            return False
        if left.count == right.count and (<Line?> left.lines[0]).style & (<Line?> right.lines[0]).style & STRONG:
            return False  # a table with a header, drawn column by column
    return fewer >= 2 and switches(left, right) <= 1 + fewer // 6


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


cdef bint is_inset(Gutter gutter, list bands, list left, list right) except -1:
    """Whether what stands right of some prose is a box of short lines that the author put before the prose."""
    cdef Line line
    if not (left and right) or max([line.order for line in right]) > min([line.order for line in left]):
        return False
    return side_of(gutter, bands, True).is_prose() and not side_of(gutter, bands, False).is_wordy()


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
        left = [line for line in inside if line.x0 < gutter.x1]
        right = [line for line in inside if line.x0 >= gutter.x1]
        for side in (right, left) if is_inset(gutter, bands, left, right) else (left, right):
            cut(side, rules, prose_only, depth + 1, regions)
        done = gutter.stop
    return cut(lines_in(bands[done:]), rules, prose_only, depth + 1, regions)


cdef list find_regions(list lines, Rules rules, bint prose_only):
    """Lists of lines, in reading order. With `prose_only`, what may be a table is left whole."""
    cdef list regions = []
    cut(lines, rules, prose_only, 0, regions)
    return regions
