# cython: boundscheck=True, nonecheck=True
"""Makes words and lines from a page's records, in one frame for each direction that its text runs in."""

cimport cython
from libc.math cimport rint
from libc.stdint cimport uint32_t
from libc.string cimport memcmp

from pdfq._fast.columns cimport ANNOTATION, ARTIFACT, BOLD, INVISIBLE, OCR, Span
from pdfq._fast.layout.lines.cells cimport Direction, bounded, direction
from pdfq._fast.layout.characters cimport is_cjk, is_private
from pdfq._fast.layout.lines.grouping cimport WordRecord
from pdfq._fast.layout.memory cimport Memory, new_memory
from pdfq._fast.layout.ordering cimport BASELINE, band_of, in_order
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
    Lines,
    line_at,
    line_of,
    view_of,
)
from pdfq._fast.layout.readable cimport needs_cleaning, readable
from pdfq._fast.layout.words cimport Word, respell, sole, spelling, string_of


cdef enum:
    KNOWN_FONTS = 64  # whose styles are remembered

cdef Py_ssize_t MOST_LINK_TESTS = 2_000_000  # only links that are piled on one another reach it


@cython.final
cdef class Frame:
    """The lines that run in one direction. A right-to-left page is mirrored, so that it too reads towards larger x."""

    def __init__(self, int angle, bint mirrored):
        cdef Direction along = direction(angle)
        self.angle, self.mirrored, self.cos, self.sin = angle, mirrored, along.cos, along.sin
        self.lines, self.sizes, self.memory = [], {}, new_memory()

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

    cpdef Line adopt(self, Line line, Frame home):
        """A copy of another frame's line, as a level one that stands in its middle."""
        cdef Rectangle box = self.from_page(home.to_page(Rectangle(line.x0, line.top, line.x1, line.bottom)))
        cdef Word** words = new_words(line.word_count, self.memory)
        cdef Word* copy
        cdef Py_ssize_t i
        for i in range(line.word_count):
            copy = words[i]
            copy[0] = line.words[i][0]
            copy.style, copy.font, copy.color = copy.style | TURNED, 0, 0
            copy.x0, copy.x1, copy.baseline = box.x0, box.x1, (box.top + box.bottom) / 2 + 0.3 * copy.size
        return line_of(words, line.word_count, self.memory) if line.word_count else line

    def add_gap(self, box, str reason not None, float size):
        """Hold the place of missing text with a word that has none."""
        cdef Word** words = new_words(1, self.memory)
        cdef Word* word = <Word*> self.memory.zeros(1, sizeof(Word))
        cdef float top, bottom
        word.x0, top, word.x1, bottom = self.inside(*box)
        word.size = max(bottom - top, <float> 1)
        if word.size > 3 * size:  # an area, which other text may lie in
            word.size, word.x1 = size, min(word.x1, word.x0 + size)
        respell(word, "", self.memory)  # with a claim of its own, no line that it is in counts as verbatim
        word.link, word.style, word.spaced = self.memory.keep(reason), UNREAD, True
        word.baseline, word.span, word.mcid, words[0] = top + 0.8 * word.size, -1, -1, word
        self.lines.append(line_of(words, 1, self.memory))


cdef Word** new_words(Py_ssize_t count, Memory memory) except NULL:
    """Records that are yet to be filled in."""
    cdef Word** words = <Word**> memory.take(count, sizeof(Word*) + sizeof(Word))
    cdef Py_ssize_t i
    for i in range(count):
        words[i] = <Word*> (words + count) + i
    return words


cdef inline Rectangle turned(Rectangle box, float cos, float sin) noexcept:
    return Rectangle(
        min(box.x0 * cos, box.x1 * cos) - max(box.top * sin, box.bottom * sin),
        min(box.x0 * sin, box.x1 * sin) + min(box.top * cos, box.bottom * cos),
        max(box.x0 * cos, box.x1 * cos) - min(box.top * sin, box.bottom * sin),
        max(box.x0 * sin, box.x1 * sin) + max(box.top * cos, box.bottom * cos),
    )


