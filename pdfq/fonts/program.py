"""An embedded font program, and what its own tables say."""

from collections.abc import Sequence
from functools import cached_property, lru_cache

from pdfminer.encodingdb import name2unicode

from pdfq._fast.fonts.face import Face
from pdfq.fonts.substitutions import substituted_texts

ADOBE_CHARMAPS = ((7, 0), (7, 1), (7, 2), (7, 3))
"""A PostScript font has one: for the standard encoding, the expert one, its own or Latin-1."""
WINDOWS_UNICODE, WINDOWS_SYMBOL, MAC_ROMAN = (3, 1), (3, 0), (1, 0)
UNICODE_CHARMAPS = ((3, 10), (0, 4), WINDOWS_UNICODE, (0, 3), (0, 1), (0, 0))
SYMBOL_PAGES = (0, 0xF000, 0xF100, 0xF200)


class Program:
    """Finds glyphs the way viewers do. Glyph 0 is the one for missing characters."""

    def __init__(self, data: bytes, index: int = 0) -> None:
        self.face, self._data = Face(data, index), data
        self._is_bare = data[:4] != b"OTTO" and self.face.format != "TrueType"
        self._charmaps = self.face.charmaps
        self._unicode = _first(self._charmaps, UNICODE_CHARMAPS)
        self._builtin = _first(self._charmaps, ADOBE_CHARMAPS)

    def encoding(self) -> dict[int, str]:
        """The glyph name for each code of a Type 1 or CFF program's own encoding."""
        glyphs = self.face.mapping(self._builtin)
        return {code: name for code, glyph in glyphs.items() if (name := self.face.name_of(glyph))}

    def characters(self) -> dict[int, int]:
        """The glyph for each Unicode character that the program knows."""
        return self.face.mapping(self._unicode)

    def glyph_of_cid(self, cid: int) -> int:
        # FreeType numbers the glyphs of a bare CID-keyed font by CID, and those inside OpenType by position.
        return cid if self._is_bare or not self._glyphs_by_cid else self._glyphs_by_cid.get(cid, 0)

    def glyphs_of_codes(self, codes: Sequence[int], names: list[str | None], symbolic: bool) -> list[int]:
        """`glyph_of_code` for each. Nearly all are found by their names alone."""
        if self.face.format != "TrueType":
            glyphs = self.face.glyphs_named(names)
        else:
            glyph_at, charmap = self.face.glyph_at, -1 if symbolic else self._unicode
            glyphs = [glyph_at(charmap, _codepoint(name)) if name else 0 for name in names]
        if all(glyphs):
            return glyphs
        return [
            glyph or self.glyph_of_code(code, name, symbolic)
            for glyph, code, name in zip(glyphs, codes, names, strict=True)
        ]

    def glyph_of_code(self, code: int, name: str | None, symbolic: bool) -> int:
        """For a simple font. `name` is the one that the PDF's encoding gives the code, if any."""
        if self.face.format != "TrueType":
            if name:
                return self.face.glyph_named(name) or self.face.glyph_at(self._unicode, _codepoint(name))
            if self._builtin >= 0:
                return self.face.glyph_at(self._builtin, code)
        if name and not symbolic and (glyph := self._glyph_of_name(name)):
            return glyph
        if WINDOWS_SYMBOL in self._charmaps:
            for page in SYMBOL_PAGES:
                if glyph := self.face.glyph_at(self._charmaps[WINDOWS_SYMBOL], page + code):
                    return glyph
        if name and not symbolic and self._charmaps:
            return 0
        return (
            self.face.glyph_at(self._charmaps.get(MAC_ROMAN, -1), code)
            or (self._glyph_of_name(name) if name else self.face.glyph_at(self._unicode, code))
            or (0 if self._charmaps or name else code)
        )

    def _glyph_of_name(self, name: str) -> int:
        codepoint = _codepoint(name)
        if glyph := self.face.glyph_at(self._unicode, codepoint):
            return glyph
        mac_code = chr(codepoint).encode("mac_roman", "ignore")
        glyph = self.face.glyph_at(self._charmaps.get(MAC_ROMAN, -1), mac_code[0]) if codepoint and mac_code else 0
        return glyph or self.face.glyph_named(name)

    def holds(self, glyph: int) -> bool:
        return glyph != 0 and (not (self._is_bare and self._glyphs_by_cid) or glyph in self._glyphs_by_cid)

    def draws_nothing_for_missing(self, deadline: float) -> bool:
        edges, _, failed = self.face.outlines([0], 1.0, deadline)
        return not (len(edges) or failed)

    def labels(self, glyph: int) -> tuple[str, str]:
        """A glyph's name, and the character that the Unicode table files it under. Either may be empty."""
        name = "" if self.face.has_cids else self.face.name_of(glyph)
        return name, self._characters_by_glyph.get(glyph, "")

    def substituted(self, block: range) -> dict[int, str] | None:
        """The text of the glyphs that it sets in place of some characters. None if it has none of the characters."""
        known = {glyph: text for glyph, text in self._characters_by_glyph.items() if ord(text) in block}
        joiners = {self.face.glyph_at(self._unicode, ord(joiner)): joiner for joiner in "\u200c\u200d"}
        return substituted_texts(self._data, joiners | known) if known else None

    @cached_property
    def _glyphs_by_cid(self) -> dict[int, int]:
        return self.face.glyphs_by_cid()

    @cached_property
    def _characters_by_glyph(self) -> dict[int, str]:
        # FreeType makes up a bare font's table from its names, so that is no second opinion.
        characters = {} if self._is_bare else self.characters()
        # Of several characters with one glyph the lowest is the plainest, but for radicals that double as ideographs.
        usable = (code for code in characters if code <= 0x10FFFF and not 0x2E80 <= code < 0x2FE0)
        return {characters[code]: chr(code) for code in sorted(usable, reverse=True) if code >= 0x20}


def _first(charmaps: dict[tuple[int, int], int], wanted: Sequence[tuple[int, int]]) -> int:
    for key in wanted:
        if key in charmaps:
            return charmaps[key]
    return -1


@lru_cache(maxsize=4096)
def _codepoint(name: str) -> int:
    try:
        text = name2unicode(name)
    except (KeyError, ValueError):
        return 0
    return ord(text) if len(text) == 1 else 0


def open_program(data: bytes | None) -> Program | None:
    """None if there is no program, or FreeType cannot open it."""
    try:
        return Program(data) if data else None
    except ValueError:
        return None
