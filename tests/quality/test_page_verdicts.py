"""What the rules make of real PDFs, with repair and OCR off."""

import pickle
from dataclasses import replace

import pytest
from PIL import Image

import pdfq
from pdfq import damage
from pdfq.quality import explain
from tests import pdfs, prose

LAST_LINE = "A last line that is sound."
NO_AUDIT = pdfq.Thresholds().replace({"glyph_mismatch.enabled": False})


def judged(data, **options):
    return pdfq.process_pdf(data, ocr="off", repair=False, **options).pages[0]


def beside_prose(lines, font, on_picture=False, **options):
    pdf = pdfs.Pdf()
    page = pdf.page()
    bottom = page.paragraphs(pdfs.PARAGRAPHS[:2], font=pdfs.SERIF)
    if on_picture:
        page.image(Image.new("L", (9, 9), 255), (60, bottom, 560, bottom + 120))
    page.paragraphs(lines, y=bottom + 20, font=font, **options)
    return pdf.bytes()


def rules(page):
    return {finding.rule for finding in page.findings}


@pytest.mark.parametrize(
    ("kind", "rule"),
    [
        ("replacement", "replacement_character"),
        ("dollar", "dollar_as_space"),
        ("private-use", "private_use"),
        ("c1", "c1_controls"),
        ("missing-map", "cid_only_font"),
        ("shift", "scrambled_letters"),
        ("permutation", "scrambled_letters"),
        ("ideographs", "unlikely_ideographs"),
        ("digits", "glyph_mismatch"),
    ],
)
def test_each_kind_of_damage_meets_its_rule(kind, rule):
    page = judged(damage.pdf(pdfs.simple(), kind).data)
    assert rule in rules(page)
    assert page.has_encoding_issues
    assert page.source == "unread"


def test_a_bad_font_costs_only_its_own_text():
    claims = {letter: chr(0xE000 + ord(letter)) for letter in set(pdfs.PARAGRAPHS[2]) - {" "}}
    page = judged(beside_prose([pdfs.PARAGRAPHS[2]], replace(pdfs.SANS, claims=claims)))
    assert page.ocr_reason == "private_use"
    assert {finding.font for finding in page.findings} - {None} == {"DejaVuSans"}
    assert page.text.split() == " ".join(pdfs.PARAGRAPHS[:2]).split()


@pytest.mark.parametrize("claim", [None, "\uf0b7"])
def test_bullets_and_ornaments_are_no_issue(claim):
    font = replace(pdfs.SANS, claims={"❦": claim, "➢": claim})
    page = judged(beside_prose(["❦❦❦❦", "❦ ❦ ❦", *["➢ one"] * 14], font))
    assert (page.findings, page.source) == ([], "native")


def test_a_lost_ligature_costs_its_word():
    page = judged(
        beside_prose(["The ﬁrst boat came in.", LAST_LINE], replace(pdfs.SANS, claims={"ﬁ": None})), thresholds=NO_AUDIT
    )
    assert rules(page) == {"lost_letters"}
    assert "The boat came in." in " ".join(page.text.split())
    assert LAST_LINE in page.text


def test_lone_glyphs_of_many_kinds_are_not_ornaments():
    font = replace(pdfs.SANS, claims=dict.fromkeys("0123456789"))
    assert "lost_letters" in rules(judged(beside_prose(["Row 1 2 3", "Row 4 5 6"], font), thresholds=NO_AUDIT))


def test_outlines_clear_text_that_statistics_would_condemn():
    puzzle = damage.text(pdfs.PROSE["en"], "permutation")
    assert pdfq.analyze_text_quality(puzzle).has_encoding_issues
    assert judged(pdfs.simple(puzzle)).findings == []


def test_repaired_text_is_vouched_for():
    page = pdfq.process_pdf(damage.pdf(pdfs.simple(), "shift").data, ocr="off").pages[0]
    assert (page.has_encoding_issues, page.needs_ocr) == (True, False)


@pytest.mark.parametrize(
    ("layer", "expected"),
    [
        (pdfs.PARAGRAPHS[2], set()),
        (" ".join(f"{n}CrMnTiH{n % 7} 0.{n}~0.{n + 20} {n + 5}NiCrMo{n % 4}" for n in range(16, 40)), set()),
        ("tJ,e l~aib0ur ofl]ce ;;pcns a! s1x, wlieu tbc f!rst h0als c^me hac|< wi1h tlie n1gl1t's ca!cb. "
         "A c|crk vve1g]is cvcry cr;ite ou tl1e o|d hrass sca]e aud wr1tcs t|ie flgnre iu a lcdgcr", {"gibberish"}),
    ],
)  # fmt: skip
def test_an_invisible_layer_is_judged_by_its_words_and_not_its_outlines(layer, expected):
    page = judged(beside_prose([layer], pdfs.SANS, on_picture=True, state="3 Tr"))
    assert rules(page) == expected
    assert "harbour office" in page.text


def test_explain_sets_each_value_beside_its_limit():
    page = judged(damage.pdf(pdfs.simple(), "private-use").data)
    table = explain(page.evidence, page.ink, page.thresholds)
    assert {row["threshold"] for row in table} == {
        f"{name}.{key}" for name, rule in page.thresholds.rules.items() for key in rule.conditions
    }
    (row,) = (row for row in table if row["threshold"] == "private_use.min_run")
    assert (row["value"], row["limit"], row["fired"]) == (page.evidence.page["private_use_run"], 3, True)
    assert {row["rule"] for row in table if row["fired"]} == rules(page)


def test_the_language_of_confirmed_text_is_measured_when_it_is_asked_for():
    page = pdfq.process_pdf(pdfs.simple(prose.PARAGRAPHS[:1]), ocr="off").pages[0]
    assert page.evidence.page["confirmed_share"] == 1 and "language" not in page.evidence.decisive.page
    for evidence in (pickle.loads(pickle.dumps(page.evidence)), page.evidence):
        (font,) = evidence.fonts
        assert evidence.page["language"] == font["language"] == "en"
        assert evidence.page["surprise"] == font["surprise"] < 1


def test_the_language_of_a_few_words_is_measured_when_it_is_asked_for():
    evidence = pdfq.analyze_text_quality("The ferry leaves").evidence[1]
    assert "language" not in evidence.decisive.page
    assert evidence.page["language"] == evidence.fonts[0]["language"] == "en"
