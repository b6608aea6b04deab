# cython: boundscheck=True, nonecheck=True
"""Takes the words of formulas out of a page's lines."""

from libc.stdint cimport int32_t

from pdfq._fast.layout.memory cimport Memory, new_memory
from pdfq._fast.layout.parts cimport MATHS, Line, line_of, split_at_gaps
from pdfq._fast.layout.words cimport Word, claim_of, respell, sort_words

# In ems.
cdef float SPACE = 0.15
cdef float SAME_LINE = 0.25
cdef float HIGHEST_SCRIPT = 0.55
cdef float LINE_GAP = 0.94  # as wide as the gaps at which lines end anyway


cdef struct WordList:
    Word** items
    Py_ssize_t count


cdef WordList room_for_words(Py_ssize_t count, Memory memory) except *:
    return WordList(<Word**> memory.take(count, sizeof(Word*)), 0)


cdef inline void add(WordList* words, Word* word) noexcept:
    words.items[words.count] = word
    words.count += 1


def take_words(list lines not None, list ranges not None, const int32_t[::1] glyph_of_word, Py_ssize_t glyph_count):
    """The lines that are left, and for each range of glyphs, first to last, the parts of lines that it held."""
    cdef Memory memory = new_memory()
    cdef int32_t* owners = <int32_t*> memory.zeros(glyph_count + 1, sizeof(int32_t))  # from 1
    cdef Py_ssize_t i, first, last, glyph
    for i, (first, last) in enumerate(ranges):
        for glyph in range(max(first, 0), min(last, glyph_count) + 1):
            owners[glyph] = i + 1
    cdef list parts = [[] for _ in range(len(ranges) + 1)]
    cdef dict places
    cdef WordList words
    cdef Line line
    cdef Word* word
    for line in lines:
        for word in line.words[:line.word_count]:
            if word.span >= 0 and owners[min(max(glyph_of_word[word.index], 0), glyph_count)]:
                break
        else:
            (<list> parts[0]).append(line)
            continue
        places = {}
        for i in range(line.word_count):
            places.setdefault(owners[min(max(glyph_of_word[line.words[i].index], 0), glyph_count)], []).append(i)
        for owner, own in places.items():
            words = room_for_words(len(own), line.memory)
            for i in own:
                add(&words, line.words[i])
            parts[owner].append(line if len(places) == 1 else line_of(words.items, words.count, line.memory))
    return parts[0], parts[1:]


def with_inline_formula(list lines not None, formula, const int32_t[::1] glyph_of_word):
    """The lines, with a formula's words made one, and joined to the text that touches it on its baseline."""
    if not lines:
        return lines
    cdef Line line = lines[0]
    cdef Memory memory = line.memory
    cdef Py_ssize_t held, count = sum([line.word_count for line in lines])
    cdef WordList own = room_for_words(count, memory), words = room_for_words(count, memory), rest
    cdef Word* word
    cdef Word* before = NULL
    cdef list result = []
    cdef int first = formula.first, last = formula.last
    cdef float baseline = formula.baseline, size = formula.size, x0 = formula.x0, x1 = formula.x1
    for line in lines:
        held = own.count
        for word in line.words[:line.word_count]:
            if first <= glyph_of_word[word.index] <= last:
                add(&own, word)
        if held == own.count and (
            abs(line.baseline - baseline) > SAME_LINE * size or max(line.x0 - x1, x0 - line.x1) > LINE_GAP * size
        ):
            result.append(line)
            continue
        rest = room_for_words(line.word_count, memory)
        for word in line.words[:line.word_count]:
            if not first <= glyph_of_word[word.index] <= last:
                add(&words if abs(word.baseline - baseline) < HIGHEST_SCRIPT * size else &rest, word)
        if rest.count:
            result.append(line_of(rest.items, rest.count, memory))
    if not own.count:
        return lines
    make_one_word(own, formula, memory)
    for word in own.items[:own.count]:
        add(&words, word)
    sort_words(words.items, words.count, False, memory)
    for word in words.items[:words.count]:
        if before != NULL and word.length and (word.style | before.style) & MATHS:
            # Two formulas that touched would have two dollar signs between them.
            word.spaced = word.style & before.style & MATHS != 0 or word.x0 - before.x1 > SPACE * size
        before = word
    return result + split_at_gaps(line_of(words.items, words.count, memory), LINE_GAP)


cdef int make_one_word(WordList words, formula, Memory memory) except -1:
    """The first word takes the whole formula. The others stay, with no text, since each knows its span."""
    cdef Word* word
    cdef Word* first = words.items[0]
    cdef str claimed = "".join([" " * word.spaced + claim_of(word) for word in words.items[:words.count]]).strip()
    for word in words.items[:words.count]:
        respell(word, formula.text if word == first else "", memory)
        word.claimed, word.spaced = memory.keep(claimed if word == first else ""), word == first
        word.link, word.style, word.letters, word.digits = memory.keep(<str?> formula.latex), MATHS, 0, 0
        word.x0, word.x1, word.baseline, word.size = formula.x0, formula.x1, formula.baseline, formula.size
    return 0
