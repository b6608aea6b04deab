"""A page as numpy columns: what every stage reads and writes.

Positions are in points from the top left of the page as displayed. `_fast/columns.pxd` has the same records for Cython.
"""

import codecs
import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from enum import IntEnum
from typing import Any, Literal, NamedTuple

import numpy as np
from numpy.typing import NDArray

Codepoints = NDArray[np.uint32]
Records = NDArray[np.void]

DrawnPicture = tuple[tuple[float, float, float, float, float, float], Any, int, int, bool]
"""An image's matrix to the page, its stream, the fill colour, how many outlines cut much from it, and whether it is
painted through transparency."""
DrawnRoot = tuple[tuple[float, float, float, float], float, list[int]]
"""Paths that are shaped like a root sign: the sign's box, where its bar ends, and which shapes make up both."""

NO_FONT = -1
"""The font index of text from OCR, or from a bare string."""

NOT_TAKEN: Any = math.nan
"""The value of a measure that was not taken. It meets no threshold."""


class Box(NamedTuple):
    """A rectangle, in points from the top left of the page as displayed.

    >>> box = pdfq.Box(x0=72, top=60, x1=300, bottom=80)
    >>> box.bottom - box.top
    20
    """

    x0: float
    top: float
    x1: float
    bottom: float

    def gap(self, other: "Box") -> float:
        """How far apart the two are, across or down. It is less than 0 if they overlap."""
        return max(self.x0 - other.x1, other.x0 - self.x1, self.top - other.bottom, other.top - self.bottom)

    def union(self, other: "Box") -> "Box":
        """The smallest box that holds both."""
        return Box(
            min(self.x0, other.x0), min(self.top, other.top), max(self.x1, other.x1), max(self.bottom, other.bottom)
        )


NOWHERE = Box(0.0, 0.0, 0.0, 0.0)


class GlyphFlag:
    """Plain numbers, since numpy is slow to take an enum's, and widens the column for it."""

    INVISIBLE = 1  # neither filled nor stroked, as in the text layer of a scan
    BOLD = 2  # thickened by a stroke, or by being drawn twice
    VERTICAL = 4  # upright, in a line that runs down the page
    ACTUAL_TEXT = 8  # the text comes from /ActualText, not from the font
    GUESSED = 16  # the font does not say what the code means; the text is a default encoding's
    ARTIFACT = 32  # a tagged PDF calls it page furniture
    ANNOTATION = 64  # drawn by a form field or another annotation
    REPAIRED = 128
    OCR = 256
    CUT_BEFORE = 512  # the clip cuts its line short on the left
    CUT_AFTER = 1024  # or on the right
    DRAWN = 2048  # a sign that the page draws as lines; its box is that of its ink


class ShapeKind(IntEnum):
    LINE = 0  # one stroked segment, level or upright
    RECTANGLE = 1
    OUTLINE = 2  # any other subpath


_BOX = [("x0", "f4"), ("top", "f4"), ("x1", "f4"), ("bottom", "f4")]

GLYPH = np.dtype(
    [
        *_BOX,  # the advance by one em, from the font's descent upwards
        ("x", "f4"),  # where the glyph starts, on its baseline
        ("y", "f4"),
        ("advance", "f4"),  # its own width along the line, without character or word spacing
        ("size", "f4"),  # the em, as displayed
        ("agreement", "f4"),  # from -1, the font shows another character, through 0, unknown, to 1, it shows this one
        ("confidence", "f4"),  # of repair or OCR; 1 otherwise
        ("font", "i4"),  # an index into PageContent.fonts, or NO_FONT
        ("code", "u4"),  # the character code in the content stream
        ("text_start", "u4"),  # into PageContent.text; an undecodable glyph is one U+FFFD
        ("text_length", "u4"),
        ("mcid", "i4"),  # the marked-content id, or -1
        ("color", "u4"),  # 0xRRGGBB, roughly
        ("flags", "u2"),
        ("angle", "i2"),  # the line's direction, 0 to 359 degrees anticlockwise: 0 runs right, 270 down
    ],
    align=True,
)

SHAPE = np.dtype(
    [
        *_BOX,
        ("color", "u4"),  # of the fill if there is one, else of the stroke
        ("segments", "u2"),
        ("curves", "u2"),  # how many of the segments are curved
        ("kind", "u1"),
        ("filled", "u1"),
        ("stroked", "u1"),
    ],
    align=True,
)

IMAGE = np.dtype(
    [
        *_BOX,
        ("width", "i4"),  # in pixels
        ("height", "i4"),
        ("bits", "i4"),  # a component; 1 for a mask
        ("stored_bytes", "i4"),
        ("glyphs_before", "i4"),  # how many glyphs were drawn before it, and so may lie under it
    ],
    align=True,
)

