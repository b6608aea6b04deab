"""Makes atoms of the level glyphs of a page."""

import numpy as np

cimport cython
cimport numpy as cnp
from cpython.unicode cimport PyUnicode_4BYTE_KIND, PyUnicode_FromKindAndData
from libc.math cimport INFINITY
from libc.stdint cimport int32_t, int64_t, uint8_t, uint32_t, uint64_t
from libc.stdlib cimport free
from libc.string cimport memset

from pdfq._fast.arrays cimport rows_of
from pdfq._fast.columns cimport ACTUAL_TEXT, ANNOTATION, DRAWN, INVISIBLE, OCR, VERTICAL, Glyph, Span
from pdfq._fast.growth cimport Vector, extend
from pdfq._fast.layout.boxes cimport bounded
from pdfq._fast.layout.characters cimport Py_UNICODE_ISALPHA, is_space
from pdfq._fast.layout.formulas.atoms cimport (
    ACCENT, BAR, BINARY, BRACE, CLOSER, GLYPH, LETTER, OPENER, OPERATOR, PIECE, RADICAL, RELATION, SYMBOL, Atom, Sign,
    axis_height, centre, centre_on, respell
)
from pdfq._fast.layout.formulas.marks cimport has_rule_within
from pdfq._fast.layout.formulas.screening cimport is_tall_sign
from pdfq._fast.layout.lines.grouping cimport WordRecord
from pdfq._fast.layout.memory cimport Memory, new_memory

cnp.import_array()

cdef enum:
    # In glyphs.
    LONG_WORD = 4
    SHORTEST_PROSE = 12
    SHORTEST_LINE = 24
    SLANT_SAMPLE = 12
    ASCII = 128

cdef Py_ssize_t MOST_SIGNS = 2000  # that a typeface remembers
cdef float SURE = 0.9
cdef float WORDY = 0.6  # the share of a line's glyphs that are in words
# In ems.
cdef float TALLEST_PLAIN_SIGN = 1.12
cdef float DEEPEST_PLAIN_SIGN = 0.42
cdef float TALLEST_BINARY = 0.85
cdef float DEEPEST_BINARY = 0.17
cdef float WIDEST_HAT = 0.5  # of the ink of one that is for one letter
cdef float FARTHEST_INK = 20
cdef float WORD_GAP = 0.8
cdef float WIDEST_PROSE = 0.52  # for each character
cdef float LINE_STEP = 0.75
cdef float STRETCHED = 0.25

cdef Sign PROSE = Sign("", "", LETTER, "mathrm", False, 1, False, 0.68, 0.2)


@cython.final
cdef class Typeface:
    """The signs of all fonts that have one style. `if_slanted` is for fonts that may be italic without saying so."""

    cdef object sign_of
    cdef list ascii
    cdef dict others
    cdef bint is_prose  # whether its letters are plain and upright
    cdef bint is_estimated
    cdef Typeface if_slanted

    def __init__(self, sign_of, bint is_estimated, Typeface if_slanted):
        self.sign_of, self.is_estimated, self.if_slanted = sign_of, is_estimated, if_slanted
        self.ascii, self.others = [None] * ASCII, {}
        self.is_prose = (<Sign?> sign_of("a", 0)).style in ("mathrm", "mathsf")

    cdef Sign sign(self, const Glyph* glyph, const uint32_t* text):
        cdef uint32_t c = text[glyph.text_start], code = min(glyph.code, <uint32_t> ASCII)
        if glyph.text_length > 1:
            return self.sign_of(spelt(glyph, text), code)
        if c < ASCII:
            if self.ascii[c] is None:
                self.ascii[c] = <Sign?> self.sign_of(chr(c), code)
            return <Sign> self.ascii[c]
        key = <uint64_t> c << 8 | code
        sign = self.others.get(key)
        if sign is None:
            if len(self.others) > MOST_SIGNS:
                self.others.clear()
            sign = self.others[key] = self.sign_of(spelt(glyph, text), code)
        return sign


@cython.final
@cython.no_gc
cdef class InkBounds:
    """What one code of one font draws, in ems from its origin."""

    cdef float left, right, height, depth
    cdef bint measured


