"""Parses PDF objects into pdfminer's own types."""

from cpython.buffer cimport PyBUF_SIMPLE, PyBuffer_Release, PyObject_GetBuffer
from cpython.bytes cimport PyBytes_AS_STRING, PyBytes_FromStringAndSize
from libc.math cimport fabs
from libc.stdint cimport uint8_t, uint32_t
from libc.string cimport memcmp

from pdfq._fast.extract.scanner cimport (
    ARRAY_CLOSE, ARRAY_OPEN, DICT_CLOSE, DICT_OPEN, END, HEX_STRING, INTEGER, KEYWORD, NAME, REAL, STRING, Scanner,
    Token, decode_string, is_digit, is_regular, is_space, scan, token_is,
)

from urllib.parse import unquote_to_bytes
from weakref import proxy

from pdfminer.pdfparser import PDFSyntaxError
from pdfminer.pdftypes import PDFObjRef, PDFStream
from pdfminer.psparser import KWD, PSLiteral, PSLiteralTable

from pdfq.errors import ContentError

cdef extern from "Python.h":
    void PyObject_GC_UnTrack(void *)

cdef enum:
    MAX_NESTING = 200
    NAME_SLOTS = 4096
    MOST_PADDING = 64  # bytes of white space before "endstream"
    HEADER_TOKENS = 3  # pdfminer would read on without end, to the next "obj"

# pdfminer interns every name for ever. This cache of (spelling, text, literal) has a fixed size instead.
cdef list recent_names = [(b"", "", PSLiteral(""))] * NAME_SLOTS
cdef dict interned_names = PSLiteralTable.dict
cdef object OBJ = KWD(b"obj")


cdef tuple look_up_name(const uint8_t *data, Py_ssize_t size):
    cdef uint32_t slot = 2166136261u
    cdef Py_ssize_t i
    for i in range(size):
        slot = (slot ^ data[i]) * 16777619u
    slot = (slot ^ (slot >> 15)) % NAME_SLOTS
    cdef tuple entry = <tuple>recent_names[slot]
    cdef bytes spelling = <bytes>entry[0]
    if len(spelling) == size and memcmp(PyBytes_AS_STRING(spelling), data, size) == 0:
        return entry
    spelling = data[:size]
    unescaped = unquote_to_bytes(spelling.replace(b"%", b"%25").replace(b"#", b"%")) if b"#" in spelling else spelling
    text = unescaped.decode("utf-8", "backslashreplace")
    literal = interned_names.get(text)
    if literal is None:
        literal = untracked(PSLiteral.__new__(PSLiteral))
        literal.name = text
    entry = untracked((spelling, text, literal))
    recent_names[slot] = entry
    return entry


cdef inline object untracked(parsed):
    """It is part of no cycle, so the garbage collector need not walk it, as it would thousands for each file."""
    PyObject_GC_UnTrack(<void *>parsed)
    return parsed


cdef inline bint ends_object(Scanner *s) noexcept:
    return token_is(s, "endobj") or token_is(s, "stream") or token_is(s, "obj")


cdef inline bint starts_with(Scanner *s, const char *word, Py_ssize_t length) noexcept:
    return s.end - s.start >= length and memcmp(s.data + s.start, word, length) == 0


cdef inline bint is_stream_end(Scanner *s, Py_ssize_t i) noexcept:
    cdef Py_ssize_t last = min(i + MOST_PADDING, s.size)
    while i < last and is_space(s.data[i]):
        i += 1
    return i + 9 <= s.size and memcmp(s.data + i, b"endstream", 9) == 0


