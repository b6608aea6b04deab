"""Cuts a row of lines into phrases: the runs of words that could each be a table's cell."""

from pdfq._fast.layout.memory cimport Memory
from pdfq._fast.layout.parts cimport MONOSPACE, TURNED, Line, Lines, append, line_at, line_of, split_at_gaps
from pdfq._fast.layout.ruling_lines cimport RuleList, is_ruled, no_rules
from pdfq._fast.layout.words cimport Word, character, is_bullet, sole, trailing_dots

# In ems.
cdef float MONOSPACE_GAP = 0.9
cdef float THOUSANDS_GAP = 0.45
cdef float BEFORE_FIGURE = 0.05  # how much less of a gap is enough there
cdef float LEADER_GAP = 1.8
cdef float DOT_WIDTH = 0.25


cdef inline bint is_figure(Word* word) noexcept nogil:
    return word.digits > 0 and word.letters == 0


cdef inline bint is_prefix(Word* word) noexcept nogil:
    """A currency sign or a bullet, which belongs to what follows however far off that is."""
    return word.length == 1 and (word.initial in "$€£¥" or (word.initial not in "-–—−*✓✔" and is_bullet(word)))


cdef bint are_two_figures(Word* before, Word* word, float gap) noexcept nogil:
    """Two figures a space apart are two cells, unless they read as one, like 12 500 or 3.1 (0.4)."""
    if not (word.spaced and is_figure(before) and is_figure(word)) or gap < 0.2 * word.size:
        return False
    if before.final in ",;-–" or word.initial in "([":
        return False
    return gap > THOUSANDS_GAP * word.size or (
        min(before.digits, word.digits) > 1 and has_separator(before) and not starts_with_thousands(word)
        and has_separator(word)
    )


cdef inline bint has_separator(Word* figure) noexcept nogil:
    cdef Py_ssize_t i
    for i in range(figure.length):
        if character(figure, i) in ".,":
            return True
    return False


cdef bint starts_with_thousands(Word* word) noexcept nogil:
    cdef Py_ssize_t digits = 0
    while "0" <= character(word, digits) <= "9":
        digits += 1
    return digits == 3


cdef inline bint are_apart(
    Word* before, Word* word, Py_ssize_t dots, bint alone, RuleList upright, float least
) noexcept nogil:
    """Whether a phrase ends between two words. It has `dots` at its end so far, and may be `before` `alone`."""
    cdef float gap = word.x0 - before.x1, size = max(before.size, word.size)
    if is_ruled(upright, before.x1 - 1.5, word.x0 + 1.5, word.baseline - 0.3 * word.size):
        return word.spaced
    if sole(word) == "." and gap < LEADER_GAP * size:
        return False
    if dots >= 4 and word.spaced:
        return trailing_dots(word) < word.length
    if (alone and is_prefix(before) and (word.digits or word.letters)) or (sole(word) == "%" and is_figure(before)):
        return False
    if before.style & word.style & MONOSPACE:
        return gap > MONOSPACE_GAP * size or (is_figure(before) and is_figure(word) and gap > 0.5 * size)
    if is_figure(word) and gap > (least - BEFORE_FIGURE) * size and has_separator(word):
        return True
    return gap > least * size or (is_prefix(word) and is_figure(before)) or are_two_figures(before, word, gap)


cdef Line phrase_of(
    Lines row, Py_ssize_t index, Py_ssize_t start, Py_ssize_t count, Py_ssize_t dots, Memory memory
) except NULL nogil:
    """`count` words, from word `start` of the row's line `index`. They end in `dots`."""
    cdef Line line = line_at(row, index)
    cdef Word** words = line.words + start
    cdef Py_ssize_t i
    if start == 0 and count == line.word_count and dots < 4:
        return line
    if start + count > line.word_count:
        words = <Word**> memory.hold(count, sizeof(Word*))
        for i in range(count):
            while start == line.word_count:
                index, start, line = index + 1, 0, line_at(row, index + 1)
            words[i], start = line.words[start], start + 1
    cdef Line phrase = line_of(words, count, memory)
    cdef Word* word
    for word in words[:count if dots >= 4 else 0]:  # a leader is space, not text
        dots = trailing_dots(word)
        if dots < word.length:
            phrase.x1 = max(word.x0 + (word.x1 - word.x0) * (word.length - dots) / word.length,
                            word.x1 - 2.4 * DOT_WIDTH * dots * word.size)
    return phrase


cdef bint runs_forwards(Line line) noexcept nogil:
    cdef Py_ssize_t i
    for i in range(1, line.word_count):
        if line.words[i].x0 < line.words[i - 1].x0 - line.size:
            return False
    return not line.style & TURNED


cdef int add_phrases(Lines* phrases, Lines row, RuleList upright, int gap, Memory memory) except -1 nogil:
    cdef float phrase_gap = gap / 100.0
    cdef Line line
    cdef Word* word
    cdef Word* before = NULL
    cdef Py_ssize_t index, i, first_line = 0, first_word = 0, count = 0, dots = 0, ending
    for index in range(row.count):
        line = line_at(row, index)
        if not runs_forwards(line):
            if count:
                append(phrases, phrase_of(row, first_line, first_word, count, dots, memory))
            split_at_gaps(line, phrase_gap, phrases, memory)
            count = 0
            continue
        for i in range(line.word_count):
            word = line.words[i]
            if count and (word.x0 < before.x0 or are_apart(before, word, dots, count == 1, upright, phrase_gap)):
                append(phrases, phrase_of(row, first_line, first_word, count, dots, memory))
                count = 0
            if not count:
                first_line, first_word, dots = index, i, 0
            ending = trailing_dots(word)
            before, dots, count = word, dots + ending if ending >= word.length else ending, count + 1
    if count:
        append(phrases, phrase_of(row, first_line, first_word, count, dots, memory))
    return 0


cdef Lines* phrases_of(Lines row, int gap, Memory memory) except NULL nogil:
    """Where no rules are known."""
    cdef Lines* phrases = <Lines*> memory.take(1, sizeof(Lines))
    phrases[0] = Lines(room_for_phrases(row, memory), 0)
    add_phrases(phrases, row, no_rules(), gap, memory)
    return phrases
