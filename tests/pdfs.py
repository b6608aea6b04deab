"""Real PDFs for tests, benchmarks and examples, the same bytes on every run.

    pdf = Pdf()
    page = pdf.page()
    page.text("A heading", 72, 72, size=18, font=BOLD)
    page.paragraphs(PARAGRAPHS, y=100)
    pdf.page().image(render(simple()))  # a scan
    data = pdf.bytes()

Positions are in points from the top left, and `y` is a baseline. Only `Page.raw` uses PDF's own upward axis.
"""

import io
import math
import zlib
from pathlib import Path

import pypdfium2
from PIL import Image

from tests.embedding import EMBEDDED_KINDS, Font, Subset
from tests.prose import PARAGRAPHS, PROSE, sentences
from tests.typefaces import typeface

__all__ = ["EMBEDDED_KINDS", "PARAGRAPHS", "PROSE", "Font", "Pdf", "render", "scanned", "sentences", "simple"]

SANS = Font("DejaVuSans")
BOLD = Font("DejaVuSans-Bold")
ITALIC = Font("DejaVuSans-Oblique")
SERIF = Font("STIXGeneral")
MONO = Font("DejaVuSansMono")
HELVETICA = Font("Helvetica", "standard")
CHINESE = Font("STSong-Light", "cjk")
JAPANESE = Font("HeiseiMin-W3", "cjk")
MARGIN = 72


def _bytes(content):
    return content.encode("latin-1") if isinstance(content, str) else content


def _numbers(*values):
    return " ".join(f"{value:.4f}".rstrip("0").rstrip(".") for value in values)


def string(text):
    """A PDF text string, for metadata, /ActualText and the like."""
    return f"<feff{text.encode('utf-16-be').hex()}>"


def wrap(text, width, size=11, font=SANS):
    """Break text into lines that fit."""
    space = "" if font.kind == "cjk" else " "
    lines, used = [], math.inf
    for word in text.split() if space else text:
        used += font.width(space + word, size)
        if used <= width:
            lines[-1] += space + word
        else:
            lines.append(word)
            used = font.width(word, size)
    return lines