@cython.final
cdef class FormulaFonts:
    """One for each document, since it measures each glyph once."""

    cdef object typeface_of, outlines
    cdef list typefaces
    cdef dict inks
    cdef bytearray shortest_words  # for each font, how many letters make a word of prose; 0 until it is known
    cdef set judged  # the fonts whose slant has been measured

    def __init__(self, typeface_of, outlines):
        self.typeface_of, self.outlines, self.typefaces, self.inks, self.judged = typeface_of, outlines, [], {}, set()
        self.shortest_words = bytearray()

    cdef int measure(self, int font, dict inks) except -1:
        found = self.outlines(font, list(inks))
        if found is None:
            return 0
        cdef cnp.ndarray all_edges = np.ascontiguousarray(found.edges, np.float32).ravel(), all_starts = found.starts
        cdef const float* edges = <const float*> rows_of(all_edges, sizeof(float))
        cdef const int64_t* starts = <const int64_t*> rows_of(all_starts, sizeof(int64_t))
        cdef Py_ssize_t edge
        cdef float left, right, high, low
        cdef InkBounds ink
        for ink in inks.values():
            left, right, high, low = INFINITY, -INFINITY, -INFINITY, INFINITY
            for edge in range(starts[0], starts[1]):
                left, right = min(left, edges[4 * edge]), max(right, edges[4 * edge])
                low, high = min(low, edges[4 * edge + 1]), max(high, edges[4 * edge + 1])
            starts += 1
            if left <= right and max(-left, right, high, -low) < FARTHEST_INK:
                ink.left, ink.right, ink.height, ink.depth, ink.measured = left, right, high, -low, True
        return 0

    cdef bint is_slanted(self, int font, list codes) except -1:
        """Whether more of some letters' stems lean a little to the right than stand upright or lean to the left."""
        found = self.outlines(font, codes)
        if found is None:
            return False
        cdef const float[:, :] edges = found.edges
        cdef float rise, slope, balance = 0
        cdef Py_ssize_t i
        for i in range(edges.shape[0]):
            rise = edges[i, 3] - edges[i, 1]
            slope = (edges[i, 2] - edges[i, 0]) / rise if rise else INFINITY
            if abs(slope) < 0.4:
                balance += abs(rise) if slope > 0.1 else -abs(rise)
        return balance > 0


cdef struct TextLine:
    Py_ssize_t first, stop
    float x0, baseline
    bint is_flat  # whether nothing in it is stacked or set apart, and it ends as a line of a paragraph does
    bint is_wordy, has_sign


cdef struct LetterCounts:
    Py_ssize_t count, in_words
    Py_ssize_t letters, shortest  # in the current word so far, and in any word of the current font


