"""Decides where a line has spaces, and which letter each accent belongs to."""

import numpy as np

cimport cython

from pdfq._fast.columns cimport OCR
from pdfq._fast.layout.lines.cells cimport ACCENT, MARK, PLAIN, Cell, lies_over
from pdfq._fast.layout.characters cimport combining_form, is_cjk, is_right_to_left

cdef int MARK_REACH = 40  # cells between a mark and its letter
cdef int SHORTEST_SPELT_OUT = 6
cdef str VOWELS = "aeiouäöüéèáíóúаеиоуыя"
cdef float TOUCHING = 0.04  # ems
cdef float SLANT_GAP = 0.16  # TeX leaves up to this much after a slanted letter, as in f(x)
cdef float OVERLAPPING = 0.14
# Multiples of word_margin.
cdef float BESIDE_DRAWN_SPACES = 1.5  # a line that draws its spaces does not leave narrow ones undrawn
cdef float WITH_WRONG_WIDTHS = 5  # where many letters overlap, as many others stand apart
cdef float BESIDE_CJK = 3.2  # typesetters put a quarter of an em between ideographs and letters
cdef float INSIDE_CJK = 4.5
cdef float SLIGHT_TRACKING = 1.9  # narrower than any space
cdef float WIDE_TRACKING = 6.5


cdef inline bint is_letter(const Cell* cell) noexcept:
    return cell.letter <= 0x10FFFF and (<Py_UCS4> cell.letter).isalpha()


cdef inline bint is_bracket_or_stop(const Cell* cell) noexcept:
    return cell.letter < 0x80 and <Py_UCS4> cell.letter in "()[],.;"


