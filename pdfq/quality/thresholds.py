"""Every number that a verdict depends on."""

# ruff: noqa: RUF009 (rules are frozen, so a default may be shared)

import os
from collections.abc import Mapping
from dataclasses import dataclass, fields
from functools import cached_property
from pathlib import Path
from typing import Any, get_args

from pdfq._fast.quality.checks import Checklist
from pdfq.errors import UsageError
from pdfq.files import atomic_write
from pdfq.language.assessment import Searches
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
from pdfq.quality.gates import OcrGates, PictureGates, RepairGates, SearchGates
from pdfq.quality.glyphs import CidOnlyFont, GlyphMismatch, NotAudited
from pdfq.quality.ink.rules import MisreadLayer, NoText, Scanned, VectorText
from pdfq.quality.letters import Gibberish, ScrambledLetters, SubstitutionCipher, UnlikelyIdeographs, WrongCodePage
from pdfq.quality.rule import Level, Rule, Section, unknown
from pdfq.quality.shares import VerdictLimits
from pdfq.quality.syllables import BrokenSyllables, UnlikelySyllables

FORMAT_VERSION = 1


@dataclass(frozen=True, repr=False)
class Thresholds:
    """The rules with their thresholds, and the gates. Of several rules that fire, the first here is the `ocr_reason`.

    >>> Thresholds().replace({"private_use.min_run": 5, "garbage_text.enabled": False})
    Thresholds({'private_use.min_run': 5, 'garbage_text.enabled': False})
    """

    replacement_character: ReplacementCharacter = ReplacementCharacter()
    dollar_as_space: DollarAsSpace = DollarAsSpace()
    placeholder_symbols: PlaceholderSymbols = PlaceholderSymbols()
    private_use: PrivateUse = PrivateUse()
    c1_controls: C1Controls = C1Controls()
    high_latin1: HighLatin1 = HighLatin1()
    control_characters: ControlCharacters = ControlCharacters()
    garbage_text: GarbageText = GarbageText()
    substitution_cipher: SubstitutionCipher = SubstitutionCipher()
    cid_only_font: CidOnlyFont = CidOnlyFont()
    glyph_mismatch: GlyphMismatch = GlyphMismatch()
    lost_letters: LostLetters = LostLetters()
    gibberish: Gibberish = Gibberish()
    wrong_code_page: WrongCodePage = WrongCodePage()
    scrambled_letters: ScrambledLetters = ScrambledLetters()
    unlikely_ideographs: UnlikelyIdeographs = UnlikelyIdeographs()
    broken_syllables: BrokenSyllables = BrokenSyllables()
    unlikely_syllables: UnlikelySyllables = UnlikelySyllables()
    misread_layer: MisreadLayer = MisreadLayer()
    scanned: Scanned = Scanned()
    vector_text: VectorText = VectorText()
    no_text: NoText = NoText()
    not_audited: NotAudited = NotAudited()

    verdict: VerdictLimits = VerdictLimits()

    search: SearchGates = SearchGates()
    pictures: PictureGates = PictureGates()
    repair: RepairGates = RepairGates()
    ocr: OcrGates = OcrGates()

    def __post_init__(self) -> None:
        for declared in fields(self):
            kind: Any = declared.type
            if not isinstance(given := getattr(self, declared.name), kind):
                raise UsageError(f"{declared.name} must be a {kind.__name__}, not {given!r}")

    def __repr__(self) -> str:
        return f"Thresholds({self.changes() or ''})"

    def __reduce__(self) -> tuple[Any, ...]:
        return Thresholds, tuple(self.sections.values())

    @cached_property
    def sections(self) -> dict[str, Section]:
        return {declared.name: getattr(self, declared.name) for declared in fields(self)}

    @cached_property
    def rules(self) -> dict[str, Rule]:
        return {name: section for name, section in self.sections.items() if isinstance(section, Rule)}

    @cached_property
    def searches(self) -> Searches:
        """The gates on the searches, each opened as far as the rule that it serves asks."""
        gates, scrambled = self.search, self.scrambled_letters
        lengths = {
            "min_recoded": gates.min_sample,
            "min_shifted": min(gates.min_sample, scrambled.min_sample),
            "min_swapped": min(gates.min_sample, scrambled.min_swapped_length, scrambled.min_prose_length),
            "min_costed": min(gates.min_sample, self.gibberish.min_sample),
        }
        return Searches(
            **lengths,
            shortest=min(lengths.values()),
            min_misfits=gates.min_misfits,
            plain_cost=gates.over_swap_cost,
            odd_cost=gates.over_shift_cost,
            decisive_gain=gates.over_decisive_gain,
        )

    @cached_property
    def checks(self) -> dict[Level, Checklist]:
        """The clauses of the enabled rules, for each level."""
        checks = [check for rule in self.rules.values() if rule.enabled for check in rule.checks]
        return {level: Checklist(c for c in checks if level in c.clause.levels) for level in get_args(Level)}

    def to_dict(self) -> dict[str, float]:
        """Every value, under names such as `private_use.min_run`."""
        return {f"{name}.{key}": value for name, one in self.sections.items() for key, value in one.values().items()}

    def changes(self) -> dict[str, float]:
        """The values that differ from the defaults."""
        defaults = DEFAULTS.to_dict()
        return {name: value for name, value in self.to_dict().items() if value != defaults[name]}

    def replace(self, changes: Mapping[str, float]) -> "Thresholds":
        """A copy with other values, named as in `to_dict`."""
        sections: dict[str, Any] = dict(self.sections)
        for name, value in changes.items():
            section, _, key = str(name).partition(".")
            if section not in sections or key not in sections[section].values():
                raise unknown("threshold", str(name), self.to_dict())
            sections[section] = sections[section].replace(**{key: value})
        return Thresholds(**sections)

    def to_toml(self) -> str:
        lines = [f"version = {FORMAT_VERSION}"]
        for name, one in self.sections.items():
            lines += ["", f"# {one.summary()}", f"[{name}]"]
            if isinstance(one, Rule):
                lines.append(f"enabled = {str(one.enabled).lower()}")
            lines += [f"{c.name} = {c.limit!r}  # {c.measure} {c.comparison} this" for c in one.conditions.values()]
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
            raise UsageError(f"version is {version!r}, and this pdfq reads only the number {FORMAT_VERSION} there")
        changes: dict[str, Any] = {}
        for name, table in tables.items():
            changes |= (
                {f"{name}.{key}": value for key, value in table.items()} if type(table) is dict else {name: table}
            )
        return DEFAULTS.replace(changes)

    def save(self, path: str | os.PathLike[str]) -> None:
        with atomic_write(path) as file:
            file.write(self.to_toml().encode())

    @classmethod
    def of(cls, given: "GivenThresholds") -> "Thresholds":
        """What any `thresholds=` argument stands for: itself, those in the file that it names, or the defaults."""
        if isinstance(given, str | os.PathLike):
            return cls.load(given)
        if given is not None and not isinstance(given, cls):
            raise UsageError(f"thresholds must be a Thresholds or the path of a TOML file, not {type(given).__name__}")
        return given or DEFAULTS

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


DEFAULTS = Thresholds()
GivenThresholds = Thresholds | str | os.PathLike[str] | None
