"""Makes words and lines from a page's records, in one frame for each direction that its text runs in."""

cimport cython
from libc.math cimport rint
from libc.stdint cimport uint32_t
from libc.string cimport memcmp

from pdfq._fast.columns cimport ANNOTATION, ARTIFACT, BOLD, INVISIBLE, OCR, Span
from pdfq._fast.layout.characters cimport is_cjk, is_decimal, is_letter, is_private
from pdfq._fast.layout.frames cimport Frame
from pdfq._fast.layout.lines.grouping cimport WordRecord
from pdfq._fast.layout.memory cimport Heaps, Memory, new_memory
from pdfq._fast.layout.ordering cimport BASELINE, band_of, in_order
from pdfq._fast.layout.parts cimport (
    DECORATION, EMPHASIS, FILLED_IN, MONOSPACE, SCANNED, STRONG, STRUCK, SUBSCRIPT, SUPERSCRIPT, Line, Lines, append,
    drawn_bullet, line_at, line_of, room_for
)
from pdfq._fast.layout.readable cimport needs_cleaning, put_readable
from pdfq._fast.layout.steps cimport Step
from pdfq._fast.layout.words cimport Word, new_words, respell, sole


cdef enum:
    KNOWN_FONTS = 64  # whose styles are remembered

cdef Py_ssize_t MOST_LINK_TESTS = 2_000_000  # only links that are piled on one another reach it

# A page's words, and the text that they point into.
cdef struct RecordedWords:
    const WordRecord* records
    const uint32_t* text
    Py_ssize_t length


cdef inline bint count_characters(Word* word) noexcept nogil:
    """Returns whether any is not fit to be handed to users."""
    cdef int letters = 0, digits = 0
    cdef uint32_t c
    cdef bint dirty = False
    for c in word.text[:word.length]:
        if 0x20 <= c < 0x7F:
            letters += <uint32_t> ((c | 0x20) - 0x61) < 26
            digits += <uint32_t> (c - 0x30) < 10
        else:
            letters += is_letter(c)
            digits += is_decimal(c)
            dirty |= needs_cleaning(c)
            if is_cjk(c):
                word.style &= ~MONOSPACE  # ideographs have one width in any font
    word.letters, word.digits = letters, digits
    return dirty


cdef inline int fill_in(
    Word* word, const WordRecord* record, const uint32_t* text, bint mirrored, Memory memory
) except -1 nogil:
    """It has its span's style already."""
    word.text, word.length, word.claimed, word.link = text + record.first, record.stop - record.first, NULL, NULL
    word.initial, word.final = text[record.first], text[record.stop - 1]
    word.x0, word.x1 = -record.end if mirrored else record.start, -record.start if mirrored else record.end
    word.baseline, word.size, word.span, word.mcid = record.baseline, record.size, record.span, record.mcid
    word.color, word.style = record.color, word.style | STRUCK * record.struck
    word.spaced = record.first == 0 or text[record.first - 1] in (0x20, 0x0A)
    if not count_characters(word):
        return 0
    cdef Py_ssize_t length = put_readable(word.text, word.length, NULL)
    cdef uint32_t* clean = <uint32_t*> memory.hold(length, sizeof(uint32_t))
    respell(word, clean, length and put_readable(word.text, word.length, clean))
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


cdef Line finish_line(Word** words, Py_ssize_t count, Memory memory) except NULL nogil:
    """Mark the raised and lowered words of a line, and give a symbol font's bullet its usual character."""
    if is_private(sole(words[0])) and (count == 1 or words[1].spaced):
        respell(words[0], drawn_bullet().text, 1)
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
    cdef Lines lines = frame.lines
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
    cdef Heaps mark = frame.memory.used
    cdef Lines near, lines = Lines(in_order(frame.lines, BASELINE, frame.memory), frame.lines.count)
    cdef Line under
    cdef Word* word
    cdef float x0, top, x1, bottom
    cdef Py_ssize_t work = 0
    for box, uri in links:
        x0, top, x1, bottom = frame.inside(*box)
        near, address = band_of(lines, top, 2 * bottom - top), frame.memory.keep(<str?> uri)
        for under in near.items[:near.count]:
            work += under.word_count
            if top < under.baseline - 0.3 * under.size < bottom and under.x0 < x1 and x0 < under.x1:
                for word in under.words[:under.word_count]:
                    if x0 < (word.x0 + word.x1) / 2 < x1:
                        word.link, under.uniform = address, False
        if work > MOST_LINK_TESTS:
            break
    frame.memory.rewind(mark)
    return 0


