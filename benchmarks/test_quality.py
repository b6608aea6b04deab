"""The kernels beside numpy, the string functions, and judging fresh and stored pages."""

import random
import textwrap

import numpy as np
import pyarrow as pa
import pytest

import pdfq
from pdfq import damage, language
from pdfq._fast.quality.symptoms import scan_string
from pdfq.extract import PdfReader
from pdfq.layout import group
from pdfq.model import to_codepoints
from pdfq.quality import Ink, judge, measure, stored
from pdfq.tuning.sampling import sample
from tests import pdfs
from tests.quality import reference

ENGLISH = "\n".join(textwrap.wrap(pdfs.PROSE["en"], 80)) + "\n"
KERNELS = {
    "cython, everything": scan_string,
    "numpy, letter statistics": reference.letter_statistics,
    "numpy, scans": reference.scans,
    "numpy, both": reference.measures,
}
SIZES = {"50 characters": 50, "100 MB": 100_000_000}
STRING_FUNCTIONS = ("detect_encoding_issues", "is_garbage_text", "is_cid_garbage", "analyze_text_quality")


def repeated(text, length):
    return (text * (length // len(text) + 1))[:length]


@pytest.mark.parametrize("kernel", KERNELS)
@pytest.mark.parametrize("tag", ["en", "ru", "zh"])
@pytest.mark.parametrize("length", [3_000, 1_000_000])
def test_kernel(benchmark, kernel, tag, length):
    benchmark.group = f"kernel: {length:,} characters of {tag}"
    words = pdfs.PROSE[tag].split()
    text = " ".join(random.Random(0).choices(words, k=length // 3))[:length]
    assert benchmark(KERNELS[kernel], to_codepoints(text))


@pytest.mark.parametrize("function", STRING_FUNCTIONS)
@pytest.mark.parametrize("size", SIZES)
def test_string_function(benchmark, function, size):
    benchmark.group = f"strings: {size}"
    result = benchmark(getattr(pdfq, function), repeated(ENGLISH, SIZES[size]))
    assert not getattr(result, "has_encoding_issues", result)


@pytest.mark.parametrize("kind", ["shift", "permutation", "code-page"])
def test_search_for_a_key(benchmark, kind):
    benchmark.group = "language"
    text = damage.text(pdfs.PROSE["ru" if kind == "code-page" else "en"], kind)
    assert benchmark(pdfq.analyze_text_quality, text).has_encoding_issues


@pytest.mark.parametrize("count", [1, 100_000])
def test_score_texts(benchmark, count):
    benchmark.group = f"score_texts: {count:,} texts of 400 characters"
    samples = [repeated(text, 400) for text in pdfs.PROSE.values()]
    assert benchmark(pdfq.score_texts, (samples * count)[:count]).max() < 0.5


@pytest.mark.parametrize("kind", [None, "shift", "code-page", "dollar"])
@pytest.mark.parametrize("length", [400, 400_000])
def test_repair_text(benchmark, kind, length):
    benchmark.group = f"repair_text: {length:,} characters"
    text = repeated("\n".join(textwrap.wrap(pdfs.PROSE["ru"], 80)) + "\n", length)
    assert benchmark(pdfq.repair_text, damage.text(text, kind) if kind else text).text == text


def test_identify(benchmark):
    benchmark.group = "language"
    assert benchmark(language.identify, pdfs.PROSE["de"]).language == "de"


def test_evidence_and_verdict_of_a_page(benchmark):
    with PdfReader(pdfs.simple(list(pdfs.PARAGRAPHS * 2))) as reader:
        content = reader.read(1)
    text, ink = group(content, pdfq.LAParams()), Ink()
    assert benchmark(lambda: judge(measure(text, content), ink)).reason is None


def scan_of(pages):
    """A table like a scan's, in which every page has four fonts and every tenth has one of them damaged."""
    records = []
    for number, kind in enumerate(("shift", "private-use", "dollar", "c1", *[None] * 36)):
        texts = [pdfs.sentences(5, number + font) for font in range(4)]
        texts[0] = damage.text(texts[0], kind) if kind else texts[0]
        items = [pdfq.TextItem(line, font=str(i)) for i, text in enumerate(texts) for line in textwrap.wrap(text)]
        records.append(stored.to_record(pdfq.analyze_text_quality(items).evidence[1], Ink()))
    table = pa.Table.from_pylist(records, pa.schema(stored.schema())).take([row % 40 for row in range(pages)])
    files = pa.array([f"{row // 5}.pdf" for row in range(pages)])
    columns = {"file": files, "location": files, "page_number": pa.array([row % 5 + 1 for row in range(pages)])}
    for name, column in (columns | {"error": pa.nulls(pages, pa.string())}).items():
        table = table.append_column(name, column)
    return table


def test_judging_a_million_stored_pages(benchmark):
    assert benchmark.pedantic(pdfq.rejudge, [scan_of(1_000_000)], rounds=3).needs_ocr.sum() == 100_000


@pytest.mark.parametrize("count", [100, 2000])
def test_choosing_pages_to_review(benchmark, count):
    benchmark.group = "review: choosing among 200,000 pages"
    evidence, files = stored.StoredEvidence.from_arrow(scan_of(200_000)), np.arange(200_000) // 5
    assert len(benchmark(sample, evidence, files, pdfq.Thresholds(), "has_encoding_issues", count, 0)) == count


def test_tuning_on_ten_thousand_pages(benchmark):
    table, noise = scan_of(10_000), random.Random(0)
    labels = [(f"{row // 5}.pdf", row % 5 + 1, (row % 40 < 4) != (noise.random() < 0.02)) for row in range(10_000)]
    start = pdfq.Thresholds().replace({"garbage_text.under_share": 0.99, "private_use.min_run": 500})
    result = benchmark.pedantic(pdfq.tune, [table, labels], {"thresholds": start}, rounds=3)
    assert result.held_out["tuned"].f1 > result.held_out["start"].f1
