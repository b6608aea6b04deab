"""Fit pdfq/ocr/data/confidence.json, which says what each engine's confidence is worth, on generated scans.

    python -m scripts.fit_ocr_confidence SOURCES

SOURCES is a folder in which the packages of scripts/ocr_packages.txt are unpacked. All three engines must be installed,
and Tesseract's packs for the languages below.
"""

import json
import re
import sys
import unicodedata
from difflib import SequenceMatcher
from pathlib import Path
from unittest.mock import patch

import numpy as np
from PIL import Image

from pdfq.ocr import Ocr, Reading
from pdfq.ocr.engines import calibration, choice
from scripts.printed_lines import Printer

ENGINES = {"proofread": "auto", "easyocr": "easyocr", "rapidocr": "rapidocr", "tesseract": "tesseract"}
LANGUAGES = {"rapidocr": "en en de pl zh-Hans", "tesseract": "en ru el vi hi mr ne bn pa gu ta te kn ml"}
PAGES, LINES, CHARACTERS = {"tesseract": 140}, 6, 40
USUAL_PAGES = 60
EM = 40
EDGES = (0, 0.3, 0.5, 0.6, 0.7, 0.8, 0.86, 0.9, 0.93, 0.96, 0.99, 0.999, 1.01)
FEWEST_IN_BIN = 40
JOINERS = "\u200b\u200c\u200d"
"""They are not printed, so an engine is not wrong to add or drop one."""


def page(printer: Printer, tag: str, count: int = LINES, most_shrunk: float = 1.7) -> list[tuple[str, np.ndarray]]:
    """Lines from one scan, which may be anything from crisp to ruined."""
    uniform, font = printer.random.uniform, printer.font(tag)
    shrink, blur, noise = min(np.exp(uniform(-0.3, most_shrunk)), 5), uniform(0.2, 1), uniform(0, 16)
    level = int(uniform(130, 190)) if uniform() < 0.4 else None
    lines = []
    for _ in range(count):
        text = printer.text(tag, CHARACTERS // 2 if tag == "zh-Hans" else CHARACTERS)
        image = printer.line(text, font, EM, round(1.5 * EM), 1.05 * EM)
        small = image.resize([max(round(side / max(shrink, 1)), 1) for side in image.size], Image.Resampling.BOX)
        lines.append((text, np.array(printer.scanned(small, blur, noise, level).resize(image.size))))
    return lines


def plain(text: str) -> str:
    return unicodedata.normalize("NFC", re.sub(f"[{JOINERS}]", "", text))


def right_characters(reading: Reading, truth: str) -> np.ndarray:
    """A character that was dropped counts against the one that follows it."""
    is_right = np.ones(len(reading.text), bool)
    for kind, start, end, _, _ in SequenceMatcher(None, reading.text, plain(truth), False).get_opcodes():
        if kind != "equal":
            start = min(start, len(is_right) - 1)
            is_right[start : max(end, start + 1)] = False
    return is_right | np.array([character in JOINERS for character in reading.text])


def curve(pairs: list[tuple[Reading, str]]) -> list[list[float]]:
    pairs = [(reading, truth) for reading, truth in pairs if reading.text]
    is_letter = np.array([character != " " for reading, _ in pairs for character in reading.text])
    claimed = np.concatenate([reading.sureness for reading, _ in pairs])[is_letter]
    is_right = np.concatenate([right_characters(*pair) for pair in pairs])[is_letter]
    bins = [np.digitize(claimed, EDGES) == index for index in range(1, len(EDGES))]
    points = np.array([(claimed[each].mean(), is_right[each].mean()) for each in bins if each.sum() >= FEWEST_IN_BIN])
    return [points[:, 0].round(4).tolist(), np.maximum.accumulate(points[:, 1]).round(4).tolist()]


def read_pages(printer: Printer, name: str) -> list[list[tuple[Reading, str]]]:
    """Each page's readings, with the engine's own confidence, and their true text."""
    tags, pages = LANGUAGES.get(name, "en").split(), []
    for index in range(PAGES.get(name, USUAL_PAGES)):
        texts, lines = zip(*page(printer, tag := tags[index % len(tags)]), strict=True)
        with patch.object(choice, "calibrated", lambda reading, _: reading):
            readings = choice.EngineChoice(ENGINES[name], Ocr().weights, "cpu").read(lines, (tag,))
        pages.append(list(zip(readings, texts, strict=True)))
    return pages


def main(root: Path) -> None:
    printer = Printer(root, seed=1)
    curves = {name: curve([pair for pairs in read_pages(printer, name) for pair in pairs]) for name in ENGINES}
    calibration.PATH.write_text(
        "{\n" + ",\n".join(f'"{name}": {json.dumps(curves[name])}' for name in curves) + "\n}\n"
    )


if __name__ == "__main__":
    main(Path(sys.argv[1]))
