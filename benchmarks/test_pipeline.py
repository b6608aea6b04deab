"""The whole pipeline beside its peers, and each way of calling it. Compare times only within a group."""

import io
import subprocess
import sys
from contextlib import redirect_stdout

import pdf_inspector
import pytest
from pdfminer.high_level import extract_pages, extract_text

import pdfq
from benchmarks.documents import RECIPES, document
from benchmarks.speed import TOOLS
from pdfq.cli import main

TOO_SLOW = {("pdfminer", "3000-pages"), ("pdfminer", "300-pages"), ("pdfminer", "map")}


@pytest.fixture
def saved(tmp_path):
    def save(name):
        (path := tmp_path / f"{name}.pdf").write_bytes(document(name))
        return str(path)

    return save


@pytest.mark.parametrize(("tool", "name"), [(t, n) for n in RECIPES for t in TOOLS if (t, n) not in TOO_SLOW])
def test_to_markdown(benchmark, saved, tool, name):
    benchmark.group = f"to Markdown: {name}"
    text = benchmark(TOOLS[tool], saved(name))
    assert text or tool != "pdfq"


ONE_PAGE = {
    "pdfq": lambda path: pdfq.process_pdf(path, pages=[1500]).markdown,
    "pdf-inspector": lambda path: pdf_inspector.extract_pages_markdown(path, [1499]).pages[0].markdown,
    "pdfminer": lambda path: extract_text(path, page_numbers=[1499]),
}


@pytest.mark.parametrize("tool", ONE_PAGE)
def test_one_page_of_3000(benchmark, saved, tool):
    benchmark.group = "one page of 3,000"
    assert "1500" in benchmark(ONE_PAGE[tool], saved("3000-pages"))


@pytest.mark.parametrize("extract", [pdfq.extract_pages, extract_pages], ids=["pdfq", "pdfminer"])
def test_pdfminers_layout(benchmark, saved, extract):
    benchmark.group = "extract_pages: 5 pages of 300"
    path = saved("300-pages")
    assert len(benchmark(lambda: list(extract(path, maxpages=5)))) == 5


def command(*arguments):
    with redirect_stdout(io.StringIO()) as output:
        main(arguments)
    return output.getvalue()


INTERFACES = {
    "markdown": lambda path: pdfq.process_pdf(path).markdown,
    "items": lambda path: [page.items for page in pdfq.process_pdf(path).pages],
    "to_dict": lambda path: pdfq.process_pdf(path).to_dict(),
    "convert": lambda path: command("convert", path),
    "convert --json": lambda path: command("convert", "--json", path),
    "convert --jsonl pages": lambda path: command("convert", "--jsonl", "pages", path),
    "check": lambda path: command("check", path),
    "repair": lambda path: command("repair", path, "-o", f"{path}.copy"),
}


@pytest.mark.parametrize("interface", INTERFACES)
@pytest.mark.parametrize("name", ["1-page", "garbled", "300-pages"])
def test_interfaces(benchmark, saved, interface, name):
    benchmark.group = f"interfaces: {name}"
    assert benchmark(INTERFACES[interface], saved(name))


@pytest.mark.parametrize("program", ["pdfq convert", "import numpy, pdfminer.high_level"])
def test_cold_start(benchmark, saved, program):
    benchmark.group = "cold start"
    arguments = ["-c", program] if program.startswith("import") else ["-m", "pdfq", "convert", saved("1-page")]
    assert benchmark(subprocess.run, [sys.executable, *arguments], capture_output=True).returncode == 0
