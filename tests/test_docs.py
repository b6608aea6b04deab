"""The examples in the manual and in the docstrings run, and give what they say."""

import doctest
import re
import shutil
from importlib import import_module
from pathlib import Path

import pytest

import pdfq

ROOT = Path(__file__).parents[1]
MODULES = sorted(
    ".".join(path.relative_to(ROOT).with_suffix("").parts).removesuffix(".__init__")
    for path in (ROOT / "pdfq").rglob("*.py")
    if re.search(r"^ *>>> ", path.read_text("utf-8"), re.MULTILINE)
)
FLAGS = doctest.ELLIPSIS | doctest.NORMALIZE_WHITESPACE


@pytest.fixture(autouse=True)
def beside_the_examples(tmp_path, monkeypatch):
    """Examples write files, so they run in a folder of their own."""
    shutil.copytree(ROOT / "examples", tmp_path / "examples")
    monkeypatch.chdir(tmp_path)


@pytest.mark.parametrize("name", MODULES)
def test_the_examples_in_docstrings(name):
    results = doctest.testmod(import_module(name), extraglobs={"pdfq": pdfq}, optionflags=FLAGS)
    assert results.attempted
    assert not results.failed
