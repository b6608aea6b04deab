"""What every kind of font tells the glyph loop, the audit and repair."""

import re
from abc import ABC, abstractmethod
from collections.abc import Mapping, Sequence
from functools import lru_cache
from types import MappingProxyType
from typing import ClassVar

from pdfminer.pdffont import PDFFont
from pdfminer.pdfinterp import PDFResourceManager
from pdfminer.psparser import PSLiteral

from pdfq._fast.extract.cmaps import CMapFile
from pdfq._fast.extract.font_tables import FontTables
from pdfq._fast.extract.glyph_table import GlyphTable
from pdfq.extract.encodings import name_to_text
from pdfq.extract.streams import decode_leniently
from pdfq.extract.tex_names import public_character
from pdfq.extract.values import Dictionary, as_dict, as_name, as_number, as_rect, as_stream, as_text
from pdfq.fonts import Drawing, Program, open_program
from pdfq.limits import Limits
from pdfq.model import Font

UNDECODABLE = "\ufffd"

SUBSET_TAG = re.compile(r"(?:[A-Z]{6}\+)+")
BOLD_NAME = re.compile(r"(?i:bold|black|heavy|demi|-medi(?:ital)?$)|[-,a-z]Bd|^(?:CM|SF|EC|cm)\w*(?:BX|bx|B\d|b\d)")
ITALIC_NAME = re.compile(r"(?i:ital|obli|slant|kursiv)|[-,a-z]It(?:MT)?$|^(?:CM|SF|EC|cm)\w*(?i:TI|SL)\d")
MONOSPACE_NAME = re.compile(r"(?i:mono(?!type)|courier|consol|menlo|monaco|typewriter|code|NimbusMon|tt\d+$)")
FIXED_PITCH, SYMBOLIC, ITALIC, FORCE_BOLD = 1, 4, 64, 1 << 18
BOLD_WEIGHT = 600
LONGEST_NAME = 127  # that PDF allows
USUAL_DESCENT, DEEPEST_DESCENT = -0.2, -0.6