SPAN = np.dtype(
    [
        *_BOX,
        ("start", "i4"),  # into PageText.text
        ("end", "i4"),
        ("font", "i4"),
        ("line", "i4"),  # the spans of one line share this number
        ("size", "f4"),
        ("confidence", "f4"),  # the mean of its glyphs'
        ("flags", "u2"),  # those of any of its glyphs
        ("angle", "i2"),
    ],
    align=True,
)


def copy_of(records: Records) -> Records:
    """As bytes, since numpy copies padded records a field at a time."""
    return np.ascontiguousarray(records).view(np.uint8).copy().view(records.dtype)


def to_codepoints(text: str) -> Codepoints:
    return np.frombuffer(codecs.utf_32_le_encode(text, "surrogatepass")[0], "<u4")


def from_codepoints(codepoints: Codepoints) -> str:
    return codecs.utf_32_le_decode(codepoints.tobytes(), "surrogatepass", True)[0]


class Font(NamedTuple):
    """What the later stages know of a font."""

    name: str
    bold: bool = False
    italic: bool = False
    monospace: bool = False
    embedded: bool = False
    cid_only: bool = False
    """Identity-H or Identity-V, with no usable map to Unicode."""
    object_id: int | None = None
    part_of: int | None = None
    """For the bitmaps of a Type 3 font that have one size and style, that font's index."""
    is_pooled: bool = False
    """Whether that font mixes typefaces and sizes, so that each bitmap's size and baseline are estimates."""


class Link(NamedTuple):
    box: Box
    uri: str


class OutlineEntry(NamedTuple):
    """One of a file's bookmarks.

    >>> doc = pdfq.process_pdf("examples/example.pdf", ocr="off")
    >>> [(entry.title, entry.page) for entry in doc.outline if entry.level == 1]
    []
    """

    level: int
    """1 at the top."""
    title: str
    page: int | None
    """None if it leads to no page of the file."""
    top: float | None
    """How far down the page it leads, in points, if it says."""


class Gap(NamedTuple):
    """A place where text is missing, and the rule that says so.

    >>> doc = pdfq.process_pdf("examples/example.pdf", ocr="off")
    >>> doc.pages[2].gaps[0].reason
    'scanned'
    """

    box: Box
    reason: str


class PageContent(NamedTuple):
    """All that a page draws, in the order drawn."""

    number: int
    width: float
    height: float
    fonts: list[Font]
    """One list for the whole document, so a font has the same index on every page."""
    text: Codepoints = np.empty(0, np.uint32)
    glyphs: Records = np.empty(0, GLYPH)
    shapes: Records = np.empty(0, SHAPE)
    images: Records = np.empty(0, IMAGE)
    links: Sequence[Link] = ()
    pictures: Sequence[DrawnPicture] = ()
    """Where the pixels of `images` are to be had. On a page with thousands, only those of the first."""
    has_annotations: bool = False
    """Most kinds draw something that the records leave out."""
    skew: float = 0.0
    """Degrees anticlockwise by which a scan is askew. Its OCR glyphs are stored straightened, so that they line up."""
    error: str | None = None
    hidden: "PageContent | None" = None
    """The glyphs that a reader cannot see, if there are any. They serve only `raw_text` and `items`."""
    label: str = ""
    """What the file calls the page, such as "iv"."""
    unaudited_fonts: Mapping[int, str] = {}
    """Why the audit failed, for each font of the document that it failed on."""

    def drawn_text(self) -> str:
        """Each glyph's text, in the order drawn."""
        text = from_codepoints(self.text)
        return "".join(
            text[start : start + length] for start, length in self.glyphs[["text_start", "text_length"]].tolist()
        )


@dataclass(frozen=True)
class PageText:
    """A page's glyphs, grouped into lines and spans. A span is a run of one font and size within a line."""

    text: Codepoints
    """In logical order, with a space between words and a line feed after each line."""
    glyph_of: NDArray[np.int32]
    """For each character, its index in `PageContent.glyphs`, or -1 for white space that no glyph draws."""
    spans: Records


@dataclass(frozen=True, slots=True)
class TextItem:
    """A run of text in one font and size, within one line.

    `source` says where the text came from, and `confidence` how sure repair or OCR was of it.

    >>> doc = pdfq.process_pdf("examples/example.pdf", ocr="off")
    >>> item = doc.pages[0].items[0]
    >>> item.text, item.page, item.source
    ('Harbour report', 1, 'native')
    """

    text: str
    box: Box = NOWHERE
    page: int = 1
    font: str = ""
    size: float = 0.0
    bold: bool = False
    italic: bool = False
    source: Literal["native", "repaired", "ocr"] = "native"
    confidence: float = 1.0
    invisible: bool = False
