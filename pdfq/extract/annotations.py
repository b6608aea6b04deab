"""Text that lies on a page but outside its content: form fields, text boxes and stamps. Also links."""

from pdfminer.pdfpage import PDFPage
from pdfminer.pdftypes import PDFStream
from pdfminer.utils import Rect, apply_matrix_rect, mult_matrix

from pdfq.extract.fields import box_sign, field_of, typeset, typeset_field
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
    resolve,
)
from pdfq.model import Box, Link

SHOWS_TEXT = {"Widget", "FreeText", "Stamp", "Watermark"}
HIDDEN, NO_VIEW = 2, 32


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
    field = field_of(annotation)
    if sign := box_sign(annotation, field):
        canvas.draw_annotation(interpreter.form(typeset([sign], rect)))
        return
    is_text_box = as_name(annotation.get("Subtype")) == "FreeText"
    value = as_text(annotation.get("Contents")).strip() if is_text_box else interpreter.rsrcmgr.field_values.of(field)
    stale = value and resolve(fields.get("NeedAppearances")) is True and "FT" in field
    glyphs_before = canvas.glyph_count
    appearance = None if stale else appearance_of(annotation)
    if appearance and (box := as_rect(appearance.get("BBox"))):
        matrix = as_matrix(appearance.get("Matrix"))
        x0, y0, x1, y1 = apply_matrix_rect(matrix, box)
        if x1 > x0 and y1 > y0:
            across, up = (rect[2] - rect[0]) / (x1 - x0), (rect[3] - rect[1]) / (y1 - y0)
            matrix = mult_matrix(matrix, (across, 0, 0, up, rect[0] - x0 * across, rect[1] - y0 * up))
            canvas.draw_annotation(interpreter.form(appearance, matrix, as_dict(fields.get("DR"))))
    if value and canvas.glyph_count == glyphs_before and (appearance is None or "FT" in field):
        canvas.draw_annotation(interpreter.form(typeset_field(value, field, rect)))


def appearance_of(annotation: Dictionary) -> PDFStream | None:
    normal = as_dict(annotation.get("AP")).get("N")
    return as_stream(normal) or as_stream(as_dict(normal).get(as_name(annotation.get("AS"))))