cdef RecordedWords words_of(grouped, Memory memory) except *:
    return RecordedWords(
        <const WordRecord*> memory.view(grouped.words, sizeof(WordRecord)),
        <const uint32_t*> memory.view(grouped.text, sizeof(uint32_t)), len(grouped.text)
    )


cdef inline const WordRecord* record_at(RecordedWords page, Py_ssize_t index, Py_ssize_t spans) except NULL nogil:
    cdef const WordRecord* record = &page.records[index]
    if not (0 <= record.first < record.stop < page.length and 0 <= record.span < spans):
        with gil:
            raise ValueError("a word lies outside the page's text")
    return record


@cython.final
@cython.no_gc
cdef class FrameReader(Step):
    cdef Memory memory
    cdef RecordedWords page, claimed  # the second is blank, unless repair has changed the text
    cdef const Span* spans
    cdef int* styles  # of each span
    cdef Py_ssize_t word_count, span_count
    cdef bint mirrored
    cdef Lines lines
    cdef Heaps mark  # from before the lines were listed

    def __init__(self, content, grouped):
        self.memory = memory = new_memory()
        self.page, self.mirrored = words_of(grouped, memory), grouped.right_to_left
        self.spans = <const Span*> memory.view(grouped.spans, sizeof(Span))
        self.word_count, self.span_count = len(grouped.words), len(grouped.spans)
        if grouped.claimed is not None and len(grouped.claimed.words) == self.word_count:
            self.claimed = words_of(grouped.claimed, memory)
        cdef list fonts = content.fonts
        cdef int[KNOWN_FONTS][2] known
        cdef Py_ssize_t i
        for i in range(KNOWN_FONTS):
            known[i][0] = -1
        self.styles = <int*> memory.hold(self.span_count, sizeof(int))
        for i in range(self.span_count):
            self.styles[i] = style_of(&self.spans[i], fonts, known)

    cdef int run(self) except -1 nogil:
        cdef Word** words = new_words(self.word_count, self.memory)
        cdef const uint32_t* text = self.page.text
        cdef const WordRecord* record
        cdef const WordRecord* old
        cdef const uint32_t* claim
        cdef Word* word
        cdef Py_ssize_t i, length, first = 0
        self.mark = self.memory.used
        self.lines = Lines(room_for(self.word_count, self.memory), 0)
        for i in range(self.word_count):
            record, word = record_at(self.page, i, self.span_count), words[i]
            word.index, word.style, word.font = i, self.styles[record.span], self.spans[record.span].font
            fill_in(word, record, text, self.mirrored, self.memory)
            if self.claimed.length:
                old, length = record_at(self.claimed, i, 0x7FFFFFFF), record.stop - record.first
                claim = self.claimed.text + old.first
                if old.stop - old.first != length or memcmp(text + record.first, claim, length * sizeof(uint32_t)):
                    word.claimed, word.claimed_length = claim, old.stop - old.first
            if text[record.stop] == 0x0A:
                append(&self.lines, finish_line(words + first, i + 1 - first, self.memory))
                first = i + 1
        return 0

    def frames(self, list links not None):
        """The one with the most text first."""
        cdef dict frames = {}
        cdef Frame frame = None
        cdef Line line
        cdef int angle
        for line in self.lines.items[:self.lines.count]:
            angle = self.page.records[line.order + line.word_count - 1].angle
            if frame is None or frame.angle != angle:
                frame = frames[angle] = frames.get(angle) or Frame(angle, self.mirrored)
                frame.memory = self.memory
            frame.add(line)
        self.lines.count = 0
        self.memory.rewind(self.mark)
        for frame in frames.values():
            count_sizes(frame)
            if links:
                attach_links(frame, links)
        if len(frames) == 1:
            return [frame]
        return sorted(frames.values(), key=lambda frame: -frame.length) or [Frame(0, False)]
