"""Puts each engine's confidence on one scale: the share of such characters that are right."""

import json
from functools import cache
from pathlib import Path

import numpy as np

from pdfq.ocr.engines.protocol import Reading

PATH = Path(__file__).parents[1] / "data" / "confidence.json"


def calibrated(reading: Reading, engine: str) -> Reading:
    if not reading.positions or not reading.sureness:
        return reading
    claimed, measured = _curves()[engine]
    return Reading.of(reading.text, reading.positions, np.interp(reading.sureness, claimed, measured).tolist())


@cache
def _curves() -> dict[str, list[list[float]]]:
    """For each engine, its own figures and what they are worth, as scripts/fit_ocr_confidence.py measured them."""
    return json.loads(PATH.read_bytes())
