"""The languages that OCR knows of: the script of each, the letters that it needs, and Tesseract's name for it."""

import json
from collections.abc import Callable, Iterable, Sequence
from functools import cache
from pathlib import Path
from typing import NamedTuple

from pdfq import language as ngrams

Spelling = Callable[[str], float]
"""The bits that a word costs."""

ALPHABETS = Path(__file__).parent / "data" / "alphabets.json"
ENGLISH = "en"
LATIN = "Latin"

# Each script has Tesseract's name for it. Its first language is the one to try when nothing tells which it is.
_TAGS_AND_PACKS = {
    LATIN: """en:eng de:deu fr:fra es:spa it:ita pt:por nl:nld pl:pol cs:ces sk:slk sl:slv hr:hrv bs:bos hu:hun ro:ron
        sv:swe da:dan no:nor fi:fin et:est lt:lit lv:lav tr:tur id:ind ca:cat af:afr az:aze cy:cym eu:eus tl:fil
        ga:gle gd:gla gl:glg is:isl la:lat ms:msa mt:mlt sq:sqi sw:swa uz:uzb br:bre eo:epo ht:hat ku:kmr mi:mri qu:que
        yo:yor lb:ltz oc:oci fo:fao fy:fry sr-Latn:srp_latn""",
    "Vietnamese": "vi:vie",  # its stacked accents show on the page, and engines that lack them leave no other sign
    "Cyrillic": "ru:rus uk:ukr bg:bul sr:srp be:bel mk:mkd kk:kaz ky:kir mn:mon tg:tgk tt:tat",
    "Greek": "el:ell grc:grc",
    "Armenian": "hy:hye",
    "Georgian": "ka:kat",
    "Hebrew": "he:heb yi:yid",
    "Arabic": "ar:ara fa:fas ur:urd ps:pus ug:uig sd:snd",
    "Ethiopic": "am:amh ti:tir",
    "Devanagari": "hi:hin mr:mar ne:nep sa:san",
    "Bengali": "bn:ben as:asm",
    "Gurmukhi": "pa:pan",
    "Gujarati": "gu:guj",
    "Oriya": "or:ori",
    "Tamil": "ta:tam",
    "Telugu": "te:tel",
    "Kannada": "kn:kan",
    "Malayalam": "ml:mal",
    "Sinhala": "si:sin",
    "Thai": "th:tha",
    "Lao": "lo:lao",
    "Khmer": "km:khm",
    "Myanmar": "my:mya",
    "Tibetan": "bo:bod dz:dzo",
    "Han": "zh-Hans:chi_sim zh-Hant:chi_tra ja:jpn",
    "Hangul": "ko:kor",
}
SCRIPTS = tuple(_TAGS_AND_PACKS)


class Language(NamedTuple):
    script: str
    pack: str


LANGUAGES = {
    tag: Language(script, pack)
    for script, entries in _TAGS_AND_PACKS.items()
    for tag, pack in (entry.split(":") for entry in entries.split())
}


def script_of(tag: str | None) -> str | None:
    return LANGUAGES[tag].script if tag in LANGUAGES else None


def languages_of(script: str) -> list[str]:
    return [tag for tag, language in LANGUAGES.items() if language.script == script]


def needed_characters(tags: Iterable[str]) -> set[str]:
    """Those beyond ASCII that ordinary text in the languages cannot do without."""
    return {character for tag in tags for character in _alphabets().get(tag, "")}


def spelling_in(tags: Sequence[str]) -> Spelling | None:
    """None if one of the languages has no model."""
    if not set(tags) <= set(ngrams.languages()):
        return None
    return lambda word: min(ngrams.cost(word, tag) for tag in tags)


@cache
def _alphabets() -> dict[str, str]:
    return json.loads(ALPHABETS.read_bytes())
