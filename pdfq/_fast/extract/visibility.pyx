"""Finds the glyphs that a reader cannot see. Whatever is in doubt counts as seen.

Nine points stand for a glyph's body. It is hidden if each of them lies under something opaque that is painted later, or
on its own colour. A glyph that is neither filled nor stroked is hidden if the page shows nothing in its place.
"""

cimport cython
from libc.math cimport fabs
from libc.stdint cimport int32_t, uint8_t, uint32_t
from libc.stdlib cimport abs, free
from libc.string cimport memset

from pdfq._fast.columns cimport INVISIBLE, Glyph
from pdfq._fast.extract.box_index cimport BoxIndex
from pdfq._fast.extract.gil cimport check_signals, exceed
from pdfq._fast.extract.graphics cimport UNKNOWN_COLOR, WHITE
from pdfq._fast.extract.matrices cimport Bounds, Point, contains, overlap, widen
from pdfq._fast.extract.paint_log cimport INSIDE, OUTSIDE, Hit, Painting, PaintLog
from pdfq._fast.growth cimport Vector, extend

import numpy as np

cdef extern from "Python.h" nogil:
    bint Py_UNICODE_ISALNUM(Py_UCS4)
    bint Py_UNICODE_ISSPACE(Py_UCS4)

cpdef enum:
    SEEN = 0
    HIDDEN = 1
    UNDER_PICTURE = 2  # hidden, unless the picture is a scan of it

cdef enum:
    CROSSED = 3  # covered by a line or a shape that is no plain box
    GUESSABLE_GLYPHS = 3  # a reader sees past a mark that crosses no more of a word
    POINTS = 9
    POINTS_ON_A_RULE = 3  # as many as one ruling line can pass through
    SAME_LEVELS = 8  # of 255: colours that differ by no more look the same
    PIXELS_PER_EM = 5  # a coarser picture cannot show the text under it
    STEPS_BETWEEN_SIGNALS = 1_000_000
    STEPS_PER_OPERATOR = 16  # how this work counts against the limit on operators

cdef double THIN = 2  # points: the width of a ruling line

# Neighbours on one line, in one colour.
cdef struct LinePart:
    Bounds box
    int32_t start, end


cdef inline Bounds box_of(const Glyph *glyph) noexcept nogil:
    return Bounds(glyph.x0, glyph.top, glyph.x1, glyph.bottom)


