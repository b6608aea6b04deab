"""Reading order: cuts a page at its gutters, again and again, into regions that are read from top to bottom.

Tables and lists have clear upright strips just as columns do, so the text on either side decides whether to cut.
"""

from libc.string cimport memchr, memcpy, memset

from pdfq._fast.layout.blocks.bands cimport (
    Band, Bands, Gutter, Gutters, add_sections, crosses, divides, find_bands, find_gutters, gap_above, lines_in, trim
)
from pdfq._fast.layout.characters cimport is_unspaced
from pdfq._fast.layout.memory cimport Heaps, Memory
from pdfq._fast.layout.ordering cimport BASELINE, sort_lines
from pdfq._fast.layout.parts cimport (
    FILLED_IN, MONOSPACE, STRONG, Line, Lines, append, line_at, room_for, share_baseline, some_of
)
from pdfq._fast.layout.ruling_lines cimport RuleList, Rules, RulingLine, reaches_into, rules_between
from pdfq._fast.layout.sorting cimport Ranked, sort_ranked
from pdfq._fast.layout.words cimport is_bullet, is_enumerator

# In ems.
cdef float ROW_GAP = 0.7
cdef float TALLEST_ROW = 12
cdef float LONG_LINE = 7
cdef int DEEPEST = 12  # cuts within cuts

# The lines that border a gutter on one side, from the top down.
cdef struct Side:
    Lines lines
    Py_ssize_t count, long, running, numeric, markers, monospaced, filled_in, tables


cdef Side tally(Lines lines) noexcept nogil:
    cdef Side side = Side(lines, lines.count, 0, 0, 0, 0, 0, 0, 0)
    cdef Line line
    cdef Py_ssize_t i
    for i in range(lines.count):
        line = line_at(lines, i)
        if line.block != NULL:
            side.tables += 1
            continue
        side.numeric += line.is_numeric
        side.monospaced += line.style & MONOSPACE != 0
        side.filled_in += line.style & FILLED_IN != 0
        side.markers += line.word_count == 1 and (is_bullet(line.first) or is_enumerator(line.first))
        if line.x1 - line.x0 > LONG_LINE * line.size and line.letters > 2 * line.digits and line.first.length:
            if line.word_count >= 3 or is_unspaced(line.first.initial):
                side.long += 1
                side.running += line.may_go_on
    return side


cdef inline bint is_prose(Side side) noexcept nogil:
    return side.running >= 2 and 5 * side.running >= side.count


cdef inline bint is_wordy(Side side) noexcept nogil:
    return is_prose(side) or (side.long >= 2 and 2 * side.long >= side.count)


cdef inline bint is_labels(Side side) noexcept nogil:
    return 2 * (side.numeric + side.markers) > side.count


cdef int find_side(const Gutter* gutter, Bands bands, bint left, Memory memory, Side* found) except -1 nogil:
    cdef Lines own, side = Lines(room_for(lines_in(bands, gutter.first, gutter.stop).count, memory), 0)
    cdef Band* band
    cdef Line line, last
    cdef Py_ssize_t i
    for band in bands.items[gutter.first:gutter.stop]:
        own, last = some_of(side, side.count, side.count), NULL
        for i in range(band.lines.count):
            if (line_at(band.lines, i).x0 < gutter.x1) == left:
                append(&own, line_at(band.lines, i))
        if band.bottom - band.top > 1.2 * band.size:
            sort_lines(own, BASELINE, memory)
        for i in range(own.count):
            line = line_at(own, i)
            if last != NULL and share_baseline(line, last):
                if (line.x0 > last.x0) != left:
                    continue
                side.count -= 1  # this one is nearer
            append(&side, line)
            last = line
    found[0] = tally(side)
    return 0


cdef float aligned_share(Lines left, Lines right) noexcept nogil:
    cdef Py_ssize_t i = 0, j = 0, aligned = 0
    while i < left.count and j < right.count:
        if share_baseline(line_at(left, i), line_at(right, j)):
            aligned, i, j = aligned + 1, i + 1, j + 1
        elif line_at(left, i).baseline < line_at(right, j).baseline:
            i += 1
        else:
            j += 1
    return <float> aligned / min(left.count, right.count)


cdef Py_ssize_t switches(Lines left, Lines right, Memory memory) except -1 nogil:
    """How often the file goes from drawing one side to drawing the other."""
    cdef Py_ssize_t i, count = 0, total = left.count + right.count
    cdef Ranked* orders = <Ranked*> memory.take(total, sizeof(Ranked))
    for i in range(total):
        orders[i] = Ranked((line_at(left, i) if i < left.count else line_at(right, i - left.count)).order, i)
    sort_ranked(orders, total)
    for i in range(1, total):
        count += (orders[i].index < left.count) != (orders[i - 1].index < left.count)
    return count


