import pytest

import pdfq
from pdfq import damage
from tests import pdfs

KINDS = ("shift", "private-use", "replacement", "dollar", "digits", "c1", "minor-font")


@pytest.fixture(scope="session")
def labelled(tmp_path_factory):
    """Twelve documents, each clean and damaged in several ways."""
    sources = tmp_path_factory.mktemp("sources")
    for seed in range(12):
        pdf = pdfs.Pdf()
        page = pdf.page()
        page.text("Report of the harbour office", font=pdfs.BOLD)
        page.paragraphs([f"In 19{seed:02}: ", *pdfs.sentences(4 + seed, seed)], y=100, font=pdfs.SERIF)
        pdf.save(sources / f"report {seed}.pdf")
    return damage.write_set(sources, tmp_path_factory.mktemp("set") / "set", kinds=KINDS)


@pytest.fixture(scope="session")
def scan(labelled, tmp_path_factory):
    (labelled.folder / "scanned.pdf").write_bytes(pdfs.scanned(pdfs.simple()))
    (labelled.folder / "not a pdf.pdf").write_text("nothing")
    return pdfq.scan(labelled.folder, tmp_path_factory.mktemp("scan") / "out", workers=1, repair=False)
