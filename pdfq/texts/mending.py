"""Undoes the damage to a bare text that can be proved: the text is garbled as it stands, and a language afterwards."""

import re
import sys
from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from functools import cache
from itertools import product
from string import ascii_letters
from typing import Literal, NamedTuple

from pdfq import language
from pdfq._fast.language.ciphers import best_shift
from pdfq.errors import UsageError
from pdfq.language.code_pages import best_recoding
from pdfq.language.model import load
from pdfq.language.syllables import count_faults, in_logical_order
from pdfq.model import to_codepoints
from pdfq.quality.strings import analyze_text_quality, has_dollar_as_space_pattern
from pdfq.texts.scoring import score_texts

GARBLED = 0.5
"""The score from which a line is worth a search."""
SOUND = 0.1
"""The score that the result must be under."""
SAMPLE = 400
LEAST_GAIN = 40
"""Bits by which a change must make the sample likelier. Chance gives the best of some hundred keys about ten."""
MOST_SURPRISE = 1.2
"""Bits a character. The result must read as a language does, and not merely better."""
MOSTLY = 0.6
"""The share of the characters that a shift must explain. A few letters among ideographs suit some shift or other."""
TURN_BETWEEN_LINES, TURN_WITHIN_LINE = 6, 20
"""Bits that it costs to suppose that the text turns from sound to garbled, or back."""
DOUBT = 10
"""Bits that a line must gain to be changed, in a text of which another line is plainly sound."""
FEWEST_LETTERS, FEWEST_DOLLARS = 12, 3
_SPACE = {ord(" "): " "}
PRINTABLE = range(0x21, 0x7F)
GLYPH_NUMBER = re.compile(r"\(cid:(\d{1,5})\)")
LINE_BREAK = re.compile(r"((?:\r?\n|\A)[\f\t]*)")
"""With the page break or indentation after it. These are the extractor's, so no key applies to them."""
WORD = re.compile("[^ ]+ *| +")

Kind = Literal["code_page", "shift", "doubled", "dollar_as_space", "syllable_order"]


@dataclass(frozen=True)
class RepairStep:
    """One thing that `repair_text` undid.

    >>> pdfq.repair_text("The$ferry$leaves$the$harbour$at$six.").steps
    (RepairStep(kind='dollar_as_space', detail='`$` stood for the space'),)
    """

    kind: Kind
    detail: str


@dataclass(frozen=True)
class RepairedText:
    """What `repair_text` gives. With no `steps`, the `text` is the one that it was given.

    >>> pdfq.repair_text("Nothing is wrong here.")
    RepairedText(text='Nothing is wrong here.', steps=())
    """

    text: str
    steps: tuple[RepairStep, ...]


class _Key(NamedTuple):
    """A way in which the text may have been garbled."""

    step: RepairStep
    undo: Callable[[str], str]
    rules_out: Callable[[str], bool] = lambda word: False
    """Whether this damage could not have given a word."""


def repair_text(text: str) -> RepairedText:
    """Undo a shift of the codes, a wrong code page, `$` for spaces, doubled letters or syllables in drawn order.

    Sound text is never changed, and nor is damage that cannot be proved, so the result may still be garbled.

    >>> repaired = pdfq.repair_text("Wkh ihuu| ohdyhv wkh kduerxu dw vl{")
    >>> repaired.text
    'The ferry leaves the harbour at six'
    >>> [step.kind for step in repaired.steps]
    ['shift']
    """
    if not isinstance(text, str):
        raise UsageError(f"expected a string, not {type(text).__name__}")
    steps = []
    # `$` is undone only if that leaves sound text, so it gets a second try once a key has been found.
    for mend in (_mend_utf8, _mend_dollars, _mend_by_key, _mend_dollars, _mend_syllables):
        if mended := mend(text):
            text, step = mended
            steps.append(step)
    return RepairedText(text, tuple(steps))


