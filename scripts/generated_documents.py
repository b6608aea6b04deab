"""Documents whose fonts lie as real ones do, and the truth about each glyph.

They are made as extraction would give them, without a PDF in between, which makes ten thousand in a few minutes.
"""

import re
import string
import unicodedata
from collections import Counter, defaultdict
from functools import cache, cached_property

import freetype
import numpy as np
from fontTools.agl import UV2AGL

from pdfq.damage.kinds import false_claims
from pdfq.fonts import Drawing, open_program
from pdfq.model import GLYPH, PageContent, to_codepoints
from pdfq.repair.audit import alphabet, code_layouts
from pdfq.repair.audit.alphabet import SMALL_CAPITALS, UNDECODABLE
from scripts import generated_text as texts
from scripts import glyph_fonts
from scripts.glyph_samples import as_bitmap

ORNAMENT = alphabet.SYMBOL
SIZE, SPACE = 10.0, 0.3
WHOLE_FONT_LIES = ("shift", "permutation", "private-use", "c1", "replacement", "replacement", "ideographs")
PARTIAL_LIES = ("swap", "digits", "dollar", "ligature", "accents", "code-page")
LAYOUTS = {
    "greek": (code_layouts.SYMBOL, code_layouts.TEX_MATHS_ITALIC),
    "variable": (code_layouts.TEX_MATHS_ITALIC,),
    "sign": (code_layouts.SYMBOL, code_layouts.TEX_SYMBOLS, code_layouts.TEX_SYMBOLS),
    "script": (code_layouts.TEX_SYMBOLS,),
    "large": (code_layouts.TEX_EXTENSION,),
    "text": (code_layouts.TEX_TEXT, code_layouts.TEX_CORK, code_layouts.WESTERN),
    "picture": (code_layouts.WINGDINGS,),
}
LIGATURES = {"ffi": "ﬃ", "fi": "ﬁ", "fl": "ﬂ", "ff": "ﬀ"}
ARABIC_FORMS = {
    (unicodedata.normalize("NFKC", form), unicodedata.decomposition(form).partition(" ")[0]): form
    for form in map(chr, (*range(0xFB56, 0xFD3C), *range(0xFD50, 0xFDC8), *range(0xFE80, 0xFEFD)))
}
"""By the letters, and by how they join."""
JOINING = {(False, False): "<isolated>", (False, True): "<initial>", (True, True): "<medial>", (True, False): "<final>"}
ODD_SCRIPTS = (0x531, 0x5D0, 0x905, 0xE01, 0x10D0, 0x1200, 0x13A0, 0x1401, 0x100, 0x180, 0x391, 0x410)


class Typeface:
    """A font file. With `first`, its letters are those of one of Unicode's mathematical alphabets."""

    def __init__(self, path, first=None):
        self.path, self.program = path, open_program(path.read_bytes())
        self._metrics = freetype.Face(str(path))
        self.glyphs = defaultdict(list)
        if glyph_fonts.ORNAMENTS.search(path.as_posix()):
            self.glyphs |= {chr(0xF0000 + glyph): [glyph] for glyph in range(1, self.program.face.glyph_count)}
            return
        for character, glyph in glyph_fonts.characters_of(path, self.program):
            self.glyphs[character].append(glyph)
        for character, glyph in glyph_fonts.named_variants(self.program.face):
            self.glyphs[character].append(glyph)
        for i, letter in enumerate(string.ascii_uppercase + string.ascii_lowercase if first else ""):
            self.glyphs[letter] = self.glyphs.pop(chr(first + i), [])
        self.glyphs = {character: glyphs for character, glyphs in self.glyphs.items() if glyphs}

    @cache  # noqa: B019 (typefaces last as long as the script)
    def drawn(self, glyph):
        """Edges and width."""
        width = self._metrics.get_advance(glyph, freetype.FT_LOAD_NO_SCALE) / self._metrics.units_per_EM
        return glyph_fonts.load(self.program.face, [glyph])[0], width


