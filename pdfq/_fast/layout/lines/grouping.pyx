"""Groups a page's glyphs into its text, words and spans."""

import numpy as np

from pdfq.model import SPAN

cimport cython
cimport numpy as cnp
from cpython.ref cimport Py_INCREF
from cpython.unicode cimport PyUnicode_4BYTE_KIND, PyUnicode_FromKindAndData
from libc.math cimport fabs
from libc.stdint cimport int32_t, int64_t, uint8_t, uint32_t
from libc.stdlib cimport free, realloc
from libc.string cimport memset

from pdfq._fast.columns cimport ACTUAL_TEXT, ANNOTATION, BOLD, INVISIBLE, OCR, Glyph, Shape, Span
from pdfq._fast.layout.boxes cimport bounded
from pdfq._fast.layout.characters cimport combining_form, is_letter, is_right_to_left, is_space
from pdfq._fast.layout.lines.bidi cimport Tokens, put_in_logical_order
from pdfq._fast.layout.lines.cells cimport MARK, PLAIN, Cell, Cells, PageGlyphs, has_copies, place
from pdfq._fast.layout.lines.joining cimport LineOrder, find_lines
from pdfq._fast.layout.lines.signs cimport composed
from pdfq._fast.layout.lines.spacing cimport DRAWN_SPACE, INFERRED_SPACE, Spacer, seat_marks, spell
from pdfq._fast.layout.lines.strikes cimport mark_struck
from pdfq._fast.layout.lines.twins cimport find_originals
from pdfq._fast.layout.memory cimport Memory, new_memory
from pdfq._fast.layout.sorting cimport Ranked


cdef extern from "numpy/arrayobject.h":
    object PyArray_NewFromDescr(
        type kind, cnp.dtype dtype, int dimensions, cnp.npy_intp* shape, void* strides, void* data, int flags,
        void* like
    )


cnp.import_array()

cdef enum:
    SPAN_FLAGS = BOLD | INVISIBLE | ANNOTATION | OCR  # a span ends where one of these changes
    NO_SPACE = 0
    SPACE = 0x20
    LINE_FEED = 0x0A

cdef float SAME_SIZE = 0.02  # a share of the size
cdef float SAME_BASELINE = 0.15  # ems

cdef object CHARACTER = np.dtype(np.uint32), INDEX = np.dtype(np.int32)
WORD = np.dtype(
    [(name, "f4") for name in ("start", "end", "baseline", "size")]
    + [(name, "i4") for name in ("first", "stop", "span", "mcid", "angle")] + [("color", "u4"), ("struck", "i4")]
)


cdef inline bint fits_word(const Cell* cell, const WordRecord* word) noexcept nogil:
    return fabs(cell.baseline - word.baseline) <= SAME_BASELINE * cell.size and cell.struck == word.struck


cdef inline bint is_simple(const Cell* cell, const Glyph* glyph) noexcept nogil:
    return glyph.text_length == 1 and cell.kind != MARK and cell.letter <= 0x10FFFF


cdef inline bint is_set_like(const Cell* cell, const Cell* model) noexcept nogil:
    return (
        cell.font == model.font and cell.flags == model.flags
        and cell.size == model.size and cell.baseline == model.baseline
    )


@cython.final
@cython.no_gc
cdef class OwnedRows:
    """They are written without the GIL, and then become a numpy array with no copy."""

    cdef void* items
    cdef Py_ssize_t count
    cdef size_t row_size

    def __dealloc__(self):
        free(self.items)

    cdef void* resize(self, Py_ssize_t count) except NULL nogil:
        cdef void* moved = realloc(self.items, count * self.row_size + 1)
        if moved == NULL:
            with gil:
                raise MemoryError()
        self.items, self.count = moved, count
        return moved

    cdef object as_array(self, cnp.dtype dtype):
        cdef cnp.npy_intp count = self.count
        Py_INCREF(dtype)  # numpy steals it
        array = PyArray_NewFromDescr(cnp.ndarray, dtype, 1, &count, NULL, self.items, cnp.NPY_ARRAY_CARRAY, NULL)
        cnp.set_array_base(array, self)
        return array


cdef OwnedRows rows_of_size(size_t row_size):
    cdef OwnedRows rows = OwnedRows.__new__(OwnedRows)
    rows.row_size = row_size
    return rows


