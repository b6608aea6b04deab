"""Choosing engines and languages, and doing without them."""

import logging
import sys
from functools import cache

import numpy as np
import pytest

import pdfq
from pdfq.errors import UsageError
from pdfq.ocr.engines import choice
from pdfq.ocr.engines.proofreading import proofread
from pdfq.ocr.engines.rapid import RapidOcr
from tests import pdfs
from tests.ocr.reading import TEXT, Spy, likeness, page_of, picture_of, read


@pytest.fixture(scope="module")
def scan():
    return page_of(picture_of())


@pytest.mark.parametrize(("least", "source"), [(1.0, "unread"), (0.9, "ocr")])
def test_a_page_read_less_surely_than_the_threshold_keeps_its_text_and_is_not_vouched_for(scan, rapid, least, source):
    page = read(scan, thresholds=pdfq.Thresholds().replace({"ocr.min_page_confidence": least}), **rapid)
    assert (page.source, likeness(page.text, TEXT)) == (source, 1)


@pytest.fixture
def uninstall(monkeypatch):
    def hide(*modules):
        for module in modules:
            monkeypatch.setitem(sys.modules, module, None)

    monkeypatch.setenv("PATH", "")
    monkeypatch.setattr(choice, "_built_in", cache(choice._built_in.__wrapped__))
    return hide


def test_auto_takes_easyocr_when_it_has_weights(scan, weights):
    assert read(scan, ocr_weights=weights).ocr_engine == "easyocr"


def test_auto_supplies_the_signs_that_easyocr_cannot_write(weights):
    lines = [
        "The mooring fee is £450 a year, or $580 for visitors.",
        "The water was 12°C ± 0.5 at the café, as § 14 requires.",
    ]
    page = read(pdfs.scanned(pdfs.simple(lines), dpi=200), ocr_weights=weights)
    assert (page.ocr_engine, page.text.split()) == ("easyocr", " ".join(lines).split())


def test_names_keep_their_accents_on_an_english_page(weights):
    line = "The coach leaves Málaga at nine, stops in Córdoba, and reaches the façade of the Hôtel Müller by noon."
    assert read(page_of(picture_of(line, font=pdfs.SERIF)), ocr_weights=weights).text.split() == line.split()


def test_a_list_of_figures_keeps_the_spaces_that_the_second_engine_drops():
    def reading(text):
        return pdfq.Reading.of(text, np.linspace(0.1, 0.9, len(text)).tolist(), [1.0] * len(text))

    line = np.asarray(picture_of("2009, 2010, £1,250").crop((100, 130, 430, 180)))
    (result,) = proofread([reading("2009, 2010, 81,250")], [line], None, lambda _: [reading("2009,2010, £1,250")])
    assert result.text == "2009, 2010, £1,250"
    assert len(result.positions) == len(result.sureness) == len(result.text)


def test_only_doubtful_words_are_read_twice(weights, monkeypatch):
    shown, reread = [], RapidOcr.reread
    monkeypatch.setattr(RapidOcr, "reread", lambda *given: shown.extend(given[1]) or reread(*given))
    line = "the boats that came back in the morning had paid £450 for the use of the harbour"
    assert read(page_of(picture_of(line, size=9)), ocr_weights=weights).text.strip() == line
    assert 1 < sum(piece.shape[1] / len(piece) for piece in shown) < 7


def test_auto_takes_rapidocr_when_there_are_no_weights(scan, tmp_path):
    page = read(scan, ocr_weights=tmp_path)
    assert (page.ocr_engine, page.source) == ("rapidocr", "ocr")
    assert list(tmp_path.iterdir()) == []


def test_auto_takes_rapidocr_when_easyocr_is_not_installed(scan, uninstall):
    uninstall("easyocr")
    assert read(scan).ocr_engine == "rapidocr"


def two_scans_and_a_sound_page():
    pdf = pdfs.Pdf()
    for _ in range(2):
        pdf.page(480, 260).image(picture_of(dpi=100))
    pdf.page().paragraphs([TEXT])
    return pdf.bytes()


def test_with_no_engine_sound_text_survives_and_one_message_says_what_to_do(uninstall, caplog):
    uninstall("easyocr", "onnxruntime")
    with caplog.at_level(logging.WARNING, "pdfq"):
        document = pdfq.process_pdf(two_scans_and_a_sound_page())
    assert [page.source for page in document.pages] == ["unread", "unread", "native"]
    (message,) = caplog.messages
    assert message.count("pip install") == 1


def test_with_no_weights_the_message_names_the_file(tmp_path):
    document = pdfq.process_pdf(two_scans_and_a_sound_page(), ocr_engine="easyocr", ocr_weights=tmp_path)
    assert [page.source for page in document.pages] == ["unread", "unread", "native"]
    assert str(tmp_path / "english_g2.pth") in document.pages[0].ocr_problem


