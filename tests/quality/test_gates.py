"""The thresholds that decide which measures are taken, and how sure repair must be."""

import math

import pytest

import pdfq
from pdfq import Thresholds
from tests import pdfs

PERMUTED = pdfq.damage.pdf(pdfs.simple(), "permutation", seed=1).data


def page_of(data, changes, **options):
    return pdfq.process_pdf(data, ocr="off", thresholds=Thresholds().replace(changes), **options).pages[0]


def rules_of(result):
    return {finding.rule for finding in result.findings}


def test_nudging_one_threshold_sets_off_no_other_rule():
    assert rules_of(page_of(PERMUTED, {"glyph_mismatch.min_font_share": 0.2001})) == rules_of(page_of(PERMUTED, {}))


def test_a_measure_that_was_not_taken_is_nan_and_explained():
    page = page_of(PERMUTED, {})
    assert math.isnan(page.evidence.page["swap_gain"])
    assert math.isnan(page.ink.picture_letters)
    assert "swap_gain = not measured" in repr(page.explain())
    assert "not measured" in page.explain()._repr_html_()


def test_a_key_is_sought_wherever_it_could_matter():
    for page in (page_of(PERMUTED, {}, repair=False), page_of(PERMUTED, {"glyph_mismatch.enabled": False})):
        assert page.evidence.page["swap_gain"] > 0
        assert "scrambled_letters" in rules_of(page)


def test_a_rule_that_asks_for_a_shorter_sample_gets_its_search():
    shifted = "".join(c if c == " " else chr(ord(c) + 3) for c in "the quick brown fox was there")
    eager = Thresholds().replace({"scrambled_letters.min_sample": 5})
    assert rules_of(pdfq.analyze_text_quality(shifted)) == set()
    assert rules_of(pdfq.analyze_text_quality(shifted, eager)) == {"scrambled_letters"}


def test_the_gates_on_searches_can_be_closed():
    text = pdfq.damage.text(pdfs.PARAGRAPHS[0], "permutation", seed=1)
    closed = Thresholds().replace({"search.over_swap_cost": 30, "search.over_shift_cost": 30})
    assert "scrambled_letters" in rules_of(pdfq.analyze_text_quality(text)) - rules_of(
        pdfq.analyze_text_quality(text, closed)
    )


def test_repair_obeys_its_confidence_floors():
    floors = {name: 1.0 for name in Thresholds().to_dict() if name.startswith("repair.")}
    assert (page_of(PERMUTED, {}).source, page_of(PERMUTED, floors).source) == ("repaired", "unread")


@pytest.mark.parametrize(
    ("changes", "reason"), [({}, "scanned"), ({"pictures.min_share": 1, "pictures.large_share": 1}, None)]
)
def test_pictures_get_a_look_as_the_gates_say(changes, reason):
    pdf = pdfs.Pdf()
    page = pdf.page()
    page.image(pdfs.render(pdfs.simple()), (50, 100, 550, 750))
    page.text("Attachment 4", y=40)
    assert page_of(pdf.bytes(), changes).ocr_reason == reason


def test_gates_are_saved_and_loaded(tmp_path):
    mine = Thresholds().replace({"ocr.min_page_confidence": 0.9, "search.min_sample": 20})
    mine.save(tmp_path / "mine.toml")
    assert Thresholds.load(tmp_path / "mine.toml") == mine
