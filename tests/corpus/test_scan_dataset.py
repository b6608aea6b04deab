"""What a scan finds, and what it stores."""

import os
import pickle
import sys
import zipfile
from pathlib import Path

import duckdb
import fsspec
import pandas as pd
import pytest

import pdfq
from pdfq import damage
from pdfq.cli import main
from pdfq.quality.stored import to_record
from tests import pdfs
from tests.corpus.samples import stored, write_corpus

MARKUP = "<script>alert(1)</script>\x1b[31m"


@pytest.fixture(scope="module")
def mixed(tmp_path_factory):
    root = tmp_path_factory.mktemp("mixed")
    write_corpus(root / "in" / "deep", 1)
    (root / "in" / "garbled.PDF").write_bytes(damage.pdf(pdfs.simple(producer=MARKUP), "private-use").data)
    (root / "in" / "scan.pdf").write_bytes(pdfs.scanned(pdfs.simple(), dpi=100))
    (root / "in" / "junk.pdf").write_text("junk")
    (root / "in" / "notes.txt").write_text("not asked for")
    return root, pdfq.scan(root / "in", root / "out", text=True, markdown=True)


def test_rows_are_what_process_pdf_gives(mixed):
    root, _ = mixed
    columns = ("has_encoding_issues", "needs_ocr", "ocr_reason", "source", "error", "text", "markdown")
    columns += ("broken_share", "unread_share", "rules")
    rows = [row for row in pdfq.corpus.dataset.read(root / "out").to_pylist() if row["page_number"]]
    assert [row["source"] for row in rows] == ["native", "native", "repaired", "unread"]
    for row in rows:
        page = pdfq.process_pdf(row["file"], ocr="off").pages[row["page_number"] - 1]
        expected = {name: getattr(page, name) for name in columns} | to_record(page.evidence, page.ink)
        assert {name: row[name] for name in expected} == expected


def test_pandas_and_duckdb_open_the_folder_as_it_is(mixed):
    root, summary = mixed
    frame = pd.read_parquet(root / "out")
    assert frame.page_number.dtype == "Int32"
    assert list(frame[frame.needs_ocr].ocr_reason) == ["scanned"]
    assert list(frame[frame.page_number.isna()].error) == ["not a PDF: it starts with b'junk'"]
    assert duckdb.sql(f"SELECT count(*), sum(len(fonts)) FROM '{root}/out/*.parquet'").fetchall() == [(5, 3)]
    assert summary.to_pandas().equals(pdfq.read_scan(summary))
    assert list(pdfq.read_scan(summary, ["source"]).columns) == ["source"]


def test_the_summary(mixed):
    root, summary = mixed
    assert (summary.files, summary.pages, summary.failed_files) == (4, 4, 1)
    assert summary.by_reason == {"scanned": 1}
    assert summary.by_rule["private_use"] == summary.by_producer[MARKUP].encoding_issues == 1
    assert summary.by_producer["Sound"].pages == 2
    assert (summary.by_script["Latin"].pages, summary.by_script["(unknown)"].pages) == (3, 1)
    assert summary.by_folder[f"{root}/in/deep/"].broken_share == 0 < summary.broken_share < 1
    assert [(Path(file).name, counts.unread_share) for file, counts in summary.worst_files] == [
        ("scan.pdf", 1),
        ("garbled.PDF", 0),
    ]
    frame = summary.to_pandas()
    weighted = (frame.unread_share * frame.expected_characters).sum() / frame.expected_characters.sum()
    assert summary.unread_share == pytest.approx(weighted)
    assert pickle.loads(pickle.dumps(summary)) == summary
    page = (root / "out" / "_summary.html").read_text("utf-8")
    assert "&lt;script&gt;" in page
    assert "<script" not in page
    assert pdfq.Thresholds().scanned.summary() in page
    assert "\x1b" not in page + str(summary)


