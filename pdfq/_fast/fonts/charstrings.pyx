"""Draws the glyphs of CFF and Type 1 programs (Adobe's Technical Note 5177, and its Type 1 Font Format).

FreeType gives the same edges, but takes several times as long, since it works out hints even when none are wanted.
It is left every glyph that is in any way unusual: accented, computed, very long or damaged.
"""

from libc.math cimport llround
from libc.stdint cimport int16_t, int32_t, int64_t, uint8_t, uint32_t
from libc.stdlib cimport llabs

from pdfq._fast.fonts.cff cimport Bytes, CffIndex, entry
from pdfq._fast.fonts.pen cimport FtVector, OutlinePen, cubic_to, line_to, move_to

ctypedef int64_t Fixed

cdef enum:
    ONE = 1 << 16
    FARTHEST = 32000 * ONE
    MAX_OPERANDS = 48
    MAX_HINTS = 96
    MAX_DEPTH = 10
    MAX_BYTES_RUN = 1 << 15
    MAX_TYPE1_BYTES = 2048
    FLEX_POINTS = 7
    # What to ask of FT_Get_PS_Font_Value.
    PS_CHARSTRING = 8
    PS_SUBROUTINE = 12

cdef enum Operator:
    HSTEM = 1, VSTEM = 3, VMOVETO, RLINETO, HLINETO, VLINETO, RRCURVETO, CLOSEPATH, CALLSUBR, RETURN, ESCAPE, HSBW
    ENDCHAR, HSTEMHM = 18, HINTMASK, CNTRMASK, RMOVETO, HMOVETO, VSTEMHM, RCURVELINE, RLINECURVE, VVCURVETO, HHCURVETO
    SHORTINT, CALLGSUBR, VHCURVETO, HVCURVETO
    DOTSECTION = 0x100, VSTEM3, HSTEM3, SBW = 0x107, DIV = 0x10C, CALLOTHERSUBR = 0x110, POP
    SETCURRENTPOINT = 0x121, HFLEX, FLEX, HFLEX1, FLEX1

cdef enum OtherSubroutine:
    END_FLEX, START_FLEX, FLEX_POINT, REPLACE_HINTS

cdef enum Outcome:
    UNUSUAL, RETURNED, ENDED

cdef struct Tracing:
    const Charstrings *font
    OutlinePen *pen
    Fixed stack[MAX_OPERANDS]
    int count, hints, bytes_run
    Fixed x, y
    FtVector start, last  # of the contour
    bint is_open, hints_are_over, has_width, failed
    # Type 1 draws a flex as seven moves. Its other subroutines leave results to be popped.
    FtVector flex[FLEX_POINTS]
    int flex_points, results


cdef inline Fixed operand(const Tracing *run, int from_top) noexcept nogil:
    return run.stack[run.count - from_top] if run.count >= from_top else 0


cdef inline FtVector step(Tracing *run, Fixed dx, Fixed dy) noexcept nogil:
    """The new point, in whole units as FreeType rounds them."""
    run.x += dx
    run.y += dy
    run.failed |= (llabs(run.x) | llabs(run.y)) >= FARTHEST
    return FtVector((run.x + 32 - (run.x < 0)) >> 16, (run.y + 32 - (run.y < 0)) >> 16)


cdef inline void line_through(Tracing *run, FtVector to) noexcept nogil:
    if to.x != run.last.x or to.y != run.last.y:
        run.failed |= line_to(&to, run.pen)
    run.last = to


cdef inline void close(Tracing *run) noexcept nogil:
    line_through(run, run.start)
    run.is_open = False


cdef inline void move(Tracing *run, Fixed dx, Fixed dy) noexcept nogil:
    cdef FtVector to = step(run, dx, dy)
    if run.flex_points < 0:
        close(run)
        run.start = run.last = to
        run.is_open = run.hints_are_over = True
        move_to(&to, run.pen)


cdef inline void line(Tracing *run, Fixed dx, Fixed dy) noexcept nogil:
    line_through(run, step(run, dx, dy))


cdef void curve(Tracing *run, Fixed dx1, Fixed dy1, Fixed dx2, Fixed dy2, Fixed dx3, Fixed dy3) noexcept nogil:
    cdef FtVector first = step(run, dx1, dy1)
    cdef FtVector second = step(run, dx2, dy2)
    run.last = step(run, dx3, dy3)
    run.failed |= cubic_to(&first, &second, &run.last, run.pen)


cdef inline bint lines_and_curves(Tracing *run, int lines_before, int lines_after) noexcept nogil:
    """With as many curves between them as the operands give."""
    cdef const Fixed *a = run.stack
    cdef int i, curves = (run.count - 2 * (lines_before + lines_after)) // 6
    if lines_before < 0 or curves < 0 or 2 * (lines_before + lines_after) + 6 * curves != run.count:
        return False
    for i in range(lines_before + curves + lines_after):
        if lines_before <= i < lines_before + curves:
            curve(run, a[0], a[1], a[2], a[3], a[4], a[5])
            a += 6
        else:
            line(run, a[0], a[1])
            a += 2
    return True


