"""The per-code loop: looks a code up in a font's tables. A subclass answers for the codes that they leave open."""

from libc.stdint cimport uint32_t

from pdfq._fast.extract.values import as_number


cdef class FontTables:
    def __cinit__(self):
        self.names, self.widths, self.em = {}, [], 1

    def share_tables(self, FontTables other not None):
        self.to_unicode, self.names, self.widths, self.em = other.to_unicode, other.names, other.widths, other.em
        self.first_code, self.default_width, self.width_unit = other.first_code, other.default_width, other.width_unit

    def describe(self, uint32_t code):
        cdef bint guessed = False
        text = self.text_of(code, &guessed)
        return text, guessed, self.advance(code)

    def encoded_text(self, uint32_t code):
        cdef bint guessed = False
        return self.text_by_encoding(code, &guessed)

    def width(self, uint32_t code):
        return self.advance(code) / self.em

    cdef str text_of(self, uint32_t code, bint *guessed):
        target = self.to_unicode.get(code) if self.to_unicode is not None else None
        if target is not None and (type(target) is not str or "\0" in <str>target):
            target = self._odd_target(target)
        cdef str text = self.text_by_encoding(code, guessed) if target is None else target
        return self._public(text) if len(text) == 1 and 0xE000 <= ord(text[0]) <= 0xF8FF else text

    cdef str text_by_encoding(self, uint32_t code, bint *guessed):
        name = self.names.get(code)
        text = self._name_to_text(name) if name else None
        if not text:
            text, guessed[0] = self._unnamed_text(code, name)
        return text

    cdef double advance(self, uint32_t code) except? -1:
        if self.cid_widths is not None:
            numbers = self.cid_widths.get(code if self.codes_are_cids else self.cid(code))
            return (as_number(numbers[0], 0) if numbers else self.default_width) / 1000
        if not self.widths:
            return self._unlisted_width(code)
        place = code - self.first_code
        return (<double>self.widths[place] if 0 <= place < len(self.widths) else self.default_width) * self.width_unit