def test_files_are_named_as_found_and_once(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    write_corpus(tmp_path / "a [1]", 1, pages=1)
    write_corpus(tmp_path / "b" / "c", 2, pages=1)
    (tmp_path / "b" / "c" / "loop").symlink_to(tmp_path / "b")
    pdfq.scan(["a [1]", "./b", "b/*/0001.pdf", tmp_path / "b", "typo"], "out", workers=1)
    assert stored("out", "file", "error") == [
        ("./b/c/0000.pdf", None),
        ("./b/c/0001.pdf", None),
        ("a [1]/0000.pdf", None),
        ("typo", "no such file"),
    ]


@pytest.mark.skipif(sys.platform != "linux", reason="other systems refuse such names")
def test_odd_names(tmp_path):
    names = ["-o.pdf", "a\nb.pdf", os.fsdecode(b"caf\xe9.pdf"), "x::y*.pdf", "отчёт 1.Pdf"]
    for name in names:
        (tmp_path / name).write_bytes(pdfs.simple("Words"))
    pdfq.scan(tmp_path, tmp_path / "out [1]", workers=1)
    assert pdfq.scan(tmp_path, tmp_path / "out [1]").resumed == len(names)
    expected = [(str(tmp_path / name).replace("\udce9", "\\xe9"), "native") for name in names]
    assert stored(tmp_path / "out [1]", "file", "source") == expected


def test_inputs_and_outputs_go_through_fsspec(tmp_path):
    memory = fsspec.filesystem("memory")
    memory.pipe({"/corpus/a.pdf": pdfs.simple(), "/corpus/deep/b.PDF": b"junk", "/corpus/c.txt": b""})
    with zipfile.ZipFile(tmp_path / "box.zip", "w") as archive:
        archive.writestr("inner/d.pdf", pdfs.simple())
    sources = ["memory://corpus", f"zip://**/*.pdf::file://{tmp_path}/box.zip"]
    frame = pdfq.scan(sources, "memory://scanned", workers=1).to_pandas()
    assert list(frame.source) == ["native", "unread", "native"]
    assert frame.error[1] == "not a PDF: it starts with b'junk'"
    assert pdfq.scan(sources, "memory://scanned").resumed == 3
    memory.rm(["/corpus", "/scanned"], recursive=True)


def test_the_command(tmp_path, capsys):
    expected = write_corpus(tmp_path / "in", 2)
    (tmp_path / "list.txt").write_text(f'# mine\r\n"{expected[0][0]}"\r\n\r\n{expected[-1][0]} \r\n', "utf-16")
    assert main(["scan", "--files-from", str(tmp_path / "list.txt"), "-o", str(tmp_path / "out"), "-j", "1"]) == 0
    output = capsys.readouterr()
    assert (output.out.splitlines()[0].split(":")[0], output.err) == ("2 files, 4 pages", "")
    assert stored(tmp_path / "out") == expected
    assert "text" not in pd.read_parquet(tmp_path / "out")


@pytest.mark.parametrize(
    ("sources", "out", "options", "message"),
    [
        ("nowhere", "out", {}, "nowhere: no such file or folder"),
        ("empty", "out", {}, "no PDF files"),
        (b"%PDF", "out", {}, "not bytes"),
        ("in", "in/0000.pdf", {}, "is a file"),
        ("in", "theirs", {}, "mine.parquet, which is no part of a scan"),
        ("in", "out", {"workers": 0}, "workers"),
        ("in", "out", {"timeout": float("nan")}, "timeout"),
        ("in", "out", {"ocr": "maybe"}, "ocr must be"),
        ("in", "out", {"executor": "tcp://scheduler"}, "Executor"),
    ],
)
def test_wrong_usage_writes_nothing(tmp_path, monkeypatch, sources, out, options, message):
    monkeypatch.chdir(tmp_path)
    write_corpus(tmp_path / "in", 1)
    (tmp_path / "empty").mkdir()
    (tmp_path / "theirs").mkdir()
    (tmp_path / "theirs" / "mine.parquet").write_text("precious")
    before = sorted(tmp_path.rglob("*"))
    with pytest.raises(pdfq.UsageError, match=message):
        pdfq.scan(sources, out, **options)
    assert sorted(tmp_path.rglob("*")) == before