class Page:
    def __init__(self, pdf, width, height, entries):
        self.pdf, self.width, self.height = pdf, width, height
        self.entries = entries
        """More entries for the page dictionary, such as "/Rotate 90"."""
        self.reference = pdf.add()
        self._content = []
        self._resources = {}

    def raw(self, operators):
        """Append content-stream operators, as str or bytes."""
        self._content.append(_bytes(operators))
        return self

    def resource(self, category, name, value):
        """Name a resource, as in `resource("XObject", "/X1", pdf.add(...))`, and return the name."""
        self._resources.setdefault(category, {})[name] = value
        return name

    def font(self, font=SANS):
        """The font's resource name, for `Tf`."""
        subset = self.pdf.subset(font)
        return self.resource("Font", subset.resource, subset.reference)

    def encode(self, text, font=SANS):
        """A string operand that shows the text, for `Tj`."""
        return self.pdf.subset(font).encode(text)

    def text(self, text, x=MARGIN, y=MARGIN, size=11, font=SANS, angle=0, state=""):
        """One line, turned `angle` degrees anticlockwise. `state` holds operators such as "3 Tr" or "1 0 0 rg"."""
        cos, sin = math.cos(math.radians(angle)), math.sin(math.radians(angle))
        matrix = _numbers(cos, sin, -sin, cos, x, self.height - y)
        return self.raw(f"q BT {state} {self.font(font)} {size} Tf {matrix} Tm {self.encode(text, font)} Tj ET Q")

    def paths(self, text, x=MARGIN, y=MARGIN, size=11, font=SANS):
        """One line, with each letter drawn as a filled path."""
        for character in text:
            matrix = _numbers(size / 1000, 0, 0, size / 1000, x, self.height - y)
            self.raw(f"q {matrix} cm {typeface(font.face).path_operators(character)} Q")
            x += font.width(character, size)
        return self

    def paragraphs(self, texts, x=MARGIN, y=MARGIN, size=11, font=SANS, width=None, leading=1.3, draw=None, **options):
        """Set a string, or several, in wrapped lines, by `text` or by `draw=page.paths`. Returns the next free `y`."""
        for text in [texts] if isinstance(texts, str) else texts:
            for line in wrap(text, width or self.width - MARGIN - x, size, font):
                (draw or self.text)(line, x, y, size, font, **options)
                y += size * leading
            y += size * 0.8
        return y

    def line(self, x0, y0, x1, y1, state="0.5 w"):
        return self.raw(f"q {state} {_numbers(x0, self.height - y0)} m {_numbers(x1, self.height - y1)} l S Q")

    def rectangle(self, x0, top, x1, bottom, paint="S", state="0.5 w"):
        return self.raw(f"q {state} {_numbers(x0, self.height - bottom, x1 - x0, bottom - top)} re {paint} Q")

    def table(self, rows, x=MARGIN, y=MARGIN, column=110, size=10, font=SANS, header=BOLD, ruled=True):
        """A grid whose top is at `y`. Returns its bottom."""
        for index, row in enumerate(rows):
            for place, cell in enumerate(row):
                left = x + place * column
                self.text(cell, left + size / 2, y + size * 1.35, size, font if index else header)
                if ruled:
                    self.rectangle(left, y, left + column, y + 2 * size)
            y += 2 * size
        return y

    def image(self, picture, box=None, jpeg=False):
        """Draw a PIL image of mode 1, L or RGB into (x0, top, x1, bottom), or over the whole page."""
        entries = (
            f"/Subtype /Image /Width {picture.width} /Height {picture.height} /BitsPerComponent "
            f"{1 if picture.mode == '1' else 8} /ColorSpace /Device{'RGB' if picture.mode == 'RGB' else 'Gray'}"
        )
        if jpeg:
            picture.save(file := io.BytesIO(), "JPEG")
            reference = self.pdf.add(f"{entries} /Filter /DCTDecode", file.getvalue())
        else:
            reference = self.pdf.add(entries, picture.tobytes())
        return self.place(reference, box)

    def place(self, reference, box=None):
        """Draw an image that the file already has."""
        x0, top, x1, bottom = box or (0, 0, self.width, self.height)
        name = self.resource("XObject", f"/Im{reference.split()[0]}", reference)
        return self.raw(f"q {_numbers(x1 - x0, 0, 0, bottom - top, x0, self.height - bottom)} cm {name} Do Q")

    def write(self, parent):
        resources = " ".join(
            f"/{category} << {' '.join(f'{name} {value}' for name, value in named.items())} >>"
            for category, named in self._resources.items()
        )
        contents = self.pdf.add("", b"\n".join(self._content))
        self.pdf.put(
            self.reference,
            f"<< /Type /Page /Parent {parent} /MediaBox [0 0 {self.width} {self.height}] "
            f"/Resources << {resources} >> /Contents {contents} {self.entries} >>",
        )


class Pdf:
    def __init__(self, catalog="", compress=True, **info):
        """`catalog` holds more entries, such as "/Lang (de)". `info` is metadata, such as `title="Report"`."""
        self.catalog = catalog
        self.pages = []
        self._compress = compress
        self._info = info
        self._objects = []
        self._subsets = {}

    def page(self, width=612, height=792, entries=""):
        self.pages.append(Page(self, width, height, entries))
        return self.pages[-1]

    def subset(self, font):
        """The font as this PDF has it, with its `reference`, its `resource` name and its `codes` by character."""
        if font not in self._subsets:
            self._subsets[font] = Subset(font, len(self._subsets), self.add())
        return self._subsets[font]

    def add(self, body="null", stream=None):
        """Store an object and return a reference to it. For a stream, `body` is its entries, without << >>."""
        self._objects.append(b"")
        return self.put(f"{len(self._objects)} 0 R", body, stream)

    def put(self, reference, body, stream=None):
        """Replace an object, so that objects can refer to each other."""
        if stream is not None:
            stream = _bytes(stream)
            if self._compress and "/Filter" not in body:
                body, stream = f"{body} /Filter /FlateDecode", zlib.compress(stream)
            body = b"<< /Length %d %s >>\nstream\n%s\nendstream" % (len(stream), _bytes(body), stream)
        self._objects[int(reference.split()[0]) - 1] = _bytes(body)
        return reference

    def bytes(self):
        kept = len(self._objects)
        tree = self.add()
        for page in self.pages:
            page.write(tree)
        for subset in self._subsets.values():
            self.put(subset.reference, subset.dictionary(self.add))
        kids = " ".join(page.reference for page in self.pages)
        self.put(tree, f"<< /Type /Pages /Count {len(self.pages)} /Kids [{kids}] >>")
        root = self.add(f"<< /Type /Catalog /Pages {tree} {self.catalog} >>")
        info = self.add(f"<< {' '.join(f'/{key.title()} {string(value)}' for key, value in self._info.items())} >>")
        data = _serialise(self._objects, f"/Root {root} /Info {info}")
        del self._objects[kept:]
        return data

    def save(self, path):
        Path(path).write_bytes(self.bytes())
        return path


