from collections.abc import Iterable

def read_words(
    odds: dict[int, dict[str, float]],
    words: dict[int, list[tuple[int, ...]]],
    texts: list[str],
    fonts: list[int],
    numbers: Iterable[int],
) -> dict[int, dict[str, tuple[float, bool, bool]]]:
    """Improves one glyph of `odds` at a time until none changes. `texts` has the text of every glyph, and is updated.

    `numbers` are all the glyphs of their fonts. For each candidate, gives how many nats more it costs than the one that
    reads best, whether another glyph of the font has that text, and whether it was chosen.
    """

TAKEN_NATS: float
"""Against a text that another glyph of the font already has."""

def beliefs_from(texts: Iterable[str], scores: Iterable[float]) -> dict[str, float]:
    """Each text's probability, likeliest first. It takes no more scores than there are texts."""
