"""Arabic as Word sets it in Calibri: a pair of letters without their dots in one glyph, and the dots in another."""

import pdfq
from tests.pdfs import Font, Pdf

SEEN_REH, THREE_DOTS, SIZE = "\ufd0e", "\u06db", 12
FONT = Font("Amiri-Regular", claims={SEEN_REH: "ش", THREE_DOTS: "ی"})
# From left to right. A star stands for the pair with dots over its first letter.
DRAWN = ["ﻉو*", "ﻂﯾا*", SEEN_REH.join(["ﻊﯾ", ""]), "ﺖﮐ*", "ﯽﻗ*", SEEN_REH.join(["ﺖﻋ", ""])]
TYPED = ["شروع", "شرایط", "سریع", "شرکت", "شرقی", "سرعت"]


def document():
    pdf = Pdf()
    page = pdf.page()
    for row, word in enumerate(DRAWN):
        y, start = 72 + 30 * row, word.removesuffix("*")
        page.text(start, 72, y, SIZE, FONT)
        if word != start:
            x = 72 + FONT.width(start, SIZE)
            page.text(THREE_DOTS, x + 0.7 * FONT.width(SEEN_REH, SIZE), y, SIZE, FONT)
            page.text(SEEN_REH, x, y, SIZE, FONT)
    return pdf.bytes()


def read(**options):
    return pdfq.process_pdf(document(), ocr="off", **options).pages[0]


def test_dots_are_joined_to_their_letters():
    page = read()
    assert (page.text.split(), page.source) == (TYPED, "repaired")


def test_a_repaired_copy_has_the_letters_with_their_dots(tmp_path):
    pdfq.repair_pdf(document(), path := tmp_path / "copy.pdf", ocr="off")
    page = pdfq.process_pdf(path, ocr="off", repair=False).pages[0]
    assert (page.text.split(), page.source) == (TYPED, "native")


def test_without_repair_such_words_are_not_vouched_for():
    page = read(repair=False)
    assert (page.source, page.ocr_reason) == ("unread", "glyph_mismatch")