@cython.final
cdef class GlyphAtoms:
    """Those of one page, in the order drawn."""

    cdef readonly cnp.ndarray uses  # what the page's text makes of each glyph
    cdef readonly cnp.ndarray glyph_of_word  # the first of each
    cdef FormulaFonts fonts
    cdef list infos
    cdef Memory memory
    cdef char* shortest_words
    cdef const Glyph* glyphs
    cdef const uint32_t* text
    cdef const int32_t* span_of
    cdef const Span* spans
    cdef const uint32_t* lines  # the page's text, as grouped
    cdef const int32_t* glyph_of  # for each of its characters
    cdef uint8_t* use
    cdef Py_ssize_t count, font_count
    cdef Vector text_lines
    cdef bint has_new_italics  # since the lines were read

    def __init__(self, FormulaFonts fonts not None, content, grouped):
        self.memory = memory = new_memory()
        self.spans = <const Span*> memory.view(grouped.spans, sizeof(Span))
        self.lines = <const uint32_t*> memory.view(grouped.text, 4)
        self.glyphs = <const Glyph*> memory.view(content.glyphs, sizeof(Glyph))
        self.text = <const uint32_t*> memory.view(content.text, 4)
        self.span_of = <const int32_t*> memory.view(grouped.span_of_glyph, 4)
        self.glyph_of = <const int32_t*> memory.view(grouped.glyph_of, 4)
        self.fonts, self.infos, self.font_count = fonts, content.fonts, len(content.fonts)
        self.count = min(len(content.glyphs), len(grouped.span_of_glyph))
        fonts.shortest_words += bytes(max(0, self.font_count - len(fonts.typefaces)))
        fonts.typefaces += [None] * (self.font_count - len(fonts.typefaces))
        self.shortest_words = fonts.shortest_words
        cdef const WordRecord* words = <const WordRecord*> memory.view(grouped.words, sizeof(WordRecord))
        cdef Py_ssize_t length = len(grouped.glyph_of), word_count = len(grouped.words)
        self.uses, self.glyph_of_word = np.empty(self.count, np.uint8), np.empty(word_count, np.int32)
        self.use = <uint8_t*> cnp.PyArray_DATA(self.uses)
        cdef int32_t* firsts = <int32_t*> cnp.PyArray_DATA(self.glyph_of_word)
        cdef const Span* span
        for span in self.spans[:len(grouped.spans)]:
            if 0 <= span.font < self.font_count and not (self.shortest_words[span.font] or span.angle):
                self.find_shortest_word(span.font)
        with nogil:
            self.find_uses(length, words, word_count, firsts)
            self.find_lines(0)

    cdef void find_uses(
        self, Py_ssize_t length, const WordRecord* words, Py_ssize_t word_count, int32_t* firsts
    ) noexcept nogil:
        cdef const int32_t* glyph_of = self.glyph_of
        cdef uint8_t* use = self.use
        cdef Py_ssize_t i, count = self.count
        memset(use, JOINED, count)
        for i in range(length):
            if 0 <= glyph_of[i] < count:
                use[glyph_of[i]] = SPELT
        for i in range(word_count):
            firsts[i] = min(glyph_of[words[i].first], count - 1)
            if firsts[i] >= 0:
                use[firsts[i]] = STARTS_WORD

    cdef int find_lines(self, Py_ssize_t kept) except -1 nogil:
        """Those after the first few."""
        cdef Py_ssize_t first = (<TextLine*> self.text_lines.items)[kept - 1].stop if kept else 0
        cdef TextLine* line
        self.text_lines.count = kept
        while first < self.count:
            if not self.is_used(first):
                first += 1
                continue
            line = <TextLine*> extend(&self.text_lines, 1, sizeof(TextLine))
            self.read_line(first, line)
            first = line.stop
        return 0

    def __dealloc__(self):
        free(self.text_lines.items)

    cdef int find_shortest_word(self, int font) except -1 with gil:
        self.shortest_words[font] = 2 if self.typeface(font).is_prose else LONG_WORD
        return self.shortest_words[font]

    cdef inline bint is_used(self, Py_ssize_t at) noexcept nogil:
        """Whether a glyph is level, visible and more than a space."""
        cdef const Glyph* glyph = &self.glyphs[at]
        if self.span_of[at] < 0 or glyph.angle or glyph.flags & (INVISIBLE | OCR | ANNOTATION | VERTICAL):
            return False
        if not (glyph.text_length and 0 <= glyph.font < self.font_count):
            return False
        return 0x20 < self.text[glyph.text_start] < 0x7F or glyph.text_length > 1 or (
            not is_space(self.text[glyph.text_start])
        )

    cdef inline Typeface typeface(self, int font):
        if self.fonts.typefaces[font] is None:
            self.fonts.typefaces[font] = <Typeface?> self.fonts.typeface_of(self.infos[font])
        return <Typeface> self.fonts.typefaces[font]

    def abridged(self, list rules not None):
        """With one atom for a run of prose, or for a whole line of a paragraph, which is far quicker."""
        cdef list atoms = [], waiting = []
        cdef TextLine line, above = TextLine(0, 0, 0, 0, False, False, False)
        cdef Py_ssize_t done = 0
        while done < self.text_lines.count:
            line, done = (<TextLine*> self.text_lines.items)[done], done + 1
            if is_only_prose(line, above, &self.glyphs[line.first], &self.glyphs[line.stop - 1], rules):
                atoms.append(prose_atom(self.glyphs, self.text, line.first, line.stop))
            else:
                self.add_atoms(line.first, line.stop, True, atoms, waiting)
            if self.has_new_italics:
                self.has_new_italics = False
                self.find_lines(done)
            above = line
        self.fit_to_ink(waiting)
        return atoms

    def in_full(self, list atoms not None):
        """An atom for each glyph of some neighbours, also where prose is part of a formula."""
        cdef Atom atom
        cdef list whole = [], waiting = []
        for atom in atoms:
            if atom.sign is PROSE:
                self.add_atoms(atom.first, min(atom.last + 1, self.count), False, whole, waiting)
            else:
                whole.append(atom)
        self.fit_to_ink(waiting)
        return whole

    cdef int read_line(self, Py_ssize_t first, TextLine* found) except -1 nogil:
        """The glyphs up to where the pen next moves by a line or more."""
        cdef const Glyph* start = &self.glyphs[first]
        cdef const Glyph* glyph
        cdef TextLine line = TextLine(first, first + 1, start.x, start.y, True, False, False)
        cdef LetterCounts tally = LetterCounts(0, 0, 0, LONG_WORD)
        cdef Py_ssize_t i, at, end = first
        cdef float pen = start.x, size = start.size, last_size = start.size, drop
        cdef int font = -1
        for i in range(first, self.count):
            if i < end or not self.is_used(i):
                continue
            glyph, drop = &self.glyphs[i], self.glyphs[i].y - start.y
            if i > first and not -3 * size < drop < LINE_STEP * size:
                line.is_flat &= glyph.x < start.x + 3 * size or not 0 < drop < 2 * size
                break
            if glyph.font != font or drop or glyph.size != size:
                font, tally.shortest = glyph.font, self.shortest_words[glyph.font]
                tally.shortest = tally.shortest or self.find_shortest_word(font)
                line.is_flat &= -0.5 * size < drop < 0.35 * size and 0.6 * size < glyph.size < 1.2 * size
                line.is_flat &= not glyph.size < 0.87 * last_size < 0.87 * 0.87 * size  # a script on a script
            line.is_flat &= pen - glyph.advance / 2 <= glyph.x < pen + WORD_GAP * size
            tally.letters *= self.use[i] != STARTS_WORD
            end = self.even_span_end(i)
            if end:  # its text is far less to read than its glyphs
                for at in range(self.spans[self.span_of[i]].start, self.spans[self.span_of[i]].end):
                    count_in(self.lines[at], &tally, &line)
                glyph = &self.glyphs[end - 1]
            else:
                count_in(self.text[glyph.text_start], &tally, &line)
            pen, last_size, line.stop = glyph.x + glyph.advance, glyph.size, max(i + 1, end)
        line.is_wordy = tally.count >= SHORTEST_LINE and tally.in_words > WORDY * tally.count
        found[0] = line
        return 0

    cdef inline Py_ssize_t even_span_end(self, Py_ssize_t first) noexcept nogil:
        """Where a long span that starts at a glyph ends, if it is set closely and ends in no equation number, or 0."""
        cdef const Span* span = &self.spans[self.span_of[first]]
        cdef Py_ssize_t length = span.end - span.start
        if length < SHORTEST_PROSE or self.glyph_of[span.start] != first or self.lines[span.end - 1] == ord(")"):
            return 0
        cdef Py_ssize_t last = self.glyph_of[span.end - 1]
        if not (first < last < min(first + length, self.count) and self.glyphs[last].y == self.glyphs[first].y):
            return 0
        return last + 1 if span.x1 - span.x0 < WIDEST_PROSE * span.size * length else 0

    cdef int add_atoms(self, Py_ssize_t first, Py_ssize_t stop, bint abridged, list atoms, list waiting) except -1:
        """Those that are still to be fitted to their ink are also added to `waiting`."""
        cdef const Glyph* glyph
        cdef Typeface typeface
        cdef Sign sign
        cdef Atom atom
        cdef Py_ssize_t i, end = first
        for i in range(first, stop):
            if i < end or not self.is_used(i):
                continue
            glyph = &self.glyphs[i]
            typeface = self.typeface(glyph.font)
            if abridged and typeface.is_prose and self.use[i] == STARTS_WORD and (end := self.prose_end(i, stop)):
                atoms.append(prose_atom(self.glyphs, self.text, i, end))
                continue
            if typeface.if_slanted is not None and self.is_lone_letter(i) and glyph.font not in self.fonts.judged:
                typeface = self.judge_slant(glyph.font)
            sign = typeface.sign(glyph, self.text)
            if self.use[i] != JOINED or sign.role in (ACCENT, BINARY, RELATION, PIECE, BRACE, OPENER, CLOSER):
                atom = atom_of(glyph, i, sign)
                atom.is_estimated, atom.is_doubtful = typeface.is_estimated, glyph.confidence < SURE
                atoms.append(atom)
                if glyph.flags & DRAWN:
                    atom.top, atom.bottom = bounded(glyph.top), bounded(glyph.bottom)
                    centre_on(atom, centre(atom))
                elif sign.stretches and not is_plain_bracket(glyph, self.text):
                    waiting.append(atom)
        return 0

    cdef bint is_lone_letter(self, Py_ssize_t at) noexcept:
        cdef const Glyph* glyph = &self.glyphs[at]
        return 0 < at < self.count - 1 and is_letter(glyph, self.text) and (
            self.glyphs[at - 1].font != glyph.font != self.glyphs[at + 1].font
        )

    cdef Typeface judge_slant(self, int font):
        cdef set codes = set()
        cdef Py_ssize_t i
        for i in range(self.count):
            if self.glyphs[i].font == font and len(codes) < SLANT_SAMPLE and is_letter(&self.glyphs[i], self.text):
                codes.add(self.glyphs[i].code)
        self.fonts.judged.add(font)
        if self.fonts.is_slanted(font, sorted(codes)):
            self.fonts.typefaces[font] = self.typeface(font).if_slanted
            self.shortest_words[font], self.has_new_italics = 0, True
        return self.typeface(font)

    cdef int fit_to_ink(self, list atoms) except -1:
        cdef Atom atom
        cdef const Glyph* glyph
        cdef dict unmeasured = {}
        cdef list inks = []
        for atom in atoms:
            glyph = &self.glyphs[atom.first]
            key = <uint64_t> glyph.font << 32 | glyph.code
            if (ink := self.fonts.inks.get(key)) is None:
                ink = self.fonts.inks[key] = InkBounds.__new__(InkBounds)
                unmeasured.setdefault(glyph.font, {})[glyph.code] = ink
            inks.append(ink)
        for font, new in unmeasured.items():
            self.fonts.measure(font, new)
        for atom, ink in zip(atoms, inks):
            if (<InkBounds> ink).measured:
                fit(atom, &self.glyphs[atom.first], ink)
        return 0

    cdef Py_ssize_t prose_end(self, Py_ssize_t first, Py_ssize_t stop) noexcept:
        """Where the run of words in one font that starts with a long word has its last long word end, or 0."""
        cdef const Glyph* start = &self.glyphs[first]
        cdef const Glyph* glyph
        cdef Py_ssize_t i, letters = 0, end = 0
        cdef float pen = start.x
        for i in range(first, stop):
            glyph = &self.glyphs[i]
            if not self.is_used(i):
                continue
            if glyph.font != start.font or not abs(glyph.y - start.y) < 0.05 * start.size:
                break
            if not -0.3 * start.size < glyph.x - pen < WORD_GAP * start.size:
                break
            pen = glyph.x + glyph.advance
            letters = (0 if self.use[i] == STARTS_WORD else letters) + 1 if is_letter(glyph, self.text) else 0
            if letters >= LONG_WORD:
                end = i + 1
            elif (not end and letters <= i - first) or is_sign(self.text[glyph.text_start]):
                break
        return end if end - first >= SHORTEST_PROSE else 0


