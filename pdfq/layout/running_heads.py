"""Tells running heads, running feet and page numbers from the text of a page."""

import re
from collections.abc import Hashable, Iterator
from dataclasses import dataclass

from pdfq._fast.layout.frames import Frame
from pdfq._fast.layout.parts import DECORATION, STRONG, UNREAD, Line

MARGIN = 0.2
"""The share of a page's height, at its top and at its bottom, where they are looked for."""
OUTER_MARGIN = 0.09
"""The share in which a page has hardly anything else."""
LARGEST = 1.3
"""Times the size of the body. Larger text is a title even if it repeats, as on slides."""
MOST_PARTS = 4
REMEMBERED_PAGES = 100

_NUMBER = re.compile(r"(?<![\d,])(?<!\d\.)\d{1,5}(?![\d.,)])")
_PAGE_WORD = r"(?:page|pg\.?|p\.|seite|p[aá]g(?:ina|\.)|strona|sida|side|стр\.?|страница|第)"
_PAGE_NUMBER = re.compile(
    rf"[-–—|\[( ]*(?P<word>{_PAGE_WORD} ?)?(?P<number>\d{{1,3}}|(?=[ivx])x{{0,3}}(?:ix|iv|v?i{{0,3}}))"
    r"(?: ?(?:of|/|de|di|von|van|sur|из|z) ?(?:\d{1,4}|[ivx]{1,6}))?[-–—|\])页頁 ]*",
    re.IGNORECASE,
)


@dataclass
class OuterRow:
    """A row of lines near the top or the bottom of a page."""

    lines: list[Line]
    page: int
    at_top: bool
    depth: float
    """How far it is from the edge of the page, in points."""
    in_outer_margin: bool

    def exact_key(self, text: str) -> Hashable:
        return self.at_top, text

    def counting_keys(self, text: str) -> Iterator[Hashable]:
        """Keys that are the same wherever a number in `text` keeps step with the page."""
        for number in _NUMBER.finditer(text):
            offset = int(number[0]) - self.page
            yield self.at_top, text[: number.start()], offset, text[number.end() :]
            if self.in_outer_margin and (text.startswith(f"{number[0]} ") or text.endswith(f" {number[0]}")):
                yield self.at_top, offset


def outer_rows(frame: Frame, page: int, width: float, height: float) -> list[OuterRow]:
    """The rows that may be running heads or feet, from each edge inwards."""
    _, top, _, bottom = frame.inside(0, 0, width, height)
    extent = bottom - top
    above, below = frame.outer_rows(top + MARGIN * extent, bottom - MARGIN * extent)
    depths = [(row, True, row[0].top - top) for row in above] + [(row, False, bottom - row[0].bottom) for row in below]
    return [OuterRow(row, page, at_top, depth, depth < OUTER_MARGIN * extent) for row, at_top, depth in depths]


class RunningHeads:
    """Remembers what recent pages have in their margins."""

    def __init__(self) -> None:
        self._seen: dict[Hashable, list[tuple[int, float, int]]] = {}

    def note(self, rows: list[OuterRow], fingerprint: int) -> None:
        """`fingerprint` stands for the whole page's text: copies of one page do not make its first line a head."""
        for row in rows:
            for line in row.lines[:MOST_PARTS]:
                text = line.text
                for key in (row.exact_key(text), *row.counting_keys(text)):
                    self._seen.setdefault(key, []).append((row.page, row.depth, fingerprint))

    def forget_before(self, page: int) -> None:
        """Keep memory bounded on long documents."""
        oldest = page - REMEMBERED_PAGES
        self._seen = {key: places[-3:] for key, places in self._seen.items() if places[-1][0] >= oldest}

    def among(self, rows: list[OuterRow], fingerprint: int, body_size: float) -> list[OuterRow]:
        """Those of a page's rows that are no part of its text."""
        found = []
        reached_text = {True: False, False: False}
        for row in rows:
            outermost = not any(other.at_top == row.at_top for other in rows[: rows.index(row)])
            if (row.in_outer_margin or not reached_text[row.at_top]) and self._runs(
                row, fingerprint, body_size, outermost
            ):
                found.append(row)
            else:
                reached_text[row.at_top] = True
        return found

    def _recurs(self, key: Hashable, row: OuterRow, fingerprint: int) -> bool:
        slack = row.lines[0].size
        places = self._seen.get(key, ())
        return any(other != fingerprint and abs(depth - row.depth) < slack for _, depth, other in places)

    def _runs(self, row: OuterRow, fingerprint: int, body_size: float, outermost: bool) -> bool:
        if any(line.style & UNREAD for line in row.lines):
            return False
        texts = [line.text for line in row.lines]
        if len(texts) > MOST_PARTS or any(line.size > LARGEST * body_size and line.letters for line in row.lines):
            return False
        if any(_is_page_number(row, text, body_size, outermost) for text in texts):
            return True
        # A heading may count in step with the pages too.
        if (outermost or row.in_outer_margin) and not (len(texts) == 1 and _is_set_as_heading(row, body_size)):
            keys = (key for text in texts for key in row.counting_keys(text))
            if any(self._recurs(key, row, fingerprint) for key in keys):
                return True
        if row.in_outer_margin and all(line.style & DECORATION for line in row.lines):
            return True
        changing = [
            line
            for line, text in zip(row.lines, texts, strict=True)
            if not self._recurs(row.exact_key(text), row, fingerprint)
        ]
        # A section's name may change beside the book's, but a figure beside a label is data.
        return not changing or (
            len(changing) < len(texts)
            and row.in_outer_margin
            and not any(line.digits for line in changing)
            and not any(text.endswith(":") for text in texts)
        )


def _is_set_as_heading(row: OuterRow, body_size: float) -> bool:
    return row.at_top and any(
        line.letters and line.size > (0.95 if line.style & STRONG else 1.05) * body_size for line in row.lines
    )


def _is_page_number(row: OuterRow, text: str, body_size: float, outermost: bool) -> bool:
    """Whether a part of a row can be told for the page's number without seeing other pages."""
    number = _PAGE_NUMBER.fullmatch(text)
    if not number:
        return False
    if number["word"] or (outermost and len(row.lines) == 1):
        return True
    if not outermost or not (row.in_outer_margin or row.at_top):
        return False
    if all(line.size < 0.95 * body_size for line in row.lines if line.letters):
        return row.in_outer_margin or len(row.lines) == 2
    return row.in_outer_margin and number["number"] == str(row.page) and not _is_set_as_heading(row, body_size)