@cython.final
@cython.no_gc
cdef class Writer:
    """Writes lines of tokens out as text, words and spans."""

    cdef PageGlyphs drawn
    cdef OwnedRows text_rows, glyph_of_rows, span_of_rows, span_rows, word_rows
    cdef uint32_t* text
    cdef int32_t* glyph_of
    cdef int32_t* span_of
    cdef Span* spans
    cdef WordRecord* words
    cdef Py_ssize_t length, span_count, word_count, line, line_start, glyphs_in_span
    cdef int32_t space  # the token of a space that is written once more text follows it, or NO_SPACE

    def __cinit__(self):
        self.text_rows, self.glyph_of_rows, self.span_of_rows = rows_of_size(4), rows_of_size(4), rows_of_size(4)
        self.span_rows, self.word_rows = rows_of_size(sizeof(Span)), rows_of_size(sizeof(WordRecord))

    cdef int resize(self, Py_ssize_t length, Py_ssize_t spans, Py_ssize_t words) except -1 nogil:
        self.text = <uint32_t*> self.text_rows.resize(length)
        self.glyph_of = <int32_t*> self.glyph_of_rows.resize(length)
        self.words, self.spans = <WordRecord*> self.word_rows.resize(words), <Span*> self.span_rows.resize(spans)
        return 0

    cdef inline void put(self, uint32_t character, int32_t glyph) noexcept nogil:
        self.text[self.length], self.glyph_of[self.length] = character, glyph
        self.length += 1

    cdef inline bint fits_span(self, const Cell* cell, const Glyph* glyph) noexcept nogil:
        if self.length == self.line_start:
            return False
        cdef const Span* span = &self.spans[self.span_count - 1]
        return cell.kind == MARK or (
            glyph.font == span.font and not (cell.flags ^ span.flags) & SPAN_FLAGS
            and fabs(cell.size - span.size) <= SAME_SIZE * span.size
        )

    cdef inline void begin(self, const Cell* cell, const Glyph* glyph) noexcept nogil:
        """Make way for a character of `cell`: write the waiting space, and open a span or a word if one is due."""
        cdef bint same_span = self.fits_span(cell, glyph), spaced = self.space and self.length > self.line_start
        if spaced:
            self.put(SPACE, DRAWN_SPACE - self.space if self.space <= DRAWN_SPACE else -1)
        self.space = NO_SPACE
        if not same_span:
            self.spans[self.span_count] = Span(
                glyph.x0, glyph.top, glyph.x1, glyph.bottom, self.length, self.length,
                glyph.font, self.line, cell.size, 0, cell.flags, cell.angle
            )
            self.span_count += 1
            self.glyphs_in_span = 0
        if spaced or not same_span or (cell.kind != MARK and not fits_word(cell, &self.words[self.word_count - 1])):
            self.words[self.word_count] = WordRecord(
                cell.start, cell.end, cell.baseline, cell.size, self.length, self.length, self.span_count - 1,
                glyph.mcid, cell.angle, glyph.color, cell.struck
            )
            self.word_count += 1

    cdef inline void extend(self, const Cell* cell, const Glyph* glyph) noexcept nogil:
        """Grow the open span and word over a cell."""
        cdef Span* span = &self.spans[self.span_count - 1]
        cdef WordRecord* word = &self.words[self.word_count - 1]
        span.x0, span.top = min(span.x0, glyph.x0), min(span.top, glyph.top)
        span.x1, span.bottom = max(span.x1, glyph.x1), max(span.bottom, glyph.bottom)
        span.flags |= cell.flags & ~SPAN_FLAGS
        self.glyphs_in_span += 1
        if glyph.confidence != span.confidence:
            span.confidence += (glyph.confidence - span.confidence) / self.glyphs_in_span
        span.end = word.stop = self.length
        if cell.kind != MARK:
            word.start, word.end = min(word.start, cell.start), max(word.end, cell.end)
        self.span_of[cell.glyph] = self.span_count - 1

    cdef int put_mark(self, uint32_t mark, int32_t glyph) except -1 nogil:
        cdef uint32_t letter = self.text[self.length - 1]
        mark = combining_form(mark) or mark
        letter = composed(letter, mark) if mark < 0x370 and letter < 0x2000 else 0
        if letter:
            self.text[self.length - 1] = letter
        else:
            self.put(mark, glyph)
        return 0

    cdef int put_line(self, Tokens line) except -1 nogil:
        cdef Py_ssize_t i = 0
        cdef const Cell* cell
        cdef const Glyph* glyph
        while i < line.count:
            i += 1
            if line.items[i - 1] <= INFERRED_SPACE:
                self.space = line.items[i - 1]
                continue
            cell = &line.cells[line.items[i - 1]]
            glyph = &self.drawn.glyphs[cell.glyph]
            if not is_simple(cell, glyph):
                self.put_odd_cell(cell, glyph)
                continue
            self.begin(cell, glyph)
            self.put(cell.letter, cell.glyph)
            self.extend(cell, glyph)
            i = self.put_rest_of_word(line, i, cell)
        if self.length > self.line_start:
            self.put(LINE_FEED, -1)
            self.line += 1
        self.line_start, self.space = self.length, NO_SPACE
        return 0

    cdef inline Py_ssize_t put_rest_of_word(self, Tokens line, Py_ssize_t first, const Cell* model) noexcept nogil:
        """Write the letters that are set just as the one before them, as most are, and return where they end."""
        cdef Span* span = &self.spans[self.span_count - 1]
        cdef WordRecord* word = &self.words[self.word_count - 1]
        cdef float x0 = span.x0, top = span.top, x1 = span.x1, bottom = span.bottom, start = word.start, end = word.end
        cdef Py_ssize_t i = first, length = self.length
        cdef const Cell* cell
        cdef const Glyph* glyph
        while i < line.count and line.items[i] >= 0:
            cell = &line.cells[line.items[i]]
            glyph = &self.drawn.glyphs[cell.glyph]
            if not (cell.is_usual and cell == model + 1 or is_simple(cell, glyph) and is_set_like(cell, model)):
                break
            if cell.struck != model.struck or glyph.confidence != span.confidence:
                break
            self.text[length], self.glyph_of[length] = cell.letter, cell.glyph
            self.span_of[cell.glyph] = self.span_count - 1
            x0, top, x1, bottom = min(x0, glyph.x0), min(top, glyph.top), max(x1, glyph.x1), max(bottom, glyph.bottom)
            start, end, i, length, model = min(start, cell.start), max(end, cell.end), i + 1, length + 1, cell
        span.x0, span.top, span.x1, span.bottom, word.start, word.end = x0, top, x1, bottom, start, end
        self.length = span.end = word.stop = length
        self.glyphs_in_span += i - first
        return i

    cdef int put_odd_cell(self, const Cell* cell, const Glyph* glyph) except -1 nogil:
        """One that is not simply a letter."""
        cdef Py_ssize_t i
        cdef uint32_t character
        if glyph.text_length == 0 and cell.flags & ACTUAL_TEXT:
            self.space = NO_SPACE  # the glyph that carries the text has its spaces too
        for i in range(glyph.text_length):
            character = self.drawn.text[glyph.text_start + i] if i else cell.letter
            if is_space(character):
                # A font may give a leader's dot as " .", and then use it in figures too.
                if 0 < i < glyph.text_length - 1 or cell.flags & (ACTUAL_TEXT | OCR):
                    self.space = DRAWN_SPACE - cell.glyph
                continue
            if character > 0x10FFFF:
                character = 0xFFFD
            if cell.kind == MARK and self.length > self.line_start and not self.space:
                self.put_mark(character, cell.glyph)
            else:
                self.begin(cell, glyph)
                self.put(character, cell.glyph)
            if glyph.text_length > 1:
                self.share_out(cell, glyph, i)
        if self.length > self.line_start and (glyph.text_length < 2 or cell.kind == MARK) and not self.space:
            self.extend(cell, glyph)
        return 0

    cdef void share_out(self, const Cell* cell, const Glyph* glyph, Py_ssize_t index) noexcept nogil:
        """A glyph may stand for several words. Each character then takes an equal part of its width."""
        cdef Cell part = cell[0]
        cdef WordRecord* word = &self.words[self.word_count - 1]
        cdef float width = (cell.end - cell.start) / glyph.text_length
        if is_right_to_left(cell.letter):
            index = glyph.text_length - 1 - index
        part.start, part.end = cell.start + index * width, cell.start + (index + 1) * width
        if word.stop == word.first:
            word.start, word.end = part.start, part.end
        self.extend(&part, glyph)


