"""Tells from a page's spans whether it may hold a formula, so that other pages cost nothing more."""

from libc.stdint cimport uint32_t

from pdfq._fast.columns cimport INVISIBLE, OCR, Span

cdef Py_ssize_t LONGEST_VARIABLE = 2


cdef inline bint is_maths_sign(uint32_t c) noexcept:
    return c == ord("=") or 0x2200 <= c <= 0x22FF or 0x239B <= c <= 0x23B7 or 0x27E6 <= c <= 0x27FF


cdef inline bint is_maths_letter(uint32_t c) noexcept:
    return 0x1D400 <= c <= 0x1D7FF


def may_hold_maths(const Span[::1] spans, const uint32_t[::1] text, list fonts not None, is_maths_font):
    """It does if a maths font shows more than bullets and footnote marks, or if it has a variable and a sign."""
    cdef Py_ssize_t i, at
    cdef const Span* span
    cdef bint has_variable = False
    cdef bytearray kinds = bytearray(len(fonts))  # 0 until the font is looked at
    cdef int kind
    for i in range(spans.shape[0]):
        span = &spans[i]
        if span.flags & (INVISIBLE | OCR) or not 0 <= span.font < len(fonts) or span.end <= span.start:
            continue
        kind = kinds[span.font]
        if not kind:
            font = fonts[span.font]
            kind = kinds[span.font] = 3 if is_maths_font(font.name) else 2 if font.italic or font.name == "Type3" else 1
        if is_maths_letter(text[span.start]) or (kind == 3 and <Py_UCS4> text[span.start] not in "•∗†‡§¶·◦⋆©{}"):
            return True
        has_variable |= span.end - span.start <= LONGEST_VARIABLE and (kind == 2 or 0x391 <= text[span.start] <= 0x3C9)
    for at in range(text.shape[0] if has_variable else 0):
        if is_maths_sign(text[at]):
            return True
    return False