cdef inline bint count_characters(Word* word) noexcept:
    """Returns whether any is not fit to be handed to users."""
    cdef int letters = 0, digits = 0
    cdef uint32_t c
    cdef bint dirty = False
    for c in word.text[:word.length]:
        if 0x20 <= c < 0x7F:
            letters += <uint32_t> ((c | 0x20) - 0x61) < 26
            digits += <uint32_t> (c - 0x30) < 10
        else:
            letters += (<Py_UCS4> c).isalpha()
            digits += (<Py_UCS4> c).isdecimal()
            dirty |= needs_cleaning(c)
            if is_cjk(c):
                word.style &= ~MONOSPACE  # ideographs have one width in any font
    word.letters, word.digits = letters, digits
    return dirty


cdef inline int fill_in(
    Word* word, const WordRecord* record, const uint32_t* text, bint mirrored, Memory memory
) except -1:
    """It has its span's style already."""
    word.text, word.length, word.claimed, word.link = text + record.first, record.stop - record.first, NULL, NULL
    word.initial, word.final = text[record.first], text[record.stop - 1]
    word.x0, word.x1 = -record.end if mirrored else record.start, -record.start if mirrored else record.end
    word.baseline, word.size, word.span, word.mcid = record.baseline, record.size, record.span, record.mcid
    word.color, word.style = record.color, word.style | STRUCK * record.struck
    word.spaced = record.first == 0 or text[record.first - 1] in (0x20, 0x0A)
    if count_characters(word):
        respell(word, readable(spelling(word)), memory)
    return 0


cdef int style_of(const Span* span, list fonts, int[KNOWN_FONTS][2] known) except -1:
    """`known` has the numbers and the styles of some fonts."""
    cdef int style = (STRONG if span.flags & BOLD else 0) | (DECORATION if span.flags & ARTIFACT else 0)
    if span.flags & ANNOTATION:
        style |= FILLED_IN
    if span.flags & (OCR | INVISIBLE):
        return SCANNED
    if not 0 <= span.font < len(fonts):
        return style
    cdef int* slot = known[span.font % KNOWN_FONTS]
    if slot[0] != span.font:
        font, slot[0] = fonts[span.font], span.font
        slot[1] = STRONG * bool(font.bold) | EMPHASIS * bool(font.italic) | MONOSPACE * bool(font.monospace)
    return style | slot[1]


cdef Line finish_line(Word** words, Py_ssize_t count, Memory memory):
    """Mark the raised and lowered words of a line, and give a symbol font's bullet its usual character."""
    if is_private(sole(words[0])) and (count == 1 or words[1].spaced):
        respell(words[0], "•", memory)
    cdef Line line = line_of(words, count, memory)
    cdef Word* word
    cdef bint marked = False
    for word in words[:count]:
        if word.size < 0.9 * line.size and not word.style & SCANNED:
            if line.baseline - word.baseline > 0.18 * line.size:
                word.style, marked = word.style | SUPERSCRIPT, True
            elif word.baseline - line.baseline > 0.08 * line.size and not word.spaced:
                word.style, marked = word.style | SUBSCRIPT, True
    return line_of(words, count, memory) if marked else line


cdef int count_sizes(Frame frame) except -1:
    cdef Lines lines = view_of(frame.lines)
    cdef Line line
    cdef Py_ssize_t i, length = 0
    for i in range(lines.count):
        line = line_at(lines, i)
        length += line.length
        frame.monospaced += line.length if line.style & MONOSPACE else 0
        if i + 1 == lines.count or line_at(lines, i + 1).size != line.size:
            size = <object> (rint(2 * line.size) / 2)
            frame.sizes[size] = frame.sizes.get(size, 0) + length
            frame.length, length = frame.length + length, 0
    for size, count in frame.sizes.items():
        frame.largest_size = max(frame.largest_size, <float> size)
        if <Py_ssize_t> count > length:
            frame.usual_size, length = size, count
    return 0


