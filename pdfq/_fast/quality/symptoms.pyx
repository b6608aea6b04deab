"""One pass over a text that counts everything the base rules need, for each span, each font and the page."""

import unicodedata

import numpy as np

cimport numpy as cnp
from cpython.bytes cimport PyBytes_FromStringAndSize
from cpython.mem cimport PyMem_Calloc, PyMem_Free
from libc.stdint cimport INT32_MAX, int32_t, uint8_t, uint32_t
from libc.string cimport memset

from pdfq._fast.arrays cimport rows_of
from pdfq._fast.columns cimport ACTUAL_TEXT, INVISIBLE, OCR, REPAIRED, Glyph, Span
from pdfq._fast.language.grammar cimport LEFT_SIGN, OUTSIDE, has_left_signs, is_fault, may_be_syllabic, part_of
from pdfq._fast.quality.counts cimport (
    ALPHABET, ASCII, Counts, Letters, add_counts, letters_of, offer_c1_token, shares_of,
)
from pdfq._fast.quality.rows cimport Measures, MeasureRow, SpanRow

from pdfq._fast.quality.rows import SPAN_ROW
from pdfq.errors import UsageError

cnp.import_array()

# Kinds of character. Those from LEADER on need a look at their neighbours; counting is enough for the others.
cdef enum:
    UNSEEN, SPACE, LOWER, UPPER, ACCENTED, FOREIGN, NUMERAL, LAYOUT, OPERATOR, OTHER
    LEADER, DOLLAR, SIGN, C1, UNREADABLE, KINDS = 16
    # How often each kind follows each other. As the first of a pair, every kind after ACCENTED counts as that.
    PAIRS = (ACCENTED + 1) * KINDS

cdef enum:
    UNICODE_END = 0x110000
    REPLACEMENT = 0xFFFD
    CURRENCY_SIGN = 0xA4
    LONG_TOKEN = 32  # characters from which a token looks like base64
    MIN_RUN = 3  # repeats that make a leader, or a run of placeholders
    LEADER_GAP = 3  # white space that may stand between the dots of a leader
    MAX_ORNAMENTS = 32  # kinds of ornament that are told apart in a font

# Spans with less are not kept, so no threshold may ask for less.
MIN_HIGH_LATIN1_SHARE = 0.25
cdef double min_high_latin1_share = MIN_HIGH_LATIN1_SHARE

cdef object NO_SPAN_ROWS = np.frombuffer(b"", SPAN_ROW)

cdef struct ScannedText:
    const uint32_t* text
    Py_ssize_t length
    const int32_t* glyph_of  # NULL for a bare string
    const Glyph* glyphs
    Py_ssize_t glyph_count
    Py_ssize_t leader_end  # leaders cross spans; this is where the last one seen stops
    bint is_leader

cdef struct Portion:  # what one font shows on a page
    Counts counts
    int32_t[ASCII] histogram
    int32_t[PAIRS] pairs
    uint32_t[MAX_ORNAMENTS] ornament_codes
    int32_t ornament_kinds
    bint cid_only
    Measures measures  # once all is counted

cdef struct Cursor:  # where the scan of a span stands
    Py_ssize_t start, end
    Py_ssize_t token_end, run_end, repeat_end
    bint is_ornament
    Py_ssize_t replacement_at, private_use_at
    int32_t replacement_run, private_use_run

# Filled as characters are met, because asking about all of Unicode would slow every import.
cdef uint8_t[UNICODE_END] kinds
cdef uint8_t[ASCII] base64_mask


cdef uint8_t classify(uint32_t code) noexcept with gil:
    character = chr(code)
    category = unicodedata.category(character)
    if 0x80 <= code <= 0x9F:
        return C1
    if character in "\t\n\r" or category[0] == "Z":
        return SPACE
    if code == REPLACEMENT or category in ("Cc", "Co", "Cs") or code & 0xFFFE == 0xFFFE:
        return UNREADABLE
    if category[0] == "L":
        if code < ASCII:
            return LOWER if category == "Ll" else UPPER
        return ACCENTED if code < 0x370 or 0x1E00 <= code < 0x1F00 or 0xFB00 <= code < 0xFB07 else FOREIGN
    if category[0] in "MN":
        return NUMERAL
    if character in "#*|-`" or category == "Cf" or 0x2500 <= code < 0x25A0:
        return LAYOUT
    if character in "._=~+·․‥…⋯–—―・•":
        return LEADER
    if character in "$¤§":
        return DOLLAR if character == "$" else SIGN
    return OPERATOR if character in "<>{}[]()\\^;" else OTHER


