"""Labelled glyphs from the fonts of the Debian packages in glyph_packages.txt, for build_glyph_models.py."""

import math
import re
import subprocess
import unicodedata
from collections import defaultdict
from pathlib import Path

import numpy as np
from fontTools import agl

from pdfq._fast.fonts.raster import describe, fill, mask_edges
from pdfq.fonts.glyphs import TOLERANCE
from pdfq.fonts.program import Program, open_program
from pdfq.repair.audit import alphabet
from pdfq.repair.audit.alphabet import FOREIGN, IDEOGRAPH, INDEX, SMALL_CAPITALS, SYMBOL

FACES_PER_FAMILY = 8

HELD_OUT = re.compile(
    r"alegreya|cabin|merriweather|spectral|rosario|paratype|cantarell|chivo|inria|jetbrains|vollkorn|fonts-play/"
    r"|harmattan|hadasim|simpleclm|fandolsong|bizudp?mincho|wqy-microhei|nanummyeongjo",
    re.I,
)
# Clones of the typefaces that most documents use. They count several times.
EVERYDAY = re.compile(
    r"liberation2|urw-base35|crosextra|dejavu-core|/cm(r|bx|ti|tt|ss|mi|sy|csc|sl)(7|10)\.|lm(roman|sans|mono)10"
    r"|/OpenSans-(Regular|Bold)\.|Noto(Sans|Serif|NaskhArabic)(CJK)?-(Regular|Bold)\.|DavidCLM-M|FrankRuehlCLM-M"
)
# Chinese, Japanese and Korean faces in the manner of a brush, whose characters need prototypes of their own.
BRUSH = re.compile(r"kai|fandolfang|cwfs|klee|gungseo", re.I)
# Every glyph of these is an ornament, whatever character it is filed under.
ORNAMENTS = re.compile(
    r"D050000L|FeFlow|FourierOrns|QTDingBits|awesome|typicons|academicons|ccicons|adforn|adfsymbols|marvosym|niceframe"
    r"|/cmex10|/pxex\.|/txex\.|/l?circle|/linew?10|countriesofeurope",
    re.I,
)
# These file their glyphs under the wrong characters, or are no use as examples.
UNUSABLE = re.compile(
    r"LinBiolinum_K|Keyboard|OCRB[EX]|UKIJ(Elipbe|Imaret|Ku|Orxun|Tughra|Tiken)|StandardSymbolsPS|wncy|drm(?!(it|b|sc)?10\.)"
    r"|semaphor|SVRsymbols|Yinit|eurosym|mia\.pfb|Aboensis|emoji|colr|Braille|dantelogo|logix|phaistos|simpleicons"
    r"|fontmfizz|hamnosys|asapsym|beuron|ektype|churchslavonic|Initials|_I\.otf|aesupp|belleek|fonetika|pdftex|wasy"
    r"|ms[ab]m|sy[abc]\.pfb|manfnt|/urw/|urw-base35.*\.(t1|pfb)|fetamont|/la?syb?\d|exa?\.pfb|euex|cmex",
    re.I,
)
# Of TeX Live's extra Type 1 fonts, those with no OpenType twin.
TYPE1_ONLY = re.compile(r"/(bera|venturis\w*|oswald|gudea|magra|electrum|mlmodern|frcursive|calligra-type1|augie)/")
VARIANT = re.compile(r"(\w+?)\.?(sc|smcp|small|osf|onum|oldstyle|taboldstyle|tosf|lf|tf|liga|dlig|init|medi|fina)?$")
MIXED_SCRIPTS = ("LATIN", "GREEK", "CYRILLIC", "HEBREW", "ARABIC", "MATHEMATICAL", "MODIFIER", "FULLWIDTH", "HALFWIDTH")
# Signs that look nothing like a character with a class of its own.
SIGN_RANGES = ((0x219A, 0x21CF), (0x2295, 0x22C0), (0x2460, 0x24FF), (0x2600, 0x2757), (0x2776, 0x27BF))


def fetch(folder):
    """Download and unpack the packages. Nothing is installed."""
    for package in Path(__file__).with_name("glyph_packages.txt").read_text().split():
        if not (folder / package).exists():
            subprocess.run(["apt-get", "download", package], cwd=folder, check=True)
            (archive,) = folder.glob(f"{package}_*.deb")
            subprocess.run(["dpkg-deb", "-x", archive, folder / package], check=True)
            archive.unlink()


def font_files(folder):
    """A few faces of each family."""
    families = defaultdict(dict)
    packages = Path(__file__).with_name("glyph_packages.txt").read_text().split()
    for path in sorted(path for package in packages for path in (folder / package).rglob("*")):
        name = path.as_posix()
        if path.suffix not in (".otf", ".ttf", ".ttc", ".pfb") or path.is_symlink():
            continue
        twin = path.suffix == ".pfb" and "fonts-extra" in name and not TYPE1_ONLY.search(name)
        if ORNAMENTS.search(name) or not (UNUSABLE.search(name) or twin):
            family = path.stem if EVERYDAY.search(name) else re.split(r"[-_\d]|Bold|Italic", path.stem)[0]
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


