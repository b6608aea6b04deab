"""Fitting thresholds to labelled pages, on the evidence that `pdfq.scan` stores."""

from pdfq.tuning.analysis import Ablation, Mistake, Mistakes, Sweep
from pdfq.tuning.reviewing import review
from pdfq.tuning.scans import rejudge
from pdfq.tuning.scores import Estimate, Score
from pdfq.tuning.tuner import Tuning, tune

__all__ = ["Ablation", "Estimate", "Mistake", "Mistakes", "Score", "Sweep", "Tuning", "rejudge", "review", "tune"]
