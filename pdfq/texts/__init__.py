"""Scoring and mending bare text, from any extractor and with no PDF."""

from pdfq.texts.mending import RepairedText, RepairStep, repair_text
from pdfq.texts.scoring import score_texts

__all__ = ["RepairStep", "RepairedText", "repair_text", "score_texts"]
