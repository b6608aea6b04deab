"""What the layout tests share: reading a built PDF, parsing Markdown, and pages made straight from columns."""

import re
from html.parser import HTMLParser

import numpy as np
from markdown_it import MarkdownIt
from pdfminer.layout import LAParams

import pdfq
from pdfq.layout import Composer, group
from pdfq.model import GLYPH, SHAPE, Font, PageContent, to_codepoints
from tests import pdfs

COMMONMARK = MarkdownIt("commonmark").enable(["table", "strikethrough"])
FONTS = [
    Font("Plain"),
    Font("Bold", bold=True),
    Font("Italic", italic=True),
    Font("Both", bold=True, italic=True),
    Font("Mono", monospace=True),
]


def new_page(**options):
    return pdfs.Pdf(**options).page()


def read(page, **laparams):
    """The document that a built page belongs to."""
    return pdfq.process_pdf(page.pdf.bytes(), ocr="off", laparams=LAParams(**laparams))


def styled(page, x, y, *parts, size=11):
    """One line from (text, font) pairs. Returns the x at which it ends."""
    for text, font in parts:
        page.text(text, x, y, size, font)
        x += font.width(text, size)
    return x


def words(text):
    return re.findall(r"[^\W_]+", text)


class Rendered(HTMLParser):
    """Markdown as a CommonMark parser shows it."""

    def __init__(self, markdown):
        super().__init__()
        self.text, self.tags, self.links, self.comments = "", [], [], []
        self.html = COMMONMARK.render(markdown)
        self.feed(self.html)
        self.close()

    def handle_starttag(self, tag, attributes):
        self.tags.append(tag)
        self.links += [value for name, value in attributes if name == "href"]

    def handle_data(self, data):
        self.text += data

    def handle_comment(self, data):
        self.comments.append(data.strip())


def columns(runs, shapes=()):
    """A page from (text, x, y, size, font, angle, flags) runs, of which the last fields may be left out."""
    glyphs, text = [], ""
    for run in runs:
        characters, x, y, size, font, angle, flags = (*run, *(10, 0, 0, 0)[len(run) - 3 :])
        for character in characters:
            width = size / 2
            box = (x, y - 0.8 * size, x + width, y + 0.2 * size)
            code = ord(character[0]) if character else 0
            glyphs.append((*box, x, y, width, size, 0, 1, font, code, len(text), len(character), -1, 0, flags, angle))
            text += character
            x, y = x + width * np.cos(np.radians(angle)), y - width * np.sin(np.radians(angle))
    with np.errstate(over="ignore"):
        records = np.array(glyphs, GLYPH)
        drawn = np.array([(*box, 0x808080, 4, 0, kind, filled, not filled) for *box, kind, filled in shapes], SHAPE)
    return PageContent(1, 612, 792, FONTS, to_codepoints(text), records, drawn)


def lay_out(content, gaps=()):
    laparams = LAParams()
    return Composer(laparams).compose([(content, group(content, laparams), gaps)])[0]
