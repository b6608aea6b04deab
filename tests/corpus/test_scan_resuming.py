"""A second scan into the same folder."""

import os
import shutil
from concurrent.futures import ThreadPoolExecutor

import duckdb
import pikepdf
import pyarrow.parquet as pq
import pytest

import pdfq
from pdfq.cli import main
from tests import pdfs
from tests.corpus.samples import stored, write_corpus


@pytest.fixture
def scanned(tmp_path):
    expected = write_corpus(tmp_path / "in", 3)
    pdfq.scan(tmp_path / "in", tmp_path / "out", workers=1)
    return tmp_path / "in", tmp_path / "out", expected


def test_nothing_is_read_twice_however_it_is_spelled(scanned, monkeypatch):
    folder, out, expected = scanned
    parts = {part: part.stat().st_mtime_ns for part in out.glob("*.parquet")}
    assert pdfq.scan(folder, out, thresholds=pdfq.Thresholds(), laparams=pdfq.LAParams(), timeout=5).resumed == 3
    assert {part: part.stat().st_mtime_ns for part in out.glob("*.parquet")} == parts
    monkeypatch.chdir(folder.parent)
    assert pdfq.scan("in", out).resumed == 3
    assert stored(out) == [(os.path.relpath(file), page) for file, page in expected]


def test_changed_new_and_deleted_files(scanned):
    folder, out, expected = scanned
    (folder / "0000.pdf").unlink()
    (folder / "0002.pdf").write_bytes(pdfs.simple("One page now"))
    (folder / "0003.pdf").write_bytes(pdfs.simple("New"))
    summary = pdfq.scan(folder, out, workers=1)
    assert (summary.resumed, summary.missing, summary.pruned) == (1, 1, 0)
    assert stored(out) == [*expected[:5], (str(folder / "0003.pdf"), 1)]
    assert main(["scan", str(folder), "-o", str(out), "--prune"]) == 0
    assert stored(out) == [*expected[2:5], (str(folder / "0003.pdf"), 1)]


def test_a_folder_that_was_moved_keeps_its_rows_under_any_options(scanned, caplog):
    folder, out, expected = scanned
    folder.rename(folder.with_name("unmounted"))
    more = write_corpus(folder.parent / "more", 1)
    assert pdfq.scan([folder.parent / "more", expected[0][0]], out, text=True).missing == 3
    assert "3 files gone or out of reach" in caplog.text
    assert stored(out) == expected + more
    assert duckdb.sql(f"SELECT count(*), count(text) FROM '{out}/*.parquet'").fetchall() == [(8, 2)]


class Failing(ThreadPoolExecutor):
    def submit(self, task, *arguments):
        return super().submit(int, "lost")


def test_old_rows_stay_until_new_ones_are_written(scanned, caplog):
    folder, out, expected = scanned
    with Failing(1) as pool:
        pdfq.scan(folder, out, text=True, executor=pool)
    assert "its rows from an earlier scan were kept" in caplog.text
    assert stored(out) == expected


def test_rows_that_a_killed_scan_had_replaced_are_not_read(scanned):
    folder, out, expected = scanned
    old = {part: part.read_bytes() for part in out.glob("*.parquet")}
    pdfq.scan(folder, out, text=True, workers=1)
    for part, data in old.items():
        part.write_bytes(data)
    frame = pdfq.read_scan(out)
    assert (len(frame), frame.text.count()) == (6, 6)
    assert pdfq.scan(folder, out, text=True).resumed == 3
    assert stored(out) == expected


def test_a_change_that_keeps_the_size_and_the_date(scanned):
    folder, out, _ = scanned
    before = (folder / "0000.pdf").stat()
    (folder / "0000.pdf").write_bytes(bytes(before.st_size))
    os.utime(folder / "0000.pdf", ns=(before.st_atime_ns, before.st_mtime_ns))
    assert pdfq.scan(folder, out, workers=1).failed_files == 1


@pytest.mark.parametrize(
    "options", [{"text": True}, {"thresholds": pdfq.Thresholds().replace({"private_use.min_run": 9})}]
)
def test_changed_options(scanned, options, caplog):
    folder, out, expected = scanned
    assert pdfq.scan(folder / "0000.pdf", out, workers=1, **options).resumed == 0
    assert "other options" in caplog.text
    assert stored(out) == expected


def test_other_options_for_another_folder_leave_the_first_as_it_is(scanned, caplog):
    folder, out, _ = scanned
    pdfq.scan(folder, out, text=True, workers=1)
    before = stored(out, "file", "text")
    more = write_corpus(folder.parent / "more", 1)
    pdfq.scan(folder.parent / "more", out)
    assert "keeping the rows of 3 files scanned with other options" in caplog.text
    assert stored(out, "file", "text") == before + [(file, None) for file, _ in more]


def test_another_folder_is_added_to_the_dataset(scanned):
    folder, out, expected = scanned
    more = write_corpus(folder.parent / "more", 1)
    assert pdfq.scan(folder.parent / "more", out).resumed == 3
    assert stored(out) == expected + more


def test_damaged_doubled_and_half_written_parts_are_put_right(scanned):
    folder, out, expected = scanned
    shutil.copy(next(out.glob("*.parquet")), out / "part-000008-00000000.parquet")
    (out / "part-000009-00000000.parquet").write_text("PAR1")
    (out / ".abc.unfinished").write_text("PAR1")
    with pytest.raises(pdfq.OpenError, match="scan again"):
        pdfq.read_scan(out)
    pdfq.scan(folder, out)
    assert stored(out) == expected
    assert not list(out.glob(".*"))


def test_a_newer_format_is_left_alone(scanned):
    folder, out, expected = scanned
    part = next(out.glob("*.parquet"))
    pq.write_table(pq.read_table(part).replace_schema_metadata({"pdfq.format": "99"}), part)
    with pytest.raises(pdfq.UsageError, match="newer pdfq"):
        pdfq.scan(folder, out)
    assert stored(out) == expected


def test_a_password_opens_what_was_locked_and_is_not_stored(scanned):
    folder, out, _ = scanned
    with pikepdf.open(folder / "0000.pdf") as pdf:
        pdf.save(folder / "locked.pdf", encryption=pikepdf.Encryption(user="sesame", owner="sesame"))
    assert pdfq.scan(folder, out).failed_files == 1
    summary = pdfq.scan(folder, out, password="sesame")
    assert (summary.resumed, summary.failed_files, summary.pages) == (3, 0, 8)
    assert not any(b"sesame" in file.read_bytes() for file in out.iterdir())
