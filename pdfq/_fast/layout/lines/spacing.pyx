"""Decides where a line has spaces, and which letter each accent belongs to."""

from pdfq._fast.columns cimport ACTUAL_TEXT, OCR
from pdfq._fast.layout.lines.cells cimport ACCENT, MARK, PLAIN, Cell, is_arabic, lies_over
from pdfq._fast.layout.characters cimport combining_form, is_cjk, is_letter, is_right_to_left
from pdfq._fast.layout.sorting cimport Ranked, sort_ranked

cdef int MARK_REACH = 40  # cells between a mark and its letter
cdef int SHORTEST_SPELT_OUT = 6
cdef str VOWELS = "aeiouäöüéèáíóúаеиоуыя"
cdef float TOUCHING = 0.04  # ems
cdef float SLANT_GAP = 0.16  # TeX leaves up to this much after a slanted letter, as in f(x)
cdef float WIDEST_LETTER = 1.3
cdef float OVERLAPPING = 0.14
cdef float WIDEST_MOVE = 0.5
cdef float MARK_OVERHANG = 0.2
# Multiples of word_margin.
cdef float BESIDE_DRAWN_SPACES = 1.5  # a line that draws its spaces does not leave narrow ones undrawn
cdef float WITH_WRONG_WIDTHS = 5  # where many letters overlap, as many others stand apart
cdef float BESIDE_CJK = 3.2  # typesetters put a quarter of an em between ideographs and letters
cdef float INSIDE_CJK = 4.5
cdef float SLIGHT_TRACKING = 1.9  # narrower than any space
cdef float WIDE_TRACKING = 6.5
cdef float NARROWEST_SPACE = 0.7  # in a line that is justified very tightly

cdef float LIKE_A_SPACE = 0.7  # of the line's usual space
cdef int SHORT_WORD = 3  # letters; the words of prose are no shorter on average
cdef int JUSTIFIED_SPACES = 5  # so many gaps of one width, all along a line, are no accident of kerning
cdef float UNKNOWN = 1e9


# The gaps between the words of a line.
cdef struct WordGaps:
    float usual
    bint are_even


cdef inline Cell* cell_at(const Spacer* line, Py_ssize_t at) noexcept nogil:
    return &line.cells[line.order[at]]


cdef inline bint is_one_letter(const Cell* cell) noexcept nogil:
    """With /ActualText, one cell may be a whole word."""
    return is_letter(cell.letter) and cell.end - cell.start < WIDEST_LETTER * cell.size


cdef inline bint is_bracket_or_stop(const Cell* cell) noexcept nogil:
    return cell.letter < 0x80 and <char> cell.letter in b"()[],.;"


cdef bint hangs_left_of_next(const Spacer* line, Py_ssize_t at) noexcept nogil:
    """An Arabic mark is drawn before its letter. Its origin may lie just left of it, under the one before."""
    if not 0 < at < line.count - 1 or line.order[at + 1] != line.order[at] + 1:
        return False
    cdef const Cell* mark = cell_at(line, at)
    cdef const Cell* letter = cell_at(line, at + 1)
    cdef float short = letter.start - mark.start
    return (
        letter.kind == PLAIN and is_letter(letter.letter) and letter.space < 0 and mark.end == mark.start
        and 0 <= short < min(MARK_OVERHANG * mark.size, mark.start - cell_at(line, at - 1).start)
    )


