"""How many pages pdfq and its peers read rightly, flag, or pass on wrong. OCR is off.

    python -m benchmarks.accuracy [FOLDER] [--json] [--list]

With no folder, the cases are generated. docs/damage.md describes the folders that it takes.
"""

import argparse
import csv
import json
import logging
import sys
import tempfile
import unicodedata
from collections import Counter, defaultdict
from contextlib import suppress
from itertools import pairwise, product
from pathlib import Path
from random import Random
from typing import NamedTuple

import pdf_inspector
import pypdfium2
from pdfminer.high_level import extract_text
from pdfminer.layout import LAParams

import pdfq
from tests import pdfs

OUTCOMES = ("read", "flagged", "wrong")
SHARE_NEEDED = 0.9
FACES = ("DejaVuSans", "STIXGeneral", "DejaVuSerif-Italic", "DejaVuSansMono")
LANGUAGES = ("en", "fr", "de", "ru", "es", "el", "pl")


class Case(NamedTuple):
    path: Path
    page: int
    kind: str
    words: list[str]
    """What a reader sees on the page."""
    absent: list[str]
    """What the text must not hold."""


# Each tool gives the text that it vouches for, or None if it says that the page needs OCR.


def by_pdfq(path, page):
    (result,) = pdfq.process_pdf(path, pages=[page], ocr="off").pages
    return None if result.source == "unread" else result.text


def by_pdf_inspector(path, page):
    (result,) = pdf_inspector.extract_pages_markdown(str(path), [page - 1]).pages
    items = pdf_inspector.extract_text_with_positions(str(path), [page])  # its Markdown leaves out running heads
    return None if result.needs_ocr else "\n".join([result.markdown, *(item.text for item in items)])


def by_pdfminer(path, page):
    """It has no verdict, so a page counts as flagged when it is empty or has a glyph with no text."""
    text = extract_text(path, page_numbers=[page - 1], laparams=LAParams(all_texts=True))
    return text if text.strip() and "(cid:" not in text else None


TOOLS = {"pdfq": by_pdfq, "pdf-inspector": by_pdf_inspector, "pdfminer": by_pdfminer}


def squeezed(text):
    """Without spacing, punctuation and markup, on which tools may fairly differ."""
    text = unicodedata.normalize("NFKC", text).casefold()
    return "".join(c for c in text if not (c.isspace() or c in "`|" or unicodedata.category(c)[0] == "P"))


def outcome(tool, case):
    text = None
    with suppress(Exception):  # a tool that fails has misled nobody
        text = tool(case.path, case.page)
    if text is None:
        return "flagged"
    text = squeezed(text)
    found = sum(squeezed(word) in text for word in case.words)
    tainted = any(squeezed(string) in text for string in case.absent if squeezed(string))
    return "read" if found >= SHARE_NEEDED * len(case.words) and not tainted else "wrong"


def pdfium_words(path, page):
    with pypdfium2.PdfDocument(path) as document:
        return document[page - 1].get_textpage().get_text_range().replace("\ufffe", "").split()


def damage_case(folder, label):
    """The truth is what PDFium, which is not compared, reads in the clean copy.

    A damaged page is judged on what the damage changed, or a few wrong figures would hide among the right words.
    """
    path, page = folder / label["file"], int(label["page"])
    words = pdfium_words(folder / "clean" / label["document"], page)
    if label["kind"] == "dollar":
        return Case(path, page, "dollar", words, [f"{a}${b}" for a, b in pairwise(words)])
    changed = set(words) - set(pdfium_words(path, page))
    return Case(path, page, label["kind"], sorted(changed) or words, [])


def load_cases(folder):
    if (folder / "cases.jsonl").exists():
        records = [
            json.loads(line) for line in (folder / "cases.jsonl").read_text("utf-8-sig").split("\n") if line.strip()
        ]
        return [Case(folder / r["file"], r["page"], r["kind"], r["words"], r.get("absent", [])) for r in records]
    if (folder / "labels.csv").exists() and (folder / "clean").is_dir():
        with (folder / "labels.csv").open(encoding="utf-8-sig", newline="") as file:
            return [damage_case(folder, label) for label in csv.DictReader(file)]
    raise SystemExit(f"{folder} has no cases.jsonl, and is not a set that pdfq.damage.write_set wrote")


def generated_cases(folder, documents):
    """Every kind of damage, in several languages and font formats; half with the fonts' own tables stripped."""
    recipes = list(product(LANGUAGES, FACES, pdfs.EMBEDDED_KINDS))
    Random(0).shuffle(recipes)
    paths = []
    for index, (language, face, kind) in enumerate(recipes[:documents]):
        pdf = pdfs.Pdf()
        page = pdf.page()
        page.text(f"Harbour report {1987 + index}", size=16, font=pdfs.Font("DejaVuSans-Bold", kind))
        page.paragraphs(pdfs.PROSE[language].replace("fi", "ﬁ"), y=110, font=pdfs.Font(face, kind))
        paths.append(pdf.save(folder / f"{language}-{face}-{kind}.pdf"))
    sets = [pdfq.damage.write_set(paths[half::2], folder / f"set-{half}", strip=bool(half)) for half in (0, 1)]
    return [case for made in sets for case in load_cases(made.folder)]


def score(cases, list_misses=False):
    """Counts of outcomes, by kind of page and then by tool."""
    counts = defaultdict(lambda: {name: Counter(dict.fromkeys(OUTCOMES, 0)) for name in TOOLS})
    for case in cases:
        for name, tool in TOOLS.items():
            counts[case.kind][name][result := outcome(tool, case)] += 1
            if list_misses and name == "pdfq" and result != "read":
                print(result, case.path, case.page, file=sys.stderr)
    return dict(sorted(counts.items(), key=lambda item: (item[0] != "clean", item[0])))


def as_markdown(counts):
    others = [tools for kind, tools in counts.items() if kind != "clean"]
    rows = counts | {"all but clean": {name: sum((tools[name] for tools in others), Counter()) for name in TOOLS}}
    lines = [["read / flagged / wrong", "pages", *TOOLS], ["---"] * (2 + len(TOOLS))]
    for kind, tools in rows.items():
        cells = [" / ".join(str(tally[name]) for name in OUTCOMES) for tally in tools.values()]
        lines.append([kind, str(tools["pdfq"].total()), *cells])
    return "\n".join(f"| {' | '.join(line)} |" for line in lines)


def main():
    parser = argparse.ArgumentParser(description=__doc__.partition("\n")[0])
    parser.add_argument("folder", nargs="?", type=Path)
    parser.add_argument("--documents", type=int, default=28, help="how many clean ones to generate")
    parser.add_argument("--json", action="store_true")
    parser.add_argument("--list", action="store_true", help="name each page that pdfq did not read")
    arguments = parser.parse_args()
    logging.getLogger("pdfminer").setLevel(logging.CRITICAL)
    with tempfile.TemporaryDirectory() as scratch:
        folder = arguments.folder
        cases = load_cases(folder) if folder else generated_cases(Path(scratch), max(2, arguments.documents))
        counts = score(cases, arguments.list)
    print(json.dumps(counts) if arguments.json else as_markdown(counts))


if __name__ == "__main__":
    main()
