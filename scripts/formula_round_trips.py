"""Sets random formulas, reads them back with pdfq, and prints those that differ.

    python -m scripts.formula_round_trips [--producers times libreoffice] [--count 100] [--seed 1]
    python -m scripts.formula_round_trips --save      # makes docs/formulas.pdf and the tests' PDFs again

The producers that are named after fonts are pdfLaTeX. They need TeX Live, and some Debian's texlive-fonts-extra.
The others need libreoffice-writer with libreoffice-math, or Chromium with the Latin Modern and DejaVu maths fonts.
"""

import argparse
import json
from collections import Counter
from functools import partial
from pathlib import Path
from random import Random

import pdfq
from scripts.formula_editors import with_chromium, with_libreoffice
from tests.layout.random_formulas import PREAMBLES, Formulas, numbered, outcome, typeset

TEST_FILES = Path("tests/layout/files")
EDITORS = {
    "libreoffice": with_libreoffice,
    "chromium": partial(with_chromium, font="Latin Modern Math"),
    "chromium-dejavu": partial(with_chromium, font="DejaVu Math TeX Gyre"),
}
TEST_PRODUCERS = ("computer-modern", "times", "libertinus", "bitmaps", "libreoffice", "chromium")
TEST_COUNT = 30


def make(producer: str, count: int, seed: int) -> tuple[list[str], bytes]:
    random = Random(f"{producer} {seed}")
    sources = [Formulas(random).formula() for _ in range(count)]
    if producer in EDITORS:
        return sources, EDITORS[producer](sources)
    return sources, typeset(numbered(sources), PREAMBLES[producer], random.choice(["10pt", "11pt", "12pt"]))


def compare(producer: str, sources: list[str], pdf: bytes) -> None:
    read = {block.formula.number: block.formula for block in pdfq.process_pdf(pdf, ocr="off").blocks if block.formula}
    outcomes: Counter[str] = Counter()
    for number, source in enumerate(sources, 1):
        formula = read.get(str(number))
        outcomes[found := outcome(formula, source, producer)] += 1
        if found != "the same":
            print(
                f"({number}) {source}\n    {formula.latex if formula else ''}\n    {found}: {formula and formula.doubt}"
            )
    print(f"{producer}, of {len(sources)}: {'; '.join(f'{count} {name}' for name, count in outcomes.most_common())}")


def save() -> None:
    sources = {}
    for producer in TEST_PRODUCERS:
        sources[producer], pdf = make(producer, TEST_COUNT, seed=0)
        (TEST_FILES / f"random-{producer}.pdf").write_bytes(pdf)
    (TEST_FILES / "random.json").write_text(json.dumps(sources, indent=1) + "\n")
    example, unusual = Path("examples/formulas.tex").read_text(), (TEST_FILES / "unusual-formulas.tex").read_text()
    Path("docs/formulas.pdf").write_bytes(typeset(example, PREAMBLES["computer-modern"]))
    for font in ("computer-modern", "bitmaps"):
        (TEST_FILES / f"unusual-{font}.pdf").write_bytes(typeset(unusual, PREAMBLES[font]))


def main() -> None:
    producers = [*PREAMBLES, *EDITORS]
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("--producers", nargs="+", choices=producers, default=producers)
    parser.add_argument("--count", type=int, default=100)
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--save", action="store_true")
    arguments = parser.parse_args()
    if arguments.save:
        save()
        return
    for producer in arguments.producers:
        compare(producer, *make(producer, arguments.count, arguments.seed))


if __name__ == "__main__":
    main()
