from collections.abc import Iterable, Mapping, Sequence

def spell(word: tuple[int, ...], texts: Mapping[int, str] | Sequence[str]) -> str:
    """In logical order. A word's glyphs are from left to right."""

def spell_all(words: list[tuple[int, ...]], texts: Mapping[int, str] | Sequence[str]) -> str:
    """With spaces between them."""

def commonest(texts: Iterable[str], kinds: Mapping[str, str]) -> str:
    """The kind that most of the texts have, and the first of those that tie. The empty kind does not count."""

def others_in(words: list[tuple[int, ...]], number: int, texts: list[str]) -> list[str]:
    """The texts of all the glyphs in these words, but for one."""

def neighbour_shares(words: list[tuple[int, ...]], number: int, texts: list[str], fonts: list[int]) -> list[float]:
    """The shares that `Surroundings` has, in its order. Each word must have the glyph."""
