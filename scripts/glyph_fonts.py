"""The fonts that the glyph models learn from, out of Debian's packages, and what each of their glyphs is."""

import math
import re
import subprocess
import unicodedata
from collections import defaultdict
from functools import cache
from pathlib import Path

import numpy as np
import uharfbuzz
from fontTools import agl
from fontTools.ttLib import TTFont

from pdfq._fast.fonts.raster import describe
from pdfq.extract.encodings import name_to_text
from pdfq.fonts.glyphs import TOLERANCE
from pdfq.fonts.program import WINDOWS_SYMBOL, Program
from pdfq.repair.audit import alphabet, code_layouts
from pdfq.repair.audit.alphabet import BLACKBOARD, FOREIGN, IDEOGRAPH, INDEX, RARE_SIGN, SMALL_CAPITALS, SYMBOL

FACES_PER_FAMILY = 8

PACKAGES = Path(__file__).with_name("glyph_packages.txt").read_text().split()
HELD_OUT_PACKAGES = Path(__file__).with_name("glyph_packages_held_out.txt").read_text().split()
HELD_OUT = re.compile(
    r"alegreya|cabin|merriweather|spectral|rosario|paratype|cantarell|chivo|inria|jetbrains|vollkorn|fonts-play/"
    r"|harmattan|hadasim|simpleclm|fandolsong|bizudp?mincho|wqy-microhei|nanummyeongjo|/mathdesign/|/lxfonts/|/fourier-m"
    + "".join(f"|/{package}/" for package in HELD_OUT_PACKAGES),
    re.I,
)
# Clones of the typefaces that most documents use. They count several times.
EVERYDAY = re.compile(
    r"liberation2|urw-base35|crosextra|dejavu-core|/cm(r|bx|ti|tt|ss|ssbx|sl|csc)(7|8|10|12|17)\.|lm(roman|sans|mono)10"
    r"|/OpenSans-(Regular|Bold)\.|Noto(Sans|Serif|NaskhArabic)(CJK)?-(Regular|Bold)\.|DavidCLM-M|FrankRuehlCLM-M"
)
# Chinese, Japanese and Korean faces in the manner of a brush, whose characters need prototypes of their own.
BRUSH = re.compile(r"kai|fandolfang|cwfs|klee|gungseo", re.I)
# Every glyph of these is an ornament, whatever character it is filed under.
ORNAMENTS = re.compile(
    r"FeFlow|FourierOrns|QTDingBits|awesome|typicons|academicons|ccicons|adforn|adfsymbols|marvosym|niceframe"
    r"|/l?circlew?10|/linew?10|countriesofeurope|webdings|entypo|elusive|glyphicons",
    re.I,
)
# The glyphs of these are known by their codes.
LAID_OUT = {
    r"/(l?cmmib?\d+|r[tp]xb?mi|hfbrm[ib]\d+|eur[mb]\d+|md-\w+7m)\.pfb": code_layouts.TEX_MATHS_ITALIC,
    r"/(l?cmb?sy\d+|[tp]xb?sy|hfbrsy\d+|md-\w+7y)\.pfb": code_layouts.TEX_SYMBOLS,
    r"/(l?cmex\d+|[tp]xb?ex|blex|md-\w+7v)\.pfb": code_layouts.TEX_EXTENSION,
    r"/(l?msam\d+|[tp]xb?sya|hfbras\d+)\.pfb": code_layouts.AMS_FIRST,
    r"/(l?msbm\d+|[tp]xb?syb|hfbrbs\d+)\.pfb": code_layouts.AMS_SECOND,
    r"/(dsrom\d+|dsss\d+|fplmbb|fourier-bb)\.pfb": {ord(letter): text for letter, text in BLACKBOARD.items()},
    r"/usyr\.pfb": code_layouts.SYMBOL,
    r"/uzdr\.pfb": code_layouts.DINGBATS,
    r"/wingding\.ttf": code_layouts.WINGDINGS,
}
# And of these by TeX's names for them.
NAMED_FOR_TEX = re.compile(
    r"/(blsy|rblmi|fplm[rb]i?|eu[fs][mb]\d+|rsfs\d+|yfrak|yswab|ygoth|fourier-m(s|ex|l|lit|lb|cl))\.pfb"
)
# These file their glyphs under the wrong characters, or are no use as examples.
UNUSABLE = re.compile(
    r"LinBiolinum_K|Keyboard|OCRB[EX]|UKIJ(Elipbe|Imaret|Ku|Orxun|Tughra|Tiken)|StandardSymbolsPS|wncy|drm(?!(it|b|sc)?10\.)"
    r"|semaphor|SVRsymbols|Yinit|eurosym|mia\.pfb|Aboensis|emoji|colr|Braille|dantelogo|logix|phaistos|simpleicons"
    r"|fontmfizz|hamnosys|asapsym|beuron|ektype|churchslavonic|Initials|_I\.otf|aesupp|belleek|fonetika|pdftex|wasy"
    r"|sy[abc]\.pfb|manfnt|/urw/|urw-base35.*\.(t1|pfb)|fetamont|/la?syb?\d|exa?\.pfb|euex|D050000L|wine/fonts/(?!tahoma)",
    re.I,
)
# Of TeX Live's extra Type 1 fonts, those with no OpenType twin.
TYPE1_ONLY = re.compile(
    r"/(bera|venturis\w*|oswald|gudea|magra|electrum|mlmodern|frcursive|calligra-type1|augie)/|/md-\w+7t\."
)
VARIANT = re.compile(r"(\w+?)\.?(sc|smcp|small|osf|onum|oldstyle|taboldstyle|tosf|lf|tf|liga|dlig|init|medi|fina)?$")
MIXED_SCRIPTS = ("LATIN", "GREEK", "CYRILLIC", "HEBREW", "ARABIC", "MATHEMATICAL", "MODIFIER", "FULLWIDTH", "HALFWIDTH")
# The signs here that have no class of their own look like none that has.
UNCLASSED_RANGES = {
    RARE_SIGN: ((0x219A, 0x21DD), (0x222F, 0x2233), (0x2238, 0x22FF), (0x2A1D, 0x2AF0)),
    SYMBOL: ((0x2460, 0x24FF), (0x2600, 0x2757), (0x2776, 0x27BF)),
}
LIKE_OTHER_SIGNS = "∽∾∿≣⊺⋕⋿⨝⨟⨯⨾⨿⩵⫠"
QUOTAS = {IDEOGRAPH: 300, SYMBOL: 80, RARE_SIGN: 120, FOREIGN: 60}
USUAL_QUOTA = 12


