"""Labelled pages with their stored evidence, and their split by document."""

import hashlib
import unicodedata
from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any, Literal, get_args

import numpy as np
from numpy.typing import NDArray

from pdfq.errors import UsageError
from pdfq.quality import Thresholds
from pdfq.quality.rule import Rule
from pdfq.quality.stored import Mask, StoredEvidence
from pdfq.tuning.labels import Label

Target = Literal["has_encoding_issues", "needs_ocr"]


def check_target(target: Target) -> None:
    if target not in get_args(Target):
        raise UsageError(f"target must be has_encoding_issues or needs_ocr, not {target!r}")


def rules_for(target: Target, thresholds: Thresholds) -> list[Rule]:
    """Those that bear on the target."""
    return [rule for rule in thresholds.rules.values() if target == "needs_ocr" or not rule.is_about_ink]


@dataclass(frozen=True, eq=False)
class LabelledPages:
    table: Any
    """Rows of the scan, in Arrow."""
    broken: Mask
    documents: NDArray[np.str_]
    target: Target
    """The verdict that `broken` should agree with."""

    def __len__(self) -> int:
        return len(self.broken)

    @cached_property
    def evidence(self) -> StoredEvidence:
        return StoredEvidence.from_arrow(self.table)

    def rules(self, thresholds: Thresholds) -> list[Rule]:
        return rules_for(self.target, thresholds)

    def flagged(self, thresholds: Thresholds) -> Mask:
        return getattr(self.evidence.judge(thresholds), self.target)

    def select(self, chosen: Mask) -> "LabelledPages":
        return LabelledPages(self.table.filter(chosen), self.broken[chosen], self.documents[chosen], self.target)

    def split(self, held_out: float, seed: int) -> tuple["LabelledPages", "LabelledPages"]:
        """Pages to tune on, and pages to test on. Sound, broken and mixed documents are each shared out alike."""
        with_broken, with_clean = set(self.documents[self.broken]), set(self.documents[~self.broken])
        held: list[str] = []
        for kind in (with_broken & with_clean, with_broken - with_clean, with_clean - with_broken):
            shuffled = sorted(kind, key=lambda name: hashlib.sha256(f"{seed} {name}".encode()).digest())
            if held_out and len(kind) > 1:
                held += shuffled[: min(max(round(held_out * len(kind)), 1), len(kind) - 1)]
        is_held = np.isin(self.documents, held)
        return self.select(~is_held), self.select(is_held)


def _parts(path: str) -> tuple[str, ...]:
    parts = unicodedata.normalize("NFC", path).replace("\\", "/").split("/")
    return tuple(part for part in parts if part not in ("", ".", ".."))


class _Files:
    """Finds the scanned file that a label means, though it was written from another folder or in another case."""

    def __init__(self, files: Iterable[tuple[str, str]]) -> None:
        self._found_as: dict[tuple[str, ...], set[str]] = defaultdict(set)
        self._endings: dict[tuple[str, ...], set[str]] = defaultdict(set)
        self._named: dict[str, list[tuple[tuple[str, ...], str]]] = defaultdict(list)
        for file, location in files:
            self._found_as[_parts(file)].add(location)
            self._named[_parts(location.casefold())[-1]].append((_parts(location), location))

    def find(self, file: str) -> set[str]:
        parts = _parts(file)
        if parts in self._found_as:
            return self._found_as[parts]
        folded = _parts(file.casefold()) or ("",)
        if folded[-1] not in self._named:
            folded = (*folded[:-1], f"{folded[-1]}.pdf")
        if folded[-1] in self._named and folded[-1:] not in self._endings:
            self._index(folded[-1])
        if found := self._endings.get(folded):
            return {location for location in found if _parts(location)[-len(parts) :] == parts} or found
        # The label may have more in front than the scan has, as a path from another machine does.
        return next(filter(None, (self._found_as.get(parts[start:]) for start in range(1, len(parts)))), set())

    def _index(self, name: str) -> None:
        for parts, location in self._named[name]:
            for start in range(len(parts)):
                self._endings[tuple(part.casefold() for part in parts[start:])].add(location)


def match(table: Any, labels: Sequence[Label], target: Target) -> tuple[LabelledPages, list[str]]:
    """The pages that the labels name, and for each label that names none, why."""
    locations, numbers = table["location"].to_pylist(), table["page_number"].to_pylist()
    files = _Files(set(zip(table["file"].to_pylist(), locations, strict=True)))
    row_of = {key: row for row, key in enumerate(zip(locations, numbers, strict=True))}
    measured = table["characters"].is_valid().to_numpy()
    matched: dict[int, Label] = {}
    unmatched = []
    for label in labels:
        found = sorted(files.find(label.file))
        row = row_of.get((found[0], label.page), row_of.get((found[0], None))) if found else None
        if not found:
            unmatched.append(f"{label}: the scan has no such file")
        elif len(found) > 1:
            unmatched.append(f"{label}: could be {found[0]} or {found[1]}; give more of the path")
        elif row is None:
            unmatched.append(f"{label}: the file has no such page")
        elif not measured[row]:
            unmatched.append(f"{label}: could not be read ({table['error'][row]})")
        elif matched.setdefault(row, label).broken != label.broken:
            raise UsageError(f"two labels disagree about one page ({matched[row]}; {label})")
    if not matched:
        raise UsageError(f"no label matches a page of the scan ({unmatched[0]})")
    rows = sorted(matched)
    # One label is enough to place all of a file's pages, which must never be on both sides.
    document_of = {locations[row]: matched[row].document for row in rows if matched[row].document}
    documents = [document_of.get(locations[row]) or table["file"][row].as_py() for row in rows]
    broken = np.array([matched[row].broken for row in rows])
    return LabelledPages(table.take(rows), broken, np.array(documents), target), unmatched
