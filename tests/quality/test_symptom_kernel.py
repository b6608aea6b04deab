import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from pdfq import analyze_text_quality
from pdfq._fast.quality.symptoms import scan_page, scan_string
from pdfq.model import GLYPH, SPAN, Font, to_codepoints
from pdfq.quality import Ink, explain, judge
from pdfq.quality.evidence import measure_spans
from tests.quality import reference

TEXTS = st.text("aeistzAEQ 1.\n$$\ufffd\ufffd\ue000\U000f0000\x81\x9f¿×\0", max_size=80)


@given(TEXTS)
def test_the_kernel_agrees_with_numpy(text):
    row, _ = scan_string(to_codepoints(text))
    expected = reference.measures(to_codepoints(text))
    assert {name: row[name] for name in expected} == pytest.approx(expected)


@given(TEXTS)
def test_lines_add_up_to_the_page(text):
    page = analyze_text_quality(text).evidence[1].page
    whole, _ = scan_string(to_codepoints(text))
    assert {name: page[name] for name in reference.measures(to_codepoints(text))} == {
        name: whole[name] for name in reference.measures(to_codepoints(text))
    }


@given(st.data(), st.lists(st.integers(0, 2**32 - 1) | st.integers(0, 0x500), max_size=400))
def test_any_columns_are_measured_and_judged(data, codes):
    cuts = sorted(data.draw(st.lists(st.integers(0, len(codes)), max_size=6)))
    spans = np.zeros(max(len(cuts) - 1, 0), SPAN)
    spans["start"], spans["end"], spans["font"] = cuts[:-1], cuts[1:], np.arange(len(spans)) % 3 - 1
    glyphs = np.zeros(3, GLYPH)
    glyphs["agreement"] = np.nan, -1, 1
    glyph_of = np.arange(len(codes), dtype=np.int32) % 7 - 2
    evidence = measure_spans(
        np.array(codes, np.uint32), spans, [Font("A"), Font("B", cid_only=True)], glyph_of=glyph_of, glyphs=glyphs
    )
    verdict = judge(evidence, Ink())
    assert evidence.page["characters"] == sum(font["characters"] for font in evidence.fonts) <= len(codes)
    assert set(np.flatnonzero(verdict.condemned)) == {span for finding in verdict.findings for span in finding.spans}
    assert {row["rule"] for row in explain(evidence, Ink()) if row["fired"]} == {f.rule for f in verdict.findings}


def test_arrays_of_the_wrong_kind_are_refused():
    text = to_codepoints("some text")
    for wrong in (text[::2], text.astype(np.uint8)):
        with pytest.raises(TypeError):
            scan_string(wrong)
    with pytest.raises(ValueError, match="as long as"):
        scan_page(text, np.zeros(1, SPAN), np.zeros(2, np.int32), np.zeros(1, GLYPH), [], {})
