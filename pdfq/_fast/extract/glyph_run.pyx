"""The per-character loop: turns the strings that a page shows into glyph records."""

cimport cython
from cpython.unicode cimport PyUnicode_4BYTE_KIND, PyUnicode_FromKindAndData
from libc.math cimport M_PI, atan2, cos, fabs, lround, sin, sqrt
from libc.stdint cimport int32_t, uint8_t, uint16_t, uint32_t
from libc.stdlib cimport free

from pdfq._fast.columns cimport ACTUAL_TEXT, BOLD, GUESSED, INVISIBLE, VERTICAL, Glyph
from pdfq._fast.extract.glyph_table cimport GlyphTable, Metrics
from pdfq._fast.extract.graphics cimport GraphicsState, Marking
from pdfq._fast.growth cimport extend
from pdfq._fast.extract.matrices cimport Bounds, Matrix, multiply, shows_through, transform

cdef enum:
    CHARACTERS_PER_GLYPH = 8  # what the limit on glyphs allows on average, since one glyph may claim hundreds


cdef inline uint16_t paint_flags(GraphicsState *state) noexcept:
    cdef int mode = state.render_mode & 3
    cdef bint filled = (mode == 0 or mode == 2) and not state.fill.transparent
    cdef bint stroked = (mode == 1 or mode == 2) and not state.stroke.transparent
    return BOLD if filled and stroked else 0 if filled or stroked else INVISIBLE


cdef inline int degrees(double dx, double dy) noexcept:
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

    cdef void move_line(self, double x, double y) noexcept:
        self.matrix = self.line_matrix = multiply(Matrix(1, 0, 0, 1, x, y), self.line_matrix)

    cdef void adjust(self, GraphicsState *state, double thousandths) noexcept:
        """A number in a TJ array."""
        cdef double shift = -thousandths / 1000 * state.font_size
        if (<GlyphTable>state.font).vertical:
            self.matrix.e += shift * self.matrix.c
            self.matrix.f += shift * self.matrix.d
        else:
            self.matrix.e += shift * state.scaling * self.matrix.a
            self.matrix.f += shift * state.scaling * self.matrix.b

    cdef int show(self, GraphicsState *state, Marking marking, const uint8_t *data, Py_ssize_t size) except -1:
        cdef GlyphTable font = <GlyphTable>state.font
        cdef Matrix line = multiply(self.matrix, state.ctm)
        # From the font's space to the page. Its offset moves on with each glyph.
        cdef Matrix m = multiply(Matrix(state.font_size * state.scaling, 0, 0, state.font_size, 0, state.rise), line)
        cdef double area = m.a * m.d - m.b * m.c
        if font.drawn_by_procedures and area > 0:
            # Bitmap fonts are often stored upside down, and set right by the text matrix.
            font.mirrored = True
            m.c, m.d = -m.c, -m.d
        cdef double run_x = -m.c if font.vertical else m.a, run_y = -m.d if font.vertical else m.b
        cdef double along = sqrt(run_x * run_x + run_y * run_y)
        cdef Glyph glyph = Glyph(
            0, 0, 0, 0, 0, 0, 0, font.em * fabs(area) / along, 0, 1, font.index, 0, 0, 0, marking.mcid,
            state.stroke.color if state.render_mode & 3 == 1 else state.fill.color, 0, 0,
        )
        cdef bint drawn = not marking.hidden and 0 < glyph.size < 1e9 and along < 1e9
        glyph.angle = degrees(run_x, run_y) if drawn else 0
        cdef uint16_t flags = marking.flags | paint_flags(state) | (VERTICAL if font.vertical else 0)
        cdef double low = font.descent * font.em, step, moved = 0
        cdef double step_x = line.c if font.vertical else line.a * state.scaling
        cdef double step_y = line.d if font.vertical else line.b * state.scaling
        cdef Py_ssize_t i = 0, j, length
        cdef int32_t index
        cdef Metrics *metrics
        cdef Bounds box
        cdef uint32_t *text
        while i < size:
            length = font.fixed_length or font.code_length(data + i, size - i)
            if i + length > size:
                break
            glyph.code = 0
            for j in range(length):
                glyph.code = glyph.code << 8 | data[i + j]
            i += length
            index = font.known.get(glyph.code)
            if index < 0:
                index = font.learn(glyph.code)
            metrics = <Metrics *>font.metrics.items + index
            if font.vertical:
                step = metrics.vertical_advance
                box = transform(&m, -metrics.vertical_origin_x, step, metrics.width - metrics.vertical_origin_x, 0)
            else:
                step = metrics.width
                box = transform(&m, 0, low, step, low + font.em)
            if drawn and shows_through(box, state.clip):
                if self.glyphs.count >= self.room or self.text.count >= CHARACTERS_PER_GLYPH * self.room:
                    raise self.limits.exceeded("glyphs")
                glyph.x0, glyph.top, glyph.x1, glyph.bottom = box.x0, box.top, box.x1, box.bottom
                glyph.x, glyph.y, glyph.advance = m.e, m.f, fabs(step) * along
                glyph.text_start, glyph.text_length = self.text.count, metrics.text_length
                glyph.flags = flags | metrics.flags
                (<Glyph *>extend(&self.glyphs, 1, sizeof(Glyph)))[0] = glyph
                text = <uint32_t *>extend(&self.text, metrics.text_length, sizeof(uint32_t))
                for j in range(metrics.text_length):
                    text[j] = (<uint32_t *>font.text.items)[metrics.text_start + j]
            step = step * state.font_size + state.char_space
            if length == 1 and glyph.code == 32:
                step += state.word_space
            moved += step
            m.e += step * step_x
            m.f += step * step_y
        self.matrix.e += moved * (self.matrix.c if font.vertical else self.matrix.a * state.scaling)
        self.matrix.f += moved * (self.matrix.d if font.vertical else self.matrix.b * state.scaling)
        return 0

    cdef int substitute(self, Py_ssize_t first, str actual) except -1:
        """Make the glyphs from `first` on read as their /ActualText."""
        if first >= self.glyphs.count:
            return 0
        cdef Glyph *glyphs = <Glyph *>self.glyphs.items
        cdef Glyph *merged = glyphs + first
        cdef Py_ssize_t i, start = merged.text_start
        cdef Py_UCS4 character
        claimed = PyUnicode_FromKindAndData(PyUnicode_4BYTE_KIND, self.text.items + 4 * start, self.text.count - start)
        if "".join(claimed.split()) == "".join(actual.split()):
            return 0
        if start + len(actual) > CHARACTERS_PER_GLYPH * self.room:
            raise self.limits.exceeded("glyphs")
        # One glyph takes the whole text, and the extent of those on its line.
        cdef double dx = cos(merged.angle * M_PI / 180), dy = -sin(merged.angle * M_PI / 180)
        cdef double offset, lowest = 0, highest = merged.advance
        for i in range(first + 1, self.glyphs.count):
            if fabs((glyphs[i].y - merged.y) * dx - (glyphs[i].x - merged.x) * dy) < merged.size * 0.7:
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
