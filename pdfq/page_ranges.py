"""Which pages the user asked for."""

import operator
import re
from collections.abc import Iterable
from itertools import groupby

from pdfq.errors import UsageError

Pages = Iterable[int] | int | str | None

RANGE = re.compile(r"(\d{1,18})?(-)?(\d{1,18})?")


def parse_ranges(text: str) -> list[tuple[int, int | None]]:
    """The first and last page of each part of "1-3,7,10-". None means the end of the file."""
    ranges = []
    for part in filter(None, re.split(r"[,;\s]+", re.sub(r"\s*[-–]\s*", "-", text))):
        match = RANGE.fullmatch(part)
        if not match or not (match[1] or match[3]):
            raise UsageError(f"{part!r} is not a page or a range; write pages like 1-3,7,10-")
        first = int(match[1] or 1)
        last = int(match[3]) if match[3] else None if match[2] else first
        if first < 1 or (last is not None and last < first):
            raise UsageError(f"{part!r} is not a range of pages: they count upwards from 1")
        ranges.append((first, last))
    if not ranges:
        raise UsageError("no pages were named; write pages like 1-3,7,10-")
    return ranges


def select_pages(pages: Pages, page_count: int, name: str) -> list[int]:
    """Page numbers in the file's order, each once. A typed range may run past the end, but must start inside."""
    if pages is None:
        return list(range(1, page_count + 1))
    chosen: set[int] = set()
    for first, last in parse_ranges(pages) if isinstance(pages, str) else _singly(pages):
        if not 1 <= first <= page_count:
            raise UsageError(f"{name}: there is no page {first}; its pages are 1 to {page_count}")
        chosen.update(range(first, min(last or page_count, page_count) + 1))
    return sorted(chosen)


def _singly(pages: Iterable[int] | int) -> Iterable[tuple[int, int | None]]:
    for page in pages if isinstance(pages, Iterable) else [pages]:
        try:
            number = operator.index(page)
        except TypeError as error:
            raise UsageError(f"a page number must be a whole number, not {page!r}") from error
        yield number, number


def describe_pages(numbers: list[int]) -> str:
    """Rising page numbers as "page 4" or "pages 1-3, 7"."""
    runs = ([number for _, number in run] for _, run in groupby(enumerate(numbers), lambda pair: pair[1] - pair[0]))
    ranges = ", ".join(f"{run[0]}-{run[-1]}" if len(run) > 1 else str(run[0]) for run in runs)
    return f"page{'s' * (len(numbers) > 1)} {ranges}"
