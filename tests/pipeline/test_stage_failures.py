"""A stage that fails gives back its input, with an error, and costs no more than it must."""

from types import SimpleNamespace

import pytest

import pdfq
from pdfq.fonts import Glyphs
from pdfq.layout import Composer
from pdfq.pipeline import examine
from pdfq.repair.audit import auditor
from pdfq.repair.repairer import Repairer
from tests import pdfs

SOUND = "The harbour office opens at seven."
INVOICE = "Invoice 7913078 comes to 45,260 for the crates."
LAST = "The second page has nothing wrong with it."


def two_pages():
    """The first has a sound line, and one whose digits are permuted."""
    lying = pdfs.Font(claims=dict(zip("0123456789", "3718905246", strict=True)))
    pdf = pdfs.Pdf()
    first = pdf.page()
    first.text(SOUND, y=200, font=pdfs.Font("DejaVuSerif"))
    first.text(INVOICE, y=240, font=lying)
    pdf.page().text(LAST, y=200, font=pdfs.Font("DejaVuSans-Bold"))
    return pdf.bytes()


def failing(real, when):
    def stand_in(*given, **named):
        if when(*given):
            raise RuntimeError("injected")
        return real(*given, **named)

    return stand_in


def read(**options):
    return pdfq.process_pdf(two_pages(), **{"ocr": "off"} | options).pages


def test_without_a_failure_both_pages_are_read():
    assert [(page.source, page.text.split()) for page in read()] == [
        ("repaired", f"{SOUND} {INVOICE}".split()),
        ("native", LAST.split()),
    ]


def test_a_failure_to_draw_one_font_leaves_the_others_audited(monkeypatch):
    together = failing(Glyphs.together, lambda requests, *_: any("Bold" in one.font.name for one, _ in requests))
    monkeypatch.setattr(Glyphs, "together", together)
    first, second = read()
    assert first.source == "repaired"
    assert INVOICE in first.text
    assert (second.source, second.ocr_reason, second.text, second.raw_text) == ("unread", "not_audited", "", LAST)
    assert "RuntimeError: injected" in second.findings[0].message
    assert "Bold" in second.findings[0].font


def test_a_failure_to_decide_a_font_never_lets_its_claims_through(monkeypatch):
    monkeypatch.setattr(auditor.Decider, "decide", failing(None, lambda *_: True))
    first, second = read()
    assert (first.source, first.ocr_reason, first.text) == ("unread", "not_audited", SOUND)
    assert (second.source, second.text) == ("native", LAST)


def test_a_page_that_cannot_be_judged_keeps_its_raw_text_and_is_not_trusted(monkeypatch):
    is_the_last = lambda text, *_: LAST in text.string  # noqa: E731
    monkeypatch.setattr(examine, "measure", failing(examine.measure, is_the_last))
    first, second = read()
    assert first.source == "repaired"
    assert (second.source, second.text, second.raw_text) == ("unread", "", LAST)
    assert second.error == "the page could not be judged: RuntimeError: injected"


def test_a_failure_to_measure_ink_keeps_the_text(monkeypatch):
    monkeypatch.setattr(examine, "measure_ink", failing(examine.measure_ink, lambda content, *_: content.number == 2))
    first, second = read()
    assert (first.error, second.source, second.text, second.error) == (None, "unread", LAST, "RuntimeError: injected")


def test_a_failure_of_repair_keeps_the_sound_text_and_the_verdict(monkeypatch):
    monkeypatch.setattr(Repairer, "repair", failing(None, lambda *_: True))
    first, second = read()
    assert (first.source, first.text, first.has_encoding_issues, first.needs_ocr) == ("unread", SOUND, True, True)
    assert first.error == "repair failed: RuntimeError: injected"
    assert second.text == LAST


def test_a_failure_of_the_engine_keeps_the_sound_text_and_the_verdict():
    engine = SimpleNamespace(name="crashing", recognise=failing(None, lambda *_: True))
    first, second = read(ocr="auto", ocr_engine=engine, repair=False)
    assert (first.source, first.text, first.has_encoding_issues) == ("unread", SOUND, True)
    assert (first.ocr_reason, first.error) == ("glyph_mismatch", "OCR failed: RuntimeError: injected")
    assert first.raw_text == read(repair=False)[0].raw_text
    assert (second.source, second.error) == ("native", None)


def test_a_page_that_cannot_be_laid_out_keeps_its_lines(monkeypatch):
    has_the_first = lambda _, pages: any(content.number == 1 for content, *_ in pages)  # noqa: E731
    monkeypatch.setattr(Composer, "compose", failing(Composer.compose, has_the_first))
    first, second = read()
    assert (first.source, first.error) == ("unread", "layout failed: RuntimeError: injected")
    assert first.text == f"{SOUND}\n{INVOICE}"
    assert INVOICE in first.markdown
    assert [item.text for item in first.items] == [SOUND, INVOICE]
    assert (second.source, second.markdown.strip("*# ")) == ("native", LAST)


def test_every_stage_reports_every_page():
    steps = []
    read(progress=steps.append)
    stages = ["extract", "audit", "examine", "repair", "read", "lay out"]
    assert list(dict.fromkeys(steps)) == [pdfq.Progress(stage, page, 2) for stage in stages for page in (1, 2)]


@pytest.mark.parametrize("stage", ["extract", "audit", "read"])
def test_an_exception_from_the_progress_callback_ends_the_run(stage):
    with pytest.raises(RuntimeError, match="injected"):
        read(progress=failing(id, lambda progress: progress.stage == stage))
