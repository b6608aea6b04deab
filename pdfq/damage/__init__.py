"""Seeded damage to clean text and PDFs, to make labelled data with no labelling."""

from pdfq.damage.documents import DamagedPdf, pdf
from pdfq.damage.kinds import KINDS, NothingToDamageError
from pdfq.damage.labelled import LabelledSet, write_set
from pdfq.damage.strings import text

__all__ = ["KINDS", "DamagedPdf", "LabelledSet", "NothingToDamageError", "pdf", "text", "write_set"]
