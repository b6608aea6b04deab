"""Where each file's output goes, so that the output has the same tree as the sources."""

import glob
import os
import re
from collections.abc import Iterable
from itertools import takewhile
from pathlib import Path, PurePath
from urllib.parse import unquote

from pdfq.corpus.inputs import Input, find
from pdfq.corpus.storage import stores

Parts = tuple[str, ...]


def name_outputs(sources: list[str], suffix: str, skipped_folder: str | None = None) -> dict[str, Input]:
    """Each file by the path of its output, which is its own below the folder that all the sources share.

    Files in `skipped_folder` are left out, unless a source lies in it.
    """
    found: dict[str, Input] = {}
    roots: set[Parts] = set()
    skipped = _parts(skipped_folder) if skipped_folder else None
    for source, items in _by_source(sources):
        root = _root(source, items)
        roots.add(root)
        is_exempt = skipped is None or _is_below(root, skipped)
        found |= {i.location: i for i in items if is_exempt or not _is_below(_parts(i.location), skipped or ())}
    shared = tuple(os.path.commonprefix(list(roots)))  # noqa: RUF071
    outputs: dict[str, Input] = {}
    # Of a.pdf and a.PDF, the first gets a.md, whichever was found first.
    for item in sorted(found.values(), key=lambda item: (not item.location.endswith(".pdf"), item.location)):
        parts = _parts(item.location)
        path = "/".join(parts[len(shared) :] if _is_below(parts[:-1], shared) else parts[-1:])
        name = re.sub(r"(?i)\.pdf$", "", path) + suffix
        while name in outputs:
            name, path = path + suffix, path + "_"
        outputs[name] = item._replace(output=name)
    return outputs


def _by_source(sources: list[str]) -> Iterable[tuple[str, list[Input]]]:
    return ((source, list(find([source], among_others=len(sources) > 1))) for source in sources)


def _root(source: str, items: list[Input]) -> Parts:
    """A folder itself; the folder of a file; or the part of a pattern before its first wildcard."""
    parts = _parts(source)
    if any(_parts(item.location) == parts for item in items[:1]):
        return parts[:-1]
    if all(_is_below(_parts(item.location), parts) for item in items[:1]):
        return parts
    return tuple(takewhile(lambda part: not glob.has_magic(part), parts))


def _is_below(parts: Parts, folder: Parts) -> bool:
    return parts[: len(folder)] == folder


def _parts(location: str) -> Parts:
    """None of them can lead out of a folder, whatever a store or an archive calls its files."""
    if not stores.is_url(location):
        path = PurePath(os.path.abspath(Path(location).expanduser()))  # noqa: PTH100
        return (*filter(None, [path.drive.strip(":\\")]), *path.parts[1:])
    parts: list[str] = []
    for link in reversed(stores.links(stores.without_password(location))):
        scheme, _, rest = link.partition("://")
        parts += re.split(r"[/\\]", unquote(rest).replace("?", "_") if scheme.startswith("http") else rest)
    return tuple("_" * len(part) if part == ".." else part for part in parts if part not in ("", "."))
