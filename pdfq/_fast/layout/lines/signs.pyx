"""Characters that are drawn as two glyphs: some of TeX's signs, and letters with accents."""

from unicodedata import category, normalize

from libc.stdint cimport uint32_t, uint64_t


cdef enum:
    REMEMBERED = 1021
    LAST_CHARACTER = 0x10FFFF
    DOTLESS_I = 0x131

ctypedef int (*Joiner)(uint32_t, uint32_t) except -1 nogil

# Two characters and what they make, in 21 bits each, so that a thread writes all three at once.
cdef uint64_t[REMEMBERED] KNOWN_SIGNS, KNOWN_LETTERS
cdef uint32_t NEGATION = 0x338
# The two parts, and the sign.
cdef dict SIGNS = {
    (ord(first), ord(second)): ord(sign)
    for first, second, sign in "↦→↦ ↦−⟼ ⟼→⟼ ↪→↪ ←↩↩ −→⟶ ←−⟵ ←→⟷ =⇒⟹ ⇐=⟸ ⇐⇒⟺ |=⊨ ∣=⊨ ▷◁⋈ ⊲⊳⋈ ⊳⊲⋈".split()
}


cdef int look_up_sign(uint32_t first, uint32_t second) except -1 with gil:
    if first == NEGATION or (first == ord("/") and second == ord("∈")):
        negated = normalize("NFC", chr(second) + chr(NEGATION))
        return ord(negated) if len(negated) == 1 and category(negated) == "Sm" else 0
    return SIGNS.get((first, second), 0) if max(first, second) > 0x2000 or first == ord("|") else 0


cdef int look_up_letter(uint32_t letter, uint32_t mark) except -1 with gil:
    cdef str both = normalize("NFC", ("i" if letter == DOTLESS_I else chr(letter)) + chr(mark))
    return ord(both) if len(both) == 1 else 0


cdef int remembered(uint64_t* known, Joiner look_up, uint32_t first, uint32_t second) except -1 nogil:
    """0 if the two make no one character. Python is seldom asked, so that grouping can run without the GIL."""
    if not 0 < max(first, second) <= LAST_CHARACTER:
        return 0
    cdef uint64_t pair = <uint64_t> first << 21 | second, entry = known[pair % REMEMBERED]
    if entry >> 21 != pair:
        known[pair % REMEMBERED] = entry = pair << 21 | <uint64_t> look_up(first, second)
    return entry & (1 << 21) - 1


cdef int joined_sign(uint32_t first, uint32_t second) except -1 nogil:
    return remembered(KNOWN_SIGNS, look_up_sign, first, second)


cdef int composed(uint32_t letter, uint32_t mark) except -1 nogil:
    return remembered(KNOWN_LETTERS, look_up_letter, letter, mark)
