# cython: boundscheck=True, nonecheck=True
"""Makes words and lines from a page's records, in one frame for each direction that its text runs in."""

from bisect import bisect
from operator import attrgetter

cimport cython
from libc.math cimport rint
from libc.stdint cimport uint32_t

from pdfq._fast.columns cimport ANNOTATION, ARTIFACT, BOLD, INVISIBLE, OCR, Span
from pdfq._fast.layout.lines.cells cimport Direction, bounded, direction
from pdfq._fast.layout.characters cimport is_cjk, is_private
from pdfq._fast.layout.lines.grouping cimport WordRecord
from pdfq._fast.layout.parts cimport (
    DECORATION,
    EMPHASIS,
    FILLED_IN,
    MONOSPACE,
    SCANNED,
    STRONG,
    STRUCK,
    SUBSCRIPT,
    SUPERSCRIPT,
    TURNED,
    UNREAD,
    Line,
    line_of,
    rows_of,
)
from pdfq._fast.layout.readable cimport needs_cleaning, readable
from pdfq._fast.layout.words cimport Word, respell, sole, spelling

cdef float OUTER_GAP = 0.7  # ems
cdef Py_ssize_t LONGEST_CELL = 20  # characters
cdef Py_ssize_t MOST_OUTER_ROWS = 4
cdef Py_ssize_t MOST_LINK_TESTS = 2_000_000  # only links that are piled on one another reach it


@cython.final
cdef class Frame:
    """The lines that run in one direction. A right-to-left page is mirrored, so that it too reads towards larger x."""

    def __init__(self, int angle, bint mirrored):
        cdef Direction along = direction(angle)
        self.angle, self.mirrored, self.cos, self.sin = angle, mirrored, along.cos, along.sin
        self.lines, self.sizes = [], {}

    cdef Rectangle from_page(self, Rectangle box) noexcept:
        box = turned(box, self.cos, self.sin)
        return Rectangle(-box.x1, box.top, -box.x0, box.bottom) if self.mirrored else box

    cdef Rectangle to_page(self, Rectangle box) noexcept:
        return turned(Rectangle(-box.x1, box.top, -box.x0, box.bottom) if self.mirrored else box, self.cos, -self.sin)

    def inside(self, float x0, float top, float x1, float bottom):
        """A box of the page, in this frame."""
        cdef Rectangle box = self.from_page(Rectangle(bounded(x0), bounded(top), bounded(x1), bounded(bottom)))
        return box.x0, box.top, box.x1, box.bottom

    def outside(self, float x0, float top, float x1, float bottom):
        """A box of this frame, on the page."""
        cdef Rectangle box = self.to_page(Rectangle(x0, top, x1, bottom))
        return box.x0, box.top, box.x1, box.bottom

    def outer_rows(self, float top, float bottom):
        """The rows of lines that lie wholly above `top` or below `bottom`, and are set off from the rest."""
        cdef Line line
        cdef float inner_top = 1e30, inner_bottom = -1e30
        cdef list above = [], below = []
        for line in self.lines:
            if line.bottom < top:
                above.append(line)
            else:
                inner_top = min(inner_top, line.top)
            if line.top > bottom:
                below.append(line)
            else:
                inner_bottom = max(inner_bottom, line.bottom)
        return set_off(rows_of(above), inner_top, 1), set_off(rows_of(below)[::-1], inner_bottom, -1)

    def adopt(self, Line line not None, Frame home not None):
        """A copy of another frame's line, as a level one that stands in its middle."""
        cdef Rectangle box = self.from_page(home.to_page(Rectangle(line.x0, line.top, line.x1, line.bottom)))
        cdef Word word, copy
        cdef list words = []
        for word in line.words:
            copy = Word.__new__(Word)
            copy.source, copy.start, copy.length, copy.claimed = word.source, word.start, word.length, word.claimed
            copy.initial, copy.final, copy.link, copy.spaced = word.initial, word.final, word.link, word.spaced
            copy.index, copy.span, copy.mcid, copy.style = word.index, word.span, word.mcid, word.style | TURNED
            copy.letters, copy.digits, copy.size = word.letters, word.digits, word.size
            copy.x0, copy.x1, copy.baseline = box.x0, box.x1, (box.top + box.bottom) / 2 + 0.3 * word.size
            words.append(copy)
        return line_of(words)

    def add_gap(self, box, str reason not None, float size):
        """Hold the place of missing text with a word that has none."""
        cdef Word word = Word.__new__(Word)
        cdef float top, bottom
        word.x0, top, word.x1, bottom = self.inside(*box)
        word.size = max(bottom - top, <float> 1)
        if word.size > 3 * size:  # an area, which other text may lie in
            word.size, word.x1 = size, min(word.x1, word.x0 + size)
        word.source = word.claimed = ""  # with a claim of its own, no line that it is in counts as verbatim
        word.link, word.style, word.spaced, word.baseline = reason, UNREAD, True, top + 0.8 * word.size
        word.span = word.mcid = -1
        self.lines.append(line_of([word]))


