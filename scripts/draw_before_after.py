"""Draw docs/before-after.png from the garbled page of the example.

Run from the repository's root, with the dev extra: python -m scripts.draw_before_after
"""

from pathlib import Path

from PIL import Image, ImageDraw, ImageFont, ImageOps

import pdfq
from pdfq.display.html import TINTS
from scripts.make_example import TARGET as EXAMPLE
from tests import pdfs
from tests.typefaces import FOLDER

TARGET = Path(__file__).parents[1] / "docs" / "before-after.png"
GARBLED_PAGE = 2
PANEL_WIDTH, PANEL_HEIGHT, TITLE_HEIGHT, PADDING = 600, 224, 42, 16
COLOURS = 32


def panel(title: str, tint: str, content: Image.Image | str) -> Image.Image:
    image = Image.new("RGB", (PANEL_WIDTH, TITLE_HEIGHT + PANEL_HEIGHT), "white")
    pen = ImageDraw.Draw(image)
    pen.rectangle((0, 0, PANEL_WIDTH, TITLE_HEIGHT), TINTS[tint])
    pen.text((PADDING, TITLE_HEIGHT / 2), title, "white", ImageFont.truetype(f"{FOLDER}/DejaVuSans-Bold.ttf", 20), "lm")
    corner = (PADDING, TITLE_HEIGHT + PADDING)
    if isinstance(content, str):
        pen.text(corner, content, "black", ImageFont.truetype(f"{FOLDER}/DejaVuSansMono.ttf", 14), spacing=8)
    else:
        image.paste(ImageOps.contain(content, (PANEL_WIDTH - 2 * PADDING, PANEL_HEIGHT - 2 * PADDING)), corner)
    return ImageOps.expand(image, 2, TINTS[tint])


def draw() -> Image.Image:
    (page,) = pdfq.process_pdf(EXAMPLE, pages=[GARBLED_PAGE], ocr="off").pages
    picture = pdfs.render(EXAMPLE.read_bytes(), GARBLED_PAGE, dpi=300)
    panels = [
        panel("The page", "plain", picture.crop(ImageOps.invert(picture).getbbox())),
        panel("What its text layer says", "bad", page.raw_text),
        panel("What pdfq gives, with no OCR", "good", page.text),
    ]
    width, height = panels[0].size
    sheet = Image.new("RGB", (2 * width + 3 * PADDING, 2 * height + 3 * PADDING), "white")
    sheet.paste(panels[0], ((sheet.width - width) // 2, PADDING))
    sheet.paste(panels[1], (PADDING, height + 2 * PADDING))
    sheet.paste(panels[2], (width + 2 * PADDING, height + 2 * PADDING))
    return sheet.quantize(COLOURS, Image.Quantize.MAXCOVERAGE)


if __name__ == "__main__":
    draw().save(TARGET, optimize=True)
