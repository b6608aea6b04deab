"""The example, the notebooks and the accuracy benchmark do what the docs say."""

from pathlib import Path

import nbformat
import pytest
from nbclient import NotebookClient

import pdfq
from benchmarks import accuracy
from scripts import draw_before_after, make_example
from tests import pdfs

DOCS = Path(__file__).parents[1] / "docs"


@pytest.mark.parametrize("load", [make_example.TARGET.read_bytes, make_example.build], ids=["shipped", "rebuilt"])
def test_the_example_has_a_sound_a_lying_and_a_scanned_page(load):
    sound, lying, scan = pdfq.process_pdf(load(), ocr="off").pages
    assert (sound.source, lying.source, scan.ocr_reason) == ("native", "repaired", "scanned")
    assert sound.markdown.startswith("# Harbour report")
    assert len(sound.tables) == 1
    assert "council" not in lying.raw_text
    assert pdfs.PARAGRAPHS[2] in " ".join(lying.text.split())


def test_the_picture_can_be_drawn_again():
    assert len(draw_before_after.draw().getcolors()) > 3


@pytest.mark.parametrize(
    ("name", "expected"),
    [("why-is-this-pdf-garbled", "The council has promised"), ("tune-pdfq-on-your-corpus", "fonts repaired: 1")],
)
def test_a_notebook_runs_cleanly(name, expected):
    notebook = nbformat.read(DOCS / f"{name}.ipynb", as_version=4)
    NotebookClient(notebook, timeout=300, resources={"metadata": {"path": DOCS}}).execute()
    outputs = [output for cell in notebook.cells for output in cell.get("outputs", [])]
    assert expected in str(outputs[-1])
    assert [output for output in outputs if output.get("name") == "stderr"] == []


def test_the_accuracy_benchmark_tells_read_from_wrong(tmp_path):
    (tmp_path / "clean.pdf").write_bytes(pdfs.simple())
    made = pdfq.damage.write_set(tmp_path / "clean.pdf", tmp_path / "set", kinds=["digits", "dollar", "missing-map"])
    counts = accuracy.score(accuracy.load_cases(made.folder))
    assert {kind: max(tools["pdfminer"], key=tools["pdfminer"].get) for kind, tools in counts.items()} == {
        "clean": "read",
        "digits": "wrong",
        "dollar": "wrong",
        "missing-map": "flagged",
    }
    assert "| all but clean | 3 | 3 / 0 / 0 |" in accuracy.as_markdown(counts)