cdef int make_room(Writer writer, Py_ssize_t text_length) except -1 nogil:
    """For all that the glyphs claim, with a space or a line feed after each."""
    cdef Py_ssize_t i, characters = 0, words = 0, invisible = 0
    cdef const Glyph* glyph
    for i in range(writer.drawn.count):
        glyph = &writer.drawn.glyphs[i]
        if <int64_t> glyph.text_start + glyph.text_length > text_length and glyph.text_length:
            raise ValueError("the text of a glyph lies outside the page's text")
        characters += glyph.text_length
        words += (<Py_ssize_t> glyph.text_length + 1) >> 1
        invisible += glyph.flags & INVISIBLE
    writer.drawn.invisible = invisible
    writer.span_of = <int32_t*> writer.span_of_rows.resize(writer.drawn.count)
    writer.resize(characters + 2 * writer.drawn.count, words, words)
    memset(writer.span_of, -1, writer.drawn.count * sizeof(int32_t))
    return 0


cdef int direction_balance(Cells cells) noexcept nogil:
    """1 if most letters run right to left, 0 if just some do, and -1 if none does."""
    cdef Py_ssize_t i, right = 0, left = 0
    for i in range(cells.count if cells.has_right_to_left else 0):
        right += is_right_to_left(cells.items[i].letter)
    if not right:
        return -1
    for i in range(cells.count):
        left += is_letter(cells.items[i].letter)
    return 2 * right > left


