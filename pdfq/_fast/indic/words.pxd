cdef enum:
    LONGEST = 48  # glyphs in a word
    # Of a word that /ActualText begins or ends.
    OPEN_START = 1
    OPEN_END = 2
