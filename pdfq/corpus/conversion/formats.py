"""The forms in which a file is written, alike for one file and for a folder. Each writes a piece at a time."""

import os
from collections.abc import Callable, Iterable, Iterator
from functools import partial
from pathlib import Path
from typing import Any, NamedTuple

from pdfq.errors import UsageError
from pdfq.files import PathLike
from pdfq.layout import MAX_CHARACTERS
from pdfq.page_ranges import describe_pages
from pdfq.pipeline import PageStream
from pdfq.printable import one_line, storable, to_json
from pdfq.quality.shares import CharacterCounts
from pdfq.report import Page, describe_file, iter_chunks, iter_markdown

LINES_VERSION = 1
"""Of the lines for pages and chunks. No value in them is null, and no list empty: readers guess each column's type
from the first lines, and would fail on a later one."""
SECTION_SEPARATOR = " > "

Writer = Callable[[str, PageStream, Iterable[Page]], Iterator[str]]
"""Takes the file's name, the open file, and its pages."""


class Format(NamedTuple):
    suffix: str
    write: Writer
    heading: Callable[[str], str] | None = None
    """Names the file, where several follow one another and their text does not."""


def write_markdown(name: str, stream: PageStream, pages: Iterable[Page]) -> Iterator[str]:
    return _ending_the_line(iter_markdown(pages))


def write_text(name: str, stream: PageStream, pages: Iterable[Page]) -> Iterator[str]:
    texts = filter(None, (page.text for page in pages))
    return _ending_the_line("\n\n" * (index > 0) + text for index, text in enumerate(texts))


def write_json(
    name: str, stream: PageStream, pages: Iterable[Page], describe: Callable[[Page], Any] = Page.to_dict
) -> Iterator[str]:
    """`Document.to_dict()` on one line."""
    yield f'{to_json(describe_file(name, stream.page_count, stream.metadata))[:-1]}, "pages": ['
    yield from (", " * (index > 0) + to_json(describe(page)) for index, page in enumerate(pages))
    yield f"], {to_json(stream.tally.to_dict(stream.repairs))[1:]}\n"


def write_page_lines(name: str, stream: PageStream, pages: Iterable[Page]) -> Iterator[str]:
    for page in pages:
        place = {"page_number": page.page_number, "page_count": stream.page_count}
        yield _line(name, place, [_Judged.of(page)], {"text": page.text, "markdown": page.markdown})


def write_chunk_lines(
    name: str, stream: PageStream, pages: Iterable[Page], max_characters: int = MAX_CHARACTERS
) -> Iterator[str]:
    verdicts: dict[int, _Judged] = {}

    def noted() -> Iterator[Page]:
        for page in pages:
            verdicts[page.page_number] = _Judged.of(page)
            yield page

    for number, chunk in enumerate(iter_chunks(noted(), max_characters), 1):
        place = {"chunk": number, "pages": list(chunk.pages), "boxes": chunk.to_dict()["boxes"]}
        content = {"section": SECTION_SEPARATOR.join(chunk.headings), "markdown": chunk.markdown}
        yield _line(name, place, [verdicts[page] for page in chunk.pages], content)


def link_to(images: PathLike, folder: PathLike) -> str | None:
    """How Markdown in `folder` names the folder of pictures, unless that is just as it was given."""
    if Path(images).expanduser().is_absolute() or "://" in os.fspath(folder):
        return None
    return Path(os.path.relpath(images, Path(folder).expanduser())).as_posix()


def markdown_heading(name: str) -> str:
    return f"<!-- file: {one_line(name).replace('<', '&lt;').replace('>', '&gt;')} -->\n\n"


def text_heading(name: str) -> str:
    return f"==> {one_line(name)} <==\n"


FORMATS = {
    "markdown": Format(".md", write_markdown, markdown_heading),
    "text": Format(".txt", write_text, text_heading),
    "json": Format(".json", write_json),
    "pages": Format(".jsonl", write_page_lines),
    "chunks": Format(".jsonl", write_chunk_lines),
}


def format_named(name: str, max_characters: int = MAX_CHARACTERS) -> Format:
    if name not in FORMATS:
        raise UsageError(f"there is no format {name!r}; the formats are {', '.join(FORMATS)} and pdf")
    if name != "chunks":
        return FORMATS[name]
    iter_chunks([], max_characters)  # raises if the size is not valid
    return FORMATS[name]._replace(write=partial(write_chunk_lines, max_characters=max_characters))


class Losses:
    """Watches pages go by, and then says which of them are unread, once for each cause."""

    def __init__(self) -> None:
        self._pages: dict[str, list[int]] = {}

    def watch(self, pages: Iterable[Page]) -> Iterator[Page]:
        for page in pages:
            if page.source == "unread":
                cause = page.error or ": ".join(filter(None, (page.ocr_reason, page.ocr_engine and page.ocr_problem)))
                self._pages.setdefault(cause, []).append(page.page_number)
            yield page

    def messages(self) -> list[str]:
        return [f"text is unread on {describe_pages(numbers)} ({cause})" for cause, numbers in self._pages.items()]


class _Judged(NamedTuple):
    """What a line needs of a page, which can then be let go."""

    verdict: dict[str, Any]
    counts: CharacterCounts

    @classmethod
    def of(cls, page: Page) -> "_Judged":
        names = ("source", "has_encoding_issues", "needs_ocr", "ocr_reason", "error")
        return cls({name: getattr(page, name) for name in names}, page.character_counts)


_WORST_SOURCE_FIRST = ("unread", "ocr", "mixed", "repaired", "native", "blank")


def _line(name: str, place: dict[str, Any], pages: list[_Judged], content: dict[str, str]) -> str:
    """The verdict on several pages is the worst of theirs."""
    verdicts, counts = [page.verdict for page in pages], sum((page.counts for page in pages[1:]), pages[0].counts)
    verdict = {
        "source": min((one["source"] for one in verdicts), key=_WORST_SOURCE_FIRST.index),
        **{key: any(one[key] for one in verdicts) for key in ("has_encoding_issues", "needs_ocr")},
        **{key: next(filter(None, (one[key] for one in verdicts)), "") for key in ("ocr_reason", "error")},
        **counts.shares(),
    }
    return to_json({"file": storable(name), **place, **verdict, **content, "format_version": LINES_VERSION}) + "\n"


def _ending_the_line(pieces: Iterable[str]) -> Iterator[str]:
    is_empty = True
    for piece in filter(None, pieces):
        is_empty = False
        yield piece
    if not is_empty:
        yield "\n"
