"""Indic fonts whose maps are false are read from their outlines, and sound ones are left alone."""

import subprocess
import sys

import numpy as np
import pytest
from pdfminer.layout import LAParams

import pdfq
from pdfq.extract import PdfReader
from pdfq.layout import group
from pdfq.repair.audit.auditor import Auditor
from pdfq.repair.indic.models import script_model
from pdfq.repair.indic.scripts import script_of
from pdfq.repair.repairer import Repairer
from tests import indic_pdfs, pdfs, prose

DEVANAGARI, TAMIL = "Lohit-Devanagari", "Lohit-Tamil"
HINDI = [
    "भारत के किसान वर्षा के मौसम में धान और मक्का की खेती करते हैं।",
    "विद्यालय में बच्चों को हिंदी, गणित और विज्ञान पढ़ाया जाता है।",
    "सरकार ने स्वास्थ्य और शिक्षा के लिए नई योजना प्रस्तुत की है।",
    "इस पुस्तक में धर्म, इतिहास और संस्कृति पर कई लेख मिलते हैं।",
    "हर व्यक्ति को अपने अधिकार और कर्तव्य का ज्ञान होना चाहिए।",
    "गर्मियों की छुट्टी में हम दिल्ली से शिमला तक रेल से गए थे।",
]
TAMIL_LINES = [
    "தமிழ் மொழி மிகவும் பழமையான மொழிகளில் ஒன்றாகும்.",
    "மாணவர்கள் காலையில் பள்ளிக்குச் சென்று பாடம் படித்தனர்.",
    "இந்த ஆண்டு மழை அதிகமாக இருந்ததால் விளைச்சல் பெருகியது.",
    "அவர் நேற்று கோயிலுக்குப் போய் வீடு திரும்பினார்.",
]
SAMPLES = [(DEVANAGARI, HINDI), (TAMIL, TAMIL_LINES)]


def page_of(data, **options):
    return pdfq.process_pdf(data, ocr="off", **options).pages[0]


def pdftotext(path):
    return subprocess.run(["pdftotext", "-raw", path, "-"], capture_output=True, encoding="utf-8", check=True).stdout


def words(lines):
    return " ".join(lines).split()


@pytest.mark.parametrize(("name", "lines"), SAMPLES)
@pytest.mark.parametrize("without", [(), ("GSUB",), ("GSUB", "cmap", "post")])
def test_a_map_that_is_out_of_step_is_repaired_whichever_tables_are_left(name, lines, without):
    page = page_of(indic_pdfs.as_word_writes(name, lines, without))
    assert page.text.split() == words(lines)
    assert (page.source, page.has_encoding_issues) == ("repaired", True)
    assert page.raw_text.split() != words(lines)


def test_a_conjunct_is_named_by_the_fonts_substitutions_where_it_has_them():
    def witnesses(without):
        (repair,) = page_of(indic_pdfs.as_word_writes(DEVANAGARI, HINDI, without)).repairs
        return {change.repaired: change.witness for change in repair.changes}

    assert witnesses(())["क्ष"] == "table"
    assert witnesses(("GSUB",))["क्ष"] in ("outline", "language")


@pytest.mark.parametrize(("name", "lines"), SAMPLES)
@pytest.mark.parametrize("mapped", [True, False])
def test_a_legacy_font_is_read(name, lines, mapped):
    page = page_of(indic_pdfs.in_a_legacy_font(name, [lines], mapped=mapped))
    assert page.text.split() == words(lines)
    assert page.source == "repaired"


@pytest.mark.parametrize(("name", "lines", "cut"), [(DEVANAGARI, HINDI, "कसमअ"), (TAMIL, TAMIL_LINES, "களழ")])
def test_letters_are_built_from_their_pieces(name, lines, cut):
    assert page_of(indic_pdfs.in_a_legacy_font(name, [lines], cut=cut)).text.split() == words(lines)


def test_a_glyph_that_cannot_be_read_flags_its_page_and_costs_only_its_words():
    page = page_of(indic_pdfs.in_a_legacy_font(DEVANAGARI, [HINDI], scribbled="ख"))
    assert (page.source, page.ocr_reason) == ("unread", "glyph_mismatch")
    assert page.text.split() == [word for word in words(HINDI) if "ख" not in word]
    assert len(page.repairs[0].doubtful) == 1


def test_a_word_in_doubt_leaves_no_part_of_a_split_vowel_behind():
    page = page_of(indic_pdfs.in_a_legacy_font(TAMIL, [[*TAMIL_LINES, "அவர் ஜோதி"]], scribbled="ஜ"))
    assert page.text.split() == [*words(TAMIL_LINES), "அவர்"]


def test_names_and_slips_are_read_as_they_are_drawn():
    lines = [*TAMIL_LINES, "கண்டுபுடி டியாச்ரிடிக் வழ்ங்கப்பட்டன"]
    page = page_of(indic_pdfs.in_a_legacy_font(TAMIL, [lines]))
    assert (page.text.split(), page.source) == (words(lines), "repaired")


@pytest.mark.parametrize("letter", "ఙఞఋಙಞಋഢऽ")
def test_a_rare_letter_has_a_class_and_need_not_be_taken_for_a_commoner_one(letter):
    assert letter in script_model(script_of(letter)).labels


