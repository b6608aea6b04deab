"""The per-token loop: runs a content stream. Whatever needs a resource is asked of the Python interpreter.

The methods marked `nogil` may run with the GIL or without: `gil.pxd` decides.
"""

cimport cython
cimport numpy as cnp
from cpython.ref cimport PyObject
from libc.stdint cimport int32_t, uint8_t, uint32_t
from libc.stdlib cimport free
from libc.string cimport memcmp, memcpy, memset

from pdfq._fast.extract cimport operators as op
from pdfq._fast.columns cimport ANNOTATION, ARTIFACT, OUTLINE, Glyph, Image
from pdfq._fast.extract.colors cimport MID_GREY, color_of, set_opacity
from pdfq._fast.extract.gil cimport Gil, check_signals, exceed, hold, move_on
from pdfq._fast.extract.glyph_run cimport NOT_ON_LINE, GlyphWriter
from pdfq._fast.extract.glyph_table cimport GlyphTable
from pdfq._fast.extract.graphics cimport (
    CONTROL, CURVE, MOVE, PATTERN, PROCESS, RGB, STRAIGHT, GraphicsState, Marking, Paint, lets_through,
)
from pdfq._fast.growth cimport Vector, extend
from pdfq._fast.handover cimport to_array
from pdfq._fast.extract.inline_image cimport find_image_end
from pdfq._fast.extract.marks cimport OpenMark, as_mcid, skim_properties
from pdfq._fast.extract.matrices cimport (
    Bounds, Matrix, Point, apply, intersect, is_upright, multiply, shows_through, transform,
)
from pdfq._fast.extract.named cimport named
from pdfq._fast.extract.objects cimport ObjectParser
from pdfq._fast.extract.operands cimport Operand, name_operand, operand_count, take_numbers
from pdfq._fast.extract.paint_log cimport PaintLog
from pdfq._fast.extract.paths cimport PathWriter
from pdfq._fast.extract.roots cimport find_roots
from pdfq._fast.extract.scanner cimport (
    ARRAY_CLOSE, ARRAY_OPEN, DICT_OPEN, END, HEX_STRING, INTEGER, KEYWORD, REAL, STRING, Scanner, Token,
    decode_string, scan,
)
from pdfq._fast.extract.visibility cimport find_hidden

import numpy as np

from pdfq.model import GLYPH, IMAGE, SHAPE

cnp.import_array()

cdef cnp.dtype CODEPOINT = np.dtype(np.uint32)

cdef enum:
    BYTES_PER_OPERATOR = 64  # a form counts as at least its length over this, however little it does
    # These go through Python, so they count as many operators.
    INLINE_IMAGE_COST = 100
    ANNOTATION_COST = 1000
    MAX_IMAGES = 1_000_000
    KEPT_PICTURES = 2000  # each holds its stream
    MAX_NESTING = 100_000  # of saved states, and of marked content
    STRAY_BYTES = 32  # too few to hold any text
    # Room for a page's glyphs is made at once, since growing to it would copy them several times.
    BYTES_PER_GLYPH = 4
    USUAL_GLYPHS = 4000
    RECENT_FONTS = 16
    # What the loop asks of Python, besides operators.
    NO_FONT = 1
    DICTIONARY = 2

cdef struct SelectedFont:
    Py_ssize_t start, end  # of its name
    PyObject *table

# One content stream, while it runs. The objects are borrowed.
cdef struct Running:
    Scanner *scanner
    PyObject *parser
    PyObject *interpreter
    Gil gil
    SelectedFont[RECENT_FONTS] fonts
    Py_ssize_t fonts_selected


@cython.final
cdef class Form:
    """A Form XObject, ready to be drawn many times."""

    cdef bytes data
    cdef Matrix matrix
    cdef Bounds box
    cdef bint clips
    cdef object interpreter
    cdef bint running

    def __cinit__(self, bytes data not None, matrix, box, interpreter):
        self.data, self.interpreter, self.clips = data, interpreter, box is not None
        self.matrix.a, self.matrix.b, self.matrix.c, self.matrix.d, self.matrix.e, self.matrix.f = matrix
        if self.clips:
            self.box.x0, self.box.top, self.box.x1, self.box.bottom = box


