"""Build pdfq/ocr/data/alphabets.json: the characters that an OCR engine must be able to write for each language.

    python -m scripts.build_alphabets SOURCES

SOURCES is a folder in which Debian's unicode-cldr-core, chromium-l10n and python3-django are unpacked. CLDR lists each
language's letters, but with them many that no page has, such as all 11,172 Hangul syllables, so their use is counted.
"""

import json
import re
import sys
import unicodedata
from collections import Counter
from pathlib import Path
from xml.etree import ElementTree

from pdfq.ocr.languages import ALPHABETS, LANGUAGES
from scripts.language_sources import Sources

RAREST = 1e-4
"""About once in five pages."""
CLDR_NAMES = {"zh-Hans": "zh", "zh-Hant": "zh_Hant", "sr-Latn": "sr_Latn", "tl": "fil"}


def listed_characters(path: Path) -> set[str]:
    """Letters and marks, and the full-width punctuation that East Asian text has in place of ASCII's."""
    sets = ElementTree.parse(path).iter("exemplarCharacters")
    text = "".join(each.text or "" for each in sets if each.get("type") in (None, "punctuation"))
    text = re.sub(r"\\u(\w{4})", lambda match: chr(int(match[1], 16)), text)
    text = re.sub(r"(\w)-(\w)", lambda match: "".join(map(chr, range(ord(match[1]), ord(match[2]) + 1))), text)
    return {
        character
        for character in text
        if unicodedata.category(character) in ("Ll", "Lo", "Mn", "Mc") or character in "，、。"
        if not character.isascii()
    }


def main(root: Path) -> None:
    sources, alphabets = Sources(root), {}
    for tag in LANGUAGES:
        name = CLDR_NAMES.get(tag, tag)
        path = root / f"usr/share/unicode/cldr/common/main/{name}.xml"
        if path.exists():
            counts = Counter(unicodedata.normalize("NFC", sources.sentences(tag) + sources.names(name)).lower())
            least = RAREST * counts.total()
            alphabets[tag] = "".join(sorted(each for each in listed_characters(path) if counts[each] >= least))
    ALPHABETS.write_text(json.dumps(alphabets, ensure_ascii=False, indent=0) + "\n", "utf-8")


if __name__ == "__main__":
    main(Path(sys.argv[1]))
