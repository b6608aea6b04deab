"""Embedded CMaps, both those that map codes to Unicode and those that map them to CIDs."""

cimport cython
from cpython.unicode cimport PyUnicode_DecodeUTF16
from libc.stdint cimport int32_t, uint8_t, uint32_t
from libc.stdlib cimport free

from pdfq._fast.extract.code_table cimport CodeTable, look_up
from pdfq._fast.growth cimport extend
from pdfq._fast.extract.objects cimport ObjectParser
from pdfq._fast.extract.scanner cimport (
    ARRAY_CLOSE, ARRAY_OPEN, END, HEX_STRING, INTEGER, KEYWORD, NAME, STRING, Scanner, Token, decode_string, scan,
    token_is,
)

cdef enum:
    MAX_TOKEN = 1024  # bytes in a code or a target as written
    MAX_CODE_SPACES = 100

# Targets stay as tokens in the CMap's data, since a document uses few of those that its fonts define.
cdef struct Target:
    uint32_t first_code
    Token kind
    Py_ssize_t start, end
    double number


cdef inline int read_code(Scanner *s, Token kind, uint32_t *code) noexcept:
    """Store the value of the token just scanned, and return its length in bytes: 0 if it is no code."""
    cdef uint8_t[MAX_TOKEN] raw
    cdef Py_ssize_t i, length
    if (kind != HEX_STRING and kind != STRING) or s.end - s.start > MAX_TOKEN:
        return 0
    length = decode_string(kind, s.data + s.start, s.end - s.start, raw)
    code[0] = 0
    for i in range(length):
        code[0] = code[0] << 8 | raw[i]
    return length if length <= 4 else 0


@cython.final
cdef class CMapFile:
    def __cinit__(self, bytes data not None, limits):
        self.parser = ObjectParser(data)
        self.table = CodeTable(limits)
        self.code_spaces = []
        self.parse()

    def __dealloc__(self):
        free(self.targets.items)

    def __len__(self):
        return self.targets.count

    @property
    def nbytes(self):
        return self.parser.scanner.size + self.table.values.count * 4 + self.targets.count * sizeof(Target)

    def codes(self):
        blocks = [block for block in range(256) if self.table.low_blocks[block]] + sorted(self.table.high_blocks)
        codes = (code for block in blocks for code in range(block << 8, (block + 1) << 8))
        return [code for code in codes if look_up(self.table, code) >= 0]

    cdef int parse(self) except -1:
        cdef Scanner *s = &self.parser.scanner
        cdef Py_ssize_t name_start = 0, name_end = 0
        cdef Token token = scan(s)
        while token != END:
            if token == NAME:
                name_start, name_end = s.start, s.end
                if token_is(s, "WMode"):
                    self.vertical = scan(s) == INTEGER and s.number == 1
            elif token != KEYWORD:
                pass
            elif token_is(s, "beginbfchar") or token_is(s, "begincidchar"):
                self.read_mappings(False)
            elif token_is(s, "beginbfrange") or token_is(s, "begincidrange"):
                self.read_mappings(True)
            elif token_is(s, "begincodespacerange"):
                self.read_spaces()
            elif token_is(s, "usecmap"):
                self.parent = self.parser.name(name_start, name_end)
            token = scan(s)
        return 0

    cdef int read_spaces(self) except -1:
        cdef Scanner *s = &self.parser.scanner
        cdef uint32_t low = 0, high = 0
        while len(self.code_spaces) < MAX_CODE_SPACES:
            length = read_code(s, scan(s), &low)
            if not length or not read_code(s, scan(s), &high):
                break
            self.code_spaces.append((length, low, min(high, 256 ** <object>length - 1)))
        return 0

    cdef int read_mappings(self, bint ranges) except -1:
        cdef Scanner *s = &self.parser.scanner
        cdef uint32_t first = 0, last = 0
        cdef bint valid
        cdef Token token = scan(s)
        while token != END and token != KEYWORD:
            valid = read_code(s, token, &first) > 0
            last = first
            if ranges:
                valid &= read_code(s, scan(s), &last) > 0
            token = scan(s)
            if token == ARRAY_OPEN:
                token = scan(s)
                while token != ARRAY_CLOSE and token != END and token != KEYWORD:
                    if valid and first <= last:
                        self.add(first, first, token)
                    first += 1
                    token = scan(s)
            elif valid:
                self.add(first, last, token)
            if token != KEYWORD:
                token = scan(s)
        return 0

    cdef int add(self, uint32_t first, uint32_t last, Token kind) except -1:
        cdef Scanner *s = &self.parser.scanner
        if kind in (HEX_STRING, STRING, NAME, INTEGER) and s.end - s.start <= MAX_TOKEN and first <= last:
            (<Target *>extend(&self.targets, 1, sizeof(Target)))[0] = Target(first, kind, s.start, s.end, s.number)
            self.table.fill(first, last, self.targets.count - 1)
        return 0

    cpdef object get(self, uint32_t code):
        """What a code maps to: text, a number, a glyph name (as a PSLiteral), or None."""
        cdef int32_t index = look_up(self.table, code)
        if index < 0:
            return None
        cdef Target target = (<Target *>self.targets.items)[index]
        cdef uint32_t carry = code - target.first_code
        if target.kind == INTEGER:
            return <long long>target.number + carry if 0 <= target.number < 2 ** 31 else None
        if target.kind == NAME:
            return self.parser.object_at(target.start - 1)
        # A leading zero pads a target of one byte to a UTF-16 unit.
        cdef uint8_t[MAX_TOKEN + 1] raw
        cdef const uint8_t *written = self.parser.scanner.data + target.start
        cdef Py_ssize_t i, length = decode_string(target.kind, written, target.end - target.start, &raw[1])
        cdef int big_endian = 1
        raw[0] = 0
        for i in range(length, -1, -1):
            carry += raw[i]
            raw[i] = carry & 255
            carry >>= 8
        return PyUnicode_DecodeUTF16(<char *>&raw[1 - length % 2], length + length % 2, "replace", &big_endian)
