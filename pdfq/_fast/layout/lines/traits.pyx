"""What Unicode says of a character. Python is asked once, so that grouping can run without the GIL."""

from unicodedata import bidirectional, category


cdef enum:
    BIDI_CLASS = 7
    COMBINING = 8
    KNOWN = 16
    CHARACTERS = 0x110000

cdef dict CLASSES = {
    "L": LEFT, "R": RIGHT, "AL": RIGHT, "EN": DIGIT, "AN": DIGIT, "CS": SEPARATOR, "ES": SEPARATOR, "ET": UNIT
}
cdef uint8_t[CHARACTERS] TRAITS


cdef uint8_t look_up(uint32_t c) noexcept with gil:
    TRAITS[c] = KNOWN | CLASSES.get(bidirectional(chr(c)), NEUTRAL) | COMBINING * (category(chr(c)) in ("Mn", "Me"))
    return TRAITS[c]


cdef inline uint8_t traits_of(uint32_t c) noexcept nogil:
    return 0 if c >= CHARACTERS else TRAITS[c] or look_up(c)


cdef uint8_t bidi_class(uint32_t c) noexcept nogil:
    return traits_of(c) & BIDI_CLASS


cdef bint is_combining(uint32_t c) noexcept nogil:
    return traits_of(c) & COMBINING != 0
