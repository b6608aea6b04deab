"""The glyphs of CFF and Type 1 programs are drawn just as FreeType draws them, whatever their bytes are."""

import math
import random

import pytest
from fontTools.cffLib import SubrsIndex, cffStandardStrings
from fontTools.fontBuilder import FontBuilder
from fontTools.misc import eexec
from fontTools.misc.psCharStrings import T1CharString, T2CharString

from pdfq._fast.fonts.face import Face, trace
from tests import typefaces

GLYPHS = 40
RANDOM_OPERATOR = b"\x0c\x17"
PLAIN = (0.001, 0, 0, 0.001, 0, 0)
TYPE2_OPERANDS = {
    **dict.fromkeys(["hvcurveto", "vhcurveto", "hhcurveto", "vvcurveto"], (4, 5, 8, 9, 12, 13)),
    **dict.fromkeys(["hlineto", "vlineto"], (1, 2, 5)),
    **dict.fromkeys(["hmoveto", "vmoveto"], (1,)),
    **{operator: (count,) for operator, count in [("flex", 13), ("hflex", 7), ("hflex1", 9), ("flex1", 11)]},
    "rmoveto": (2,),
    "rlineto": (2, 6),
    "rrcurveto": (6, 18),
    "rcurveline": (8, 14),
    "rlinecurve": (8, 12),
}
TYPE1_OPERANDS = {"rlineto": 2, "hlineto": 1, "vlineto": 1, "rrcurveto": 6, "hvcurveto": 4, "vhcurveto": 4}
TYPE1_SUBROUTINES = [
    [3, 0, "callothersubr", "pop", "pop", "setcurrentpoint"],
    [0, 1, "callothersubr"],
    [0, 2, "callothersubr"],
    [10, 20, "hstem"],
    [1, 3, "callothersubr", "pop", "callsubr"],
]


def numbers(rng, count, fractions=False):
    def one():
        number = rng.randint(-(most := rng.choice([1, 107, 107, 1131, 1300])), most)
        return number / 7 if fractions and rng.random() < 0.2 else number

    return [one() for _ in range(count)]


def type2_strokes(rng):
    program = []
    for operator in rng.choices(list(TYPE2_OPERANDS), k=rng.randrange(5)):
        program += [*numbers(rng, rng.choice(TYPE2_OPERANDS[operator]), fractions=True), operator]
    return program


def cff(rng, matrix=PLAIN, subroutines=3, ending=()):
    bias = 107 if subroutines < 1240 else 1131

    def glyph():
        stems = rng.choice([0, 1, 5])
        mask = ["hintmask", bytes([255] * math.ceil(2 * stems / 8))] if stems else []
        hints = [*[9] * 2 * stems, "hstemhm", *[9] * 2 * stems, *mask] if stems else []
        calls = [rng.randrange(3) - bias, "callsubr", *mask, rng.randrange(3) - 107, "callgsubr"]
        start = [*numbers(rng, rng.randrange(2)), *hints, *numbers(rng, 2), "rmoveto"]
        return T2CharString(program=[*start, *type2_strokes(rng), *calls, *ending, "endchar"])

    builder, order = FontBuilder(1000, isTTF=False), [".notdef", "A", *(f"g{i}" for i in range(GLYPHS - 2))]
    builder.setupGlyphOrder(order)
    builder.setupCFF("Random", {"FontMatrix": list(matrix)}, {name: glyph() for name in order}, {})
    builder.font.recalcBBoxes = False
    tables = builder.font["CFF "].cff
    local = tables.topDictIndex[0].Private.Subrs = SubrsIndex()
    for index, count in ((local, subroutines), (tables.GlobalSubrs, 3)):
        for i in range(count):
            index.append(T2CharString(program=[*(type2_strokes(rng) if i < 3 else []), "return"]))
    return builder.font["CFF "].compile(builder.font)


def type1_contour(rng):
    program = [*numbers(rng, 2), "rmoveto", 3, 4, "callsubr"]
    for operator in rng.choices(list(TYPE1_OPERANDS), k=rng.randrange(5)):
        program += [*numbers(rng, TYPE1_OPERANDS[operator] - 1), rng.randint(-90000, 90000), 333, "div", operator]
    return [*program, "closepath"]


def type1(rng, matrix=PLAIN, change=lambda code: code):
    def glyph():
        x, y, *moves = numbers(rng, 16)
        flex = [step for i in range(0, 14, 2) for step in (*moves[i : i + 2], "rmoveto", 2, "callsubr")]
        ending = [50, x + 5 + sum(moves[::2]), y + sum(moves[1::2]), 0, "callsubr", "closepath"]
        width = rng.choice([[x, 500, "hsbw", 5, y, "rmoveto"], [x, y, 500, 0, "sbw", 5, "hmoveto"]])
        return [*width, 1, "callsubr", *flex, *ending, *type1_contour(rng), *type1_contour(rng), "endchar"]

    def entry(program):
        charstring = T1CharString(program=program)
        charstring.compile()
        code = eexec.encrypt(bytes(4) + change(charstring.bytecode), typefaces.CHARSTRING_KEY)[0]
        return b"%d RD %s ND\n" % (len(code), code)

    clear = typefaces.type1(typefaces.typeface("DejaVuSans"), {}, {})[0]
    clear = clear.replace(b"0.001 0 0 0.001 0 0", " ".join(map(str, matrix)).encode())
    private = b"dup /Private 8 dict dup begin\n/BlueValues [] def\n/Subrs 5 array\n"
    private += b"".join(b"dup %d " % i + entry([*program, "return"]) for i, program in enumerate(TYPE1_SUBROUTINES))
    private += b"ND\n2 index /CharStrings %d dict dup begin\n/.notdef " % GLYPHS + entry(glyph())
    private += b"".join(b"/g%d " % i + entry(glyph()) for i in range(1, GLYPHS))
    return clear + eexec.encrypt(bytes(4) + private + b"end\nend\nclosefile\n", typefaces.EEXEC_KEY)[0]


