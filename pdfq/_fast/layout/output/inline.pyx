"""Writes lines as inline Markdown: it gathers their words into runs of one style, and marks those up."""

cimport cython
from libc.stdint cimport uint32_t

from pdfq._fast.layout.characters cimport is_alphanumeric, is_decimal
from pdfq._fast.layout.memory cimport Memory
from pdfq._fast.layout.output.buffer cimport (
    TextBuffer, character_in, last_of, length_of, put, put_object, put_string, put_text, wrap
)
from pdfq._fast.layout.output.escaping cimport AFTER_BRACKET, AMONG_DOLLARS, IN_LINK, RUNS_ON, guard_start, put_escaped
from pdfq._fast.layout.output.hyphens cimport MENDED, SPACED, joint_of
from pdfq._fast.layout.output.plain_text cimport stretch_end
from pdfq._fast.layout.parts cimport (
    EMPHASIS, MATHS, MONOSPACE, STRONG, STRUCK, SUBSCRIPT, SUPERSCRIPT, UNREAD, Line, Lines, count_words, line_at
)
from pdfq._fast.layout.words cimport Word

cdef enum:
    MEANINGS = UNREAD | STRUCK | MATHS  # marked up whatever styles are asked for
    LINK = -1  # the outermost layer of markup; the others are named by their styles
    SHORTEST_WORD = 4


@cython.final
@cython.no_gc
cdef class InlineWriter:
    def __init__(self, Memory memory not None):
        self.plain, self.out, self.spare, self.memory = TextBuffer(), TextBuffer(), TextBuffer(), memory

    cdef int read(self, Lines lines, int styles, bint breaks, bint skip_marker) except -1 nogil:
        """Make the runs of some lines. Only `styles` are kept. With `breaks`, a line that does not wrap ends in one."""
        cdef Run* run = NULL
        cdef Line line
        cdef Word* word
        cdef Word* last
        cdef PyObject* link
        cdef Parting space = NOTHING
        cdef int style
        cdef bint whole
        cdef Py_ssize_t i, start, stop
        cdef Py_ssize_t most = count_words(lines)
        if most > self.room:
            self.runs, self.room = <Run*> self.memory.take(2 * most, sizeof(Run)), 2 * most
        self.plain.length = self.count = 0
        for i in range(lines.count):
            line, stop = line_at(lines, i), 0
            if run != NULL:
                space = part_lines(self, run, line_at(lines, i - 1), line, breaks)
            whole = not skip_marker and line.verbatim and line.uniform and keeps_style(line.first)
            while stop < line.word_count:
                start, stop, word = stop, stop + 1, line.words[stop]
                if word.spaced and space == NOTHING and start:
                    space = SPACE
                if skip_marker or not (word.length or word.style & UNREAD):
                    skip_marker = False
                    continue
                style = style_of(word, styles, run.style if run != NULL and space != HARD_BREAK else 0)
                link = word.link if styles or style & (UNREAD | MATHS) else NULL
                if run == NULL or not goes_on(run, style, link, space):
                    space, run = SPACE if run == NULL else space, &self.runs[self.count]
                    self.count += 1
                    run[0] = Run(self.plain.length, 0, style, space, link)
                elif space != NOTHING:
                    put(self.plain, " ")
                stop = line.word_count if whole else stretch_end(line, start) if keeps_style(word) else stop
                last = line.words[stop - 1]
                put_text(self.plain, word.text, last.text + last.length - word.text)
                run.stop, space = self.plain.length, NOTHING
        return 0

    cdef int write(self, bint as_block, bint may_go_on) except -1 nogil:
        """Add the runs to `out`. Text that `may_go_on` could meet another dollar sign on the next page."""
        cdef Py_ssize_t first = 0, stop, start
        cdef Run* run
        self.among_dollars = count_dollars(self) + may_go_on > 1
        for stop in range(1, self.count + 1):
            run = &self.runs[first]
            # A comment that starts a line makes the whole line HTML, so it gets one to itself.
            if stop == self.count or self.runs[stop].before == HARD_BREAK or (as_block and run.style & UNREAD):
                if first:
                    put_string(self.out, "\n\n" if (run.style | self.runs[first - 1].style) & UNREAD else "  \n")
                start = self.out.length
                if stop == first + 1 and not run.style and run.link == NULL:
                    put_run(self, run, NULL, False)
                else:
                    put_nested(self, first, stop, LINK)
                if as_block and not is_link(run):
                    guard_start(self.out, start)
                first = stop
        return 0


