"""Fonts of the scripts that the glyph classifier lacks. Each text is set as it is drawn, a glyph for each character."""

import pytest

import pdfq
from tests.pdfs import Font, Pdf

HINDI = ["किताब मेज़ पर रखी है और बिजली नहीं है", "दिन भर बारिश होती रही लेकिन किसान खुश थे", "विकास के लिए शिक्षा ज़रूरी है"]
HINDI_DRAWN = ["िकताब मेज़ पर रखी है और िबजली नहीं है", "िदन भर बािरश होती रही लेिकन िकसान खुश थे", "िवकास के िलए िशक्षा ज़रूरी है"]
TAMIL, TAMIL_DRAWN = ["மாலை வேலை நேரம் சொல் கோடு"], ["மாைல ேவைல ேநரம் ெசால் ேகாடு"]
THAI = ["สำนักงานจะทำการตามกำหนดเวลา", "กรุณานำคำขอมาส่งก่อนวันทำงาน", "ผู้ซื้อต้องจ่ายค่าน้ำที่ธนาคาร"]
THAI_DRAWN = [line.replace("้ำ", "ํ้า").replace("ำ", "ํา") for line in THAI]


def read(lines, font, state="", **options):
    pdf = Pdf()
    page = pdf.page()
    for row, line in enumerate(lines):
        page.text(line, y=72 + 16 * row, font=font, state=state)
    return pdfq.process_pdf(pdf.bytes(), ocr="off", **options).pages[0]


def lines_of(page):
    return [item.text for item in page.items]


@pytest.mark.parametrize("bare", [False, True])
@pytest.mark.parametrize(
    ("face", "drawn", "typed"),
    [("Lohit-Devanagari", HINDI_DRAWN, HINDI), ("Lohit-Tamil", TAMIL_DRAWN, TAMIL), ("Garuda", THAI_DRAWN, THAI)],
)
def test_a_true_map_gives_logical_order(face, drawn, typed, bare):
    page = read(drawn, Font(face, bare=bare))
    assert (lines_of(page), page.source, page.has_encoding_issues) == (typed, "native", False)


@pytest.mark.parametrize("state", ["", "3 Tr"])
def test_text_that_is_set_in_logical_order_stays_so(state):
    assert lines_of(read(HINDI, Font("Lohit-Devanagari"), state)) == HINDI


@pytest.mark.parametrize("bare", [False, True])
def test_a_vowel_sign_that_claims_a_consonant_is_never_vouched_for(bare):
    font = Font("Lohit-Devanagari", bare=bare, claims={"ि": "क"})
    found = read(HINDI_DRAWN, font, repair=False)
    assert (found.source, found.ocr_reason) == ("unread", "glyph_mismatch")
    assert "ककताब" not in found.text
    page = read(HINDI_DRAWN, font)
    assert page.source == "unread" or lines_of(page) == HINDI


def test_the_fonts_own_map_mends_letters_that_changed_places():
    page = read(HINDI_DRAWN, Font("Lohit-Devanagari", claims={"ि": "व", "व": "ि", "र": "न"}))
    assert (lines_of(page), page.source) == (HINDI, "repaired")


def test_armenian_is_checked_against_its_fonts_own_map():
    line = "Բոլոր մարդիկ ծնվում են ազատ ու հավասար"
    assert lines_of(read([line], Font(claims={"մ": "ն"}))) == [line]


def test_sara_am_as_word_writes_it():
    page = read(THAI_DRAWN, Font("Garuda", claims={"ํ": " ", "า": "ำ"}))
    assert (lines_of(page), page.source) == (THAI, "repaired")


def test_marks_that_their_consonant_has_claimed_are_not_told_twice():
    page = read(["วันที่สาม", "สามวัน"], Font("Garuda", bare=True, claims={"ว": "วั", "ท": "ที่", "่": None}))
    assert (lines_of(page), page.source != "unread") == (["วันที่สาม", "สามวัน"], True)


@pytest.mark.parametrize(
    ("face", "drawn", "lost"), [("Garuda", THAI_DRAWN, "่ํ"), ("Lohit-Devanagari", HINDI_DRAWN, "ेंर")]
)
def test_repair_writes_no_character_of_another_script_into_a_word(face, drawn, lost):
    page = read(drawn, Font(face, bare=True, claims=dict.fromkeys(lost)))
    assert all(character.isspace() or "\u0900" <= character < "\u0e80" for character in page.text)
    assert page.has_encoding_issues
