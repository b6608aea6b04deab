"""What pdfq gives back: `Document` and `Page`. They pickle, and hold no open file."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Any, Literal

from pdfq.attachments import Attachment, list_attachments
from pdfq.extract import PdfReader
from pdfq.items import Spans
from pdfq.layout import MAX_CHARACTERS, Block, Chunk, PageLayout, Table, chunks_of, markdown_parts
from pdfq.limits import Limits
from pdfq.model import Gap, OutlineEntry, Records, TextItem
from pdfq.printable import one_line
from pdfq.quality import Evidence, Finding, Ink, Thresholds
from pdfq.quality.shares import CharacterCounts
from pdfq.repair import FontRepair
from pdfq.views import display

if TYPE_CHECKING:
    import pandas as pd

FORMAT_VERSION = 1
"""Of `to_dict()`, and so of the JSON."""

PageSource = Literal["native", "repaired", "ocr", "mixed", "blank", "unread"]
PdfType = Literal["text_based", "scanned", "image_based", "mixed"]


@dataclass(frozen=True, repr=False)
class Origin:
    """How to open a result's file again, for views that draw it."""

    name: str
    source: Path | bytes
    password: str
    limits: Limits

    def open(self) -> PdfReader:
        return PdfReader(self.source, self.password, self.limits)

    def __getstate__(self) -> dict[str, Any]:
        """A stored result does not give away the password."""
        return self.__dict__ | {"password": ""}


@dataclass(eq=False, repr=False, kw_only=True)
class Page:
    """One page: its trusted text, where that came from, and why.

    `source` is the short answer. Unless it is `unread`, pdfq vouches that `text` and `markdown` are what a reader sees.
    `findings` and `explain()` give the reasons, and `gaps` the places where text is missing.

    >>> doc = pdfq.process_pdf("examples/example.pdf", ocr="off")
    >>> page = doc.pages[1]
    >>> page.has_encoding_issues, page.source
    (True, 'repaired')
    >>> "council" in page.raw_text, "council" in page.text
    (False, True)
    """

    page_number: int
    label: str = ""
    """What the file calls the page, such as "iv" or "A-3", or else its number."""
    width: float
    height: float
    source: PageSource
    page_type: str
    """`text`, `scanned`, `image`, `mixed` or `blank`, as found."""
    raw_text: str
    """The text layer as the PDF claims it, garbage included."""
    has_encoding_issues: bool
    """The text layer was broken as found. It stays true after repair or OCR."""
    ocr_reason: str | None
    """The rule that called for OCR after repair. It stays set after OCR."""
    findings: list[Finding]
    gaps: list[Gap]
    """Where text is still missing."""
    character_counts: CharacterCounts
    error: str | None
    ocr_engine: str | None
    ocr_problem: str | None
    """Why OCR could not run, or left gaps."""
    repairs: list[FontRepair]
    evidence: Evidence
    ink: Ink
    thresholds: Thresholds
    broken_spans: Records
    """The spans that the rules condemned as found."""
    origin: Origin
    layout: PageLayout
    spans: Spans
    hidden_spans: Spans | None = None

    @property
    def text(self) -> str:
        return self.layout.text

    @property
    def markdown(self) -> str:
        return self.layout.markdown

    @property
    def tables(self) -> list[Table]:
        return self.layout.tables

    @cached_property
    def blocks(self) -> list[Block]:
        """The headings, paragraphs, tables and other parts of the page, in reading order.

        >>> doc = pdfq.process_pdf("examples/example.pdf", ocr="off")
        >>> doc.pages[0].blocks[0].kind
        'heading'
        """
        return self.layout.blocks

    @property
    def needs_ocr(self) -> bool:
        return self.ocr_reason is not None

    @property
    def broken_share(self) -> float:
        """The share of the text layer's characters that were wrong as found. It stays after repair or OCR."""
        return self.character_counts.broken_share

    @property
    def unread_share(self) -> float:
        """The share of the page's characters that are still missing. For text in pictures, it is an estimate."""
        return self.character_counts.unread_share

    @property
    def rules(self) -> list[str]:
        """The names of the rules that fired."""
        return list(dict.fromkeys(finding.rule for finding in self.findings))

    @cached_property
    def items(self) -> list[TextItem]:
        """The trusted text, in reading order, and then any hidden text, as `invisible`."""
        return self.spans.to_items(self.layout.order) + (self.hidden_spans.to_items() if self.hidden_spans else [])

    def verdict_to_dict(self) -> dict[str, Any]:
        """`to_dict()` without the text."""
        return {name: getattr(self, name) for name in _VERDICT_FIELDS} | {
            "findings": [finding.to_dict() for finding in self.findings],
            "gaps": [{"box": [round(edge, 2) for edge in gap.box], "reason": gap.reason} for gap in self.gaps],
        }

    def to_dict(self) -> dict[str, Any]:
        return self.verdict_to_dict() | {
            "label": self.label,
            "text": self.text,
            "markdown": self.markdown,
            "raw_text": self.raw_text,
            "blocks": [block.to_dict() for block in self.blocks],
            "tables": [table.to_dict() for table in self.tables],
            "items": self.spans.to_dicts(self.layout.order)
            + (self.hidden_spans.to_dicts() if self.hidden_spans else []),
        }

    def to_pandas(self, table: str = "items") -> "pd.DataFrame":
        return display().to_pandas(self, table)

    def explain(self) -> Any:
        """Each rule's value beside its threshold."""
        return display().explain(self)

    def show(self, dpi: int = 100, *, blocks: bool = False) -> Any:
        """The page, with broken, repaired and OCR spans marked, or with its `blocks` numbered in reading order."""
        return display().show(self, dpi, blocks)

    def show_font(self, font: str | int | None = None) -> Any:
        """Each glyph's picture beside its claimed and repaired text."""
        return display().show_font(self, font)

    def plot_letters(self, font: str | int | None = None, ax: Any = None) -> Any:
        """The letter histogram against English."""
        return display().plot_letters(self, font, ax)

    def __repr__(self) -> str:
        cause = one_line(self.error or self.ocr_reason or "")
        return f"<Page {self.page_number}: {self.source}, {len(self.text):,} characters{f', {cause}' if cause else ''}>"

    def _repr_html_(self) -> str:
        return display().to_html(self)


