# cython: boundscheck=True, nonecheck=True
"""Takes the words of formulas out of a page's lines."""

from operator import attrgetter

import numpy as np

from libc.stdint cimport int32_t

from pdfq._fast.layout.parts cimport MATHS, Line, line_of, split_at_gaps
from pdfq._fast.layout.words cimport Word, claim_of, respell

cdef object X0 = attrgetter("x0")
# In ems.
cdef float SPACE = 0.15
cdef float SAME_LINE = 0.25
cdef float HIGHEST_SCRIPT = 0.55
cdef float LINE_GAP = 0.94  # as wide as the gaps at which lines end anyway


def take_words(list lines not None, list ranges not None, const int32_t[::1] glyph_of_word, Py_ssize_t glyph_count):
    """The lines that are left, and for each range of glyphs, first to last, the parts of lines that it held."""
    owners = np.full(glyph_count + 1, -1, np.int32)
    cdef Py_ssize_t i
    for i, (first, last) in enumerate(ranges):
        owners[first:last + 1] = i
    cdef const int32_t[::1] owner_of = owners
    cdef list kept = [], taken = [[] for _ in ranges]
    cdef dict words_of
    cdef Line line
    cdef Word word
    for line in lines:
        for word in line.words:
            if word.span >= 0 and owner_of[max(glyph_of_word[word.index], 0)] >= 0:
                break
        else:
            kept.append(line)
            continue
        words_of = {}
        for word in line.words:
            words_of.setdefault(owner_of[max(glyph_of_word[word.index], 0)], []).append(word)
        for i, words in words_of.items():
            (<list> (kept if i < 0 else taken[i])).append(line if len(words_of) == 1 else line_of(words))
    return kept, taken


def with_inline_formula(list lines not None, formula, const int32_t[::1] glyph_of_word):
    """The lines, with a formula's words made one, and joined to the text that touches it on its baseline."""
    cdef Line line
    cdef Word word, before = None
    cdef list own = [], words = [], result = [], level, rest
    cdef int first = formula.first, last = formula.last
    cdef float baseline = formula.baseline, size = formula.size, x0 = formula.x0, x1 = formula.x1
    for line in lines:
        rest = [word for word in line.words if not first <= glyph_of_word[word.index] <= last]
        if len(rest) < len(line.words):
            own += [word for word in line.words if first <= glyph_of_word[word.index] <= last]
        elif abs(line.baseline - baseline) > SAME_LINE * size or max(line.x0 - x1, x0 - line.x1) > LINE_GAP * size:
            result.append(line)
            continue
        level = [word for word in rest if abs(word.baseline - baseline) < HIGHEST_SCRIPT * size]
        words += level
        if len(level) < len(rest):
            result.append(line_of([word for word in rest if word not in level]))
    if not own:
        return lines
    make_one_word(own, formula)
    words = sorted(words + own, key=X0)
    for word in words:
        if before is not None and word.length and (word.style | before.style) & MATHS:
            # Two formulas that touched would have two dollar signs between them.
            word.spaced = word.style & before.style & MATHS or word.x0 - before.x1 > SPACE * size
        before = word
    return result + split_at_gaps(line_of(words), LINE_GAP)


cdef int make_one_word(list words, formula) except -1:
    """The first word takes the whole formula. The others stay, with no text, since each knows its span."""
    cdef Word word, first = words[0]
    cdef str claimed = "".join([" " * word.spaced + claim_of(word) for word in words]).strip()
    for word in words:
        respell(word, formula.text if word is first else "")
        word.claimed, word.spaced = claimed if word is first else "", word is first
        word.link, word.style, word.letters, word.digits = formula.latex, MATHS, 0, 0
        word.x0, word.x1, word.baseline, word.size = formula.x0, formula.x1, formula.baseline, formula.size
    return 0
