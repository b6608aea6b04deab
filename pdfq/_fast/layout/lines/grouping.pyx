"""Groups a page's glyphs into its text, words and spans."""

from unicodedata import normalize

import numpy as np

from pdfq.model import SPAN

cimport cython
cimport numpy as cnp
from cpython.unicode cimport PyUnicode_4BYTE_KIND, PyUnicode_FromKindAndData
from libc.math cimport fabs
from libc.stdint cimport int32_t, int64_t, uint32_t
from libc.string cimport memcpy

from pdfq._fast.columns cimport ACTUAL_TEXT, ANNOTATION, BOLD, INVISIBLE, OCR, Glyph, Span
from pdfq._fast.layout.lines.bidi cimport put_in_logical_order
from pdfq._fast.layout.lines.cells cimport MARK, Cell, bounded, place
from pdfq._fast.layout.characters cimport combining_form, is_right_to_left, is_space
from pdfq._fast.layout.lines.joining cimport END_OF_LINE, find_lines
from pdfq._fast.layout.lines.spacing cimport DRAWN_SPACE, INFERRED_SPACE, Spacer
from pdfq._fast.layout.lines.strikes cimport mark_struck
from pdfq._fast.layout.lines.twins cimport find_originals

cnp.import_array()

cdef enum:
    SPAN_FLAGS = BOLD | INVISIBLE | ANNOTATION | OCR  # a span ends where one of these changes
    NO_SPACE = 0
    SPACE = 0x20
    LINE_FEED = 0x0A
    DOTLESS_I = 0x131

cdef float SAME_SIZE = 0.02  # a share of the size
cdef float SAME_BASELINE = 0.15  # ems

cdef WordRecord sample
WORD = np.asarray(<WordRecord[:1]> &sample).dtype


cdef inline bint fits_word(const Cell* cell, const WordRecord* word) noexcept:
    return fabs(cell.baseline - word.baseline) <= SAME_BASELINE * cell.size and cell.struck == word.struck


@cython.final
cdef class Writer:
    """Writes lines of tokens out as text, words and spans."""

    cdef const Glyph[::1] glyphs
    cdef const uint32_t[::1] claimed
    cdef uint32_t[::1] text
    cdef int32_t[::1] glyph_of, span_of
    cdef Span[::1] spans
    cdef WordRecord[::1] words
    cdef Py_ssize_t length, span_count, word_count, line, line_start, glyphs_in_span
    cdef int32_t space  # the token of a space that is written once more text follows it, or NO_SPACE

    cdef inline void put(self, uint32_t character, int32_t glyph) noexcept:
        self.text[self.length], self.glyph_of[self.length] = character, glyph
        self.length += 1

    cdef inline bint fits_span(self, const Cell* cell, const Glyph* glyph) noexcept:
        if self.length == self.line_start:
            return False
        cdef const Span* span = &self.spans[self.span_count - 1]
        return cell.kind == MARK or (
            glyph.font == span.font and not (cell.flags ^ span.flags) & SPAN_FLAGS
            and fabs(cell.size - span.size) <= SAME_SIZE * span.size
        )

    cdef inline void begin(self, const Cell* cell, const Glyph* glyph) noexcept:
        """Make way for a character of `cell`: write the waiting space, and open a span or a word if one is due."""
        cdef bint same_span = self.fits_span(cell, glyph), spaced = self.space and self.length > self.line_start
        if spaced:
            self.put(SPACE, DRAWN_SPACE - self.space if self.space <= DRAWN_SPACE else -1)
        self.space = NO_SPACE
        if not same_span:
            self.spans[self.span_count] = Span(
                bounded(glyph.x0), bounded(glyph.top), bounded(glyph.x1), bounded(glyph.bottom), self.length,
                self.length, glyph.font, self.line, cell.size, 0, cell.flags, cell.angle
            )
            self.span_count += 1
            self.glyphs_in_span = 0
        if spaced or not same_span or (cell.kind != MARK and not fits_word(cell, &self.words[self.word_count - 1])):
            self.words[self.word_count] = WordRecord(
                cell.start, cell.end, cell.baseline, cell.size, self.length, self.length, self.span_count - 1,
                glyph.mcid, cell.angle, glyph.color, cell.struck
            )
            self.word_count += 1

    cdef inline void extend(self, const Cell* cell, const Glyph* glyph) noexcept:
        """Grow the open span and word over a cell."""
        cdef Span* span = &self.spans[self.span_count - 1]
        cdef WordRecord* word = &self.words[self.word_count - 1]
        span.x0, span.top = min(span.x0, bounded(glyph.x0)), min(span.top, bounded(glyph.top))
        span.x1, span.bottom = max(span.x1, bounded(glyph.x1)), max(span.bottom, bounded(glyph.bottom))
        span.flags |= cell.flags & ~SPAN_FLAGS
        self.glyphs_in_span += 1
        if glyph.confidence != span.confidence:
            span.confidence += (glyph.confidence - span.confidence) / self.glyphs_in_span
        span.end = word.stop = self.length
        if cell.kind != MARK:
            word.start, word.end = min(word.start, cell.start), max(word.end, cell.end)
        self.span_of[cell.glyph] = self.span_count - 1

    cdef int put_mark(self, uint32_t mark, int32_t glyph) except -1:
        cdef uint32_t letter = self.text[self.length - 1]
        mark = combining_form(mark) or mark
        if mark < 0x370 and letter < 0x2000:
            composed = normalize("NFC", ("i" if letter == DOTLESS_I else chr(letter)) + chr(mark))
            if len(composed) == 1:
                self.text[self.length - 1] = ord(composed)
                return 0
        self.put(mark, glyph)
        return 0

    cdef inline int put_cell(self, const Cell* cell) except -1:
        cdef const Glyph* glyph = &self.glyphs[cell.glyph]
        if glyph.text_length != 1 or cell.kind == MARK or cell.letter > 0x10FFFF:
            return self.put_odd_cell(cell, glyph)
        self.begin(cell, glyph)
        self.put(cell.letter, cell.glyph)
        self.extend(cell, glyph)
        return 0

    cdef int put_odd_cell(self, const Cell* cell, const Glyph* glyph) except -1:
        """One that is not simply a letter."""
        cdef Py_ssize_t i
        cdef uint32_t character
        if glyph.text_length == 0 and cell.flags & ACTUAL_TEXT:
            self.space = NO_SPACE  # the glyph that carries the text has its spaces too
        for i in range(glyph.text_length):
            character = self.claimed[glyph.text_start + i] if i else cell.letter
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

    cdef void share_out(self, const Cell* cell, const Glyph* glyph, Py_ssize_t index) noexcept:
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

    cdef void end_line(self) noexcept:
        if self.length > self.line_start:
            self.put(LINE_FEED, -1)
            self.line += 1
        self.line_start, self.space = self.length, NO_SPACE


