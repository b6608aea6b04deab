"""The font dictionaries of the PDFs that `pdfs.py` builds."""

from dataclasses import dataclass, field

import freetype
from fontTools.agl import UV2AGL
from pdfminer.fontmetrics import FONT_METRICS

from tests import typefaces
from tests.typefaces import typeface

EMBEDDED_KINDS = ("type0", "type0-cff", "truetype", "cff", "type1", "type3", "type3-bitmap")
LIGATURES = {"ﬀ": "ff", "ﬁ": "fi", "ﬂ": "fl", "ﬃ": "ffi", "ﬄ": "ffl"}
BITMAP_EM = 100
SYMBOL_PAGE = 0xF000
FIXED_PITCH, SYMBOLIC, NONSYMBOLIC, ITALIC = 1, 4, 32, 64
CJK_COLLECTIONS = {"STSong-Light": ("UniGB", "GB1"), "HeiseiMin-W3": ("UniJIS", "Japan1")}


@dataclass(frozen=True)
class Font:
    """A recipe for a font. Each PDF embeds the subset that it uses."""

    face: str = "DejaVuSans"
    """A file in `typefaces.FOLDER`; for "standard", a name such as Helvetica; for "cjk", one of `CJK_COLLECTIONS`."""
    kind: str = "type0"
    """One of `EMBEDDED_KINDS`, or "standard" or "cjk", which are not embedded."""
    to_unicode: bool = True
    bare: bool = False
    """No Unicode cmap, no glyph names, and codes in order of first use: only the outlines tell what a glyph is."""
    claims: dict = field(default_factory=dict, hash=False)
    """What ToUnicode says for a character instead of the truth. None leaves it out."""
    entries: str = ""
    """More entries for the font dictionary."""

    def width(self, text, size=1):
        if self.kind == "cjk":
            return size * len(text)
        measure = FONT_METRICS[self.face][1].get if self.kind == "standard" else typeface(self.face).width
        return size * sum(measure(character) or 0 for character in text) / 1000


