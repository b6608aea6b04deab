"""Finds text that is on the page twice: drawn again for bold or a shadow, or repeated by an invisible layer."""

from libc.math cimport fabs
from libc.stdint cimport int32_t, uint32_t
from libc.string cimport memset

from pdfq._fast.columns cimport INVISIBLE, Glyph
from pdfq._fast.layout.boxes cimport bounded
from pdfq._fast.layout.characters cimport is_space
from pdfq._fast.layout.lines.cells cimport Direction, PageGlyphs, direction
from pdfq._fast.layout.memory cimport Memory


cdef enum:
    STRIPS = 512

cdef float STRIP = 2  # points; the height of the strips in which `find_overlaps` remembers text
cdef float SQUARE = 16  # points; the side of the grid's squares
cdef int MOST_PROBES = 24
cdef float SHADOW = 0.15  # ems by which a second copy may be displaced
cdef float LEAST_SHADOW = 0.05  # for marks, which have no width to be measured by
cdef float LAYER_ALONG = 1.2  # ems by which an invisible layer may miss the letters that it repeats
cdef float LAYER_ACROSS = 0.6
cdef float REPEATED_SHARE = 0.7


cdef inline uint32_t square(float position) noexcept nogil:
    return <uint32_t> ((position + <float> 2e6) * (1 / SQUARE))


cdef inline bint within(const Glyph* a, const Glyph* b, float along, float across) noexcept nogil:
    cdef float dx = b.x - a.x, dy = b.y - a.y
    if fabs(dx) + fabs(dy) > 1.5 * (along + across):
        return False
    cdef Direction line = direction(a.angle)
    return fabs(dx * line.cos - dy * line.sin) < along and fabs(dx * line.sin + dy * line.cos) < across


# The glyphs seen so far, hashed by their letter and their place.
cdef struct GlyphGrid:
    const Glyph* glyphs
    Py_ssize_t count
    const uint32_t* text
    int32_t* newest
    int32_t* older
    uint32_t mask


cdef inline uint32_t letter_of(const GlyphGrid* grid, Py_ssize_t i) noexcept nogil:
    return grid.text[grid.glyphs[i].text_start] if grid.glyphs[i].text_length else 0


cdef inline uint32_t bucket_of(const GlyphGrid* grid, uint32_t letter, uint32_t column, uint32_t row) noexcept nogil:
    return (letter * 0x9E3779B1U + column * 0x85EBCA6BU + row * 0xC2B2AE35U) >> 7 & grid.mask


cdef inline void add(const GlyphGrid* grid, Py_ssize_t i) noexcept nogil:
    cdef const Glyph* glyph = &grid.glyphs[i]
    cdef uint32_t bucket = bucket_of(grid, letter_of(grid, i), square(bounded(glyph.x)), square(bounded(glyph.y)))
    grid.older[i] = grid.newest[bucket]
    grid.newest[bucket] = i


cdef inline bint are_alike(const GlyphGrid* grid, Py_ssize_t i, Py_ssize_t j) noexcept nogil:
    cdef const Glyph* a = &grid.glyphs[i]
    cdef const Glyph* b = &grid.glyphs[j]
    return (
        letter_of(grid, i) == letter_of(grid, j) and a.text_length == b.text_length and a.angle == b.angle
        and (a.code == b.code or a.font != b.font) and fabs(a.size - b.size) <= 0.1 * a.size
    )


cdef inline int32_t find(const GlyphGrid* grid, Py_ssize_t i, float along, float across, bint alike) noexcept nogil:
    """A glyph with the same letter as glyph `i`, no further from it than `along` and `across`; or -1."""
    cdef const Glyph* glyph = &grid.glyphs[i]
    cdef float x = bounded(glyph.x), y = bounded(glyph.y), reach = min(2 * SQUARE, bounded(max(along, across)))
    cdef uint32_t letter = letter_of(grid, i), column, row
    cdef int32_t j, _probe
    for column in range(square(x - reach), square(x + reach) + 1):
        for row in range(square(y - reach), square(y + reach) + 1):
            j = grid.newest[bucket_of(grid, letter, column, row)]
            for _probe in range(MOST_PROBES):
                if j < 0:
                    break
                if (
                    within(glyph, &grid.glyphs[j], along, across) and letter_of(grid, j) == letter
                    and (not alike or are_alike(grid, i, j))
                ):
                    return j
                j = grid.older[j]
    return -1


cdef bint keeps_step(const GlyphGrid* grid, Py_ssize_t i, Py_ssize_t j, Py_ssize_t step) noexcept nogil:
    """Whether the neighbours of copy `i` and its original `j` are a copy and its original too."""
    cdef const Glyph* copy = &grid.glyphs[i + step]
    cdef const Glyph* source = &grid.glyphs[j + step]
    cdef float dx = grid.glyphs[i].x - grid.glyphs[j].x, dy = grid.glyphs[i].y - grid.glyphs[j].y
    return (
        fabs(copy.x - source.x - dx) + fabs(copy.y - source.y - dy) < 0.02 * copy.size
        and are_alike(grid, i + step, j + step)
    )


cdef bint touches(const GlyphGrid* grid, Py_ssize_t i, Py_ssize_t j) noexcept nogil:
    """Whether the glyphs drawn one after the other at `i` and `j` are letters of one word."""
    return (
        0 <= i and j < grid.count and not is_space(letter_of(grid, i)) and not is_space(letter_of(grid, j))
        and within(&grid.glyphs[i], &grid.glyphs[j], 1.2 * grid.glyphs[i].advance, 0.1 * grid.glyphs[i].size)
    )


cdef inline int strip_of(const Glyph* glyph) noexcept nogil:
    return <int> (bounded(glyph.y) / STRIP) + 1_000_000


