"""A few hundred characters that stand for a font's text on a page, and how well they fit a language."""

import numpy as np

cimport numpy as cnp
from cpython.unicode cimport PyUnicode_4BYTE_KIND, PyUnicode_FromKindAndData
from libc.stdint cimport uint32_t
from libc.string cimport memcpy, memset

from pdfq._fast.arrays cimport rows_of
from pdfq._fast.columns cimport Span
from pdfq._fast.language.ngrams cimport (
    CASELESS, HAN, NO_SCRIPT, SPACE, STEPS, Fit, Model, Tables, best_fit, count_misfits, in_plane, main_script,
    script_at, text_cost,
)

cnp.import_array()

cdef enum:
    WINDOWS = 6  # places, evenly spread through the text, from which words are taken
    WINDOW_SIZE = 56  # characters taken from each
    WINDOW_REACH = 1500  # characters looked at in each
    MAX_WORD = 48
    CAPACITY = WINDOWS * WINDOW_SIZE + MAX_WORD + 1
    SEEN_SLOTS = 512  # a power of two, and more than the words that a sample can hold
    SHORTLIST = 3
    LINE_REACH = 64  # characters of a line that are scored
    MIN_LINE = 12

cdef struct Sample:
    uint32_t[CAPACITY] text
    int length
    uint32_t[SEEN_SLOTS] seen


cdef inline bint is_space(const Tables* tables, uint32_t code) noexcept nogil:
    return tables.shapes[in_plane(code)] == SPACE


cdef inline bint is_letter(const Tables* tables, uint32_t code) noexcept nogil:
    return tables.shapes[in_plane(code)] <= CASELESS


cdef void offer(const Tables* tables, Sample* sample, const uint32_t* word, int length) noexcept nogil:
    """Take a word once only, so that a table's repeated labels do not outvote the rest. Figures are left out."""
    cdef uint32_t key = 1, slot
    cdef int i, letters = 0
    for i in range(length):
        if word[i] > 0x10FFFF:
            return
        if i + 2 < length and word[i] == word[i + 1] == word[i + 2] and not is_letter(tables, word[i]):
            length = i  # a leader follows
            break
        key = (key ^ word[i]) * 0x01000193
        letters += word[i] > 0x7F or is_letter(tables, word[i])
    if letters == 0 or (letters == 1 and script_at(tables, word[0]) != HAN):
        return
    key |= 1
    slot = key >> 16
    while sample.seen[slot % SEEN_SLOTS]:
        if sample.seen[slot % SEEN_SLOTS] == key:
            return
        slot += 1
    sample.seen[slot % SEEN_SLOTS] = key
    memcpy(&sample.text[sample.length], word, length * sizeof(uint32_t))
    sample.length += length + 1
    sample.text[sample.length - 1] = c" "


cdef Py_ssize_t take_words(
    const Tables* tables, Sample* sample, const uint32_t* text, Py_ssize_t at, Py_ssize_t end, int wanted
) noexcept nogil:
    """Take words until the sample is `wanted` long, and return where that was."""
    cdef Py_ssize_t start
    while at < end and sample.length < wanted:
        start = at
        while at < end and at - start < MAX_WORD and not is_space(tables, text[at]):
            at += 1
        if at > start:
            offer(tables, sample, &text[start], at - start)
        else:
            at += 1
    return at


cdef void gather(
    const Tables* tables, Sample* sample, const uint32_t* text, const Span* spans, const Py_ssize_t* order, Py_ssize_t n
) noexcept nogil:
    cdef Py_ssize_t i, total = 0, passed = 0, window = 0, at, end, window_start
    cdef const Span* span
    sample.length = 0
    memset(sample.seen, 0, sizeof(sample.seen))
    for i in range(n):
        total += spans[order[i]].end - spans[order[i]].start
    for i in range(n):
        span = &spans[order[i]]
        at = span.start
        while window < WINDOWS:
            window_start = span.start - passed + window * total // WINDOWS
            if window_start >= span.end:
                break
            if window_start > at:
                at = window_start
                while at > span.start and window_start - at < MAX_WORD and not is_space(tables, text[at - 1]):
                    at -= 1
            end = min(span.end, window_start + WINDOW_REACH)
            at = take_words(tables, sample, text, at, end, (window + 1) * WINDOW_SIZE)
            if at >= span.end and sample.length < (window + 1) * WINDOW_SIZE:
                break
            window += 1
        passed += span.end - span.start


