"""Cuts the Markdown of a long paragraph into pieces that are each sound Markdown."""

import re
from collections.abc import Iterator

from pdfq._fast.layout.output.escaping import escape_start

# The page's own stars, backticks and tags are escaped, so any that is left is markup.
_MARK = re.compile(
    r"(?=[\\&\]$`*~<-])(?:"  # which spares most characters the rest
    r"\\.|&\w+;|\]\([^\s)]*\)|\$(?:\\.|[^$\\`])+\$|(?P<mark>`|\*\*|\*|~~|<!--|-->|</?(?:b|i|del|sup|sub)>))"
)
_SENTENCE_END = re.compile(r"""[.!?؟।]["'”’)*]*(?=\s)|[。！？]""")
_VERBATIM = {"`": "`", "<!--": "-->"}
"""The marks between which no other counts."""
LONGEST_MARK = 2000
"""Characters, for a link's address."""


def cut_text(markdown: str, first_room: int, room: int) -> Iterator[tuple[str, int, int]]:
    """Pieces that end with a sentence, or failing that with a word, and the range of `markdown` that each holds.

    Emphasis and code that a cut falls in are closed before it, and opened again after it.
    """
    start, limit = 0, first_room
    marks: list[str] = []
    while start < len(markdown):
        opening = "".join(marks)
        length = limit - len(opening)
        while True:
            stop, still_open = _cut(markdown, start, max(length, 1), marks)
            text = markdown[start:stop].rstrip()
            piece = opening + text if opening or not start else escape_start(text)
            piece += "".join(map(_closing, reversed(still_open)))
            if len(piece) <= limit or length <= 1:
                break
            length -= len(piece) - limit
        yield piece, start, stop
        start, limit, marks = stop, room, still_open
        while markdown[start : start + 1].isspace():
            start += 1


def _cut(markdown: str, start: int, length: int, marks: list[str]) -> tuple[int, list[str]]:
    """Where to cut, and the marks that are open there."""
    stop = _best_place(markdown, start, start + length)
    marks, at = marks.copy(), start
    while at < stop:
        if marks and marks[-1] in _VERBATIM:
            closing = _VERBATIM[marks[-1]]
            end = markdown.find(closing, at, stop + len(closing))
            if end < 0:
                break
            marks.pop()
            at = end + len(closing)
            continue
        found = _MARK.search(markdown, at, stop + LONGEST_MARK)
        if not found or found.start() >= stop:
            break
        if found.end() > stop and found.start() > start:
            return found.start(), marks
        at, mark = found.end(), found["mark"]
        if opened := [other for other in marks if _closing(other) == mark]:
            marks.remove(opened[0])
        elif mark and mark != "-->":
            marks.append(mark)
    return max(at, stop), marks


def _best_place(markdown: str, start: int, limit: int) -> int:
    if limit >= len(markdown):
        return len(markdown)
    middle = (start + limit + 1) // 2
    ends = [found.end() for found in _SENTENCE_END.finditer(markdown, middle, limit + 1) if found.end() <= limit]
    space = max(markdown.rfind(gap, start + 1, limit + 1) for gap in " \n")
    return ends[-1] if ends else space if space > start else limit


def _closing(mark: str) -> str:
    return _VERBATIM.get(mark) or mark.replace("<", "</")
