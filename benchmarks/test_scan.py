"""`scan`, `convert` and `review`, beside a plain loop over the same files. Compare times only within a group."""

from itertools import count

import pytest

import pdfq
from benchmarks.scan_scaling import write_corpus

FILES = 1000


@pytest.fixture(scope="module")
def corpus(tmp_path_factory):
    return write_corpus(tmp_path_factory.mktemp("corpus"), FILES, pages=4)


@pytest.fixture(scope="module")
def scanned(corpus, tmp_path_factory):
    return pdfq.scan(corpus, tmp_path_factory.mktemp("scanned"))


@pytest.mark.benchmark(group="scan")
def test_plain_loop(benchmark, corpus):
    def loop():
        return sum(len(pdfq.process_pdf(path, ocr="off").pages) for path in corpus.rglob("*.pdf"))

    assert benchmark.pedantic(loop, rounds=2) == 4 * FILES


@pytest.mark.benchmark(group="scan")
@pytest.mark.parametrize("workers", [1, 2])
def test_scan(benchmark, corpus, tmp_path, workers):
    rounds = count()
    summary = benchmark.pedantic(lambda: pdfq.scan(corpus, tmp_path / str(next(rounds)), workers=workers), rounds=2)
    assert summary.pages == 4 * FILES


@pytest.mark.benchmark(group="scan")
@pytest.mark.parametrize("workers", [1, 2])
def test_convert(benchmark, corpus, tmp_path, workers):
    rounds = count()
    summary = benchmark.pedantic(lambda: pdfq.convert(corpus, tmp_path / str(next(rounds)), workers=workers), rounds=2)
    assert len(summary.outputs) == FILES


@pytest.mark.benchmark(group="scan")
def test_review(benchmark, scanned, tmp_path):
    assert benchmark.pedantic(pdfq.review, (scanned, tmp_path / "review.html"), rounds=1) == 100


@pytest.mark.benchmark(group="scan")
def test_resume_with_nothing_to_do(benchmark, corpus, scanned):
    assert benchmark(pdfq.scan, corpus, scanned).resumed == FILES


@pytest.mark.benchmark(group="scan")
def test_read(benchmark, scanned):
    assert len(benchmark(pdfq.read_scan, scanned)) == 4 * FILES