cdef Py_ssize_t host_of(const Spacer* line, Py_ssize_t at) noexcept nogil:
    """Where the letter under the mark at `at` is, or -1."""
    cdef Cell mark = cell_at(line, at)[0]
    cdef const Cell* other
    cdef Py_ssize_t step, place
    if is_right_to_left(mark.letter):
        if is_arabic(mark.letter) and hangs_left_of_next(line, at):
            return at + 1
        mark.end += 0.1 * mark.size  # these start at their letter's left edge
    elif not combining_form(mark.letter) and at and line.order[at - 1] == line.order[at] - 1:
        if mark.end - mark.start < TOUCHING * mark.size or lies_over(&mark, cell_at(line, at - 1)):
            return -1  # already behind its letter
    for step in range(1, 2 * MARK_REACH):
        place = at + (-(step + 1) // 2 if step % 2 else step // 2)
        if 0 <= place < line.count:
            other = cell_at(line, place)
            if other.kind == PLAIN and lies_over(&mark, other) and is_letter(other.letter):
                return place
    # One that overhangs a narrow letter starts in the space beside it.
    if is_right_to_left(mark.letter) and at + 1 < line.count and cell_at(line, at + 1).kind == PLAIN:
        return at + 1 if abs(cell_at(line, at + 1).start - mark.start) < mark.size / 2 else -1
    return -1


cdef int seat_marks(const Spacer* line) except -1 nogil:
    """Move each mark to just behind its letter."""
    cdef Py_ssize_t at, host, seat = 0
    cdef Cell* cell
    for at in range(line.count):
        cell = cell_at(line, at)
        host = -1 if cell.kind == PLAIN else host_of(line, at)
        if host >= 0:
            cell.kind = MARK
            if host > at and cell.space >= 0:
                cell_at(line, host).space, cell.space = cell.space, -1
        elif cell.kind == PLAIN or combining_form(cell.letter):
            cell.kind, seat = PLAIN if cell.kind == PLAIN else ACCENT, at
        line.ranks[at] = Ranked(2 * (host if host >= 0 else seat) + (cell.kind == MARK), line.order[at])
    sort_ranked(line.ranks, line.count)
    for at in range(line.count):
        line.order[at] = line.ranks[at].index
    return 0


cdef inline float gap_before(const Cell* cell, const Cell* last, float pen) noexcept nogil:
    """In ems, and scaled so that one margin tells the spaces of any script."""
    cdef float gap = (cell.start - pen) / max(cell.size, min(last.size, 2 * cell.size))
    if last.size > 2 * cell.size and last.baseline - cell.baseline > 0.7 * cell.size and is_letter(last.letter):
        return 0  # a drop cap stands off from the rest of its word
    if is_cjk(last.letter) or is_cjk(cell.letter):
        return gap / (INSIDE_CJK if is_cjk(last.letter) and is_cjk(cell.letter) else BESIDE_CJK)
    if cell.font != last.font and gap < SLANT_GAP and is_bracket_or_stop(cell):
        return min(gap, <float> 0)
    return gap


cdef inline bint is_moved_within_word(const Cell* cell, const Cell* last, float gap) noexcept nogil:
    """A writer of /ActualText draws its spaces, and may set Arabic letters far from where their widths end."""
    return cell.glyph == last.glyph + 1 and gap < WIDEST_MOVE and is_arabic(cell.letter) and is_arabic(last.letter)


cdef float measure_gaps(const Spacer* line) noexcept nogil:
    """Fill `gaps`, and return by how much to multiply `word_margin`."""
    cdef Py_ssize_t at, overlaps = 0
    cdef Cell* cell
    cdef const Cell* last = NULL
    cdef float gap, pen = 0
    cdef bint draws_spaces = False
    for at in range(line.count):
        cell, gap = cell_at(line, at), 0
        if cell.is_usual and last == cell - 1 and line.order[at] == line.order[at - 1] + 1:  # in short, what follows
            draws_spaces |= cell.space >= 0
            gap = (cell.start - pen) / cell.size
            overlaps += (gap < -OVERLAPPING) & (cell.start >= last.start)
            last, pen = cell, max(pen, cell.end)
        elif cell.kind != MARK and last == NULL:
            last, pen, cell.space = cell, cell.end, -1
        elif cell.kind != MARK:
            if line.order[at] != line.order[at - 1] + 1 and cell_at(line, at - 1).kind != MARK:
                cell.space = -1  # it was drawn after some other text
            draws_spaces |= cell.space >= 0
            gap = gap_before(cell, last, pen)
            if gap < -OVERLAPPING:
                # Arabic's tails are kerned under the next letter, however right the widths.
                overlaps += cell.size == last.size and cell.start >= last.start and not is_arabic(cell.letter)
            elif (cell.flags | last.flags) & ACTUAL_TEXT and is_moved_within_word(cell, last, gap):
                gap = 0
            last, pen = cell, max(pen, cell.end)
        line.gaps[at] = gap
    if not draws_spaces:
        return 1
    return WITH_WRONG_WIDTHS if overlaps >= 2 and 10 * overlaps > line.count else BESIDE_DRAWN_SPACES


cdef inline bint has_narrow_gaps(const Spacer* line) noexcept nogil:
    """Whether some might be spaces, kerning or letter-spacing."""
    cdef float least = NARROWEST_SPACE * line.word_margin, most = SLIGHT_TRACKING * line.word_margin
    cdef Py_ssize_t at
    cdef int count = 0
    for at in range(line.count):
        count += (line.gaps[at] > least) & (line.gaps[at] < most)
    return count >= 2


cdef int find_word_gaps(const Spacer* line, WordGaps* found) except -1 nogil:
    """`found` stays as it is unless the line is prose that draws no spaces."""
    cdef Py_ssize_t at, touching = 0, count = 0
    cdef const Cell* cell
    cdef const Cell* last
    for at in range(1, line.count):
        last, cell = cell_at(line, at - 1), cell_at(line, at)
        if cell.space >= 0:
            return 0
        if cell.font == last.font and is_letter(cell.letter) and is_letter(last.letter):
            line.ranks[count].key = line.gaps[at]
            count += line.gaps[at] > TOUCHING
            touching += line.gaps[at] <= TOUCHING
    if count < 2 or touching < (SHORT_WORD - 1) * (count + 1):
        return 0
    sort_ranked(line.ranks, count)
    found.usual = line.ranks[3 * count // 4].key  # kerning adds some narrow gaps
    found.are_even = count >= JUSTIFIED_SPACES and line.ranks[0].key > LIKE_A_SPACE * found.usual
    return 0


cdef bint may_be_short_words(const Spacer* line, Py_ssize_t first, Py_ssize_t stop) noexcept nogil:
    """Whether each character between these gaps could stand alone, as in "for 4 h with"."""
    cdef Py_ssize_t at
    cdef Py_UCS4 letter
    for at in range(first, stop - 1):
        letter = cell_at(line, at).letter
        if is_cjk(letter) or letter in ".,·—":
            return False
    return True


cdef Py_ssize_t rank_undrawn_gaps(const Spacer* line, Py_ssize_t first, Py_ssize_t stop) except -1 nogil:
    """Those within one font. The gaps round the letters and signs of a formula are no letter-spacing."""
    cdef Py_ssize_t at, count = 0
    for at in range(first, stop):
        line.ranks[count].key = line.gaps[at]
        count += cell_at(line, at).space < 0 and cell_at(line, at).font == cell_at(line, at - 1).font
    sort_ranked(line.ranks, count)
    return count


cdef int remove_tracking(const Spacer* line, Py_ssize_t first, Py_ssize_t stop, float space) except -1 nogil:
    """In a stretch of gaps where no two letters touch, take the usual gap off them all."""
    cdef Py_ssize_t at, letters = 0, count = rank_undrawn_gaps(line, first, stop)
    cdef float tracking = line.ranks[(count - 1) // 2].key if count >= 2 else UNKNOWN
    cdef bint is_like_spaces = tracking >= LIKE_A_SPACE * space and may_be_short_words(line, first, stop)
    if is_like_spaces or tracking >= SLIGHT_TRACKING * line.word_margin:
        # It is as wide as a space, and the stretch may begin and end with the spaces after and before whole words.
        first, stop = first + (first > 1), stop - (stop < line.count)
        if stop - first < 3:
            return 0
        for at in range(first - 1, stop):
            letters += is_one_letter(cell_at(line, at))
        count = rank_undrawn_gaps(line, first, stop)
        if count < 3:
            return close_typed_spaces(line, first, stop) if letters == stop - first + 1 >= SHORTEST_SPELT_OUT else 0
        tracking = line.ranks[(count - 1) // 2].key
        if letters < 0.7 * (stop - first + 1) or tracking > WIDE_TRACKING * line.word_margin:
            return 0
        if line.ranks[0].key < tracking / 2:
            return 0
    for at in range(first, stop):
        line.gaps[at] -= 1.15 * tracking
    return 0


cdef int close_typed_spaces(const Spacer* line, Py_ssize_t first, Py_ssize_t stop) except -1 with gil:
    """Close up a word that is typed with a space after each letter, but not an alphabet or a row of answers."""
    cdef Py_ssize_t at
    cdef str letters = "".join([chr(cell_at(line, at).letter) for at in range(first - 1, stop)]).lower()
    cdef Py_ssize_t vowels = sum([letter in VOWELS for letter in letters])
    if not 0.24 < <float> vowels / len(letters) < 0.6 or len(set(letters) - set("abcde")) < 3:
        return 0
    if letters == "".join(sorted(letters)):
        return 0
    cdef float usual = sorted([line.gaps[at] for at in range(first, stop)])[(stop - first) // 2]
    for at in range(first, stop):
        if line.gaps[at] < 1.4 * usual:
            line.gaps[at], cell_at(line, at).space = 0, -1
    return 0


cdef inline float room_before(const Spacer* line, Py_ssize_t at) noexcept nogil:
    """A mark touches nothing."""
    return UNKNOWN if line.has_marks and cell_at(line, at).kind == MARK else line.gaps[at]


cdef Py_ssize_t spell(const Spacer* line, int32_t* tokens) except -1 nogil:
    """Put the line into `tokens`, which has room for two for each cell, and return how many it takes."""
    cdef Py_ssize_t at, stretch, count = 0
    cdef const Cell* cell
    cdef float margin = line.word_margin * measure_gaps(line)
    cdef WordGaps spaces = WordGaps(UNKNOWN, False)
    if has_narrow_gaps(line):
        find_word_gaps(line, &spaces)
    if spaces.are_even:
        margin = min(margin, max(LIKE_A_SPACE * spaces.usual, NARROWEST_SPACE * margin))
    at = line.count if cell_at(line, 0).flags & OCR else 1
    while at + 1 < line.count:
        stretch, at = at, at + 1
        if min(room_before(line, stretch), room_before(line, at)) > TOUCHING:
            while at < line.count and room_before(line, at) > TOUCHING:
                at += 1
            if not is_arabic(cell_at(line, stretch).letter):  # its letters are joined
                remove_tracking(line, stretch, at, spaces.usual)
    for at in range(line.count):
        cell = cell_at(line, at)
        # Where words end cannot be predicted, so a space is always written, and mostly written over.
        tokens[count] = DRAWN_SPACE - cell.space  # which is INFERRED_SPACE if none is drawn
        count += (at > 0) & (cell.kind != MARK) & ((cell.space >= 0) | (line.gaps[at] > margin))
        tokens[count] = line.order[at]
        count += 1
    return count