def _mend_utf8(text: str) -> tuple[str, RepairStep] | None:
    if text.isascii():
        return None
    import ftfy

    # The guesses that would also change sound text, or lose some of it, are turned off.
    config = ftfy.TextFixerConfig(fix_c1_controls=False, replace_lossy_sequences=False, decode_inconsistent_utf8=False)
    lines, read_as = text.split("\n"), ""
    for place, line in enumerate(lines):
        mended, plan = ftfy.fix_encoding_and_explain(line, config)
        if plan and ("decode", "utf-8") in plan:
            lines[place], read_as = mended, plan[0][1].removeprefix("sloppy-")
    return ("\n".join(lines), RepairStep("code_page", f"utf-8 read as {read_as}")) if read_as else None


def _mend_dollars(text: str) -> tuple[str, RepairStep] | None:
    if "$" not in text or not has_dollar_as_space_pattern(text):
        return None
    has_spaces = " " in text

    def spaced(run: re.Match[str]) -> str:
        """Code and TeX put `$` between letters too, but not between one word after another."""
        is_words = len(re.findall(r"(?<=[^\W\d]{2})\$(?=[^\W\d])", run[0])) >= FEWEST_DOLLARS
        return run[0].replace("$", " ") if is_words or not has_spaces else run[0]

    mended = re.sub(r"\S+", spaced, text)
    is_proved = mended != text and score_texts([mended])[0] < GARBLED
    return (mended, RepairStep("dollar_as_space", "`$` stood for the space")) if is_proved else None


def _mend_syllables(text: str) -> tuple[str, RepairStep] | None:
    if not (faults := count_faults(text)) or not analyze_text_quality(text).has_encoding_issues:
        return None
    mended = in_logical_order(text)
    is_proved = count_faults(mended) < faults / 10 and not analyze_text_quality(mended).has_encoding_issues
    return (mended, RepairStep("syllable_order", "vowel signs stood where they are drawn")) if is_proved else None


def _mend_by_key(text: str) -> tuple[str, RepairStep] | None:
    """The key is found on the lines that look garbled, and used on the stretches that it improves."""
    parts = LINE_BREAK.split(text)
    breaks, lines = parts[1::2], parts[2::2]
    suspects = [line for line, score in zip(lines, score_texts(lines), strict=True) if score >= GARBLED]
    if not suspects and len(lines) > 1 and score_texts([text])[0] >= GARBLED:
        suspects = lines
    sample = " ".join(suspects)[: SAMPLE * (9 if GLYPH_NUMBER.search(text) else 1)]
    sample = re.sub(r"\([cid:\d]*$", "", sample) if GLYPH_NUMBER.search(sample) else sample
    if not sample or not (key := _best_key(sample, [*_recodings(sample), *_shifts(sample), _UNDOUBLE])):
        return None
    tag = language.identify(key.undo(sample)).language

    @cache
    def undone(word: str) -> tuple[str, float]:
        """The word under the key, and the bits that this gains."""
        if key.rules_out(word):
            return word, -LEAST_GAIN
        plain = key.undo(word)
        return plain, language.cost(word, tag) - language.cost(plain, tag)

    words = [WORD.findall(line) for line in lines]
    is_garbled = iter(_garbled_words([[undone(word)[1] for word in line] for line in words]))
    mended = ("".join(undone(word)[0] if next(is_garbled) else word for word in line) for line in words)
    result = "".join(map(str.__add__, breaks, mended))
    return (result, key.step) if result != text else None


def _garbled_words(gains: list[list[float]]) -> list[bool]:
    """For each word of each line, whether to undo it: the choice that gains most, less the cost of its turns.

    So a word that reads as well either way, as a figure does, goes with its neighbours.
    """
    doubt = DOUBT * any(sum(line) <= -LEAST_GAIN for line in gains)
    lead, steps = 0.0, []  # of the best choice so far that ends garbled, over the best that ends sound
    for line in gains:
        for place, gain in enumerate(line):
            turn = TURN_WITHIN_LINE if place else TURN_BETWEEN_LINES
            steps.append((lead, turn))
            lead = min(max(lead, -turn), turn) + gain - (0 if place else doubt)
    is_garbled, choices = lead >= 0, []
    for lead, turn in reversed(steps):
        choices.append(is_garbled)
        is_garbled = lead > 0 if abs(lead) > turn else is_garbled
    return choices[::-1]


