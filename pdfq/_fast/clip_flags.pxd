# The flags of model.GlyphFlag that only extraction and the joining of lines know.

cdef enum:
    CUT_BEFORE = 512
    CUT_AFTER = 1024
