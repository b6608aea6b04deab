"""Tells from a page's spans whether it may hold a formula, so that other pages cost nothing more."""

from libc.stdint cimport uint32_t

from pdfq._fast.columns cimport INVISIBLE, OCR, Shape, Span

cdef enum:
    UNSEEN
    UPRIGHT
    ITALIC
    MATHS

# In characters.
cdef Py_ssize_t LONGEST_VARIABLE = 2
cdef Py_ssize_t LONGEST_FRAGMENT = 8
cdef Py_ssize_t SHORTEST_PROSE = 24
cdef Py_ssize_t MOST_SHAPES = 200  # that are searched for a line over a letter


cdef struct LineSummary:
    float x0, x1, top, bottom, size
    Py_ssize_t length, prose
    bint has_maths_font, has_variable, is_stacked
    Py_ssize_t start, end  # in the page's text


cdef inline bint is_maths_sign(uint32_t c) noexcept:
    return c == ord("=") or 0x2190 <= c <= 0x22FF or 0x239B <= c <= 0x23B7 or 0x27E6 <= c <= 0x27FF


cdef inline bint is_tall_sign(uint32_t c) noexcept:
    return c >= 0x220F and (c <= 0x2211 or c == 0x221A or 0x222B <= c <= 0x222E or 0x22C0 <= c <= 0x22C3)


cdef bint has_sign(const uint32_t[::1] text, Py_ssize_t start, Py_ssize_t end) noexcept:
    cdef Py_ssize_t at
    for at in range(start, end):
        if is_maths_sign(text[at]):
            return True
    return False


cdef inline void add_span(LineSummary* line, const Span* span, const Span* before, int kind, uint32_t first) noexcept:
    cdef Py_ssize_t length = span.end - span.start
    cdef bint is_maths = 0x1D400 <= first <= 0x1D7FF or (kind == MATHS and <Py_UCS4> first not in "•∗†‡§¶·◦⋆©{}")
    line.x0, line.x1 = min(line.x0, span.x0), max(line.x1, span.x1)
    line.top, line.bottom = min(line.top, span.top), max(line.bottom, span.bottom)
    line.size, line.length, line.end = max(line.size, span.size), line.length + length, span.end
    line.prose += length if kind != MATHS and length > 2 * LONGEST_VARIABLE else 0
    line.has_maths_font |= is_maths
    line.has_variable |= length <= LONGEST_VARIABLE and (kind == ITALIC or 0x391 <= first <= 0x3C9)
    line.is_stacked |= is_tall_sign(first) or (
        before != NULL and before.size < 0.87 * line.size
        and (span.size < 0.87 * before.size or span.x0 < before.x1 - 0.3 * span.size)
    )


cdef inline bint is_prose(const LineSummary* line) noexcept:
    return line.length >= SHORTEST_PROSE and 2 * line.prose > line.length


cdef inline bint follows(const LineSummary* line, const LineSummary* above, float indent) noexcept:
    """Whether two lines are neighbours in a paragraph."""
    return abs(line.x0 - above.x0) < indent * line.size and 0 < line.bottom - above.bottom < 2.2 * line.size


cdef bint stands_apart(const LineSummary* above, const LineSummary* line, const LineSummary* below) noexcept:
    if is_prose(above) and follows(line, above, 0.4) or (is_prose(line) and follows(line, above, 2.5)):
        return False
    return not (is_prose(line) and follows(below, line, 2.5))


cdef inline bint is_fragment(const LineSummary* line, const LineSummary* other) noexcept:
    """Whether a line is a few small glyphs that stand within the height of another, as a denominator does."""
    return (
        0 < line.length <= LONGEST_FRAGMENT and line.size < 0.87 * other.size
        and line.top < other.bottom and other.top < line.bottom and other.x0 < line.x0 < other.x1 + other.size
    )


cdef bint has_bar_over(const LineSummary* line, const Shape[:] shapes) noexcept:
    cdef Py_ssize_t i
    for i in range(shapes.shape[0] if shapes.shape[0] <= MOST_SHAPES else 0):
        if line.top - 0.3 * line.size < shapes[i].top and shapes[i].bottom < line.bottom - 0.4 * line.size:
            if line.x0 - 1 < shapes[i].x0 and shapes[i].x1 < line.x1 + 1:
                return True
    return False


def may_hold_formula(
    const Span[::1] spans, const uint32_t[::1] text, list fonts not None, page_shapes, is_maths_font
):
    """It needs a maths font, or a variable and a sign, and some maths that is stacked or outside paragraphs."""
    cdef LineSummary nothing = LineSummary(1e9, -1e9, 1e9, -1e9, 0, 0, 0, False, False, False, 0, 0)
    cdef LineSummary above = nothing, line = nothing, below
    cdef bytearray kinds = bytearray(len(fonts))
    cdef const Span* span
    cdef const Span* before
    cdef const Shape[:] shapes = None
    cdef Py_ssize_t i = 0, first
    cdef bint any_font = False, any_variable = False, any_candidate = False, has_maths
    while i < spans.shape[0] or line.length:
        below, first, before = nothing, i, NULL
        while i < spans.shape[0] and spans[i].line == spans[first].line:
            span, i = &spans[i], i + 1
            if span.flags & (INVISIBLE | OCR) or not (0 <= span.font < len(fonts) and span.start < span.end):
                continue
            if kinds[span.font] == UNSEEN:
                font = fonts[span.font]
                kinds[span.font] = MATHS if is_maths_font(font.name) else ITALIC if font.italic else UPRIGHT
            below.start = below.start if below.length else span.start
            add_span(&below, span, before, kinds[span.font], min(text[span.start], 0x10FFFF))
            before = span
        any_font, any_variable = any_font | line.has_maths_font, any_variable | line.has_variable
        has_maths = line.has_maths_font or line.has_variable
        if line.length and not any_candidate:
            any_candidate = line.is_stacked or is_fragment(&line, &above)
            if (has_maths or any_font) and stands_apart(&above, &line, &below):
                any_candidate |= line.has_maths_font or has_sign(text, line.start, line.end)
            if has_maths and not any_candidate and len(page_shapes):
                shapes = page_shapes if shapes is None else shapes
                any_candidate = has_bar_over(&line, shapes)
        if any_candidate and any_font:
            return True
        above, line = line, below
    return any_candidate and any_variable and has_sign(text, 0, text.shape[0])
