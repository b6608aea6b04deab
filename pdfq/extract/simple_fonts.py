"""Type 1 and TrueType fonts: one byte a glyph, named by an encoding."""

import re
from functools import cached_property

from pdfminer.fontmetrics import FONT_METRICS
from pdfminer.pdfinterp import PDFResourceManager
from pdfminer.psparser import PSLiteral

from pdfq.extract.encodings import DINGBATS, SYMBOL, base_names, name_to_text
from pdfq.extract.fonts import SYMBOLIC, UNDECODABLE, PdfFont
from pdfq.extract.values import Dictionary, as_dict, as_int, as_list, as_name, as_numbers, differences
from pdfq.limits import Limits

SYMBOL_FONT = re.compile(r"Symbol(?:MT|PS|PSMT)?(?:[-,].*)?")
DINGBAT_FONT = re.compile(r"(?:ITC)?(?:Zapf)?Dingbats.*")
PICTURE_FONT = re.compile(r"Wingdings|Webdings|MT.?Extra", re.IGNORECASE)
SYMBOL_AREA = 0xF000  # where Windows maps the codes of fonts that hold no letters
SERIF_NAME = re.compile(r"Times|Roman|Georgia|Garamond|Cambria|Book|Serif")
USUAL_WIDTH = 500
MOST_WIDTHS = 1024
MONOSPACE_SAMPLE = 20
KEPT_PROGRAMS = 64
"""Opening a Type 1 program is slow, but a document may have thousands, so only its first are kept open."""


class SimpleFont(PdfFont):
    def __init__(
        self, spec: Dictionary, index: int, object_id: int | None, limits: Limits, manager: PDFResourceManager
    ) -> None:
        super().__init__(spec, index, object_id, limits, manager)
        encoding = as_dict(spec.get("Encoding"))
        self._base = base_names(as_name(encoding.get("BaseEncoding") if encoding else spec.get("Encoding")))
        self._differences = differences(as_list(encoding.get("Differences")))
        self._widths = as_numbers(as_list(spec.get("Widths"))[:MOST_WIDTHS])
        if self._widths:
            self.pdfminer_font.widths = dict(enumerate(self._widths, as_int(spec.get("FirstChar"))))

    def glyph_name(self, code: int) -> str | None:
        return self._differences.get(code) or (self._base.get(code) if self._base else None)

    def _pdfminer_spec(self) -> Dictionary:
        """By a standard name, pdfminer would ignore the font's own descriptor, and slowly copy its built-in widths."""
        spec = super()._pdfminer_spec()
        if self.name in FONT_METRICS and not self.descriptor:
            spec["FontDescriptor"] = FONT_METRICS[self.name][0]
        return spec | {"Subtype": PSLiteral(self.subtype if self.subtype in ("TrueType", "Type3") else "Type1")}

    def _encoded_text(self, code: int) -> tuple[str, bool]:
        name = self._differences.get(code)
        if name is None:
            if self._symbols is not None:
                return self._symbols.get(code, UNDECODABLE if self.embedded else ""), False
            name = self._base.get(code) if self._base else self._builtin.get(code)
        if name and (text := name_to_text(name)):
            return text, False
        return self._guess(code, name)

    def _guess(self, code: int, name: str | None) -> tuple[str, bool]:
        """For a code with no name, or with one that no list knows."""
        if self._symbols is not None:
            return self._symbols.get(code, UNDECODABLE), True
        if name is None and code < ord(" ") and self.spec and (not self.embedded or (self._base and code in b"\t\n\r")):
            return " " if chr(code).isspace() else "", False  # viewers draw nothing
        # A name that is a word means some other sign. One like /a65 or /g12 means nothing, and the code may be ASCII.
        if (name and len(name) > 1 and name.isalpha() and self.subtype != "Type3") or name == ".notdef":
            return UNDECODABLE, False
        fallback = self._base or base_names("WinAnsiEncoding" if self.subtype == "TrueType" else "StandardEncoding")
        text = name_to_text((fallback or {}).get(code, ""))
        # A viewer draws a font that is not embedded by this very encoding.
        return text or UNDECODABLE, bool(text and (name or self.embedded or not self.spec))

    @cached_property
    def _symbols(self) -> dict[int, str] | None:
        """The fixed encoding of a well-known font that holds no letters."""
        if SYMBOL_FONT.fullmatch(self.name):
            return SYMBOL if not self._builtin else None
        if DINGBAT_FONT.fullmatch(self.name):
            return DINGBATS | {32: " "}
        if PICTURE_FONT.search(self.name) and (self.flags & SYMBOLIC or not self.embedded or self._base):
            return {code: chr(SYMBOL_AREA + code) for code in range(256)} | {32: " "}
        return None

    @cached_property
    def _builtin(self) -> dict[int, str]:
        program = self.open_program() if self.subtype != "TrueType" else None
        if self.index < KEPT_PROGRAMS:
            self._kept_program = program
        return program.encoding() if program else {}

    def _advance(self, code: int) -> float:
        if self._widths:
            font = self.pdfminer_font  # its `char_width` would check again that each width is a number
            return font.widths.get(code, font.default_width) * font.hscale
        key = chr(code) if self._symbols is not None else self._encoded_text(code)[0]
        return self._standard_widths.get(key, USUAL_WIDTH) / 1000

    @cached_property
    def _standard_widths(self) -> dict[str, int]:
        """Of the standard font that a viewer would draw."""
        if self.name in FONT_METRICS:
            return FONT_METRICS[self.name][1]
        if super()._is_monospace():
            return FONT_METRICS["Courier"][1]
        regular, bold = ("Times-Roman", "Times-Bold") if SERIF_NAME.search(self.name) else ("Arial", "Arial,Bold")
        return FONT_METRICS[bold if "Bold" in self.name else regular][1]

    def _is_monospace(self) -> bool:
        """The FixedPitch flag is often wrong, and the digits of most fonts are equally wide."""
        if super()._is_monospace():
            return True
        first = next(filter(None, self._widths), 0)
        equal = self._widths.count(first) if first else 0
        return equal > MONOSPACE_SAMPLE and equal + self._widths.count(0) == len(self._widths)
