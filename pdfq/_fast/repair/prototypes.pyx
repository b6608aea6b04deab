"""Picks the few ideographs that a glyph may be from its cosines with all their prototypes."""

from libc.math cimport INFINITY
from libc.stdint cimport uint8_t

from pdfq._fast.vectorised cimport vectorised

cdef enum:
    STRETCH = 64  # prototypes that are passed over together, if none is near


cdef vectorised count_from(const float *cosines, Py_ssize_t count, float least) noexcept nogil:
    cdef int found = 0
    cdef Py_ssize_t i
    for i in range(count):
        found += cosines[i] >= least
    return found


def likeliest_prototypes(
    const float[::1] cosines not None, const uint8_t[::1] common not None,
    float highest, float neutral, float sharpness, float rarity, double reach,
):
    if len(common) != len(cosines) or not (sharpness > 0 and rarity >= 0):
        raise ValueError("each cosine needs a prototype, and a higher one a higher score")
    # The nearest prototype scores too much for any under this to be within reach. The 1 allows for rounding.
    cdef float least = highest - (rarity + reach + 1) / sharpness, score, best = -INFINITY
    cdef Py_ssize_t stretch, i, start, count
    cdef list found = []
    for stretch in range((len(cosines) + STRETCH - 1) // STRETCH):
        start = stretch * STRETCH
        count = min(<Py_ssize_t>STRETCH, len(cosines) - start)
        for i in range(start, start + count if count_from(&cosines[start], count, least) else start):
            score = (cosines[i] - neutral) * sharpness - (0 if common[i] else rarity)
            best = max(best, score)
            if cosines[i] >= least and score >= best - reach:
                found.append((i, score))
    return {place: score for place, score in found if score >= best - reach}
