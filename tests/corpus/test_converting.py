"""A folder of PDFs, converted, checked or repaired."""

import json
import os
import re
import signal
import subprocess
import sys
import zipfile

import pandas as pd
import pytest
from PIL import Image

import pdfq
from pdfq import damage
from pdfq.cli import main, pdf2md
from tests import pdfs
from tests.corpus.samples import AbsentEngine, wait_until, write_corpus

OFF = ["--ocr", "off", "-j", "1"]


def files_in(folder):
    return {path.relative_to(folder).as_posix(): path.read_bytes() for path in folder.rglob("*") if path.is_file()}


def shown(folder):
    return sorted(name for name in files_in(folder) if not name.startswith("."))


@pytest.fixture(scope="module")
def corpus(tmp_path_factory):
    folder = tmp_path_factory.mktemp("corpus") / "in"
    (folder / "deep [1]").mkdir(parents=True)
    pdf = pdfs.Pdf()
    pdf.page().text("Harbour report", size=20, font=pdfs.BOLD).paragraphs(pdfs.PARAGRAPHS, y=110)
    (folder / "a.pdf").write_bytes(pdfs.simple("First café page", "Second page"))
    (folder / "deep [1]" / "headed.pdf").write_bytes(pdf.bytes())
    (folder / "garbled.PDF").write_bytes(damage.pdf(pdfs.simple(), "shift").data)
    (folder / "junk.pdf").write_text("junk")
    (folder / "scan.pdf").write_bytes(pdfs.scanned(pdfs.simple(), dpi=100))
    return folder


def test_a_folder_becomes_a_tree_of_markdown_and_resumes(corpus, tmp_path, capsys):
    out = tmp_path / "out"
    assert pdf2md([str(corpus), "-o", str(out), *OFF]) == 3
    assert shown(out) == ["a.md", "deep [1]/headed.md", "garbled.md", "scan.md"]
    for pdf, name in [("a.pdf", "a.md"), ("garbled.PDF", "garbled.md"), ("deep [1]/headed.pdf", "deep [1]/headed.md")]:
        assert (out / name).read_text("utf-8") == pdfq.process_pdf(corpus / pdf).markdown + "\n"
    messages = capsys.readouterr().err.splitlines()
    assert messages[:2] == [
        f"pdfq: {corpus}/scan.pdf: text is unread on page 1 (scanned)",
        f"pdfq: {corpus}/junk.pdf: not a PDF: it starts with b'junk'",
    ]
    before = files_in(out)
    (out / "a.md").unlink()
    summary = pdfq.convert(corpus, out, ocr="off")
    assert (summary.resumed, list(summary.failed), list(summary.unread)) == (
        4,
        [str(corpus / "junk.pdf")],
        [str(corpus / "scan.pdf")],
    )
    assert files_in(out) == before
    assert pdfq.convert(corpus / "a.pdf", out, ocr="off", pages=[2]).resumed == 0
    assert (out / "a.md").read_text("utf-8") == "Second page\n"


@pytest.mark.skipif(not hasattr(os, "mkfifo"), reason="a named pipe stands for a file that hangs")
def test_a_killed_run_resumes_to_the_same_files(tmp_path):
    write_corpus(tmp_path / "in", 12)
    os.mkfifo(pipe := tmp_path / "in" / "hangs.pdf")
    command = [sys.executable, "-m", "pdfq", "convert", tmp_path / "in", "-o", tmp_path / "out", *OFF]
    with subprocess.Popen(command) as process, pipe.open("wb"):  # opens once the worker is stuck on it
        try:
            wait_until(lambda: list(tmp_path.glob("out/.pdfq/journal-*")))
            with pytest.raises(pdfq.UsageError, match="another conversion"):
                pdfq.convert(tmp_path / "in", tmp_path / "out")
        finally:
            process.send_signal(signal.SIGKILL)
    (tmp_path / "out" / ".pdfq-0123456789abcdef.tmp").write_text("half")
    resumed = pdfq.convert(tmp_path / "in", tmp_path / "out", ocr="off", timeout=3, workers=1)
    assert resumed.resumed > 0
    assert resumed.failed == {str(pipe): "timed out: no progress in 3 s"}
    pipe.unlink()
    pdfq.convert(tmp_path / "in", tmp_path / "fresh", ocr="off", workers=1)
    assert files_in(tmp_path / "out") | {".pdfq/journal": 0} == files_in(tmp_path / "fresh") | {".pdfq/journal": 0}