cdef inline void count_in(uint32_t c, LetterCounts* tally, TextLine* line) noexcept nogil:
    """With no branch at the end of a word."""
    tally.count += c != 0x20
    tally.letters = tally.letters + 1 & -<Py_ssize_t> is_alphabetic(c)
    tally.in_words += tally.shortest * (tally.letters == tally.shortest) + (tally.letters > tally.shortest)
    if (c - ord("<") < 3U) | (c >= 0x2000) and not tally.letters:
        line.has_sign |= is_sign(c)
        line.is_flat &= not is_tall_sign(c)


cdef inline bint is_letter(const Glyph* glyph, const uint32_t* text) noexcept:
    return glyph.text_length and is_alphabetic(text[glyph.text_start])


cdef inline bint is_alphabetic(uint32_t c) noexcept nogil:
    """The vowel signs of India and Thailand count."""
    if c < 0xC0:
        return <uint32_t> ((c | 0x20) - 0x61) < 26
    return 0x900 <= c < 0xF00 or (c < 0x10000 and Py_UNICODE_ISALPHA(c))


cdef inline bint is_plain_bracket(const Glyph* glyph, const uint32_t* text) noexcept:
    """A font keeps its larger brackets under other codes than ASCII's."""
    return glyph.code == text[glyph.text_start] and glyph.code < ASCII and <Py_UCS4> glyph.code in "()[]/\\"


