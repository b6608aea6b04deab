# cython: boundscheck=True
"""Writes a pipe table's rows as HTML, which unlike a pipe table has cells that span.

The page's own stars, backticks and tags are escaped in pdfq's Markdown, so any that is left is markup.
"""

import re

from cpython.object cimport PyObject

from pdfq._fast.layout.characters cimport is_white
from pdfq._fast.layout.output.buffer cimport TextBuffer, put, put_object, put_string, string_in

cdef object KEPT = re.compile(r"&lt;|</?(?:b|i|del|sup|sub)>|<!-- unread: \w+ -->").match


cdef inline Py_UCS4 at(str text, Py_ssize_t i, Py_ssize_t stop) except? 0:
    return text[i] if i < stop else 0


cdef inline int put_str(TextBuffer out, str text) except -1:
    return put_object(out, <PyObject*> text)


cdef int put_escaped(TextBuffer out, str text, Py_ssize_t start, Py_ssize_t stop, bint in_quotes=False) except -1:
    cdef Py_UCS4 c
    cdef Py_ssize_t i
    for i in range(start, stop):
        c = text[i]
        if c in "&<>":
            put_string(out, "&amp;" if c == "&" else "&lt;" if c == "<" else "&gt;")
        elif in_quotes and c in "\"'":
            put_string(out, "&quot;" if c == '"' else "&#x27;")
        else:
            put(out, c)
    return 0


cdef Py_ssize_t closing_of(str text, Py_ssize_t i, Py_ssize_t stop) except -1:
    """Where the bracket or the dollar sign at `i` is closed, or 0."""
    cdef bint is_bracket = text[i] == "["
    cdef Py_ssize_t start = i
    cdef Py_UCS4 c
    while i + 1 < stop:
        i += 1
        c = text[i]
        if c in "[]" if is_bracket else c in "$`\t\n":
            return i if (c == "]" if is_bracket else c == "$" and i > start + 1) else 0
        i += c == "\\"
    return 0


cdef Py_ssize_t address_end(str text, Py_ssize_t i, Py_ssize_t stop) except -1:
    """Where the address that follows the closing bracket at `i` is closed, or 0."""
    if at(text, i + 1, stop) != "(":
        return 0
    for i in range(i + 2, stop):
        if text[i] == ")" or is_white(text[i]):
            return i if text[i] == ")" else 0
    return 0


cdef int put_tags(TextBuffer out, tuple tags, list open_tags) except -1:
    """Close those that are open, the innermost first, and open the others."""
    cdef list closed = [tag for tag in reversed(open_tags) if tag in tags]
    for tag in closed:
        open_tags.remove(tag)
        put_str(out, f"</{tag}>")
    for tag in tags:
        if tag not in closed:
            open_tags.append(tag)
            put_str(out, f"<{tag}>")
    return 0


cdef int put_html(TextBuffer out, str text, Py_ssize_t i, Py_ssize_t stop) except -1:
    cdef list open_tags = []
    cdef Py_UCS4 c
    cdef Py_ssize_t end, middle
    while i < stop:
        c, end = text[i], i + 1
        if c == "\\" and end < stop:
            end = i + 2
            put_escaped(out, text, i + 1, end)
        elif c == "`" and (middle := text.find("`", end, stop)) > 0:
            put_string(out, "<code>")
            put_escaped(out, text, end, middle)
            put_string(out, "</code>")
            end = middle + 1
        elif c == "[" and (middle := closing_of(text, i, stop)) and address_end(text, middle, stop):
            end = address_end(text, middle, stop) + 1
            put_string(out, '<a href="')
            put_escaped(out, text, middle + 2, end - 1, True)
            put_string(out, '">')
            put_html(out, text, i + 1, middle)
            put_string(out, "</a>")
        elif c == "*":
            while end < i + 3 and at(text, end, stop) == "*":
                end += 1
            put_tags(out, ("i",) if end == i + 1 else ("b",) if end == i + 2 else ("b", "i"), open_tags)
        elif c == "~" and at(text, end, stop) == "~":
            end += 1
            put_tags(out, ("del",), open_tags)
        elif c in "&<" and (kept := KEPT(text, i, stop)) is not None:
            end = kept.end()
            put_str(out, kept[0])
        elif c not in "$&<>":
            put(out, c)
        else:
            end = max(end, closing_of(text, i, stop) + 1) if c == "$" else end
            put_escaped(out, text, i, end)
        i = end
    return 0


def inline_html(str markdown not None):
    cdef TextBuffer out = TextBuffer()
    put_html(out, markdown, 0, len(markdown))
    return string_in(out, 0, out.length)


def html_rows(list pipe_rows not None, list spans not None, Py_ssize_t header_rows):
    """A line for each row of a pipe table. Each cell that spans is its row, its column, and how many of each it has."""
    cdef Py_ssize_t row, column, rows, columns
    cdef dict attributes = {}, own  # by row and column; None for a place that another cell covers
    for row, column, rows, columns in spans:
        for covered in range(row, row + rows):
            attributes.setdefault(covered, {}).update(dict.fromkeys(range(column, column + columns)))
        attributes[row][column] = f' rowspan="{rows}"' * (rows > 1) + f' colspan="{columns}"' * (columns > 1)
    cdef str line, text, cells = "\n".join([line[2:len(line) - 2] for line in pipe_rows])
    cdef list lines = []
    cdef TextBuffer out = TextBuffer()
    for row, line in enumerate(inline_html(cells.replace(" | ", "\t")).split("\n")):
        own, out.length = attributes.get(row, {}), 0
        put_string(out, "<tr>")
        for column, text in enumerate(line.split("\t")):
            if (spanning := own.get(column, "") if own else "") is not None:
                # Spaces keep the cells apart for those who only strip the tags.
                put_string(out, "<" if out.length == len("<tr>") else " <")
                put_string(out, "th" if row < header_rows else "td")
                put_str(out, spanning)
                put(out, ">")
                put_str(out, text)
                put_string(out, "</th>" if row < header_rows else "</td>")
        put_string(out, "</tr>")
        lines.append(string_in(out, 0, out.length))
    return lines
