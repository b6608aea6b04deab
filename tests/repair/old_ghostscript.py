"""Rewrites a page of bitmap fonts as Ghostscript 5 to 8 would have written it."""

from random import Random

import numpy as np

from pdfq.extract import PdfReader
from tests import pdfs

PIXELS_PER_POINT = 10
CODES = 256


def pooled(data, turned=False):
    """The bitmaps of all faces share codes in order of first use, at odd heights, with no width.

    Blank glyphs do the advancing. `turned` makes the lines run upwards, by turning the bitmaps and not the text.
    """
    rng, pdf = Random(0), pdfs.Pdf()
    procedures, widths, bitmaps, blanks, shown = [], [], {}, {}, []
    pen = None

    def new_code(width, body):
        procedures.append(pdf.add("", f"{width} 0 0 0 0 0 d1 {body}"))
        widths.append(width)
        return len(widths) - 1

    for key, x, y, width, height, mask in _ink(data, turned):
        if key not in bitmaps:
            offset = rng.randrange(-40, 40)
            image = f"BI /IM true /W {mask.shape[1]} /H {len(mask)} /BPC 1 /D [1 0] /F /AHx ID"
            body = (
                f"{width} 0 0 {-height} 0 {offset + height} cm {image} {np.packbits(mask, axis=1).tobytes().hex()}> EI"
            )
            bitmaps[key] = new_code(0, body), offset
        code, offset = bitmaps[key]
        if pen and pen[1] == y - offset and 0 < x - pen[0] < 100 and len(blanks) < 20:
            if x - pen[0] not in blanks:
                blanks[x - pen[0]] = new_code(x - pen[0], "")
            shown.append(_show(blanks[x - pen[0]]))
        else:
            shown.append(f"0.1 0 0 -0.1 {x / PIXELS_PER_POINT} {792 - (y - offset) / PIXELS_PER_POINT} Tm")
        shown.append(_show(code))
        pen = x, y - offset
    page = pdf.page(792, 792)
    for first in range(0, len(widths), CODES):
        names = [f"/a{code}" for code in range(len(widths[first : first + CODES]))]
        font = pdf.add(
            "<< /Type /Font /Subtype /Type3 /FontBBox [0 -100 200 200] /FontMatrix [1 0 0 1 0 0] /FirstChar 0 "
            f"/LastChar {len(names) - 1} /Widths [{' '.join(map(str, widths[first : first + CODES]))}] "
            f"/Encoding << /Differences [0 {' '.join(names)}] >> "
            f"/CharProcs << {' '.join(map(' '.join, zip(names, procedures[first:], strict=False)))} >> >>"
        )
        page.resource("Font", f"/P{first // CODES}", font)
    page.raw(f"BT {' '.join(shown)} ET")
    return pdf.bytes()


def _show(code):
    return f"/P{code // CODES} 1 Tf <{code % CODES:02x}> Tj"


def _ink(data, turned):
    """Each glyph's bitmap, with its left, top, width and height in pixels from the top left of the page."""
    with PdfReader(data) as reader:
        for glyph in reader.read(1).glyphs:
            key = int(glyph["font"]), int(glyph["code"])
            for (a, _, _, d, e, f), mask in reader.fonts[key[0]].draw(key[1]).masks:
                size = float(glyph["size"])
                left, top = glyph["x"] + e * size, glyph["y"] - max(f, f + d) * size
                x, y, width, height = (round(PIXELS_PER_POINT * v) for v in (left, top, a * size, abs(d) * size))
                upright = mask if d > 0 else mask[::-1]
                if turned:
                    yield key, y, 7920 - x - width, height, width, np.rot90(upright)
                else:
                    yield key, x, y, width, height, upright