cdef int write_lines(Writer writer, Cells cells, LineOrder lines, float word_margin, Memory memory) except -2 nogil:
    """Returns the `direction_balance`."""
    cdef int balance = direction_balance(cells)
    cdef float* gaps = <float*> memory.take(cells.count, sizeof(float))
    cdef Ranked* ranks = <Ranked*> memory.take(cells.count, sizeof(Ranked))
    cdef int32_t* items = <int32_t*> memory.take(2 * cells.count, sizeof(int32_t))
    cdef Tokens tokens = Tokens(cells.items, items, <uint8_t*> memory.take(2 * cells.count, 1), 0)
    cdef Spacer line
    cdef Py_ssize_t number, i, first = 0
    for number in range(lines.count):
        line = Spacer(cells.items, lines.cells + first, lines.stops[number] - first, gaps, ranks, word_margin, False)
        for i in range(line.count if cells.has_marks else 0):
            if cells.items[line.order[i]].kind != PLAIN:
                line.has_marks = True
                seat_marks(&line)
                break
        tokens.count = spell(&line, items)
        for i in range(line.count if balance >= 0 else 0):
            if is_right_to_left(cells.items[line.order[i]].letter):
                put_in_logical_order(tokens, balance)
                break
        writer.put_line(tokens)
        first += line.count
    return balance


cdef void finish_spans(Writer writer, const int32_t* original) noexcept nogil:
    cdef Py_ssize_t i
    cdef Span* span
    for span in writer.spans[:writer.span_count]:
        span.x0, span.top = bounded(span.x0), bounded(span.top)
        span.x1, span.bottom = bounded(span.x1), bounded(span.bottom)
    for i in range(writer.drawn.count if has_copies(original, writer.drawn.count) else 0):
        if original[i] != i and original[i] >= 0:
            writer.span_of[i] = writer.span_of[original[i]]


cdef struct WordsInText:
    const uint32_t* text
    const int32_t* glyph_of
    const WordRecord* words
    Py_ssize_t length


cdef WordsInText words_in(grouped, Memory memory) except *:
    return WordsInText(
        <const uint32_t*> memory.view(grouped.text, sizeof(uint32_t)),
        <const int32_t*> memory.view(grouped.glyph_of, sizeof(int32_t)),
        <const WordRecord*> memory.view(grouped.words, sizeof(WordRecord)),
        min(len(grouped.text), len(grouped.glyph_of)),
    )


cdef inline int64_t word_key(const WordsInText* page, Py_ssize_t i) except? -1:
    """Its first glyph, and whether white space follows it."""
    cdef const WordRecord* word = &page.words[i]
    if not (0 <= word.first < page.length and 0 <= word.stop < page.length):
        raise ValueError("a word lies outside the page's text")
    return 2 * <int64_t> page.glyph_of[word.first] + (page.text[word.stop] <= SPACE)


def have_same_words(first, second):
    cdef Memory memory = new_memory()
    cdef WordsInText one = words_in(first, memory), other = words_in(second, memory)
    cdef Py_ssize_t i, count = len(first.words)
    if len(second.words) != count:
        return False
    for i in range(count):
        if word_key(&one, i) != word_key(&other, i):
            return False
    return True


def group_glyphs(glyphs, claimed, shapes, float line_overlap, float char_margin, float word_margin):
    """The fields of a `GroupedText`, in order."""
    cdef Memory memory = new_memory()
    cdef Writer writer = Writer.__new__(Writer)
    writer.drawn = PageGlyphs(
        <const Glyph*> memory.view(glyphs, sizeof(Glyph)), len(glyphs),
        <const uint32_t*> memory.view(claimed, sizeof(uint32_t)), 0
    )
    cdef const Shape* drawings = <const Shape*> memory.view(shapes, sizeof(Shape))
    cdef Py_ssize_t text_length = len(claimed), shape_count = len(shapes)
    cdef int32_t* original
    cdef Cells cells
    cdef LineOrder lines
    cdef int balance
    with nogil:
        make_room(writer, text_length)
        original = find_originals(writer.drawn, memory)
        place(writer.drawn, original, memory, &cells)
        mark_struck(cells, writer.drawn.glyphs, drawings, shape_count, memory)
        find_lines(cells, line_overlap, char_margin, memory, &lines)
        balance = write_lines(writer, cells, lines, word_margin, memory)
        finish_spans(writer, original)
        writer.resize(writer.length, writer.span_count, writer.word_count)
    return (
        writer.text_rows.as_array(CHARACTER), writer.glyph_of_rows.as_array(INDEX), writer.span_rows.as_array(SPAN),
        PyUnicode_FromKindAndData(PyUnicode_4BYTE_KIND, writer.text, writer.length),
        writer.word_rows.as_array(WORD), writer.span_of_rows.as_array(INDEX), balance > 0
    )
