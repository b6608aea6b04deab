"""Lines and blocks, and what can be told from one of them alone."""

from libc.stdint cimport uint32_t
from libc.string cimport memcpy, memset

from pdfq._fast.layout.boxes cimport Rectangle
from pdfq._fast.layout.characters cimport is_letter, is_lower, is_upper
from pdfq._fast.layout.memory cimport Memory, new_memory
from pdfq._fast.layout.words cimport Spelt, Word, WordSet, character, comes_next, respell, sort_words, string_of

from pdfq.lexicon import CAPTION_NAMES

cdef WordSet CAPTIONS = WordSet(CAPTION_NAMES, in_any_case=True)
cdef float TAB = 2.5  # ems
cdef int SHARED_STYLES = STRONG | EMPHASIS | MONOSPACE | UNREAD | TURNED | DECORATION | SCANNED | FILLED_IN
cdef uint32_t BULLET_SIGN = ord("•")
cdef Word BLANK, BULLET
cdef LineRecord BLANK_LINE
BLANK_LINE.first = BLANK_LINE.last = &BLANK
respell(&BULLET, &BULLET_SIGN, 1)


cdef inline Word* leading_word(Word** words, Py_ssize_t count) noexcept nogil:
    """The longest word in the size that most of the text has, found by a majority vote."""
    cdef Word* word
    cdef Word* leader = words[0]
    cdef Py_ssize_t votes = 0
    for word in words[:count]:
        if word.size == leader.size or abs(word.size - leader.size) <= 0.05 * leader.size:
            votes += word.length
            leader = word if word.length > leader.length else leader
        else:
            # An index or an exponent is often longer than what carries it.
            votes -= word.length if word.size > leader.size or word.spaced else 0
            if votes < 0:
                leader, votes = word, -votes
    return leader


cdef bint is_in_capitals(Word** words, Py_ssize_t count) noexcept nogil:
    cdef Word* word
    cdef uint32_t c
    cdef bint found = False
    for word in words[:count]:
        for c in word.text[:word.length]:
            if is_lower(c):
                return False
            found |= is_upper(c)
    return found


cdef inline bint is_caption_label(const Word* name, Word* number) noexcept nogil:
    if not (number.digits or (number.length <= 5 and is_in_capitals(&number, 1))):
        return False
    return CAPTIONS.holds(name.text, name.length - (name.final == ":"))


cdef inline bint ends_sentence(Word** words, Py_ssize_t count) noexcept nogil:
    cdef Word* word = words[count - 2 if words[count - 1].style & SUPERSCRIPT and count > 1 else count - 1]
    cdef Py_ssize_t end = word.length
    while character(word, end - 1) in "\"')]”’»」』）":
        end -= 1
    return character(word, end - 1) in ".!?:。！？：؟।"


cdef Line line_of(Word** words, Py_ssize_t count, Memory memory) except NULL nogil:
    """There must be a word, and the array must last as long as the line."""
    cdef Line line = <Line> memory.hold(1, sizeof(LineRecord))
    cdef Word* leader = leading_word(words, count)
    cdef Word* word
    cdef Word* last = NULL
    cdef float x0 = leader.x0, x1 = leader.x1
    cdef int order = leader.index, style = leader.style & SHARED_STYLES, length = 0, letters = 0, digits = 0
    cdef bint verbatim = True, uniform = True
    for word in words[:count]:
        x0, x1, order = min(x0, word.x0), max(x1, word.x1), min(order, word.index)
        length, letters, digits = length + word.length, letters + word.letters, digits + word.digits
        if (word.letters and not word.style & SUPERSCRIPT) or word.style & UNREAD:
            style &= word.style
        verbatim &= word.claimed == NULL and (last == NULL or comes_next(last, word))
        uniform &= word.style == words[0].style and word.link == NULL
        last = word
    line[0] = BLANK_LINE
    line.words, line.word_count, line.first, line.last = words, count, words[0], last
    line.size, line.baseline, line.color, line.font = leader.size, leader.baseline, leader.color, leader.font
    line.top, line.bottom = leader.baseline - 0.8 * leader.size, leader.baseline + 0.2 * leader.size
    line.x0, line.x1, line.order, line.style, line.verbatim, line.uniform = x0, x1, order, style, verbatim, uniform
    line.length, line.letters, line.digits = length, letters, digits
    line.is_numeric = digits > letters or (letters == 0 and 0 < length <= 3)
    line.starts_lower = is_lower(line.first.initial)
    line.may_go_on = is_letter(line.first.initial) and (line.starts_lower or not is_upper(line.first.initial))
    line.ends_sentence, line.ends_in_hyphen = ends_sentence(words, count), last.final in "-‐"
    line.is_caption = count > 1 and is_caption_label(words[0], words[1])
    return line


cdef Line joined(Lines lines, Memory memory) except NULL nogil:
    """One line from several that stand side by side."""
    cdef Line line = line_at(lines, 0), before = NULL
    if lines.count == 1:
        return line
    cdef Py_ssize_t i, count = 0
    cdef Word** words = <Word**> memory.hold(count_words(lines), sizeof(Word*))
    cdef bint tabbed = False
    for i in range(lines.count):
        line = line_at(lines, i)
        line.first.spaced = before == NULL or abs(line.x0 - before.x1) > 0.1 * line.size
        tabbed |= count > 1 and line.x0 - before.x1 > TAB * line.size
        memcpy(words + count, line.words, line.word_count * sizeof(Word*))
        before, count = line, count + line.word_count
    line = line_of(words, count, memory)
    line.tabbed = tabbed
    return line