def _label(codepoint):
    character = chr(codepoint)
    if character in INDEX:
        return character
    if alphabet.is_ideograph(character):
        return IDEOGRAPH
    if 0xFB00 <= codepoint <= 0xFF5E and not 0xFE00 <= codepoint < 0xFE70:
        text = alphabet.plain(character).lstrip(" ")
        return text if text in INDEX else FOREIGN if 0xFC00 <= codepoint < 0xFC5B else None
    if any(first <= codepoint <= last for first, last in SIGN_RANGES):
        return SYMBOL
    foreign = 0x530 <= codepoint < 0x1900 and unicodedata.category(character) in ("Lo", "Ll", "Mc")
    return FOREIGN if foreign and not unicodedata.name(character, "LATIN").startswith(MIXED_SCRIPTS) else None


def _named_variants(face):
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


def _lacks_lower_case(face, glyphs):
    if not all(ord(letter) in glyphs for letter in "aerAER"):
        return False
    features, _ = describe(*packed(load(face, [glyphs[ord(letter)] for letter in "aerAER"])))
    features /= np.linalg.norm(features, axis=1, keepdims=True) + 1e-6
    return (features[:3] * features[3:]).sum(axis=1).min() > 0.9


def _joined(parts, rng):
    """A ligature, made by pushing letters together."""
    joined = parts[0]
    for part in parts[1:]:
        shift = joined[:, ::2].max() - part[:, ::2].min() - rng.uniform(0, 0.07)
        joined = np.concatenate([joined, part + np.float32([shift, 0, shift, 0])])
    return joined


def _made_up(drawn, rng):
    """Ligatures and small capitals for the fonts that have none."""
    for ligature in alphabet.LIGATURES[:-2]:
        letters = ligature.replace("i", "ı") if "f" in ligature and rng.random() < 0.5 else ligature
        if all(letter in drawn for letter in letters):
            yield ligature, _joined([drawn[letter] for letter in letters], rng)
    for capital, outline in drawn.items():
        if capital.isupper() and (capital in SMALL_CAPITALS or capital in alphabet.WESTERN + "БΔΘΛΞΣΨΩ"):
            height = rng.uniform(0.68, 0.82)
            if rng.random() < 0.3:
                yield SMALL_CAPITALS.get(capital, capital), outline * np.float32([height * 1.08, height] * 2)


def labelled_outlines(path, rng):
    """Each glyph of a font that is an example of some shape, with that shape."""
    program = open_program(path.read_bytes())
    if program is None:
        return []
    face = program.face
    if ORNAMENTS.search(path.as_posix()):
        outlines = load(face, rng.permutation(face.glyph_count)[:250].tolist())
        return [(SYMBOL, outline) for outline in outlines if len(outline) > 16]
    glyphs = program.characters()
    by_label = defaultdict(list)
    capitals_only = _lacks_lower_case(face, glyphs)
    for codepoint, glyph in glyphs.items():
        label = _label(codepoint)
        if label and not (capitals_only and label.islower() and label not in alphabet.UNNAMED):
            by_label[label].append(glyph)
    for label, glyph in _named_variants(face):
        by_label[label].append(glyph)
    quota = {IDEOGRAPH: 300, SYMBOL: 80, FOREIGN: 60}
    pairs = [(label, int(g)) for label, all_ in by_label.items() for g in rng.permutation(all_)[: quota.get(label, 8)]]
    outlines = load(face, [glyph for _, glyph in pairs])
    examples = [(label, outline) for (label, _), outline in zip(pairs, outlines, strict=False) if len(outline)]
    return examples + list(_made_up(dict(reversed(examples)), rng))


def as_bitmap(outline, pixels_per_em):
    """The outline of the glyph's bitmap, as old TeX documents have it."""
    corner = np.float32([outline[:, ::2].min(), outline[:, 1::2].min()] * 2)
    edges = (outline - corner) * np.float32(pixels_per_em)
    width, height = (int(np.clip(edges[:, axis::2].max(), 0, 200)) + 1 for axis in (0, 1))
    edges = mask_edges((fill(edges, width, height) > 0.35).view(np.uint8))
    return edges / np.float32(pixels_per_em) + corner


def distorted(outlines, rng):
    """The outlines, packed, each a little stretched, slanted and bent, as in another typeface."""
    outlines = [as_bitmap(edges, rng.uniform(35, 90)) if rng.random() < 0.03 else edges for edges in outlines]
    counts = list(map(len, outlines))
    edges = np.concatenate(outlines)

    def draw(spread):
        return np.repeat(rng.normal(0, spread, len(counts)).astype(np.float32), counts)[:, None]

    x, y = edges[:, ::2], edges[:, 1::2]
    # Bending leaves long straight edges straight, so it is kept slight.
    x, y = x + draw(0.012) * np.sin(9 * x + draw(3)), y + draw(0.008) * np.sin(9 * y + draw(3))
    size = np.exp(draw(0.04))
    edges[:, ::2] = (x * np.exp(draw(0.08)) + y * draw(0.045)) * size
    edges[:, 1::2] = y * size + draw(0.006)
    return edges, np.cumsum([0, *counts])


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
