"""Decides what each glyph of a suspect font is, and whether that is sure enough to act on."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from pdfq import language
from pdfq._fast.fonts.census import Census
from pdfq.repair import alphabet
from pdfq.repair.alphabet import UNDECODABLE
from pdfq.repair.case import Case
from pdfq.repair.records import Witness
from pdfq.repair.sighting import CONFUSABLE, Sighting
from pdfq.repair.solver import Solver
from pdfq.repair.words import Counted, Word, find_words, spell

# The scale of a glyph's agreement.
CONFIRMED, ORNAMENT, UNKNOWN, BLEMISH, DOUBTFUL, FALSE = 1.0, 0.5, 0.0, -0.3, -0.6, -1.0

ENOUGH = 0.8
"""The confidence that a change needs in a font that has been caught lying."""
ENOUGH_FOR_LOOK_ALIKE = 0.5
"""The nearest sign is better than none, and OCR would be no better at telling `I` from `l` where they are alike."""
ENOUGH_ALONE = 0.95
"""In any other font."""
PLAIN_TO_SEE = 0.9
MOST_DOUBT = 0.2
"""With more of a lying font's text in doubt, the classifier does not know the typeface, and nothing is changed."""
PROSE_SURPRISE = 1.5
PROSE_LETTERS = 12
VETO_BITS = 1.0
"""A character. Claims that read this much better than the outlines are believed."""
LONE_LETTER_SCRIPTS = ("", "LATIN", "GREEK", "CJK")


@dataclass(frozen=True, slots=True)
class Ruling:
    agreement: float
    text: str | None = None
    """What to write in place of the claim, if anything."""
    witness: Witness = "outline"
    confidence: float = 0.0
    candidates: tuple[str, ...] = ()
    """For a doubtful glyph, what it may be."""


def rule(
    cases: list[Case], open_: set[int], census: Census, texts: list[str], pages: Sequence[Counted]
) -> dict[int, Ruling]:
    """Rule on the `open_` glyphs of some fonts. `texts` is the best text known for every glyph, and is used up.

    The fonts are solved together, since one word may have letters from several.
    """
    among_liars = any(case.exposed for case in cases)
    odds = {
        n: o for case in cases for n, s in case.sightings.items() if n in open_ and (o := case.odds(s, among_liars))
    }
    for number in odds:
        texts[number] = max(odds[number], key=odds[number].__getitem__)
    spaces = [text.isspace() and len(odds.get(number, "")) < 2 for number, text in enumerate(texts)]
    unnamed = [n for case in cases for n, s in case.sightings.items() if n in open_ and not (s.confirmed or s.blank)]
    words = find_words(pages, list({*odds, *unnamed}), np.array([*spaces, True]))
    solver = Solver(odds, words, texts, census)
    beliefs = solver.solve(number for case in cases for number in case.sightings)
    rulings = {}
    for case in cases:
        sightings = {number: sighting for number, sighting in case.sightings.items() if number in open_}
        found = {
            n: _rule_glyph(case, s, beliefs.get(n, {}), _setting(n, words.get(n, []), texts)) for n, s in sightings.items()
        }
        hidden = all(census.hidden[number] for number in case.sightings)
        if case.lying:
            font_words = list(dict.fromkeys(word for number in found for word in words.get(number, ())))
            found = _review(case, found, font_words, census.claims, texts, pages, hidden)
        elif hidden:
            found = dict.fromkeys(found, Ruling(UNKNOWN))
        rulings |= found
    return rulings


class Setting(NamedTuple):
    """What a glyph is drawn beside."""

    in_words: bool
    among_letters: bool
    """Between two, or beside one in several words, as a bullet or a dagger would not be."""


def _setting(number: int, words: list[Word], texts: list[str]) -> Setting:
    sides = []
    for word in words:
        place = word.index(number)
        beside = word[max(place - 1, 0) : place] + word[place + 1 : place + 2]
        sides.append(sum(other != number and texts[other][:1].isalpha() for other in beside))
    return Setting(any(len(word) > 2 for word in words), 2 in sides or sum(sides) > 2)