class GeneratedFont:
    """As much of a `PdfFont` as the audit asks for. Its lists are by code."""

    embedded, flags, subtype = True, 4, "Type1"

    def __init__(self, role, typeface):
        self.role, self.typeface, self.name = role, typeface, ""
        self.counts = Counter()
        self.is_decorative = False
        self.shown = {}
        """What is drawn for a character, where that is another."""
        self.codes, self.truths, self.claims, self.names, self.origins, self.drawings = {}, {}, {}, {}, {}, {}

    def has(self, character):
        return character == " " or self.shown.get(character, character) in self.typeface.glyphs

    def open_program(self):
        return None

    def draw(self, code):
        return Drawing([], False, [], [], self.drawings[code][0])

    def width(self, code):
        return self.drawings[code][1]

    @property
    def glyph_names(self):
        return self.names

    def describe(self, code):
        return self.claims[code], self.origins[code] == "default", self.width(code)

    @cached_property
    def to_unicode(self):
        return {code: claim for code, claim in self.claims.items() if self.origins[code] == "map"}


def is_ornament(character):
    return character >= "\U000f0000" or glyph_fonts.label_of(character) == ORNAMENT


def name_of(text):
    return "_".join(UV2AGL.get(ord(c), f"uni{ord(c):04X}" if c < "\U00010000" else f"u{ord(c):X}") for c in text)


def draw_glyphs(font, rng, as_bitmaps):
    """Sign fonts vary in size and height. A bitmap's size and baseline are only estimates."""
    loose = font.role not in ("text", "variable") or rng.random() < 0.1
    scale, rise = np.exp(rng.gauss(0, 0.08 * loose)), rng.gauss(0, 0.02 * loose)
    pixels, threshold = rng.choice([0] * 20 * (not as_bitmaps) + [34, 42, 67, 83, 100]), rng.uniform(0.25, 0.5)
    for character, code in font.codes.items():
        if character == " ":
            font.drawings[code] = np.empty((0, 4), np.float32), SPACE
            continue
        glyphs = font.typeface.glyphs[font.shown.get(character, character)]
        edges, width = font.typeface.drawn(
            rng.choice(glyphs) if font.role == "large" or rng.random() < 0.3 else glyphs[0]
        )
        if pixels and len(edges):
            edges = as_bitmap(edges, pixels, threshold) + np.float32([0, rng.gauss(0, 0.01)] * 2)
            width *= rng.gauss(1, 0.05) if pixels == 100 else 1
        font.drawings[code] = edges * np.float32(scale) + np.float32([0, rise, 0, rise]), width * scale


def assign_codes(font, rng, is_pool):
    """By a well-known layout, in order of first use, or anyhow."""
    layout = (
        rng.choice(LAYOUTS[font.role]) if rng.random() < (0.4 if font.role == "text" else 0.55) and not is_pool else {}
    )
    usual = {text: code for code, text in layout.items()}
    usual[" "] = 32
    font.codes = {c: usual[c] for c in font.counts if c in usual and (layout or c == " ")}
    spare = list(range(1, 2000)) if font.role == "text" and rng.random() < 0.6 else list(range(33, 127))
    if spare[0] > 1:
        rng.shuffle(spare)
        spare = rng.choice([[], [], rng.sample(range(48, 58), 10), rng.sample(range(161, 256), 5)]) + spare
    if is_pool:
        spare = rng.sample(range(256), 256)
    taken = set(font.codes.values())
    free = (code for code in dict.fromkeys([*spare, *range(128, 3000)]) if code not in taken)
    font.codes |= {character: next(free) for character in font.counts if character not in font.codes}
    if font.role == "text" and not (layout or is_pool) and rng.random() < 0.5:
        font.subtype = "CIDFontType2"


def by_default_encoding(code):
    return code_layouts.WESTERN.get(code, " " if code == 32 else UNDECODABLE)


