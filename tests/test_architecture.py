"""Imports run one way, and a class's name means one thing."""

import re
from collections import defaultdict
from graphlib import TopologicalSorter
from pathlib import Path

import pdfq

ROOT = Path(pdfq.__file__).parent
IMPORT = re.compile(r"^ *(?:from (pdfq[\w.]*) c?import (\([^)]*\)|.*)|c?import (pdfq[\w.]*))", re.MULTILINE)
CLASS = re.compile(r"^(?:cdef )?(?:class|struct) ([A-Z]\w*)", re.MULTILINE)


def sources():
    """Each module's text. Imports inside functions, and those only for type checkers, count like any other."""
    texts = defaultdict(str)
    for path in ROOT.rglob("*"):
        if path.suffix in (".py", ".pyx", ".pxd"):
            name = ".".join(path.relative_to(ROOT.parent).with_suffix("").parts).removesuffix(".__init__")
            texts[name] += path.read_text("utf-8")
    return texts


def imports():
    texts = sources()
    graph = {name: set() for name in texts}
    for name, text in texts.items():
        for module, names, whole in IMPORT.findall(text):
            candidates = [f"{module}.{one}" for one in re.findall(r"(?<!as )\b\w+", names) if one != "as"]
            graph[name] |= {one if one in texts else module for one in candidates} or {whole}
    return {name: imported - {name} for name, imported in graph.items()}


def folder_of(module):
    """A kernel counts as part of the folder that it serves."""
    return [*module.replace("._fast.", ".").split(".")[1:], "pdfq"][0]


def test_no_module_imports_itself_by_way_of_others():
    graph = imports()
    assert len(graph["pdfq.pipeline.stream"]) > 10
    assert len(list(TopologicalSorter(graph).static_order())) == len(graph)


def test_no_folder_imports_itself_by_way_of_others():
    graph = defaultdict(set)
    for name, imported in imports().items():
        graph[folder_of(name)] |= set(map(folder_of, imported)) - {folder_of(name)}
    order = list(TopologicalSorter(graph).static_order())
    assert order.index("extract") < order.index("pipeline") < order.index("cli")


def test_no_class_name_is_defined_twice():
    homes = defaultdict(set)
    for name, text in sources().items():
        for defined in CLASS.findall(text):
            homes[defined].add(name)
    assert {name: modules for name, modules in homes.items() if len(modules) > 1} == {}