cdef bint is_drawn_cell_by_cell(
    const Gutter* gutter, Bands bands, Lines left, Lines right, Memory memory
) except -1 nogil:
    """Whether prose on both sides comes in rows, each set off by a gap and drawn whole before the next."""
    cdef Py_ssize_t i, rows = 1
    cdef Band* band
    cdef int latest = bands.items[gutter.first].latest
    for i in range(gutter.first + 1, gutter.stop):
        band = &bands.items[i]
        if gap_above(bands, i) > ROW_GAP * band.size:
            if band.earliest < latest or not divides(gutter, band):
                return False
            rows += 1
        latest = max(latest, band.latest)
    return rows >= 3 and switches(left, right, memory) < 2 * rows


cdef Py_ssize_t rules_around(const Gutter* gutter, Bands bands, RuleList level) noexcept nogil:
    """How many rules lie across a gutter and just beyond its ends, counting a double rule once."""
    cdef float margin = 1.5 * bands.items[gutter.first].size
    cdef RulingLine* rule
    cdef Py_ssize_t count = 0, place = 0
    level = rules_between(level, bands.items[gutter.first].top - margin, bands.items[gutter.stop - 1].bottom + margin)
    for rule in level.items[:level.count]:
        if crosses(rule, gutter) and (not count or <Py_ssize_t> (rule.at / margin) != place):
            count, place = count + 1, <Py_ssize_t> (rule.at / margin)
    return count


cdef bint is_ruled_like_table(const Gutter* gutter, Bands bands, RuleList level) noexcept nogil:
    cdef Band* first = &bands.items[gutter.first]
    cdef Py_ssize_t count = rules_around(gutter, bands, level)
    return count >= 3 and bands.items[gutter.stop - 1].bottom - first.top < TALLEST_ROW * first.size * (count - 1)


cdef bint bounds_rules(const Gutter* gutter, Bands bands, RuleList level) noexcept nogil:
    """Whether a table's rules end at the gutter, so that what lies beyond is no part of it."""
    cdef Band* first = &bands.items[gutter.first]
    cdef RulingLine* rule
    cdef Py_ssize_t near = 0, ending = 0, starting = 0
    level = rules_between(level, first.top, bands.items[gutter.stop - 1].bottom)
    for rule in level.items[:level.count]:
        if reaches_into(rule, gutter.x0 - first.size, gutter.x1 + first.size):
            near, ending, starting = near + 1, ending + (rule.end < gutter.x1), starting + (rule.start > gutter.x0)
    return near >= 3 and near in (ending, starting)


cdef bint is_drawn(const Gutter* gutter, Bands bands, RuleList upright) noexcept nogil:
    """Whether a rule runs down most of the gutter."""
    cdef float top = bands.items[gutter.first].top, bottom = bands.items[gutter.stop - 1].bottom
    cdef RulingLine* rule
    upright = rules_between(upright, gutter.x0, gutter.x1)
    for rule in upright.items[:upright.count]:
        if min(rule.end, bottom) - max(rule.start, top) > 0.8 * (bottom - top):
            return True
    return False


cdef bint parts_columns(
    const Gutter* gutter, Bands bands, const Rules* rules, bint prose_only, Memory memory
) except -1 nogil:
    cdef Side left, right
    find_side(gutter, bands, True, memory, &left)
    find_side(gutter, bands, False, memory, &right)
    cdef Py_ssize_t fewer = min(left.count, right.count)
    if fewer == 0:
        return False
    if left.tables or right.tables:
        return True
    if 2 * right.filled_in > right.count and not left.filled_in:
        return False  # fields are always drawn last, but each belongs with its label
    if is_prose(left) and is_prose(right):
        return not is_drawn_cell_by_cell(gutter, bands, left.lines, right.lines, memory)
    cdef bint wordy = is_wordy(left) or is_wordy(right)
    if left.markers == left.count or (prose_only and fewer < 2):
        return False
    if is_labels(right) and not is_labels(left) and left.count < 2.5 * right.count and prose_only:
        return False  # a table's labels may be long, and need not line up with its figures
    if aligned_share(left.lines, right.lines) < 0.5:
        return wordy or (bounds_rules(gutter, bands, rules.level) if prose_only else left.count + right.count > 2)
    if is_labels(left) or is_labels(right) or left.monospaced + right.monospaced == left.count + right.count:
        return False
    if not prose_only and is_drawn(gutter, bands, rules.upright) and fewer > 1:
        return True
    if prose_only and not wordy:
        if fewer < 4 or rules_around(gutter, bands, rules.level) >= 2:
            return False
        if left.count == right.count and line_at(left.lines, 0).style & line_at(right.lines, 0).style & STRONG:
            return False  # a table with a header, drawn column by column
    return fewer >= 2 and switches(left.lines, right.lines, memory) <= 1 + fewer // 6