cdef inline bint draw(Tracing *run, int operator) noexcept nogil:
    """The operators that add to a contour."""
    cdef const Fixed *a = run.stack
    cdef int i, count = run.count, odd = count % 4
    cdef bint level = operator in (HLINETO, HHCURVETO, HVCURVETO)
    cdef Fixed extra, dx, dy
    if operator in (HLINETO, VLINETO):
        for i in range(count):
            line(run, a[i] if level else 0, 0 if level else a[i])
            level = not level
    elif operator in (HVCURVETO, VHCURVETO) and count >= 4 and odd < 2:
        for i in range(0, count - odd, 4):
            extra = a[i + 4] if i + 5 == count else 0
            if level:
                curve(run, a[i], 0, a[i + 1], a[i + 2], extra, a[i + 3])
            else:
                curve(run, 0, a[i], a[i + 1], a[i + 2], a[i + 3], extra)
            level = not level
    elif operator in (HHCURVETO, VVCURVETO) and count >= 4 and odd < 2:
        for i in range(odd, count, 4):
            extra = a[0] if i == 1 else 0
            if level:
                curve(run, a[i], extra, a[i + 1], a[i + 2], a[i + 3], 0)
            else:
                curve(run, extra, a[i], a[i + 1], a[i + 2], 0, a[i + 3])
    elif operator in (RRCURVETO, RCURVELINE):
        return lines_and_curves(run, 0, operator == RCURVELINE)
    elif operator in (RLINETO, RLINECURVE):
        return lines_and_curves(run, count // 2 - 3 * (operator == RLINECURVE), 0)
    elif operator == FLEX and count == 13:
        run.count = 12
        return lines_and_curves(run, 0, 0)
    elif operator == HFLEX and count == 7:
        curve(run, a[0], 0, a[1], a[2], a[3], 0)
        curve(run, a[4], 0, a[5], -a[2], a[6], 0)
    elif operator == HFLEX1 and count == 9:
        curve(run, a[0], a[1], a[2], a[3], a[4], 0)
        curve(run, a[5], 0, a[6], a[7], a[8], -(a[1] + a[3] + a[7]))
    elif operator == FLEX1 and count == 11:
        dx, dy = a[0] + a[2] + a[4] + a[6] + a[8], a[1] + a[3] + a[5] + a[7] + a[9]
        level = llabs(dx) > llabs(dy)
        curve(run, a[0], a[1], a[2], a[3], a[4], a[5])
        curve(run, a[6], a[7], a[8], a[9], a[10] if level else -dx, -dy if level else a[10])
    else:
        return False
    return True


cdef inline bint obey_type2(Tracing *run, int operator, Bytes *rest) noexcept nogil:
    if operator in (HSTEM, VSTEM, HSTEMHM, VSTEMHM, HINTMASK, CNTRMASK):
        run.hints += run.count // 2
        if (run.count and run.hints_are_over) or run.hints > MAX_HINTS:
            return False
        if operator in (HINTMASK, CNTRMASK):
            run.hints_are_over = True
            rest.start += min((run.hints + 7) // 8, rest.end - rest.start)
    elif operator != DOTSECTION and not (run.is_open and draw(run, operator)):
        return False
    run.count = 0
    return True


cdef bint call_other_subroutine(Tracing *run, Fixed number, Fixed arguments) noexcept nogil:
    cdef FtVector *points = run.flex
    if number == REPLACE_HINTS * ONE and arguments == ONE and run.count == 1:
        run.results = 1
    elif number == START_FLEX * ONE and arguments == 0 and run.is_open and run.flex_points < 0:
        run.flex_points = 0
    elif number == FLEX_POINT * ONE and arguments == 0 and 0 <= run.flex_points < FLEX_POINTS:
        points[run.flex_points] = step(run, 0, 0)
        run.flex_points += 1
    elif number == END_FLEX * ONE and arguments == 3 * ONE and run.count == 3 and run.flex_points == FLEX_POINTS:
        cubic_to(points + 1, points + 2, points + 3, run.pen)
        run.failed |= cubic_to(points + 4, points + 5, points + 6, run.pen)
        run.last, run.flex_points, run.results = points[6], -1, 2
        run.stack[0], run.stack[1], run.count = run.x, run.y, 2
    else:
        return False
    return True


cdef inline bint obey_type1(Tracing *run, int operator) noexcept nogil:
    cdef Fixed last = operand(run, 1), previous = operand(run, 2)
    if operator == POP:
        run.results -= 1
        return run.results >= 0
    if operator == DIV and run.count >= 2 and llabs(last) >= ONE:
        run.count -= 1
        run.stack[run.count - 1] = llround(<double>previous / last * ONE)
        return True
    if operator == CALLOTHERSUBR and run.count >= 2:
        run.count -= 2
        return call_other_subroutine(run, last, previous)
    if operator in (HSBW, SBW) and run.count == (2 if operator == HSBW else 4) and not run.has_width:
        run.x, run.y, run.has_width = run.stack[0], 0 if operator == HSBW else run.stack[1], True
    elif operator == CLOSEPATH and run.flex_points < 0:
        close(run)
    elif operator in (RLINETO, HLINETO, VLINETO, RRCURVETO, VHCURVETO, HVCURVETO):
        run.failed |= not (run.is_open and run.flex_points < 0 and draw(run, operator))
    elif operator == SETCURRENTPOINT:
        run.failed |= run.count != 2 or previous != run.x or last != run.y
    elif operator not in (HSTEM, VSTEM, HSTEM3, VSTEM3, DOTSECTION):
        return False
    run.count = 0
    return run.has_width


cdef inline bint read_number(Tracing *run, int first, Bytes *rest) noexcept nogil:
    cdef const uint8_t *a = rest.start
    cdef int width = 2 if first == SHORTINT else 4 if first == 255 else first >= 247
    cdef Fixed number
    if width > rest.end - a or run.count == MAX_OPERANDS:
        return False
    if width == 0:
        number = (first - 139) * ONE
    elif width == 1:
        number = ((first - 247) * 256 + a[0] + 108 if first < 251 else (251 - first) * 256 - a[0] - 108) * ONE
    elif width == 2:
        number = <int16_t>(a[0] << 8 | a[1]) * ONE
    else:
        number = <int32_t>(<uint32_t>a[0] << 24 | a[1] << 16 | a[2] << 8 | a[3])
        number *= ONE if run.font.get_value != NULL else 1
    rest.start += width
    run.stack[run.count] = number
    run.count += 1
    return True


cdef Outcome interpret(Tracing *run, Bytes rest, int depth) noexcept nogil:
    cdef bint is_type1 = run.font.get_value != NULL
    cdef Fixed last
    cdef Outcome outcome
    cdef int operator
    run.bytes_run += min(rest.end - rest.start, MAX_BYTES_RUN)
    while rest.start < rest.end and run.bytes_run < MAX_BYTES_RUN and not run.failed:
        operator = rest.start[0]
        rest.start += 1
        if operator >= 32 or (operator == SHORTINT and not is_type1):
            run.failed = not read_number(run, operator, &rest)
            continue
        if operator == ESCAPE and rest.start < rest.end:
            operator = 0x100 + rest.start[0]
            rest.start += 1
        last = operand(run, 1)
        if operator in (RMOVETO, HMOVETO, VMOVETO) and run.count > (operator == RMOVETO) and run.has_width:
            if operator == RMOVETO:
                move(run, operand(run, 2), last)
            else:
                move(run, last if operator == HMOVETO else 0, last if operator == VMOVETO else 0)
            run.count = 0
        elif operator in (CALLSUBR, CALLGSUBR) and run.count and last % ONE == 0 and depth < MAX_DEPTH:
            run.count -= 1
            outcome = call(run, operator, last // ONE, depth + 1)
            if outcome != RETURNED:
                return outcome
        elif operator == RETURN:
            return RETURNED
        elif operator == ENDCHAR and run.count < 2 and run.has_width and run.flex_points < 0:
            close(run)
            return ENDED
        elif not (obey_type1(run, operator) if is_type1 else obey_type2(run, operator, &rest)):
            break
    return UNUSUAL


cdef Outcome call(Tracing *run, int operator, int64_t number, int depth) noexcept nogil:
    if run.font.get_value != NULL:
        return interpret_type1(run, PS_SUBROUTINE, number, depth) if operator == CALLSUBR else UNUSUAL
    cdef const CffIndex *index = &run.font.cff.local_subroutines
    if operator == CALLGSUBR:
        index = &run.font.cff.global_subroutines
    number += 107 if index.count < 1240 else 1131 if index.count < 33900 else 32768
    return interpret(run, entry(index, number), depth)


cdef Outcome interpret_type1(Tracing *run, int kind, int64_t number, int depth) noexcept nogil:
    cdef uint8_t copy[MAX_TYPE1_BYTES]
    if not 0 <= number <= 0xFFFF:
        return UNUSUAL
    # The length counts a NUL that ends the copy.
    cdef long length = run.font.get_value(run.font.face, kind, number, copy, MAX_TYPE1_BYTES)
    if not 0 < length <= MAX_TYPE1_BYTES:
        return UNUSUAL
    return interpret(run, Bytes(&copy[0], &copy[length - 1]), depth)


cdef bint run_charstring(const Charstrings *font, unsigned int glyph, OutlinePen *pen) noexcept nogil:
    """False if the glyph is left to FreeType."""
    cdef Tracing run
    run.font, run.pen = font, pen
    run.count = run.hints = run.bytes_run = run.results = run.x = run.y = 0
    run.is_open = run.hints_are_over = run.failed = False
    run.start = run.last = FtVector(0, 0)
    run.has_width, run.flex_points = font.get_value == NULL, -1
    if font.get_value != NULL:
        return interpret_type1(&run, PS_CHARSTRING, glyph, 0) == ENDED and not run.failed
    return interpret(&run, entry(&font.cff.glyphs, glyph), 0) == ENDED and not run.failed
