# What a page is taken apart into. Positions are in a frame in which text is level and reads towards larger x.
# The page's `Memory` owns it all. Invariant: every number is finite, and a size is positive.

from cpython.object cimport PyObject

from pdfq._fast.layout.boxes cimport Rectangle
from pdfq._fast.layout.memory cimport Memory
from pdfq._fast.layout.words cimport Spelt, Word


cdef extern from "<stdbool.h>":
    ctypedef bint Flag "bool"


# Styles. These and the kinds are plain numbers in Python too, where an enum's operators are slow.
cpdef enum:
    STRONG = 1
    EMPHASIS = 2
    MONOSPACE = 4
    SUPERSCRIPT = 8
    SUBSCRIPT = 16
    UNREAD = 32  # a gap: the word has no text, and its `link` is the reason
    TURNED = 64  # set at another angle than the table that holds it
    DECORATION = 128  # a tagged PDF calls it an artifact
    SCANNED = 256  # from OCR, ours or the file's, so its size is a guess
    BULLETED = 512  # a bullet is drawn before it as a shape
    FILLED_IN = 1024  # the value of a form field
    STRUCK = 2048  # a line is drawn through it
    MATHS = 4096  # stacked inline maths: the word's text is a readable line, and its `link` is its LaTeX

# Kinds of block.
cpdef enum:
    PARAGRAPH
    HEADING
    ITEM
    CODE
    TABLE
    FIGURE
    CAPTION
    FORMULA
    FOOTNOTE
    RUNNING_HEAD
    WATERMARK
    LINE_NUMBERS


cdef struct BlockRecord

# Words side by side. Its size, baseline, font and colour are those of most of its text; its style, of all.
cdef struct LineRecord:
    float x0, top, x1, bottom, baseline, size
    BlockRecord* block  # the table, figure or formula whose place it holds, or NULL
    Word** words
    Word* first  # a blank one if it has none
    Word* last
    int word_count  # never 0, unless the line stands in for a block
    int order, style, font, length, letters, digits
    unsigned int color
    int joint  # how it joins the next line, if it ends in a hyphen that has been judged
    Flag verbatim  # whether its text is one stretch of the page's, and is what the fonts claim
    Flag uniform  # whether its words have one style, and no link
    Flag is_numeric  # whether it is a figure, or a mark that stands for one in a table
    Flag starts_lower, ends_sentence, ends_in_hyphen
    Flag may_go_on  # whether it may start within a sentence: with a small letter, or in a script that has no capitals
    Flag is_caption  # whether it starts as "Table 3" does
    Flag tabbed  # whether it was joined across a wide gap, other than the one after a list's marker
    Flag wraps  # whether its text runs on into the next line of its block
    Flag is_taken  # set only while it is being taken out of some lines

ctypedef LineRecord* Line

cdef struct Lines:
    Line* items
    Py_ssize_t count

# A table's cell that has text in it.
cdef struct Entry:
    Lines lines  # never empty
    int row, last_row, column, last_column

# The lines of a paragraph, a table or another block.
cdef struct BlockRecord:
    Lines lines  # only a figure may have none
    Py_ssize_t room  # for lines
    Line first_line, last_line  # a blank one if it has none
    Entry* entries  # of a table, row by row
    Py_ssize_t entry_count
    float x0, top, x1, bottom, size
    int kind, style, length, header_rows
    int level  # of a heading
    const Word* marker  # of a list item, or NULL
    PyObject* formula  # what was read of a formula, or NULL

ctypedef BlockRecord* LineBlock

cdef struct LineBlocks:
    LineBlock* items
    Py_ssize_t count


cdef Line line_of(Word** words, Py_ssize_t count, Memory memory) except NULL nogil
cdef Line joined(Lines lines, Memory memory) except NULL nogil
cdef Line stand_in(LineBlock block, Memory memory) except NULL nogil
cdef int split_at_gaps(Line line, float ems, Lines* parts, Memory memory) except -1 nogil
cdef bint is_typed_rule(Line line) noexcept nogil
cdef bint is_in_capitals(Word** words, Py_ssize_t count) noexcept nogil
cdef int spell(Lines lines, Memory memory, Spelt* spelt) except -1 nogil
cdef str text_of(Line line)
cdef LineBlock new_block(int kind, Lines lines, Memory memory) except NULL nogil
cdef int add_line(LineBlock block, Line line, Memory memory) except -1 nogil
cdef int run_on(LineBlock block, LineBlock rest, Memory memory) except -1 nogil
cdef void cover(LineBlock block, Rectangle box, float size) noexcept nogil
cdef const Word* drawn_bullet() noexcept nogil


cdef inline Line line_at(Lines lines, Py_ssize_t index) noexcept nogil:
    return lines.items[index]


cdef inline Line* room_for(Py_ssize_t count, Memory memory) except NULL nogil:
    return <Line*> memory.take(count, sizeof(Line))


cdef inline void append(Lines* lines, Line line) noexcept nogil:
    """There must be room."""
    lines.items[lines.count] = line
    lines.count += 1


cdef inline Py_ssize_t count_words(Lines lines) noexcept nogil:
    cdef Line line
    cdef Py_ssize_t count = 0
    for line in lines.items[:lines.count]:
        count += line.word_count
    return count


cdef inline Lines some_of(Lines lines, Py_ssize_t start, Py_ssize_t stop) noexcept nogil:
    return Lines(lines.items + start, stop - start)


cdef inline bint share_baseline(Line a, Line b) noexcept nogil:
    return abs(a.baseline - b.baseline) < 0.3 * min(a.size, b.size)