def test_no_two_files_share_an_output_and_none_leaves_the_folder(tmp_path):
    for name in ("one/a.pdf", "one/a.PDF", "two/a.pdf", f"two/{'n' * 251}.pdf"):
        (tmp_path / name).parent.mkdir(exist_ok=True)
        (tmp_path / name).write_bytes(pdfs.simple(name[:9]))
    summary = pdfq.convert([tmp_path / "one", tmp_path / "two"], tmp_path / "out", "json", ocr="off", workers=1)
    assert shown(tmp_path / "out") == ["one/a.PDF.json", "one/a.json", "two/a.json"]
    assert "name too long" in next(iter(summary.failed.values()))
    with zipfile.ZipFile(tmp_path / "box.zip", "w") as archive:
        archive.writestr("../../up.pdf", pdfs.simple("Up"))
    pdfq.convert(f"zip://::{tmp_path}/box.zip", tmp_path / "unpacked", ocr="off", workers=1)
    assert shown(tmp_path / "unpacked") == ["__/__/up.md"]


def test_a_link_to_a_picture_leads_there_from_any_depth(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "in" / "deep").mkdir(parents=True)
    page = pdfs.Pdf().page()
    page.image(Image.new("RGB", (30, 16), "red"), (150, 220, 450, 380)).text("Figure 1: The harbour", 200, 400, 10)
    page.paragraphs(pdfs.PARAGRAPHS[0], y=100)
    for name in ("in/a.pdf", "in/deep/a.pdf"):
        page.pdf.save(name)
    assert pdf2md(["in", "-o", "out", "--images", "out/pictures", *OFF]) == 0
    for markdown in (tmp_path / "out/a.md", tmp_path / "out/deep/a.md"):
        (link,) = re.findall(r"!\[figure\]\((.*)\)", markdown.read_text("utf-8"))
        assert (markdown.parent / link).is_file()


def test_a_file_beside_its_pdf_is_replaced_only_if_pdfq_wrote_it(tmp_path):
    for name in ("own", "new"):
        (tmp_path / f"{name}.pdf").write_bytes(pdfs.simple("One", "Two"))
    (tmp_path / "own.md").write_text("The source of own.pdf")
    for page, text in [(1, "One\n"), (2, "Two\n")]:
        summary = pdfq.convert(tmp_path, tmp_path, pages=page, ocr="off", workers=1)
        assert "own.md is already beside it" in summary.failed[str(tmp_path / "own.pdf")]
        assert [(tmp_path / name).read_text() for name in ("own.md", "new.md")] == ["The source of own.pdf", text]
    (tmp_path / ".pdfq" / "journal").write_text("[]")
    assert list(pdfq.convert(tmp_path, tmp_path, pages=2, ocr="off", workers=1).outputs.values()) == ["new.md"]


def test_what_macos_leaves_beside_a_pdf_is_passed_over(tmp_path):
    (tmp_path / "a.pdf").write_bytes(pdfs.simple())
    (tmp_path / "._a.pdf").write_bytes(b"\0\5\x16\7")
    assert main(["check", str(tmp_path), "-j", "1"]) == 0