cdef inline bint is_sign(uint32_t c) noexcept nogil:
    return ord("<") <= c <= ord(">") or 0x2190 <= c < 0x2E80


cdef bint is_only_prose(TextLine line, TextLine above, const Glyph* first, const Glyph* last, list rules) noexcept:
    """Whether a line can be no displayed formula, and holds no stacked one."""
    cdef float size = first.size
    cdef bint follows = -2.5 < (line.x0 - above.x0) / size < 0.4 and 0 < (line.baseline - above.baseline) / size < 1.4
    if not (line.is_flat and line.stop - line.first >= SHORTEST_PROSE):
        return False
    if not ((above.is_wordy and follows) or (line.is_wordy and not line.has_sign)):
        return False
    return not has_rule_within(rules, line.x0, line.baseline - 1.2 * size, last.x, line.baseline + 0.7 * size)


cdef Atom prose_atom(const Glyph* glyphs, const uint32_t* text, Py_ssize_t first, Py_ssize_t stop):
    """Its text is only the start of the run, which tells a caption."""
    cdef Atom atom = atom_of(&glyphs[first], first, PROSE)
    cdef Py_UCS4[SHORTEST_PROSE] start
    cdef Py_ssize_t i, length = 0
    for i in range(first, first + SHORTEST_PROSE):
        if glyphs[i].text_length and 0x20 < text[glyphs[i].text_start] <= 0x10FFFF:
            start[length] = text[glyphs[i].text_start]
            length += 1
    atom.text = PyUnicode_FromKindAndData(PyUnicode_4BYTE_KIND, &start[0], length)
    atom.last, atom.count = stop - 1, stop - first
    atom.x1 = max(atom.x1, bounded(glyphs[stop - 1].x + glyphs[stop - 1].advance))
    atom.middle = (atom.x0 + atom.x1) / 2
    return atom


