"""Fonts of the scripts that the glyph classifier lacks. Each text is set as it is drawn, a glyph for each character."""

import pytest

import pdfq
from tests import indic_pdfs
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


@pytest.mark.parametrize("claims", ["none", "tis-620"])
def test_thai_is_read_from_its_outlines(claims):
    letters = set("".join(THAI_DRAWN))
    false = {c: c.encode("tis-620").decode("latin-1") if claims == "tis-620" else None for c in letters}
    page = read(THAI_DRAWN, Font("Garuda", bare=True, claims=false))
    assert (lines_of(page), page.source) == (THAI, "repaired")


@pytest.mark.parametrize("claim", [" ", "\uf70a", '"', None])
def test_a_tone_mark_is_mended_whatever_it_claims(claim):
    assert lines_of(read(THAI_DRAWN, Font("Garuda", bare=True, claims={"่": claim}))) == THAI


PERSIAN_DIGITS = dict(zip("۰۱۲۳۴۵۶۷۸۹٫", "0123456789.", strict=True))


def test_persian_digits_keep_their_ascii_claims():
    page = read(["۱۳۹۶ ۲۰۴۵ ۷٫۸"], Font(bare=True, claims=PERSIAN_DIGITS))
    assert (page.text, page.source, page.has_encoding_issues) == ("1396 2045 7.8", "native", False)


def test_a_year_alone_in_its_font_keeps_its_ascii_claims():
    page = read(["۱۳۹۲"], Font(bare=True, claims=PERSIAN_DIGITS))
    assert (page.text, page.source) == ("1392", "native")


ARABIC = ["كتبت المعلمة الدرس على السبورة", "تعلم الطفل تلوين الصور في المدرسة", "تبدأ الدراسة في صباح يوم السبت"]
RUNNING_ON = {"ي": "\u064d", "ت": "ج", "س": "ؾ", "ر": "غ", "ن": "ى"}


def test_arabic_forms_are_named_by_the_fonts_substitutions():
    page = pdfq.process_pdf(indic_pdfs.with_false_claims("Amiri-Regular", ARABIC, RUNNING_ON), ocr="off").pages[0]
    assert (page.text.split(), page.source) == (" ".join(ARABIC).split(), "repaired")
    assert {change.witness for change in page.repairs[0].changes} == {"table"}


def test_an_arabic_letter_that_claims_a_vowel_mark_is_never_vouched_for():
    data = indic_pdfs.with_false_claims("Amiri-Regular", ARABIC, {"ي": "\u064d"}, without=("GSUB", "post"))
    assert set(pdfq.process_pdf(data, ocr="off").pages[0].text.split()) <= set(" ".join(ARABIC).split())


def test_a_persian_digit_that_claims_another_is_mended_in_ascii():
    page = read(["۱۳۹۶ ۲۰۴۵ ۷۸"], Font(bare=True, claims=PERSIAN_DIGITS | {"۳": "9", "۹": "3"}))
    assert (page.text, page.source) == ("1396 2045 78", "repaired")


KOREAN = ["도서관은 매일 오전 아홉 시에 문을 연다", "회원은 한 번에 다섯 권까지 빌릴 수 있다"]


@pytest.mark.parametrize("bare", [False, True])
def test_korean_syllables_that_miss_by_a_few_places_are_mended(bare):
    page = read(KOREAN, Font("wqy-microhei", bare=bare, claims={"전": "젂", "일": "읷", "한": "핚"}))
    assert (lines_of(page), page.source) == (KOREAN, "repaired")


def test_a_rare_korean_syllable_that_is_really_there_stays():
    lines = [*KOREAN, "똠얌꿍과 커피숖"]
    page = read(lines, Font("wqy-microhei", bare=True))
    assert (lines_of(page), page.source) == (lines, "native")


@pytest.mark.parametrize("claims", [{"用": "用用", "了": "了\uf9ba"}, {"用": "⽤用"}, {"西": "⻄", "民": "⺠"}])
def test_ideographs_that_are_given_twice_or_as_radicals(claims):
    line = "西部的居民使用了新的方法"
    assert read([line], Font("wqy-microhei", claims=claims)).text == line


def test_a_doubtful_glyph_costs_its_word_and_not_its_line():
    lines = ["The first reading of the meter was taken at noon", "and the second one qu☃te late in the evening"]
    page = read(lines, Font(bare=True, claims={"☃": None}), repair=False)
    assert (page.source, len(page.gaps)) == ("unread", 1)
    assert page.text.split() == " ".join(lines).replace("qu☃te", "").split()
    assert page.gaps[0].box.x1 - page.gaps[0].box.x0 < 50


def test_a_glyph_that_claims_a_control_costs_its_line():
    lines = ["The first reading of the meter was taken at noon", "and the second one quite late in the evening"]
    page = read(lines, Font(claims={"q": "\x01"}), repair=False)
    assert (page.source, page.error, page.text) == ("unread", None, lines[0])