cdef class ObjectParser:
    """Reads objects from a buffer. References point into `doc`.

    `seek`, `nexttoken` and `nextobject` are those of pdfminer's parser, as `PDFDocument.getobj` calls them.
    """

    def __cinit__(self, data, doc=None):
        PyObject_GetBuffer(data, &self.view, PyBUF_SIMPLE)
        self.scanner.data = <const uint8_t *>self.view.buf
        self.scanner.size = self.view.len
        self.doc = doc

    @property
    def doc(self):
        """Held weakly, so that what is parsed is part of no cycle."""
        return self.weak_document

    @doc.setter
    def doc(self, doc):
        self.weak_document = None if doc is None else proxy(doc)

    def __dealloc__(self):
        PyBuffer_Release(&self.view)

    cpdef seek(self, Py_ssize_t position):
        self.tokens_left = HEADER_TOKENS
        self.scanner.position = position if 0 <= position < self.scanner.size else self.scanner.size

    def object_at(self, Py_ssize_t position):
        self.seek(position)
        return self.value(scan(&self.scanner), 0)

    def integers(self, Py_ssize_t count):
        """Up to `count` integers from the start of the buffer."""
        cdef list found = []
        self.seek(0)
        while len(found) < count and scan(&self.scanner) == INTEGER and fabs(self.scanner.number) < 1e18:
            found.append(<long long>self.scanner.number)
        return found

    def nexttoken(self):
        """The position and value of the next token of an object's header, such as "12 0 obj"."""
        cdef Scanner *s = &self.scanner
        cdef Token token = scan(s)
        self.tokens_left -= 1
        if self.tokens_left > 0 and token == INTEGER and 0 <= s.number < 2 ** 31:
            return s.start, <long long>s.number
        if self.tokens_left == 0 and token == KEYWORD and starts_with(s, "obj", 3):
            s.position = s.start + 3
            return s.start, OBJ
        raise PDFSyntaxError(f"no object starts at {s.start}")

    def nextobject(self):
        """The position and value of the next object."""
        cdef Scanner *s = &self.scanner
        cdef Py_ssize_t position = s.position, start, i
        value = self.value(scan(s), 0)
        if type(value) is not dict or scan(s) != KEYWORD or not starts_with(s, "stream", 6):
            return position, value
        i = start = s.start + 6
        while i < s.size and s.data[i] == b" ":
            i += 1
        if i < s.size and s.data[i] in b"\r\n":
            start = i + 1 + (s.data[i] == b"\r" and i + 1 < s.size and s.data[i + 1] == b"\n")
        return position, self.stream(value, start)

    cdef object stream(self, dict attributes, Py_ssize_t start):
        """Its data is a view of the buffer. Where /Length is wrong, a subclass finds the end, in `stream_end`."""
        cdef Scanner *s = &self.scanner
        length = attributes.get("Length")
        if type(length) is PDFObjRef and self.weak_document.xrefs:
            length = length.resolve()
        end = start + length if type(length) is int and 0 <= length <= s.size else None
        if end is None or not is_stream_end(s, end):
            end = self.stream_end(attributes, start, end)
        return PDFStream(attributes, self.data_view[start:end], self.weak_document.decipher)

    cdef str name(self, Py_ssize_t start, Py_ssize_t end):
        return <str>look_up_name(self.scanner.data + start, end - start)[1]

    cdef bytes string(self, Token kind):
        cdef Scanner *s = &self.scanner
        cdef bytes room = PyBytes_FromStringAndSize(NULL, s.end - s.start)
        return room[:decode_string(kind, s.data + s.start, s.end - s.start, <uint8_t *>PyBytes_AS_STRING(room))]

    cdef object value(self, Token token, int depth):
        """The object that starts with the token just scanned."""
        cdef Scanner *s = &self.scanner
        if token == INTEGER:
            return self.integer_or_reference()
        if token == REAL:
            return s.number
        if token == NAME:
            return look_up_name(s.data + s.start, s.end - s.start)[2]
        if token == STRING or token == HEX_STRING:
            return self.string(token)
        if depth > MAX_NESTING:
            raise ContentError(f"arrays and dictionaries are nested over {<int>MAX_NESTING} deep")
        if token == ARRAY_OPEN:
            return self.array(depth + 1)
        if token == DICT_OPEN:
            return self.dictionary(depth + 1, "endobj")
        return True if token_is(s, "true") else False if token_is(s, "false") else None

    cdef object integer_or_reference(self):
        cdef Scanner *s = &self.scanner
        cdef Py_ssize_t i = s.position, digits
        if fabs(s.number) >= 1e18:
            return s.number
        while i < s.size and is_space(s.data[i]):
            i += 1
        digits = i
        while i < s.size and is_digit(s.data[i]):
            i += 1
        if i > digits:
            while i < s.size and is_space(s.data[i]):
                i += 1
            if i < s.size and s.data[i] == b"R" and (
                i + 1 == s.size or not is_regular(s.data[i + 1]) or s.data[i + 1] in b"0123456789e"
            ):
                s.position = i + 1
                reference = PDFObjRef.__new__(PDFObjRef)
                reference.doc = self.weak_document
                reference.objid = <long long>s.number
                return untracked(reference)
        return <long long>s.number

    cdef list array(self, int depth):
        cdef Scanner *s = &self.scanner
        cdef list items = []
        cdef Token token = scan(s)
        while token != ARRAY_CLOSE and token != END:
            if token == DICT_CLOSE or (token == KEYWORD and ends_object(s)):
                s.position = s.start
                break
            items.append(self.value(token, depth))
            token = scan(s)
        return untracked(items)

    cdef dict dictionary(self, int depth, const char *closer):
        """Entries up to `>>` or the keyword `closer`. Null values are left out."""
        cdef Scanner *s = &self.scanner
        cdef dict entries = {}
        cdef str key = None
        cdef Token token = scan(s)
        while token != DICT_CLOSE and token != END:
            if token == KEYWORD and (token_is(s, closer) or ends_object(s)):
                s.position = s.start
                break
            if key is not None:
                value = self.value(token, depth)
                if value is not None:
                    entries[key] = value
                key = None
            elif token == NAME:
                key = self.name(s.start, s.end)
            token = scan(s)
        return untracked(entries)
