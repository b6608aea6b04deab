# cython: boundscheck=True, nonecheck=True
"""Writes blocks as plain text, line for line."""

import numpy as np

cimport cython
from libc.stdint cimport int32_t

from pdfq._fast.layout.parts cimport LineBlock, Entry, Line
from pdfq._fast.layout.words cimport Word, claim_of, spelling

cdef Py_ssize_t DEEPEST_INDENT = 200


cdef int spell(Line line, bint claimed, list parts) except -1:
    cdef Word word
    cdef bint started = False, spaced = False
    cdef str text
    if line.verbatim:
        parts.append(line.as_text())
        return True
    for word in line.words:
        text, spaced = claim_of(word) if claimed else spelling(word), spaced or word.spaced
        if text:
            if started and spaced:
                parts.append(" ")
            parts.append(text)
            started, spaced = True, False
    return started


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
    cdef bint changed  # whether any word differs from what it claimed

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
            if line.verbatim:
                for span in range(line.first.span, line.last.span + 1):
                    self.add_span(span)
                continue
            for word in line.words:
                self.changed |= word.claimed is not None
                self.add_span(word.span)
        return 0


def spans_of(list blocks not None, Py_ssize_t span_count):
    """The spans of the blocks' words, each once and in order, and whether any word differs from what it claimed."""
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