class PdfFont(FontTables, ABC):
    """A font of one document: pdfminer's font, and what that gets wrong or does not say.

    Each code is looked up when it is first shown.
    """

    PROGRAM_KEYS: ClassVar = ("FontFile", "FontFile2", "FontFile3")

    info: Font
    table: GlyphTable
    glyph_names: Mapping[int, str] = MappingProxyType({})
    """Those that /Encoding gives a simple font's codes. The others are left to the font program."""
    vertical = False
    spaces: Sequence[tuple[int, int, int]] = ((1, 0, 255),)
    """The length in bytes, lowest code and highest code of each range of valid codes."""
    _kept_program: Program | None = None
    """One that was opened for its encoding, and waits for the audit."""

    def __init__(
        self, spec: Dictionary, index: int, object_id: int | None, limits: Limits, manager: PDFResourceManager
    ) -> None:
        self.spec, self.index, self.object_id, self.limits = spec, index, object_id, limits
        self.face = self._face()
        self.subtype = as_name(self.face.get("Subtype")) or "Type1"
        self.descriptor = as_dict(self.face.get("FontDescriptor"))
        name = as_text(self.face.get("BaseFont") or self.descriptor.get("FontName"))
        self.name = name[tag.end() :] if (tag := SUBSET_TAG.match(name)) else name
        self.embedded = self.subtype == "Type3" or not self.descriptor.keys().isdisjoint(self.PROGRAM_KEYS)
        stream = as_stream(spec.get("ToUnicode"))
        self.to_unicode = CMapFile(decode_leniently(stream, limits), limits) if stream else None
        self.pdfminer_font: PDFFont = manager.get_font(None, self._pdfminer_spec())
        self.flags = self.pdfminer_font.flags

    def finish(self) -> None:
        """Make `info` and `table`, which need all that a subclass has read."""
        self.info, self.table = self._info(), GlyphTable(self, self.limits, list(self.spaces))

    def _info(self) -> Font:
        weight = as_number(self.descriptor.get("FontWeight"), 0)
        bold, italic, _ = _styles(self.name[:LONGEST_NAME])
        return Font(
            name=self.name or self.subtype,
            bold=bold or bool(self.flags & FORCE_BOLD) or weight >= BOLD_WEIGHT,
            italic=italic or abs(self.pdfminer_font.italic_angle) > 5,
            monospace=self._is_monospace(),
            embedded=self.embedded,
            cid_only=self._is_cid_only(),
            object_id=self.object_id,
        )

    @property
    def program(self) -> bytes | None:
        """The embedded font file. It is inflated on each call, so that a document's fonts are not all in memory."""
        streams = map(as_stream, map(self.descriptor.get, self.PROGRAM_KEYS))
        return decode_leniently(next(filter(None, streams), None), self.limits) or None

    def open_program(self) -> Program | None:
        """None if there is no program, or FreeType cannot open it."""
        kept, self._kept_program = self._kept_program, None
        return kept or open_program(self.program)

    @property
    def nbytes(self) -> int:
        """The memory that its tables take."""
        return self.to_unicode.nbytes if self.to_unicode is not None else 0

    @property
    def descent(self) -> float:
        """In ems, below zero."""
        descent = self.pdfminer_font.get_descent()
        return descent if DEEPEST_DESCENT <= descent < 0 else USUAL_DESCENT

    def claimed(self, code: int) -> str:
        """What the PDF says that a code means: U+FFFD if it does not say."""
        return self.describe(code)[0]

    def cid(self, code: int) -> int:
        return code

    def gids(self, codes: Sequence[int]) -> list[int]:
        """The glyphs' indices, for a CID font that has a TrueType program."""
        return list(codes)

    def draw(self, code: int) -> Drawing | None:
        """What a Type3 font's glyph paints. Other fonts leave that to their program."""
        return None

    def has_own_colors(self) -> bool:
        """Whether its glyphs may ignore the colour that the page sets."""
        return False

    def code_bytes(self, code: int) -> bytes:
        """The code as a content stream spells it."""
        least = (code.bit_length() + 7) // 8
        lengths = [length for length, low, high in self.spaces if low <= code <= high]
        return code.to_bytes(max(least, min(lengths or [length for length, _, _ in self.spaces])))

    def code_spaces(self) -> list[tuple[bytes, bytes]]:
        return [(low.to_bytes(length), high.to_bytes(length)) for length, low, high in self.spaces]

    def _face(self) -> Dictionary:
        """The dictionary that describes the typeface."""
        return self.spec

    def _pdfminer_spec(self) -> Dictionary:
        """What pdfminer builds its font from.

        It leaves out the programs, CMaps and width tables, which pdfminer would parse at once and without bounds.
        """
        descriptor = self.descriptor.copy()
        for key in self.PROGRAM_KEYS:
            descriptor.pop(key, None)
        descriptor["FontBBox"] = as_rect(descriptor.get("FontBBox") or self.spec.get("FontBBox")) or (0, 0, 0, 0)
        return {"FontDescriptor": descriptor, "Widths": []}

    def _is_monospace(self) -> bool:
        return _styles(self.name[:LONGEST_NAME])[2]

    def _is_cid_only(self) -> bool:
        return False

    _name_to_text = staticmethod(name_to_text)

    @staticmethod
    def _odd_target(target: str | int | PSLiteral) -> str | None:
        """The text of a ToUnicode entry that is a number, a glyph name, or has NULs in it."""
        if isinstance(target, str):
            return target.replace("\0", "") or None
        if isinstance(target, int):
            return chr(target) if 0 < target < 0xD800 else None
        return name_to_text(as_name(target))

    def _public(self, private: str) -> str:
        return public_character(private, self.name)

    @abstractmethod
    def _unnamed_text(self, code: int, name: str | None) -> tuple[str, bool]:
        """The text of a code that `names` does not explain, and whether that is only a guess."""


def font_key(object_id: int | None, spec: Dictionary) -> object:
    """What tells a file's fonts apart. One that is written in place has no number."""
    return object_id or repr(spec)


@lru_cache(maxsize=1024)
def _styles(name: str) -> tuple[bool, bool, bool]:
    """Whether a name says bold, italic and monospace."""
    return bool(BOLD_NAME.search(name)), bool(ITALIC_NAME.search(name)), bool(MONOSPACE_NAME.search(name))
