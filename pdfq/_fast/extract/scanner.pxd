# PDF's lexical syntax, shared by the object, content and CMap parsers.

from libc.stdint cimport int64_t, uint8_t, uint64_t


cdef enum Token:
    END
    INTEGER
    REAL
    NAME
    STRING
    HEX_STRING
    ARRAY_OPEN
    ARRAY_CLOSE
    DICT_OPEN
    DICT_CLOSE
    KEYWORD

# Invariant: 0 <= start <= end <= position <= size. start and end bound the last token, less its delimiters.
cdef struct Scanner:
    const uint8_t *data
    Py_ssize_t size, position, start, end
    double number


cdef inline bint is_space(uint8_t c) noexcept nogil:
    return c == 32 or c == 10 or c == 13 or c == 9 or c == 12 or c == 0


cdef inline bint is_digit(uint8_t c) noexcept nogil:
    return <uint8_t>(c - 48) < 10


cdef inline bint is_regular(uint8_t c) noexcept nogil:
    return c not in b" \n\r\t\f\0()<>[]{}/%"


cdef inline int hex_value(uint8_t c) noexcept nogil:
    if is_digit(c):
        return c - 48
    return (c | 32) - 87 if <uint8_t>((c | 32) - 97) < 6 else -1


cdef inline Token scan_number(Scanner *s, Py_ssize_t i) noexcept nogil:
    """Digits that a double could not hold are skipped."""
    cdef const uint8_t *data = s.data
    cdef Py_ssize_t size = s.size
    cdef uint64_t digits = 0, divisor = 1
    cdef double scale = 1
    cdef bint negative = False
    cdef Token token = INTEGER
    while i < size and data[i] in b"+-":
        negative |= data[i] == b"-"
        i += 1
    while i < size and is_digit(data[i]):
        if digits < 100_000_000_000_000_000ULL:
            digits = digits * 10 + (data[i] - 48)
        elif scale < 1e13:
            scale *= 10
        i += 1
    if i < size and data[i] == b".":
        token = REAL
        i += 1
        while i < size and is_digit(data[i]):
            if divisor < 1_000_000_000_000_000ULL and digits < 100_000_000_000_000_000ULL:
                digits, divisor = digits * 10 + (data[i] - 48), divisor * 10
            i += 1
    cdef double value = <int64_t>digits * scale / <int64_t>divisor
    # Viewers read "1.2.3" and "0.00-40" as one number.
    while i < s.size and (is_digit(data[i]) or data[i] in b".-"):
        i += 1
    s.number = -value if negative else value
    s.end = s.position = i
    return token


cdef inline Token scan_string(Scanner *s, Py_ssize_t i) noexcept nogil:
    cdef Py_ssize_t depth = 1
    s.start = i
    while i < s.size:
        if s.data[i] == b"\\":
            i += 1
        elif s.data[i] == b"(":
            depth += 1
        elif s.data[i] == b")":
            depth -= 1
            if depth == 0:
                break
        i += 1
    s.end = min(i, s.size)
    s.position = min(i + 1, s.size)
    return STRING


cdef inline Token scan(Scanner *s) noexcept nogil:
    """Move past the next token, and return its kind."""
    cdef const uint8_t *data = s.data
    cdef Py_ssize_t i = s.position, size = s.size
    cdef uint8_t c
    while True:
        if i >= size:
            s.start = s.end = s.position = size
            return END
        c = data[i]
        if is_space(c):
            i += 1
        elif c == b"%":
            while i < size and data[i] not in b"\r\n":
                i += 1
        else:
            break
    s.start = i
    if is_digit(c) or c in b"+-.":
        return scan_number(s, i)
    i += 1
    if c == b"(":
        return scan_string(s, i)
    if c == b"/" or is_regular(c):
        s.start += c == b"/"
        while i < size and is_regular(data[i]):
            i += 1
        s.end = s.position = i
        return NAME if c == b"/" else KEYWORD
    if c in b"<>" and i < size and data[i] == c:
        s.end = s.position = i + 1
        return DICT_OPEN if c == b"<" else DICT_CLOSE
    if c == b"<":
        s.start = i
        while i < size and data[i] != b">":
            i += 1
        s.end = i
        s.position = min(i + 1, size)
        return HEX_STRING
    s.end = s.position = i
    return ARRAY_OPEN if c == b"[" else ARRAY_CLOSE if c == b"]" else KEYWORD


cdef inline bint token_is(Scanner *s, const char *word) noexcept nogil:
    cdef Py_ssize_t i
    for i in range(s.end - s.start):
        if word[i] == 0 or s.data[s.start + i] != <uint8_t>word[i]:
            return False
    return word[s.end - s.start] == 0


cdef inline Py_ssize_t unescape(const uint8_t *source, Py_ssize_t size, uint8_t *out) noexcept nogil:
    """Decode the inside of a (string) into `out`, which has room for `size` bytes. Returns the length."""
    cdef Py_ssize_t i = 0, length = 0, last
    cdef uint8_t c
    while i < size:
        c = source[i]
        i += 1
        if c == b"\\" and i < size:
            c = source[i]
            i += 1
            if c in b"\r\n":
                i += c == b"\r" and i < size and source[i] == b"\n"
                continue
            if c in b"01234567":
                c -= 48
                last = min(i + 2, size)
                while i < last and source[i] in b"01234567":
                    c = <uint8_t>(c * 8 + source[i] - 48)
                    i += 1
            elif c in b"nrtbf":
                c = 10 if c == b"n" else 13 if c == b"r" else 9 if c == b"t" else 8 if c == b"b" else 12
        out[length] = c
        length += 1
    return length


cdef inline Py_ssize_t unhex(const uint8_t *source, Py_ssize_t size, uint8_t *out) noexcept nogil:
    """Decode the inside of a <string> into `out`, which has room for `size` bytes. Returns the length."""
    cdef Py_ssize_t i, digits = 0
    cdef int value
    for i in range(size):
        value = hex_value(source[i])
        if value >= 0:
            out[digits >> 1] = out[digits >> 1] | value if digits & 1 else value << 4
            digits += 1
    return (digits + 1) >> 1


cdef inline Py_ssize_t decode_string(Token kind, const uint8_t *source, Py_ssize_t size, uint8_t *out) noexcept nogil:
    return unhex(source, size, out) if kind == HEX_STRING else unescape(source, size, out)
