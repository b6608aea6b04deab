# cython: boundscheck=True, nonecheck=True
"""Takes the words of formulas out of a page's lines."""

from libc.stdint cimport int32_t
from libc.string cimport memcpy

from pdfq._fast.layout.boxes cimport Rectangle
from pdfq._fast.layout.frames cimport Frame
from pdfq._fast.layout.handles cimport LineHandle, line_handle, line_handles, lines_in_list
from pdfq._fast.layout.memory cimport Memory, new_memory
from pdfq._fast.layout.ordering cimport ORDER, sort_lines
from pdfq._fast.layout.parts cimport (
    FORMULA, MATHS, Line, LineBlock, Lines, append, count_words, cover, line_of, new_block, room_for, split_at_gaps,
    stand_in
)
from pdfq._fast.layout.words cimport Word, characters_of, claim_of, respell, sort_words

cdef Py_ssize_t MOST_STRAYS = 1000
cdef int MOST_WORDS = 200  # of a line that may take one in
# In ems.
cdef float SPACE = 0.15
cdef float WIDEST_SPACE = 0.66  # that cannot be a gutter
cdef float OVERHANG = 0.3
cdef float SAME_LINE = 0.25
cdef float HIGHEST_SCRIPT = 0.55
cdef float LINE_GAP = 0.94  # as wide as the gaps at which lines end anyway


cdef struct WordList:
    Word** items
    Py_ssize_t count


cdef WordList room_for_words(Py_ssize_t count, Memory memory) except *:
    return WordList(<Word**> memory.hold(count, sizeof(Word*)), 0)


cdef inline void add(WordList* words, Word* word) noexcept:
    words.items[words.count] = word
    words.count += 1


cdef inline int owner_of(const Word* word, const int32_t* owners, const int32_t* glyph_of_word) noexcept:
    return owners[max(glyph_of_word[word.index], 0)]


def take_words(Frame frame not None, list ranges not None, first_glyphs, Py_ssize_t glyph_count):
    """For each range of glyphs, first to last, take out the parts of lines that it holds."""
    cdef const int32_t* glyph_of_word = <const int32_t*> frame.memory.view(first_glyphs, sizeof(int32_t))
    cdef Memory memory = new_memory()
    cdef int32_t* owners = <int32_t*> memory.zeros(glyph_count + 1, sizeof(int32_t))  # from 1
    cdef Py_ssize_t i, first, last, glyph
    for i, (first, last) in enumerate(ranges):
        for glyph in range(max(first, 0), min(last, glyph_count) + 1):
            owners[glyph] = i + 1
    cdef list parts = [[] for _ in range(len(ranges))]
    cdef dict places
    cdef WordList words
    cdef Lines lines = frame.lines
    cdef Line line, part
    cdef Word* word
    frame.lines.count = 0  # no line leaves more than one
    for line in lines.items[:lines.count]:
        for word in line.words[:line.word_count]:
            if word.span >= 0 and owner_of(word, owners, glyph_of_word):
                break
        else:
            append(&frame.lines, line)
            continue
        places = {}
        for i in range(line.word_count):
            places.setdefault(owner_of(line.words[i], owners, glyph_of_word), []).append(i)
        for owner, own in places.items():
            words = room_for_words(len(own), frame.memory)
            for i in own:
                add(&words, line.words[i])
            part = line if len(places) == 1 else line_of(words.items, words.count, frame.memory)
            if owner:
                parts[owner - 1].append(line_handle(part, frame.memory))
            else:
                append(&frame.lines, part)
    return parts


def put_back(Frame frame not None, list handles not None, list strays not None):
    """Add lines to a frame's, in the order drawn. Each of the strays joins the lines that leave room for it."""
    cdef Lines lines = lines_in_list(handles + strays[MOST_STRAYS:], frame.memory)
    cdef Line line
    for line in lines.items[:lines.count]:
        frame.add(line)
    lines = lines_in_list(strays[:MOST_STRAYS], frame.memory)
    for line in lines.items[:lines.count]:
        frame.add(with_neighbours(line, frame))
    sort_lines(frame.lines, ORDER, frame.memory)


cdef bint leaves_room(Line line, Line stray) noexcept:
    cdef Word* word
    cdef float size = min(line.size, stray.size)
    if abs(line.baseline - stray.baseline) > SAME_LINE * size or not line.word_count:
        return False
    if max(line.x0 - stray.x1, stray.x0 - line.x1) > WIDEST_SPACE * size or line.word_count > MOST_WORDS:
        return False
    for word in line.words[:line.word_count]:
        if min(word.x1, stray.x1) - max(word.x0, stray.x0) > OVERHANG * size:
            return False
    return True


cdef Line with_neighbours(Line stray, Frame frame) except NULL:
    """They are taken out of the frame."""
    cdef Lines lines = frame.lines
    cdef Line line
    frame.lines.count = 0
    for line in lines.items[:lines.count]:
        if stray.word_count <= MOST_WORDS and leaves_room(line, stray):
            stray = set_into(line, stray, frame.memory)
        else:
            append(&frame.lines, line)
    return stray