@cython.final
cdef class Canvas:
    """Collects the columns of one page. With `tracing`, it collects the outlines of a Type3 glyph."""

    cdef GlyphWriter writer
    cdef PathWriter paths
    cdef PaintLog log
    cdef Vector images, operands, saved, marks, scratch
    cdef GraphicsState state, initial
    cdef Marking marking
    cdef list actual_texts  # of the open marks that have one
    # The last dictionary operand or, if that was only skimmed, its /MCID.
    cdef dict properties
    cdef bint skimmed
    cdef int32_t skimmed_mcid
    cdef double[6] number  # the operands of the current operator, once `take` has checked them
    cdef object limits
    cdef str form_limit
    cdef long long operators_left, forms_left, most_operands
    cdef int depth
    cdef readonly Py_ssize_t operators, unknown_operators
    cdef readonly bint unfinished  # a string or an inline image swallowed the rest of a stream
    cdef readonly list pictures  # for each of the first images, the fields of a `DrawnPicture`

    def __cinit__(self, limits, ctm, clip, bint tracing=False):
        self.writer, self.paths = GlyphWriter(limits), PathWriter()
        self.log = self.paths.log = PaintLog()
        self.log.glyphs = &self.writer.glyphs
        self.limits, self.actual_texts, self.pictures = limits, [], []
        self.operators_left, self.most_operands = limits.operators, limits.operands
        self.limit_forms("form_calls")
        self.state.ctm.a, self.state.ctm.b, self.state.ctm.c, self.state.ctm.d, self.state.ctm.e, self.state.ctm.f = ctm
        self.state.clip.x0, self.state.clip.top, self.state.clip.x1, self.state.clip.bottom = clip
        self.state.scaling = self.state.line_width = 1
        self.initial = self.state
        self.marking = Marking(-1, 0, False)
        if tracing:
            self.paths.outlines, self.paths.strokes = [], []

    def __dealloc__(self):
        free(self.images.items)
        free(self.operands.items)
        free(self.saved.items)
        free(self.marks.items)
        free(self.scratch.items)

    @property
    def glyph_count(self):
        return self.writer.glyphs.count

    @property
    def outlines(self):
        return self.paths.outlines

    @property
    def strokes(self):
        return self.paths.strokes

    @property
    def even_odd(self):
        return self.paths.even_odd

    @property
    def painted_area(self):
        return self.log.area

    @property
    def masked_paintings(self):
        return self.log.masked

    def limit_forms(self, str name):
        self.form_limit, self.forms_left = name, getattr(self.limits, name)

    def visibility(self):
        """For each glyph, one of the states of `visibility.pyx`. None if all are seen."""
        cdef GlyphWriter writer = self.writer
        return find_hidden(
            self.log, <Glyph *>writer.glyphs.items, writer.glyphs.count, <uint32_t *>writer.text.items, self.limits
        )

    def roots(self):
        return find_roots(&self.paths.segments, &self.paths.shapes)

    def columns(self):
        """The text, glyphs, shapes and images drawn. It leaves the canvas empty."""
        cdef Py_ssize_t i
        for i in range(self.writer.glyphs.count):
            (<Glyph *>self.writer.glyphs.items)[i].color &= RGB
        self.writer.previous = NOT_ON_LINE
        return (
            to_array(&self.writer.text, CODEPOINT), to_array(&self.writer.glyphs, GLYPH),
            to_array(&self.paths.shapes, SHAPE), to_array(&self.images, IMAGE),
        )

    def draw_annotation(self, Form form not None, bint translucent=False):
        self.state, self.marking = self.initial, Marking(-1, ANNOTATION, False)
        self.state.in_translucent_form = translucent
        self.count_operator(ANNOTATION_COST)
        self.draw_form(form)

    cpdef run(self, bytes data, interpreter):
        cdef ObjectParser parser = ObjectParser(data)
        cdef Running stream
        stream.scanner, stream.parser, stream.interpreter = &parser.scanner, <PyObject *>parser, <PyObject *>interpreter
        stream.fonts_selected = 0
        self.writer.expect(min(len(data) // BYTES_PER_GLYPH, USUAL_GLYPHS))
        self.run_paced(&stream)

    cdef int run_paced(self, Running *stream) except -1 nogil:
        """It is called with the GIL, and returns with it whatever happens."""
        stream.gil = Gil(NULL, 0, 0)
        hold(&stream.gil)
        try:
            return self.run_operators(stream)
        finally:
            hold(&stream.gil)

    cdef int run_operators(self, Running *stream) except -1 nogil:
        cdef Scanner *s = stream.scanner
        cdef Py_ssize_t saved_before = self.saved.count, marks_before = self.marks.count, i
        cdef uint32_t operator
        cdef Operand *operand
        cdef bint in_array = False
        cdef Token token = scan(s)
        self.operands.count = 0
        while token != END:
            if token != KEYWORD:
                if self.operands.count >= self.most_operands:
                    exceed(self.limits, "operands")
                if token == DICT_OPEN:
                    self.skimmed = skim_properties(s, &self.skimmed_mcid)
                    if not self.skimmed:
                        self.ask(DICTIONARY, stream)
                operand = <Operand *>extend(&self.operands, 1, sizeof(Operand))
                operand.kind, operand.number, operand.start, operand.end = token, s.number, s.start, s.end
                self.unfinished |= s.end == s.size and token in (STRING, HEX_STRING) and s.end - s.start > STRAY_BYTES
                in_array = token == ARRAY_OPEN or (in_array and token != ARRAY_CLOSE)
                token = scan(s)
                continue
            self.count_operator(1)
            if self.paths.outlines is None:
                move_on(&stream.gil, s.position, s.size)
            operator = 0
            for i in range(s.start, min(s.end, s.start + 4)):
                operator = operator << 8 | s.data[i]
            if in_array:
                in_array = self.show_before(operator, stream)
            if operator == op.Q:
                if self.saved.count > saved_before:
                    self.saved.count -= 1
                    self.state = (<GraphicsState *>self.saved.items)[self.saved.count]
            elif operator == op.EMC:
                self.end_marks(max(self.marks.count - 1, marks_before), stream)
            elif not (
                self.text_operator(operator, stream) or self.path_operator(operator)
                or self.color_operator(operator, stream) or self.other_operator(operator, stream)
            ):
                self.unknown_operators += 1
            self.operands.count = 0
            token = scan(s)
        self.end_marks(marks_before, stream)
        self.saved.count = saved_before
        return 0

    cdef inline int count_operator(self, Py_ssize_t cost) except -1 nogil:
        self.operators += 1
        self.operators_left -= cost
        if self.operators_left < 0:
            exceed(self.limits, "operators")
        return check_signals() if self.operators % 16384 == 0 else 0

    cdef inline bint take(self, Py_ssize_t count) noexcept nogil:
        return take_numbers(&self.operands, count, self.number)

    cdef inline Matrix taken_matrix(self) noexcept nogil:
        return Matrix(self.number[0], self.number[1], self.number[2], self.number[3], self.number[4], self.number[5])

    cdef inline Point taken_point(self, int first) noexcept nogil:
        return apply(&self.state.ctm, self.number[first], self.number[first + 1])

    cdef str name(self, ObjectParser parser, Py_ssize_t from_end):
        cdef const Operand *operand = name_operand(&self.operands, from_end)
        return parser.name(operand.start, operand.end) if operand != NULL else ""

    cdef bint text_operator(self, uint32_t operator, Running *stream) except -1 nogil:
        cdef GraphicsState *state = &self.state
        if operator == op.Tj or operator == op.TJ:
            self.show(stream, operator == op.TJ)
        elif operator == op.Td or operator == op.TD:
            if self.take(2):
                self.writer.move_line(self.number[0], self.number[1])
                state.leading = -self.number[1] if operator == op.TD else state.leading
        elif operator == op.Tm:
            if self.take(6):
                self.writer.line_matrix = self.taken_matrix()
                self.writer.move_line(0, 0)
        elif operator == op.BT:
            self.writer.line_matrix = Matrix(1, 0, 0, 1, 0, 0)
            self.writer.move_line(0, 0)
        elif operator == op.Tf:
            if self.take(1):
                state.font_size = self.number[0]
                self.select_font(stream)
        elif operator == op.next_line or operator == op.quote or operator == op.double_quote:
            if operator == op.double_quote and self.operands.count == 3:
                state.word_space = (<Operand *>self.operands.items)[0].number
                state.char_space = (<Operand *>self.operands.items)[1].number
            self.writer.move_line(0, -state.leading)
            if operator != op.next_line:
                self.show(stream, False)
        elif operator in (op.Tc, op.Tw, op.Tz, op.TL, op.Ts, op.Tr):
            if self.take(1):
                self.set_text_parameter(operator, self.number[0])
        else:
            return False
        return True

    cdef void set_text_parameter(self, uint32_t operator, double value) noexcept nogil:
        if operator == op.Tc:
            self.state.char_space = value
        elif operator == op.Tw:
            self.state.word_space = value
        elif operator == op.Tz:
            self.state.scaling = value / 100
        elif operator == op.TL:
            self.state.leading = value
        elif operator == op.Ts:
            self.state.rise = value
        elif 0 <= value < 8:
            self.state.render_mode = <int>value

    cdef int select_font(self, Running *stream) except -1 nogil:
        cdef const Operand *name = name_operand(&self.operands, 2)
        cdef const uint8_t *data = stream.scanner.data
        cdef SelectedFont *font
        cdef Py_ssize_t i, length = name.end - name.start if name != NULL else 0
        for i in range(min(stream.fonts_selected, RECENT_FONTS) if length else 0):
            font = &stream.fonts[i]
            if font.end - font.start == length and memcmp(data + font.start, data + name.start, length) == 0:
                self.state.font = font.table
                return 0
        self.ask(op.Tf, stream)
        if length:
            stream.fonts[stream.fonts_selected % RECENT_FONTS] = SelectedFont(name.start, name.end, self.state.font)
            stream.fonts_selected += 1
        return 0

    cdef int show(self, Running *stream, bint adjusted) except -1 nogil:
        cdef Py_ssize_t i, size
        cdef Operand *operand
        cdef uint8_t *string
        if self.state.font == NULL:
            self.ask(NO_FONT, stream)
        self.writer.take_pen(<GlyphTable>self.state.font, &self.state, &self.marking)
        for i in range(self.operands.count):
            operand = <Operand *>self.operands.items + i
            if operand.kind == STRING or operand.kind == HEX_STRING:
                self.scratch.count = 0
                string = <uint8_t *>extend(&self.scratch, operand.end - operand.start, 1)
                size = decode_string(operand.kind, stream.scanner.data + operand.start, self.scratch.count, string)
                self.writer.show(<GlyphTable>self.state.font, &self.state, string, size, &stream.gil)
                self.operators_left -= size
            elif adjusted and (operand.kind == INTEGER or operand.kind == REAL):
                self.writer.adjust(&self.state, operand.number)
        return 0

    cdef bint show_before(self, uint32_t operator, Running *stream) except -1 nogil:
        """Show what stands before an operator inside a TJ array, as viewers do. Returns whether the array goes on."""
        cdef Py_ssize_t count = self.operands.count
        if operator in (op.Tj, op.TJ, op.quote, op.double_quote):
            return False
        if self.state.font != NULL:
            self.operands.count = max(count - operand_count(operator), 0)
            self.show(stream, True)
            self.operands.count = count
        return operator not in (op.ET, op.BT, op.d, op.Q)

    cdef bint path_operator(self, uint32_t operator) except -1 nogil:
        cdef double *n = self.number
        cdef bint shown = not self.marking.hidden
        if operator == op.m or operator == op.l:
            if self.take(2):
                self.paths.add(MOVE if operator == op.m else STRAIGHT, self.taken_point(0))
        elif operator == op.c or operator == op.v or operator == op.y:
            if self.take(6 if operator == op.c else 4):
                self.paths.add(CONTROL, self.paths.current if operator == op.v else self.taken_point(0))
                self.paths.add(CONTROL, self.taken_point(0 if operator == op.v else 2))
                self.paths.add(CURVE, self.taken_point(4 if operator == op.c else 2))
        elif operator == op.re:
            if self.take(4):
                self.paths.add(MOVE, self.taken_point(0))
                self.paths.add(STRAIGHT, apply(&self.state.ctm, n[0] + n[2], n[1]))
                self.paths.add(STRAIGHT, apply(&self.state.ctm, n[0] + n[2], n[1] + n[3]))
                self.paths.add(STRAIGHT, apply(&self.state.ctm, n[0], n[1] + n[3]))
                self.paths.add(STRAIGHT, self.paths.start)
        elif operator == op.h:
            self.paths.close()
        elif operator == op.W or operator == op.W_odd:
            self.paths.clips = True
        elif operator in (op.f, op.F, op.f_odd, op.n):
            self.paths.paint(&self.state, shown and operator != op.n, False, operator == op.f_odd)
        elif operator in (op.S, op.s, op.B, op.B_odd, op.b, op.b_odd):
            if operator in (op.s, op.b, op.b_odd):
                self.paths.close()
            self.paths.paint(
                &self.state, shown and operator not in (op.S, op.s), shown, operator in (op.B_odd, op.b_odd)
            )
        else:
            return False
        return True

    cdef bint color_operator(self, uint32_t operator, Running *stream) except -1 nogil:
        cdef Paint *paint
        if operator in (op.g, op.rg, op.k, op.cs, op.sc, op.scn):
            paint = &self.state.fill
        elif operator in (op.G, op.RG, op.K, op.CS, op.SC, op.SCN):
            paint = &self.state.stroke
        else:
            return False
        if operator == op.cs or operator == op.CS:
            self.ask(operator, stream)
            return True
        if operator not in (op.sc, op.scn, op.SC, op.SCN):
            paint.space, paint.is_tint = PROCESS, False
        elif name_operand(&self.operands, 1) != NULL:
            self.ask(op.scn, stream)
            paint.color = <uint32_t>PATTERN << 24 | MID_GREY
            return True
        paint.color = color_of(&self.operands, paint)
        return True

    cdef bint other_operator(self, uint32_t operator, Running *stream) except -1 nogil:
        if operator == op.q:
            if self.saved.count < MAX_NESTING:
                memcpy(extend(&self.saved, 1, sizeof(GraphicsState)), &self.state, sizeof(GraphicsState))
        elif operator == op.cm:
            if self.take(6):
                self.state.ctm = multiply(self.taken_matrix(), self.state.ctm)
        elif operator == op.BMC or operator == op.BDC:
            self.begin_mark(stream, operator == op.BDC)
        elif operator == op.gs or operator == op.BI or operator == op.Do:
            if operator != op.Do or not self.marking.hidden:
                self.ask(operator, stream)
        elif operator == op.sh:
            if not self.marking.hidden:
                self.paths.record(&self.state, self.state.clip, OUTLINE, 0, 0, True, False)
                self.log.add(&self.state, self.state.clip)
        elif operator == op.w:
            if self.take(1):
                self.state.line_width = self.number[0]
        elif operator == op.d:
            self.state.dashed = self.operands.count != 3  # [] 0
        else:  # these have no bearing on text
            return operator in (op.ET, op.J, op.j, op.M, op.ri, op.i, op.d0, op.d1, op.MP, op.DP, op.BX, op.EX)
        return True

    cdef int ask(self, uint32_t question, Running *stream) except -1 nogil:
        """Do the part of an operator that needs Python."""
        hold(&stream.gil)
        with gil:
            self.answer(question, <ObjectParser>stream.parser, <object>stream.interpreter)
        return 0

    cdef answer(self, uint32_t question, ObjectParser parser, interpreter):
        cdef Paint *paint = &self.state.stroke if question == op.CS else &self.state.fill
        if question == op.Tf or question == NO_FONT:
            self.set_font(named(interpreter.font_tables, self.name(parser, 2) if question == op.Tf else ""))
        elif question == op.cs or question == op.CS:
            paint.space, paint.is_tint = named(interpreter.color_spaces, self.name(parser, 1))
            paint.color = paint.space << 24
        elif question == op.scn:
            named(interpreter.patterns, self.name(parser, 1))
        elif question == op.gs:
            self.set_parameters(named(interpreter.parameter_sets, self.name(parser, 1)))
        elif question == op.Do:
            self.draw(named(interpreter.xobjects, self.name(parser, 1)))
        elif question == op.BI:
            self.inline_image(parser, interpreter)
        elif question == DICTIONARY:
            self.properties = parser.dictionary(0, "BDC")
        elif question == op.BDC:
            self.read_properties(parser, interpreter)
        elif question == op.EMC:
            self.substitute_actual_text()

    cdef set_font(self, GlyphTable table):
        self.state.font = <PyObject *>table if table is not None else NULL

    cdef set_parameters(self, parameters):
        cdef GraphicsState *state = &self.state
        font, size, fill_alpha, stroke_alpha, fill_over, stroke_over, blended, masked, dashed, width = parameters
        if font is not None:
            self.set_font(font)
            state.font_size = size
        set_opacity(&state.fill, fill_alpha, fill_over)
        set_opacity(&state.stroke, stroke_alpha, stroke_over)
        state.blended = state.blended if blended is None else <bint>blended
        state.masked = state.masked if masked is None else <bint>masked
        state.dashed = state.dashed if dashed is None else <bint>dashed
        state.line_width = state.line_width if width is None else <double>width

    cdef int begin_mark(self, Running *stream, bint has_properties) except -1 nogil:
        if self.marks.count >= MAX_NESTING:
            return 0
        cdef OpenMark *mark = <OpenMark *>extend(&self.marks, 1, sizeof(OpenMark))
        cdef const Operand *tag = name_operand(&self.operands, 1 + has_properties)
        mark[0] = OpenMark(self.marking, self.writer.glyphs.count, False)
        if tag != NULL and tag.end - tag.start == 8 and memcmp(stream.scanner.data + tag.start, b"Artifact", 8) == 0:
            self.marking.flags |= ARTIFACT
        if not (has_properties and self.operands.count):
            return 0
        if name_operand(&self.operands, 1) != NULL or not self.skimmed:
            return self.ask(op.BDC, stream)
        self.set_mcid(self.skimmed_mcid)
        return 0

    cdef inline void set_mcid(self, int32_t mcid) noexcept nogil:
        # The ids inside a form belong to the form's own entry in the structure tree, not the page's.
        if mcid >= 0 and not self.depth:
            self.marking.mcid = mcid

    cdef read_properties(self, ObjectParser parser, interpreter):
        name = self.name(parser, 1)
        cdef dict properties = named(interpreter.properties, name) if name else self.properties
        if name and self.name(parser, 2) == "OC":
            self.marking.hidden |= <bint>named(interpreter.hidden_layers, name)
        if not properties:
            return
        if type(mcid := properties.get("MCID")) is int:
            self.set_mcid(as_mcid(mcid))
        if "ActualText" in properties and (actual := interpreter.actual_text(properties)) is not None:
            self.actual_texts.append(actual)
            (<OpenMark *>self.marks.items)[self.marks.count - 1].has_actual_text = True

    cdef int end_marks(self, Py_ssize_t remaining, Running *stream) except -1 nogil:
        cdef OpenMark *mark
        while self.marks.count > remaining:
            self.marks.count -= 1
            mark = <OpenMark *>self.marks.items + self.marks.count
            self.marking = mark.outer
            if mark.has_actual_text:
                self.ask(op.EMC, stream)
        return 0

    cdef substitute_actual_text(self):
        """For the mark that has just ended."""
        actual = self.actual_texts.pop()
        self.operators_left -= len(actual)
        self.writer.substitute((<OpenMark *>self.marks.items)[self.marks.count].first_glyph, actual)
        self.log.forget_glyphs()

    cdef draw(self, xobject):
        if type(xobject) is Form:
            self.draw_form(<Form>xobject)
        elif xobject is not None:
            self.draw_image(xobject)

    cdef draw_form(self, Form form):
        if form.running:  # viewers skip a form that draws itself
            return
        if self.depth >= min(self.limits.form_depth, 1000):
            raise self.limits.exceeded("form_depth")
        self.forms_left -= 1
        if self.forms_left < 0:
            raise self.limits.exceeded(self.form_limit)
        self.count_operator(len(form.data) // BYTES_PER_OPERATOR)
        cdef GraphicsState outer = self.state
        cdef Matrix matrix = self.writer.matrix, line_matrix = self.writer.line_matrix
        self.state.ctm = multiply(form.matrix, outer.ctm)
        self.state.in_blended_form |= outer.blended
        self.state.in_translucent_form |= lets_through(&outer, &outer.fill)
        if form.clips:
            self.state.shaped_clip |= not is_upright(&self.state.ctm)
            self.state.clip = intersect(
                outer.clip, transform(&self.state.ctm, form.box.x0, form.box.top, form.box.x1, form.box.bottom)
            )
        self.depth += 1
        form.running = True
        try:
            self.run(form.data, form.interpreter)
        finally:
            form.running = False
            self.depth -= 1
        self.state, self.writer.matrix, self.writer.line_matrix = outer, matrix, line_matrix

    cdef draw_image(self, picture):
        cdef Matrix *m = &self.state.ctm
        cdef Bounds box = transform(m, 0, 0, 1, 1)
        self.log.add_picture(&self.state, picture[0], picture[1], picture[4])
        if self.images.count >= MAX_IMAGES or not shows_through(box, self.state.clip):
            return
        cdef Paint paint = self.state.fill
        paint.overprints = False  # which a screen does not show
        if self.images.count < KEPT_PICTURES or self.paths.outlines is not None:
            self.pictures.append((
                (m.a, m.b, m.c, m.d, m.e, m.f), picture.stream, paint.color & RGB,
                self.state.clip_subpaths, lets_through(&self.state, &paint),
            ))
        box = intersect(box, self.state.clip)
        cdef Image *image = <Image *>extend(&self.images, 1, sizeof(Image))
        memset(image, 0, sizeof(Image))
        image.x0, image.top, image.x1, image.bottom = box.x0, box.top, box.x1, box.bottom
        image.width, image.height, image.bits, image.stored_bytes = picture[:4]
        image.glyphs_before = self.writer.glyphs.count

    cdef inline_image(self, ObjectParser parser, interpreter):
        cdef Scanner *s = &parser.scanner
        attributes = parser.dictionary(0, "ID")
        scan(s)
        cdef Py_ssize_t start = min(s.start + 3, s.size)
        cdef Py_ssize_t known = min(interpreter.inline_image_length(attributes), s.size - start)
        cdef Py_ssize_t end = find_image_end(s.data, start + max(known, 0), s.size)
        self.unfinished |= end == s.size
        s.position = min(end + 2, s.size)
        self.count_operator(INLINE_IMAGE_COST)
        if not self.marking.hidden:
            self.draw_image(interpreter.inline_image(attributes, s.data[start:end]))
