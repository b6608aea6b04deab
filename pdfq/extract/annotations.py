"""Text that lies on a page but outside its content: form fields, text boxes and stamps. Also links."""

import re
import textwrap
from typing import Any

from pdfminer.pdfpage import PDFPage
from pdfminer.pdftypes import PDFStream
from pdfminer.psparser import LIT
from pdfminer.utils import Rect, apply_matrix_rect, mult_matrix

from pdfq.extract.interpreter import Interpreter
from pdfq.extract.values import (
    Dictionary,
    as_dict,
    as_int,
    as_list,
    as_matrix,
    as_name,
    as_rect,
    as_stream,
    as_text,
    one_or_many,
    resolve,
)
from pdfq.model import Box, Link

SHOWS_TEXT = {"Widget", "FreeText", "Stamp", "Watermark"}
HIDDEN, NO_VIEW = 2, 32
MULTILINE, PASSWORD = 1 << 12, 1 << 13
MAX_ANCESTORS = 32
FONT_SIZE = re.compile(r"(\d{1,3}(?:\.\d+)?)\s+Tf")
USUAL_SIZE = 10.0
LETTER_WIDTH = 0.5  # ems, on average
HELVETICA = {"Subtype": LIT("Type1"), "BaseFont": LIT("Helvetica"), "Encoding": LIT("WinAnsiEncoding")}


def read_annotations(page: PDFPage, interpreter: Interpreter) -> list[Link]:
    """Draw the annotations that show text, and return the links."""
    links = []
    for reference in as_list(page.annots):
        annotation = as_dict(reference)
        subtype = as_name(annotation.get("Subtype"))
        if subtype == "Link":
            uri = resolve(as_dict(annotation.get("A")).get("URI"))
            if type(uri) is bytes and (rect := as_rect(annotation.get("Rect"))):
                box = Box(*apply_matrix_rect(interpreter.device.display, rect))
                links.append(Link(box, uri.decode("utf-8", "replace")))
        elif subtype in SHOWS_TEXT and not as_int(annotation.get("F")) & (HIDDEN | NO_VIEW):
            rect = as_rect(annotation.get("Rect"))
            if rect and not interpreter.device.hides(annotation.get("OC")):
                _draw(annotation, rect, interpreter)
    return links


def _draw(annotation: Dictionary, rect: Rect, interpreter: Interpreter) -> None:
    canvas = interpreter.device.canvas
    fields = as_dict(interpreter.rsrcmgr.document.catalog.get("AcroForm"))
    value = _value(annotation)
    stale = value and resolve(fields.get("NeedAppearances")) is True and "FT" in _with_ancestors(annotation)
    glyphs_before = canvas.glyph_count
    appearance = None if stale else appearance_of(annotation)
    if appearance and (box := as_rect(appearance.get("BBox"))):
        matrix = as_matrix(appearance.get("Matrix"))
        x0, y0, x1, y1 = apply_matrix_rect(matrix, box)
        if x1 > x0 and y1 > y0:
            across, up = (rect[2] - rect[0]) / (x1 - x0), (rect[3] - rect[1]) / (y1 - y0)
            matrix = mult_matrix(matrix, (across, 0, 0, up, rect[0] - x0 * across, rect[1] - y0 * up))
            canvas.draw_annotation(interpreter.form(appearance, matrix, as_dict(fields.get("DR"))))
    if value and canvas.glyph_count == glyphs_before and (appearance is None or "FT" in _with_ancestors(annotation)):
        canvas.draw_annotation(interpreter.form(_typeset(value, _with_ancestors(annotation), rect)))


def appearance_of(annotation: Dictionary) -> PDFStream | None:
    normal = as_dict(annotation.get("AP")).get("N")
    return as_stream(normal) or as_stream(as_dict(normal).get(as_name(annotation.get("AS"))))


def _with_ancestors(annotation: Dictionary) -> Dictionary:
    """A widget's entries, over those that it inherits from its field."""
    entries, node = annotation, annotation
    for _ in range(MAX_ANCESTORS):
        if not (node := as_dict(node.get("Parent"))):
            break
        entries = node | entries
    return entries


def _value(annotation: Dictionary) -> str:
    """What a viewer would typeset if the annotation brought no appearance."""
    if as_name(annotation.get("Subtype")) == "FreeText":
        return as_text(annotation.get("Contents")).strip()
    field = _with_ancestors(annotation)
    if as_name(field.get("FT")) not in ("Tx", "Ch") or as_int(field.get("Ff")) & PASSWORD:
        return ""
    values = [as_text(value) for value in one_or_many(field.get("V"))]
    options: list[list[Any]] = [as_list(option) for option in as_list(field.get("Opt"))] if values else []
    labels = {as_text(option[0]): as_text(option[1]) for option in options if len(option) == 2}
    return "\n".join(labels.get(value, value) for value in values).strip()


def _typeset(value: str, field: Dictionary, rect: Rect) -> PDFStream:
    """An appearance that fits the whole value into its box. /ActualText carries what Helvetica cannot."""
    width, height = max(rect[2] - rect[0] - 4, 1), max(rect[3] - rect[1], 1)
    chosen = FONT_SIZE.search(as_text(field.get("DA")))
    size = (float(chosen[1]) if chosen else 0) or USUAL_SIZE
    lines = value.splitlines()
    if as_int(field.get("Ff")) & MULTILINE or "FT" not in field:
        columns = max(int(width / size / LETTER_WIDTH), 1)
        lines = [part for line in lines for part in textwrap.wrap(line, columns, break_long_words=False)]
    size = min(size, height / len(lines) / 1.2, width / max(map(len, lines)) / LETTER_WIDTH)
    top = rect[3] - (height - size) / 2 if len(lines) == 1 else rect[3]
    shown = "".join(
        f"/Span <</ActualText <FEFF{line.encode('utf-16-be', 'replace').hex()}>>> BDC "
        f"<{line.encode('cp1252', 'replace').hex()}> Tj EMC T* "
        for line in lines
    )
    content = f"BT /F {size:f} Tf {1.2 * size:f} TL {rect[0] + 2:f} {top - 0.8 * size:f} Td {shown}ET"
    return PDFStream({"Resources": {"Font": {"F": HELVETICA}}}, content.encode())
