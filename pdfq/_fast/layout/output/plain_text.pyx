# cython: boundscheck=True, nonecheck=True
"""Writes blocks as plain text, line for line."""

from libc.math cimport rint

from pdfq._fast.layout.output.buffer cimport last_of, put, put_string, put_text, take
from pdfq._fast.layout.output.hyphens cimport MENDED, SPACED
from pdfq._fast.layout.parts cimport CODE, MATHS, STRUCK, SUBSCRIPT, SUPERSCRIPT, Entry, line_at
from pdfq._fast.layout.words cimport Word, comes_next

from pdfq.lexicon import RAISED_ENDINGS

cdef Py_ssize_t DEEPEST_INDENT = 200
cdef int MARKED = SUPERSCRIPT | SUBSCRIPT | STRUCK  # the styles that change what text means
cdef dict RAISED = str.maketrans("0123456789+-−–=()", "⁰¹²³⁴⁵⁶⁷⁸⁹⁺⁻⁻⁻⁼⁽⁾")
cdef dict LOWERED = str.maketrans("0123456789", "₀₁₂₃₄₅₆₇₈₉")


cdef str raised(str text, str before):
    """A superscript, so that 10⁶ never reads as 106. `before` is the character that it touches, if any."""
    if text.startswith("[") or text.rstrip(".,") in RAISED_ENDINGS:
        return text
    if not any([c.isalpha() or c in "/." for c in text.rstrip(".")]):
        return text.translate(RAISED)
    if not before:
        return text
    return f"^{text}" if text.isalpha() or (text.startswith("(") and text.endswith(")")) else f"^({text})"


cdef str lowered(str text, str before):
    """A subscript. CO2 and x1 mean what they did, so only one that would join a number is marked."""
    return text.translate(LOWERED) if before.isdecimal() and text[:1].isdecimal() else text


cdef Py_UCS4 end_style(TextBuffer out, MarkedText* marked) except? 0:
    """Rewrite the latest pieces if they are a script, and return their last character."""
    cdef str text, touched
    if marked.style & (SUPERSCRIPT | SUBSCRIPT):
        text, touched = take(out, marked.start), <str> marked.touched if marked.touched else ""
        put_string(out, raised(text, touched) if marked.style & SUPERSCRIPT else lowered(text, touched))
    return last_of(out) if 0 <= marked.start < out.length else 0


cdef int put_piece(
    TextBuffer out, MarkedText* marked, bint spaced, const uint32_t* text, Py_ssize_t length, int style
) except -1:
    cdef Py_UCS4 last
    style &= MARKED
    if style == marked.style and marked.start >= 0:
        if spaced:
            put(out, " ")
        return put_text(out, text, length)
    last = end_style(out, marked)
    if marked.style & ~style & STRUCK:
        put_string(out, "~~")
    if spaced:
        put(out, " ")
    if style & ~marked.style & STRUCK:
        put_string(out, "~~")
    marked[0] = MarkedText(out.length, style, 0 if spaced else last)
    return put_text(out, text, length)


cdef int end_pieces(TextBuffer out, MarkedText* marked) except -1:
    end_style(out, marked)
    return put_string(out, "~~") if marked.style & STRUCK else 0


cdef bint has_marks(Line line) noexcept:
    cdef Word* word
    for word in line.words[:1 if line.uniform else line.word_count]:
        if word.style & MARKED:
            return True
    return False


cdef Py_ssize_t stretch_end(Line line, Py_ssize_t start) noexcept:
    """The end of the words from `start` that have one style and link, and are one piece of the page's text."""
    cdef Word* first = line.words[start]
    cdef Word* word
    cdef Py_ssize_t stop = start + 1
    while stop < line.word_count and first.claimed == NULL and not first.style & MATHS:
        word = line.words[stop]
        if word.style != first.style or word.link != first.link or word.claimed != NULL:
            break
        if not comes_next(line.words[stop - 1], word):
            break
        stop += 1
    return stop