cdef bint find_overlaps(PageGlyphs drawn, char* crowded) noexcept nogil:
    """Mark the strips in which a run of level text lies where another does. False if no glyph can be a copy."""
    cdef float[STRIPS] left, right
    cdef const Glyph* end = drawn.glyphs + drawn.count
    cdef const Glyph* first = drawn.glyphs
    cdef const Glyph* last
    cdef int strip, own, reach
    cdef bint found = False
    for strip in range(STRIPS):
        left[strip], right[strip], crowded[strip] = 1e30, -1e30, False
    while first < end:
        last = first
        while last + 1 < end and last[1].y == last.y and last[1].x >= last.x + last.advance / 2 and not last[1].angle:
            last += 1
        own, reach = strip_of(last), 1 + <int> min(fabs(bounded(SHADOW * last.size)) / STRIP, 16)
        for strip in range(own - reach, own + reach + 1):
            if first.x - first.advance / 2 < right[strip % STRIPS] and left[strip % STRIPS] < last.x + last.advance / 2:
                found = crowded[strip % STRIPS] = crowded[own % STRIPS] = True
        found |= first.angle != 0
        strip = own % STRIPS
        left[strip], right[strip], first = min(left[strip], first.x), max(right[strip], last.x), last + 1
    return found


cdef inline bint may_be_copy(const Glyph* glyph, const char* crowded) noexcept nogil:
    """The strips say nothing of slanting text, nor of a mark, which lies on its copy within one run."""
    return crowded[strip_of(glyph) % STRIPS] or glyph.angle or glyph.advance / 2 < LEAST_SHADOW * glyph.size


cdef void find_copies(const GlyphGrid* grid, int32_t* original, int layer, const char* crowded) noexcept nogil:
    """Among the glyphs whose INVISIBLE flag is `layer`."""
    cdef Py_ssize_t i, j, back
    cdef const Glyph* glyph
    for i in range(grid.count):
        glyph = &grid.glyphs[i]
        if glyph.flags & INVISIBLE != layer or original[i] != i:
            continue
        # A narrow letter's shadow is as far off as its neighbour is, so it is known by keeping step with wider ones.
        j = original[i - 1] if i else -1
        if 0 <= j < i - 2 and original[j + 1] == j + 1 and keeps_step(grid, i - 1, j, 1):
            original[i] = j + 1
            continue
        if not may_be_copy(glyph, crowded) or letter_of(grid, i) in (0, 0x20):
            continue
        shadow = SHADOW * glyph.size
        j = find(grid, i, min(max(glyph.advance / 2, LEAST_SHADOW * glyph.size), shadow), shadow, True)
        if j < 0 or original[j] != j:
            add(grid, i)
            continue
        original[i], back = j, i
        while 0 < j < back - 1 and original[back - 1] == back - 1 and keeps_step(grid, back, j, -1):
            back, j = back - 1, j - 1
            original[back] = j


cdef void spare_coincidences(const GlyphGrid* grid, int32_t* original) noexcept nogil:
    """Where two different words overlap, one letter may fall on the same letter by chance."""
    cdef Py_ssize_t i, count = grid.count
    for i in range(1, count):
        if 0 <= original[i] < i - 1 and original[i - 1] == i - 1 and (i + 1 == count or original[i + 1] == i + 1):
            if touches(grid, i - 1, i) or touches(grid, i, i + 1):
                original[i] = i


cdef void drop_repeating_layer(const GlyphGrid* grid, int32_t* original) noexcept nogil:
    """Line by line, so that an invisible layer stays wherever it says something that the visible text does not."""
    cdef Py_ssize_t first = 0, i, letters = 0, repeated = 0, count = grid.count
    cdef const Glyph* glyph
    for i in range(count):
        glyph = &grid.glyphs[i]
        if not glyph.flags & INVISIBLE:
            first = i + 1
            continue
        if not is_space(letter_of(grid, i)):
            letters += 1
            repeated += find(grid, i, LAYER_ALONG * glyph.size, LAYER_ACROSS * glyph.size, False) >= 0
        if i + 1 < count and glyph[1].flags & INVISIBLE and within(glyph, glyph + 1, 3 * glyph.size, glyph.size / 2):
            continue
        if repeated and repeated >= REPEATED_SHARE * letters:
            memset(original + first, -1, (i + 1 - first) * sizeof(int32_t))
        first, letters, repeated = i + 1, 0, 0


cdef int32_t* find_originals(PageGlyphs drawn, Memory memory) except NULL nogil:
    """For each glyph, the glyph that it copies, or else itself; -1 in an invisible layer that repeats visible text."""
    cdef int32_t* original = <int32_t*> memory.take(drawn.count, sizeof(int32_t))
    cdef Py_ssize_t i, invisible = drawn.invisible, buckets = 2
    for i in range(drawn.count):
        original[i] = i
    cdef bint has_both_layers = 0 < invisible < drawn.count
    cdef char[STRIPS] crowded
    if has_both_layers:
        memset(crowded, True, STRIPS)
    elif not find_overlaps(drawn, crowded):
        return original
    while buckets <= 2 * drawn.count:
        buckets *= 2
    cdef int32_t* links = <int32_t*> memory.take(buckets + drawn.count, sizeof(int32_t))
    cdef GlyphGrid grid = GlyphGrid(drawn.glyphs, drawn.count, drawn.text, links, links + buckets, buckets - 1)
    memset(grid.newest, -1, buckets * sizeof(int32_t))
    find_copies(&grid, original, 0, crowded)
    if has_both_layers:
        drop_repeating_layer(&grid, original)
    if invisible:
        find_copies(&grid, original, INVISIBLE, crowded)
    spare_coincidences(&grid, original)
    return original