cdef inline uint8_t kind_of(uint32_t code) noexcept nogil:
    if code >= UNICODE_END:
        return UNREADABLE
    if kinds[code] == UNSEEN:
        kinds[code] = classify(code)
    return kinds[code]


cdef inline uint8_t kind_seen(uint32_t code) noexcept nogil:
    """Of a character that `kind_of` has been asked about."""
    return kinds[code] if code < UNICODE_END else UNREADABLE


cdef inline uint8_t kind_at(const ScannedText* page, const Cursor* at, Py_ssize_t i) noexcept nogil:
    return kind_of(page.text[i]) if at.start <= i < at.end else SPACE


cdef inline bint is_letter(uint8_t kind) noexcept nogil:
    return LOWER <= kind <= FOREIGN


cdef inline bint is_private_use(uint32_t code) noexcept nogil:
    return 0xE000 <= code <= 0xF8FF or 0xF0000 <= code < UNICODE_END


cdef inline const Glyph* glyph_at(const ScannedText* page, Py_ssize_t i) noexcept nogil:
    if page.glyph_of == NULL or not 0 <= page.glyph_of[i] < page.glyph_count:
        return NULL
    return &page.glyphs[page.glyph_of[i]]


cdef void count_leader(ScannedText* page, Counts* counts, Py_ssize_t i) noexcept nogil:
    cdef uint32_t code = page.text[i]
    cdef Py_ssize_t ahead = i + 1, repeats = 1
    if i >= page.leader_end:
        page.leader_end = ahead
        while ahead < page.length and ahead - page.leader_end <= LEADER_GAP:
            if page.text[ahead] == code:
                repeats += 1
                page.leader_end = ahead + 1
            elif kind_of(page.text[ahead]) != SPACE:
                break
            ahead += 1
        page.is_leader = repeats >= MIN_RUN
    if page.is_leader:
        counts.layout_marks += 1
        counts.high_latin1 -= code == 0xB7
    else:
        counts.operators += code == c"=" or code == c"_"


cdef void count_placeholder(
    const ScannedText* page, Cursor* at, Counts* counts, Py_ssize_t i, uint8_t kind
) noexcept nogil:
    """`$`, `¤` and `§`, where they stand as they do not in prices, laws or lists."""
    cdef uint8_t before = kind_at(page, at, i - 1), after = kind_at(page, at, i + 1)
    cdef bint between_letters = is_letter(before) and is_letter(after)
    if i >= at.run_end:
        at.run_end = i + 1
        while kind_at(page, at, at.run_end) in (DOLLAR, SIGN):
            at.run_end += 1
        if at.run_end - i >= MIN_RUN:
            counts.placeholder_runs += 1
            counts.placeholder_run_characters += at.run_end - i
    if kind == DOLLAR:
        counts.dollars += 1
        counts.dollars_between += between_letters
    elif (i == at.start or page.text[i - 1] == c"\n") and after == SPACE:
        pass  # a bullet
    elif page.text[i] == CURRENCY_SIGN or between_letters:
        counts.placeholders += 1
    elif after == SPACE and kind_at(page, at, i + 2) == LOWER:
        counts.placeholders += 1


cdef void count_c1(const ScannedText* page, Cursor* at, Counts* counts, Py_ssize_t i) noexcept nogil:
    cdef Py_ssize_t start = i
    cdef int32_t controls = 0
    counts.c1_controls += 1
    if i < at.token_end:
        return
    while kind_at(page, at, start - 1) != SPACE:
        start -= 1
    at.token_end = i
    while kind_at(page, at, at.token_end) != SPACE:
        controls += kind_at(page, at, at.token_end) == C1
        at.token_end += 1
    offer_c1_token(counts, controls, at.token_end - start)


cdef bint is_ornament(const ScannedText* page, Cursor* at, Py_ssize_t i, const Glyph* glyph) noexcept nogil:
    """Whether the glyph stands alone, or only beside itself, as bullets, ticks and leaders do."""
    cdef const Glyph* other
    if i >= at.repeat_end:
        at.repeat_end = i + 1
        while at.repeat_end < at.end:
            other = glyph_at(page, at.repeat_end)
            if other == NULL or other.code != glyph.code:
                break
            at.repeat_end += 1
        at.is_ornament = kind_at(page, at, i - 1) == SPACE and kind_at(page, at, at.repeat_end) == SPACE
    return at.is_ornament