cdef Line stand_in(LineBlock block, Memory memory) except NULL nogil:
    """A line with no words that holds a block's place while the reading order is found."""
    cdef Line inner, line = <Line> memory.hold(1, sizeof(LineRecord))
    line[0] = BLANK_LINE
    line.block, line.size, line.baseline = block, block.size, block.top + 0.8 * block.size
    line.x0, line.top, line.x1, line.bottom = block.x0, block.top, block.x1, block.bottom
    line.order = block.first_line.order
    for inner in block.lines.items[:block.lines.count]:
        line.order = min(line.order, inner.order)
    return line


cdef int split_at_gaps(Line line, float ems, Lines* parts, Memory memory) except -1 nogil:
    """Add the parts of a line between its wide gaps, from the left. There must be room for one for each word."""
    cdef Word* word
    cdef Word** words = line.words
    cdef float end = line.first.x0
    cdef Py_ssize_t i, start = 0, count = line.word_count
    for word in line.words[:count]:
        if word.x1 < end - line.size or word.x0 < end - 2 * line.size:  # some of it runs the other way
            words = <Word**> memcpy(memory.hold(count, sizeof(Word*)), line.words, count * sizeof(Word*))
            sort_words(words, count, False, memory)
            break
        end = word.x1
    for i in range(1, count + 1):
        end = words[0].x1 if i == 1 else max(end, words[i - 1].x1)
        if start and i == count or i < count and words[i].x0 - end > ems * line.size:
            if words != line.words:
                sort_words(words + start, i - start, True, memory)
            append(parts, line_of(words + start, i - start, memory))
            start = i
    if not start:
        append(parts, line)
    return 0


cdef bint is_typed_rule(Line line) noexcept nogil:
    if line.length < 4 or line.letters or line.digits:
        return False
    cdef Word* word
    cdef uint32_t c
    for word in line.words[:line.word_count]:
        for c in word.text[:word.length]:
            if <Py_UCS4> c not in "-=_─═+ ":
                return False
    return True


cdef int spell(Lines lines, Memory memory, Spelt* spelt) except -1 nogil:
    """The text of some lines, with a space after each but the last."""
    cdef Line line = line_at(lines, 0)
    if lines.count == 1 and line.verbatim:
        spelt[0] = Spelt(line.first.text, line.last.text + line.last.length - line.first.text)
        return 0
    cdef Py_ssize_t start, length = 0
    cdef Word* word
    for line in lines.items[:lines.count]:
        length += line.length + line.word_count + 1
    cdef uint32_t* text = <uint32_t*> memory.take(length, sizeof(uint32_t))
    length = 0
    for line in lines.items[:lines.count]:
        start = length
        for word in line.words[:line.word_count]:
            text[length] = 0x20
            length += word.spaced and length > start
            memcpy(text + length, word.text, word.length * sizeof(uint32_t))
            length += word.length
        while length > start and text[length - 1] == 0x20:
            length -= 1
        text[length], length = 0x20, length + 1
    spelt[0] = Spelt(text, length - 1)
    return 0


cdef str text_of(Line line):
    cdef Memory memory = new_memory()
    cdef Spelt spelt
    spell(Lines(&line, 1), memory, &spelt)
    return string_of(spelt.text, spelt.length)


cdef LineBlock new_block(int kind, Lines lines, Memory memory) except NULL nogil:
    cdef LineBlock block = <LineBlock> memset(memory.hold(1, sizeof(BlockRecord)), 0, sizeof(BlockRecord))
    cdef Line line
    block.kind, block.first_line, block.last_line = kind, &BLANK_LINE, &BLANK_LINE
    block.lines.items, block.room = <Line*> memory.hold(lines.count, sizeof(Line)), lines.count
    for line in lines.items[:lines.count]:
        add_line(block, line, memory)
    return block


cdef int add_line(LineBlock block, Line line, Memory memory) except -1 nogil:
    if block.lines.count == block.room:
        block.room = 2 * block.room + 4
        block.lines.items = <Line*> memcpy(
            memory.hold(block.room, sizeof(Line)), block.lines.items, block.lines.count * sizeof(Line)
        )
    if not block.lines.count:
        block.x0, block.top, block.x1, block.bottom = line.x0, line.top, line.x1, line.bottom
        block.size, block.style, block.first_line = line.size, line.style, line
    append(&block.lines, line)
    block.x0, block.top = min(block.x0, line.x0), min(block.top, line.top)
    block.x1, block.bottom = max(block.x1, line.x1), max(block.bottom, line.bottom)
    block.style, block.length, block.last_line = block.style & line.style, block.length + line.length, line
    return 0


cdef int run_on(LineBlock block, LineBlock rest, Memory memory) except -1 nogil:
    """Take in the rest of the paragraph."""
    cdef Line line
    if block.lines.count:
        block.last_line.wraps = True
    for line in rest.lines.items[:rest.lines.count]:
        add_line(block, line, memory)
    return 0


cdef void cover(LineBlock block, Rectangle box, float size) noexcept nogil:
    """Widen a block's box to hold another. If it has no lines, it takes that box, and `size`."""
    if not block.size:
        block.x0, block.top, block.x1, block.bottom, block.size = box.x0, box.top, box.x1, box.bottom, size
    block.x0, block.top = min(block.x0, box.x0), min(block.top, box.top)
    block.x1, block.bottom = max(block.x1, box.x1), max(block.bottom, box.bottom)


cdef const Word* drawn_bullet() noexcept nogil:
    """The marker of an item that has none among its words."""
    return &BULLET
