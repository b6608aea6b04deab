# cython: boundscheck=True, nonecheck=True
"""Writes blocks as plain text, line for line."""

from pdfq._fast.layout.parts cimport Block, Entry, Line, Word

cdef Py_ssize_t DEEPEST_INDENT = 200


cdef int spell(Line line, bint claimed, list parts) except -1:
    cdef Word word
    cdef bint started = False, spaced = False
    cdef str text
    if line.spelt is not None:
        parts.append(line.spelt)
        return True
    for word in line.words:
        text, spaced = word.claimed if claimed else word.text, spaced or word.spaced
        if text:
            if started and spaced:
                parts.append(" ")
            parts.append(text)
            started, spaced = True, False
    return started


def listing_of(Block block not None, bint claimed):
    """Monospaced lines, with the spaces and blank lines that their positions show."""
    cdef Line line, above = None
    cdef Word word, longest = (<Line> block.lines[0]).first()
    cdef float leading = 1e9, end
    for line in block.lines:
        for word in line.words:
            longest = word if len(word.text) > len(longest.text) else longest
        leading = leading if above is None else min(leading, max(line.baseline - above.baseline, line.size))
        above = line
    cdef float width = max((longest.x1 - longest.x0) / max(1, len(longest.text)), 0.3 * longest.size)
    cdef list parts = []
    above = None
    for line in block.lines:
        if above is not None:
            parts.append("\n" * max(1, min(4, round((line.baseline - above.baseline) / leading))))
        above, end = line, block.x0
        for word in line.words:
            spaces = min(DEEPEST_INDENT, round((word.x0 - end) / width))
            parts.append(" " * (spaces if word is line.words[0] else max(1, spaces) * word.spaced))
            parts.append(word.claimed if claimed else word.text)
            end = word.x1
    return "".join(parts)


def text_of(Block block not None, bint claimed):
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


def spans_of(list blocks not None):
    """The spans of the blocks' words, each once and in order, and whether any word differs from what it claimed."""
    cdef dict spans = {}
    cdef Block block
    cdef Entry entry
    cdef Line line
    cdef Word word
    cdef int last = -1
    cdef bint cleaned = False
    for block in blocks:
        in_cells = [line for entry in block.entries for line in entry.lines]
        for line in in_cells + block.lines:
            for word in line.words:
                cleaned |= word.text is not word.claimed
                if word.span != last and word.span >= 0:
                    spans[word.span], last = None, word.span
    return list(spans), cleaned