cdef void drop_foreign_words(const Tables* tables, Sample* sample) noexcept nogil:
    cdef int main = main_script(tables, sample.text, sample.length), script, i, kept = 0, word_start = 0
    cdef bint has_main = False, has_other = False
    for i in range(sample.length):
        sample.text[kept] = sample.text[i]
        kept += 1
        script = script_at(tables, sample.text[i])
        has_main |= script == main
        has_other |= script != main and is_letter(tables, sample.text[i])
        if sample.text[i] == c" ":
            if has_other and not has_main and main != NO_SCRIPT:
                kept = word_start
            word_start, has_main, has_other = kept, False, False
    sample.length = kept


cdef tuple read(const Tables* tables, const uint32_t* text, const Span* spans, const Py_ssize_t* order, Py_ssize_t n):
    cdef Sample sample
    gather(tables, &sample, text, spans, order, n)
    drop_foreign_words(tables, &sample)
    cdef Fit fit = best_fit(tables, sample.text, sample.length, SHORTLIST)
    cdef Py_ssize_t misfits = count_misfits(tables, sample.text, sample.length, fit.language)
    words = PyUnicode_FromKindAndData(PyUnicode_4BYTE_KIND, sample.text, sample.length)
    return words, fit.language, fit.cost / <double>STEPS, misfits


cdef const Span* checked_spans(cnp.ndarray spans, Py_ssize_t length) except? NULL:
    cdef const Span* span = <const Span*>rows_of(spans, sizeof(Span))
    cdef Py_ssize_t i
    for i in range(len(spans)):
        if not 0 <= span[i].start <= span[i].end <= length:
            raise ValueError("a span lies outside its text")
    return span


def sample_page(Model model not None, cnp.ndarray text, cnp.ndarray spans, set fonts not None):
    """For some fonts, and for the page if None is one: some words, their language or -1, their bits and misfits."""
    cdef const uint32_t* codes = <const uint32_t*>rows_of(text, sizeof(uint32_t))
    cdef const Span* span = checked_spans(spans, len(text))
    cdef Py_ssize_t i, start = 0, count = len(spans)
    cdef cnp.ndarray by_font = spans["font"].argsort(kind="stable")
    cdef const Py_ssize_t* order = <const Py_ssize_t*>rows_of(by_font, sizeof(Py_ssize_t))
    samples = {}
    for i in range(1, count + 1):
        if i == count or span[order[i]].font != span[order[start]].font:
            if span[order[start]].font in fonts:
                samples[span[order[start]].font] = read(&model.tables, codes, span, &order[start], i - start)
            start = i
    if None in fonts:
        samples[None] = read(&model.tables, codes, span, order, count)
    return samples


cdef double line_cost(const Tables* tables, const uint32_t* line, int length, int language) noexcept nogil:
    cdef int i, letters = 0, spaces = 0
    for i in range(length):
        letters += is_letter(tables, line[i]) and script_at(tables, line[i]) != HAN
        spaces += is_space(tables, line[i])
    if letters < MIN_LINE or 3 * letters < 2 * (length - spaces):
        return 0
    return text_cost(tables, line, length, language) / <double>(STEPS * length)


def line_costs(Model model not None, cnp.ndarray text, cnp.ndarray spans, int language):
    """Bits a character for the start of each span, or 0 if that is short or not mostly letters of an alphabet."""
    cdef const uint32_t* codes = <const uint32_t*>rows_of(text, sizeof(uint32_t))
    cdef const Span* span = checked_spans(spans, len(text))
    cdef Py_ssize_t i, count = len(spans)
    cdef cnp.ndarray costs = np.empty(count)
    cdef double* cost = <double*>cnp.PyArray_DATA(costs)
    if not 0 <= language < model.tables.count:
        raise IndexError(language)
    with nogil:
        for i in range(count):
            cost[i] = line_cost(
                &model.tables, codes + span[i].start, min(span[i].end - span[i].start, <int>LINE_REACH), language
            )
    return costs