def test_an_empty_name_is_not_the_current_folder(corpus, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    assert [main([command, str(corpus), "-o", ""]) for command in ("convert", "scan")] == [2, 2]
    assert not files_in(tmp_path)


def test_check_makes_no_file_of_a_folders_name(corpus, tmp_path, capsys):
    assert main(["check", str(corpus / "a.pdf"), "-o", f"{tmp_path}/out/"]) == 3
    assert "names a folder" in capsys.readouterr().err
    assert not files_in(tmp_path)


@pytest.mark.parametrize("form", ["markdown", "pdf"])
def test_a_missing_engine_is_told_of_once_and_its_files_are_tried_again(form, tmp_path, caplog):
    for name in ("a.pdf", "b.pdf"):
        (tmp_path / name).write_bytes(pdfs.scanned(pdfs.simple("Words"), dpi=100))
    for _ in range(2):
        caplog.clear()
        summary = pdfq.convert(tmp_path, tmp_path / "out", form, ocr_engine=AbsentEngine(), workers=1)
        assert (summary.resumed, len(summary.unread), caplog.text.count("is not installed")) == (0, 2, 1)


@pytest.mark.parametrize("workers", [[], ["-j", "2"]])
def test_several_files_on_standard_output_are_told_apart(corpus, workers, tmp_path, capsys):
    (odd := tmp_path / "b-->.pdf").write_bytes(pdfs.simple("Last"))
    assert pdf2md([str(corpus / "a.pdf"), str(odd), *workers]) == 0
    assert capsys.readouterr().out == (
        f"<!-- file: {corpus}/a.pdf -->\n\nFirst café page\n\nSecond page\n\n"
        f"<!-- file: {tmp_path}/b--&gt;.pdf -->\n\nLast\n"
    )


@pytest.fixture(scope="module")
def lines(corpus):
    assert pdf2md([str(corpus), "--jsonl", "pages", "-o", str(corpus.parent / "pages.jsonl"), *OFF]) == 3
    pdfq.convert(corpus, corpus.parent / "chunks", "chunks", max_characters=500, ocr="off", workers=1)
    return corpus.parent


def test_lines_have_the_file_the_place_and_the_verdict(corpus, lines):
    pages = pd.read_json(lines / "pages.jsonl", lines=True)
    assert list(pages.source) == ["native", "native", "native", "repaired", "unread"]
    assert (pages.file[1], pages.page_number[1], pages.text[1]) == (str(corpus / "a.pdf"), 2, "Second page")
    assert (pages.ocr_reason[4], pages.unread_share[4], pages.has_encoding_issues[3]) == ("scanned", 1, True)
    chunks = [json.loads(line) for line in (lines / "chunks/deep [1]/headed.jsonl").read_text("utf-8").splitlines()]
    expected = pdfq.process_pdf(corpus / "deep [1]/headed.pdf").chunks(500)
    assert [(chunk["markdown"], chunk["pages"]) for chunk in chunks] == [(one.markdown, one.pages) for one in expected]
    assert (chunks[1]["chunk"], chunks[1]["section"], chunks[1]["source"]) == (2, "Harbour report", "native")


def test_hugging_face_datasets_loads_the_lines_as_they_are(lines, tmp_path):
    import datasets

    options = {"split": "train", "cache_dir": str(tmp_path)}
    assert len(datasets.load_dataset("json", data_files=str(lines / "pages.jsonl"), **options)) == 5
    chunks = datasets.load_dataset("json", data_files=f"{lines}/chunks/**/*.jsonl", **options)
    assert set(chunks["source"]) == {"native", "repaired", "unread"}
    assert set(chunks["section"]) == {"", "Harbour report"}


def test_check_gives_a_line_for_each_file_of_a_folder(corpus, capsys):
    assert main(["check", str(corpus), "-j", "1"]) == 3
    sound, _, garbled, scan = capsys.readouterr().out.splitlines()
    assert sound == f"{corpus}/a.pdf: text_based; 2 pages checked; no issues"
    assert "encoding issues found in" in garbled
    assert scan.endswith("OCR needed on page 1; 100% of the text unread")


def test_repair_takes_a_folder_and_never_writes_over_it(tmp_path, capsys):
    (tmp_path / "a.pdf").write_bytes(data := damage.pdf(pdfs.simple(), "shift").data)
    for _ in range(2):
        assert main(["repair", str(tmp_path), "-o", str(tmp_path / "mended"), *OFF]) == 0
    assert shown(tmp_path / "mended") == ["a.pdf"]
    assert not pdfq.process_pdf(tmp_path / "mended" / "a.pdf").has_encoding_issues
    assert main(["repair", str(tmp_path), "-o", str(tmp_path), *OFF]) == 2
    assert "never writes over" in capsys.readouterr().err
    assert (tmp_path / "a.pdf").read_bytes() == data