cdef bint line_up(list row, list other) except -1:
    """Whether two rows are a table's: a header repeats on every page, but it is no running head."""
    cdef Line line, below
    if len(row) != len(other) or len(row) < 2:
        return False
    return all([line.x0 < below.x1 and below.x0 < line.x1 for line, below in zip(row, other)]) and (
        len(row) > 2 or max([line.length for line in row + other]) < LONGEST_CELL
    )


cdef list set_off(list rows, float rest, int inwards):
    """The first few of `rows`, up to the last clear gap. They go `inwards`, towards the `rest` of the text."""
    cdef Py_ssize_t i, count = 0
    cdef Line line, inner
    cdef float edge
    for i in range(min(len(rows), MOST_OUTER_ROWS)):
        line, edge = rows[i][0], rest
        if line.block is not None:
            break
        if i + 1 < len(rows):
            inner = rows[i + 1][0]
            edge = inner.top if inwards > 0 else inner.bottom
            if abs(inner.baseline - line.baseline) < 2.6 * line.size and line_up(rows[i], rows[i + 1]):
                break
        if (edge - line.bottom if inwards > 0 else line.top - edge) > OUTER_GAP * line.size:
            count = i + 1
    return rows[:count]


cdef inline Rectangle turned(Rectangle box, float cos, float sin) noexcept:
    return Rectangle(
        min(box.x0 * cos, box.x1 * cos) - max(box.top * sin, box.bottom * sin),
        min(box.x0 * sin, box.x1 * sin) + min(box.top * cos, box.bottom * cos),
        max(box.x0 * cos, box.x1 * cos) - min(box.top * sin, box.bottom * sin),
        max(box.x0 * sin, box.x1 * sin) + max(box.top * cos, box.bottom * cos),
    )


cdef inline Word word_of(const WordRecord* record, str source, const uint32_t[::1] text, int style, bint mirrored):
    """`source` and `text` are both the page's text."""
    cdef Word word = Word.__new__(Word)
    cdef int letters = 0, digits = 0
    cdef Py_ssize_t i
    cdef uint32_t c
    cdef bint dirty = False
    for i in range(record.first, record.stop):
        c = text[i]
        if c < 0x7F:
            letters += <uint32_t> ((c | 0x20) - 0x61) < 26
            digits += <uint32_t> (c - 0x30) < 10
            dirty |= c < 0x20
        else:
            letters += (<Py_UCS4> c).isalpha()
            digits += (<Py_UCS4> c).isdecimal()
            dirty |= needs_cleaning(c)
            if is_cjk(c):
                style &= ~MONOSPACE  # ideographs have one width in any font
    word.source, word.start, word.length = source, record.first, record.stop - record.first
    word.initial, word.final, word.letters, word.digits = text[record.first], text[record.stop - 1], letters, digits
    if dirty:
        respell(word, readable(spelling(word)))
    word.x0 = -record.end if mirrored else record.start
    word.x1 = -record.start if mirrored else record.end
    word.baseline, word.size, word.span, word.mcid = record.baseline, record.size, record.span, record.mcid
    word.style, word.spaced = style, record.first == 0 or text[record.first - 1] in (0x20, 0x0A)
    return word


cdef inline bint spell_alike(
    const WordRecord* word, const uint32_t[::1] text, const WordRecord* other, const uint32_t[::1] other_text
) except -1:
    cdef Py_ssize_t i
    if word.stop - word.first != other.stop - other.first:
        return False
    for i in range(word.stop - word.first):
        if text[word.first + i] != other_text[other.first + i]:
            return False
    return True