def test_punctuation_is_never_taken_for_a_piece_of_a_letter():
    lines = [*HINDI, "मैं हूँ। प्रश्न–पत्र के पश्चात्, सी.बी.आई. घाटियाँ...सारे"]
    assert page_of(indic_pdfs.in_a_legacy_font(DEVANAGARI, [lines], cut="कत")).text.split() == words(lines)


def test_a_typeface_that_is_mostly_unreadable_gives_no_text():
    page = page_of(indic_pdfs.in_a_legacy_font(DEVANAGARI, [HINDI], scribbled="करसतनम"))
    assert (page.source, page.text) == ("unread", "")


def test_without_repair_a_legacy_font_is_flagged():
    page = page_of(indic_pdfs.in_a_legacy_font(DEVANAGARI, [HINDI]), repair=False)
    assert (page.source, page.text) == ("unread", "")


def test_a_legacy_font_is_read_in_every_window():
    pages = [[HINDI[number % 6], HINDI[(number + 1) % 6]] for number in range(66)]
    document = pdfq.process_pdf(indic_pdfs.in_a_legacy_font(DEVANAGARI, pages), ocr="off")
    assert [page.text.split() for page in document.pages] == list(map(words, pages))


@pytest.mark.parametrize(("name", "lines"), SAMPLES)
def test_a_sound_file_is_left_alone(name, lines):
    page = page_of(indic_pdfs.as_a_browser_writes(name, lines))
    assert page.text.split() == words(lines)
    assert (page.source, page.has_encoding_issues, page.repairs) == ("native", False, [])


def test_a_latin_document_loads_none_of_it(tmp_path):
    (path := tmp_path / "latin.pdf").write_bytes(pdfs.simple(prose.PARAGRAPHS))
    program = (
        "import sys, pdfq; pdfq.process_pdf(sys.argv[1], ocr='off');"
        "from pdfq.repair.indic import scripts; assert not scripts.script_network.cache_info().misses;"
        "assert 'pdfq.repair.indic.models' not in sys.modules"
    )
    subprocess.run([sys.executable, "-c", program, path], check=True)


def test_bold_type_that_is_drawn_over_itself_is_read_once():
    page = page_of(indic_pdfs.in_a_legacy_font(DEVANAGARI, [HINDI], cut="क", strikes=3))
    assert page.text.split() == words(HINDI)


@pytest.mark.parametrize(
    "make",
    [
        lambda: indic_pdfs.as_word_writes(DEVANAGARI, HINDI),
        lambda: indic_pdfs.in_a_legacy_font(DEVANAGARI, [HINDI], cut="कस"),
        lambda: indic_pdfs.as_indesign_writes(DEVANAGARI, HINDI),
    ],
    ids=["word", "legacy", "indesign"],
)
def test_a_repaired_copy_spells_its_words_for_other_readers(make, tmp_path):
    data, path = make(), tmp_path / "copy.pdf"
    assert pdfq.repair_pdf(data, path, ocr="off").unread_pages == []
    assert pdftotext(path).split() == words(HINDI)
    assert page_of(path, repair=False).text.split() == words(HINDI)
    assert (np.asarray(pdfs.render(path.read_bytes())) == np.asarray(pdfs.render(data))).all()


def test_a_repaired_copy_does_not_pass_a_doubtful_word_off_as_read(tmp_path):
    data, path = indic_pdfs.in_a_legacy_font(DEVANAGARI, [HINDI], scribbled="ख"), tmp_path / "copy.pdf"
    assert pdfq.repair_pdf(data, path, ocr="off").unread_pages == [1]
    assert page_of(path).source == "unread"
    assert [word for word in pdftotext(path).split() if "\ufffd" not in word] == [
        w for w in words(HINDI) if "ख" not in w
    ]


def repaired_with(recognise):
    with PdfReader(indic_pdfs.in_a_legacy_font(DEVANAGARI, [HINDI], scribbled="ध")) as reader:
        auditor = Auditor(reader.fonts)
        repairer = Repairer(auditor, recognise)
        (page,) = repairer.repair(auditor.audit([reader.read(1)]))
        return repairer.repairs[0], group(page, LAParams()).string


def test_what_the_recogniser_reads_in_a_few_lines_serves_all_the_words():
    def recognise(_, boxes):
        """It gives up on one line that has the letter."""
        rows = [round((box.bottom - 76) / 20) for box in boxes]
        return ["" if row == 4 else HINDI[row] for row in rows]

    repair, text = repaired_with(recognise)
    assert [change.repaired for change in repair.changes if change.witness == "ocr"] == ["ध"]
    assert (repair.doubtful, text.split()) == ((), words(HINDI))


def test_readings_that_disagree_settle_nothing():
    readings = [HINDI[0].replace("ध", "घ"), "", "", HINDI[3].replace("ध", "थ"), HINDI[4], ""]
    repair, _ = repaired_with(lambda _, boxes: [readings[round((box.bottom - 76) / 20)] for box in boxes])
    assert len(repair.doubtful) == 1


def test_claims_that_complete_the_actual_text_beside_them_are_kept():
    page = page_of(indic_pdfs.as_indesign_writes(DEVANAGARI, HINDI))
    assert page.text.split() == words(HINDI)
