"""`format-1` is what pdfq 0.1.0 stored, with text and without repair, of PDFs from `tests.pdfs` and `pdfq.damage`."""

import shutil
from pathlib import Path

import duckdb
import pyarrow.parquet as pq
import pytest

import pdfq
from tests.corpus.samples import write_corpus


@pytest.fixture
def old(tmp_path):
    return shutil.copytree(Path(__file__).with_name("format-1"), tmp_path / "old")


def is_within(old, new):
    """Whether `new` has all that `old` has, and nothing but nulls besides."""
    if isinstance(old, dict):
        return old.keys() <= new.keys() and all(is_within(old.get(key), value) for key, value in new.items())
    if isinstance(old, list):
        return len(old) == len(new) and all(map(is_within, old, new))
    return old == new


def rows(table):
    return sorted(table.to_pylist(), key=lambda row: row["file"])


def test_it_opens_whole(old):
    assert len(pdfq.read_scan(old)) == 14
    assert is_within(rows(pq.read_table(old)), rows(pdfq.corpus.dataset.read(old)))


def test_it_is_judged_as_it_was(old):
    frame, verdicts = pdfq.read_scan(old), pdfq.rejudge(old)
    assert list(verdicts.has_encoding_issues) == list(frame.has_encoding_issues)
    assert list(verdicts.needs_ocr) == list(frame.needs_ocr)
    assert verdicts.needs_ocr.sum() == 7


def test_it_can_be_tuned_on(old):
    pages = pdfq.read_scan(old).query("characters > 0")
    labels = [(file, 1, "clean" not in file) for file in pages.file]
    score = pdfq.tune(old, labels, held_out=0).training["tuned"]
    assert (score.caught, score.passed) == (6, 6)


def test_a_measure_that_was_not_stored_meets_no_threshold(old, caplog):
    assert pdfq.rejudge(old).fired["scanned"].any()
    for part in old.iterdir():
        pq.write_table(pq.read_table(part).drop_columns(["ink_share", "picture_letters", "picture_prose"]), part)
    assert not pdfq.rejudge(old).fired["scanned"].any()
    assert "older pdfq" in caplog.text
    assert pdfq.read_scan(old).ink_share.isna().all()


def test_a_new_scan_adds_to_it(old, tmp_path):
    before = rows(pq.read_table(old))
    write_corpus(tmp_path / "more", 1)
    summary = pdfq.scan(tmp_path / "more", old)
    assert summary.files == 15
    assert "leave out 13 pages that an older pdfq scanned" in str(summary)
    assert is_within(before, [row for row in rows(pq.read_table(old)) if row["file"].startswith("reports")])
    assert duckdb.sql(f"SELECT count(*), count(text) FROM '{old}/*.parquet'").fetchall() == [(16, 13)]
    assert pdfq.rejudge(old).needs_ocr.sum() == 7
