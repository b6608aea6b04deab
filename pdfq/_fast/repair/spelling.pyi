from collections.abc import Iterable, Mapping, Sequence

def spell(word: tuple[int, ...], texts: Mapping[int, str] | Sequence[str]) -> str:
    """In logical order. A word's glyphs are from left to right."""

def spell_all(words: list[tuple[int, ...]], texts: Mapping[int, str] | Sequence[str]) -> str:
    """With spaces between them."""

def count_scripts(texts: Iterable[str]) -> dict[str, int]:
    """Of the texts that are letters of just one script."""

def main_script(texts: Iterable[str]) -> str:
    """The commonest in `count_scripts`, and the first of those that tie. Empty if there is none."""

def script_around(words: list[tuple[int, ...]], number: int, texts: list[str]) -> str:
    """The main script of these words, without one of their glyphs."""

def neighbour_shares(words: list[tuple[int, ...]], number: int, texts: list[str], fonts: list[int]) -> list[float]:
    """The shares that `Surroundings` has, in its order. Each word must have the glyph."""
