"""The openly licensed text that the language model is counted from, out of Debian's packages."""

import re
import struct
import subprocess
import tempfile
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import pairwise
from pathlib import Path
from xml.etree import ElementTree

# For each script, each language's BCP 47 tag with the name of Tesseract's word list, where there is one.
LANGUAGES = {
    "Latn": """en:eng de:deu fr:fra es:spa it:ita pt:por nl:nld pl:pol cs:ces sk:slk sl:slv hr:hrv hu:hun ro:ron
        sv:swe da:dan no:nor fi:fin et:est lt:lit lv:lav tr:tur id:ind vi:vie ca:cat af:afr az:aze cy:cym eu:eus
        fil:fil ga:gle gd:gla gl:glg is:isl la:lat ms:msa mt:mlt sq:sqi sw:swa uz:uzb br:bre eo:epo ht:hat ku:kmr
        mi:mri qu:que yo:yor so: ha: zu: tk:""",
    "Cyrl": "ru:rus uk:ukr bg:bul sr:srp be:bel mk:mkd kk:kaz ky:kir mn:mon tg:tgk tt:tat",
    "Grek": "el:ell grc:grc",
    "Arab": "ar:ara fa:fas ur:urd ps:pus ug:uig sd:snd",
    "Hebr": "he:heb yi:yid",
    "Hani": "zh-Hans:chi_sim zh-Hant:chi_tra ja:jpn ko:kor",
    "Deva": "hi:hin mr:mar ne:nep sa:san",
    "Beng": "bn:ben as:asm",
    "Taml": "ta:tam",
    "Telu": "te:tel",
    "Knda": "kn:kan",
    "Thai": "th:tha",
    "Guru": "pa:pan",
    "Gujr": "gu:guj",
    "Orya": "or:ori",
    "Mlym": "ml:mal",
    "Sinh": "si:sin",
    "Laoo": "lo:lao",
    "Khmr": "km:khm",
    "Armn": "hy:hye",
    "Geor": "ka:kat",
}
_CHROMIUM_NAMES = {"en": "en-GB", "pt": "pt-BR", "no": "nb", "zh-Hans": "zh-CN", "zh-Hant": "zh-TW"}
_CLDR_NAMES = {"zh-Hans": "zh", "zh-Hant": "zh_Hant"}
_DJANGO_NAMES = {"no": "nb", "zh-Hans": "zh_Hans", "zh-Hant": "zh_Hant"}

# Markup, placeholders, plural keywords, links and the product's own name.
NOT_PROSE = re.compile(r"<[^>]*>|&\w+;|%\(\w+\)\w|%\w|\w+\s*\{|\{\s*\w+,\s*\w+,|\w*_\w*|\S+://\S+|Chrom\w+|Google|&")
_CLDR_NOT_PROSE = {"pattern", "dateFormatItem", "greatestDifference", "exemplarCharacters", "parseLenient"}


def word_lists() -> dict[str, tuple[str, str]]:
    """Each language's script and Tesseract name."""
    entries = ((script, *entry.split(":")) for script, line in LANGUAGES.items() for entry in line.split())
    return {tag: (script, name) for script, tag, name in entries}


def fetch(root: Path) -> None:
    """Download the packages and unpack them under `root`. Nothing is installed."""
    packages = [f"tesseract-ocr-{name.replace('_', '-')}" for _, name in word_lists().values() if name]
    with tempfile.TemporaryDirectory() as folder:
        command = ["apt-get", "download", "chromium-l10n", "python3-django", "unicode-cldr-core", *packages]
        subprocess.run(command, cwd=folder, check=True)
        for package in Path(folder).glob("*.deb"):
            subprocess.run(["dpkg", "-x", package, root], check=True)


@dataclass(frozen=True)
class Sources:
    root: Path

    def word_list(self, name: str) -> str:
        """Tesseract's words, a line each. They come without frequencies."""
        data = next(self.root.glob(f"usr/share/tesseract-ocr/*/tessdata/{name}.traineddata"))
        with tempfile.TemporaryDirectory() as folder:
            for command in (
                ["combine_tessdata", "-u", data.resolve(), "part."],
                ["dawg2wordlist", "part.lstm-unicharset", "part.lstm-word-dawg", "words"],
            ):
                subprocess.run(command, cwd=folder, check=True, capture_output=True)
            return (Path(folder) / "words").read_text("utf-8")

    def sentences(self, tag: str) -> str:
        """Chromium's and Django's messages: running text, which has the short, common words."""
        messages = {*self._chromium(_CHROMIUM_NAMES.get(tag, tag)), *self._django(_DJANGO_NAMES.get(tag, tag))}
        return NOT_PROSE.sub(" ", "\n".join(sorted(messages)))

    def names(self, tag: str) -> str:
        """CLDR's names of places, dates, units and everyday things."""
        texts = set()
        for part in ("main", "annotations"):
            path = self._cldr / part / f"{_CLDR_NAMES.get(tag, tag)}.xml"
            if path.exists():
                elements = ElementTree.parse(path).iter()
                texts |= {element.text or "" for element in elements if element.tag not in _CLDR_NOT_PROSE}
        return "\n".join(sorted(texts))

    def cldr_languages(self) -> list[str]:
        return sorted(path.stem for path in (self._cldr / "main").glob("*.xml") if "_" not in path.stem)

    @property
    def _cldr(self) -> Path:
        return self.root / "usr/share/unicode/cldr/common"

    def _chromium(self, locale: str) -> Iterator[str]:
        path = self.root / f"usr/lib/chromium/locales/{locale}.pak"
        if not path.exists():
            return
        data = path.read_bytes()
        version, _, count, _ = struct.unpack_from("<IIHH", data)
        assert version == 5, f"{path} has an unknown format"
        offsets = [offset for _, offset in struct.iter_unpack("<HI", data[12 : 12 + 6 * (count + 1)])]
        for start, end in pairwise(offsets):
            if "\ufffd" not in (message := data[start:end].decode("utf-8", "replace")):  # a few are compressed
                yield message

    def _django(self, locale: str) -> Iterator[str]:
        for path in self.root.glob(f"usr/lib/python3/dist-packages/django/**/locale/{locale}/LC_MESSAGES/*.po"):
            for entry in re.findall(r'^msgstr(?:\[\d\])? ((?:".*"\n)+)', path.read_text("utf-8"), re.MULTILINE)[1:]:
                yield entry.replace('"\n"', "").replace("\\n", " ")
