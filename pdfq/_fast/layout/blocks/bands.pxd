from pdfq._fast.layout.memory cimport Memory
from pdfq._fast.layout.parts cimport Lines
from pdfq._fast.layout.ruling_lines cimport RuleList, RulingLine


# Lines with no clear space between them from top to bottom.
cdef struct Band:
    Lines lines  # from the left. They follow those of the band before, in one array
    float x0, top, x1, bottom, size
    int earliest, latest  # in the order drawn

cdef struct Bands:
    Band* items
    Py_ssize_t count

# An upright strip that stays clear through consecutive bands.
cdef struct Gutter:
    float x0, x1
    Py_ssize_t first, stop  # bands

cdef struct Gutters:
    Gutter* items
    Py_ssize_t count


cdef int find_bands(Lines lines, Memory memory, Bands* found) except -1 nogil
cdef int find_gutters(Bands bands, Memory memory, Gutters* found) except -1 nogil
cdef void trim(Gutter* gutter, Bands bands) noexcept nogil
cdef void add_sections(
    Gutters* sections, const Gutter* gutter, Bands bands, RuleList level, int* earliest
) noexcept nogil


cdef inline bint divides(const Gutter* gutter, const Band* band) noexcept nogil:
    return band.x0 < gutter.x0 and band.x1 > gutter.x1


cdef inline bint crosses(const RulingLine* rule, const Gutter* gutter) noexcept nogil:
    return rule.start < gutter.x0 and rule.end > gutter.x1


cdef inline float gap_above(Bands bands, Py_ssize_t i) noexcept nogil:
    return bands.items[i].top - bands.items[i - 1].bottom


cdef inline Lines lines_in(Bands bands, Py_ssize_t first, Py_ssize_t stop) noexcept nogil:
    if first >= stop:
        return Lines(NULL, 0)
    cdef Lines start = bands.items[first].lines, end = bands.items[stop - 1].lines
    return Lines(start.items, end.items + end.count - start.items)