_VERDICT_FIELDS = (
    *("page_number", "width", "height", "source", "page_type", "has_encoding_issues", "needs_ocr", "ocr_reason"),
    *("ocr_engine", "ocr_problem", "error", "broken_share", "unread_share"),
)


@dataclass
class Tally:
    """What a document's verdicts are made of. It can be kept while the pages themselves are let go."""

    has_encoding_issues: bool = False
    pages_needing_ocr: list[int] = field(default_factory=list)
    unread_pages: list[int] = field(default_factory=list)
    page_types: set[str] = field(default_factory=set)
    character_counts: CharacterCounts = field(default_factory=CharacterCounts)

    def add(self, page: Page) -> None:
        self.has_encoding_issues |= page.has_encoding_issues
        if page.needs_ocr:
            self.pages_needing_ocr.append(page.page_number)
        if page.source == "unread":
            self.unread_pages.append(page.page_number)
        self.page_types.add(page.page_type)
        self.character_counts += page.character_counts

    @property
    def pdf_type(self) -> PdfType:
        kinds = self.page_types - {"blank"}
        if kinds <= {"text"}:
            return "text_based"
        return "scanned" if kinds == {"scanned"} else "image_based" if kinds <= {"scanned", "image"} else "mixed"

    def to_dict(self, repairs: Iterable[FontRepair]) -> dict[str, Any]:
        return {
            "pdf_type": self.pdf_type,
            "has_encoding_issues": self.has_encoding_issues,
            "pages_needing_ocr": self.pages_needing_ocr,
            "unread_pages": self.unread_pages,
            **self.character_counts.shares(),
            "repairs": [repair.to_dict() for repair in repairs],
        }


def iter_markdown(pages: Iterable[Page]) -> Iterator[str]:
    """`Document.markdown` in parts, as the pages come, for a file too long to hold.

    >>> parts = pdfq.iter_markdown(pdfq.iter_pages("examples/example.pdf", ocr="off"))
    >>> "".join(parts).startswith("# ")
    True
    """
    return markdown_parts(page.layout for page in pages)


