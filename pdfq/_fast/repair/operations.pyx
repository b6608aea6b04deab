"""Cuts a content stream into its operations, as bytes, so that those that are not edited can be copied as they are."""

from pdfq._fast.extract.inline_image cimport find_image_end
from pdfq._fast.extract.objects cimport ObjectParser
from pdfq._fast.extract.scanner cimport (
    ARRAY_CLOSE, ARRAY_OPEN, DICT_CLOSE, DICT_OPEN, END, HEX_STRING, INTEGER, KEYWORD, REAL, STRING, Scanner, Token,
    scan, token_is,
)


def split_operations(bytes data not None, least_inline_length):
    cdef ObjectParser parser = ObjectParser(data)
    cdef Scanner *s = &parser.scanner
    cdef Py_ssize_t start = 0, operand_start = 0, image, depth = 0
    cdef list found = [], operands = []
    cdef Token token
    while (token := scan(s)) != END:
        depth = max(depth + (token in (ARRAY_OPEN, DICT_OPEN)) - (token in (ARRAY_CLOSE, DICT_CLOSE)), 0)
        if depth:
            continue
        if token != KEYWORD or token_is(s, "true") or token_is(s, "false") or token_is(s, "null"):
            operands.append(data[operand_start:s.position])
        else:
            operator = data[s.start:s.end]
            if operator == b"BI":
                attributes = parser.dictionary(0, "ID")
                scan(s)
                image = min(s.start + 3 + max(<Py_ssize_t>least_inline_length(attributes), 0), s.size)
                s.position = min(find_image_end(s.data, image, s.size) + 2, s.size)
            found.append((operator, operands, data[start:s.position]))
            start, operands = s.position, []
        operand_start = s.position
    return [*found, (b"", operands, data[start:])]


def shown_items(bytes operand not None, Py_ssize_t width):
    if width < 1:
        raise ValueError("a code has at least one byte")
    cdef ObjectParser parser = ObjectParser(operand)
    cdef Scanner *s = &parser.scanner
    cdef list items = []
    cdef bytes string
    cdef Token token
    while (token := scan(s)) != END:
        if token in (STRING, HEX_STRING):
            string = parser.string(token)
            items += [string[i:i + width] for i in range(0, len(string), width)]
        elif token in (INTEGER, REAL):
            items.append(operand[s.start:s.position].decode("latin-1"))
    return items