cdef str spelt(const Glyph* glyph, const uint32_t* text):
    return "".join([chr(min(text[glyph.text_start + i], 0x10FFFF)) for i in range(glyph.text_length)])


cdef inline Atom atom_of(const Glyph* glyph, int index, Sign sign):
    cdef Atom atom = Atom.__new__(Atom)
    cdef float size = max(<float> 0.01, bounded(glyph.size))
    respell(atom, sign)
    atom.kind, atom.size, atom.first, atom.last, atom.count = GLYPH, size, index, index, 1
    atom.x0, atom.baseline = bounded(glyph.x), bounded(glyph.y)
    atom.x1, atom.axis = atom.x0 + abs(bounded(glyph.advance)), atom.baseline - axis_height() * size
    atom.top, atom.bottom = atom.baseline - sign.height * size, atom.baseline + sign.depth * size
    atom.middle = (atom.x0 + atom.x1) / 2
    return atom


cdef void fit(Atom atom, const Glyph* glyph, InkBounds ink) noexcept:
    cdef float size = atom.size, width = atom.x1 - atom.x0, depth = ink.depth
    cdef int role = atom.role
    if glyph.flags & ACTUAL_TEXT:  # a browser gives all the pieces of a bracket one text, and this is the highest
        depth += max(bounded(glyph.bottom) - bounded(glyph.top) - size, <float> 0) / size
    atom.top, atom.bottom = atom.baseline - ink.height * size, atom.baseline + depth * size
    if role == ACCENT and width < (max(ink.left + ink.right, <float> 0) + STRETCHED) * size:
        atom.middle, width = atom.x0 + (ink.left + ink.right) / 2 * size, max(width, (ink.right - ink.left) * size)
        atom.x0, atom.x1 = atom.middle - width / 2, atom.middle + width / 2
        if ink.right - ink.left > WIDEST_HAT and atom.latex in ("hat", "tilde"):
            atom.latex = "wide" + atom.latex
    elif role == BINARY and ink.height + depth > TALLEST_BINARY and depth > DEEPEST_BINARY and atom.text not in "\\∖":
        atom.role = OPERATOR
    if atom.role in (OPERATOR, RADICAL, PIECE) or (
        role in (OPENER, CLOSER, BAR, SYMBOL, BINARY)
        and (ink.height + depth > TALLEST_PLAIN_SIGN or depth > DEEPEST_PLAIN_SIGN)
    ):
        centre_on(atom, centre(atom))
