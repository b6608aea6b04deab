"""Generated documents, from one page to thousands."""

import io
import random
from functools import cache
from itertools import cycle, islice

import pikepdf

from tests import pdfs

SHIFTED = {chr(code): chr(code - 15) for code in range(ord("a"), ord("z") + 1)}


def _report(pages, body=pdfs.SERIF):
    pdf = pdfs.Pdf()
    for number in range(1, pages + 1):
        page = pdf.page().text(f"{number} Survey of the harbour", size=16, font=pdfs.BOLD).text(str(number), 300, 760)
        y = page.paragraphs([pdfs.sentences(7, number * 4 + part) for part in range(4)], y=100, size=10, font=body)
        if number % 4 == 0:
            page.table(
                [["Berth", "Depth", "Dues"], *([f"Quay {row}", f"{row}.5 m", f"{row}40"] for row in range(5))], y=y
            )
    return pdf.bytes()


def _chinese(pages):
    pdf = pdfs.Pdf()
    for _ in range(pages):
        pdf.page().paragraphs([pdfs.PROSE["zh"] * 3] * 3, size=10, font=pdfs.CHINESE)
    return pdf.bytes()


def _map(operators):
    pdf, chance = pdfs.Pdf(), random.Random(0)
    page = pdf.page().text("Chart of the outer harbour", size=16, font=pdfs.BOLD)
    for _ in range(operators // 10):
        x, y = chance.uniform(50, 550), chance.uniform(50, 680)
        steps = (f"{x + chance.uniform(-9, 9):.2f} {y + chance.uniform(-9, 9):.2f} l" for _ in range(8))
        page.raw(f"{x:.2f} {y:.2f} m {' '.join(steps)} S")
    return pdf.bytes()


def _encrypted(data, **method):
    with pikepdf.open(io.BytesIO(data)) as pdf:
        pdf.save(output := io.BytesIO(), encryption=pikepdf.Encryption(owner="keeper", **method))
    return output.getvalue()


def long_report(pages):
    """Its text repeats, which makes it quick to build, but each page has a content stream of its own."""
    with pikepdf.open(io.BytesIO(document("300-pages"))) as pdf:
        models, kids = [page.obj for page in pdf.pages], []
        for model in islice(cycle(models), pages):
            kids.append(page := pdf.make_indirect(model.copy()))
            page.Contents = pdf.make_stream(model.Contents.read_bytes())
        pdf.Root.Pages.Kids, pdf.Root.Pages.Count = kids, pages
        pdf.save(output := io.BytesIO())
    return output.getvalue()


RECIPES = {
    "1-page": lambda: _report(1),
    "20-pages": lambda: _report(20),
    "300-pages": lambda: _report(300),
    "3000-pages": lambda: _report(3000),
    "garbled": lambda: _report(20, pdfs.Font("STIXGeneral", claims=SHIFTED, bare=True)),
    "chinese": lambda: _chinese(20),
    "map": lambda: _map(1_000_000),
    "rc4": lambda: _encrypted(document("20-pages"), R=3, aes=False, metadata=False),
    "aes-256": lambda: _encrypted(document("20-pages"), R=6),
}


@cache
def document(name):
    return RECIPES[name]()
