# What the page's text makes of a glyph.
cdef enum:
    JOINED  # it is part of another: an accent, half of a sign, or the second copy of text that is drawn twice
    SPELT
    STARTS_WORD
