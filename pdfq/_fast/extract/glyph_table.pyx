"""What the glyph loop needs of a font. It asks the font about each code once."""

cimport cython
from libc.stdint cimport int32_t, uint8_t, uint32_t
from libc.stdlib cimport free

from pdfq._fast.extract.cmaps cimport CMapFile
from pdfq._fast.extract.code_table cimport CodeTable
from pdfq._fast.columns cimport GUESSED
from pdfq._fast.growth cimport extend


@cython.final
cdef class GlyphTable:
    def __cinit__(self, font, limits, int fixed_length, CMapFile cmap=None, dict trie=None):
        self.font = font
        self.codes = []
        self.known = CodeTable(limits)
        self.index = font.index
        self.fixed_length = min(max(fixed_length, 0), 4)
        self.cmap = cmap
        self.trie = trie or {}
        self.descent = font.descent
        self.em = font.em
        self.vertical = font.vertical
        self.drawn_by_procedures = font.subtype == "Type3"

    def __dealloc__(self):
        free(self.metrics.items)
        free(self.text.items)

    cdef int code_length(self, const uint8_t *data, Py_ssize_t size) except -1:
        """How many bytes, from 1 to `size`, the next code of a font with codes of several lengths takes."""
        cdef int length = self.cmap.code_length(data, size) if self.cmap is not None else 0
        if length:
            return length
        node = self.trie
        while type(node) is dict and length < min(size, 4):
            node = (<dict>node).get(data[length])
            length += 1
        return length

    cdef int32_t learn(self, uint32_t code) except -1:
        """Add a code's metrics, and return their index."""
        cdef Metrics metrics = Metrics(0, 0, 0, self.text.count, 0, 0, 0)
        cdef str text
        cdef Py_UCS4 character
        text, guessed, metrics.width = self.font.describe(code)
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