cdef tuple count_characters(const Glyph[::1] glyphs, Py_ssize_t text_length):
    """How many characters the glyphs claim, and at most how many words they make."""
    cdef int64_t characters = 0, words = 0
    cdef Py_ssize_t i
    for i in range(glyphs.shape[0]):
        if <int64_t> glyphs[i].text_start + glyphs[i].text_length > text_length and glyphs[i].text_length:
            raise ValueError(f"the text of glyph {i} lies outside the page's text")
        characters += glyphs[i].text_length
        words += (glyphs[i].text_length + 1) // 2
    return characters, words


cdef int direction_balance(const Cell[::1] cells) noexcept:
    """1 if most letters run right to left, 0 if just some do, and -1 if none does."""
    cdef Py_ssize_t i, right = 0, left = 0
    for i in range(cells.shape[0]):
        right += is_right_to_left(cells[i].letter)
    if not right:
        return -1
    for i in range(cells.shape[0]):
        left += cells[i].letter <= 0x10FFFF and (<Py_UCS4> cells[i].letter).isalpha()
    return 2 * right > left


cdef int write_lines(Writer writer, Spacer spacer, int balance) except -1:
    cdef Py_ssize_t first = 0, stop, count, i
    for stop in range(spacer.order.shape[0]):
        if spacer.order[stop] != END_OF_LINE:
            continue
        count = spacer.spell(first, stop)
        for i in range(first, stop if balance >= 0 else first):
            if is_right_to_left(spacer.cells[spacer.order[i]].letter):
                put_in_logical_order(spacer.cells, spacer.tokens[:count], balance)
                break
        for i in range(count):
            if spacer.tokens[i] <= INFERRED_SPACE:
                writer.space = spacer.tokens[i]
            else:
                writer.put_cell(&spacer.cells[spacer.tokens[i]])
        writer.end_line()
        first = stop + 1
    return 0


def group_glyphs(
    const Glyph[::1] glyphs, const uint32_t[::1] claimed, shapes, float line_overlap, float char_margin,
    float word_margin
):
    """The fields of a `GroupedText`, in order."""
    characters, most_words = count_characters(glyphs, claimed.shape[0])
    cdef int32_t[::1] original = find_originals(glyphs, claimed)
    cdef Cell[::1] cells = place(glyphs, claimed, original)
    mark_struck(cells, glyphs, shapes)
    cdef int32_t[::1] order = find_lines(cells, line_overlap, char_margin)
    cdef Spacer spacer = Spacer(order.shape[0], word_margin)
    spacer.cells, spacer.order = cells, order

    room = characters + order.shape[0]
    text, glyph_of = np.empty(room, np.uint32), np.empty(room, np.int32)
    spans, words = np.empty(most_words, SPAN), np.empty(most_words, WORD)
    span_of = np.full(glyphs.shape[0], -1, np.int32)
    cdef Writer writer = Writer()
    writer.glyphs, writer.claimed = glyphs, claimed
    writer.text, writer.glyph_of, writer.spans, writer.words, writer.span_of = text, glyph_of, spans, words, span_of
    cdef int balance = direction_balance(cells)
    write_lines(writer, spacer, balance)

    cdef Py_ssize_t i
    for i in range(glyphs.shape[0]):
        if 0 <= original[i] != i:
            writer.span_of[i] = writer.span_of[original[i]]
    return (
        trimmed(text, writer.length), glyph_of[:writer.length], trimmed(spans, writer.span_count),
        PyUnicode_FromKindAndData(PyUnicode_4BYTE_KIND, &writer.text[0], writer.length) if writer.length else "",
        trimmed(words, writer.word_count), span_of, balance > 0
    )


cdef trimmed(cnp.ndarray rows, Py_ssize_t count):
    """A copy of the first rows. Copying records as bytes is many times quicker than field by field."""
    cdef cnp.ndarray copy = np.empty(count, rows.dtype)
    memcpy(cnp.PyArray_DATA(copy), cnp.PyArray_DATA(rows), cnp.PyArray_NBYTES(copy))
    return copy
