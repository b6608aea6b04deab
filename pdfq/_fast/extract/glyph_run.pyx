"""The per-character loop: turns the strings that a page shows into glyph records."""

cimport cython
from cpython.unicode cimport PyUnicode_4BYTE_KIND, PyUnicode_FromKindAndData
from libc.math cimport M_PI, atan2, cos, fabs, lround, sin, sqrt
from libc.stdint cimport uint8_t, uint16_t, uint32_t
from libc.stdlib cimport free

from pdfq._fast.clip_flags cimport CUT_AFTER, CUT_BEFORE
from pdfq._fast.columns cimport ACTUAL_TEXT, BOLD, GUESSED, INVISIBLE, VERTICAL, Glyph
from pdfq._fast.extract.gil cimport Gil, exceed
from pdfq._fast.extract.glyph_table cimport GlyphTable, Metrics, metrics_of, read_code
from pdfq._fast.extract.graphics cimport GraphicsState, Marking, unknown
from pdfq._fast.growth cimport extend, grow
from pdfq._fast.extract.matrices cimport Bounds, Matrix, Point, apply, multiply, shows_through, transform

cdef enum:
    CHARACTERS_PER_GLYPH = 8  # what the limit on glyphs allows on average, since one glyph may claim hundreds
    INDIC_START = 0x900
    INDIC_END = 0xE00

cdef double CLIP_SLACK = 0.05  # the share of its advance by which a glyph may pass the clip and count as whole


cdef inline uint16_t paint_flags(GraphicsState *state) noexcept nogil:
    cdef int mode = state.render_mode & 3
    cdef bint filled = (mode == 0 or mode == 2) and not state.fill.transparent
    cdef bint stroked = (mode == 1 or mode == 2) and not state.stroke.transparent
    return BOLD if filled and stroked else 0 if filled or stroked else INVISIBLE


cdef inline uint32_t text_color(GraphicsState *state, bint has_own_colors) noexcept nogil:
    """It counts as unknown where the glyph may show in some other colour as well."""
    cdef int mode = state.render_mode & 3
    cdef uint32_t color = state.stroke.color if mode == 1 else state.fill.color
    if has_own_colors or state.blended or state.in_blended_form or (mode == 2 and state.stroke.color != color):
        return unknown(color)
    return color


cdef inline int degrees(double dx, double dy) noexcept nogil:
    """Anticlockwise as displayed, where y runs down."""
    if dy == 0:
        return 180 if dx < 0 else 0
    return (lround(atan2(-dy, dx) * 180 / M_PI) + 360) % 360