cdef void note_ornament(Portion* font, uint32_t code) noexcept nogil:
    cdef int i
    for i in range(font.ornament_kinds):
        if font.ornament_codes[i] == code:
            return
    if font.ornament_kinds < MAX_ORNAMENTS:
        font.ornament_codes[font.ornament_kinds] = code
        font.ornament_kinds += 1


cdef void count_unreadable(const ScannedText* page, Cursor* at, Counts* counts, Py_ssize_t i) noexcept nogil:
    cdef uint32_t code = page.text[i]
    if code == REPLACEMENT:
        at.replacement_run = at.replacement_run + 1 if at.replacement_at == i - 1 else 1
        at.replacement_at = i
        counts.replacements += 1
        counts.replacement_spans = 1
        counts.replacement_run = max(counts.replacement_run, at.replacement_run)
    elif is_private_use(code):
        at.private_use_run = at.private_use_run + 1 if at.private_use_at == i - 1 else 1
        at.private_use_at = i
        counts.private_use += 1
        counts.private_use_run = max(counts.private_use_run, at.private_use_run)
    else:
        counts.controls += 1


cdef void count_special(
    ScannedText* page, Cursor* at, Portion* font, Counts* counts, Py_ssize_t i, uint8_t kind
) noexcept nogil:
    if kind == LEADER:
        count_leader(page, counts, i)
        return
    cdef const Glyph* glyph = glyph_at(page, i)
    if glyph != NULL and glyph.agreement > 0 and not glyph.flags & INVISIBLE:
        counts.layout_marks += kind == UNREADABLE
    elif kind == DOLLAR or kind == SIGN:
        count_placeholder(page, at, counts, i, kind)
    elif glyph != NULL and is_ornament(page, at, i, glyph):
        counts.ornaments += 1
        counts.layout_marks += 1
        note_ornament(font, glyph.code)
    else:
        if glyph != NULL:
            counts.lost_letters += is_letter(kind_at(page, at, i - 1)) or is_letter(kind_at(page, at, i + 1))
        if kind == C1:
            count_c1(page, at, counts, i)
        else:
            count_unreadable(page, at, counts, i)


cdef void count_syllabic(const ScannedText* page, Counts* counts, Py_ssize_t i) noexcept nogil:
    cdef uint8_t part = part_of(page.text[i])
    if part == OUTSIDE:
        return
    counts.syllabic_letters += 1
    counts.misplaced_marks += is_fault(page.text, page.length, i)
    if has_left_signs(page.text[i]):
        counts.reordering_letters += 1
        counts.left_signs += part == LEFT_SIGN


cdef void count_kinds(const int32_t* pairs, Counts* counts) noexcept nogil:
    """Read the plain counts off the table of pairs. That is done for each font, and only for some spans."""
    cdef int32_t[KINDS] total
    cdef int before, kind
    memset(total, 0, sizeof(total))
    for before in range(SPACE, ACCENTED + 1):
        for kind in range(KINDS):
            total[kind] += pairs[before * KINDS + kind]
    for kind in range(LOWER, KINDS):
        counts.words += pairs[SPACE * KINDS + kind]
    counts.ascii_letters = total[LOWER] + total[UPPER]
    counts.latin_letters = counts.ascii_letters + total[ACCENTED]
    counts.letters = counts.latin_letters + total[FOREIGN]
    counts.alphanumerics = counts.letters + total[NUMERAL]
    counts.layout_marks += total[LAYOUT]
    counts.operators += total[OPERATOR]
    counts.case_shifts = pairs[LOWER * KINDS + UPPER]
    for before in range(LOWER, UPPER + 1):
        counts.letter_pairs += pairs[before * KINDS + LOWER] + pairs[before * KINDS + UPPER]


cdef void count_characters(ScannedText* page, Cursor* at, Portion* font, Counts* counts) noexcept nogil:
    cdef int32_t* pairs = font.pairs
    cdef const uint32_t* text = page.text
    cdef int32_t* histogram = font.histogram
    cdef uint32_t code, low, kind, before = SPACE, token = 0, in_long_tokens = 0, high_latin1 = 0, spaces = 0
    cdef Py_ssize_t i
    for i in range(at.start, at.end):
        code = text[i]
        if code < ASCII:
            low, kind = code, kinds[code]
        else:
            low, kind = 0, kind_of(code)
            high_latin1 += 0xA0 < code <= 0xFF
            if may_be_syllabic(code):
                count_syllabic(page, counts, i)
        if kind >= LEADER:
            count_special(page, at, font, counts, i, kind)
        histogram[low] += 1
        spaces += kind == SPACE
        pairs[before * KINDS + kind] += 1
        before = min(kind, <uint32_t>ACCENTED)
        token = (token + 1) & -<uint32_t>base64_mask[low]
        if token >= LONG_TOKEN:
            in_long_tokens += LONG_TOKEN if token == LONG_TOKEN else 1
    counts.high_latin1 += high_latin1
    counts.long_token_characters = in_long_tokens
    counts.characters = max(at.end - at.start, 0) - spaces


