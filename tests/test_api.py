"""The Python API, end to end."""

import io
import json
import logging
import pickle
import re
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest

import pdfq
from tests import pdfs

SOUND = pdfs.simple(*pdfs.PARAGRAPHS, title="Harbour", author="Records office", producer="Typesetter")


def one_line(text):
    return " ".join(text.split())


def with_lying_heading():
    pdf = pdfs.Pdf()
    liar = pdfs.Font("DejaVuSans-Bold", claims=dict.fromkeys("Dredgin summary", "\ue000"))
    pdf.page().text("Dredging summary", size=18, font=liar).paragraphs(pdfs.PARAGRAPHS[0], y=110)
    return pdf.bytes()


def test_a_sound_document():
    document = pdfq.process_pdf(SOUND)
    assert [one_line(page.text) for page in document.pages] == list(pdfs.PARAGRAPHS)
    assert one_line(document.text) == one_line(document.markdown) == " ".join(pdfs.PARAGRAPHS)
    assert (document.page_count, document.pdf_type) == (4, "text_based")
    assert (document.has_encoding_issues, document.pages_needing_ocr, document.repairs) == (False, [], [])
    assert (
        document.metadata.items() >= {"title": "Harbour", "author": "Records office", "producer": "Typesetter"}.items()
    )
    page = document.pages[0]
    assert (page.source, page.needs_ocr, page.ocr_reason, page.findings, page.error) == (
        "native",
        False,
        None,
        [],
        None,
    )
    assert page.raw_text == page.text


def test_every_kind_of_source(tmp_path):
    path = tmp_path / "港 report é.pdf"
    path.write_bytes(SOUND)
    with path.open("rb") as file:
        sources = [path, str(path), bytearray(SOUND), memoryview(SOUND), io.BytesIO(SOUND), file, file]
        assert {pdfq.process_pdf(source).text for source in sources} == {pdfq.process_pdf(SOUND).text}
        assert not file.closed


def test_a_large_file_is_mapped_and_reads_the_same(tmp_path):
    pdf = pdfs.Pdf(compress=False)
    pdf.page().text("Small text, large file")
    pdf.add("", bytes(40 * 2**20))
    assert pdfq.process_pdf(pdf.save(tmp_path / "large.pdf")).text == "Small text, large file"


@pytest.mark.parametrize(
    ("pages", "numbers"),
    [([3, 1, 3], [1, 3]), (2, [2]), (range(2, 4), [2, 3]), ("1, 3-", [1, 3, 4]), ("3 – 99", [3, 4]), ([], [])],
)
def test_choosing_pages(pages, numbers):
    document = pdfq.process_pdf(SOUND, pages=pages)
    assert ([page.page_number for page in document.pages], document.page_count) == (numbers, 4)


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"pages": [0]}, "no page 0"),
        ({"pages": [5]}, "pages are 1 to 4"),
        ({"pages": [1.5]}, "whole number"),
        ({"pages": "3-1"}, "3-1"),
        ({"pages": "one"}, "one"),
        ({"ocr": True}, "ocr must be"),
        ({"ocr": "off", "force_ocr_all": True}, "forced and off"),
        ({"thresholds": {}}, "Thresholds"),
    ],
)
def test_wrong_usage_names_the_cause(options, message):
    with pytest.raises(pdfq.UsageError, match=message):
        pdfq.process_pdf(SOUND, **options)


@pytest.mark.parametrize(
    ("content", "message"),
    [(None, "no such file"), (b"", "empty"), (b"<html></html>", "not a PDF"), (b"%PDF-1.7\n", "no pages")],
)
def test_a_file_that_cannot_be_opened_is_named(tmp_path, content, message):
    path = tmp_path / "report.pdf"
    if content is not None:
        path.write_bytes(content)
    with pytest.raises(pdfq.PdfqError, match=rf"report\.pdf: .*{message}"):
        pdfq.process_pdf(path)


def test_type_checkers_see_every_public_name():
    stub = Path(pdfq.__file__).with_suffix(".pyi").read_text("utf-8")
    typed = re.findall(r" as (\w+)", stub)
    assert all(getattr(pdfq, name) for name in typed)
    assert set(pdfq.__all__) <= set(typed) <= set(dir(pdfq))


def test_a_blank_page():
    pdf = pdfs.Pdf()
    pdf.page()
    (page,) = pdfq.process_pdf(pdf.bytes()).pages
    assert (page.source, page.text, page.markdown, page.items, page.needs_ocr) == ("blank", "", "", [], False)


