"""A plain reference for the kernel that puts a glyph's evidence into numbers."""

from math import inf, log, tanh

from pdfq.repair.audit import alphabet
from pdfq.repair.audit.alphabet import is_junk, plain, script_of


def rows_about(glyph, font, setting, around, readings):
    """One after the other."""
    shared = [*of_glyph(glyph), *of_font(font, glyph, setting), scaled(around.words), *around[2:9]]
    rows = [of_candidate(text, *reading, glyph, font, setting, around) for text, reading in readings.items()]
    for i, chance in enumerate([] if glyph.blank else [glyph.symbol, glyph.foreign]):
        rows.append([digits(max(chance, 1e-4)), i == 0, i == 1, *[chance, digits(chance)] * 2, *[0] * 28])
    return [number for row in rows for number in row + shared]


def digits(chance):
    return 1 + log(chance) / 13.8 if chance > 1e-6 else 0


def scaled(count):
    return log(1 + min(count, 100)) / 3


def of_text(text):
    script, single, is_ideograph = script_of(text), len(text) == 1, alphabet.is_ideograph(text)
    return [
        *(
            single and text.isascii() and test(text)
            for test in (str.isalpha, str.isdigit, str.isupper, str.isprintable)
        ),
        *(single and "\x80" <= text <= "\xff", script == "LATIN" and not text.isascii(), script == "GREEK"),
        *(is_ideograph, script not in ("", "LATIN", "GREEK") and not is_ideograph),
        *(single and text in alphabet.MATHS, single and text in alphabet.PICTOGRAPHS + "•"),
        *(text.isspace(), len(plain(text)) > 1, plain(text) in alphabet.INDEX),
    ]


def of_candidate(text, cost, taken, chosen, glyph, font, setting, around):
    is_claim, form, script, alone = text == glyph.claim, plain(text), script_of(text), glyph.fit(plain(text))
    chance = max(glyph.exact * is_claim, glyph.chances.get(form, 0), glyph.blank and text == " ")
    fit = max(chance, alone, (glyph.support or 0) * is_claim, 1e-4 * (form in (glyph.table, glyph.layout)))
    return [
        *(digits(fit), 0, 0, chance, digits(chance), alone, digits(alone), is_claim),
        *(form == glyph.best, form == glyph.table, form == glyph.layout),
        not is_claim and alphabet.look_alike(glyph.claim, text),
        *(tanh(cost / 3), tanh(cost / 12), tanh(cost / 50), taken, chosen, not is_claim and text in font.false_claims),
        *("" != script == around.script, "" != script == setting.script, "" != script != around.script != ""),
        *of_text(text),
    ]


def of_glyph(glyph):
    form, support, junk = plain(glyph.claim), glyph.support or 0, is_junk(glyph.claim)
    return [
        *of_text("" if junk else glyph.claim),
        *(glyph.origin == "map", glyph.origin == "name", glyph.origin == "default", junk, glyph.claim_is_code),
        *(support, digits(support), glyph.support is None, digits(glyph.exact), glyph.blank),
        *(glyph.certainty, glyph.doubt, digits(glyph.symbol), digits(glyph.foreign)),
        *(glyph.best.isalnum(), glyph.table == form, glyph.table not in ("", form)),
        *(glyph.layout == form, glyph.layout not in ("", form), scaled(glyph.layout_support)),
    ]


def kind(claim):
    return claim.isdigit() or (claim.isalpha(), claim.isascii())


def of_counts(glyphs):
    junk = sum(is_junk(glyph.claim) for glyph in glyphs)
    false = sum(glyph.contradicted or glyph.is_stray for glyph in glyphs if not is_junk(glyph.claim))
    counts = [sum(glyph.confirmed for glyph in glyphs), false, junk]
    return [scaled(len(glyphs)), *map(scaled, counts), *(count / (len(glyphs) + 0.5) for count in counts)]


def of_font(font, glyph, setting):
    others = [other for other in font.glyphs.values() if other is not glyph and not other.blank]
    each = [
        (max(g.certainty, g.support or 0) < 0.9, g.sure and g.best.isalnum(), g.foreign > 0.5, g.symbol > 0.5, g.doubt)
        for g in others
    ]
    size, surprises = len(others) + 0.5, (setting.claims_surprise, setting.outlines_surprise)
    return [
        *of_counts(others),
        *of_counts([other for other in others if kind(other.claim) == kind(glyph.claim)]),
        *(sum(row[column] for row in each) / size for column in range(5)),
        *(tanh(10 * font.repeats / size), scaled(sum(other.blank for other in font.glyphs.values()))),
        *(font.named_for_pictures, scaled(min(setting.lies_elsewhere, 8)), glyph.claim in font.wrongly_claimed),
        *(number for bits in surprises for number in (bits == inf, bits != inf and tanh(bits / 3))),
    ]