def fetch(folder, packages):
    """Download and unpack the packages. Nothing is installed."""
    folder.mkdir(parents=True, exist_ok=True)
    for package in packages:
        if not (folder / package).exists():
            subprocess.run(["apt-get", "download", package], cwd=folder, check=True)
            (archive,) = folder.glob(f"{package}_*.deb")
            subprocess.run(["dpkg-deb", "-x", archive, folder / package], check=True)
            archive.unlink()


def layout_of(path):
    return next((layout for pattern, layout in LAID_OUT.items() if re.search(pattern, path.as_posix())), None)


def is_for_signs(path):
    return layout_of(path) is not None or bool(NAMED_FOR_TEX.search(path.as_posix()))


def is_only_for_decisions(path):
    return not set(path.parts).isdisjoint(HELD_OUT_PACKAGES)


def font_files(folder):
    """A few faces of each family."""
    families = defaultdict(dict)
    for path in sorted(path for package in PACKAGES + HELD_OUT_PACKAGES for path in (folder / package).rglob("*")):
        name = path.as_posix()
        if path.suffix not in (".otf", ".ttf", ".ttc", ".pfb") or path.is_symlink():
            continue
        twin = path.suffix == ".pfb" and "fonts-extra" in name and not TYPE1_ONLY.search(name)
        if EVERYDAY.search(name) or "math" in path.stem.lower() or is_for_signs(path):
            family = path.stem
        else:
            family = re.split(r"[-_\d]|Bold|Italic", path.stem)[0]
        if ORNAMENTS.search(name) or is_for_signs(path) or not (UNUSABLE.search(name) or twin):
            families[family][path.stem] = path
    for faces in families.values():
        paths = sorted(faces.values(), key=lambda path: len(path.stem))
        yield from paths[:2] + paths[2 :: math.ceil(len(paths) / (FACES_PER_FAMILY - 2))]