def test_without_repair_or_ocr_only_the_broken_text_is_lost():
    (page,) = pdfq.process_pdf(with_lying_heading(), ocr="off", repair=False).pages
    assert (page.source, page.has_encoding_issues, page.needs_ocr) == ("unread", True, True)
    assert one_line(page.text) == pdfs.PARAGRAPHS[0]
    assert page.markdown.startswith("<!--")
    assert page.raw_text.startswith("\ue000")
    assert page.ocr_reason in {finding.rule for finding in page.findings}


def test_repair_keeps_the_record_of_what_was_found():
    document = pdfq.process_pdf(with_lying_heading(), ocr="off")
    (page,) = document.pages
    assert (page.source, page.has_encoding_issues, page.needs_ocr) == ("repaired", True, False)
    assert (page.items[0].text, page.items[0].source) == ("Dredging summary", "repaired")
    assert page.raw_text.startswith("\ue000")
    assert (
        [repair.name for repair in page.repairs] == [repair.name for repair in document.repairs] == ["DejaVuSans-Bold"]
    )


@pytest.mark.parametrize("claims", [{"e": "X", "a": "Y"}, {" ": "$"}], ids=["same words", "other words"])
def test_raw_text_follows_the_repaired_text_line_for_line(claims):
    pdf, font = pdfs.Pdf(), pdfs.Font(claims=claims)
    page = pdf.page()
    page.paragraphs(pdfs.PARAGRAPHS[1], x=320, width=220, font=font)
    page.paragraphs(pdfs.PARAGRAPHS[0], x=72, width=220, font=font)
    (read,) = pdfq.process_pdf(pdf.bytes(), ocr="off").pages
    assert one_line(read.text) == " ".join(pdfs.PARAGRAPHS[:2])
    assert read.raw_text == read.text.translate(str.maketrans(claims))


def test_document_types():
    scan = pdfs.render(pdfs.simple())
    pdf = pdfs.Pdf()
    pdf.page().image(scan)
    assert pdfq.process_pdf(pdf.bytes(), ocr="off").pdf_type == "scanned"
    pdf.page().paragraphs(pdfs.PARAGRAPHS, draw=pdf.pages[1].paths)
    assert pdfq.process_pdf(pdf.bytes(), ocr="off", pages=[2]).pdf_type == "image_based"
    pdf.page().paragraphs(pdfs.PARAGRAPHS)
    document = pdfq.process_pdf(pdf.bytes(), ocr="off")
    assert (document.pdf_type, document.pages_needing_ocr) == ("mixed", [1, 2])


def test_results_pickle_and_serialise():
    document = pdfq.process_pdf(with_lying_heading(), ocr="off", password="unneeded secret")
    stored = pickle.dumps(document)
    assert b"unneeded secret" not in stored
    assert pickle.loads(stored).to_dict() == document.to_dict() == json.loads(json.dumps(document.to_dict()))
    assert pickle.loads(stored).pages[0].items == document.pages[0].items


def test_streaming_gives_the_same_pages_across_windows():
    pdf = pdfs.Pdf()
    for number in range(150):
        pdf.page().text(f"Entry {number} of the register", y=300, font=pdfs.HELVETICA)
    with pdfq.iter_pages(pdf.bytes()) as stream:
        assert stream.page_count == 150
        assert [page.text for page in stream] == [f"Entry {number} of the register" for number in range(150)]


def test_one_inspector_serves_several_threads():
    inspector, sources = pdfq.PdfInspector(ocr="off"), [SOUND, with_lying_heading()] * 8
    with ThreadPoolExecutor(4) as pool:
        results = list(pool.map(lambda source: inspector.process(source).to_dict(), sources))
    assert results == [inspector.process(source).to_dict() for source in sources]


def test_ordinary_files_make_no_noise(capfd, caplog):
    with caplog.at_level(logging.WARNING):
        pdfq.process_pdf(SOUND.replace(b"/MediaBox", b"/MediaBux"))
    assert (capfd.readouterr(), caplog.records) == (("", ""), [])


def test_a_sound_file_loads_no_heavy_library():
    program = "import sys, pdfq; pdfq.process_pdf(sys.stdin.buffer).markdown; print(*sys.modules)"
    loaded = subprocess.run(
        [sys.executable, "-c", program], input=SOUND, capture_output=True, check=True
    ).stdout.split()
    assert b"pdfq.pipeline" in loaded
    assert not {b"torch", b"easyocr", b"rapidocr", b"pypdfium2", b"pandas", b"pyarrow", b"pikepdf"} & set(loaded)
