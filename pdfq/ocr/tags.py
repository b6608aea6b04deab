"""Language tags, as users and PDFs write them."""

import re
from collections.abc import Iterable

from pdfq.errors import UsageError

ALIASES = {
    **dict.fromkeys(["zh", "zh-hans", "zh-cn", "zh-sg", "ch-sim"], "zh-Hans"),
    **dict.fromkeys(["zh-hant", "zh-tw", "zh-hk", "zh-mo", "ch-tra"], "zh-Hant"),
    **dict.fromkeys(["sr-latn", "rs-latin"], "sr-Latn"),
    **dict.fromkeys(["nb", "nn"], "no"),
    "rs-cyrillic": "sr",
    "fil": "tl",
}


def normalised(tag: str) -> str | None:
    """`de` for `de-AT` or `DE`; the script is kept only where a language has two. None if it is no tag."""
    language, *rest = re.split("[-_]", tag.strip().lower())
    pair = "-".join([language, *rest[:1]])
    if pair in ALIASES:
        return ALIASES[pair]
    return ALIASES.get(language, language) if re.fullmatch("[a-z]{2,3}", language) else None


def parse_tags(languages: str | Iterable[str] | None) -> tuple[str, ...]:
    """A list of tags, or one string with commas, spaces or plus signs between them."""
    given = [languages] if isinstance(languages, str) else list(languages or ())
    tags = []
    for word in re.findall(r"[^\s,;+]+", " ".join(map(str, given))):
        tag = normalised(word)
        if tag is None:
            raise UsageError(f"{word!r} is not a language tag: use codes such as en, de, ru or zh-Hans")
        tags.append(tag)
    return tuple(dict.fromkeys(tags))
