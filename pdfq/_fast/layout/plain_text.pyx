# cython: boundscheck=True, nonecheck=True
"""Writes blocks as plain text, line for line."""

import numpy as np

from libc.stdint cimport int32_t

from pdfq._fast.layout.parts cimport Block, Entry, Line
from pdfq._fast.layout.words cimport Word, claim_of, spelling

cdef Py_ssize_t DEEPEST_INDENT = 200


cdef int spell(Line line, bint claimed, list parts) except -1:
    cdef Word word
    cdef bint started = False, spaced = False
    cdef str text
    if line.verbatim:
        parts.append(line.spelling())
        return True
    for word in line.words:
        text, spaced = claim_of(word) if claimed else spelling(word), spaced or word.spaced
        if text:
            if started and spaced:
                parts.append(" ")
            parts.append(text)
            started, spaced = True, False
    return started


def listing_of(Block block not None, bint claimed):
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


cdef bint note_spans(list lines, int32_t[::1] places, Py_ssize_t* count) except -1:
    """Give the next places to the spans that have none. Returns whether any word differs from what it claimed."""
    cdef Line line
    cdef Word word
    cdef int span
    cdef bint changed = False
    for line in lines:
        if line.verbatim:
            for span in range(line.first.span, line.last.span + 1):
                note_span(span, places, count)
            continue
        for word in line.words:
            changed |= word.claimed is not None
            note_span(word.span, places, count)
    return changed


cdef inline int note_span(int span, int32_t[::1] places, Py_ssize_t* count) except -1:
    if span >= 0 and not places[span]:
        count[0] += 1
        places[span] = count[0]
    return 0


def spans_of(list blocks not None, Py_ssize_t span_count):
    """The spans of the blocks' words, each once and in order, and whether any word differs from what it claimed."""
    places = np.zeros(span_count, np.int32)
    cdef int32_t[::1] view = places
    cdef Py_ssize_t count = 0
    cdef Block block
    cdef Entry entry
    cdef bint changed = False
    for block in blocks:
        for entry in block.entries:
            changed |= note_spans(entry.lines, view, &count)
        changed |= note_spans(block.lines, view, &count)
    return places.argsort()[span_count - count:].astype(np.int32), changed
