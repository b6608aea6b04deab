"""Score OCR's confidence limits, its script model and its reuse of glyphs, on scans that none of them was fitted to.

    python -m scripts.score_ocr_data SOURCES HELD_OUT_FONTS

The first folder has the packages of scripts/ocr_packages.txt unpacked in it, and the second those of
scripts/ocr_packages_held_out.txt. A script that has no held-out font is printed in the others, with new text and noise.
"""

import sys
from collections import Counter
from pathlib import Path
from unittest.mock import patch

import numpy as np

from pdfq import Thresholds
from pdfq.ocr import Ocr, Reading
from pdfq.ocr.engines import calibration, choice
from pdfq.ocr.languages import SCRIPTS, languages_of
from pdfq.ocr.page_scripts import PageScripts
from scripts.fit_ocr_confidence import ENGINES, page, plain, read_pages
from scripts.printed_lines import Printer

GOOD_PAGE, BAD_PAGE = 0.95, 0.85
"""Shares of the words that are right."""
SCRIPT_PAGES, LATIN_PAGES = 8, 60
LONG_PAGES, LONG_PAGE_LINES = 12, 40
LEGIBLE = 0.9
"""The logarithm of how far a page is shrunk, at the most."""


def share_of_words(pairs: list[tuple[Reading, str]]) -> float:
    found = Counter(word.strip(".,") for reading, _ in pairs for word in plain(reading.text).split())
    wanted = Counter(word.strip(".,") for _, truth in pairs for word in plain(truth).split())
    return (found & wanted).total() / wanted.total()


def score_limit(name: str, pages: list[list[tuple[Reading, str]]]) -> None:
    def confidence(pairs: list[tuple[Reading, str]]) -> float:
        readings = [calibration.calibrated(reading, name) for reading, _ in pairs]
        return np.average([each.confidence for each in readings], weights=[len(each.text) + 1e-9 for each in readings])

    gates = Thresholds().ocr
    chosen = gates.min_tesseract_confidence if name == "tesseract" else gates.min_page_confidence
    confidences, shares = np.array([(confidence(pairs), share_of_words(pairs)) for pairs in pages]).T
    good, bad = confidences[shares >= GOOD_PAGE], confidences[shares < BAD_PAGE]
    print(f"{name}: {len(good)} good pages, {len(bad)} bad")
    for limit in (chosen - 0.01, chosen, chosen + 0.01):
        print(f"  a page limit of {limit:.3f} flags {(good < limit).sum()} good and passes {(bad >= limit).sum()} bad")


def score_scripts(printer: Printer) -> None:
    right, total, mistakes = Counter[str](), Counter[str](), Counter[tuple[str, str]]()
    for script in SCRIPTS:
        tags = list(filter(printer.has, languages_of(script)[:10]))
        for index in range(LATIN_PAGES if script == "Latin" else SCRIPT_PAGES):
            tag = tags[index % len(tags)]
            told = PageScripts([]).of([line for _, line in page(printer, tag, most_shrunk=LEGIBLE)])
            fonts = "held-out" if printer.is_other_font(printer.font(tag)) else "known"
            kind = "Latin" if script == "Latin" else f"other scripts in {fonts} fonts"
            right[kind] += told.count(script)
            total[kind] += len(told)
            mistakes.update((script, each) for each in told if each != script)
    for kind in total:
        print(f"{kind}: {right[kind]} of {total[kind]} lines right")
    print("taken for another:", *(f"{a} for {b} ({count})" for (a, b), count in mistakes.most_common()))


def score_repeats(printer: Printer) -> None:
    pages = [list(zip(*page(printer, "en", LONG_PAGE_LINES, LEGIBLE), strict=True)) for _ in range(LONG_PAGES)]
    for title, scripts in (("reusing glyphs", choice.SEPARATE_LETTERS), ("reading every word", ())):
        with patch.object(choice, "SEPARATE_LETTERS", scripts):
            read = [choice.EngineChoice("auto", Ocr().weights, "cpu").read(lines, ("en",)) for _, lines in pages]
        shares = [
            share_of_words(list(zip(each, texts, strict=True))) for each, (texts, _) in zip(read, pages, strict=True)
        ]
        print(f"{title}: {np.mean(shares):.2%} of the words right, {min(shares):.2%} on the worst page")


def main(root: Path, fonts: Path) -> None:
    printer = Printer(root, seed=2, other_fonts=fonts)
    score_scripts(printer)
    score_repeats(printer)
    for name in ENGINES:
        score_limit(name, read_pages(printer, name))


if __name__ == "__main__":
    main(*map(Path, sys.argv[1:]))
