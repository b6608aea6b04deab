# cython: boundscheck=True, nonecheck=True
"""Writes a page's blocks as Markdown."""

import re

cimport cython

from pdfq._fast.layout.output.inline cimport InlineWriter
from pdfq._fast.layout.output.written cimport WrittenBlock
from pdfq._fast.layout.parts cimport (
    CODE, FIGURE, HEADING, ITEM, PARAGRAPH, SUBSCRIPT, SUPERSCRIPT, UNREAD, Line, LineBlock, drawn_bullet
)
from pdfq._fast.layout.words cimport Word, sole, spelling

FIGURE_MARK = "<!-- figure -->"

cdef double LIST_INDENT = 0.6  # ems by which an item must stand further in than another to be nested in it
cdef Py_ssize_t DEEPEST_LIST = 8
cdef object BACKTICKS = re.compile("`+").findall


@cython.final
@cython.no_gc
cdef class OpenItem:
    cdef double x0, text_x0
    cdef str indent  # what its own further lines start with
    cdef int number  # or -1
    cdef Py_UCS4 delimiter


cdef inline bint starts_with_marker(LineBlock block) noexcept nogil:
    cdef const Word* first = block.first_line.first
    return block.marker == first or (block.marker == drawn_bullet() and sole(first) == block.marker.initial)


cdef int put_inline(InlineWriter runs, LineBlock block, int styles) except -1 nogil:
    """The Markdown of a paragraph, or a heading, or a list item less its marker."""
    cdef bint is_heading = block.kind == HEADING
    cdef Py_ssize_t start = runs.out.length
    styles = SUPERSCRIPT | SUBSCRIPT if is_heading else styles
    runs.read(block.lines, styles, not is_heading, not is_heading and starts_with_marker(block))
    runs.write(not is_heading, block.lines.count > 1 and not block.last_line.ends_sentence)
    if runs.out.length > start or is_heading or block.marker == NULL:
        return 0
    block.kind, block.marker = PARAGRAPH, NULL  # the marker is all that it has
    return put_inline(runs, block, styles)


cdef inline OpenItem innermost(list items):
    return items[len(items) - 1] if items else None


@cython.final
cdef class MarkdownWriter:
    """Takes a page's blocks in reading order, and keeps track of the lists that they are in."""

    def __init__(self):
        self.items, self.last = [], ""

    cdef int write(self, LineBlock block, str text, WrittenBlock written) except -1:
        """Give `written`, which has its text, its Markdown, its separator and its level. `text` is `put_inline`'s."""
        if block.kind == HEADING:
            written.level = block.level
            text = text.removesuffix("#") + "\\#" if text.endswith("#") else text
            return self.write_verbatim(f"{'#' * block.level} {text}", written)
        if block.kind in (CODE, FIGURE):
            return self.write_verbatim(fenced(written.text) if block.kind == CODE else mark_of(written.text), written)
        is_marked_gap = block.style & UNREAD and self.last.endswith(text)
        is_dotted_rule = not block.style & UNREAD and text == "..." and bool(self.last) and block.length > len(text)
        if not text or is_marked_gap or is_dotted_rule:
            return 0
        self.last = text
        if block.kind == ITEM:
            return self.write_item(block, text, written)
        return self.write_paragraph(block, text, written)

    cdef int write_verbatim(self, str markdown, WrittenBlock written) except -1:
        """Markdown that belongs to no list."""
        del self.items[:]
        self.last, written.separator, written.markdown = markdown or self.last, "\n\n", markdown
        return 0

    cdef int write_paragraph(self, LineBlock block, str text, WrittenBlock written) except -1:
        """One that lines up with the text of a list item is part of that item."""
        while self.items and abs(block.x0 - innermost(self.items).text_x0) > LIST_INDENT * block.size / 2:
            self.items.pop()
        written.separator, written.markdown = "\n\n", text
        if self.items:
            indent = innermost(self.items).indent
            written.separator, written.markdown = "\n\n" + indent, text.replace("\n", "\n" + indent)
        return 0

    cdef int write_item(self, LineBlock block, str text, WrittenBlock written) except -1:
        cdef bint in_list = len(self.items) > 0
        cdef OpenItem sibling = None, item = OpenItem.__new__(OpenItem)
        cdef Line line = block.first_line
        cdef double slack = LIST_INDENT * block.size
        # An item far to the right is at the top of the next column.
        while self.items and not (
            slack < line.x0 - innermost(self.items).x0 < 16 * slack and len(self.items) < DEEPEST_LIST
        ):
            sibling = self.items.pop()
        cdef str indent = innermost(self.items).indent if self.items else ""
        cdef str own = "" if block.marker == NULL else spelling(block.marker)
        set_number(item, own, sibling)
        if item.number < 0 and (len(own) != 1 or own.isdigit()):
            text = f"{own} {text}"
        cdef str marker = "- " if item.number < 0 else f"{item.number}{item.delimiter} "
        item.x0, item.indent = line.x0, indent + " " * len(marker)
        item.text_x0 = line.words[1].x0 if line.word_count > 1 and starts_with_marker(block) else line.x0
        self.items.append(item)
        # Only a list that starts at 1 may follow text without a blank line.
        is_tight = in_list and (item.number in (-1, 1) or (sibling is not None and sibling.delimiter == item.delimiter))
        written.separator, written.level = ("\n" if is_tight else "\n\n") + indent, len(self.items)
        written.markdown = marker + text.replace("\n", "\n" + item.indent)
        return 0


cdef int set_number(OpenItem item, str marker, OpenItem sibling) except -1:
    """And the mark after it. Markdown renumbers a list, so a jump starts another, by its mark."""
    cdef str digits = marker[:len(marker) - 1]
    item.number, item.delimiter = -1, "-"
    if marker.endswith((".", ")")) and digits.isascii() and digits.isdigit():
        item.number, item.delimiter = int(digits), marker[len(digits)]
        if sibling is not None and sibling.number >= 0:
            goes_on = item.number == sibling.number + 1
            item.delimiter = sibling.delimiter if goes_on else "." if sibling.delimiter == ")" else ")"
    return 0


cdef str mark_of(str labels):
    """A comment, so that a chart's labels can be searched, but are not shown as if they were prose."""
    if not labels:
        return FIGURE_MARK
    labels = " ".join(labels.split()).replace("&", "&amp;").replace("<", "&lt;").replace(">", "&gt;")
    return f"<!-- figure: {labels} -->"


cpdef str fenced(str code):
    fence = "`" * max([3] + [len(run) + 1 for run in BACKTICKS(code)])
    return f"{fence}\n{code}\n{fence}" if code.strip() else ""
