"""A character trigram model of many languages: the witness for text whose glyphs cannot be seen."""

from pdfq.language.scoring import UNKNOWN, Guess, cost, identify, languages, rank

__all__ = ["UNKNOWN", "Guess", "cost", "identify", "languages", "rank"]