cdef inline bint keeps_style(const Word* word) noexcept nogil:
    """Punctuation takes no emphasis of its own."""
    return word.letters or word.digits or not word.style & (STRONG | EMPHASIS)


cdef inline int style_of(const Word* word, int styles, int before) noexcept nogil:
    cdef int style = word.style & (styles | MEANINGS)
    if style & MATHS:
        return MATHS
    if style & (SUPERSCRIPT | SUBSCRIPT):
        return style & ~EMPHASIS
    return style if keeps_style(word) or style & (UNREAD | MONOSPACE) else style & (~(STRONG | EMPHASIS) | before)


cdef inline bint are_same(PyObject* link, PyObject* other) noexcept nogil:
    if link == other or link == NULL or other == NULL or length_of(link) != length_of(other):
        return link == other
    cdef Py_ssize_t i
    for i in range(length_of(link)):
        if character_in(link, i) != character_in(other, i):
            return False
    return True


cdef inline bint goes_on(const Run* run, int style, PyObject* link, Parting space) noexcept nogil:
    if style != run.style or style & MATHS or (space == HARD_BREAK and not style & UNREAD):
        return False
    return are_same(link, run.link)


cdef Parting part_lines(InlineWriter writer, Run* run, Line above, Line below, bint breaks) noexcept nogil:
    if breaks and not above.wraps:
        return HARD_BREAK
    cdef int joint = joint_of(above, below)
    if joint == MENDED and run.stop > run.start and last_of(writer.plain) == above.last.final:
        run.stop = writer.plain.length = run.stop - 1
    return SPACE if joint == SPACED else NOTHING


cdef Py_ssize_t count_dollars(InlineWriter writer) noexcept nogil:
    cdef Py_ssize_t i, length = writer.plain.length
    cdef const uint32_t* text = writer.plain.text
    cdef unsigned int count = 0
    for i in range(writer.count):
        count += 2 * (writer.runs[i].style & MATHS != 0)
    for i in range(length):
        count += text[i] == 0x24
    return count


cdef inline bint is_link(const Run* run) noexcept nogil:
    return run.link != NULL and not run.style & (UNREAD | MATHS)


cdef inline Py_UCS4 edge_of(InlineWriter writer, const Run* run, bint last) noexcept nogil:
    return writer.plain.text[run.stop - 1 if last else run.start] if run.stop > run.start else 0


cdef bint fits_backticks(InlineWriter writer, const Run* run) noexcept nogil:
    cdef Py_ssize_t i
    for i in range(run.start, run.stop):
        if <Py_UCS4> writer.plain.text[i] in "`|]":
            return False
    return True


cdef int put_run(InlineWriter writer, const Run* run, const Run* previous, bint runs_on) except -1 nogil:
    """`previous` is the run that it touches, if any. Markup could start in one run and end in the next."""
    cdef Py_ssize_t start = writer.out.length
    if run.style & UNREAD:
        put_object(writer.out, run.link)
        return wrap(writer.out, start, "<!-- unread: ", " -->")
    if run.style & MATHS:
        put_object(writer.out, run.link)
        return wrap(writer.out, start, "$", "$")
    cdef int context = RUNS_ON * runs_on | AMONG_DOLLARS * writer.among_dollars | IN_LINK * is_link(run)
    if previous != NULL and edge_of(writer, previous, True) == "]":
        context |= AFTER_BRACKET
    if run.style & MONOSPACE and not (previous != NULL and previous.style & MONOSPACE) and fits_backticks(writer, run):
        put_text(writer.out, writer.plain.text + run.start, run.stop - run.start)
        wrap(writer.out, start, "`", "`")
    else:
        put_escaped(writer.out, writer.plain.text + run.start, run.stop - run.start, context, writer.spare)
    if run.style & SUPERSCRIPT:
        return wrap(writer.out, start, "<sup>", "</sup>")
    return wrap(writer.out, start, "<sub>", "</sub>") if run.style & SUBSCRIPT else 0


