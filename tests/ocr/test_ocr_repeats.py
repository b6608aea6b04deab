"""Words that are spelt from glyphs which the engine has already read."""

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from hypothesis.extra.numpy import arrays

import pdfq
from pdfq._fast.render import pixels
from pdfq._fast.segment import shapes
from pdfq.ocr.engines.easy import EasyOcr
from tests import pdfs
from tests.ocr.reading import TEXT


@pytest.fixture
def drafted(monkeypatch):
    """The length of each line that EasyOCR was shown, in its own heights."""
    lengths, draft = [], EasyOcr.draft

    def spy(self, lines, languages):
        lengths.extend(line.shape[1] / len(line) for line in lines)
        return draft(self, lines, languages)

    monkeypatch.setattr(EasyOcr, "draft", spy)
    return lengths


def scan_of(texts, font=pdfs.SANS):
    pdf = pdfs.Pdf()
    for text in texts:
        pdf.page(480, 200).paragraphs([text], 40, 40, width=400, font=font)
    return pdfs.scanned(pdf.bytes(), dpi=300, skew=0.4)


def test_a_later_page_in_the_same_type_is_mostly_spelt(weights, drafted):
    texts = [TEXT, " ".join(reversed(TEXT.split()))]
    data = scan_of(texts)
    pdfq.process_pdf(data, pages=[1], ocr_weights=weights)
    first_page = sum(drafted)
    pages = pdfq.process_pdf(data, ocr_weights=weights).pages
    assert [page.text.split() for page in pages] == [text.split() for text in texts]
    assert sum(drafted) - 2 * first_page < 0.6 * first_page


@pytest.mark.parametrize("font", [pdfs.SANS, pdfs.SERIF])
def test_a_glyph_that_is_like_a_known_one_is_not_taken_for_it(weights, font):
    known = "the eel will see all the tall men meet on the old hill at noon and then tell them so "
    text = f"{3 * known}It is in the café at 10 or 11 on the Isle and the cell can call home"
    assert pdfq.process_pdf(scan_of([text], font), ocr_weights=weights).text.split() == text.split()


@given(arrays(np.uint8, (8, 9), elements=st.sampled_from([0, 200])), st.integers(0, 5), st.integers(0, 5))
def test_a_thumbnail_keeps_the_ink_of_its_own_glyph_wherever_it_stands(ink, down, across):
    def thumbnail(picture):
        runs = pixels.runs((picture > 0).view(np.uint8))
        return shapes.thumbnails(picture, runs, np.where(runs[:, 1] < 20, 0, -1).astype(np.int32), 1, 1.5)[0]

    moved = np.pad(ink, [(down, 2), (across, 20)])
    moved[:, -3:] = 255
    here, there = thumbnail(ink).astype(int), thumbnail(moved)
    assert np.abs(here - there).max() <= 1
    assert here.sum() == pytest.approx(ink.sum() / 1.5**2, abs=80)


@given(st.integers(0, 10**6), st.integers(0, 9), st.integers(0, 255))
def test_look_alikes_match_a_search_of_all_pairs(seed, count, limit):
    random, slack = np.random.default_rng(seed), np.array([1, 2], np.int32)
    pictures = (
        random.random((count + 3, *shapes.THUMBNAIL_SHAPE)) * random.integers(255, size=(count + 3, 1, 1))
    ).astype(np.uint8)
    sizes = random.integers(4, size=(count + 3, 2), dtype=np.int32)
    found = shapes.look_alikes(pictures[:3], sizes[:3], pictures[3:], sizes[3:], slack, limit, 4)
    for picture, size, row in zip(pictures[:3], sizes[:3], found.tolist(), strict=True):
        distances = np.abs(pictures[3:].astype(int) - picture).max(axis=(1, 2))
        fits = (np.abs(sizes[3:] - size) <= slack).all(axis=1) & (distances <= limit)
        assert row == [*(i for i in np.argsort(distances, kind="stable") if fits[i]), *[-1] * 4][:4]
