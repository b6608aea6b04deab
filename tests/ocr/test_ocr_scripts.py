"""Scans in other scripts than English's, read by the real engines."""

from functools import cache

import numpy as np
import pytest

from pdfq import PdfqError, Reading, Thresholds, iter_pages
from pdfq.ocr.engines import choice, tesseract
from pdfq.ocr.recogniser import Recogniser
from pdfq.ocr.visual_order import left_to_right, with_marks_after_letters
from tests import pdfs
from tests.ocr.reading import TEXT, Spy, likeness, page_of, picture_of, read, shown_in

VIETNAMESE = (
    "Văn phòng cảng mở cửa lúc sáu giờ, khi những chiếc thuyền đầu tiên trở về. Một nhân viên cân từng thùng cá và "
    "ghi số liệu vào sổ, rồi người mua đến trả giá. Đến trưa thì bến đã vắng, và thủy thủ ngồi vá lưới dưới nắng."
)
TEXTS = {"el": pdfs.PROSE["el"], "he": pdfs.PROSE["he"], "vi": VIETNAMESE}


@pytest.mark.parametrize("language", TEXTS)
def test_tesseract_reads_what_the_others_cannot_write_with_no_language_named(tessdata, language):
    page = read(page_of(shown_in(language, TEXTS[language])))
    assert (page.source, page.ocr_engine) == ("ocr", "tesseract")
    assert likeness(page.text, TEXTS[language]) > 0.9
    assert page.text.split()[:3] == TEXTS[language].split()[:3]


def test_each_line_is_read_in_its_own_script(tessdata, weights):
    english, greek = " ".join(TEXT.split()[:22]), " ".join(TEXTS["el"].split()[:20])
    pdf = pdfs.Pdf()
    pdf.page(480, 160).paragraphs([english, greek], 40, 40, width=400)
    page = read(pdfs.scanned(pdf.bytes(), dpi=200), ocr_weights=weights)
    assert page.source == "ocr"
    assert likeness(page.text, f"{english} {greek}") > 0.94


def test_tesseract_is_shown_no_margins_and_its_words_keep_their_places(tessdata):
    line = np.pad(np.asarray(picture_of("Harbour 8011403").crop((100, 135, 400, 180))), [(0, 0), (300, 0)], "maximum")
    (reading,) = tesseract.Tesseract().recognise([line], ["en"])
    assert reading.text == "Harbour 8011403"
    assert 0.5 < reading.positions[0] < 0.56


@pytest.mark.parametrize(("written", "meant"), [("ದಿನಾ೦ಕ", "ದಿನಾಂಕ"), ("ఓం౦", "ఓం"), ("౧౦", "౧౦"), ("೨೦೨೧", "೨೦೨೧")])
def test_a_ring_after_a_telugu_or_kannada_letter_is_no_zero(written, meant):
    ((word,),) = tesseract._words(f"\n5\t1\t1\t1\t1\t1\t0\t0\t50\t20\t90\t{written}\n", written, 1)
    assert word.text == meant


def test_a_scrap_that_fails_as_latin_is_tried_in_the_documents_script():
    spy = Spy(confidence=0.5)
    lines = [np.asarray(picture_of("42").crop((100, 135, 160, 180)))]
    Recogniser(choice.EngineChoice(spy, None, "cpu"), (), {"Greek": "el"}, Thresholds().ocr).read(lines)
    assert ("el",) in spy.languages


def test_an_upside_down_scan_in_another_script(tessdata):
    assert likeness(read(page_of(shown_in("el", TEXTS["el"]).rotate(180))).text, TEXTS["el"]) > 0.9


@pytest.mark.parametrize("language", ["ru", "el", "he", "vi"])
def test_a_users_engine_is_told_the_language_of_the_script(language):
    spy = Spy()
    read(page_of(shown_in(language, (pdfs.PROSE | TEXTS)[language])), ocr_engine=spy)
    assert spy.languages[0] == (language,)


@pytest.fixture
def english_pack_only(tessdata, tmp_path, monkeypatch):
    (tmp_path / "eng.traineddata").symlink_to(tessdata / "eng.traineddata")
    monkeypatch.setenv("TESSDATA_PREFIX", str(tmp_path))
    load, tesseract = choice._built_in, cache(choice._built_in.__wrapped__)
    monkeypatch.setattr(
        choice, "_built_in", lambda name, *rest: (tesseract if name == "tesseract" else load)(name, *rest)
    )
    return tmp_path


def test_a_missing_pack_is_named(english_pack_only):
    page = read(page_of(shown_in("el", TEXTS["el"])))
    assert (page.source, page.text) == ("unread", "")
    assert "tesseract-ocr-ell" in page.ocr_problem


def test_a_corrupt_pack_is_named(english_pack_only):
    (english_pack_only / "ell.traineddata").write_bytes(b"")
    page = read(page_of(shown_in("el", TEXTS["el"])))
    assert (page.source, page.text) == ("unread", "")
    assert "Failed loading language 'ell'" in page.ocr_problem


def test_an_engine_that_lacks_a_languages_letters_is_not_believed(english_pack_only):
    (page,) = stream = iter_pages(page_of(shown_in("vi", VIETNAMESE)))
    assert (page.source, page.ocr_engine) == ("unread", "rapidocr")
    assert stream.lacks_engine  # so a folder run tries the file again
    assert "read without ạ" in page.ocr_problem
    assert "tesseract-ocr-vie" in page.ocr_problem


@pytest.mark.parametrize("language", ["ko", "zh-Hans", "ja", "hu", "ta"])
def test_easyocr_is_passed_over_where_it_cannot_write_the_language(tmp_path, language):
    with pytest.raises(PdfqError, match=r"(?i)easyocr cannot (write|read)"):
        choice.EngineChoice("easyocr", tmp_path, "cpu").ready_for((language,))


def test_easyocr_may_write_the_letters_of_croatian(tmp_path):
    assert set("čćđČĆĐ") <= choice._built_in("easyocr", tmp_path, "cpu").alphabet(["hr"])


def test_vowel_marks_follow_their_letters():
    logical = "كَتَبَ"
    reversed_by_engine = Reading.of(logical[::-1], range(6), [0.1, 1, 0.2, 1, 0.3, 1])
    reading = with_marks_after_letters(reversed_by_engine)
    assert reading.text == "".join(left_to_right(logical)) == "بَتَكَ"
    assert reading.sureness == [1, 0.1, 1, 0.2, 1, 0.3]


def test_figures_keep_their_order_in_a_right_to_left_word():
    assert "".join(left_to_right("(ב-1,250.5)")) == "(1,250.5-ב)"