def stray_claim(character, rng):
    """One wrong entry of a map."""
    if alphabet.is_ideograph(character) and rng.random() < 0.8:
        return chr(rng.randrange(0x4E00, 0x9FA6) if character < "\uac00" else rng.randrange(0xAC00, 0xD7A4))
    near = chr(max(ord(character) + rng.choice([-2, -1, 1, 2]), 0x21))
    plain, western = rng.choice(alphabet.ASCII), chr(rng.randrange(0xA1, 0x100))
    return rng.choice(
        [near, plain, plain, western, UNDECODABLE, UNDECODABLE, "\ue001", "xy", " ", chr(rng.choice(ODD_SCRIPTS))]
    )


def lies_throughout(font, rng):
    if rng.random() < 0.6:
        lies = false_claims(rng.choice(WHOLE_FONT_LIES), font.counts, rng)
        return lies | {" ": rng.choice([" ", " ", UNDECODABLE, "\x03", "!"])}, "map"
    return lies_of_pool(font, rng)[0], rng.choice(["default", "default", "name", "map"])


def lies_of_text_font(font, rng):
    """False claims by character, and where they come from."""
    counts, pick = font.counts, rng.random()
    visible = [character for character in counts if character != " "]
    if pick < 0.55 or not visible:
        return {}, rng.choice(["map", "map", "name", "name", "default"])
    if pick < 0.72:
        return lies_throughout(font, rng)
    if pick < 0.73:
        first = rng.choice(ODD_SCRIPTS)
        return {character: chr(first + i) for i, character in enumerate(visible)}, "map"
    if pick < 0.87:
        return false_claims(rng.choice(PARTIAL_LIES), counts, rng), "map"
    # Signs and letters beyond ASCII are lost more often than the rest.
    weights = [1 if character.isascii() else 12 for character in visible]
    victims = rng.choices(visible, weights, k=rng.choice([1, 1, 1, 2, 4]))
    return {character: stray_claim(character, rng) for character in victims}, rng.choice(["map", "map", "name"])


def lies_of_sign_font(font, rng):
    pick = rng.random()
    if pick < {"variable": 0.7, "script": 0.7, "picture": 0}.get(font.role, 0.4):
        return {}, rng.choice(["map", "name"])
    if pick > 0.96:
        return {c: rng.choice(alphabet.MATHS + alphabet.PUNCTUATION + alphabet.ACCENTS) for c in font.codes}, "map"
    if pick > 0.85:
        area = rng.choice([0, 0xF000])
        return {c: chr(area + code) if area else UNDECODABLE for c, code in font.codes.items()}, "map"
    lies = {c: by_default_encoding(code) for c, code in font.codes.items()}
    if rng.random() < 0.15:
        # Some entries of the map were made by someone who looked.
        lies = {c: claim for c, claim in lies.items() if rng.random() < 0.5 or font.role == "picture"}
    return lies, rng.choice(["name", "name", "map", "default"])


def honest_claim(character, font, rng):
    """Fonts often claim a plainer character than they draw, or a fancier."""
    if font.role in ("variable", "greek") and character.isalpha() and rng.random() < 0.05:
        return {"μ": "µ", "Δ": "∆", "α": "𝛼", "β": "𝛽"}.get(character) or (
            chr(0x1D44E + ord(character) - 97) if "i" <= character <= "z" else character
        )
    plainer = {
        "−": "-–",
        "–": "-",
        "’": "'",
        "′": "'",
        "“": '"',
        "”": '"',
        "∗": "*",
        "∼": "~",
        "ϕ": "φ",
        "ϵ": "ε",
        "∑": "Σ",
    }
    plainer |= {character: [alphabet.plain(character)] * 4} if "\ufb00" <= character < "\uff00" else {}
    plainer |= {letter: [plain] * 3 for plain, letter in alphabet.BLACKBOARD.items()}
    return rng.choice([character, character, *plainer.get(character, ())])


def no_lies(font, rng):
    return {}, rng.choice(["map", "name"])


def lies_of_pool(font, rng):
    return {character: by_default_encoding(code) for character, code in font.codes.items()}, "default"


