"""Sound and garbled texts for build_text_model.py: open translations, code and tables, and damage made up for them."""

import gettext
import re
import string
import subprocess
import sysconfig
import tempfile
import textwrap
import unicodedata
import zlib
from pathlib import Path
from pydoc_data.topics import topics

from pdfq import damage, language
from pdfq.damage.kinds import NothingToDamageError
from pdfq.language.assessment import VOWELS
from scripts.language_sources import NOT_PROSE, Sources, word_lists

# LibreOffice's messages are no part of the language model, and many are in languages that it lacks.
OFFICE = """af am ar as ast be bg bn br bs ca cs cy da de dz el en-gb eo es et eu fa fi fr ga gd gu gug he hi hr hu id
    is it ja ka kk km kmr kn ko lt lv mk ml mn mr ne nl nn nr nso oc om or pa-in pl pt ro ru rw si sk sr ss st sv szl ta
    te tg th tn tr ts ug uk uz ve vi xh zh-cn zh-tw zu"""
UNSPACED = re.compile("[\u0e00-\u109f\u1780-\u17ff\u3000-\u9fff]")
IDEOGRAPHS = re.compile("[\u3040-\u9fff]")
# Where scripts that have no model start: Ethiopic, Cherokee, Canadian syllabics, Yi, Vai, Tifinagh, Javanese, Adlam.
OTHER_SCRIPTS = (0x1200, 0x13A0, 0x1401, 0xA000, 0xA500, 0x2D30, 0xA984, 0x1E922)
TERMS = sorted(set(re.findall("[A-Za-z]{3,}", " ".join(topics.values()))))
MISREADINGS = dict(zip("eclIiosSBOtnuhgafrm", "ce1l1059803ttubq@t.n", strict=False)) | {"m": "rn", "d": "cl", "w": "vv"}


def fetch(root):
    with tempfile.TemporaryDirectory() as folder:
        packages = [f"libreoffice-l10n-{name}" for name in OFFICE.split()] + ["texlive-latex-base"]
        subprocess.run(["apt-get", "download", *packages], cwd=folder, check=True)
        for package in Path(folder).glob("*.deb"):
            subprocess.run(["dpkg", "-x", package, root], check=True)


def _office(folder):
    for path in sorted(folder.glob("LC_MESSAGES/*.mo")):
        with path.open("rb") as file:
            catalog = gettext.GNUTranslations(file)._catalog
        for source, message in catalog.items():
            if isinstance(source, str) and source and (not source.endswith(message) or folder.name == "en_GB"):
                yield re.sub(r"[~_]|[$%#]\(?\w+\)?[$%#]?", "", message)


def _phrases(lines, shortest):
    phrases = (" ".join(NOT_PROSE.sub(" ", line).split()) for line in lines)
    return sorted({phrase for phrase in phrases if len(phrase) >= shortest and not re.search(r"[|\\{}<>=]", phrase)})


def collections(root):
    """Each has a name, a weight, and phrases to string together."""
    sources = Sources(root)
    for folder in sorted(root.glob("usr/lib/libreoffice/program/resource/*")):
        yield folder.name, 40 if folder.name == "en_GB" else 4, _phrases(_office(folder), 24)
    for tag in sources.cldr_languages():
        names = sources.names(tag).replace(" | ", "\n").split("\n")
        yield tag, 0.5 if tag in word_lists() else 1.5, _phrases(names, 4)
    for tag in sorted({path.name for path in root.glob("usr/lib/python3/dist-packages/django/conf/locale/*")}):
        yield tag, 1.5, _phrases(sources.sentences(tag).split("\n"), 20)
    # Words at random are less likely than those of messages, as the words of prose on any other subject are.
    for tag, (script, name) in word_lists().items():
        if name and (script != "Latn" or tag == "en"):
            yield tag, 6 if script == "Hani" else 1, _phrases(sources.word_list(name).split(), 2)
    licences = " ".join(path.read_text() for path in sorted(Path("/usr/share/common-licenses").iterdir()))
    yield "en", 60, re.split(r"(?<=[.:]) ", " ".join((" ".join(topics.values()) + licences).split()))


def prose(phrases, length, rng):
    """As it may be set: run on or in lines, with figures, formulas and names in Latin letters, or in capitals."""
    parts, joint = [], rng.choice([" ", " ", ". ", ", ", "\n", "\n\n"])
    aside, chance = rng.choice([_formula, _formula, _identifier, _term]), rng.choice([0, 0, 0, 0.2, 0.6, 1])
    while sum(map(len, parts)) < 2 * length:
        parts.append(rng.choice(phrases))
        if rng.random() < 0.05:
            parts.append(_figure(rng))
        if rng.random() < chance:
            parts.append(aside(rng))
    if IDEOGRAPHS.search("".join(parts)) and rng.random() < 0.8:
        parts, joint = [part + rng.choice(["", "", "", "", "，", "。", "、"]) for part in parts], ""
    text = joint.join(parts)
    text = text[rng.randrange(length) :][:length]
    if rng.random() < 0.3:
        text = "\n".join(textwrap.wrap(text, rng.randint(25, 110)))
    style = rng.random()
    return text.upper() if style < 0.04 else text.lower() if style < 0.4 else text