def test_the_recogniser_alone_reads_a_scan_as_soon_as_it_is_put_there(scan, weights, tmp_path):
    assert read(scan, ocr_engine="easyocr", ocr_weights=tmp_path).source == "unread"
    (tmp_path / "english_g2.pth").symlink_to(weights / "english_g2.pth")
    assert read(scan, ocr_engine="easyocr", ocr_weights=tmp_path).source == "ocr"


def test_a_model_is_loaded_once(scan, easy, monkeypatch):
    read(scan, **easy)
    monkeypatch.setattr("torch.load", lambda *_, **__: pytest.fail("the weights were loaded again"))
    assert read(scan, **easy).source == "ocr"


@pytest.mark.parametrize("is_halved", [False, True])
def test_torch_reads_alike(scan, easy, uninstall, monkeypatch, is_halved):
    """It runs the networks of other scripts, and those on a GPU."""
    monkeypatch.setattr("pdfq.ocr.engines.easy.EasyOcr._is_eight_bit", lambda *_: False)
    monkeypatch.setattr("torch.cpu._is_avx512_bf16_supported", lambda: is_halved)
    assert read(page_of(picture_of(TEXT[:31])), **easy).text.split() == TEXT[:31].split()


def test_a_users_engine_needs_only_text_and_confidence(scan):
    page = read(scan, ocr_engine=Spy(TEXT[:69]))
    assert page.ocr_engine == "spy"
    assert page.text.split() == TEXT[:69].split() * len(pdfs.wrap(TEXT, 400))


def test_a_users_engine_may_give_right_to_left_text_in_logical_order(scan):
    line = " ".join(pdfs.PROSE["he"].split()[:10])
    assert read(scan, ocr_engine=Spy(line), languages="he").text.splitlines()[0] == line


def test_an_engine_that_loses_lines_is_told_so(scan):
    spy = Spy()
    spy.recognise = lambda lines, languages: []
    with pytest.raises(UsageError, match="spy gave 0 readings"):
        pdfq.process_pdf(scan, ocr_engine=spy)


@pytest.mark.parametrize("engine", ["abbyy", None, object()])
def test_an_unknown_engine(engine):
    with pytest.raises(UsageError, match="OCR engine"):
        pdfq.PdfInspector(ocr_engine=engine)


@pytest.mark.parametrize(
    ("given", "expected"),
    [("de", ("de",)), ("EN, de-AT", ("en", "de")), (["ch_sim", "en"], ("zh-Hans", "en")), ("zh_TW", ("zh-Hant",))],
)
def test_languages_as_users_type_them(scan, given, expected):
    spy = Spy()
    read(scan, ocr_engine=spy, languages=given)
    assert set(spy.languages) == {expected}


@pytest.mark.parametrize(
    ("languages", "engine", "message"),
    [
        ("german", "auto", "not a language tag"),
        ("ru,ja", "easyocr", "cannot read ru, ja together"),
        ("ru", "rapidocr", "RapidOCR cannot read ru"),
        ("xx", "auto", "EasyOCR cannot read xx. RapidOCR cannot read xx. Tesseract cannot read xx"),
    ],
)
def test_unsupported_languages(scan, tmp_path, languages, engine, message):
    with pytest.raises(UsageError, match=message):
        pdfq.process_pdf(scan, languages=languages, ocr_engine=engine, ocr_weights=tmp_path)


@pytest.mark.parametrize(
    ("declared", "sound", "expected"),
    [("", "", "en"), ("fr-CA", "", "fr"), ("x-none", "", "en"), ("en-US", pdfs.PROSE["de"], "de")],
)
def test_the_language_comes_from_the_document(declared, sound, expected):
    pdf = pdfs.Pdf(catalog=f"/Lang ({declared})")
    pdf.page(480, 260).image(picture_of())
    pdf.page().paragraphs([sound])
    spy = Spy()
    pdfq.process_pdf(pdf.bytes(), ocr_engine=spy)
    assert spy.languages[0] == (expected,)


@pytest.fixture
def english_only(weights, tmp_path):
    (tmp_path / "english_g2.pth").symlink_to(weights / "english_g2.pth")
    return tmp_path


def test_a_german_scan_with_no_hint_is_read_again_with_its_accents(english_only):
    page = read(page_of(picture_of(pdfs.PROSE["de"])), ocr_weights=english_only)
    assert (page.source, page.ocr_engine) == ("ocr", "rapidocr")
    assert likeness(page.text, pdfs.PROSE["de"]) > 0.97


def test_a_german_scan_read_as_english_is_not_vouched_for(english_only):
    page = read(page_of(picture_of(pdfs.PROSE["de"])), ocr_engine="easyocr", ocr_weights=english_only)
    assert page.source == "unread"
    assert "latin_g2.pth" in page.ocr_problem