def _serialise(objects, trailer):
    data = bytearray(b"%PDF-1.7\n%\xe2\xe3\xcf\xd3\n")
    table = bytearray(b"xref\n0 %d\n0000000000 65535 f \n" % (len(objects) + 1))
    for number, body in enumerate(objects, 1):
        table += b"%010d 00000 n \n" % len(data)
        data += b"%d 0 obj\n%s\nendobj\n" % (number, body)
    ending = f"trailer\n<< /Size {len(objects) + 1} {trailer} >>\nstartxref\n{len(data)}\n%%EOF\n"
    return bytes(data + table + ending.encode())


def simple(*pages, font=SANS, size=11, **info):
    """A PDF with a page for each argument: a paragraph, or a list of them. With none, one page of English."""
    pdf = Pdf(**info)
    for paragraphs in pages or [PARAGRAPHS]:
        pdf.page().paragraphs(paragraphs, font=font, size=size)
    return pdf.bytes()


def type3_page(glyphs, width=600):
    """A PDF that shows each of some glyph procedures once, in a Type3 font with no map to Unicode."""
    pdf = Pdf()
    names = [f"/g{index}" for index in range(len(glyphs))]
    procedures = " ".join(f"{n} {pdf.add('', f'{width} 0 d0 {g}')}" for n, g in zip(names, glyphs, strict=True))
    font = pdf.add(
        "<< /Type /Font /Subtype /Type3 /FontBBox [0 0 0 0] /FontMatrix [0.001 0 0 0.001 0 0] /FirstChar 1 "
        f"/Widths [{f'{width} ' * len(glyphs)}] /Encoding << /Differences [1 {' '.join(names)}] >> "
        f"/CharProcs << {procedures} >> >>"
    )
    page = pdf.page()
    page.raw(f"BT {page.resource('Font', '/T', font)} 12 Tf 72 700 Td <{bytes(range(1, len(glyphs) + 1)).hex()}> Tj ET")
    return pdf.bytes()


def fax(mask):
    """Group 4 data for a mask, from libtiff by way of Pillow."""
    Image.fromarray(mask.astype(bool)).save(file := io.BytesIO(), "TIFF", compression="group4")
    tags = Image.open(file).tag_v2
    return file.getvalue()[tags[273][0] :][: tags[279][0]]


def render(data, page=1, dpi=150):
    """A page as a grey PIL image."""
    with pypdfium2.PdfDocument(data) as document:
        return document[page - 1].render(scale=dpi / 72, grayscale=True).to_pil().convert("L")


def scanned(data, dpi=150, skew=0, jpeg=False):
    """The same pages as pictures with no text layer, turned `skew` degrees anticlockwise."""
    with pypdfium2.PdfDocument(data) as document:
        sizes = [document.get_page_size(index) for index in range(len(document))]
    pdf = Pdf()
    for number, size in enumerate(sizes, 1):
        picture = render(data, number, dpi).rotate(skew, Image.Resampling.BICUBIC, fillcolor=255)
        pdf.page(*size).image(picture, jpeg=jpeg)
    return pdf.bytes()