cdef inline int style_of(const Span* span, list fonts, dict known) except -1:
    cdef int style = (STRONG if span.flags & BOLD else 0) | (DECORATION if span.flags & ARTIFACT else 0)
    if span.flags & ANNOTATION:
        style |= FILLED_IN
    if span.flags & (OCR | INVISIBLE):
        return SCANNED
    if not 0 <= span.font < len(fonts):
        return style
    if span.font not in known:
        font = fonts[span.font]
        known[span.font] = STRONG * bool(font.bold) | EMPHASIS * bool(font.italic) | MONOSPACE * bool(font.monospace)
    return style | <int> known[span.font]


cdef Line finish_line(list words):
    """Mark the raised and lowered words of a line, and give a symbol font's bullet its usual character."""
    cdef Word word = words[0]
    if is_private(sole(word)) and (len(words) == 1 or (<Word> words[1]).spaced):
        respell(word, "•")
    cdef Line line = line_of(words)
    cdef bint marked = False
    for word in words:
        if word.size < 0.9 * line.size and not word.style & SCANNED:
            if line.baseline - word.baseline > 0.18 * line.size:
                word.style, marked = word.style | SUPERSCRIPT, True
            elif word.baseline - line.baseline > 0.08 * line.size and not word.spaced:
                word.style, marked = word.style | SUBSCRIPT, True
    return line_of(words) if marked else line


cdef int count_sizes(Frame frame) except -1:
    cdef Line line
    for line in frame.lines:
        size = rint(2 * line.size) / 2
        frame.sizes[size] = frame.sizes.get(size, 0) + line.length
        frame.length += line.length
        frame.monospaced += line.length if line.style & MONOSPACE else 0
    return 0


cdef int attach_links(Frame frame, list links) except -1:
    cdef list lines = sorted(frame.lines, key=attrgetter("baseline"))
    cdef list baselines = [line.baseline for line in lines]
    cdef Line under
    cdef Word word
    cdef float x0, top, x1, bottom
    cdef Py_ssize_t work = 0
    for box, uri in links:
        x0, top, x1, bottom = frame.inside(*box)
        for under in lines[bisect(baselines, top):bisect(baselines, 2 * bottom - top)]:
            work += len(under.words)
            if top < under.baseline - 0.3 * under.size < bottom and under.x0 < x1 and x0 < under.x1:
                for word in under.words:
                    if x0 < (word.x0 + word.x1) / 2 < x1:
                        word.link, under.uniform = uri, False
        if work > MOST_LINK_TESTS:
            break
    return 0


def read_frames(content, grouped, list links not None):
    """The page's frames, the one with the most text first."""
    cdef const WordRecord[::1] records = grouped.words, old_records
    cdef const Span[::1] spans = grouped.spans
    cdef const uint32_t[::1] text = grouped.text, old_text
    cdef str source = grouped.string, old_source = None
    if grouped.claimed is not None:
        old_records, old_text, old_source = grouped.claimed.words, grouped.claimed.text, grouped.claimed.string
    if len(source) != text.shape[0]:
        raise ValueError("a page's text and its string differ")
    cdef list fonts = content.fonts, words = []
    cdef dict frames = {}, styles = {}
    cdef bint mirrored = grouped.right_to_left
    cdef Py_ssize_t i
    cdef int style = 0, font = 0
    cdef const WordRecord* record
    cdef Word word
    cdef Frame frame = None
    for i in range(records.shape[0]):
        record = &records[i]
        if i == 0 or record.span != records[i - 1].span:
            style, font = style_of(&spans[record.span], fonts, styles), spans[record.span].font
        word = word_of(record, source, text, style | STRUCK * record.struck, mirrored)
        word.index, word.color, word.font = i, record.color, font
        if old_source is not None and not spell_alike(record, text, &old_records[i], old_text):
            word.claimed = old_source[old_records[i].first:old_records[i].stop]
        words.append(word)
        if text[record.stop] == 0x0A:
            if frame is None or frame.angle != record.angle:
                frame = frames[record.angle] = frames.get(record.angle) or Frame(record.angle, mirrored)
            frame.lines.append(finish_line(words))
            words = []
    for frame in frames.values():
        count_sizes(frame)
        if links:
            attach_links(frame, links)
    return sorted(frames.values(), key=lambda frame: -frame.length) or [Frame(0, False)]
