"""Writes a PDF's own characters so that they can never be Markdown."""

import re

from pdfq._fast.layout.characters cimport is_alphanumeric
from pdfq._fast.layout.output.buffer cimport put, put_string, put_text, take
from pdfq._fast.layout.words cimport string_of

cdef object LEADER = re.compile(r" ?(?:(?:[.·․] ?){4,}|(?:[…‥] ?){2,}[. ]*)").sub
cdef object BLOCK_START = re.compile(
    r"[#>]|[-+](?= |$)|[-=:][-=: ]*$|[0-9]{1,9}(?=[.)](?: |$))|\[(?=[ xX]\])"
).match
cdef Py_ssize_t LONGEST_BLANK = 3  # underscores
cdef char[128] MAY_MATTER = [chr(c) in "\\`*|~_&<(:$[]." for c in range(128)]

cdef struct Passage:
    const uint32_t* text
    Py_ssize_t length
    int context


cdef inline Py_UCS4 at(Passage passage, Py_ssize_t i) noexcept:
    """Beyond its ends, the worst that could stand there: a letter, and then the ends of an entity and of an address."""
    if i < 0:
        return "]" if passage.context & AFTER_BRACKET else " "
    if i < passage.length:
        return passage.text[i]
    i -= passage.length
    return 0 if not passage.context & RUNS_ON or i > 2 else "x" if i == 0 else ";" if i == 1 else "@"


cdef bint starts_entity(Passage passage, Py_ssize_t i) noexcept:
    cdef Py_ssize_t start = i + 1 + (at(passage, i + 1) == "#"), stop = start
    while is_alphanumeric(at(passage, stop)) or at(passage, stop) == "_":
        stop += 1
    return stop > start and at(passage, stop) == ";"


cdef bint starts_tag(Passage passage, Py_ssize_t i) noexcept:
    """Or a link to an e-mail address."""
    cdef Py_UCS4 c = at(passage, i + 1)
    if not (c.isspace() or c.isdecimal() or c == "="):
        return True
    while c and c not in "<@" and not c.isspace():
        c, i = at(passage, i + 2), i + 1
    return c == "@"


cdef bint needs_backslash(Passage passage, Py_ssize_t i) noexcept:
    cdef Py_UCS4 c = passage.text[i]
    if c == "_":
        return not (is_alphanumeric(at(passage, i - 1)) and is_alphanumeric(at(passage, i + 1)))
    if c in "(:":
        return at(passage, i - 1) == "]"
    if c in "$[]":
        return passage.context & (AMONG_DOLLARS if c == "$" else IN_LINK)
    return starts_entity(passage, i) if c == "&" else c in "\\`*|~"


cdef inline bint repeats_dot(Passage passage, Py_ssize_t i) noexcept:
    cdef Py_UCS4 c = passage.text[i]
    return c in ".·․…‥" and (at(passage, i - 1) == c or (at(passage, i - 1) == " " and at(passage, i - 2) == c))


cdef bint put_passage(TextBuffer out, Passage passage, bint stops_at_dots) except -1:
    """False if it stopped."""
    cdef Py_ssize_t i, done = 0, underscores = 0
    cdef Py_UCS4 c
    for i in range(passage.length):
        c = passage.text[i]
        if <uint32_t> c < 128 and not MAY_MATTER[<uint32_t> c]:
            continue
        if stops_at_dots and repeats_dot(passage, i):
            return False
        underscores = 0 if c != "_" else underscores + 1 if at(passage, i - 1) == "_" else 1
        if underscores > LONGEST_BLANK or (c == "<" and starts_tag(passage, i)):
            put_text(out, passage.text + done, i - done)
            put_string(out, "&lt;" if c == "<" else "")
            done = i + 1
        elif needs_backslash(passage, i):
            put_text(out, passage.text + done, i - done)
            put(out, "\\")
            done = i
    put_text(out, passage.text + done, passage.length - done)
    return True


cdef int put_escaped(TextBuffer out, const uint32_t* text, Py_ssize_t length, int context) except -1:
    """Text as Markdown for the same text, with its leaders and blanks cut short."""
    cdef Py_ssize_t start = out.length
    if put_passage(out, Passage(text, length, context), True):
        return 0
    cdef TextBuffer shortened = TextBuffer()
    cdef str cut = LEADER(" ... ", string_of(text, length)).lstrip()
    put_string(shortened, cut if context & RUNS_ON else cut.rstrip())
    out.length = start
    return put_passage(out, Passage(shortened.text, shortened.length, context), False)


cdef int guard_start(TextBuffer out, Py_ssize_t start) except -1:
    """Keep the line from `start` from opening a heading, a list, a quotation or a rule."""
    cdef Py_ssize_t place = start
    while place < out.length and 0x30 <= out.text[place] <= 0x39:
        place += 1
    cdef Py_UCS4 sign = out.text[place] if place < out.length else 0
    if not (sign in ".)" if place > start else sign in "#>-+=:["):
        return 0
    return out.insert(place, "\\") if BLOCK_START(string_of(out.text + start, out.length - start)) else 0


def escape_start(str text not None):
    cdef TextBuffer out = TextBuffer()
    put_string(out, text)
    guard_start(out, 0)
    return take(out, 0)
