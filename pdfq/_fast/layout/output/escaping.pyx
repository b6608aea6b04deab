"""Writes a PDF's own characters so that they can never be Markdown."""

from cpython.object cimport PyObject

from pdfq._fast.layout.characters cimport is_alphanumeric, is_decimal, is_white
from pdfq._fast.layout.output.buffer cimport TextBuffer, last_of, put, put_object, put_string, put_text, string_in

cdef Py_ssize_t LONGEST_BLANK = 3  # underscores
cdef char[128] MAY_MATTER = [chr(c) in "\\`*|~_&<(:$[]." for c in range(128)]

cdef struct Passage:
    const uint32_t* text
    Py_ssize_t length
    int context


cdef inline Py_UCS4 at(Passage passage, Py_ssize_t i) noexcept nogil:
    """Beyond its ends, the worst that could stand there: a letter, and then the ends of an entity and of an address."""
    if i < 0:
        return "]" if passage.context & AFTER_BRACKET else " "
    if i < passage.length:
        return passage.text[i]
    i -= passage.length
    return 0 if not passage.context & RUNS_ON or i > 2 else "x" if i == 0 else ";" if i == 1 else "@"


cdef bint starts_entity(Passage passage, Py_ssize_t i) noexcept nogil:
    cdef Py_ssize_t start = i + 1 + (at(passage, i + 1) == "#"), stop = start
    while is_alphanumeric(at(passage, stop)) or at(passage, stop) == "_":
        stop += 1
    return stop > start and at(passage, stop) == ";"


cdef bint starts_tag(Passage passage, Py_ssize_t i) noexcept nogil:
    """Or a link to an e-mail address."""
    cdef Py_UCS4 c = at(passage, i + 1)
    if not (is_white(c) or is_decimal(c) or c == "="):
        return True
    while c and c not in "<@" and not is_white(c):
        c, i = at(passage, i + 2), i + 1
    return c == "@"


cdef bint needs_backslash(Passage passage, Py_ssize_t i) noexcept nogil:
    cdef Py_UCS4 c = passage.text[i]
    if c == "_":
        return not (is_alphanumeric(at(passage, i - 1)) and is_alphanumeric(at(passage, i + 1)))
    if c in "(:":
        return at(passage, i - 1) == "]"
    if c in "$[]":
        return passage.context & (AMONG_DOLLARS if c == "$" else IN_LINK)
    return starts_entity(passage, i) if c == "&" else c in "\\`*|~"


cdef inline bint repeats_dot(Passage passage, Py_ssize_t i) noexcept nogil:
    cdef Py_UCS4 c = passage.text[i]
    return c in ".·․…‥" and (at(passage, i - 1) == c or (at(passage, i - 1) == " " and at(passage, i - 2) == c))


cdef bint put_passage(TextBuffer out, Passage passage, bint stops_at_dots) except -1 nogil:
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


cdef Py_ssize_t leader_end(Passage passage, Py_ssize_t i) noexcept nogil:
    """Of four dots or two ellipses that start at `i`, each with a space after it or not; or 0."""
    cdef bint of_dots = at(passage, i) in ".·․"
    cdef Py_ssize_t count = 0
    while at(passage, i) in ".·․" if of_dots else at(passage, i) in "…‥":
        i, count = i + 1 + (at(passage, i + 1) == " "), count + 1
    if count < (4 if of_dots else 2):
        return 0
    while not of_dots and at(passage, i) in ". ":
        i += 1
    return i


cdef int put_escaped(
    TextBuffer out, const uint32_t* text, Py_ssize_t length, int context, TextBuffer spare
) except -1 nogil:
    """Text as Markdown for the same text, with its leaders and blanks cut short."""
    cdef Py_ssize_t start = out.length
    if put_passage(out, Passage(text, length, context), True):
        return 0
    cdef Py_ssize_t end, i = 0
    out.length, spare.length = start, 0
    while i < length:
        end = leader_end(Passage(text, length, 0), i + (text[i] == 0x20))
        if end:
            put_string(spare, " ... ")
        else:
            put(spare, text[i])
        i = end or i + 1
    for i in range(spare.length):
        if not is_white(spare.text[i]):
            break
    while not context & RUNS_ON and spare.length > i and is_white(last_of(spare)):
        spare.length -= 1
    return put_passage(out, Passage(spare.text + i, spare.length - i, context), False)


cdef bint opens_block(Passage line, Py_ssize_t place) noexcept nogil:
    """Whether the sign at `place`, which has only digits before it, could."""
    cdef Py_UCS4 sign = at(line, place)
    cdef bint stands_alone = place + 1 == line.length or at(line, place + 1) == " "
    if place:
        return place <= 9 and sign in ".)" and stands_alone
    if sign in "#>" or (sign in "-+" and stands_alone):
        return True
    if sign == "[":
        return at(line, 1) in " xX" and at(line, 2) == "]"
    while sign in "-=:" and at(line, place) in "-=: ":
        place += 1
    return 0 < place == line.length


cdef int guard_start(TextBuffer out, Py_ssize_t start) except -1 nogil:
    """Keep the line from `start` from opening a heading, a list, a quotation or a rule."""
    cdef Passage line = Passage(out.text + start, out.length - start - (last_of(out) == "\n"), 0)
    cdef Py_ssize_t place = 0
    while "0" <= at(line, place) <= "9":
        place += 1
    return out.insert(start + place, "\\") if opens_block(line, place) else 0


def escape_start(str text not None):
    cdef TextBuffer out = TextBuffer()
    put_object(out, <PyObject*> text)
    guard_start(out, 0)
    return string_in(out, 0, out.length)