cdef void count_kinds_of_span(const ScannedText* page, const Span* span, Counts* counts) noexcept nogil:
    cdef int32_t[PAIRS] pairs
    cdef uint32_t kind, before = SPACE
    cdef Py_ssize_t i
    memset(pairs, 0, sizeof(pairs))
    for i in range(max(span.start, 0), min(span.end, page.length)):
        kind = kind_seen(page.text[i])
        pairs[before * KINDS + kind] += 1
        before = min(kind, <uint32_t>ACCENTED)
    count_kinds(pairs, counts)


cdef void count_glyphs(const ScannedText* page, const Cursor* at, bint cid_only, Counts* counts) noexcept nogil:
    """What the font audit made of the span's glyphs. The outline of an invisible glyph proves nothing."""
    cdef ScannedText local = page[0]  # which no count can alias
    cdef const Glyph* glyph
    cdef Py_ssize_t i
    cdef int32_t confirmed = 0
    cdef bint is_shown, is_drawn
    for i in range(at.start, at.end):
        # With no branch at each space, which would be mispredicted.
        is_drawn = <size_t>local.glyph_of[i] < <size_t>local.glyph_count
        glyph = &local.glyphs[local.glyph_of[i] * is_drawn]
        is_shown = is_drawn & (glyph.flags & INVISIBLE == 0)
        confirmed += is_shown & (glyph.agreement > 0) & (kind_seen(local.text[i]) != SPACE)
        if glyph.agreement < 0 and is_shown:
            counts.disputed += 1
            counts.agreement = min(counts.agreement, glyph.agreement)
        if cid_only and is_shown and not glyph.agreement > 0 and not glyph.flags & (REPAIRED | ACTUAL_TEXT):
            counts.unmapped += kind_seen(local.text[i]) != SPACE
    counts.confirmed = confirmed
    counts.unmapped = max(0, counts.unmapped - counts.ornaments)


cdef void scan_span(ScannedText* page, const Span* span, Portion* font, Counts* counts) noexcept nogil:
    cdef Cursor at
    memset(&at, 0, sizeof(at))
    memset(counts, 0, sizeof(Counts))
    at.start, at.end = max(span.start, 0), min(span.end, page.length)
    at.replacement_at = at.private_use_at = -2
    count_characters(page, &at, font, counts)
    if page.glyph_count:
        count_glyphs(page, &at, font.cid_only, counts)
    if span.flags & (INVISIBLE | OCR):
        counts.recognised = counts.characters
    add_counts(&font.counts, counts)


cdef bint has_symptom(const Counts* counts) noexcept nogil:
    """False only where no rule could fire on the span or single it out, whatever its thresholds."""
    return (
        counts.replacements or counts.private_use or counts.controls or counts.c1_controls or counts.unmapped
        or counts.dollars_between or counts.placeholders or counts.placeholder_runs or counts.disputed
        or counts.misplaced_marks or 0 < counts.high_latin1 >= min_high_latin1_share * counts.characters
    )


cdef Measures measures_of(const Portion* portion) noexcept nogil:
    cdef const Counts* counts = &portion.counts
    return Measures(counts[0], shares_of(counts), letters_of(counts, portion.histogram, portion.ornament_kinds))


cdef MeasureRow row_of(const Portion* portion, dict more):
    cdef MeasureRow row = MeasureRow.__new__(MeasureRow)
    row.measures, row.more = portion.measures, more
    return row


cdef list letter_counts(const Portion* portion):
    return [portion.histogram[c"a" + i] + portion.histogram[c"A" + i] for i in range(ALPHABET)]


cdef ScannedText page_of(cnp.ndarray text) except *:
    cdef ScannedText page
    memset(&page, 0, sizeof(page))
    page.text, page.length = <const uint32_t*>rows_of(text, sizeof(uint32_t)), len(text)
    if page.length >= INT32_MAX:
        raise UsageError(f"a page of text may have {INT32_MAX - 1:,} characters, and this has {page.length:,}")
    return page


cdef void scan_whole(const uint32_t* text, Py_ssize_t length, Portion* portion) noexcept nogil:
    cdef ScannedText page
    cdef Span span
    cdef Counts counts
    memset(&page, 0, sizeof(page))
    memset(portion, 0, sizeof(Portion))
    page.text, page.length = text, length
    span.start, span.end, span.flags = 0, length, 0
    scan_span(&page, &span, portion, &counts)
    count_kinds(portion.pairs, &portion.counts)


