"""Puts all that is known of a glyph and its candidate texts into numbers, for the decision model.

`scripts/build_decision_model.py` has to be run again whenever a number here changes.
"""

from functools import lru_cache

from libc.math cimport INFINITY, log, tanh
from libc.string cimport memcpy, memset

from pdfq._fast.repair.evidence cimport FontTally, GlyphCounts, GlyphEvidence

from pdfq.repair.audit import alphabet
from pdfq.repair.audit.alphabet import is_junk, look_alike, plain, script_of
from pdfq.repair.audit.support import LEAST_OFFERED

cdef double NATS = 13.8, LEAST_UNNAMED_FIT = 1e-4
FIT_NATS = NATS

cdef struct QuestionRow:
    float fit[7]
    float candidate[14]
    float text[14]
    # The rest is the same for all of a glyph's candidates.
    float claim[14]
    float glyph[20]
    float others[7]
    float of_its_kind[7]
    float font[14]
    float surroundings[8]


def rows_about(number, font, setting, around, dict readings not None):
    cdef GlyphEvidence glyph = <GlyphEvidence?>font.glyphs[number]
    cdef QuestionRow row
    cdef list rows = []
    cdef int i
    put_glyph(&row, glyph)
    put_font(&row, font, glyph, setting)
    row.surroundings[0] = scaled(around.words)
    for i in range(1, 8):
        row.surroundings[i] = around[i + 1]
    for text, reading in readings.items():
        put_candidate(&row, text, reading, glyph, font.false_claims, setting.script, around.script)
        rows.append((<char *>&row)[:sizeof(row)])
    memset(row.candidate, 0, sizeof(row.candidate))
    memset(row.text, 0, sizeof(row.text))
    for i, chance in enumerate(() if glyph.blank else (glyph.symbol, glyph.foreign)):
        fit, digits = digits_of(max(chance, LEAST_UNNAMED_FIT)), digits_of(chance)
        row.fit = [fit, i == 0, i == 1, chance, digits, chance, digits]
        rows.append((<char *>&row)[:sizeof(row)])
    return b"".join(rows)


cdef double digits_of(double chance) noexcept:
    """From 0, for one in a million, to 1."""
    return 1 + log(chance) / NATS if chance > 1e-6 else 0


cdef double scaled(int count) noexcept:
    return log(1 + min(count, 100)) / 3


@lru_cache(maxsize=4096)
def _kinds_of(str text):
    """All false for the empty text."""
    form, script, is_ideograph = plain(text), script_of(text), alphabet.is_ideograph(text)
    cdef bint single = len(text) == 1, is_ascii = single and text.isascii()
    cdef float[14] kinds = [
        is_ascii and text.isalpha(), is_ascii and text.isdigit(), is_ascii and text.isupper(),
        is_ascii and text.isprintable(), single and "\x80" <= text <= "\xff",
        script == "LATIN" and not text.isascii(), script == "GREEK", is_ideograph,
        script not in ("", "LATIN", "GREEK") and not is_ideograph,
        single and text in alphabet.MATHS, single and text in alphabet.PICTOGRAPHS + "•",
        text.isspace(), len(form) > 1, form in alphabet.INDEX,
    ]
    return (<char *>kinds)[:sizeof(kinds)]


cdef int put_candidate(
    QuestionRow *row, str text, reading, GlyphEvidence glyph, false_claims, str font_script, str word_script
) except -1:
    cdef bint is_claim = text == glyph.claim, is_taken, is_chosen
    cdef str form = plain(text), script = script_of(text)
    cdef double cost, alone = glyph.fit(form), support = is_claim and glyph.support or 0
    cdef double chance = max(glyph.exact * is_claim, <double>glyph.chances.get(form, 0), glyph.blank and text == " ")
    cdef double fit = max(chance, alone, support, <double>LEAST_OFFERED * (form in (glyph.table, glyph.layout)))
    cost, is_taken, is_chosen = reading
    row.fit = [digits_of(fit), 0, 0, chance, digits_of(chance), alone, digits_of(alone)]
    row.candidate = [
        is_claim, form == glyph.best, form == glyph.table, form == glyph.layout,
        not is_claim and look_alike(glyph.claim, text),
        tanh(cost / 3), tanh(cost / 12), tanh(cost / 50), is_taken, is_chosen,
        not is_claim and text in false_claims,
        script != "" and script == word_script,
        script != "" and script == font_script,
        script != "" and word_script not in ("", script),
    ]
    cdef bytes kinds = _kinds_of(text)
    memcpy(row.text, <char *>kinds, sizeof(row.text))
    return 0


cdef int put_glyph(QuestionRow *row, GlyphEvidence glyph) except -1:
    cdef str form = plain(glyph.claim)
    cdef double support = glyph.support or 0
    cdef bint junk = is_junk(glyph.claim)
    cdef bytes kinds = _kinds_of("" if junk else glyph.claim)
    memcpy(row.claim, <char *>kinds, sizeof(row.claim))
    row.glyph = [
        glyph.origin == "map", glyph.origin == "name", glyph.origin == "default", junk, glyph.claim_is_code,
        support, digits_of(support), glyph.support is None, digits_of(glyph.exact), glyph.blank,
        glyph.certainty, glyph.doubt, digits_of(glyph.symbol), digits_of(glyph.foreign),
        glyph.best.isalnum(), glyph.table == form, glyph.table not in ("", form),
        glyph.layout == form, glyph.layout not in ("", form), scaled(glyph.layout_support),
    ]
    return 0


cdef void put_counts(float *numbers, GlyphCounts counts) noexcept:
    cdef double size = counts.glyphs + 0.5
    numbers[:7] = [
        scaled(counts.glyphs), scaled(counts.confirmed), scaled(counts.contradicted), scaled(counts.junk),
        counts.confirmed / size, counts.contradicted / size, counts.junk / size,
    ]


cdef int put_font(QuestionRow *row, font, GlyphEvidence glyph, setting) except -1:
    cdef FontTally tally = <FontTally?>font.tally
    cdef GlyphCounts others, of_its_kind
    tally.count_others(glyph, &others, &of_its_kind)
    put_counts(row.others, others)
    put_counts(row.of_its_kind, of_its_kind)
    cdef double size = others.glyphs + 0.5, by_claims = setting.claims_surprise, by_outlines = setting.outlines_surprise
    row.font = [
        others.illegible / size, others.letters / size, others.foreign / size, others.symbols / size,
        others.doubt / size, tanh(10 * font.repeats / size),
        scaled(tally.blanks), font.named_for_pictures, scaled(min(setting.lies_elsewhere, 8)),
        glyph.claim in font.wrongly_claimed,
        by_claims == INFINITY, tanh(by_claims / 3) * (by_claims != INFINITY),
        by_outlines == INFINITY, tanh(by_outlines / 3) * (by_outlines != INFINITY),
    ]
    return 0