def iter_chunks(pages: Iterable[Page], max_characters: int = MAX_CHARACTERS) -> Iterator[Chunk]:
    """`Document.chunks`, as the pages come.

    >>> next(pdfq.iter_chunks(pdfq.iter_pages("examples/example.pdf", ocr="off"))).pages
    [1]
    """
    return chunks_of((page.layout for page in pages), max_characters)


def describe_file(name: str, page_count: int, metadata: dict[str, str | None]) -> dict[str, Any]:
    """The keys of `Document.to_dict()` that are known before any page is read."""
    return {"format_version": FORMAT_VERSION, "file": name, "page_count": page_count, "metadata": metadata}


@dataclass(eq=False, repr=False)
class Document:
    """A file's pages, with its text and verdicts as a whole. It pickles, and holds no open file.

    >>> doc = pdfq.process_pdf("examples/example.pdf", ocr="off")
    >>> doc.page_count, doc.pdf_type, doc.unread_pages
    (3, 'mixed', [3])
    >>> doc.markdown.splitlines()[0]
    '# Harbour report'
    """

    pages: list[Page]
    """The pages asked for."""
    page_count: int
    """How many pages the file has."""
    metadata: dict[str, str | None]
    repairs: list[FontRepair]
    origin: Origin
    outline: list[OutlineEntry] = field(default_factory=list)
    """The file's bookmarks, in their order."""

    @property
    def name(self) -> str:
        return self.origin.name

    @cached_property
    def attachments(self) -> list[Attachment]:
        """The files inside the PDF, which is opened again to list them."""
        return list_attachments(self.origin.open)

    @property
    def text(self) -> str:
        return "\n\n".join(filter(None, (page.text for page in self.pages)))

    @property
    def markdown(self) -> str:
        """The pages' Markdown, with each paragraph and table that runs over a page break joined."""
        return "".join(iter_markdown(self.pages))

    @property
    def blocks(self) -> list[Block]:
        """The blocks of all the pages.

        >>> doc = pdfq.process_pdf("examples/example.pdf", ocr="off")
        >>> doc.blocks[-1].page
        3
        """
        return [block for page in self.pages for block in page.blocks]

    def chunks(self, max_characters: int = MAX_CHARACTERS) -> list[Chunk]:
        """The Markdown, cut at each heading and wherever a section is longer than `max_characters`.

        A table is cut only between rows, and its header is repeated. One row or one formula is never cut.

        >>> doc = pdfq.process_pdf("examples/example.pdf", ocr="off")
        >>> max(len(chunk.markdown) for chunk in doc.chunks(500)) <= 500
        True
        """
        return list(iter_chunks(self.pages, max_characters))

    @property
    def pdf_type(self) -> PdfType:
        return self._tally().pdf_type

    @property
    def has_encoding_issues(self) -> bool:
        return self._tally().has_encoding_issues

    @property
    def pages_needing_ocr(self) -> list[int]:
        return self._tally().pages_needing_ocr

    @property
    def unread_pages(self) -> list[int]:
        return self._tally().unread_pages

    @property
    def broken_share(self) -> float:
        """As `Page.broken_share`, over the characters of all the pages."""
        return self._tally().character_counts.broken_share

    @property
    def unread_share(self) -> float:
        """As `Page.unread_share`, over the characters of all the pages."""
        return self._tally().character_counts.unread_share

    def to_dict(self) -> dict[str, Any]:
        return (
            describe_file(self.name, self.page_count, self.metadata)
            | {"pages": [page.to_dict() for page in self.pages]}
            | self._tally().to_dict(self.repairs)
        )

    def to_pandas(self, table: str = "pages") -> "pd.DataFrame":
        return display().to_pandas(self, table)

    def show_font(self, font: str | int | None = None) -> Any:
        """Each glyph's picture beside its claimed and repaired text."""
        return display().show_font(self, font)

    def _tally(self) -> Tally:
        tally = Tally()
        for page in self.pages:
            tally.add(page)
        return tally

    def __repr__(self) -> str:
        return (
            f"<Document {Path(self.name).name!r}: {len(self.pages)} of {self.page_count} pages, {self.pdf_type}, "
            f"fonts repaired: {len(self.repairs)}, pages unread: {len(self.unread_pages)}>"
        )

    def _repr_html_(self) -> str:
        return display().to_html(self)
