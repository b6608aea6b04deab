"""Writes blocks as plain text, line for line."""

from libc.math cimport rint

from pdfq._fast.layout.characters cimport is_decimal, is_letter
from pdfq._fast.layout.output.buffer cimport TextBuffer, last_of, put, put_string, put_text, wrap
from pdfq._fast.layout.output.hyphens cimport MENDED, SPACED, joint_of
from pdfq._fast.layout.parts cimport CODE, MATHS, STRUCK, SUBSCRIPT, SUPERSCRIPT, Entry, Line, LineBlock, line_at
from pdfq._fast.layout.words cimport Word, WordSet, comes_next

from pdfq.lexicon import RAISED_ENDINGS

cdef Py_ssize_t DEEPEST_INDENT = 200
cdef int MARKED = SUPERSCRIPT | SUBSCRIPT | STRUCK  # the styles that change what text means
cdef WordSet ENDINGS = WordSet(RAISED_ENDINGS, in_any_case=False)
cdef uint32_t[10] RAISED_DIGITS = [ord(digit) for digit in "⁰¹²³⁴⁵⁶⁷⁸⁹"]


cdef Py_UCS4 raised(Py_UCS4 c) noexcept nogil:
    if "0" <= c <= "9":
        return RAISED_DIGITS[<int> c - ord("0")]
    if c in "-−–":
        return "⁻"
    return "⁺" if c == "+" else "⁼" if c == "=" else "⁽" if c == "(" else "⁾" if c == ")" else c


cdef Py_UCS4 lowered(Py_UCS4 c) noexcept nogil:
    return <int> c - ord("0") + ord("₀") if "0" <= c <= "9" else <int> c


cdef int mark_superscript(TextBuffer out, Py_ssize_t start, bint touches) except -1 nogil:
    """Rewrite what follows `start`, so that 10⁶ never reads as 106."""
    cdef uint32_t* text = out.text + start
    cdef Py_ssize_t i, letters = 0, signs = 0, length = out.length - start, end = length
    while end and <Py_UCS4> text[end - 1] in ".,":
        end -= 1
    if not length or text[0] == ord("[") or ENDINGS.holds(text, end):
        return 0
    end = length
    while end and text[end - 1] == ord("."):
        end -= 1
    for i in range(end):
        letters, signs = letters + is_letter(text[i]), signs + (<Py_UCS4> text[i] in "/.")
    if not (letters or signs):
        for i in range(length):
            text[i] = raised(text[i])
        return 0
    if letters == length or (text[0] == ord("(") and last_of(out) == ")"):
        return out.insert(start, "^") if touches else 0
    return wrap(out, start, "^(", ")") if touches else 0


cdef int end_style(TextBuffer out, MarkedText* marked) except -1 nogil:
    """Rewrite the latest pieces if they are a script, and return their last character."""
    cdef Py_ssize_t i
    if not 0 <= marked.start < out.length:
        return 0
    if marked.style & SUPERSCRIPT:
        mark_superscript(out, marked.start, marked.touched != 0)
    elif marked.style & SUBSCRIPT and is_decimal(marked.touched) and is_decimal(out.text[marked.start]):
        # CO2 and x1 mean what they did, so only a subscript that would join a number is marked.
        for i in range(marked.start, out.length):
            out.text[i] = lowered(out.text[i])
    return <int> last_of(out)


cdef int put_piece(
    TextBuffer out, MarkedText* marked, bint spaced, const uint32_t* text, Py_ssize_t length, int style
) except -1 nogil:
    cdef Py_UCS4 last
    style &= MARKED
    if style == marked.style and marked.start >= 0:
        if spaced:
            put(out, " ")
        return put_text(out, text, length)
    last = <Py_UCS4> end_style(out, marked)
    if marked.style & ~style & STRUCK:
        put_string(out, "~~")
    if spaced:
        put(out, " ")
    if style & ~marked.style & STRUCK:
        put_string(out, "~~")
    marked[0] = MarkedText(out.length, style, 0 if spaced else last)
    return put_text(out, text, length)


cdef int end_pieces(TextBuffer out, MarkedText* marked) except -1 nogil:
    end_style(out, marked)
    return put_string(out, "~~") if marked.style & STRUCK else 0


cdef bint has_marks(Line line) noexcept nogil:
    cdef Word* word
    for word in line.words[:1 if line.uniform else line.word_count]:
        if word.style & MARKED:
            return True
    return False


cdef Py_ssize_t stretch_end(Line line, Py_ssize_t start) noexcept nogil:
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


cdef bint put_line(TextBuffer out, Line line, bint claimed) except -1 nogil:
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
            if word.claimed_length:
                put_piece(out, &marked, spaced and marked.start >= 0, word.claimed, word.claimed_length, 0)
                spaced = False
        elif length:
            put_piece(out, &marked, spaced and marked.start >= 0, word.text, length, 0 if claimed else word.style)
            spaced = False
    end_pieces(out, &marked)
    return marked.start >= 0


cdef int put_listing(TextBuffer out, LineBlock block, bint claimed) except -1 nogil:
    """Monospaced lines, with the spaces and blank lines that their positions show."""
    cdef Line line, above = NULL
    cdef Word* word
    cdef Word* longest = block.first_line.first
    cdef float leading = 1e9, end
    cdef Py_ssize_t spaces
    for line in block.lines.items[:block.lines.count]:
        for word in line.words[:line.word_count]:
            longest = word if word.length > longest.length else longest
        leading = leading if above == NULL else min(leading, max(line.baseline - above.baseline, line.size))
        above = line
    cdef float width = max((longest.x1 - longest.x0) / max(1, longest.length), 0.3 * longest.size)
    above = NULL
    for line in block.lines.items[:block.lines.count]:
        for _ in range(0 if above == NULL else max(1, <int> min(4, rint((line.baseline - above.baseline) / leading)))):
            put(out, "\n")
        above, end = line, block.x0
        for word in line.words[:line.word_count]:
            spaces, end = <Py_ssize_t> min(DEEPEST_INDENT, rint((word.x0 - end) / width)), word.x1
            for _ in range(spaces if word == line.first else max(1, spaces) * word.spaced):
                put(out, " ")
            if claimed and word.claimed != NULL:
                put_text(out, word.claimed, word.claimed_length)
            else:
                put_text(out, word.text, word.length)
    return 0


cdef int put_table(TextBuffer out, LineBlock table, bint claimed) except -1 nogil:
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
            if not put_line(out, line, claimed):
                continue
            if not claimed and i + 1 < entry.lines.count and line.ends_in_hyphen:
                joint = joint_of(line, line_at(entry.lines, i + 1))
            end = out.length = out.length - (joint == MENDED and last_of(out) == line.last.final)
            if joint == SPACED:
                put(out, " ")
    out.length = end
    return 0


cdef int put_block(TextBuffer out, LineBlock block, bint claimed) except -1 nogil:
    """A block's text, line for line. If `claimed`, every character is as the fonts claim it."""
    if block.kind == CODE:
        return put_listing(out, block, claimed)
    if block.entry_count:
        return put_table(out, block, claimed)
    cdef Py_ssize_t start = out.length
    cdef Line line
    for line in block.lines.items[:block.lines.count]:
        if put_line(out, line, claimed):
            put(out, "\n")
    out.length -= out.length > start
    return 0