cdef inline Point point_of(const Glyph *glyph, int which) noexcept nogil:
    """The middle comes first. For level text they reach from the baseline to just above the small letters."""
    cdef int column = (which + 1) % 3 - 1, row = (which // 3 + 1) % 3 - 1
    cdef double x = glyph.x0 + (0.5 + 0.3 * column) * (glyph.x1 - glyph.x0)
    if glyph.angle == 0 and glyph.top + glyph.bottom < 2 * glyph.y:
        return Point(x, glyph.y - (0.32 + 0.24 * row) * glyph.size)
    return Point(x, glyph.top + (0.5 + 0.3 * row) * (glyph.bottom - glyph.top))


cdef inline bint look_alike(uint32_t a, uint32_t b) noexcept nogil:
    cdef int shift
    if a >> 24 != b >> 24 or a >> 24 >= UNKNOWN_COLOR:
        return False
    for shift in range(0, 24, 8):
        if abs(<int>(a >> shift & 255) - <int>(b >> shift & 255)) > SAME_LEVELS:
            return False
    return True


cdef inline bint continues_run(const Glyph *last, const Glyph *glyph) noexcept nogil:
    return (
        glyph.color == last.color and not (glyph.flags ^ last.flags) & INVISIBLE
        and fabs(glyph.y - last.y) <= (last.size if last.angle else 0.3 * last.size)
        and fabs(glyph.x - last.x) <= last.advance + 2 * last.size
    )


cdef inline bint is_thin(const Painting *painting) noexcept nogil:
    if painting.half_width:
        return 2 * painting.half_width < THIN
    return min(painting.box.x1 - painting.box.x0, painting.box.bottom - painting.box.top) < THIN


cdef inline bint is_rule_or_box(const Painting *painting, double size) noexcept nogil:
    """Too plain and too long to be a letter, or part of one."""
    cdef double length = max(painting.box.x1 - painting.box.x0, painting.box.bottom - painting.box.top)
    return painting.exact and not painting.pixel and painting.node_count <= 5 and length > 1.5 * size


@cython.final
cdef class Scene:
    cdef PaintLog log
    cdef const Painting *paintings
    cdef const Glyph *glyphs
    cdef const uint32_t *text
    cdef Vector runs
    cdef BoxIndex painting_index, run_index
    cdef Vector near  # int32: the paintings by the current run, in order
    cdef Vector crossing  # int32: the runs that it touches, or a count of -1 until they are needed
    cdef Vector states  # uint8, for each glyph; empty while all are seen
    cdef long long steps_left, next_check
    cdef object limits

    def __cinit__(self):
        self.painting_index, self.run_index = BoxIndex(), BoxIndex()

    def __dealloc__(self):
        free(self.states.items)
        free(self.runs.items)
        free(self.near.items)
        free(self.crossing.items)

    cdef int index(self, Py_ssize_t glyph_count) except -1 nogil:
        cdef const Glyph *glyph = self.glyphs
        cdef const Glyph *end = glyph + glyph_count
        cdef int32_t start
        cdef float x0, top, x1, bottom
        while glyph < end:
            start, x0, top, x1, bottom = glyph - self.glyphs, glyph.x0, glyph.top, glyph.x1, glyph.bottom
            glyph += 1
            while glyph < end and continues_run(glyph - 1, glyph):
                x0, top = min(x0, glyph.x0), min(top, glyph.top)
                x1, bottom = max(x1, glyph.x1), max(bottom, glyph.bottom)
                glyph += 1
            (<LinePart *>extend(&self.runs, 1, sizeof(LinePart)))[0] = LinePart(
                Bounds(x0, top, x1, bottom), start, glyph - self.glyphs
            )
        self.painting_index.build(self.log.paintings.items, self.log.paintings.count, sizeof(Painting))
        return 0

    cdef inline int spend(self, Py_ssize_t steps) except -1 nogil:
        self.steps_left -= steps
        if self.steps_left < self.next_check:
            if self.steps_left < 0:
                exceed(self.limits, "operators")
            self.next_check = max(self.steps_left - STEPS_BETWEEN_SIGNALS, 0)
            check_signals()
        return 0

    cdef bint may_be_hidden(self, const LinePart *run) except -1 nogil:
        """Also finds the paintings near the run."""
        cdef const Glyph *first = self.glyphs + run.start
        cdef Bounds box = widen(run.box, first.size if first.flags & INVISIBLE else 0)
        cdef bint possible = first.flags & INVISIBLE or look_alike(first.color, WHITE)
        cdef const Painting *painting
        cdef Py_ssize_t i
        self.crossing.count = -1
        self.spend(self.painting_index.find(box, &self.near))
        for i in range(self.near.count):
            painting = self.nearby(i)
            if painting.opaque:
                possible |= painting.glyphs_before > run.start or look_alike(painting.color, first.color)
        return possible

    cdef inline const Painting *nearby(self, Py_ssize_t i) noexcept nogil:
        return self.paintings + (<int32_t *>self.near.items)[i]

    cdef inline Hit hit(self, const Painting *painting, Point p) noexcept nogil:
        if not contains(painting.box, p):
            return OUTSIDE
        self.steps_left -= 2 * painting.node_count
        return self.log.hit(painting, p)

    cdef int of_painted(self, const LinePart *run, int32_t number) except -1 nogil:
        cdef const Glyph *glyph = self.glyphs + number
        cdef const Painting *top
        cdef int which, on_rules = 0
        cdef bint covered = True, crossed = True
        for which in range(POINTS):
            self.spend(self.near.count)
            top = self.deciding(number, point_of(glyph, which))
            if top != NULL and top.glyphs_before > number:
                crossed &= top.node_count > 0
                continue
            covered = crossed = False
            if not look_alike(glyph.color, WHITE if top == NULL else top.color):
                on_rules += 1
                if top == NULL or not is_thin(top) or on_rules > POINTS_ON_A_RULE:
                    return SEEN
        if not covered and (self.is_outlined(number) or self.lies_on_sign(run, number)):
            return SEEN
        return UNDER_PICTURE if self.is_under_picture(number) else CROSSED if crossed else HIDDEN

    cdef const Painting *deciding(self, int32_t number, Point p) noexcept nogil:
        """The last painting that covers a glyph's point, or else the last that lies under it. NULL is the paper."""
        cdef const Painting *painting
        cdef Py_ssize_t i
        cdef Hit hit
        for i in range(self.near.count - 1, -1, -1):
            painting = self.nearby(i)
            if painting.glyphs_before <= number:
                hit = self.hit(painting, p)
                if hit == INSIDE or (hit != OUTSIDE and not look_alike(painting.color, self.glyphs[number].color)):
                    return painting
            elif painting.opaque and self.hit(painting, p) == INSIDE:
                return painting
        return NULL

    cdef bint is_under_picture(self, int32_t number) noexcept nogil:
        """A picture that is fine enough to show the glyph, and that nothing covers in its turn."""
        cdef const Glyph *glyph = self.glyphs + number
        cdef const Painting *painting
        cdef Py_ssize_t i
        for i in range(self.near.count - 1, -1, -1):
            painting = self.nearby(i)
            if painting.glyphs_before <= number:
                break
            if 0 < painting.pixel * PIXELS_PER_EM <= glyph.size and overlap(painting.box, box_of(glyph)):
                return True
            if painting.opaque and not is_thin(painting) and self.hit(painting, point_of(glyph, 0)) == INSIDE:
                break
        return False

    cdef bint is_outlined(self, int32_t number) noexcept nogil:
        """Whether a path that is as low as a line of text is stroked around the glyph, and may make it show."""
        cdef const Glyph *glyph = self.glyphs + number
        cdef const Painting *painting
        cdef Py_ssize_t i
        for i in range(self.near.count):
            painting = self.nearby(i)
            if (
                painting.half_width and painting.node_count > 5 and not look_alike(painting.color, glyph.color)
                and painting.box.bottom - painting.box.top < 1.2 * glyph.size
                and contains(painting.box, point_of(glyph, 0))
            ):
                return True
        return False

    cdef int find_crossing(self, const LinePart *run) except -1 nogil:
        if not self.run_index.levels:
            self.run_index.build(self.runs.items, self.runs.count, sizeof(LinePart))
        if self.crossing.count < 0:
            self.spend(self.run_index.find(run.box, &self.crossing))
        return self.spend(self.crossing.count)

    cdef inline const LinePart *painted_crossing(self, const LinePart *run, Py_ssize_t i) noexcept nogil:
        """NULL for the run itself, and for one that is not painted."""
        cdef const LinePart *other = <LinePart *>self.runs.items + (<int32_t *>self.crossing.items)[i]
        return NULL if other == run or self.glyphs[other.start].flags & INVISIBLE else other

    cdef bint lies_on_sign(self, const LinePart *run, int32_t number) except -1 nogil:
        """As a white digit lies on a black disc. A sign stands alone, or is no letter, digit or plain mark."""
        cdef const LinePart *other
        cdef const Glyph *sign
        cdef Py_ssize_t i, j
        cdef Py_UCS4 character
        self.find_crossing(run)
        for i in range(self.crossing.count):
            other = self.painted_crossing(run, i)
            if other == NULL:
                continue
            self.spend(other.end - other.start)
            for j in range(other.start, min(other.end, number)):
                sign = self.glyphs + j
                if self.is_blank(sign) or look_alike(sign.color, self.glyphs[number].color):
                    continue
                character = self.text[sign.text_start]
                if other.end - other.start <= 2 or (character > 127 and not Py_UNICODE_ISALNUM(character)):
                    if overlap(box_of(sign), widen(box_of(self.glyphs + number), -0.1 * self.glyphs[number].size)):
                        return True
        return False

    cdef int of_unpainted(self, const LinePart *run, int32_t number) except -1 nogil:
        """It may be the text of a scan, of letters drawn as paths, or of glyphs that have no text of their own."""
        cdef const Glyph *glyph = self.glyphs + number
        cdef const Painting *painting
        cdef const LinePart *other
        cdef Py_ssize_t i, covered_glyphs = 0
        self.spend(POINTS * self.near.count)
        for i in range(self.near.count - 1, -1, -1):
            painting = self.nearby(i)
            if not is_rule_or_box(painting, glyph.size):
                return SEEN
            if painting.opaque and self.holds(painting, glyph):
                covered_glyphs = painting.glyphs_before
                break
        self.find_crossing(run)
        for i in range(self.crossing.count):
            other = self.painted_crossing(run, i)
            if other != NULL and other.end > covered_glyphs and overlap(other.box, widen(run.box, -0.2 * glyph.size)):
                return SEEN
        return HIDDEN

    cdef bint holds(self, const Painting *painting, const Glyph *glyph) noexcept nogil:
        cdef int which
        for which in range(POINTS):
            if self.hit(painting, point_of(glyph, which)) != INSIDE:
                return False
        return True

    cdef inline bint is_blank(self, const Glyph *glyph) noexcept nogil:
        return not glyph.text_length or (glyph.text_length == 1 and Py_UNICODE_ISSPACE(self.text[glyph.text_start]))

    cdef bint judge(self, Py_ssize_t count) except -1 nogil:
        """Fill `states`, and return whether anything is hidden."""
        cdef const LinePart *run
        cdef Py_ssize_t i
        cdef int32_t number
        cdef int state
        self.index(count)
        for i in range(self.runs.count):
            run = <LinePart *>self.runs.items + i
            if not self.may_be_hidden(run):
                continue
            for number in range(run.start, run.end):
                if self.glyphs[number].flags & INVISIBLE:
                    state = self.of_unpainted(run, number)
                else:
                    state = self.of_painted(run, number)
                if state != SEEN:
                    if not self.states.count:
                        memset(extend(&self.states, count, 1), SEEN, count)
                    self.states.items[number] = state
        return self.settle(<uint8_t *>self.states.items, self.states.count)

    cdef bint settle(self, uint8_t *states, Py_ssize_t count) noexcept nogil:
        """Keep two kinds of stretch among seen glyphs, and return whether anything stays hidden.

        A white space between black words is still a space, and an arrow across a word does not take letters from it.
        """
        cdef Py_ssize_t i, start = 0, inked = 0
        cdef bint crossed = True, any_hidden = False
        for i in range(count + 1):
            if i < count and states[i] != SEEN:
                inked += not self.is_blank(self.glyphs + i)
                crossed &= states[i] == CROSSED
                states[i] = HIDDEN if states[i] == CROSSED else states[i]
                continue
            if start < i:
                crossed &= inked <= GUESSABLE_GLYPHS and (self.joins(start, count) or self.joins(i, count))
                if crossed or not inked:
                    memset(states + start, SEEN, i - start)
                else:
                    any_hidden = True
            start, inked, crossed = i + 1, 0, True
        return any_hidden

    cdef inline bint joins(self, Py_ssize_t number, Py_ssize_t count) noexcept nogil:
        """Whether a glyph is on the same line as the one before it."""
        return 0 < number < count and continues_run(self.glyphs + number - 1, self.glyphs + number)


cdef object find_hidden(PaintLog log, const Glyph *glyphs, Py_ssize_t count, const uint32_t *text, limits):
    """For each glyph, SEEN, HIDDEN or UNDER_PICTURE. None if all are seen."""
    cdef Scene scene = Scene()
    cdef bint any_hidden
    scene.log, scene.paintings, scene.glyphs, scene.text = log, <Painting *>log.paintings.items, glyphs, text
    scene.limits, scene.steps_left = limits, min(limits.operators, 2 ** 56) * STEPS_PER_OPERATOR
    scene.next_check = max(scene.steps_left - STEPS_BETWEEN_SIGNALS, 0)
    with nogil:
        any_hidden = scene.judge(count)
    return np.frombuffer(scene.states.items[:count], np.uint8) if any_hidden else None
