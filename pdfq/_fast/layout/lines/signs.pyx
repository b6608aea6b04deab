"""Signs that TeX draws as two glyphs."""

from unicodedata import category, normalize

from libc.stdint cimport uint32_t

cdef uint32_t NEGATION = 0x338
# The two parts, and the sign.
cdef dict SIGNS = {
    (ord(first), ord(second)): ord(sign)
    for first, second, sign in "↦→↦ ↦−⟼ ⟼→⟼ ↪→↪ ←↩↩ −→⟶ ←−⟵ ←→⟷ =⇒⟹ ⇐=⟸ ⇐⇒⟺ |=⊨ ∣=⊨ ▷◁⋈ ⊲⊳⋈ ⊳⊲⋈".split()
}


cdef uint32_t joined_sign(uint32_t first, uint32_t second) except? 0 with gil:
    """0 if the two make none."""
    if second > 0x10FFFF:
        return 0
    if first == NEGATION or (first == ord("/") and second == ord("∈")):
        negated = normalize("NFC", chr(second) + chr(NEGATION))
        return ord(negated) if len(negated) == 1 and category(negated) == "Sm" else 0
    return SIGNS.get((first, second), 0) if max(first, second) > 0x2000 or first == ord("|") else 0
