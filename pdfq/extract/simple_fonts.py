"""Type 1 and TrueType fonts: one byte a glyph, named by an encoding."""

import re
from functools import cached_property, lru_cache

from pdfminer.fontmetrics import FONT_METRICS
from pdfminer.pdfinterp import PDFResourceManager
from pdfminer.psparser import PSLiteral

from pdfq.extract.encodings import DINGBATS, SYMBOL, base_names, name_to_text
from pdfq.extract.fonts import LONGEST_NAME, SYMBOLIC, UNDECODABLE, PdfFont
from pdfq.extract.values import Dictionary, as_dict, as_int, as_list, as_name, as_numbers, differences
from pdfq.limits import Limits

SYMBOL_FONT = re.compile(r"Symbol(?:MT|PS|PSMT)?(?:[-,].*)?")
DINGBAT_FONT = re.compile(r"(?:ITC)?(?:Zapf)?Dingbats.*")
PICTURE_FONT = re.compile(r"Wingdings|Webdings|MT.?Extra", re.IGNORECASE)
SYMBOL_AREA = 0xF000  # where Windows maps the codes of fonts that hold no letters
SERIF_NAME = re.compile(r"Times|Roman|Georgia|Garamond|Cambria|Book|Serif")
SUBTYPES = {name: PSLiteral(name) for name in ("Type1", "TrueType", "Type3")}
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
        self.widths = as_numbers(as_list(spec.get("Widths"))[:MOST_WIDTHS])
        self.first_code = as_int(spec.get("FirstChar"))
        self.default_width, self.width_unit = self.pdfminer_font.default_width, self.pdfminer_font.hscale
        # Whether a Symbol font has an encoding of its own is found out only when a code needs it.
        self._may_be_symbols = _names_symbols(self.name[:LONGEST_NAME])
        names = self._base | self._differences if self._base and self._differences else self._base or self._differences
        self.glyph_names, self.names = names, self._differences if self._may_be_symbols else names

    def _pdfminer_spec(self) -> Dictionary:
        """By a standard name, pdfminer would ignore the font's own descriptor, and slowly copy its built-in widths."""
        spec = super()._pdfminer_spec()
        if self.name in FONT_METRICS and not self.descriptor:
            spec["FontDescriptor"] = FONT_METRICS[self.name][0]
        spec["Subtype"] = SUBTYPES.get(self.subtype, SUBTYPES["Type1"])
        return spec

    def _unnamed_text(self, code: int, name: str | None) -> tuple[str, bool]:
        symbols = self._symbols if self._may_be_symbols else None
        if name is None:
            if symbols is not None:
                return symbols.get(code, UNDECODABLE if self.embedded else ""), False
            name = self._implied_names.get(code)
            if name and (text := name_to_text(name)):
                return text, False
        return self._guess(code, name) if symbols is None else (symbols.get(code, UNDECODABLE), True)

    def _guess(self, code: int, name: str | None) -> tuple[str, bool]:
        """For a code with no name, or with one that no list knows."""
        if name is None and code < ord(" ") and self.spec and (not self.embedded or (self._base and code in b"\t\n\r")):
            return " " if chr(code).isspace() else "", False  # viewers draw nothing
        # A name that is a word means some other sign. One like /a65 or /g12 means nothing, and the code may be ASCII.
        if (name and len(name) > 1 and name.isalpha() and self.subtype != "Type3") or name == ".notdef":
            return UNDECODABLE, False
        text = name_to_text((self._base or self._usual_names).get(code, ""))
        return text or UNDECODABLE, bool(text)

    @property
    def _usual_names(self) -> dict[int, str]:
        return base_names("WinAnsiEncoding" if self.subtype == "TrueType" else "StandardEncoding") or {}

    @cached_property
    def _implied_names(self) -> dict[int, str]:
        """The encoding that /Differences changes. It joins `names`, which is quicker to ask."""
        # A viewer draws a font that is not embedded by the usual encoding, so that is no guess.
        names = self._base or (self._usual_names if self.spec and not self.embedded else self._builtin)
        self.names = names | self.names
        return names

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

    def _unlisted_width(self, code: int) -> float:
        """In text space, for a font that has no `widths`."""
        key = chr(code) if self._may_be_symbols and self._symbols is not None else self.encoded_text(code)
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
        first = next(filter(None, self.widths), 0)
        equal = self.widths.count(first) if first else 0
        return equal > MONOSPACE_SAMPLE and equal + self.widths.count(0) == len(self.widths)


@lru_cache(maxsize=1024)
def _names_symbols(name: str) -> bool:
    return bool(SYMBOL_FONT.fullmatch(name) or DINGBAT_FONT.fullmatch(name) or PICTURE_FONT.search(name))
