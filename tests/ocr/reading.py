"""Small pages for OCR, and ways to check what was read."""

import re
from collections import Counter

import numpy as np
from PIL import Image

import pdfq
from pdfq.ocr import Reading
from tests import pdfs

WEIGHT_FILES = ("english_g2.pth", "craft_mlt_25k.pth")
PACKS = ("eng", "ell", "heb", "vie")
TEXT = pdfs.PARAGRAPHS[0]
OTHER_TEXT = pdfs.PARAGRAPHS[1]
WIDTH, HEIGHT = 480, 260


def small_page(text=TEXT, **options):
    pdf = pdfs.Pdf()
    pdf.page(WIDTH, HEIGHT).paragraphs([text], 40, 60, width=WIDTH - 80, **options)
    return pdf.bytes()


def picture_of(text=TEXT, dpi=200, **options):
    return pdfs.render(small_page(text, **options), dpi=dpi)


def shown_in(language, text):
    """A picture of the text. Hebrew's lines are turned round, since `Pdf` sets every line from the left."""
    pdf = pdfs.Pdf()
    page = pdf.page(WIDTH, HEIGHT)
    for index, line in enumerate(pdfs.wrap(text, WIDTH - 80)):
        page.text(line[::-1] if language == "he" else line, 40, 60 + 16 * index)
    return pdfs.render(pdf.bytes(), dpi=200)


def page_of(picture, dpi=200, **options):
    pdf = pdfs.Pdf()
    pdf.page(picture.width * 72 / dpi, picture.height * 72 / dpi).image(picture, **options)
    return pdf.bytes()


def photograph(width=600, height=400, seed=0):
    """Smooth shapes with grain at several scales."""
    random = np.random.default_rng(seed)
    layers = [
        weight
        * np.asarray(Image.fromarray(random.random((height // cell, width // cell), "f4")).resize((width, height)))
        for cell, weight in ((100, 150), (20, 60), (3, 40))
    ]
    return Image.fromarray(sum(layers).clip(0, 255).astype(np.uint8))


def read(data, **options):
    (page,) = pdfq.process_pdf(data, **options).pages
    assert page.error is None
    return page


def words(text):
    return Counter(re.findall(r"\w+", text.lower()))


def likeness(text, expected):
    """1 when the words are the same. A word that is missing, misread or doubled lowers it."""
    found, wanted = words(text), words(expected)
    return (found & wanted).total() / max(found.total(), wanted.total())


class Spy:
    """A user's engine that answers `text` for every line, and keeps what it was shown."""

    name = "spy"

    def __init__(self, text="some words", confidence=0.99):
        self.reading = Reading(text, confidence)
        self.lines, self.languages = [], []

    def recognise(self, lines, languages):
        self.lines += lines
        self.languages.append(languages)
        return [self.reading] * len(lines)
