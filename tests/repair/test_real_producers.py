"""Papers as pdfTeX, dvips with Ghostscript, and LibreOffice write them."""

import io
import unicodedata
from random import Random

import pikepdf
import pytest

import pdfq
from pdfq import damage
from pdfq.extract import PdfReader
from pdfq.repair.bitmaps.face import BitmapFace
from pdfq.repair.write import set_to_unicode
from tests import pdfs
from tests.repair import papers
from tests.repair.old_ghostscript import pooled

PAPER = [papers.HEADING, pdfs.PARAGRAPHS[0], *papers.SENTENCES.values()]
LETTER = f"{pdfs.PARAGRAPHS[0]} {papers.INVOICE}"
NO_FLOORS = {"repair.min_confidence": 0, "repair.min_look_alike_confidence": 0}
SAME_SIGN = str.maketrans("’∆", "'Δ")


def read(data, **options):
    return pdfq.process_pdf(data, ocr="off", **options)


def unspaced(text):
    return "".join(unicodedata.normalize("NFKC", text.translate(SAME_SIGN)).split())


def assert_reads_as_the_paper(page):
    assert page.source != "unread"
    assert unspaced(page.text) == unspaced("".join(PAPER))
    assert pdfs.PARAGRAPHS[0] in " ".join(page.text.translate(SAME_SIGN).split())


def with_claims(data, claims):
    """`claims` are by each glyph's true text."""
    with PdfReader(data) as reader, pikepdf.open(io.BytesIO(data)) as pdf:
        reader.read(1)
        for font in reader.fonts:
            texts = {code: font.claimed(code) for code in font.table.codes}
            set_to_unicode(pdf, font, {code: claims.get(text, text) for code, text in texts.items()})
        pdf.save(copy := io.BytesIO())
    return copy.getvalue()


def test_sound_maths_fonts_are_left_alone():
    document = read(papers.read("pdftex"))
    assert_reads_as_the_paper(document.pages[0])
    assert not document.has_encoding_issues
    assert [change.repaired for repair in document.repairs for change in repair.changes] == ["°"]


@pytest.mark.parametrize("name", ["pdftex_bitmaps", "dvips_300", "dvips_600"])
@pytest.mark.parametrize("pool", [False, True], ids=["a font for each face", "pooled"])
def test_bitmap_fonts(name, pool):
    (page,) = read(pooled(papers.read(name)) if pool else papers.read(name)).pages
    assert_reads_as_the_paper(page)
    assert page.markdown.startswith(f"# {papers.HEADING}\n")
    assert f"*{papers.EMPHASISED}*" in page.markdown


@pytest.mark.parametrize("pool", [False, True], ids=["a font for each face", "pooled"])
def test_bitmaps_keep_their_case_their_lettering_and_their_accents(pool):
    (page,) = read(pooled(papers.read("notation")) if pool else papers.read("notation")).pages
    assert page.source != "unread"
    for sentence in papers.NOTATION.values():
        assert sentence.replace(" ", "") in "".join(page.text.replace("φ", "ϕ").replace("–", "−").split())


def test_a_face_of_bitmaps_claims_what_its_font_does():
    with PdfReader(pdfs.simple("eel", font=pdfs.Font(kind="type3-bitmap", bare=True, claims={"e": "#"}))) as reader:
        reader.read(1)
        (font,) = reader.fonts
        face = BitmapFace(font, 1, (False, False, False), is_pooled=False)
        assert [face.describe(code)[:2] for code in font.table.codes] == [("#", False), ("l", False)]


def test_a_pool_of_turned_bitmaps():
    assert_reads_as_the_paper(read(pooled(papers.read("dvips_600"), turned=True)).pages[0])


@pytest.mark.parametrize("pool", [False, True], ids=["a font for each face", "pooled"])
def test_the_boxes_and_sizes_of_bitmaps_are_those_of_the_type(pool):
    data = papers.read("dvips_600")
    items, true_items = (read(file).pages[0].items for file in (pooled(data) if pool else data, papers.read("pdftex")))
    for item, true in zip(items[:3], true_items, strict=False):
        assert item.size == pytest.approx(true.size, rel=0.08)
        assert item.box == pytest.approx(true.box, abs=2.5)


def test_the_repaired_copy_of_a_pool_has_its_letters():
    pdfq.repair_pdf(pooled(papers.read("dvips_600")), copy := io.BytesIO(), ocr="off")
    (page,) = read(copy).pages
    assert_reads_as_the_paper(page)
    assert not page.has_encoding_issues


@pytest.mark.parametrize("name", papers.WRITER)
def test_unseen_typefaces_are_left_alone(name):
    document = read(papers.read(name))
    assert unspaced(document.text) == unspaced("".join(text for _, text in papers.WRITER[name]))
    assert (document.repairs, document.has_encoding_issues) == ([], False)


@pytest.mark.parametrize("name", ["writer_vollkorn", "writer_pt_sans", "writer_jetbrains"])
@pytest.mark.parametrize("kind", ["permutation", "digits", "swap", "missing-map"])
def test_unseen_typefaces_are_repaired(name, kind):
    (page,) = read(damage.pdf(papers.read(name), kind, strip=True).data).pages
    assert (page.source, unspaced(page.text)) == ("repaired", unspaced(LETTER))


@pytest.mark.parametrize("seed", range(4))
def test_a_journal_font_of_signs_under_letters_and_digits(seed):
    claims = dict(zip("\u00b5α−°×±=<≥", "ma28365,$", strict=True))
    if seed:
        claims = dict(zip(claims, Random(seed).sample("abcdefghlmuvw0123456789#&{", len(claims)), strict=True))
    (page,) = read(with_claims(papers.read("writer_signs"), claims)).pages
    assert (page.source, unspaced(page.text)) == ("repaired", unspaced(papers.MEASURES.replace("|", "")))
    assert page.has_encoding_issues


def test_the_confidence_floors_keep_guesses_out_of_the_text():
    """These letters are too few for the font to be given up, and some are too unclear to be repaired."""
    data = with_claims(papers.read("writer_handwriting"), dict.fromkeys("bs", "\ufffd"))
    careful, reckless = read(data), read(data, thresholds=pdfq.Thresholds().replace(NO_FLOORS))
    assert careful.pages[0].source == "unread"
    assert set(careful.text.split()) < set(LETTER.split())
    assert not set(reckless.text.split()) <= set(LETTER.split())


@pytest.mark.parametrize("seed", range(8))
def test_handwriting_with_no_claims_is_never_misread(seed):
    letters = sorted(set(LETTER) - {" "})
    lost = Random(seed).sample(letters, len(letters) if seed == 0 else 2 * seed)
    (page,) = read(with_claims(papers.read("writer_handwriting"), dict.fromkeys(lost, "\ufffd"))).pages
    assert set(page.text.split()) <= set(LETTER.split())
    assert page.source == "unread" or page.text.split() == LETTER.split()


def test_a_typeface_that_cannot_be_read_leaves_one_gap_and_says_why():
    data = damage.pdf(papers.read("writer_handwriting"), "permutation", strip=True).data
    (page,) = read(data).pages
    assert (page.source, page.text.strip(), page.markdown.count("<!--")) == ("unread", "", 1)
    assert "Repair gave up on" in repr(page.explain())
    assert page.repairs[0].reason in page.explain()._repr_html_()


def test_large_signs_that_hang_from_their_baseline_are_not_taken_to_be_upside_down():
    document = read(papers.read("large_signs"))
    assert not any(repair.doubtful for repair in document.repairs)
    assert all(change.confidence > 0.9 for repair in document.repairs for change in repair.changes)
