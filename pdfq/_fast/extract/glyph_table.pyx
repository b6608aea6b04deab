"""What the glyph loop needs of a font. It asks the font about each code once."""

cimport cython
from libc.stdint cimport int32_t, uint8_t, uint32_t
from libc.stdlib cimport free

from pdfq._fast.extract.code_table cimport CodeTable, look_up
from pdfq._fast.columns cimport GUESSED
from pdfq._fast.growth cimport extend


@cython.final
cdef class GlyphTable:
    def __cinit__(self, font, limits, list spaces not None):
        self.font = font
        self.codes = []
        self.known = CodeTable(limits)
        self.index = font.index
        for length, low, high in spaces:
            (<CodeSpace *>extend(&self.spaces, 1, sizeof(CodeSpace)))[0] = CodeSpace(min(max(length, 1), 4), low, high)
        lengths = {(<CodeSpace *>self.spaces.items)[i].length for i in range(self.spaces.count)} or {1}
        self.fixed_length = lengths.pop() if len(lengths) == 1 else 0
        self.descent = font.descent
        self.em = font.em
        self.vertical = font.vertical
        self.drawn_by_procedures = font.subtype == "Type3"
        self.has_own_colors = font.has_own_colors()

    def __dealloc__(self):
        free(self.metrics.items)
        free(self.text.items)
        free(self.spaces.items)

    def split(self, bytes string not None):
        """The codes that a string shows."""
        cdef list codes = []
        cdef const uint8_t *data = string
        cdef Py_ssize_t i = 0, length = 1
        cdef uint32_t code = 0
        while i < len(string) and length:
            length = read_code(self, data + i, len(string) - i, &code)
            if length:
                codes.append(code)
            i += length
        return codes

    cdef int code_length(self, const uint8_t *data, Py_ssize_t size) noexcept nogil:
        """That of the code space which the next code lies in.

        A code that lies in none has the length of the one that matches most of its first bytes, or else the shortest.
        """
        cdef const CodeSpace *space
        cdef int i, matched, shift, most = -1, length = 1
        for i in range(self.spaces.count):
            space, matched = <CodeSpace *>self.spaces.items + i, 0
            while matched < min(space.length, size):
                shift = 8 * (space.length - 1 - matched)
                if not space.low >> shift & 255 <= data[matched] <= space.high >> shift & 255:
                    break
                matched += 1
            if matched == space.length:
                return matched
            if matched > most or (matched == most and space.length < length):
                most, length = matched, space.length
        return length

    cdef int32_t learn(self, uint32_t code) except -1 with gil:
        """The index of a code's metrics, which are added if they are new."""
        cdef int32_t index = look_up(self.known, code)
        if index >= 0:
            return index
        cdef Metrics metrics = Metrics(0, 0, 0, self.text.count, 0, 0, 0)
        cdef Py_UCS4 character
        cdef bint guessed = False
        if self.font is None:
            raise ValueError("the font is closed")
        cdef str text = self.font.text_of(code, &guessed)
        metrics.width = self.font.advance(code)
        if self.vertical:
            metrics.vertical_advance, metrics.vertical_origin_x = self.font.vertical_metrics(code)
        metrics.flags = GUESSED if guessed else 0
        metrics.text_length, metrics.initial = len(text), ord(text[0]) if text else 0
        for character in text:
            (<uint32_t *>extend(&self.text, 1, sizeof(uint32_t)))[0] = character
        (<Metrics *>extend(&self.metrics, 1, sizeof(Metrics)))[0] = metrics
        self.known.fill(code, code, self.metrics.count - 1)
        self.codes.append(code)
        return self.metrics.count - 1
