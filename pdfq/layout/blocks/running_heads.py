"""Tells running heads, running feet and page numbers from the text of a page."""

import re
from collections.abc import Hashable

from pdfq._fast.layout.frames import Frame
from pdfq._fast.layout.parts import DECORATION, STRONG, UNREAD, Line
from pdfq.lexicon import NUMBERED_THINGS
from pdfq.model import Box, PageContent

MARGIN = 0.2
"""The share of a page's height, at its top and at its bottom, where they are looked for."""
OUTER_MARGIN = 0.09
"""The share in which a page has hardly anything else."""
LARGEST = 1.3
"""Times the size of the body. Larger text is a title even if it repeats, as on slides."""
MOST_PARTS = 4
LONGEST = 90
"""Characters in a part that changes from page to page."""
SHORTEST_SENTENCE = 7
"""Words."""
OFF_CENTRE = 0.12
"""Twice the share of the page's width by which a row may miss the middle."""
LONGEST_KEY = 300
REMEMBERED_PAGES = 100

_NUMBER = re.compile(r"(?<![\d,])(?<!\d\.)\d{1,5}(?![\d.,)])")
_PAGE_WORD = r"(?:page|pg\.?|p\.|seite|p[aá]g(?:ina|\.)|strona|sida|side|стр\.?|страница|第)"
_PAGE_WORDS = re.compile(_PAGE_WORD)
_DIGITS = re.compile(r"\d+")
_AMOUNT = re.compile(r"[$€£¥] ?\d|\d ?[€£]|\d,\d{3}\b|\d[.,]\d\d$")
_PAGE_NUMBER = re.compile(
    rf"[-–—|\[( ]*(?P<word>{_PAGE_WORD} ?)?(?P<number>\d{{1,3}}|(?=[ivx])x{{0,3}}(?:ix|iv|v?i{{0,3}}))"
    r"(?: ?(?:of|/|de|di|von|van|sur|из|z) ?(?:\d{1,4}|[ivx]{1,6}))?[-–—|\])页頁 ]*",
    re.IGNORECASE,
)


class OuterRow:
    """A row of lines near the top or the bottom of a page, `depth` points from its edge."""

    def __init__(self, lines: list[Line], content: PageContent, page_box: Box, at_top: bool) -> None:
        self.lines, self.page, self.label, self.at_top = lines, content.number, content.label, at_top
        self.depth = lines[0].top - page_box.top if at_top else page_box.bottom - lines[0].bottom
        self.in_outer_margin = self.depth < OUTER_MARGIN * (page_box.bottom - page_box.top)
        self._page_box = page_box
        self.texts = [line.text for line in lines[: MOST_PARTS + 1]]
        self.keys = [self._keys_of(text, line) for line, text in zip(lines, self.texts, strict=False)]

    @property
    def is_centred(self) -> bool:
        x0, _, x1, _ = self._page_box
        return abs(self.lines[0].x0 + self.lines[-1].x1 - x0 - x1) < OFF_CENTRE * (x1 - x0)

    def _keys_of(self, text: str, line: Line) -> list[Hashable]:
        """What is the same wherever `text` recurs: exactly, or with one of its numbers in step with the page."""
        is_amount = line.digits and not self.in_outer_margin and (not line.letters or _AMOUNT.search(text))
        keys: list[Hashable] = [] if is_amount else [(self.at_top, text)]
        for number in _NUMBER.finditer(text[:LONGEST_KEY]) if line.digits else ():
            before, after = text[: number.start()], text[number.end() :]
            if not _names_a_thing(before):
                keys.append((self.at_top, before, int(number[0]) - self.page, after))
        return keys

    def numberings(self) -> list[Hashable]:
        """What is the same wherever a number at one end of the row keeps step with the page, whatever the words."""
        if not self.in_outer_margin:
            return []
        first, (before, _, last) = self.lines[0].words[0].text, " ".join(self.texts).rpartition(" ")
        ends = (first, last) if last.isdecimal() and not _names_a_thing(before) else (first,)
        return [(self.at_top, int(end) - self.page) for end in ends if end.isdecimal() and len(end) <= 5]


def _names_a_thing(before: str) -> bool:
    """Whether the number that follows some text is that of an invoice or the like."""
    words = before[-LONGEST:].lower().replace("#", " # ").rstrip(": -").rsplit(maxsplit=2)
    return bool(words) and words[-1] in NUMBERED_THINGS and not _PAGE_WORDS.fullmatch(words[-2] if words[1:] else "")


def outer_rows(frame: Frame, content: PageContent) -> list[OuterRow]:
    """The rows that may be running heads or feet, from each edge inwards."""
    box = Box(*frame.inside(0, 0, content.width, content.height))
    margin = MARGIN * (box.bottom - box.top)
    above, below = frame.outer_rows(box.top + margin, box.bottom - margin)
    return [OuterRow(row, content, box, True) for row in above] + [OuterRow(row, content, box, False) for row in below]