def _rule_glyph(case: Case, sighting: Sighting, beliefs: dict[str, float], setting: Setting) -> Ruling:
    claim, caught = sighting.claim, case.caught(sighting)
    text = next(iter(beliefs), claim)
    if sighting.blank and not beliefs:
        return Ruling(UNKNOWN)
    if text == claim and not alphabet.is_junk(claim) and (beliefs or not caught or claim.isspace()):
        trusted = sighting.confirmed or (caught and sighting.table == claim)
        return Ruling(CONFIRMED if trusted else UNKNOWN)
    belief = sum(share for other, share in beliefs.items() if _as_good(text, other, claim))
    named = 1.0 if text == sighting.table else 1 - min(1, sighting.symbol + sighting.foreign)
    confidence = belief * named
    in_words = case.shows_text or setting.in_words
    enough = ENOUGH_ALONE
    if caught or (in_words and alphabet.is_junk(claim)):
        toss_up = any(text in group and sum(beliefs.get(t, 0) for t in group) > ENOUGH for group in CONFUSABLE)
        enough = ENOUGH if text.isalnum() and not toss_up else ENOUGH_FOR_LOOK_ALIKE
    sure = confidence >= enough or (caught and belief >= ENOUGH_ALONE and named >= ENOUGH_FOR_LOOK_ALIKE)
    if sure and (in_words or text == sighting.table or alphabet.script_of(text) in LONE_LETTER_SCRIPTS):
        return Ruling(_gravity(case, claim, text, in_words), text, _witness(sighting, text), confidence)
    if not (caught or alphabet.is_junk(claim)):
        # Something is wrong, but what? That is worth OCR only if the claim is surely false, and words are at stake.
        grave = beliefs.get(claim, 0) < 1 - ENOUGH_ALONE and case.shows_text and text.isalnum()
        return Ruling(DOUBTFUL if grave else BLEMISH, candidates=tuple(beliefs))
    if case.is_ornament(sighting) and not (setting.among_letters and (caught or case.shows_text)):
        return Ruling(ORNAMENT) if alphabet.is_junk(claim) else Ruling(BLEMISH, UNDECODABLE, "outline", 1.0)
    return Ruling(DOUBTFUL if caught or case.shows_text else UNKNOWN, candidates=tuple(beliefs))


def _as_good(text: str, other: str, claim: str) -> bool:
    """Whether it would do no harm to have taken one for the other."""
    if text == other:
        return True
    if other == claim:
        return False
    if text.isalnum() or other.isalnum():
        return text.casefold() == other.casefold() or alphabet.INDEX.get(text, -1) == alphabet.INDEX.get(other)
    return alphabet.look_alike(text, other)


def _gravity(case: Case, claim: str, text: str, in_words: bool) -> float:
    """A wrong bullet or sign is mended in passing. Wrong words and figures make the text layer a broken one."""
    junk = alphabet.is_junk(claim)
    if (
        case.lying
        or (in_words and text.isalnum())
        or (case.shows_text and not junk and (claim.isalnum() or text == " "))
    ):
        return FALSE
    return BLEMISH if not junk else UNKNOWN if text.isalnum() else ORNAMENT


def _witness(sighting: Sighting, text: str) -> Witness:
    if text == sighting.table:
        return "table"
    return "outline" if sighting.blank or sighting.chances.get(text, 0) >= PLAIN_TO_SEE else "language"


def _review(
    case: Case,
    rulings: dict[int, Ruling],
    words: list[Word],
    claims: list[str],
    texts: list[str],
    pages: Sequence[Counted],
    hidden: bool,
) -> dict[int, Ruling]:
    """Before a whole font is rewritten, the outlines and the language, which know nothing of each other, must agree."""
    claimed, shown = (" ".join(spell(word, source) for word in words) for source in (claims, texts))
    before, after = language.identify(claimed), language.identify(shown)
    claims_read = _is_prose(claimed, before) and before.surprise < after.surprise - VETO_BITS
    # Cherokee, Armenian and others have many letters like Latin ones, but they spell no Latin words. Nor does a font
    # that is never seen need the right glyphs.
    if claims_read or ((case.claims_unknown_script or hidden) and not _is_prose(shown, after)):
        return dict.fromkeys(rulings, Ruling(UNKNOWN))
    counts = sum(np.bincount(page.numbers + 1, minlength=len(texts) + 1)[1:] for page in pages)
    doubtful = [number for number, ruling in rulings.items() if ruling.agreement == DOUBTFUL]
    if np.take(counts, doubtful).sum() <= MOST_DOUBT * np.take(counts, list(case.sightings)).sum():
        return rulings
    return {
        number: Ruling(DOUBTFUL, candidates=(ruling.text,)) if ruling.text and ruling.witness != "table" else ruling
        for number, ruling in rulings.items()
    }


def _is_prose(text: str, guess: language.Guess) -> bool:
    return (
        guess != language.UNKNOWN and guess.surprise < PROSE_SURPRISE and sum(map(str.isalpha, text)) >= PROSE_LETTERS
    )
