"""The audit's checks for particular scripts: those that the glyph classifier lacks, Arabic, Chinese and Korean."""

from pdfq.repair.audit.other_scripts.review import may_be_shown, review

__all__ = ["may_be_shown", "review"]
