"""Sets random formulas with pdfLaTeX, reads them back with pdfq, and prints those that differ.

    python -m scripts.formula_round_trips [--fonts times euler] [--count 100] [--seed 1]
    python -m scripts.formula_round_trips --save      # makes docs/formulas.pdf and the tests' PDFs again

It needs TeX Live, and for some fonts Debian's texlive-fonts-extra.
"""

import argparse
import json
from pathlib import Path
from random import Random

import pdfq
from tests.layout.random_formulas import PREAMBLES, Formulas, numbered, typeset, without_spacing

TEST_FILES = Path("tests/layout/files")
EXAMPLE = Path("docs/formulas.pdf")
TEST_FONTS = ("computer-modern", "times", "libertinus")
TEST_COUNT = 30


def make(font: str, count: int, seed: int) -> tuple[list[str], bytes]:
    random = Random(f"{font} {seed}")
    sources = [Formulas(random).formula() for _ in range(count)]
    return sources, typeset(numbered(sources), PREAMBLES[font], random.choice(["10pt", "11pt", "12pt"]))


def compare(font: str, sources: list[str], pdf: bytes) -> None:
    read = {block.formula.number: block.formula for block in pdfq.process_pdf(pdf, ocr="off").blocks if block.formula}
    same = marked = 0
    for number, source in enumerate(sources, 1):
        formula = read.get(str(number))
        if formula and without_spacing(formula.latex) == without_spacing(source):
            same += 1
        elif formula and not formula.parsed:
            marked += 1
            print(f"({number}) {source}\n    not parsed")
        else:
            print(f"({number}) {source}\n    {formula.latex if formula else 'not found'}")
    print(f"{font}: {same} of {len(sources)} the same, {marked} marked as not parsed")


def save() -> None:
    sources = {}
    for font in TEST_FONTS:
        sources[font], pdf = make(font, TEST_COUNT, seed=0)
        (TEST_FILES / f"random-{font}.pdf").write_bytes(pdf)
    (TEST_FILES / "random.json").write_text(json.dumps(sources, indent=1) + "\n")
    EXAMPLE.write_bytes(typeset(EXAMPLE.with_suffix(".tex").read_text(), PREAMBLES["computer-modern"]))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("--fonts", nargs="+", choices=PREAMBLES, default=list(PREAMBLES))
    parser.add_argument("--count", type=int, default=100)
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--save", action="store_true")
    arguments = parser.parse_args()
    if arguments.save:
        save()
        return
    for font in arguments.fonts:
        compare(font, *make(font, arguments.count, arguments.seed))


if __name__ == "__main__":
    main()
