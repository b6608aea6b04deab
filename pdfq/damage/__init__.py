"""Seeded damage to clean text and PDFs, to make labelled data with no labelling."""

from pdfq.damage.kinds import KINDS, NothingToDamageError
from pdfq.damage.strings import text

__all__ = ["KINDS", "NothingToDamageError", "text"]