def make_claims(font, rng, lie):
    lies, origin = lie(font, rng)
    table = rng.choice(["none", "none", "true" if origin == "map" and font.role == "text" else "none", "claims"])
    for character, code in font.codes.items():
        truth = ORNAMENT if is_ornament(character) else character
        # Where capitals are drawn for lower case, nothing but a true claim could say so.
        truth = character.upper() if font.shown.get(character) == character.upper() else truth
        claim = font.claims[code] = lies.get(character) or honest_claim(character, font, rng)
        font.truths[code] = truth if character in lies and claim != character else claim
        font.origins[code] = "name" if claim == UNDECODABLE or (origin == "default" and claim > "\xff") else origin
        named = claim if origin == "name" or table == "claims" else character if table == "true" else ""
        named = "" if origin == "default" else named
        if named and not alphabet.is_junk(named):
            font.names[code] = name_of(named)


def prose(words, rng, font, right_to_left):
    """Some words that the font can draw."""
    count = int(np.exp(rng.uniform(0, np.log(220))))
    start = rng.randrange(len(words))
    chosen = [texts.oddity(rng) if rng.random() < 0.1 else words[(start + i) % len(words)] for i in range(count)]
    if rng.random() < 0.06:
        chosen = [texts.number(rng) for _ in chosen]
    text, style = " ".join(chosen)[:1200], rng.random()
    if style < 0.06:
        text = text.upper()
    elif style < 0.09:
        font.shown = {letter: letter.upper() for letter in set(text) if len(letter.upper()) == 1}
    elif style < 0.14 and font.has("ᴀ"):
        font.shown = {capital.lower(): small for capital, small in SMALL_CAPITALS.items()}
    elif style < 0.6:
        text = re.sub(
            "|".join(LIGATURES), lambda match: LIGATURES[match[0]] if font.has(LIGATURES[match[0]]) else match[0], text
        )
    if rng.random() < 0.5:
        text = re.sub(r"(?<=\w)'", "’", text)
    words = text.split()
    if right_to_left:
        kept = rng.choice([0, 0.3, 0.9])
        ligatures = {one for one in alphabet.ARABIC_LIGATURES if rng.random() < kept or one.startswith("لا")}
        ligatures |= {letters for letters, _ in rng.sample(sorted(ARABIC_FORMS), 12) if rng.random() < kept}
        words = [word if word.isascii() else joined_up(word, ligatures, font)[::-1] for word in words]
    return [word for word in words if all(map(font.has, word))]


def joined_up(word, ligatures, font):
    """An Arabic word in the forms that its letters take beside each other."""
    forms, start = "", 0
    while start < len(word):
        for end in range(min(start + 3, len(word)), start, -1):
            letters = word[start:end]
            form = ARABIC_FORMS.get((letters, JOINING[is_joined(word, start), is_joined(word, end)]), "")
            if font.has(form) and (len(letters) == 1 or letters in ligatures):
                break
        else:
            form = letters
        forms, start = forms + form, end
    return forms


def is_joined(word, place):
    """Whether the letter at a place is joined to the one before."""
    if not 0 < place < len(word):
        return False
    return (word[place - 1], "<initial>") in ARABIC_FORMS and (word[place], "<final>") in ARABIC_FORMS


def set_page(fonts, words, draws_spaces):
    """`words` are lists of a font and a character."""
    rows, claims, x, length = [], [], 0.0, 0
    for word in words:
        for font, character in word + [(fonts[0], " ")] * draws_spaces:
            code = font.codes[character]
            rows.append((x, font.width(code) * SIZE, fonts.index(font), code, length, len(font.claims[code])))
            claims.append(font.claims[code])
            x, length = x + rows[-1][1], length + len(claims[-1])
        x += SPACE * SIZE * (not draws_spaces)
    glyphs = np.zeros(len(rows), GLYPH)
    for name, column in zip(
        ("x", "advance", "font", "code", "text_start", "text_length"), zip(*rows, strict=True), strict=True
    ):
        glyphs[name] = column
    glyphs["size"] = SIZE
    return PageContent(1, x, 100, [], text=to_codepoints("".join(claims)), glyphs=glyphs)