def _best_key(sample: str, keys: Iterable[_Key]) -> _Key | None:
    bits, _, key = min((language.cost(key.undo(sample)), place, key) for place, key in enumerate(keys))
    guess = language.identify(plain := key.undo(sample))
    is_language = guess != language.UNKNOWN and guess.surprise <= MOST_SURPRISE
    has_letters = sum(map(str.isalpha, plain)) >= max(FEWEST_LETTERS, len(plain) / 3)
    is_enough = has_letters and language.cost(sample) - bits >= LEAST_GAIN
    is_sound = score_texts([plain])[0] < SOUND and not analyze_text_quality(plain).has_encoding_issues
    return key if is_language and is_enough and is_sound else None


def _recodings(sample: str) -> Iterator[_Key]:
    # An accented letter is often cheaper as some other script's mark, and the rules know that this proves nothing.
    if sample.isascii() or not analyze_text_quality(sample).findings or (best := best_recoding(sample)) is None:
        return

    def undo(line: str) -> str:
        try:
            return line.encode(best.read_as).decode(best.written_in)
        except UnicodeError:
            return " ".join(map(undo, words)) if len(words := line.split(" ")) > 1 else line

    yield _Key(RepairStep("code_page", best.description), undo)


def _shifts(sample: str) -> Iterator[_Key]:
    """A font may have moved all its codes by the same distance, or only some of them."""
    codes = GLYPH_NUMBER.sub(lambda number: chr(int(number[1])), sample)
    searched, _, _ = best_shift(load(), to_codepoints(codes))
    # The search leaves controls alone. If the space was moved too, it is among the commonest characters.
    of_space = [ord(character) - ord(" ") for character, _ in Counter(codes).most_common(2)]
    letters = {ord(character) for character in codes if character.isascii() and character.isalpha()}
    for distance in sorted({searched, *of_space} - {0}):
        moved = {code + distance: chr(code) for code in (ord(" "), *PRINTABLE) if code + distance >= 0}
        if codes != sample:
            yield _Key(RepairStep("shift", f"glyph numbers were the codes moved by {distance:+}"), _numbers(moved))
            continue
        only_letters = {code: text for code, text in moved.items() if text.isalpha()}
        wrapped = {PRINTABLE[(i + distance) % len(PRINTABLE)]: chr(code) for i, code in enumerate(PRINTABLE)}
        tables = [moved, moved | _SPACE, wrapped, only_letters | _SPACE]
        # A key that would leave some letters as they are explains nothing. The empty one is for another script.
        tables = [table for table in tables if letters <= table.keys()] + [{}]
        # One sign costs about as much as another, so only letters can show that the shift goes on beyond ASCII.
        goes_on = any(chr(code - distance).isalpha() for code in _beyond_ascii(codes, distance))
        for table, beyond_ascii in product(tables, (0, distance) if goes_on else (0,)):
            undo = _undone(table, beyond_ascii)
            if sum(map(str.__ne__, undo(codes), codes)) >= MOSTLY * len("".join(codes.split())):
                yield _Key(
                    RepairStep("shift", f"the codes were moved by {distance:+}"), undo, _has_letter_outside(table)
                )


def _beyond_ascii(text: str, distance: int) -> Iterator[int]:
    """The codes that may have been moved there. U+FFFD is the extractor's own."""
    return (ord(c) for c in set(text) if c > "\xa0" and c != "\ufffd" and 0 <= ord(c) - distance <= sys.maxunicode)


def _undone(table: dict[int, str], distance: int) -> Callable[[str], str]:
    def undo(line: str) -> str:
        others = {code: chr(code - distance) for code in _beyond_ascii(line, distance)}
        return line.translate(others | table if others else table)

    return undo


def _has_letter_outside(table: dict[int, str]) -> Callable[[str], bool]:
    others = {letter for letter in ascii_letters if table and ord(letter) not in table}
    return lambda word: not others.isdisjoint(word)


def _numbers(table: dict[int, str]) -> Callable[[str], str]:
    return lambda line: GLYPH_NUMBER.sub(lambda number: table.get(int(number[1]), number[0]), line)


def _undouble(line: str) -> str:
    return re.sub(r"\S+", lambda word: word[0][::2] if word[0][::2] == word[0][1::2] else word[0], line)


_UNDOUBLE = _Key(
    RepairStep("doubled", "each character was given twice"), _undouble, lambda word: _undouble(word) == word
)
