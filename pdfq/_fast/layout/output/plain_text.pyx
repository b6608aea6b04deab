# cython: boundscheck=True, nonecheck=True
"""Writes blocks as plain text, line for line."""

import numpy as np

from pdfq.lexicon import RAISED_ENDINGS

cimport cython
from cpython.unicode cimport PyUnicode_Substring
from libc.stdint cimport int32_t

from pdfq._fast.layout.parts cimport MATHS, STRUCK, SUBSCRIPT, SUPERSCRIPT, Entry, Line, LineBlock
from pdfq._fast.layout.words cimport Word, claim_of, comes_next, spelling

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


cdef str marked(list pieces):
    """Plain text from (space before, text, style) for each piece, with its scripts and struck words marked."""
    cdef list parts = []
    cdef Py_ssize_t first = 0, stop, count = len(pieces)
    cdef int style, before = 0
    cdef str space, text, touched = ""
    while first < count:
        space, text, style = pieces[first]
        style, stop = style & MARKED, first + 1
        while stop < count and pieces[stop][2] & MARKED == style:
            stop += 1
        text += "".join([piece[0] + piece[1] for piece in pieces[first + 1:stop]])
        touched = "" if space else touched
        text = raised(text, touched) if style & SUPERSCRIPT else lowered(text, touched) if style & SUBSCRIPT else text
        parts += ["~~" if before & ~style & STRUCK else "", space, "~~" if style & ~before & STRUCK else "", text]
        first, before, touched = stop, style, text[len(text) - 1:]
    return "".join(parts) + ("~~" if before & STRUCK else "")


cdef bint has_marks(Line line) except -1:
    cdef Word word
    if line.uniform:
        return line.first.style & MARKED != 0
    for word in line.words:
        if word.style & MARKED:
            return True
    return False


cdef Py_ssize_t stretch_end(list words, Py_ssize_t start) except -1:
    """The end of the words from `start` that have one style and link, and are one piece of the page's text."""
    cdef Word word, first = <Word> words[start], before = first
    cdef Py_ssize_t stop = start + 1
    while stop < len(words) and first.claimed is None and not first.style & MATHS:
        word = <Word> words[stop]
        if word.style != first.style or word.link is not first.link or word.claimed is not None:
            break
        if not comes_next(before, word):
            break
        before, stop = word, stop + 1
    return stop


cdef str stretch_text(list words, Py_ssize_t start, Py_ssize_t stop):
    cdef Word first = <Word> words[start], last = <Word> words[stop - 1]
    return PyUnicode_Substring(first.source, first.start, last.start + last.length)


cdef int spell(Line line, bint claimed, list parts) except -1:
    if line.verbatim and (claimed or not has_marks(line)):
        parts.append(line.as_text())
        return True
    cdef Word word
    cdef bint spaced = False
    cdef str text
    cdef list pieces = []
    cdef Py_ssize_t start = 0, stop
    cdef int styles = 0
    while start < len(line.words):
        word, stop = <Word> line.words[start], stretch_end(line.words, start)
        text = word.claimed if claimed and word.claimed is not None else stretch_text(line.words, start, stop)
        spaced |= word.spaced
        if text:
            pieces.append((" " if pieces and spaced else "", text, word.style))
            spaced, styles = False, styles | word.style
        start = stop
    if styles & MARKED and not claimed:
        parts.append(marked(pieces))
    elif pieces:
        parts.append("".join([piece[0] + piece[1] for piece in pieces]))
    return len(pieces) > 0


def listing_of(LineBlock block not None, bint claimed):
    """Monospaced lines, with the spaces and blank lines that their positions show."""
    cdef Line line, above = None
    cdef Word word, longest = (<Line> block.lines[0]).first
    cdef float leading = 1e9, end
    for line in block.lines:
        for word in line.words:
            longest = word if word.length > longest.length else longest
        leading = leading if above is None else min(leading, max(line.baseline - above.baseline, line.size))
        above = line
    cdef float width = max((longest.x1 - longest.x0) / max(1, longest.length), 0.3 * longest.size)
    cdef list parts = []
    above = None
    for line in block.lines:
        if above is not None:
            parts.append("\n" * max(1, min(4, round((line.baseline - above.baseline) / leading))))
        above, end = line, block.x0
        for word in line.words:
            spaces = min(DEEPEST_INDENT, round((word.x0 - end) / width))
            parts.append(" " * (spaces if word is line.words[0] else max(1, spaces) * word.spaced))
            parts.append(claim_of(word) if claimed else spelling(word))
            end = word.x1
    return "".join(parts)


def text_of(LineBlock block not None, bint claimed):
    """A block's text, line for line. A table has a line for each row, with two spaces between its cells."""
    cdef list parts = []
    cdef Line line
    cdef Entry entry
    cdef int row = 0
    for line in [] if block.entries else block.lines:
        if spell(line, claimed, parts):
            parts.append("\n")
    for entry in block.entries:
        if parts:
            parts[len(parts) - 1] = "  " if entry.row == row else "\n"
        row = entry.row
        for line in entry.lines:
            if spell(line, claimed, parts):
                parts.append(" ")
    if parts:
        parts.pop()
    return "".join(parts)


@cython.final
cdef class SpanOrder:
    cdef int32_t[::1] order
    cdef unsigned char[::1] seen
    cdef Py_ssize_t count
    cdef bint changed  # whether the text differs from what was claimed

    cdef inline int add_span(self, int span) except -1:
        if span >= 0 and not self.seen[span]:
            self.order[self.count], self.seen[span] = span, True
            self.count += 1
        return 0

    cdef int add_lines(self, list lines) except -1:
        cdef Line line
        cdef Word word
        cdef int span
        for line in lines:
            self.changed |= has_marks(line)
            if line.verbatim:
                for span in range(line.first.span, line.last.span + 1):
                    self.add_span(span)
                continue
            for word in line.words:
                self.changed |= word.claimed is not None
                self.add_span(word.span)
        return 0


def spans_of(list blocks not None, Py_ssize_t span_count):
    """The spans of the blocks' words, each once and in order, and whether their text differs from what was claimed."""
    cdef SpanOrder spans = SpanOrder.__new__(SpanOrder)
    spans.order = order = np.empty(span_count, np.int32)
    spans.seen = bytearray(span_count)
    cdef LineBlock block
    cdef Entry entry
    for block in blocks:
        for entry in block.entries:
            spans.add_lines(entry.lines)
        spans.add_lines(block.lines)
    return order[:spans.count], spans.changed