cdef int attach_links(Frame frame, list links) except -1:
    cdef Lines near, lines = in_order(view_of(frame.lines), BASELINE, frame.memory)
    cdef Line under
    cdef Word* word
    cdef float x0, top, x1, bottom
    cdef Py_ssize_t i, work = 0
    for box, uri in links:
        x0, top, x1, bottom = frame.inside(*box)
        near, address = band_of(lines, top, 2 * bottom - top), frame.memory.keep(<str?> uri)
        for i in range(near.count):
            under = line_at(near, i)
            work += under.word_count
            if top < under.baseline - 0.3 * under.size < bottom and under.x0 < x1 and x0 < under.x1:
                for word in under.words[:under.word_count]:
                    if x0 < (word.x0 + word.x1) / 2 < x1:
                        word.link, under.uniform = address, False
        if work > MOST_LINK_TESTS:
            break
    return 0


cdef const WordRecord* records_of(grouped, Memory memory) except? NULL:
    """Its words, checked so that the rest can trust them."""
    cdef const WordRecord* records = <const WordRecord*> memory.view(grouped.words, sizeof(WordRecord))
    cdef Py_ssize_t i, length = len(grouped.text), spans = len(grouped.spans)
    for i in range(len(grouped.words)):
        if not (0 <= records[i].first < records[i].stop < length and 0 <= records[i].span < spans):
            raise ValueError("a word lies outside the page's text")
    return records


def read_frames(content, grouped, list links not None):
    """The page's frames, the one with the most text first."""
    cdef Memory memory = new_memory()
    cdef const WordRecord* records = records_of(grouped, memory)
    cdef const Span* spans = <const Span*> memory.view(grouped.spans, sizeof(Span))
    cdef const uint32_t* text = <const uint32_t*> memory.view(grouped.text, sizeof(uint32_t))
    cdef const WordRecord* old = NULL
    cdef const uint32_t* old_text = NULL
    cdef Py_ssize_t i, length, first = 0, count = len(grouped.words)
    if grouped.claimed is not None and len(grouped.claimed.words) == count:
        old = records_of(grouped.claimed, memory)
        old_text = <const uint32_t*> memory.view(grouped.claimed.text, sizeof(uint32_t))
    cdef Word** words = new_words(count, memory)
    cdef list fonts = content.fonts
    cdef dict frames = {}
    cdef bint mirrored = grouped.right_to_left
    cdef int[KNOWN_FONTS][2] known
    for i in range(KNOWN_FONTS):
        known[i][0] = -1
    cdef int style = 0
    cdef const WordRecord* record
    cdef Frame frame = None
    for i in range(count):
        record = &records[i]
        if i == 0 or record.span != records[i - 1].span:
            style = style_of(&spans[record.span], fonts, known)
        words[i].index, words[i].style, words[i].font = i, style, spans[record.span].font
        fill_in(words[i], record, text, mirrored, memory)
        if old != NULL:
            length = old[i].stop - old[i].first
            if length != record.stop - record.first or memcmp(text + record.first, old_text + old[i].first, 4 * length):
                words[i].claimed = memory.keep(string_of(old_text + old[i].first, length))
        if text[record.stop] == 0x0A:
            if frame is None or frame.angle != record.angle:
                frame = frames[record.angle] = frames.get(record.angle) or Frame(record.angle, mirrored)
                frame.memory = memory
            frame.lines.append(finish_line(words + first, i + 1 - first, memory))
            first = i + 1
    for frame in frames.values():
        count_sizes(frame)
        if links:
            attach_links(frame, links)
    if len(frames) == 1:
        return [frame]
    return sorted(frames.values(), key=lambda frame: -frame.length) or [Frame(0, False)]