def respelt(text, rng):
    """In the spelling of a language that no source has: other vowels and consonants, with accents or apostrophes."""
    changes = {}
    for letters in ("aeiou", "bcdfghjklmnprstvwz"):
        changes |= {letter: rng.choice(letters) for letter in rng.sample(letters, len(letters) // 2)}
    for letter in rng.sample("aeiouknst", 3):
        mark = rng.choice(["\u0301", "\u0300", "\u0303", "\u0308", "\u0331", "'", "ʼ", letter, "h", "j"])
        changes[letter] = unicodedata.normalize("NFC", changes.get(letter, letter) + mark)
    return "".join(changes.get(c, c) if c not in VOWELS or rng.random() < 0.6 else c for c in text)


def in_another_script(text, rng):
    """With a letter or a syllable to each character, and perhaps with no spaces."""
    first, unit = rng.choice(OTHER_SCRIPTS), rng.choice(["[^\\W\\d]", "[^\\W\\d][aeiou]?"])
    size = 300 if first in (0x1401, 0xA000, 0xA500) else 32
    written = re.sub(unit, lambda letters: chr(first + zlib.crc32(letters[0].encode()) % size), text.lower())
    return written.replace(" ", "") if rng.random() < 0.3 else written


def _figure(rng):
    number = rng.lognormvariate(4, 3)
    forms = [
        "{:,.0f}",
        "{:.2f}",
        "${:,.2f}",
        "{:.1f}%",
        "({:.0f})",
        "{:.0f}",
        "[{:.0f}]",
        "§ {:.0f}",
        "{:.0f} kg",
        "{:.3g}",
    ]
    return rng.choice(forms).format(number)


def _formula(rng, depth=2):
    """As extractors give it: with exponents run in, raised or marked."""
    if not depth or rng.random() < 0.2:
        letter = rng.choice(rng.choice(["xyzwabnmpfgQNRSPA", "xyzwabnmpfgQNRSPA", "αβγδεθλμσπΣΩℓ", "𝑥𝑦𝑛𝑓𝐴", "0112"]))
        return letter + rng.choice(
            ["", "", "", "i", "j", "ij", "N", "²", "⁻¹", "^T", "_k", "′", "'", "∗", "\u0303", "1"]
        )
    forms = ["{} = {}", "{} + {}", "{} − {}", "{}({})", "{}{}", "({}, {})", "∑ {} {}", "{} ∈ {}", "{} ≤ {}", "[{}]{}"]
    forms += ["{}/{}", "log {} {}", "‖{}‖ {}", "∂{} ∂{}", "{}\n{}", "{{{}}} → {}", "{}={}", "exp({}{})", "∇{} · {}"]
    return rng.choice(forms).format(_formula(rng, depth - 1), _formula(rng, depth - 1))


def _identifier(rng):
    """A signal, a register, a part or its value."""

    def capitals():
        return rng.choice([_term(rng).upper()[:5], "".join(rng.choices(string.ascii_uppercase, k=rng.randint(1, 4)))])

    number, unit = (
        rng.randint(0, rng.choice([9, 99, 9999])),
        rng.choice(["V", "uF", "mA", "kHz", "ms", "°C", "mm", "%"]),
    )
    forms = [f"{capitals()}{number}", f"{capitals()}_{capitals()}{number % 10}_{capitals()}", f"0x{number:02X}"]
    return rng.choice([*forms, f"{number}{unit}", f"{number / 10} {unit}", capitals(), f"{capitals()}-{number}"])


def _term(rng):
    return rng.choice(TERMS)


def not_prose(phrases, code, length, rng):
    """Source code, a table, a list of contents, addresses or a sequence: none of it is garbled."""

    def label():
        return " ".join(rng.choice(phrases).split()[: rng.randint(1, 4)])

    def word():
        return rng.choice(rng.choice(phrases).split()).strip(".,").lower()

    columns, bar = rng.randint(1, 8), rng.choice([" ", "  ", " | ", "\t", ","])
    leader, year = (bar[0].strip(",") + ".") * rng.randint(5, 120), rng.randint(1950, 2025)
    lines = [
        lambda: rng.choice([" ", "\n", "  "]).join(rng.choice([_identifier, _figure])(rng) for _ in range(columns)),
        lambda: f"{_identifier(rng)} {label()}{bar}{_identifier(rng)}",
        lambda: _formula(rng, 3),
        lambda: bar.join([label(), *(_figure(rng) for _ in range(columns))]),
        lambda: bar.join(_figure(rng) for _ in range(columns)),
        lambda: f"{rng.randint(1, 9)}.{rng.randint(1, 9)} {label()} {leader} {rng.randint(1, 300)}",
        lambda: f"{label()} https://www.{word()}.org/{word()}/{rng.randint(1, 9999)} {word()}@{word()}.com",
        lambda: f"{word().title()}, {rng.choice('ABDJKM')}. ({year}). {rng.choice(phrases)} {year % 97}(2), 14-31.",
        lambda: f"{label()} " + "".join(rng.choices(rng.choice(["ACGT", "0123456789abcdef"]), k=40)),
    ]
    if rng.random() < 0.4:
        return (source := rng.choice(code))[rng.randrange(len(source)) :][:length]
    line = rng.choice(lines)
    return "\n".join(line() for _ in range(length // 8 + 1))[:length]


def source_code(root):
    paths = sorted(Path(sysconfig.get_path("stdlib")).glob("*.py"))
    paths += sorted(root.glob("usr/share/texlive/texmf-dist/tex/latex/*/*.[sc][tl][ys]"))[::4]
    return [text for path in paths if len(text := path.read_text("utf-8", "ignore")) > 5000]


def _each(text, chance, change, rng):
    return "".join(change(c) if rng.random() < chance else c for c in text)


def _random_letters(text, rng):
    letters = [c for c in text if c.isalpha()]
    pool = letters if rng.random() < 0.3 else sorted(set(letters))
    return _each(text, 1, lambda c: rng.choice(pool) if c.isalpha() else c, rng)


def _misread(text, rng):
    def change(c):
        if c.isspace():
            return rng.choice(["", " ", " ", " . "])
        return (
            MISREADINGS[c] if c in MISREADINGS and rng.random() < 0.7 else rng.choice([*"'.,;:~^|!1li ", "", c + " "])
        )

    return _each(text, rng.uniform(0.1, 0.4), change, rng)


def _letters_shifted(text, rng):
    distance = rng.choice([-3, -2, -1, 1, 2, 3, 5, 7, 13])
    return _each(text, 1, lambda c: chr(ord(c) + distance) if c.isalpha() and (c.isascii() or c > "\u0370") else c, rng)


def _both_cases_permuted(text, rng):
    letters = sorted({c for c in text.lower() if c.isalpha() and len(c.upper()) == 1})
    key = dict(zip(letters, rng.sample(letters, len(letters)), strict=True))
    return text.translate(str.maketrans({a.upper(): b.upper() for a, b in key.items()} | key))


DAMAGE = {
    "random letters": _random_letters,
    "lost spaces": lambda text, rng: _each(text, rng.uniform(0.85, 1.3), lambda c: c.strip(" "), rng),
    "spaced out": lambda text, rng: _each(text, rng.uniform(0.5, 1.5), lambda c: c + " ", rng),
    "doubled": lambda text, rng: _each(text, rng.uniform(0.7, 2), lambda c: c + c.strip(), rng),
    "reversed": lambda text, rng: "\n".join(line[::-1] for line in text.split("\n")),
    "misread": _misread,
    "letters shifted": _letters_shifted,
    "permuted": _both_cases_permuted,
    "glyph numbers": lambda text, rng: "".join(chr(ord(c) - 29) if " " <= c <= "~" else c for c in text),
    "utf-8 misread": lambda text, rng: text.encode().decode(rng.choice(["cp1252", "latin-1", "mac_roman"]), "replace"),
    "as drawn": lambda text, rng: re.sub("(.)([िিেਿિெேைെേ])", r"\2\1", text),
    "marks torn off": lambda text, rng: _each(text, 0.4, lambda c: " " * (unicodedata.category(c)[0] == "M") + c, rng),
}
FONT_DAMAGE = (
    "shift",
    "permutation",
    "missing-map",
    "private-use",
    "c1",
    "replacement",
    "ideographs",
    "dollar",
    "code-page",
)
REORDERING = ("random letters", "reversed", "permuted", "permutation", "letters shifted", "shift", "lost spaces")
KINDS = (*DAMAGE, *FONT_DAMAGE, "permuted", "permuted")


def garbled(text, kind, rng):
    """None if the damage leaves the text much as it was. Now and then it spoils only a part."""
    start = rng.randrange(len(text) // 2) if len(text) > 300 and rng.random() < 0.2 else 0
    part = text[start : start + len(text) // 2] if start else text
    # The language model knows nothing of the order of ideographs, or of the letters of a script that it lacks.
    is_unseen = kind in REORDERING and language.identify(part).script in ("Hani", "Zzzz")
    if is_unseen or (kind == "lost spaces" and UNSPACED.search(part)):
        return None
    try:
        spoilt = DAMAGE[kind](part, rng) if kind in DAMAGE else damage.text(part, kind, rng.getrandbits(32))
    except (NothingToDamageError, IndexError, ValueError):
        return None
    words = set(spoilt.split())
    if sum(len(word) for word in part.split() if word not in words) < 0.25 * len(part):
        return None
    return text[:start] + spoilt + text[start + len(part) :]