@cython.final
cdef class Spacer:
    """Spells the lines in `order`, one at a time, into `tokens`."""

    def __init__(self, Py_ssize_t length, float word_margin):
        self.word_margin = word_margin
        self.tokens = np.empty(2 * length, np.int32)
        self.gaps = np.empty(length, np.float32)

    cdef Py_ssize_t host_of(self, Py_ssize_t at, Py_ssize_t first, Py_ssize_t stop) noexcept:
        """Where the letter under the mark at `at` is, or -1."""
        cdef Cell mark = self.cells[self.order[at]]
        cdef const Cell* other
        cdef Py_ssize_t step, place
        if is_right_to_left(mark.letter):
            mark.end += 0.1 * mark.size  # these start at their letter's left edge
        elif not combining_form(mark.letter) and at > first and self.order[at - 1] == self.order[at] - 1:
            if mark.end - mark.start < TOUCHING * mark.size or lies_over(&mark, &self.cells[self.order[at - 1]]):
                return -1  # already behind its letter
        for step in range(1, 2 * MARK_REACH):
            place = at + (-(step + 1) // 2 if step % 2 else step // 2)
            if first <= place < stop:
                other = &self.cells[self.order[place]]
                if other.kind == PLAIN and lies_over(&mark, other) and is_letter(other):
                    return place
        # One that overhangs a narrow letter starts in the space beside it.
        if is_right_to_left(mark.letter) and at + 1 < stop and self.cells[self.order[at + 1]].kind == PLAIN:
            return at + 1 if abs(self.cells[self.order[at + 1]].start - mark.start) < mark.size / 2 else -1
        return -1

    cdef int seat_marks(self, Py_ssize_t first, Py_ssize_t stop) except -1:
        """Move each mark to just behind its letter."""
        cdef Py_ssize_t at, host, seat = first
        cdef Cell* cell
        cdef list seats = []
        for at in range(first, stop):
            cell = &self.cells[self.order[at]]
            host = -1 if cell.kind == PLAIN else self.host_of(at, first, stop)
            if host >= 0:
                cell.kind = MARK
                if host > at and cell.space >= 0:
                    self.cells[self.order[host]].space, cell.space = cell.space, -1
            elif cell.kind == PLAIN or combining_form(cell.letter):
                cell.kind, seat = PLAIN if cell.kind == PLAIN else ACCENT, at
            seats.append((host if host >= 0 else seat, cell.kind == MARK, at, self.order[at]))
        seats.sort()
        for at in range(first, stop):
            self.order[at] = seats[at - first][3]
        return 0

    cdef float measure_gaps(self, Py_ssize_t first, Py_ssize_t stop) noexcept:
        """Fill `gaps` with the ems before each cell, and return by how much to multiply `word_margin`."""
        cdef Py_ssize_t at, overlaps = 0
        cdef Cell* cell
        cdef const Cell* last = NULL
        cdef float pen = 0
        cdef bint draws_spaces = False
        for at in range(first, stop):
            cell = &self.cells[self.order[at]]
            self.gaps[at] = 0
            if cell.kind == MARK:
                continue
            if last == NULL:
                last, pen, cell.space = cell, cell.end, -1
                continue
            if self.order[at] != self.order[at - 1] + 1 and self.cells[self.order[at - 1]].kind != MARK:
                cell.space = -1  # it was drawn after some other text
            draws_spaces |= cell.space >= 0
            # A drop cap stands off from the rest of its word.
            if not (last.size > 2 * cell.size and last.baseline - cell.baseline > 0.7 * cell.size and is_letter(last)):
                self.gaps[at] = (cell.start - pen) / max(cell.size, min(last.size, 2 * cell.size))
            if is_cjk(last.letter) and is_cjk(cell.letter):
                self.gaps[at] /= INSIDE_CJK
            elif is_cjk(last.letter) or is_cjk(cell.letter):
                self.gaps[at] /= BESIDE_CJK
            elif cell.font != last.font and self.gaps[at] < SLANT_GAP and is_bracket_or_stop(cell):
                self.gaps[at] = min(self.gaps[at], 0)
            overlaps += (self.gaps[at] < -OVERLAPPING) & (cell.size == last.size) & (cell.start >= last.start)
            last, pen = cell, max(pen, cell.end)
        if not draws_spaces:
            return 1
        return WITH_WRONG_WIDTHS if overlaps >= 2 and 10 * overlaps > stop - first else BESIDE_DRAWN_SPACES

    cdef list undrawn_gaps(self, Py_ssize_t first, Py_ssize_t stop):
        """Those within one font. The gaps round the letters and signs of a formula are no letter-spacing."""
        cdef Py_ssize_t at
        return sorted([
            self.gaps[at] for at in range(first, stop)
            if self.cells[self.order[at]].space < 0
            and self.cells[self.order[at]].font == self.cells[self.order[at - 1]].font
        ])

    cdef int remove_tracking(self, Py_ssize_t first, Py_ssize_t stop, bint after_word, bint before_word) except -1:
        """In a stretch of gaps where no two letters touch, take the usual gap off them all."""
        cdef list gaps = self.undrawn_gaps(first, stop)
        cdef float tracking = gaps[(len(gaps) - 1) // 2] if len(gaps) >= 2 else 1e9
        cdef Py_ssize_t at
        if tracking >= SLIGHT_TRACKING * self.word_margin:
            # It is as wide as a space, and the stretch may begin and end with the spaces after and before whole words.
            first, stop = first + after_word, stop - before_word
            if stop - first < 3:
                return 0
            letters = sum([is_letter(&self.cells[self.order[at]]) for at in range(first - 1, stop)])
            gaps = self.undrawn_gaps(first, stop)
            if len(gaps) < 3:
                return self.close_typed_spaces(first, stop) if letters == stop - first + 1 >= SHORTEST_SPELT_OUT else 0
            tracking = gaps[(len(gaps) - 1) // 2]
            if letters < 0.7 * (stop - first + 1) or tracking > WIDE_TRACKING * self.word_margin:
                return 0
            if gaps[0] < tracking / 2:
                return 0
        for at in range(first, stop):
            self.gaps[at] -= 1.15 * tracking
        return 0

    cdef int close_typed_spaces(self, Py_ssize_t first, Py_ssize_t stop) except -1:
        """Close up a word that is typed with a space after each letter, but not an alphabet or a row of answers."""
        cdef Py_ssize_t at
        cdef str letters = "".join([chr(self.cells[self.order[at]].letter) for at in range(first - 1, stop)]).lower()
        cdef Py_ssize_t vowels = sum([letter in VOWELS for letter in letters])
        if not 0.24 < <float> vowels / len(letters) < 0.6 or len(set(letters) - set("abcde")) < 3:
            return 0
        if letters == "".join(sorted(letters)):
            return 0
        cdef float usual = sorted([self.gaps[at] for at in range(first, stop)])[(stop - first) // 2]
        for at in range(first, stop):
            if self.gaps[at] < 1.4 * usual:
                self.gaps[at], self.cells[self.order[at]].space = 0, -1
        return 0

    cdef Py_ssize_t spell(self, Py_ssize_t first, Py_ssize_t stop) except -1:
        """Put the line `order[first:stop]` at the start of `tokens`, and return how many it takes."""
        cdef Py_ssize_t at, stretch = first + 1, count = 0
        cdef const Cell* cell
        cdef bint touches
        for at in range(first, stop):
            if self.cells[self.order[at]].kind != PLAIN:
                self.seat_marks(first, stop)
                break
        cdef float margin = self.word_margin * self.measure_gaps(first, stop)
        for at in range(first + 1, stop + 1):
            touches = at == stop or (self.gaps[at] <= TOUCHING) & (self.cells[self.order[at]].kind != MARK)
            if touches & (at - stretch >= 2) and not self.cells[self.order[first]].flags & OCR:
                self.remove_tracking(stretch, at, stretch > first + 1, at < stop)
            stretch += touches * (at + 1 - stretch)
        for at in range(first, stop):
            cell = &self.cells[self.order[at]]
            # Where words end cannot be predicted, so a space is always written, and mostly written over.
            self.tokens[count] = DRAWN_SPACE - cell.space if cell.space >= 0 else INFERRED_SPACE
            count += (at > first) & (cell.kind != MARK) & ((cell.space >= 0) | (self.gaps[at] > margin))
            self.tokens[count] = self.order[at]
            count += 1
        return count