class Subset:
    """A font within one PDF: it hands out codes as text is set, and is written last."""

    def __init__(self, font, index, reference):
        self.font = font
        self.resource = f"/F{index + 1}"
        self.reference = reference
        self.codes = {}
        self._name = f"/AAAA{chr(65 + index // 26)}{chr(65 + index % 26)}+{font.face}"
        self._digits = 4 if font.kind.startswith("type0") else 2

    def encode(self, text):
        """A string operand that shows the text."""
        if self.font.kind in ("standard", "cjk"):
            return f"<{text.encode('cp1252' if self.font.kind == 'standard' else 'utf-16-be').hex()}>"
        for character in text:
            if character not in self.codes:
                self.codes[character] = self._new_code(character)
        return "<" + "".join(f"{self.codes[character]:0{self._digits}x}" for character in text) + ">"

    def _new_code(self, character):
        if self._digits == 4:
            return len(self.codes) + 1
        if character == " " or (character.isascii() and not self.font.bare):
            return ord(character)
        spare = [*range(1, 32), *range(33, 256)] if self.font.bare else range(128, 256)
        return min(set(spare) - set(self.codes.values()))

    def dictionary(self, add):
        """The font dictionary. `add` stores the objects that it refers to."""
        font = self.font
        if font.kind == "standard":
            body = f"/Subtype /Type1 /BaseFont /{font.face} /Encoding /WinAnsiEncoding"
        elif font.kind == "cjk":
            body = self._cjk(add)
        else:
            write = {"type0": self._type0, "type3": self._type3}.get(font.kind[:5], self._simple)
            body = write(add) + (f" /ToUnicode {add('', self._to_unicode())}" if font.to_unicode else "")
        return f"<< /Type /Font {body} {font.entries} >>"

    @property
    def _face(self):
        return typeface(self.font.face)

    @property
    def _names(self):
        if self.font.bare:
            return {character: f"glyph{index + 1}x" for index, character in enumerate(self.codes)}
        return {c: LIGATURES.get(c) or UV2AGL.get(ord(c), f"uni{ord(c):04X}") for c in self.codes}

    def _to_unicode(self):
        texts = {code: self.font.claims.get(c, LIGATURES.get(c, c)) for c, code in self.codes.items()}
        pairs = [
            f"<{code:0{self._digits}x}> <{text.encode('utf-16-be', 'surrogatepass').hex()}>"
            for code, text in sorted(texts.items())
            if text is not None
        ]
        blocks = [pairs[start : start + 100] for start in range(0, len(pairs), 100)]
        return "\n".join(
            [
                "/CIDInit /ProcSet findresource begin 12 dict begin begincmap /CMapName /Custom def /CMapType 2 def",
                f"1 begincodespacerange <{'0' * self._digits}> <{'f' * self._digits}> endcodespacerange",
                *("\n".join([f"{len(block)} beginbfchar", *block, "endbfchar"]) for block in blocks),
                "endcmap CMapName currentdict /CMap defineresource pop end end",
            ]
        )

    def _program(self, add):
        kind, face, names = self.font.kind, self._face, self._names
        if kind == "type1":
            parts = typefaces.type1(face, names, self.codes)
            lengths = " ".join(f"/Length{number} {len(part)}" for number, part in enumerate(parts, 1))
            return f"/FontFile {add(lengths, b''.join(parts))}"
        if kind.endswith("cff"):
            subtype = "/Subtype /Type1C" if kind == "cff" else "/Subtype /CIDFontType0C"
            return f"/FontFile3 {add(subtype, typefaces.cff(face, names))}"
        if self.font.bare:
            cmap = {SYMBOL_PAGE + self.codes[c]: name for c, name in names.items() if kind == "truetype"}
        else:
            cmap = {ord(character): name for character, name in names.items()}
        program = typefaces.truetype(face, names, cmap, (3, 0) if self.font.bare else (3, 1))
        return f"/FontFile2 {add(f'/Length1 {len(program)}', program)}"

    def _descriptor(self, add):
        face = self._face
        flags = SYMBOLIC if self.font.bare or self._digits == 4 else NONSYMBOLIC
        flags += FIXED_PITCH * face.monospace + ITALIC * bool(face.italic_angle)
        return _descriptor(add, self._name, flags, face.italic_angle, self._program(add))

    def _type0(self, add):
        widths = " ".join(str(self._face.width(character)) for character in self.codes)
        subtype = "/CIDFontType0" if self.font.kind.endswith("cff") else "/CIDFontType2 /CIDToGIDMap /Identity"
        entries = f"/Subtype {subtype} /FontDescriptor {self._descriptor(add)} /W [1 [{widths}]]"
        return _composite(add, self._name, "Identity-H", "Identity", entries)

    def _cjk(self, add):
        name, (prefix, ordering) = f"/{self.font.face}", CJK_COLLECTIONS[self.font.face]
        entries = f"/Subtype /CIDFontType0 /FontDescriptor {_descriptor(add, name, SYMBOLIC, 0, '')}"
        return _composite(add, name, f"{prefix}-UCS2-H", ordering, entries)

    def _widths(self):
        widths = {code: self._face.width(character) for character, code in self.codes.items()}
        first, last = min(widths, default=0), max(widths, default=0)
        listed = " ".join(str(widths.get(code, 0)) for code in range(first, last + 1))
        return f"/FirstChar {first} /LastChar {last} /Widths [{listed}]"

    def _differences(self):
        return "/Differences [" + " ".join(f"{self.codes[c]} /{name}" for c, name in self._names.items()) + "]"

    def _simple(self, add):
        if self.font.kind != "truetype":
            head = f"/Subtype /Type1 /Encoding << {self._differences()} >>"
        elif self.font.bare:
            head = "/Subtype /TrueType"
        else:
            head = f"/Subtype /TrueType /Encoding << /BaseEncoding /WinAnsiEncoding {self._differences()} >>"
        return f"{head} /BaseFont {self._name} {self._widths()} /FontDescriptor {self._descriptor(add)}"

    def _type3(self, add):
        face, box = self._face, "-200 -300 1400 1000"
        draw = _bitmap_painter(face) if self.font.kind == "type3-bitmap" else face.path_operators
        procedures = " ".join(
            f"/{name} " + add("", f"{face.width(character)} 0 {box} d1 {draw(character)}")
            for character, name in self._names.items()
        )
        return (
            f"/Subtype /Type3 /FontBBox [{box}] /FontMatrix [0.001 0 0 0.001 0 0] {self._widths()} "
            f"/Encoding << {self._differences()} >> /CharProcs << {procedures} >>"
        )


def _descriptor(add, name, flags, italic_angle, program):
    return add(
        f"<< /Type /FontDescriptor /FontName {name} /Flags {flags} /FontBBox [-200 -300 1200 1000] /Ascent 800 "
        f"/Descent -200 /CapHeight 700 /ItalicAngle {italic_angle} /StemV {160 if 'Bol' in name else 80} {program} >>"
    )


def _composite(add, name, encoding, ordering, entries):
    system = f"/CIDSystemInfo << /Registry (Adobe) /Ordering ({ordering}) /Supplement 0 >>"
    descendant = add(f"<< /Type /Font /BaseFont {name} {system} {entries} >>")
    return f"/Subtype /Type0 /BaseFont {name} /Encoding /{encoding} /DescendantFonts [{descendant}]"


def _bitmap_painter(face):
    source = freetype.Face(str(face.path))
    source.set_pixel_sizes(0, BITMAP_EM)

    def paint(character):
        if character.isspace():
            return ""
        source.load_char(character, freetype.FT_LOAD_RENDER | freetype.FT_LOAD_TARGET_MONO)
        glyph, bitmap, unit = source.glyph, source.glyph.bitmap, 1000 // BITMAP_EM
        data, used = bytes(bitmap.buffer), (bitmap.width + 7) // 8
        rows = b"".join(data[start : start + used] for start in range(0, len(data), bitmap.pitch))
        place = [bitmap.width, 0, 0, bitmap.rows, glyph.bitmap_left, glyph.bitmap_top - bitmap.rows]
        return (
            f"{' '.join(str(unit * value) for value in place)} cm "
            f"BI /IM true /W {bitmap.width} /H {bitmap.rows} /BPC 1 /D [1 0] /F /AHx ID {rows.hex()}> EI"
        )

    return paint