cdef bint put_line(TextBuffer out, Line line, bint claimed) except -1:
    """False if it has no text."""
    if line.verbatim and (claimed or not has_marks(line)):
        put_text(out, line.first.text, line.last.text + line.last.length - line.first.text)
        return True
    cdef MarkedText marked = MarkedText(-1, 0, 0)
    cdef Word* word
    cdef bint spaced = False
    cdef Py_ssize_t length, stop = 0
    while stop < line.word_count:
        word, stop = line.words[stop], stretch_end(line, stop)
        length, spaced = line.words[stop - 1].text + line.words[stop - 1].length - word.text, spaced or word.spaced
        if claimed and word.claimed != NULL:
            if len(<str> word.claimed):
                put_piece(out, &marked, spaced and marked.start >= 0, word.text, 0, 0)
                put_string(out, <str> word.claimed)
                spaced = False
        elif length:
            put_piece(out, &marked, spaced and marked.start >= 0, word.text, length, 0 if claimed else word.style)
            spaced = False
    end_pieces(out, &marked)
    return marked.start >= 0


cdef int put_listing(TextBuffer out, LineBlock block, bint claimed) except -1:
    """Monospaced lines, with the spaces and blank lines that their positions show."""
    cdef Line line, above = None
    cdef Word* word
    cdef Word* longest = block.first_line().first
    cdef float leading = 1e9, end
    cdef Py_ssize_t spaces
    for line in block.lines:
        for word in line.words[:line.word_count]:
            longest = word if word.length > longest.length else longest
        leading = leading if above is None else min(leading, max(line.baseline - above.baseline, line.size))
        above = line
    cdef float width = max((longest.x1 - longest.x0) / max(1, longest.length), 0.3 * longest.size)
    above = None
    for line in block.lines:
        for _ in range(0 if above is None else max(1, <int> min(4, rint((line.baseline - above.baseline) / leading)))):
            put(out, "\n")
        above, end = line, block.x0
        for word in line.words[:line.word_count]:
            spaces, end = <Py_ssize_t> min(DEEPEST_INDENT, rint((word.x0 - end) / width)), word.x1
            for _ in range(spaces if word == line.first else max(1, spaces) * word.spaced):
                put(out, " ")
            if claimed and word.claimed != NULL:
                put_string(out, <str> word.claimed)
            else:
                put_text(out, word.text, word.length)
    return 0


cdef int put_table(TextBuffer out, LineBlock table, Hyphens hyphens) except -1:
    """A line for each row, with two spaces between its cells. A word that is broken within a cell is made whole."""
    cdef Entry* entry
    cdef Line line
    cdef Py_ssize_t i, start = out.length, end = start
    cdef int joint
    for entry in table.entries[:table.entry_count]:
        if out.length > start:
            out.length = end
            put_string(out, "  " if entry.row == (entry - 1).row else "\n")
        for i in range(entry.lines.count):
            line, joint = line_at(entry.lines, i), SPACED
            if not put_line(out, line, hyphens is None):
                continue
            if hyphens is not None and i + 1 < entry.lines.count and ends_in_hyphen(line):
                joint = hyphens.joint(line, line_at(entry.lines, i + 1))
            end = out.length = out.length - (joint == MENDED and last_of(out) == line.last.final)
            if joint == SPACED:
                put(out, " ")
    out.length = end
    return 0


cdef int put_block(TextBuffer out, LineBlock block, Hyphens hyphens) except -1:
    """A block's text, line for line. Without `hyphens`, every character is as the fonts claim it."""
    cdef bint claimed = hyphens is None
    if block.kind == CODE:
        return put_listing(out, block, claimed)
    if block.entry_count:
        return put_table(out, block, hyphens)
    cdef Py_ssize_t start = out.length
    for line in block.lines:
        if put_line(out, line, claimed):
            put(out, "\n")
    out.length -= out.length > start
    return 0


def claimed_text_of(list flows not None):
    """The text of a page's blocks, with every character as the fonts claim it."""
    cdef TextBuffer out = TextBuffer()
    cdef Py_ssize_t start
    for _, blocks in flows:
        for block in blocks:
            start = out.length
            put_block(out, <LineBlock?> block, None)
            if out.length > start:
                put_string(out, "\n\n")
    out.length = max(0, out.length - 2)
    return take(out, 0)