def add_formulae(words, body, typefaces, rng, is_crowded):
    """Publishers keep signs in fonts of a few glyphs each. TeX keeps them by kind."""
    by_role, is_tex, scattered = defaultdict(list), rng.random() < 0.4, rng.choice([1, 1, 3])
    for _ in range(int(np.exp(rng.uniform(0, np.log(50))))):
        word = []
        place = rng.randrange(len(words))
        host = "".join(character for font, character in words[place] if font is body)
        patterns = texts.CROWDED_PATTERNS if is_crowded else texts.PATTERNS
        for role, character in [*texts.formula(rng, host, patterns), ("text", " ")]:
            if character == " ":
                words.insert(place := place + 1, word)
                word = []
                continue
            role = "variable" if is_tex and role == "greek" else role
            is_plain = role == "text" or (character in "()[],.;/+=" and rng.random() < 0.7)
            # A pool's faces mix letters and signs.
            is_plain |= is_crowded and body.has(character) and rng.random() < 0.3
            able = [font for font in ([body] if is_plain else by_role[role]) if font.has(character)]
            known = (
                [font for font in able if any(f is font and c == character for w in words for f, c in w)]
                if len(able) > 1
                else []
            )
            if not is_plain and not known and (not able or (len(by_role[role]) < scattered and rng.random() < 0.5)):
                faces = [face for face in typefaces[role] if character in face.glyphs]
                able = [GeneratedFont(role, rng.choice(faces))] if faces else []
                by_role[role] += able
            word += [((known or able)[-1], character)] if able else []


class Rules:
    """A typeface of strokes: pieces of a drawing or, with `characters`, a barcode for each of those."""

    path = "line10"

    def __init__(self, rng, characters=None):
        self._drawn = [self._barcode(rng) for _ in characters] if characters else [self._piece(rng) for _ in range(4)]
        self.glyphs = {c: [i] for i, c in enumerate(characters or map(chr, range(0xF0000, 0xF0004)))}
        self.drawn = self._drawn.__getitem__

    @staticmethod
    def _bar(x, y, width, height):
        corners = [(x, y), (x + width, y), (x + width, y + height), (x, y + height)]
        return np.float32([(*corners[i - 1], *corners[i]) for i in range(4)])

    @staticmethod
    def _stroke(x, y, thickness):
        """Along these points."""
        points = np.stack([x, y], axis=1)
        ahead = np.gradient(points, axis=0)
        aside = ahead[:, ::-1] * (thickness / 2, -thickness / 2) / np.hypot(*ahead.T)[:, None]
        around = np.concatenate([points + aside, (points - aside)[::-1]])
        return np.float32(np.concatenate([np.roll(around, 1, axis=0), around], axis=1))

    def _piece(self, rng):
        kind, size, turn = rng.random(), rng.uniform(0.2, 1.5), rng.uniform(0, 2 * np.pi)
        if kind < 0.25:
            angles = round(turn / np.pi * 2) * np.pi / 2 + np.linspace(0, rng.choice([1, 1, 2]) * np.pi / 2, 12)
            return self._stroke(size * np.cos(angles), size * np.sin(angles), 0.04), size
        if kind < 0.5:
            steps = np.array([0, min(size, 1)])
            return self._stroke(steps * abs(np.cos(turn)), steps * np.sin(turn), 0.04), size
        width = rng.uniform(0.05, 0.3)
        return self._bar(0, rng.choice([-0.04, 0, 0, 0.8]), width, rng.uniform(0.03, 0.06)), width

    def _barcode(self, rng):
        height = rng.choice([0.8, 1, 1, 2.5])
        return np.concatenate([self._bar(i / 7, 0, rng.choice([0.03, 0.09]), height) for i in range(5)]), 0.72


def add_other_faces(words, faces, rng):
    """Headings and emphasis, whose fonts have few glyphs."""
    for _ in range(rng.choice([1, 1, 2, 4])):
        font, start = GeneratedFont("text", rng.choice(faces)), rng.randrange(len(words))
        for word in words[start : start + rng.choice([1, 1, 2, 3, 8])]:
            if all(font.has(character) and not owner.shown for owner, character in word):
                word[:] = [(font, character) for _, character in word]


