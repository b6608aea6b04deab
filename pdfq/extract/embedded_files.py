"""The files that a PDF carries: those of the whole document, and those pinned to a page."""

import re
from collections.abc import Iterable, Iterator
from contextlib import suppress
from typing import Any, NamedTuple

from pdfminer.pdfpage import PDFPage

from pdfq.errors import ContentError
from pdfq.extract.trees import read_tree
from pdfq.extract.values import Dictionary, as_dict, as_list, as_name, as_stream, as_text, object_id

LONGEST_NAME = 1000
# What would let a name lead out of the folder that it is saved in, or steer a terminal.
FOLDERS = re.compile(r"^.*[/\\]")
CONTROLS = re.compile(r"[\0-\x1f\x7f-\x9f]")


class EmbeddedFile(NamedTuple):
    name: str
    media_type: str | None
    description: str | None
    page: int | None
    object_id: int


def embedded_files(catalog: Dictionary, pages: Iterable[tuple[int, PDFPage]] = ()) -> list[EmbeddedFile]:
    """Each file once. Damage ends the list."""
    files: dict[int, EmbeddedFile] = {}
    with suppress(ContentError):
        for key, specification, page in _specifications(catalog, pages):
            spec = as_dict(specification)
            streams = as_dict(spec.get("EF"))
            reference = streams.get("UF") or streams.get("F")
            if (number := object_id(reference)) and number not in files and (stream := as_stream(reference)):
                name = CONTROLS.sub("", as_text(spec.get("UF") or spec.get("F") or key, LONGEST_NAME))
                name = FOLDERS.sub("", name).replace(":", "_")
                files[number] = EmbeddedFile(
                    name if name.strip(". ") else "attachment",
                    as_name(stream.get("Subtype")) or None,
                    as_text(spec.get("Desc"), LONGEST_NAME) or None,
                    page,
                    number,
                )
    return list(files.values())


def _specifications(catalog: Dictionary, pages: Iterable[tuple[int, PDFPage]]) -> Iterator[tuple[Any, Any, int | None]]:
    for key, specification in read_tree(as_dict(catalog.get("Names")).get("EmbeddedFiles")).items():
        yield key, specification, None
    for specification in as_list(catalog.get("AF")):
        yield None, specification, None
    for number, page in pages:
        for annotation in map(as_dict, as_list(page.annots)):
            if as_name(annotation.get("Subtype")) == "FileAttachment":
                yield None, annotation.get("FS"), number
