"""The openly licensed fonts and words that the Indic models are made from."""

import io
import random
import re
import subprocess
import tempfile
import unicodedata
from collections import Counter
from pathlib import Path

from fontTools.ttLib import TTFont

from pdfq.fonts.program import Program
from scripts.language_sources import Sources

DEBIAN_FONTS = """aksharyogini2 beng-extra deva-extra freefont-ttf gargi gubbi gujr-extra guru-extra kalapi
    lklug-sinhala lohit-beng-bengali lohit-deva lohit-deva-marathi lohit-deva-nepali lohit-gujr lohit-guru lohit-knda
    lohit-mlym lohit-taml lohit-taml-classical lohit-telu meera-inimai nakula navilu noto-core sahadeva samyak-deva
    samyak-gujr samyak-mlym samyak-taml sarai sil-annapurna smc-anjalioldlipi smc-chilanka smc-dyuthi smc-gayathri
    smc-keraleeyam smc-manjari smc-meera smc-rachana smc-raghumalayalamsans smc-suruma smc-uroob taml-tamu taml-tscu
    telu-extra teluguvijayam yrsa-rasa dejavu-core liberation2 lmodern wqy-microhei"""
FONTSOURCE = """abhaya-libre baloo-2 baloo-bhai-2 benne biryani catamaran farsan google-sans halant hind hind-madurai
    hind-mysuru hind-siliguri hind-vadodara inknut-antiqua kalam karma khand martel mukta poppins rajdhani tiro-bangla
    yantramanav"""
# Each script's languages, by BCP 47 tag and by the name of Tesseract's word list.
LANGUAGES = {
    "devanagari": {"hi": "hin", "mr": "mar", "ne": "nep"},
    "bengali": {"bn": "ben"},
    "gurmukhi": {"pa": "pan"},
    "gujarati": {"gu": "guj"},
    "tamil": {"ta": "tam"},
    "telugu": {"te": "tel"},
    "kannada": {"kn": "kan"},
    "malayalam": {"ml": "mal"},
    "sinhala": {"si": "sin"},
}
WRITE_SANSKRIT = ("devanagari", "telugu", "kannada")
MOST_WORDS = 330_000
"""From a script's word lists, which count equally, so that a long one does not drown the other languages."""
LATIN = re.compile(r"Liberation|DejaVu|Free(Sans|Serif)|lm(roman|sans)10-(regular|bold)\.|-latin-400-normal")
OTHER_SCRIPTS = re.compile(
    r"Noto(Sans|Serif|Naskh|Looped)(Arabic|Armenian|Ethiopic|Georgian|Hebrew|Khmer|Lao|Math|Myanmar|Oriya|Symbols2?"
    r"|Thai|Tibetan)-Regular|wqy|latinmodern-math|lmroman10-italic"
)
WEB_FACE = re.compile(r"-(300|400|700)-normal\.woff$")


def fetch(folder):
    """Download and unpack the packages. Nothing is installed."""
    word_lists = [f"tesseract-ocr-{name}" for names in LANGUAGES.values() for name in (*names.values(), "san")]
    wanted = {f"fonts-{name}": [f"fonts-{name}"] for name in DEBIAN_FONTS.split()}
    wanted["text"] = [*word_lists, "chromium-l10n", "unicode-cldr-core"]
    wanted["running"] = [f"libreoffice-l10n-{tag}" for tags in LANGUAGES.values() for tag in tags if tag != "pa"]
    for target, packages in wanted.items():
        if not (folder / target).exists():
            with tempfile.TemporaryDirectory() as downloads:
                subprocess.run(["apt-get", "download", *packages], cwd=downloads, check=True)
                for archive in Path(downloads).iterdir():
                    subprocess.run(["dpkg", "-x", archive, folder / target], check=True)
    for name in FONTSOURCE.split():
        if not (target := folder / f"fontsource-{name}").exists():
            target.mkdir()
            subprocess.run(["npm", "pack", "--silent", f"@fontsource/{name}"], cwd=target, check=True)
            subprocess.run(["tar", "xzf", next(target.glob("*.tgz"))], cwd=target, check=True)


def font_files(folder):
    paths = sorted(path for path in folder.glob("font*/**/*") if not path.is_symlink())
    return [path for path in paths if path.suffix in (".ttf", ".otf", ".ttc") or WEB_FACE.search(path.name)]


def fonts_of(script, folder):
    """The files that have a script. A web font has a file for each of its scripts."""
    paths = (path for path in font_files(folder) if path.suffix != ".woff" or script.name in path.name)
    return [path for path in paths if script.first + 0x1A in Program(path.read_bytes()).characters()]


def family_of(path):
    return re.sub(r"(?i)-?(bold|regular|medium|thin|light|semi|italic|oblique)|-\d00-normal", "", path.stem)


def font_data(path):
    """HarfBuzz does not read web fonts, so they are unpacked."""
    if path.suffix != ".woff":
        return path.read_bytes()
    font, unpacked = TTFont(path), io.BytesIO()
    font.flavor = None
    font.save(unpacked)
    return unpacked.getvalue()


def words_of(script, folder):
    """Each word, decomposed, with a weight: 1 for being in a word list, and more for being common in running text."""
    sources, weights = Sources(folder / "text"), Counter()
    block = (chr(code) for code in range(script.first, script.first + 0x80))
    letters = "".join(character for character in block if unicodedata.category(character)[0] in "LM")
    # Only Sinhala's joiners, and the one of an eyelash ra, change a shape in a way that a reader would spell.
    needless = re.compile("\u200c" if script.name == "sinhala" else "\u200c|(?<!र्)\u200d")

    def found(text):
        for old, chillu in zip("ണനരലളക", "ൺൻർൽൾൿ", strict=True):
            text = text.replace(f"{old}്\u200d", chillu)
        text = re.sub(f"ত্(\u200d|(?![{letters}]))", "ৎ", text)
        return re.findall(f"[{letters}][{letters}\u200d]*", needless.sub("", unicodedata.normalize("NFD", text)))

    share = MOST_WORDS // len(LANGUAGES[script.name])
    lists = {tag: _sample(found(sources.word_list(name)), share) for tag, name in LANGUAGES[script.name].items()}
    for tag, words in lists.items():
        weights.update(words * round(max(map(len, lists.values())) / len(words)))
        running = Counter(found(sources.sentences(tag) + "\n" + sources.names(tag)))
        weights.update({word: count.bit_length() for word, count in running.items()})
    if script.name in WRITE_SANSKRIT:
        # These scripts have their letters in the same places of their blocks as Devanagari.
        sanskrit = sources.word_list("san").translate({0x900 + i: script.first + i for i in range(0x80)})
        weights.update(_sample(found(sanskrit), len(weights) // 10))
    return weights


def unseen_texts(script, folder):
    """LibreOffice's messages in each language of a script. No model is counted from them."""
    for tag in LANGUAGES[script.name]:
        paths = sorted(folder.glob(f"running/**/resource/{tag}/LC_MESSAGES/*.mo"))
        yield re.sub("[~_\0]", " ", " ".join(path.read_bytes().decode("utf-8", "ignore") for path in paths))


def _sample(words, most):
    words = sorted(set(words))
    return random.Random(0).sample(words, min(most, len(words)))