@cython.final
cdef class GlyphWriter:
    def __cinit__(self, limits):
        self.limits = limits
        self.room = min(limits.glyphs, 2 ** 27)
        self.matrix = self.line_matrix = Matrix(1, 0, 0, 1, 0, 0)

    def __dealloc__(self):
        free(self.glyphs.items)
        free(self.text.items)

    cdef int expect(self, Py_ssize_t count) except -1 nogil:
        if count > self.glyphs.capacity:
            grow(&self.glyphs, count, sizeof(Glyph))
            grow(&self.text, count, sizeof(uint32_t))
        return 0

    cdef void move_line(self, double x, double y) noexcept nogil:
        cdef Matrix *line = &self.line_matrix
        cdef Point start = apply(line, x, y)
        self.matrix = Matrix(line.a, line.b, line.c, line.d, start.x, start.y)
        line.e, line.f = start.x, start.y
        self.previous = NOT_ON_LINE

    cdef void adjust(self, GraphicsState *state, double thousandths) noexcept nogil:
        """A number in a TJ array."""
        cdef double shift = -thousandths / 1000 * state.font_size
        if (<GlyphTable>state.font).vertical:
            self.matrix.e += shift * self.matrix.c
            self.matrix.f += shift * self.matrix.d
        else:
            self.matrix.e += shift * state.scaling * self.matrix.a
            self.matrix.f += shift * state.scaling * self.matrix.b

    cdef void take_pen(self, GlyphTable font, GraphicsState *state, const Marking *marking) noexcept nogil:
        cdef Pen *pen = &self.pen
        cdef Matrix line = multiply(self.matrix, state.ctm)
        cdef double width = state.font_size * state.scaling
        pen.a, pen.b, pen.c, pen.d = width * line.a, width * line.b, state.font_size * line.c, state.font_size * line.d
        pen.rise_x, pen.rise_y = state.rise * line.c, state.rise * line.d
        cdef double area = pen.a * pen.d - pen.b * pen.c
        if font.drawn_by_procedures and area > 0:
            # Bitmap fonts are often stored upside down, and set right by the text matrix.
            font.mirrored = True
            pen.c, pen.d = -pen.c, -pen.d
        cdef double run_x = -pen.c if font.vertical else pen.a, run_y = -pen.d if font.vertical else pen.b
        pen.along = sqrt(run_x * run_x + run_y * run_y) if run_y else fabs(run_x)
        pen.size = font.em * fabs(area) / pen.along
        pen.drawn = not marking.hidden and 0 < pen.size < 1e9 and pen.along < 1e9
        pen.angle = degrees(run_x, run_y) if pen.drawn else 0
        pen.mcid, pen.color = marking.mcid, text_color(state, font.has_own_colors)
        pen.flags = marking.flags | paint_flags(state) | (VERTICAL if font.vertical else 0)
        state.shaped_clip |= state.render_mode >= 4  # the glyphs join the clip
        state.clip_subpaths += state.render_mode >= 4
        pen.step_x = line.c if font.vertical else line.a * state.scaling
        pen.step_y = line.d if font.vertical else line.b * state.scaling

    cdef int show(
        self, GlyphTable font, GraphicsState *state, const uint8_t *data, Py_ssize_t size, Gil *gil
    ) except -1 nogil:
        """Show a string with the pen that was taken last."""
        cdef const Pen *pen = &self.pen
        cdef Point start = apply(&state.ctm, self.matrix.e, self.matrix.f)
        cdef Matrix m = Matrix(pen.a, pen.b, pen.c, pen.d, pen.rise_x + start.x, pen.rise_y + start.y)
        cdef double low = font.descent * font.em, step, moved = 0
        cdef Py_ssize_t i = 0, j, length
        cdef uint32_t code = 0
        cdef const Metrics *metrics
        cdef Bounds box
        cdef Glyph *glyph
        cdef uint32_t *text
        while i < size:
            length = read_code(font, data + i, size - i, &code)
            if not length:
                break
            i += length
            metrics = metrics_of(font, code, gil)
            if font.vertical:
                step = metrics.vertical_advance
                box = transform(&m, -metrics.vertical_origin_x, step, metrics.width - metrics.vertical_origin_x, 0)
            else:
                step = metrics.width
                box = transform(&m, 0, low, step, low + font.em)
            if pen.drawn and shows_through(box, state.clip):
                if self.glyphs.count >= self.room or self.text.count >= CHARACTERS_PER_GLYPH * self.room:
                    exceed(self.limits, "glyphs")
                # Field by field: a record that is put together first and then copied stalls the processor.
                glyph = <Glyph *>extend(&self.glyphs, 1, sizeof(Glyph))
                glyph.x0, glyph.top, glyph.x1, glyph.bottom = box.x0, box.top, box.x1, box.bottom
                glyph.x, glyph.y, glyph.advance, glyph.size = m.e, m.f, fabs(step) * pen.along, pen.size
                glyph.agreement, glyph.confidence, glyph.font, glyph.code = 0, 1, font.index, code
                glyph.text_start, glyph.text_length = self.text.count, metrics.text_length
                glyph.mcid, glyph.color = pen.mcid, pen.color
                glyph.flags, glyph.angle = pen.flags | metrics.flags, pen.angle
                text = <uint32_t *>extend(&self.text, metrics.text_length, sizeof(uint32_t))
                if metrics.text_length == 1:
                    text[0] = metrics.initial
                else:
                    for j in range(metrics.text_length):
                        text[j] = (<uint32_t *>font.text.items)[metrics.text_start + j]
                if (self.previous == CLIPPED) | (box.x0 < state.clip.x0) | (box.x1 > state.clip.x1):
                    self.note_cut(box, state.clip)
                self.previous = KEPT
            elif pen.drawn and not pen.angle:
                if self.previous == KEPT and box.x0 > state.clip.x1:
                    (<Glyph *>self.glyphs.items)[self.glyphs.count - 1].flags |= CUT_AFTER
                self.previous = CLIPPED if box.x1 < state.clip.x0 else NOT_ON_LINE
            step = step * state.font_size + state.char_space
            step += state.word_space * ((length == 1) & (code == 32))
            moved += step
            m.e += step * pen.step_x
            m.f += step * pen.step_y
        self.matrix.e += moved * (self.matrix.c if font.vertical else self.matrix.a * state.scaling)
        self.matrix.f += moved * (self.matrix.d if font.vertical else self.matrix.b * state.scaling)
        return 0

    cdef void note_cut(self, Bounds box, Bounds clip) noexcept nogil:
        """Mark the last glyph if the clip cuts level text short there, as in a spreadsheet's cell."""
        cdef Glyph *glyph = <Glyph *>self.glyphs.items + self.glyphs.count - 1
        cdef double slack = CLIP_SLACK * glyph.advance
        if not glyph.angle:
            glyph.flags |= CUT_BEFORE if self.previous == CLIPPED or box.x0 < clip.x0 - slack else 0
            glyph.flags |= CUT_AFTER if box.x1 > clip.x1 + slack else 0

    cdef int substitute(self, Py_ssize_t first, str actual) except -1:
        """Make the glyphs from `first` on read as their /ActualText."""
        if first >= self.glyphs.count:
            return 0
        cdef Glyph *glyphs = <Glyph *>self.glyphs.items
        cdef Glyph *merged = glyphs + first
        cdef Py_ssize_t i, start = merged.text_start
        cdef Py_UCS4 character
        claimed = PyUnicode_FromKindAndData(PyUnicode_4BYTE_KIND, self.text.items + 4 * start, self.text.count - start)
        # Indic text is described in logical order, so even a glyph that agrees is marked, lest it be reordered.
        is_indic = any([INDIC_START <= character < INDIC_END for character in actual])
        if not is_indic and "".join(claimed.split()) == "".join(actual.split()):
            return 0
        if start + len(actual) > CHARACTERS_PER_GLYPH * self.room:
            raise self.limits.exceeded("glyphs")
        # One glyph takes the whole text, and the extent of those on its line.
        cdef double dx = cos(merged.angle * M_PI / 180), dy = -sin(merged.angle * M_PI / 180)
        cdef double offset, lowest = 0, highest = merged.advance
        # Arabic marks and dots are drawn before their letter, and far off its baseline.
        for i in range(first + 1, self.glyphs.count if merged.advance == 0 else 0):
            if glyphs[i].advance > 0:
                merged.x, merged.x0, merged.x1 = glyphs[i].x, glyphs[i].x0, glyphs[i].x1
                merged.y, merged.top, merged.bottom = glyphs[i].y, glyphs[i].top, glyphs[i].bottom
                break
        for i in range(first + 1, self.glyphs.count):
            # It shows if any of them does.
            merged.flags &= glyphs[i].flags | ~INVISIBLE
            merged.color = merged.color if glyphs[i].color == merged.color else unknown(merged.color)
            is_piece = len(actual) == 1 and glyphs[i].x == merged.x  # of a tall bracket
            if is_piece or fabs((glyphs[i].y - merged.y) * dx - (glyphs[i].x - merged.x) * dy) < merged.size * 0.7:
                offset = (glyphs[i].x - merged.x) * dx + (glyphs[i].y - merged.y) * dy
                lowest, highest = min(lowest, offset), max(highest, offset + glyphs[i].advance)
                merged.x0, merged.top = min(merged.x0, glyphs[i].x0), min(merged.top, glyphs[i].top)
                merged.x1, merged.bottom = max(merged.x1, glyphs[i].x1), max(merged.bottom, glyphs[i].bottom)
        merged.x, merged.y, merged.advance = merged.x + lowest * dx, merged.y + lowest * dy, highest - lowest
        merged.flags = merged.flags & ~GUESSED | ACTUAL_TEXT
        merged.text_length = len(actual)
        self.glyphs.count, self.text.count = first + 1, start
        for character in actual:
            (<uint32_t *>extend(&self.text, 1, sizeof(uint32_t)))[0] = character
        return 0
