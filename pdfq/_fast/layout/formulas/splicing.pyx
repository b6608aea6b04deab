# cython: boundscheck=True, nonecheck=True
"""Takes the words of formulas out of a page's lines."""

from operator import attrgetter

import numpy as np

from libc.stdint cimport int32_t

from pdfq._fast.layout.formulas.atoms cimport Atom
from pdfq._fast.layout.formulas.rows cimport TextRow
from pdfq._fast.layout.parts cimport MATHS, Line, line_of, split_at_gaps
from pdfq._fast.layout.words cimport Word, claim_of, respell

cdef object X0 = attrgetter("x0")
# In ems.
cdef float SPACE = 0.15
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


def with_inline_formulas(
    TextRow row not None, list lines not None, list formulas not None, const int32_t[::1] glyph_of_word
):
    """A row's lines, made anew with one word for each formula. Each formula is its glyph atoms, its text and LaTeX."""
    cdef Line line
    cdef Word word, before = None
    cdef list words = [word for line in lines for word in line.words], own
    for atoms, text, latex in formulas:
        first, last = (<Atom> atoms[0]).first, (<Atom> atoms[len(atoms) - 1]).last
        own = [word for word in words if first <= glyph_of_word[word.index] <= last]
        if own:
            make_one_word(own, row, text, latex)
    words.sort(key=X0)
    for word in words:
        if before is not None and word.length and (word.style | before.style) & MATHS:
            # Two formulas that touched would have two dollar signs between them.
            word.spaced = word.style & before.style & MATHS or word.x0 - before.x1 > SPACE * row.size
        before = word
    return split_at_gaps(line_of(words), LINE_GAP)


cdef int make_one_word(list words, TextRow row, str text, str latex) except -1:
    """The first word takes the whole formula. The others stay, with no text, since each knows its span."""
    cdef Word word, first = words[0]
    cdef float x0 = min([word.x0 for word in words]), x1 = max([word.x1 for word in words])
    cdef str claimed = "".join([" " * word.spaced + claim_of(word) for word in words]).strip()
    for word in words:
        respell(word, text if word is first else "")
        word.claimed, word.link, word.style, word.spaced = claimed if word is first else "", latex, MATHS, word is first
        word.x0, word.x1, word.baseline, word.size, word.letters, word.digits = x0, x1, row.baseline, row.size, 0, 0
    return 0
