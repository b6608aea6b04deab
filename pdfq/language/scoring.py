"""Which language a text is in, and how likely one spelling is beside another."""

from functools import cache
from typing import NamedTuple

from pdfq.errors import UsageError
from pdfq.language.model import load
from pdfq.model import to_codepoints

ENOUGH = 2000
"""Characters that settle a text's language."""
_SHORTLIST = 8


class Guess(NamedTuple):
    """A language, and how well a text fits it.

    >>> pdfq.language.identify("The ferry leaves the harbour at six.")
    Guess(language='en', script='Latn', cost=..., surprise=...)
    """

    language: str
    """A BCP 47 tag such as `de` or `zh-Hant`. `und-Latn` and its like stand for a language that has no model."""
    script: str
    """An ISO 15924 code. `Hani` takes in kana and Hangul, and `Zzzz` is any script that has no model."""
    cost: float
    """Bits a character."""
    surprise: float
    """Bits a character beyond what is usual in that language: under 1 for prose, and over 2 for gibberish."""


UNKNOWN = Guess("und", "Zzzz", 0.0, 0.0)


@cache
def _numbers() -> dict[str, int]:
    return {language["tag"]: number for number, language in enumerate(load().languages)}


def languages() -> list[str]:
    """The tags of the languages that have a model.

    >>> {"de", "hi", "th"} <= set(pdfq.language.languages())
    True
    """
    return [tag for tag in _numbers() if not tag.startswith("und")]


def _guess(number: int, bits: float, characters: int) -> Guess:
    language = load().languages[number]
    return Guess(language["tag"], language["script"], bits / characters, bits / characters - language["typical"])


def identify(text: str) -> Guess:
    """The language that suits the text best, or `UNKNOWN` if most of its letters are of a script with no model.

    >>> pdfq.language.identify("Die Fähre verlässt den Hafen um sechs.").language
    'de'
    """
    codes = to_codepoints(text[:ENOUGH])
    number, bits, _ = load().fit(codes, _SHORTLIST)
    return UNKNOWN if number < 0 else _guess(number, bits, len(codes))


def rank(text: str) -> list[Guess]:
    """Every language of the text's main script, the likeliest first.

    >>> [guess.language for guess in pdfq.language.rank("הספינה יוצאת מהנמל בשש")]
    ['he', 'yi']
    """
    model, codes = load(), to_codepoints(text[:ENOUGH])
    script = model.script(codes)
    numbers = [number for number, language in enumerate(model.languages) if language["script"] == script]
    return sorted((_guess(number, model.cost(codes, number), len(codes)) for number in numbers), key=lambda g: g.cost)


def cost(text: str, language: str | None = None) -> float:
    """The bits that the text costs in a language, by default the one that suits it. Lower is likelier.

    Capitals, digits, punctuation and changes of script count.

    >>> pdfq.language.cost("Illinois", "en") < pdfq.language.cost("lllinois", "en")
    True
    """
    return load().cost(to_codepoints(text), number_of(language or identify(text).language))


def number_of(tag: str) -> int:
    """A language's place in the model."""
    if (number := _numbers().get("und-Latn" if tag == UNKNOWN.language else tag)) is None:
        raise UsageError(f"there is no model of the language {tag!r}; there are {', '.join(languages())}")
    return number