def drawn(face):
    """Each glyph's edges, less those of no length, or None if it failed."""
    edges, starts, failed = face.outlines(list(range(GLYPHS)), 0.006, math.inf)
    glyphs = [edges[starts[i] : starts[i + 1]].tolist() for i in range(GLYPHS)]
    return [None if i in failed else [e for e in glyph if e[:2] != e[2:]] for i, glyph in enumerate(glyphs)]


def by_freetype(program):
    face = Face(program)
    face.has_charstrings = False
    return drawn(face)


@pytest.mark.parametrize("make", [cff, type1, lambda rng: cff(rng, subroutines=1240)])
@pytest.mark.parametrize("seed", range(3))
def test_usual_glyphs_are_drawn_as_freetype_draws_them(make, seed):
    face = Face(program := make(random.Random(seed)))
    glyphs = drawn(face)
    assert face.left_to_freetype == 0
    assert glyphs == by_freetype(program)
    assert sum(map(len, glyphs)) > 10 * GLYPHS


@pytest.mark.parametrize("make", [cff, type1])
@pytest.mark.parametrize(
    "matrix",
    [
        (0.0005, 0, 0, 0.0005, 0, 0),
        (0.001, 0, 0.0002, 0.001, 0, 0),
        (0.0008, 0, 0, 0.001, 0, 0),
        (-0.001, 0, 0, -0.001, 0, 0),
        (0.001, 0, 0, 0.001, 0, 0.25),
    ],
)
def test_a_fonts_matrix_counts(make, matrix):
    program = make(random.Random(0), matrix)
    assert drawn(Face(program)) == by_freetype(program)


@pytest.mark.parametrize(
    "names",
    [cffStandardStrings[:0:-1], [*cffStandardStrings[9:99], "own"], [*cffStandardStrings[1:], "own", "other"]],
    ids=["listed", "in short ranges", "in long ranges"],
)
def test_glyphs_have_the_names_that_freetype_gives_them(names):
    builder, order = FontBuilder(1000, isTTF=False), [".notdef", *names]
    builder.setupGlyphOrder(order)
    builder.setupCFF("Names", {}, {name: T2CharString(program=["endchar"]) for name in order}, {})
    face = Face(builder.font["CFF "].compile(builder.font))
    assert face.glyphs_named([*order, "absent", None]) == [*range(len(order)), 0, 0]
    assert list(map(face.name_of, range(face.glyph_count))) == order


def test_computed_glyphs_are_left_to_freetype():
    face = Face(program := cff(random.Random(0), ending=[30, 40, "add", "hlineto"]))
    assert drawn(face) == by_freetype(program)
    assert face.left_to_freetype == GLYPHS


def damaged(data, rng, changes):
    data = bytearray(data)
    for _ in range(changes):
        data[rng.randrange(len(data))] = rng.randrange(rng.choice([32, 256]))
    return bytes(data).replace(RANDOM_OPERATOR, b"\x0c\x00")


def damaged_programs(rng, count):
    whole = cff(rng)
    for _ in range(count):
        yield damaged(whole, rng, 30)
        yield damaged(whole[:90], rng, 1) + whole[90 : rng.choice([None, rng.randrange(len(whole))])]
    for _ in range(count // 20):
        yield type1(rng, change=lambda code: damaged(code, rng, len(code) > 20))


def test_what_freetype_makes_of_a_damaged_program_is_drawn():
    compared = 0
    for program in damaged_programs(random.Random(0), 100):
        try:
            face = Face(program)
        except ValueError:
            continue
        ours, theirs = drawn(face), by_freetype(program)
        names = [face.name_of(glyph) for glyph in range(min(face.glyph_count, GLYPHS))]
        assert face.glyphs_named(names) == [names.index(name) if name else 0 for name in names]
        assert [glyph for glyph, other in zip(ours, theirs, strict=True) if other is not None] == [
            glyph for glyph in theirs if glyph is not None
        ]
        compared += sum(map(bool, theirs))
    assert compared > 1000


def test_several_faces_are_traced_as_each_is_alone():
    first, second = Face(cff(random.Random(1))), Face(type1(random.Random(1)))
    edges, starts, failed = trace([(first, [3, GLYPHS]), (second, []), (second, [-1, 4])], 0.006, math.inf)
    one, other = first.outlines([3], 0.006, math.inf)[0], second.outlines([4], 0.006, math.inf)[0]
    assert edges.tolist() == one.tolist() + other.tolist()
    assert (starts.tolist(), failed) == ([0, len(one), len(one), len(one), len(edges)], [1, 2])
