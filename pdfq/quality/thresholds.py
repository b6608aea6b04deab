"""Every number that a verdict depends on."""

import dataclasses
import os
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field, fields
from functools import cached_property
from pathlib import Path
from typing import Any, get_args

from pdfq.errors import UsageError
from pdfq.files import atomic_write
from pdfq.quality.characters import (
    C1Controls,
    ControlCharacters,
    DollarAsSpace,
    GarbageText,
    HighLatin1,
    LostLetters,
    PlaceholderSymbols,
    PrivateUse,
    ReplacementCharacter,
)
from pdfq.quality.glyphs import CidOnlyFont, GlyphMismatch
from pdfq.quality.ink import NoText, Scanned, VectorText
from pdfq.quality.letters import Gibberish, ScrambledLetters, SubstitutionCipher, UnlikelyIdeographs, WrongCodePage
from pdfq.quality.rule import Check, Level, Rule

FORMAT_VERSION = 1


@dataclass(frozen=True, repr=False)
class Thresholds:
    """The rules with their thresholds. Of several rules that fire, the first here is the page's `ocr_reason`.

    >>> Thresholds().replace({"private_use.min_run": 5, "garbage_text.enabled": False})
    Thresholds({'private_use.min_run': 5, 'garbage_text.enabled': False})
    """

    replacement_character: ReplacementCharacter = field(default_factory=ReplacementCharacter)
    dollar_as_space: DollarAsSpace = field(default_factory=DollarAsSpace)
    placeholder_symbols: PlaceholderSymbols = field(default_factory=PlaceholderSymbols)
    private_use: PrivateUse = field(default_factory=PrivateUse)
    c1_controls: C1Controls = field(default_factory=C1Controls)
    high_latin1: HighLatin1 = field(default_factory=HighLatin1)
    control_characters: ControlCharacters = field(default_factory=ControlCharacters)
    garbage_text: GarbageText = field(default_factory=GarbageText)
    substitution_cipher: SubstitutionCipher = field(default_factory=SubstitutionCipher)
    cid_only_font: CidOnlyFont = field(default_factory=CidOnlyFont)
    glyph_mismatch: GlyphMismatch = field(default_factory=GlyphMismatch)
    lost_letters: LostLetters = field(default_factory=LostLetters)
    gibberish: Gibberish = field(default_factory=Gibberish)
    wrong_code_page: WrongCodePage = field(default_factory=WrongCodePage)
    scrambled_letters: ScrambledLetters = field(default_factory=ScrambledLetters)
    unlikely_ideographs: UnlikelyIdeographs = field(default_factory=UnlikelyIdeographs)
    scanned: Scanned = field(default_factory=Scanned)
    vector_text: VectorText = field(default_factory=VectorText)
    no_text: NoText = field(default_factory=NoText)

    def __post_init__(self) -> None:
        for declared in fields(self):
            kind: Any = declared.type
            if not isinstance(given := getattr(self, declared.name), kind):
                raise UsageError(f"{declared.name} must be a {kind.__name__}, not {given!r}")

    def __repr__(self) -> str:
        return f"Thresholds({self.changes() or ''})"

    @cached_property
    def rules(self) -> dict[str, Rule]:
        return {declared.name: getattr(self, declared.name) for declared in fields(self)}

    @cached_property
    def checks(self) -> dict[Level, tuple[Check, ...]]:
        """The clauses of the enabled rules, for each level."""
        checks = [check for rule in self.rules.values() if rule.enabled for check in rule.checks]
        return {level: tuple(c for c in checks if level in c.clause.levels) for level in get_args(Level)}

    def to_dict(self) -> dict[str, float]:
        """Every value, under names such as `private_use.min_run`."""
        return {f"{name}.{key}": value for name, rule in self.rules.items() for key, value in _values(rule).items()}

    def changes(self) -> dict[str, float]:
        """The values that differ from the defaults."""
        defaults = DEFAULTS.to_dict()
        return {name: value for name, value in self.to_dict().items() if value != defaults[name]}

    def replace(self, changes: Mapping[str, float]) -> "Thresholds":
        """A copy with other values, named as in `to_dict`."""
        rules: dict[str, Any] = dict(self.rules)
        for name, value in changes.items():
            rule, _, key = str(name).partition(".")
            if rule not in rules or key not in _values(rules[rule]):
                raise unknown("threshold", str(name), self.to_dict())
            rules[rule] = dataclasses.replace(rules[rule], **{key: value})
        return Thresholds(**rules)

    def to_toml(self) -> str:
        lines = [f"version = {FORMAT_VERSION}"]
        for name, rule in self.rules.items():
            lines += ["", f"# {rule.summary()}", f"[{name}]", f"enabled = {str(rule.enabled).lower()}"]
            lines += [f"{c.name} = {c.limit!r}  # {c.measure} {c.comparison} this" for c in rule.conditions.values()]
        return "\n".join(lines) + "\n"

    @classmethod
    def from_toml(cls, text: str) -> "Thresholds":
        """Values that the text leaves out keep their defaults."""
        import tomllib

        try:
            tables = tomllib.loads(text)
        except tomllib.TOMLDecodeError as error:
            raise UsageError(f"not valid TOML: {error}") from error
        if (version := tables.pop("version", FORMAT_VERSION)) != FORMAT_VERSION:
            raise UsageError(f"version is {version!r}, and this pdfq reads version {FORMAT_VERSION}")
        changes = {}
        for name, table in tables.items():
            changes |= (
                {f"{name}.{key}": value for key, value in table.items()} if type(table) is dict else {name: table}
            )
        return DEFAULTS.replace(changes)

    def save(self, path: str | os.PathLike[str]) -> None:
        with atomic_write(path) as file:
            file.write(self.to_toml().encode())

    @classmethod
    def load(cls, path: str | os.PathLike[str]) -> "Thresholds":
        try:
            return cls.from_toml(Path(path).expanduser().read_text("utf-8-sig"))
        except OSError as error:
            raise UsageError(f"{path}: {error.strerror}") from error
        except UnicodeDecodeError as error:
            raise UsageError(f"{path}: not UTF-8 text, as TOML must be") from error
        except UsageError as error:
            raise UsageError(f"{path}: {error}") from error


def _values(rule: Rule) -> dict[str, float]:
    return {declared.name: getattr(rule, declared.name) for declared in fields(rule)}


def unknown(kind: str, name: str, known: Iterable[str]) -> UsageError:
    """The error for a name that does not exist, with the nearest that does."""
    import difflib

    nearest = difflib.get_close_matches(name, list(known), n=1, cutoff=0.5)
    return UsageError(f"there is no {kind} called {name!r}" + (f"; did you mean {nearest[0]}?" if nearest else ""))


DEFAULTS = Thresholds()