cdef bint takes_stars(InlineWriter writer, Py_ssize_t inside, Py_ssize_t outside) noexcept nogil:
    """Whether stars can mark emphasis between two runs. They cannot within a word, or next to other stars."""
    if not 0 <= outside < writer.count or writer.runs[max(inside, outside)].before != NOTHING:
        return True
    cdef Run* inner = &writer.runs[inside]
    cdef Run* outer = &writer.runs[outside]
    if (outer.style & ~inner.style) & (STRONG | EMPHASIS) or inner.style & ~(STRONG | EMPHASIS) or is_link(inner):
        return False
    if not is_alphanumeric(edge_of(writer, inner, outside > inside)):
        return False
    cdef Py_UCS4 beside = edge_of(writer, outer, outside < inside)
    return outer.style & (SUPERSCRIPT | SUBSCRIPT) or beside in ".,;:!?()[]'\"“”‘’-–—/"


cdef bint takes_tildes(InlineWriter writer, Py_ssize_t first, Py_ssize_t stop, Py_ssize_t start) noexcept nogil:
    """They cannot mark text that has punctuation at an end, and touches other text there."""
    cdef bint opens = writer.runs[first].before != NOTHING, closes = stop == writer.count or writer.runs[stop].before
    if writer.out.length == start:
        return opens and closes
    return (opens or is_alphanumeric(writer.out.text[start])) and (closes or is_alphanumeric(last_of(writer.out)))


cdef bint holds_word(InlineWriter writer, Py_ssize_t first, Py_ssize_t stop) noexcept nogil:
    """If not, italics are those of a formula's variables, and not worth the clutter of tags."""
    cdef Run* run
    cdef Py_UCS4 c
    cdef Py_ssize_t i, letters
    for run in writer.runs[first:stop]:
        letters = 0
        for i in range(run.start, run.stop):
            c = writer.plain.text[i]
            letters = letters + 1 if is_alphanumeric(c) and not is_decimal(c) else 0
            if letters == SHORTEST_WORD:
                return True
    return False


cdef int make_link(TextBuffer out, Py_ssize_t start, PyObject* address, bint follows_text) except -1 nogil:
    """Of what follows `start`, less any full stop or comma that is no part of the address."""
    cdef Py_ssize_t end = out.length
    if not (length_of(address) and character_in(address, length_of(address) - 1) == last_of(out)):
        while end > start and <Py_UCS4> out.text[end - 1] in ".,":
            end -= 1
    end = end if end > start else out.length
    out.insert(end, "]()")
    out.insert_object(end + 2, address)
    out.insert(start, "[")
    return out.insert(start - 1, "\\") if follows_text and out.text[start - 1] == ord("!") else 0  # or it is an image


cdef inline bint share(const Run* run, const Run* other, int layer) noexcept nogil:
    if layer != LINK:
        return not (run.style ^ other.style) & layer
    if (run.style | other.style) & UNREAD:
        return False
    return are_same(run.link if is_link(run) else NULL, other.link if is_link(other) else NULL)


cdef inline int inside_of(int layer) noexcept nogil:
    return STRUCK if layer == LINK else STRONG if layer == STRUCK else EMPHASIS if layer == STRONG else 0


cdef int put_nested(InlineWriter writer, Py_ssize_t first, Py_ssize_t stop, int layer) except -1 nogil:
    """Some runs of one line as Markdown: links outermost, then strikes, bold and italics."""
    cdef Py_ssize_t index, end = first, start
    cdef Run* run
    cdef bint runs_on
    cdef const char* marks
    while end < stop:
        run, index, end = &writer.runs[end], end, end + 1
        while layer and end < stop and share(run, &writer.runs[end], layer):
            end += 1
        if index > first and run.before != NOTHING:
            put(writer.out, " ")
        start = writer.out.length
        if not layer:
            runs_on = end < writer.count and writer.runs[end].before == NOTHING
            put_run(writer, run, run - 1 if run.before == NOTHING else NULL, runs_on)
            continue
        put_nested(writer, index, end, inside_of(layer))
        if layer == LINK:
            if is_link(run):
                make_link(writer.out, start, run.link, index > first and start > 0)
        elif not run.style & layer:
            continue
        elif layer == STRUCK and takes_tildes(writer, index, end, start):
            wrap(writer.out, start, "~~", "~~")
        elif layer == STRUCK:
            wrap(writer.out, start, "<del>", "</del>")
        elif takes_stars(writer, index, index - 1) and takes_stars(writer, end - 1, end):
            marks = "**" if layer == STRONG else "*"
            wrap(writer.out, start, marks, marks)
        elif layer == STRONG:
            wrap(writer.out, start, "<b>", "</b>")
        elif holds_word(writer, index, end):
            wrap(writer.out, start, "<i>", "</i>")
    return 0