def load(face, glyphs):
    edges, starts, _ = face.outlines(list(glyphs), TOLERANCE, math.inf)
    return np.split(edges, starts[1:-1])


def packed(outlines):
    """As the kernels take them."""
    return np.concatenate(outlines), np.cumsum([0, *map(len, outlines)])


def label_of(character):
    """The shape that a character is an example of, if any."""
    codepoint = ord(character)
    if character in INDEX:
        return character
    if alphabet.is_ideograph(character):
        return IDEOGRAPH
    if 0x1D400 <= codepoint < 0x1D800 or 0x2102 <= codepoint <= 0x2134:
        style, _, plain = unicodedata.decomposition(character).partition(" ")
        lettered = style == "<font>" and "DOUBLE-STRUCK" not in unicodedata.name(character)
        return chr(int(plain, 16)) if lettered and chr(int(plain, 16)) in INDEX else None
    if 0xFB2A <= codepoint <= 0xFB4E:  # Hebrew letters with points
        return base if (base := alphabet.base_of(character)) in INDEX else None
    if 0xFB00 <= codepoint <= 0xFF5E and not 0xFE00 <= codepoint < 0xFE70:
        text = alphabet.plain(character).lstrip(" ")
        return text if text in INDEX else FOREIGN if 0xFC00 <= codepoint < 0xFC5B else None
    for label, ranges in UNCLASSED_RANGES.items():
        if any(first <= codepoint <= last for first, last in ranges):
            return None if character in LIKE_OTHER_SIGNS else label
    foreign = 0x530 <= codepoint < 0x1900 and unicodedata.category(character) in ("Lo", "Ll", "Mc")
    return FOREIGN if foreign and not unicodedata.name(character, "LATIN").startswith(MIXED_SCRIPTS) else None


def glyphs_by_code(program):
    """In the font's own encoding."""
    if WINDOWS_SYMBOL in program.face.charmaps:
        return {code: glyph for code in range(256) if (glyph := program.glyph_of_code(code, None, symbolic=True))}
    return {code: program.face.glyph_named(name) for code, name in program.encoding().items()}


def characters_of(path, program):
    """The characters that a font draws, each with a glyph for it. Large brackets have several."""
    if layout := layout_of(path):
        return [(layout[code], glyph) for code, glyph in glyphs_by_code(program).items() if code in layout]
    if NAMED_FOR_TEX.search(path.as_posix()):
        texts = {glyph: name_to_text(program.face.name_of(glyph)) or "" for glyph in range(program.face.glyph_count)}
        return [(text, glyph) for glyph, text in texts.items() if len(text) == 1]
    glyphs = program.characters()
    pairs = [(chr(codepoint), glyph) for codepoint, glyph in glyphs.items() if codepoint <= 0x10FFFF]
    return pairs + (_larger_sizes(path, glyphs) if "math" in path.stem.lower() and path.suffix == ".otf" else [])


def _larger_sizes(path, glyphs):
    font = TTFont(path, lazy=True)
    variants = font["MATH"].table.MathVariants if "MATH" in font else None
    if variants is None or variants.VertGlyphCoverage is None:
        return []
    characters = {glyph: chr(codepoint) for codepoint, glyph in glyphs.items()}
    return [
        (characters[font.getGlyphID(name)], font.getGlyphID(record.VariantGlyph))
        for name, sizes in zip(variants.VertGlyphCoverage.glyphs, variants.VertGlyphConstruction, strict=True)
        for record in sizes.MathGlyphVariantRecord[1:6]
        if font.getGlyphID(name) in characters
    ]