def spill_over(words, rng):
    """A pool that is full goes on in another font, so the rarer glyphs of a face are in a font of their own."""
    owners, spills = {}, {}
    for word in words:
        for i, (font, character) in enumerate(word):
            if font not in spills:
                spills[font] = GeneratedFont(font.role, font.typeface)
                spills[font].shown = font.shown
            word[i] = owners.setdefault(word[i], spills[font] if rng.random() < 0.15 else font), character


def add_pictures(words, typefaces, rng):
    font = GeneratedFont("picture", Rules(rng) if rng.random() < 0.2 else rng.choice(typefaces["picture"]))
    draws_lines = bool(re.search("(line|circle)w?10", str(font.typeface.path)))
    font.name = "Dingbats" * (rng.random() < 0.6 and not isinstance(font.typeface, Rules))
    characters = [c for c in font.typeface.glyphs if c in alphabet.PICTOGRAPHS + "•" or is_ornament(c)]
    for character in rng.choices(characters, k=rng.choice([1, 1, 1, 2, 3, 8])):
        words.insert(
            rng.randrange(len(words)),
            [(font, character)] * rng.choice([1, 3, 5, 9] if draws_lines else [1, 1, 1, 1, 3]),
        )


def document(typefaces, words_by_language, rng, is_crowded=False):
    """Some fonts and a page, or None if the text and typeface that were drawn do not suit each other.

    A crowded one is an English paper whose formulae have no spaces.
    """
    language = rng.choice(["en"] * 30 + [*words_by_language, *texts.EAST_ASIAN, *texts.RIGHT_TO_LEFT, "ar", "ru", "el"])
    language = "en" if is_crowded else language
    if not typefaces[language]:
        return None
    is_decorative = language == "en" and not is_crowded and rng.random() < 0.2
    body = GeneratedFont("text", rng.choice(typefaces["decorative" if is_decorative else language]))
    body.is_decorative = is_decorative
    if is_decorative and rng.random() < 0.05:
        body.typeface = Rules(rng, string.ascii_uppercase + string.digits + "*-.")
    words = prose(words_by_language[language], rng, body, language in texts.RIGHT_TO_LEFT)
    words = [[(body, character) for character in word] for word in words]
    if not words:
        return None
    if not is_decorative and rng.random() < 0.4:
        add_other_faces(words, typefaces[language], rng)
    has_formulae = not is_decorative and rng.random() < (0.8 if language == "en" else 0.1)
    if has_formulae:
        add_formulae(words, body, typefaces, rng, is_crowded)
    if rng.random() < 0.15:
        add_pictures(words, typefaces, rng)
    is_pool = language == "en" and not is_decorative and rng.random() < (0.5 if is_crowded else 0.2)
    if is_pool:
        spill_over(words, rng)
    draws_spaces = rng.random() < 0.5 and not is_pool
    fonts = list(dict.fromkeys([body, *(font for word in words for font, _ in word)]))
    for font, character in [*(pair for word in words for pair in word), *[(body, " ")] * draws_spaces]:
        font.counts[character] += 1
    is_sound = rng.random() < (0.7 if language in texts.WITHOUT_CLASSES else 0.15)
    fonts = [font for font in fonts if font.counts]
    for font in fonts:
        assign_codes(font, rng, is_pool)
        draw_glyphs(font, rng, as_bitmaps=is_pool)
        spared = font.role == "text" and rng.random() < (0.7 if is_decorative else 0.6 * has_formulae)
        lie = lies_of_text_font if font.role == "text" else lies_of_sign_font
        if font is body and (is_decorative or language in texts.RIGHT_TO_LEFT) and rng.random() < 0.4:
            # These are the hardest to read, and too few to learn from if they lie as seldom as the rest.
            lie = lies_throughout
        honest = (is_sound or spared) and font.role != "picture"
        make_claims(font, rng, lies_of_pool if is_pool else no_lies if honest else lie)
    if rng.random() < 0.015 and not is_pool:
        # The font of an OCR layer draws nothing.
        make_claims(body, rng, no_lies)
        body.drawings = {code: (edges[:0], width) for code, (edges, width) in body.drawings.items()}
    return fonts, set_page(fonts, words, draws_spaces)
