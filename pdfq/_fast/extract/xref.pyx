"""Where each object lies: cross-reference tables and streams."""

from libc.stdint cimport int64_t, uint8_t, uint64_t
from libc.string cimport memcmp

from pdfq._fast.extract.objects cimport ObjectParser
from pdfq._fast.extract.scanner cimport INTEGER, KEYWORD, Scanner, is_digit, is_space, scan, token_is

cdef enum:
    ROW = 20  # bytes in a well-formed table row

cdef const char *FIRST_ROW = b"0000000000 65535 f"  # always that of object 0, though some writers count from 1


cdef inline bint is_row(const uint8_t *row) noexcept:
    return is_digit(row[0]) and row[10] == b" " and row[16] == b" " and row[17] in b"nf" and is_space(row[19])


cdef inline uint64_t big_endian(const uint8_t *data, Py_ssize_t size) noexcept:
    cdef uint64_t value = 0
    cdef Py_ssize_t i
    for i in range(size):
        value = value << 8 | data[i]
    return value


cdef class Locations:
    """Object locations from a file's sections, added newest first.

    A location is `(None, offset, generation)` or `(object stream, index, 0)`, as in pdfminer. Rows are decoded
    when they are asked for, so opening a long file costs little.
    """

    cdef dict decoded  # number -> (rank, location)
    cdef list runs  # (rank, first number, count, parser or bytes, offset, field widths or None)
    cdef Py_ssize_t rank
    cdef public Py_ssize_t origin  # where the file's header is, which offsets count from

    def __cinit__(self):
        self.decoded = {}
        self.runs = []

    cdef keep(self, number, location):
        if location is not None:
            self.decoded.setdefault(number, (self.rank, location))

    def add_table(self, ObjectParser parser not None, Py_ssize_t position):
        """Read the table at `position`. Returns the offset of its trailer dictionary, or -1 if it is malformed."""
        cdef Scanner *s = &parser.scanner
        cdef int64_t first, count, number
        parser.seek(position)
        if scan(s) != KEYWORD or not token_is(s, "xref"):
            return -1
        self.rank += 1
        while scan(s) == INTEGER and 0 <= s.number < 2 ** 31:
            first = <int64_t>s.number
            if scan(s) != INTEGER or not 0 <= s.number < 2 ** 31:
                return -1
            count = <int64_t>s.number
            while s.position < s.size and is_space(s.data[s.position]):
                s.position += 1
            if first == 1 and s.position + ROW <= s.size and memcmp(s.data + s.position, FIRST_ROW, 18) == 0:
                first = 0
            if (
                count > 64 and len(self.runs) < 64 and s.position + count * ROW <= s.size
                and is_row(s.data + s.position) and is_row(s.data + s.position + (count - 1) * ROW)
            ):
                self.runs.append((self.rank, first, count, parser, s.position, None))
                s.position += count * ROW
                continue
            for number in range(first, first + count):
                location = self.table_row(s)
                if location is False:
                    return -1
                self.keep(number, location)
        return s.position if token_is(s, "trailer") else -1

    cdef object table_row(self, Scanner *s):
        """A location; None if the object is free; False if the row is malformed."""
        if scan(s) != INTEGER or not 0 <= s.number < 1e18:
            return False
        cdef int64_t offset = <int64_t>s.number
        if scan(s) != INTEGER or not 0 <= s.number < 1e18:
            return False
        cdef int64_t generation = <int64_t>s.number
        if scan(s) != KEYWORD or s.end - s.start != 1:
            return False
        return (None, self.origin + offset, generation) if s.data[s.start] == b"n" and offset else None

    def add_stream(self, bytes rows not None, tuple widths not None, list index not None):
        """Add a decoded cross-reference stream, with its /W and /Index. Returns whether they make sense."""
        cdef Py_ssize_t offset = 0, count, i
        if len(widths) != 3 or not all([type(n) is int and 0 <= n <= 8 for n in widths]) or not sum(widths):
            return False
        if not all([type(n) is int and 0 <= n < 2 ** 31 for n in index]):
            return False
        cdef Py_ssize_t row = sum(widths)
        self.rank += 1
        for first, wanted in zip(index[::2], index[1::2]):
            count = min(<Py_ssize_t>wanted, (len(rows) - offset) // row)
            if count > 64:
                self.runs.append((self.rank, first, count, rows, offset, widths))
            else:
                for i in range(count):
                    self.keep(first + i, self.stream_row(rows, offset + i * row, widths))
            offset += count * row
        return True

    cdef object stream_row(self, bytes rows, Py_ssize_t offset, tuple widths):
        cdef const uint8_t *row = <const uint8_t *>rows + offset
        cdef Py_ssize_t a = widths[0], b = widths[1], c = widths[2]
        cdef uint64_t kind = big_endian(row, a) if a else 1
        cdef uint64_t second = big_endian(row + a, b) & 0xFFFFFFFFFFFF, third = big_endian(row + a + b, c)
        return (None, self.origin + second, third) if kind == 1 else (second, third, 0) if kind == 2 else None

    def get_pos(self, int64_t number):
        """The newest location of an object. Raises a KeyError if no section has it in use."""
        cdef Scanner rows
        cdef int64_t first
        cdef tuple run
        rank, location = self.decoded.get(number, (0, None))
        for run in self.runs:
            if location is not None and run[0] >= rank:
                break
            first = run[1]
            if not first <= number < first + <int64_t>run[2]:
                continue
            if run[5] is None:
                rows = (<ObjectParser>run[3]).scanner
                rows.position = <Py_ssize_t>run[4] + (number - first) * ROW
                found = self.table_row(&rows)
                if found is False:
                    return None, -1, 0  # no object starts there, so the caller will search for it
            else:
                found = self.stream_row(run[3], run[4] + (number - first) * sum(run[5]), run[5])
            # A hybrid file's table calls free the objects that its stream holds, so a free row settles nothing.
            if found:
                return found
        if location is None:
            raise KeyError(number)
        return location
