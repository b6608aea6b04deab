"""Outlines from the typefaces that matplotlib brings, and subset font programs built from them."""

import io
import os
from functools import cache
from importlib.util import find_spec
from pathlib import Path

import pytest
from fontTools.fontBuilder import FontBuilder
from fontTools.misc import eexec
from fontTools.misc.psCharStrings import T1CharString
from fontTools.pens.basePen import BasePen
from fontTools.pens.recordingPen import DecomposingRecordingPen
from fontTools.pens.t2CharStringPen import T2CharStringPen
from fontTools.pens.transformPen import TransformPen
from fontTools.pens.ttGlyphPen import TTGlyphPen
from fontTools.ttLib import TTFont, newTable
from fontTools.ttLib.tables._c_m_a_p import CmapSubtable

FOLDER = Path(find_spec("matplotlib").origin).parent / "mpl-data" / "fonts" / "ttf"
SYSTEM_FOLDER = Path("/usr/share/fonts")
EEXEC_KEY, CHARSTRING_KEY = 55665, 4330


def path_of(name):
    """matplotlib's typeface of that name, or else the system's. Without one the test is skipped, but never in CI."""
    if (path := FOLDER / f"{name}.ttf").exists() or (path := next(SYSTEM_FOLDER.rglob(f"{name}.tt[fc]"), None)):
        return path
    assert not os.environ.get("CI"), f"the typeface {name} is not installed"
    return pytest.skip(f"the typeface {name} is not installed; .ci/run names its package")


class Typeface:
    """Lengths are in thousandths of an em."""

    def __init__(self, name):
        self.name = name
        self.path = path_of(name)
        font = TTFont(io.BytesIO(self.path.read_bytes()), fontNumber=0)
        self.em = font["head"].unitsPerEm
        self.italic_angle = font["post"].italicAngle
        self.monospace = bool(font["post"].isFixedPitch)
        self._names = font.getBestCmap()
        self._glyphs = font.getGlyphSet()

    def _glyph(self, character):
        if ord(character) not in self._names:
            raise ValueError(f"{self.name} has no glyph for {character!r}")
        return self._glyphs[self._names[ord(character)]]

    def width(self, character):
        return round(self._glyph(character).width * 1000 / self.em)

    def draw(self, character, pen, em=1000):
        """Draw into a fontTools pen, and return the pen."""
        outline = DecomposingRecordingPen(self._glyphs)
        self._glyph(character).draw(outline)
        outline.replay(TransformPen(pen, (em / self.em, 0, 0, em / self.em, 0, 0)))
        return pen

    def path_operators(self, character):
        """PDF operators that fill the glyph."""
        steps = self.draw(character, _Steps()).steps
        return " ".join(" ".join([*map(str, numbers), operator]) for operator, numbers in steps) + " f" * bool(steps)


typeface = cache(Typeface)


class _Steps(BasePen):
    """An outline as PDF path operators, each with its whole-number coordinates."""

    def __init__(self):
        super().__init__()
        self.steps = []

    def _add(self, operator, *points):
        self.steps.append((operator, [round(value) for point in points for value in point]))

    def _moveTo(self, point):
        self._add("m", point)

    def _lineTo(self, point):
        self._add("l", point)

    def _curveToOne(self, *points):
        self._add("c", *points)

    def _closePath(self):
        self._add("h")


def truetype(face, names, cmap, platform):
    """`names` maps each character to its glyph's name, in glyph order. `cmap` maps numbers to names, if not empty."""
    builder = FontBuilder(face.em, isTTF=True)
    builder.updateHead(created=2**32, modified=2**32)
    builder.setupGlyphOrder([".notdef", *names.values()])
    glyphs = {name: face.draw(character, TTGlyphPen(None), face.em).glyph() for character, name in names.items()}
    glyphs[".notdef"] = TTGlyphPen(None).glyph()
    builder.setupGlyf(glyphs)
    widths = {name: round(face.width(character) * face.em / 1000) for character, name in names.items()}
    builder.setupHorizontalMetrics({name: (widths.get(name, 0), getattr(glyphs[name], "xMin", 0)) for name in glyphs})
    builder.setupHorizontalHeader(ascent=face.em * 4 // 5, descent=-face.em // 5)
    builder.setupPost(keepGlyphNames=platform == (3, 1))
    if cmap:
        subtable = CmapSubtable.newSubtable(4)
        (subtable.platformID, subtable.platEncID), subtable.language, subtable.cmap = platform, 0, cmap
        builder.font["cmap"] = table = newTable("cmap")
        table.tableVersion, table.tables = 0, [subtable]
    builder.save(file := io.BytesIO())
    return file.getvalue()


def cff(face, names):
    builder = FontBuilder(1000, isTTF=False)
    builder.setupGlyphOrder([".notdef", *names.values()])
    programs = {
        name: face.draw(character, T2CharStringPen(face.width(character), None)).getCharString()
        for character, name in names.items()
    }
    builder.setupCFF(face.name, {}, {".notdef": T2CharStringPen(0, None).getCharString(), **programs}, {})
    return builder.font["CFF "].compile(builder.font)


def _type1_charstring(steps, width):
    operators = {"m": "rmoveto", "l": "rlineto", "c": "rrcurveto", "h": "closepath"}
    program, position = [0, width, "hsbw"], [0, 0]
    for operator, numbers in steps:
        for index, value in enumerate(numbers):
            program.append(value - position[index % 2])
            position[index % 2] = value
        program.append(operators[operator])
    charstring = T1CharString(program=[*program, "endchar"])
    charstring.compile()
    return eexec.encrypt(bytes(4) + charstring.bytecode, CHARSTRING_KEY)[0]


def type1(face, names, codes):
    """The clear, encrypted and closing parts of a Type 1 program."""
    encoding = "".join(f"dup {codes[character]} /{name} put\n" for character, name in names.items())
    clear = (
        f"%!PS-AdobeFont-1.0: {face.name}\n9 dict begin\n/FontName /{face.name} def\n/FontType 1 def\n"
        "/PaintType 0 def\n/FontMatrix [0.001 0 0 0.001 0 0] readonly def\n"
        "/FontBBox {-200 -300 1200 1000} readonly def\n"
        f"/Encoding 256 array\n0 1 255 {{1 index exch /.notdef put}} for\n{encoding}readonly def\n"
        "currentdict end\ncurrentfile eexec\n"
    )
    programs = {".notdef": _type1_charstring([], 0)} | {
        name: _type1_charstring(face.draw(character, _Steps()).steps, face.width(character))
        for character, name in names.items()
    }
    private = (
        b"dup /Private 8 dict dup begin\n/RD {string currentfile exch readstring pop} executeonly def\n"
        b"/ND {noaccess def} executeonly def\n/BlueValues [] def\n/MinFeature {16 16} def\n/password 5839 def\n"
        b"2 index /CharStrings %d dict dup begin\n%s"
        b"end\nend\nreadonly put\nnoaccess put\ndup /FontName get exch definefont pop\nmark currentfile closefile\n"
    ) % (len(programs), b"".join(b"/%s %d RD %s ND\n" % (n.encode(), len(p), p) for n, p in programs.items()))
    return clear.encode(), eexec.encrypt(bytes(4) + private, EEXEC_KEY)[0], (b"0" * 64 + b"\n") * 8 + b"cleartomark\n"
