"""The examples in the manual and in the docstrings run, and give what they say."""

import doctest
import re
import shutil
from importlib import import_module
from pathlib import Path

import pytest

import pdfq

ROOT = Path(__file__).parents[1]
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]
PYTHON_BLOCK = re.compile(r"^```(?:python|pycon)\n(.*?)^```", re.MULTILINE | re.DOTALL)
MODULES = sorted(
    ".".join(path.relative_to(ROOT).with_suffix("").parts).removesuffix(".__init__")
    for path in (ROOT / "pdfq").rglob("*.py")
    if re.search(r"^ *>>> ", path.read_text("utf-8"), re.MULTILINE)
)
FLAGS = doctest.ELLIPSIS | doctest.NORMALIZE_WHITESPACE


@pytest.fixture(autouse=True)
def beside_the_examples(tmp_path, monkeypatch):
    """Examples write files, so they run in a folder of their own."""
    for folder in ("examples", "docs"):
        shutil.copytree(ROOT / folder, tmp_path / folder)
    monkeypatch.chdir(tmp_path)


@pytest.mark.parametrize("name", MODULES)
def test_the_examples_in_docstrings(name):
    results = doctest.testmod(import_module(name), extraglobs={"pdfq": pdfq}, optionflags=FLAGS)
    assert results.attempted
    assert not results.failed


@pytest.mark.parametrize("page", [page for page in PAGES if "```py" in page.read_text("utf-8")], ids=lambda p: p.name)
def test_the_examples_in_the_manual(page):
    """A page's blocks run in order. One that is written as a session must print what it shows."""
    names = {"__name__": "manual", "pdfq": pdfq}
    for block in PYTHON_BLOCK.findall(page.read_text("utf-8")):
        if block.startswith(">>>"):
            session = doctest.DocTestParser().get_doctest(block, names, page.name, str(page), 0)
            assert not doctest.DocTestRunner(optionflags=FLAGS).run(session, clear_globs=False).failed
            names |= session.globs
        else:
            exec(compile(block, page.name, "exec"), names)


@pytest.mark.parametrize("module", ["pdfq", "pdfq.damage", "pdfq.language", "pdfq.tuning"])
def test_every_public_class_and_function_has_an_example(module):
    public = [getattr(import_module(module), name) for name in import_module(module).__all__]
    ours = [one for one in public if callable(one) and one.__module__.startswith("pdfq")]
    assert [one.__name__ for one in ours if ">>> " not in (one.__doc__ or "")] == []


def anchors(page):
    headings = re.findall(r"^#+ (.*)", page.read_text("utf-8"), re.MULTILINE)
    return {re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings}


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    prose = re.sub(r"```.*?```|`[^`\n]*`", "", page.read_text("utf-8"), flags=re.DOTALL)
    for file, anchor in re.findall(r"\]\((?!https?:)([^)#]*)#?([^)]*)\)", prose):
        target = page.parent / file if file else page
        assert target.exists()
        assert not anchor or anchor in anchors(target)
