"""The audit of fonts whose script the glyph classifier lacks: Thai, the Indic scripts, Armenian and the rest."""

from pdfq.repair.audit.other_scripts.review import may_be_shown, review

__all__ = ["may_be_shown", "review"]