@cache
def _shaper(path):
    return uharfbuzz.Font(uharfbuzz.Face(path.read_bytes()))


def shaped(path, text):
    """The glyphs of an Arabic text from left to right, each with the place of its first letter and its own in ems."""
    buffer, font = uharfbuzz.Buffer(), _shaper(path)
    buffer.add_str(text)
    buffer.guess_segment_properties()
    buffer.flags = uharfbuzz.BufferFlags.REMOVE_DEFAULT_IGNORABLES
    uharfbuzz.shape(font, buffer, {"dlig": True})
    pen = 0
    for glyph, place in zip(buffer.glyph_infos, buffer.glyph_positions, strict=True):
        yield glyph.codepoint, glyph.cluster, np.float32([pen + place.x_offset, place.y_offset]) / font.face.upem
        pen += place.x_advance


def named_variants(face):
    """Small capitals, old-style figures, ligatures and Arabic joining forms, which only their names give away."""
    for glyph in range(min(face.glyph_count, 5000)):
        if match := VARIANT.match(face.name_of(glyph)):
            text = agl.toUnicode(match[1])
            if text in alphabet.LIGATURES and match[2] in (None, "liga", "dlig"):
                yield text, glyph
            elif match[2] in ("sc", "smcp", "small") and len(text) == 1 and text.isascii() and text.isalpha():
                yield SMALL_CAPITALS.get(text.upper(), text.lower()), glyph
            elif match[2] in ("init", "medi", "fina"):
                if text in INDEX and text in alphabet.ARABIC:
                    yield text, glyph
            elif match[2] not in (None, "sc", "smcp", "small") and text.isdecimal() and text in INDEX:
                yield text, glyph


def lacks_lower_case(face, glyphs):
    if not all(letter in glyphs for letter in "aerAER"):
        return False
    features, _ = describe(*packed(load(face, [glyphs[letter] for letter in "aerAER"])))
    features /= np.linalg.norm(features, axis=1, keepdims=True) + 1e-6
    return (features[:3] * features[3:]).sum(axis=1).min() > 0.9


def labelled_glyphs(path, program, rng):
    """Each glyph of a font that is an example of some shape, with that shape."""
    face = program.face
    if ORNAMENTS.search(path.as_posix()):
        return [(SYMBOL, glyph) for glyph in rng.permutation(face.glyph_count)[:250].tolist()]
    by_label = defaultdict(list)
    characters = characters_of(path, program)
    capitals_only = lacks_lower_case(face, dict(characters))
    for character, glyph in characters:
        label = label_of(character)
        if label and not (capitals_only and label.islower() and label not in alphabet.UNNAMED):
            by_label[label].append(glyph)
    for label, glyph in named_variants(face) if not is_for_signs(path) else ():
        by_label[label].append(glyph)
    return [
        (label, glyphs[i])
        for label, glyphs in by_label.items()
        for i in (rng.permutation(len(glyphs))[: QUOTAS.get(label, USUAL_QUOTA)] if len(glyphs) > 1 else [0])
    ]


def ideograph_faces(folder):
    """The faces with Chinese characters or Korean syllables, each with its glyph for each of them."""
    for path in font_files(folder):
        if path.stat().st_size > 1_000_000:
            # Noto's collections hold the Japanese forms first and the simplified Chinese forms third.
            for index in (0, 2) if "CJK-" in path.name else (0,):
                program = Program(path.read_bytes(), index)
                glyphs = {code: g for code, g in program.characters().items() if alphabet.is_ideograph(chr(code))}
                if len(glyphs) > 2000:
                    yield path, program.face, glyphs