cdef Letters count_string(const uint32_t* text, Py_ssize_t length, Counts* counts) noexcept nogil:
    cdef Portion portion
    scan_whole(text, length, &portion)
    counts[0] = portion.counts
    return letters_of(counts, portion.histogram, 0)


def scan_string(cnp.ndarray text):
    """The measures of a bare text, taken as one span, and how often each letter from a to z occurs."""
    cdef ScannedText page = page_of(text)
    cdef Portion portion
    with nogil:
        scan_whole(page.text, page.length, &portion)
        portion.measures = measures_of(&portion)
    return row_of(&portion, {}), letter_counts(&portion)


cdef void add_portion(Portion* total, const Portion* font) noexcept nogil:
    cdef int i
    add_counts(&total.counts, &font.counts)
    total.ornament_kinds = max(total.ornament_kinds, font.ornament_kinds)
    for i in range(ASCII):
        total.histogram[i] += font.histogram[i]


def scan_page(cnp.ndarray text, cnp.ndarray spans, cnp.ndarray glyph_of, cnp.ndarray glyphs, list fonts, unaudited):
    """The page's row, each font's row, the rows of the spans with a symptom, and the letter counts.

    `glyph_of` is None for text that has no glyphs. `unaudited` says why the audit failed, for the fonts that it did.
    """
    cdef ScannedText page = page_of(text)
    cdef const Span* span = <const Span*>rows_of(spans, sizeof(Span))
    cdef Py_ssize_t i, slot, kept = 0, span_count = len(spans)
    if glyph_of is not None:
        if len(glyph_of) != page.length:
            raise ValueError("glyph_of must be as long as the text")
        page.glyph_of = <const int32_t*>rows_of(glyph_of, sizeof(int32_t))
        page.glyphs, page.glyph_count = <const Glyph*>rows_of(glyphs, sizeof(Glyph)), len(glyphs)

    cdef dict slots = {}
    cdef bint is_same
    # Plain memory, since numpy looks through all the fields of a record whenever it makes an array of them.
    cdef bytes memory = PyBytes_FromStringAndSize(NULL, span_count * (sizeof(SpanRow) + sizeof(Py_ssize_t)))
    cdef SpanRow* rows = <SpanRow*><char*>memory
    cdef Py_ssize_t* slot_of = <Py_ssize_t*>(rows + span_count)
    for i in range(span_count):
        is_same = i and span[i].font == span[i - 1].font
        slot_of[i] = slot_of[i - 1] if is_same else slots.setdefault(span[i].font, len(slots) + 1)

    cdef Py_ssize_t font_count = len(slots)
    cdef Portion* portions = <Portion*>PyMem_Calloc(font_count + 1, sizeof(Portion))  # the first is the whole page's
    if portions == NULL:
        raise MemoryError
    try:
        for font, slot in slots.items():
            portions[slot].cid_only = 0 <= font < len(fonts) and fonts[font].cid_only
        with nogil:
            for i in range(span_count):
                scan_span(&page, &span[i], &portions[slot_of[i]], &rows[kept].counts)
                if has_symptom(&rows[kept].counts):
                    count_kinds_of_span(&page, &span[i], &rows[kept].counts)
                    rows[kept].span, rows[kept].font = i, span[i].font
                    rows[kept].shares = shares_of(&rows[kept].counts)
                    kept += 1
            for slot in range(1, font_count + 1):
                count_kinds(portions[slot].pairs, &portions[slot].counts)
                add_portion(portions, &portions[slot])
                portions[slot].measures = measures_of(&portions[slot])
            portions.measures = measures_of(portions)
        font_rows = [
            row_of(&portions[slot], {
                "font": font,
                "font_name": fonts[font].name if 0 <= font < len(fonts) else "",
                "unaudited": portions[slot].counts.characters if font in unaudited else 0,
                "audit_error": unaudited.get(font, ""),
            })
            for font, slot in slots.items()
        ]
        kept_rows = np.frombuffer(memory[:kept * sizeof(SpanRow)], SPAN_ROW) if kept else NO_SPAN_ROWS
        return row_of(portions, {}), font_rows, kept_rows, letter_counts(portions)
    finally:
        PyMem_Free(portions)


cdef int code
for code in range(ASCII):
    base64_mask[code] = kind_of(code) in (LOWER, UPPER, NUMERAL) or code in b"+/=-_"