cdef Line set_into(Line line, Line stray, Memory memory) except NULL:
    cdef WordList words = room_for_words(line.word_count + stray.word_count, memory)
    cdef Py_ssize_t i, place = 0
    while place < line.word_count and line.words[place].x0 + line.words[place].x1 < stray.x0 + stray.x1:
        place += 1
    for i in range(line.word_count + 1):
        if i == place:
            memcpy(words.items + i, stray.words, stray.word_count * sizeof(Word*))
            words.count += stray.word_count
        if i < line.word_count:
            add(&words, line.words[i])
    for i in (place, place + stray.word_count):
        if 0 < i < words.count:
            words.items[i].spaced = is_spaced(words.items[i - 1], words.items[i], stray.size)
    return line_of(words.items, words.count, memory)


cdef inline bint is_spaced(const Word* before, const Word* word, float size) noexcept:
    """Two formulas that touched would have two dollar signs between them."""
    return word.style & before.style & MATHS != 0 or word.x0 - before.x1 > SPACE * size


def add_formulas(Frame frame not None, list formulas not None):
    """Each is its lines, what was read of them, its box in the frame and its size. The lines join the frame's."""
    cdef LineBlock block
    cdef Line line
    frame.formulas = Lines(<Line*> frame.memory.hold(len(formulas), sizeof(Line)), 0)
    for handles, formula, (x0, top, x1, bottom), size in formulas:
        block = new_block(FORMULA, lines_in_list(handles, frame.memory), frame.memory)
        block.formula = frame.memory.keep(formula)
        cover(block, Rectangle(x0, top, x1, bottom), size)
        append(&frame.formulas, stand_in(block, frame.memory))
        for line in block.lines.items[:block.lines.count]:
            frame.add(line)


def with_inline_formula(list handles not None, formula, first_glyphs):
    """The lines, with a formula's words made one, and joined to the text that touches it on its baseline."""
    if not handles:
        return handles
    cdef Memory memory = (<LineHandle?> handles[0]).memory
    cdef const int32_t* glyph_of_word = <const int32_t*> memory.view(first_glyphs, sizeof(int32_t))
    cdef Line line
    cdef Lines lines = lines_in_list(handles, memory)
    cdef Py_ssize_t held, count = count_words(lines)
    cdef WordList own = room_for_words(count, memory), words = room_for_words(count, memory), rest
    cdef Word* word
    cdef Word* before = NULL
    cdef Lines result = Lines(room_for(lines.count + count, memory), 0)
    cdef int first = formula.first, last = formula.last
    cdef float baseline = formula.baseline, size = formula.size, x0 = formula.x0, x1 = formula.x1
    for line in lines.items[:lines.count]:
        held = own.count
        for word in line.words[:line.word_count]:
            if first <= glyph_of_word[word.index] <= last:
                add(&own, word)
        if held == own.count and (
            abs(line.baseline - baseline) > SAME_LINE * size or max(line.x0 - x1, x0 - line.x1) > LINE_GAP * size
        ):
            append(&result, line)
            continue
        rest = room_for_words(line.word_count, memory)
        for word in line.words[:line.word_count]:
            if not first <= glyph_of_word[word.index] <= last:
                add(&words if abs(word.baseline - baseline) < HIGHEST_SCRIPT * size else &rest, word)
        if rest.count:
            append(&result, line_of(rest.items, rest.count, memory))
    if not own.count:
        return handles
    make_one_word(own, formula, memory)
    for word in own.items[:own.count]:
        add(&words, word)
    sort_words(words.items, words.count, False, memory)
    for word in words.items[:words.count]:
        if before != NULL and word.length and (word.style | before.style) & MATHS:
            word.spaced = is_spaced(before, word, size)
        before = word
    split_at_gaps(line_of(words.items, words.count, memory), LINE_GAP, &result, memory)
    return line_handles(result, memory)


cdef int make_one_word(WordList words, formula, Memory memory) except -1:
    """The first word takes the whole formula. The others stay, with no text, since each knows its span."""
    cdef Word* word
    cdef Word* first = words.items[0]
    cdef str claimed = "".join([" " * word.spaced + claim_of(word) for word in words.items[:words.count]]).strip()
    cdef str text = formula.text
    for word in words.items[:words.count]:
        respell(word, characters_of(text, memory), len(text))
        word.claimed, word.claimed_length, word.spaced = characters_of(claimed, memory), len(claimed), word == first
        text = claimed = ""
        word.link, word.style, word.letters, word.digits = memory.keep(<str?> formula.latex), MATHS, 0, 0
        word.x0, word.x1, word.baseline, word.size = formula.x0, formula.x1, formula.baseline, formula.size
    return 0
