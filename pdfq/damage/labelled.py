"""A labelled set on disk, ready for `scan` and `tune`."""

import csv
import re
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from pathlib import Path, PurePath
from random import Random

from pdfq.corpus import inputs
from pdfq.damage.documents import damaged_copy, font_uses
from pdfq.damage.kinds import KINDS, NothingToDamageError, check_kind
from pdfq.errors import OpenError, UsageError
from pdfq.extract import PdfReader
from pdfq.printable import storable

CLEAN = "clean"
LABELS_NAME = "labels.csv"
HEADINGS = ("file", "page", "broken", "kind", "document")
LONGEST_STEM = 50
# A spreadsheet runs a cell that starts with one of these marks, and may start a cell at a semicolon or a tab.
FORMULA_START, CELL_BREAK = r"^[\s=+@＝＋＠－-]+", r"[\\;\x00-\x1f]"


@dataclass
class LabelledSet:
    """What `write_set` made.

    >>> from pathlib import Path
    >>> from pdfq import damage
    >>> damage.LabelledSet(Path("damaged")).labels.name
    'labels.csv'
    """

    folder: Path
    pages: Counter[str] = field(default_factory=Counter)
    """How many pages have each kind of damage, and how many are clean."""
    skipped: list[str] = field(default_factory=list)
    """Why each source that is not in the set was left out."""

    @property
    def labels(self) -> Path:
        return self.folder / LABELS_NAME


def write_set(
    sources: inputs.Location | Iterable[inputs.Location],
    folder: str | Path,
    seed: int = 0,
    *,
    kinds: Sequence[str] = KINDS,
    strip: bool = False,
) -> LabelledSet:
    """Copy clean PDFs into `folder/clean`, and damaged ones into `folder/<kind>`, with a `labels.csv`.

    `sources` are as for `scan`. Each gets every one of `kinds` that can affect it. Only pages with text are labelled.

    >>> from pdfq import damage
    >>> damage.write_set("examples/example.pdf", "damaged", kinds=["digits"]).labels.exists()
    True
    """
    kinds = list(dict.fromkeys([kinds] if isinstance(kinds, str) else kinds))
    for kind in kinds:
        check_kind(kind)
    made = LabelledSet(Path(folder))
    if made.folder.exists() and (made.folder.is_file() or any(made.folder.iterdir())):
        raise UsageError(f"{folder} is not an empty folder; a labelled set needs one")
    rows = []
    for name, item in _named(sources):
        try:
            for kind, data, pages in _copies(item, kinds, f"{seed} {name}", strip):
                (made.folder / kind).mkdir(parents=True, exist_ok=True)
                (made.folder / kind / name).write_bytes(data)
                rows += [(f"{kind}/{name}", number, int(label != CLEAN), label, name) for number, label in pages]
        except (OpenError, NothingToDamageError) as error:
            made.skipped.append(str(error))
    if not rows:
        raise UsageError(f"found no PDF with text to damage{''.join(f': {why}' for why in made.skipped[:1])}")
    made.pages.update(row[3] for row in rows)
    with made.labels.open("w", encoding="utf-8", newline="") as file:
        csv.writer(file).writerows([HEADINGS, *rows])
    return made


def _named(sources: inputs.Location | Iterable[inputs.Location]) -> Iterator[tuple[str, inputs.Input]]:
    """Each source under a name that is unique even where case is ignored, and that no spreadsheet would run."""
    taken: set[str] = set()
    for _, item in sorted({item.location: item for item in inputs.find(sources)}.items()):
        stem = storable(PurePath(item.file.partition("::")[0]).stem)
        stem = re.sub(CELL_BREAK, "_", re.sub(FORMULA_START, "", stem).rstrip())[:LONGEST_STEM]
        name, copies = f"{stem}.pdf", 1
        while name.casefold() in taken:
            copies += 1
            name = f"{stem}-{copies}.pdf"
        taken.add(name.casefold())
        yield name, item


def _copies(
    item: inputs.Input, kinds: list[str], seed: str, strip: bool
) -> Iterator[tuple[str, bytes, list[tuple[int, str]]]]:
    """Each copy's kind and bytes, and the label of each page that has text."""
    with PdfReader(inputs.fetch(item) or item.file) as reader:
        uses = font_uses(reader)
        numbers = sorted({number for use in uses for text, on in use.pages.items() if text.strip() for number in on})
        if not numbers:
            raise NothingToDamageError(f"{item.file} has no text")
        data = reader.data
        yield CLEAN, data if isinstance(data, bytes) else data.read_bytes(), [(number, CLEAN) for number in numbers]
        for kind in kinds:
            try:
                copy = damaged_copy(reader, uses, kind, Random(f"{seed} {kind}"), strip=strip)
            except NothingToDamageError:
                continue
            broken = set(copy.broken_pages)
            yield kind, copy.data, [(number, kind if number in broken else CLEAN) for number in numbers]
