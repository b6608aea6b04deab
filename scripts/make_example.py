"""Write examples/example.pdf: a sound page, a page with a lying font, and a scan.

Run from the repository's root, with the dev extra: python -m scripts.make_example
"""

from pathlib import Path

from PIL import Image

from pdfq import damage
from tests import pdfs

TARGET = Path(__file__).parents[1] / "examples" / "example.pdf"
PAGE_SIZE = (420, 420)
MARGIN = 42
BODY = pdfs.Font("DejaVuSans")
LYING = pdfs.Font("DejaVuSerif")
LANDINGS = [
    ("Species", "Tonnes", "Change"),
    ("Mackerel", "2,140", "+21%"),
    ("Herring", "1,385", "+17%"),
    ("Cod", "847", "+12%"),
]


def add_section(pdf: pdfs.Pdf, heading: str, paragraph: str, font: pdfs.Font = BODY, title: str = "") -> float:
    page, y = pdf.page(*PAGE_SIZE), 60
    if title:
        page.text(title, MARGIN, y, 20, pdfs.BOLD)
        y += 36
    page.text(heading, MARGIN, y, 14, pdfs.BOLD)
    return page.paragraphs(paragraph, MARGIN, y + 24, 10, font, width=PAGE_SIZE[0] - 2 * MARGIN, leading=1.4)


def build() -> bytes:
    landings, _, channel, visitors = pdfs.PARAGRAPHS
    pdf = pdfs.Pdf(catalog="/Lang (en)", title="Harbour report", producer="pdfq example")
    y = add_section(pdf, "Landings", landings, title="Harbour report")
    pdf.pages[0].table(LANDINGS, MARGIN, y + 4, column=112)
    add_section(pdf, "The new channel", channel, LYING)
    paper = pdfs.Pdf()
    add_section(paper, "Visitors", visitors)
    scan = pdfs.render(paper.bytes(), dpi=200).rotate(0.6, Image.Resampling.BICUBIC, fillcolor=255)
    pdf.page(*PAGE_SIZE).image(scan.point(lambda grey: grey // 64 * 85))
    return damage.pdf(pdf.bytes(), "shift", seed=1, strip=True, fonts=[LYING.face]).data


if __name__ == "__main__":
    TARGET.write_bytes(build())
