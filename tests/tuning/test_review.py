"""The page for labelling, in a real browser."""

import os
import shutil

import pytest
from playwright.sync_api import sync_playwright

import pdfq
from pdfq import damage
from pdfq.cli import main
from tests import pdfs

CHROMIUM = shutil.which("chromium") or shutil.which("chromium-browser")
OFFLINE = [
    *("--disable-gpu", "--disable-quic", "--no-first-run", "--disable-background-networking"),
    *("--disable-component-update", "--disable-sync", "--host-resolver-rules=MAP * ~NOTFOUND"),
]
MARKUP = "</script><img src=x onerror=document.title=1> {{data}}"


@pytest.mark.skipif(not CHROMIUM and not os.environ.get("CI"), reason="Chromium is not installed")
def test_pages_are_labelled_by_key_and_the_labels_tune(tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    files = {
        '=1+1,"é".pdf': pdfs.simple(MARKUP),
        "sound.pdf": pdfs.simple(),
        "broken.pdf": damage.pdf(pdfs.simple(), "private-use").data,
        "gone.pdf": pdfs.simple("Gone"),
    }
    for name, data in files.items():
        (tmp_path / name).write_bytes(data)
    pdfq.scan(files, "scan", workers=1)
    (tmp_path / "gone.pdf").unlink()
    assert main(["review", "scan", "-o", "review.html", "-j", "1"]) == 0
    assert "gone.pdf, page 1 is left out: no such file" in capsys.readouterr().err

    seen, unexpected = {}, []
    with sync_playwright() as playwright:
        page = playwright.chromium.launch(executable_path=CHROMIUM, args=OFFLINE).new_page()
        page.on("pageerror", unexpected.append)
        page.on("request", lambda request: request.url.startswith(("file:", "data:")) or unexpected.append(request))
        page.goto((tmp_path / "review.html").as_uri())
        for _ in range(3):
            name = page.inner_text("#name").split(" ", 1)[1].removesuffix(", page 1")
            seen[name] = page.inner_text("#text")
            assert page.evaluate("async () => (await picture.decode(), picture.naturalHeight)") == 1500
            page.keyboard.press("b" if name == "broken.pdf" else "s")
        page.reload()
        assert (page.inner_text("#count"), page.title()) == ("3 of 3 labelled", "pdfq review")
        with page.expect_download() as saving:
            page.click("#save")
        saving.value.save_as(saving.value.suggested_filename)
    assert not unexpected
    assert seen['./=1+1,"é".pdf'] == MARKUP
    assert seen["broken.pdf"].startswith("‹")
    assert '"./=1+1,""é"".pdf",1,no' in (tmp_path / "labels.csv").read_text("utf-8").splitlines()
    result = pdfq.tune("scan", "labels.csv", held_out=0)
    assert (result.unmatched, result.training["tuned"].caught, result.training["tuned"].passed) == ([], 1, 2)


def test_the_sample_spans_the_rules_and_the_files(scan, tmp_path):
    assert pdfq.review(scan, tmp_path / "review.html", 20, workers=1) == 20
    page = (tmp_path / "review.html").read_text("utf-8")
    for why in (
        "flagged by private_use",
        "flagged by dollar_as_space",
        "flagged by replacement_character",
        "at random",
    ):
        assert why in page
    assert "very few characters" in page
    assert "scanned.pdf" not in page


def test_pages_are_found_after_their_folder_has_moved_with_the_scan(tmp_path, monkeypatch):
    (tmp_path / "old").mkdir()
    (tmp_path / "old" / "a.pdf").write_bytes(pdfs.simple("One", "Two"))
    monkeypatch.chdir(tmp_path / "old")
    pdfq.scan("a.pdf", "scan", workers=1)
    monkeypatch.chdir((tmp_path / "old").rename(tmp_path / "new"))
    assert pdfq.review("scan", "review.html", workers=1) == 2
    (mistake,) = pdfq.tune("scan", [("a.pdf", 1, False), ("a.pdf", 2, True)], keep="*").mistakes()
    assert mistake.open().text == "Two"