class RunningHeads:
    """Remembers what recent pages have in their margins."""

    def __init__(self) -> None:
        self._seen: dict[Hashable, list[tuple[int, float, int]]] = {}

    def note(self, rows: list[OuterRow], fingerprint: int) -> None:
        """`fingerprint` stands for the whole page's text: copies of one page do not make its first line a head."""
        for row in rows:
            place = row.page, row.depth, fingerprint
            for keys in (*row.keys, row.numberings()):
                for key in keys:
                    self._seen.setdefault(key, []).append(place)

    def forget_before(self, page: int) -> None:
        """Keep memory bounded on long documents."""
        oldest = page - REMEMBERED_PAGES
        self._seen = {key: places[-3:] for key, places in self._seen.items() if places[-1][0] >= oldest}

    def among(self, rows: list[OuterRow], fingerprint: int, body_size: float) -> list[OuterRow]:
        """Those of a page's rows that are no part of its text."""
        found = []
        for at_top in (True, False):
            reached_text = False
            for index, row in enumerate(row for row in rows if row.at_top == at_top):
                if reached_text and not (row.in_outer_margin and _is_small_or_a_number(row, body_size)):
                    break
                if self._runs(row, fingerprint, body_size, outermost=index == 0):
                    found.append(row)
                else:
                    reached_text = True
        return found

    def _recurs(self, keys: list[Hashable], row: OuterRow, fingerprint: int) -> bool:
        slack = row.lines[0].size * (3 if row.in_outer_margin and not row.at_top else 1)
        for key in keys:
            for _, depth, other in self._seen.get(key, ()):
                if other != fingerprint and abs(depth - row.depth) < slack:
                    return True
        return False

    def _runs(self, row: OuterRow, fingerprint: int, body_size: float, outermost: bool) -> bool:
        texts, changing = row.texts, []
        if len(texts) > MOST_PARTS:
            return False
        for line, keys in zip(row.lines, row.keys, strict=True):
            if line.style & UNREAD or (line.size > LARGEST * body_size and line.letters):
                return False
            if not self._recurs(keys, row, fingerprint):
                # A note may share its row with the page's number.
                if _reads_as_text(line) or (line.digits and _is_data(line.text)):
                    return False
                changing.append(line)
        if any(_is_page_number(row, text, body_size, outermost) for text in texts):
            return True
        if outermost and row.in_outer_margin and all(line.style & DECORATION for line in row.lines):
            return True
        if any(_is_instruction(row, line, body_size) for line in row.lines):
            return False
        if _is_set_as_heading(row, body_size) and len(texts) == 1:  # which may count in step with the pages too
            return self._recurs([(row.at_top, texts[0])], row, fingerprint)
        if not changing or self._recurs(row.numberings(), row, fingerprint):
            return True
        # A section's name may change beside the book's, but a figure beside a label is data.
        return (
            row.in_outer_margin
            and any(line.letters > 3 and line not in changing for line in row.lines)
            and not any(line.digits for line in changing)
            and not any(text.endswith(":") for text in texts)
        )


def _reads_as_text(line: Line) -> bool:
    text = line.text
    return line.letters > 3 and (line.length > LONGEST or text.startswith(("*", "†", "•")) or text.endswith((",", ";")))


def _is_data(text: str) -> bool:
    """Whether it has an amount, or the number of an invoice or the like."""
    return bool(_AMOUNT.search(text)) or any(
        _names_a_thing(text[: number.start()]) for number in _DIGITS.finditer(text, 0, LONGEST_KEY)
    )


def _is_instruction(row: OuterRow, line: Line, body_size: float) -> bool:
    """A whole sentence is meant to be read even if other pages have it too, unless it is small print at the foot."""
    if len(line.words) < SHORTEST_SENTENCE or not line.ends_sentence():
        return False
    return row.at_top or not (row.in_outer_margin or line.size < 0.95 * body_size)


def _is_small_or_a_number(row: OuterRow, body_size: float) -> bool:
    """Whether it may be a running head though a line of text stands between it and the page's edge."""
    return all(line.size < 0.95 * body_size or _PAGE_NUMBER.fullmatch(line.text) for line in row.lines)


def _is_set_as_heading(row: OuterRow, body_size: float) -> bool:
    return row.at_top and any(
        line.letters and line.size > (0.95 if line.style & STRONG else 1.05) * body_size for line in row.lines
    )


def _is_page_number(row: OuterRow, text: str, body_size: float, outermost: bool) -> bool:
    """Whether a part of a row can be told for the page's number without seeing other pages."""
    number = _PAGE_NUMBER.fullmatch(text)
    if not number:
        return False
    if number["word"] or (outermost and text == row.label):
        return True
    if outermost and len(row.lines) == 1:
        # A total may stand alone too, but not in the middle of the page or at its very edge.
        is_plain = text == number["number"] and text.isdecimal() and int(text) != row.page
        return not is_plain or ((row.is_centred or row.in_outer_margin) and row.lines[0].size < LARGEST * body_size)
    if not outermost or not (row.in_outer_margin or row.at_top):
        return False
    if all(line.size < 0.95 * body_size for line in row.lines if line.letters):
        return row.in_outer_margin or len(row.lines) == 2
    return row.in_outer_margin and number["number"] == str(row.page) and not _is_set_as_heading(row, body_size)