cdef int find_sections(Bands bands, RuleList level, bint prose_only, Memory memory, Gutters* sections) except -1 nogil:
    cdef Gutters gutters
    find_gutters(bands, memory, &gutters)
    cdef Gutter* gutter
    cdef Py_ssize_t most = 0
    for gutter in gutters.items[:gutters.count]:
        most += gutter.stop - gutter.first
    sections[0] = Gutters(<Gutter*> memory.take(most, sizeof(Gutter)), 0)
    cdef int* earliest = <int*> memory.take(bands.count, sizeof(int))
    for gutter in gutters.items[:gutters.count]:
        if not (prose_only and is_ruled_like_table(gutter, bands, level)):
            trim(gutter, bands)
            add_sections(sections, gutter, bands, level, earliest)
    return 0


cdef Gutter** choose_cuts(Bands bands, const Rules* rules, bint prose_only, Memory memory) except NULL nogil:
    """The gutters to cut at, by their first bands: the tallest first, and then any that do not overlap them."""
    cdef Gutters sections
    find_sections(bands, rules.level, prose_only, memory, &sections)
    cdef Ranked* ranks = <Ranked*> memory.take(sections.count, sizeof(Ranked))
    cdef Gutter** cuts = <Gutter**> memory.zeros(bands.count, sizeof(Gutter*) + 1)
    cdef Heaps mark
    cdef char* taken = <char*> (cuts + bands.count)
    cdef Gutter* gutter
    cdef Py_ssize_t i
    for i in range(sections.count):
        ranks[i] = Ranked(sections.items[i].x0 - sections.items[i].x1, i)
    sort_ranked(ranks, sections.count)
    for i in range(sections.count):
        gutter = &sections.items[ranks[i].index]
        ranks[i].key = bands.items[gutter.first].top - bands.items[gutter.stop - 1].bottom
    sort_ranked(ranks, sections.count)
    for i in range(sections.count):
        gutter = &sections.items[ranks[i].index]
        if memchr(taken + gutter.first, True, gutter.stop - gutter.first) == NULL:
            mark = memory.used
            if parts_columns(gutter, bands, rules, prose_only, memory):
                memset(taken + gutter.first, True, gutter.stop - gutter.first)
                cuts[gutter.first] = gutter
            memory.rewind(mark)
    return cuts


cdef bint is_inset(const Gutter* gutter, Bands bands, Lines left, Lines right, Memory memory) except -1 nogil:
    """Whether what stands right of some prose is a box of short lines that the author put before the prose."""
    cdef int latest = -1
    cdef Py_ssize_t i
    for i in range(right.count):
        latest = max(latest, line_at(right, i).order)
    for i in range(left.count):
        if line_at(left, i).order < latest:
            return False
    cdef Side prose, box
    find_side(gutter, bands, True, memory, &prose)
    find_side(gutter, bands, False, memory, &box)
    return is_prose(prose) and not is_wordy(box)


cdef int cut(
    Lines lines, const Rules* rules, bint prose_only, int depth, Regions* regions, Memory memory
) except -1 nogil:
    if not lines.count:
        return 0
    cdef Heaps mark = memory.used
    cdef Bands bands
    find_bands(lines, memory, &bands)
    cdef Gutter** cuts = NULL
    if bands.count < lines.count and depth < DEEPEST:
        cuts = choose_cuts(bands, rules, prose_only, memory)
    cdef Py_ssize_t i, done = 0
    cdef Gutter* gutter
    cdef Lines* region
    cdef Lines inside, left, right
    for gutter in cuts[:bands.count if cuts != NULL else 0]:
        if gutter == NULL:
            continue
        cut(lines_in(bands, done, gutter.first), rules, prose_only, depth + 1, regions, memory)
        inside, done = lines_in(bands, gutter.first, gutter.stop), gutter.stop
        left, right = Lines(room_for(inside.count, memory), 0), Lines(room_for(inside.count, memory), 0)
        for i in range(inside.count):
            append(&left if line_at(inside, i).x0 < gutter.x1 else &right, line_at(inside, i))
        if is_inset(gutter, bands, left, right, memory):
            left, right = right, left
        cut(left, rules, prose_only, depth + 1, regions, memory)
        cut(right, rules, prose_only, depth + 1, regions, memory)
    if done:
        cut(lines_in(bands, done, bands.count), rules, prose_only, depth + 1, regions, memory)
    else:  # each region's lines follow those of the last
        region = &regions.items[regions.count]
        region.count, regions.count = lines.count, regions.count + 1
        region[1].items = <Line*> memcpy(region.items, lines.items, lines.count * sizeof(Line)) + lines.count
    memory.rewind(mark)
    return 0


cdef Regions* find_regions(Lines lines, const Rules* rules, bint prose_only, Memory memory) except NULL nogil:
    """Sets of lines, in reading order. With `prose_only`, what may be a table is left whole."""
    cdef Regions* regions = <Regions*> memory.take(1, sizeof(Regions))
    regions[0] = Regions(<Lines*> memory.take(lines.count + 1, sizeof(Lines)), 0)
    regions.items[0].items = room_for(lines.count, memory)
    cut(lines, rules, prose_only, 0, regions, memory)
    return regions
