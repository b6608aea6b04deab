"""What lies on a page but outside its content: form fields, text boxes, stamps, marks that cover text, and links."""

from pdfminer.pdfpage import PDFPage
from pdfminer.pdftypes import PDFStream
from pdfminer.utils import Rect, apply_matrix_rect, choplist, mult_matrix

from pdfq.extract.fields import box_sign, field_of, typeset, typeset_field
from pdfq.extract.interpreter import Interpreter
from pdfq.extract.values import (
    Dictionary,
    as_dict,
    as_int,
    as_list,
    as_matrix,
    as_name,
    as_number,
    as_numbers,
    as_rect,
    as_stream,
    as_text,
    resolve,
)
from pdfq.model import Box, Link

SHOWS_TEXT = {"Widget", "FreeText", "Stamp", "Watermark"}
MAY_COVER_TEXT = {"Square", "Circle", "Polygon", "PolyLine", "Line", "Ink"}
DRAWN = SHOWS_TEXT | MAY_COVER_TEXT | {"StrikeOut"}
HIDDEN, NO_VIEW = 2, 32
BROAD_PEN = 3  # points
FILL_OPERATORS = {1: "g", 3: "rg", 4: "k"}


def read_annotations(page: PDFPage, interpreter: Interpreter) -> list[Link]:
    """Draw the annotations that show, cover or strike text, and return the links."""
    links = []
    for reference in as_list(page.annots):
        annotation = as_dict(reference)
        subtype = as_name(annotation.get("Subtype"))
        if subtype == "Link":
            uri = resolve(as_dict(annotation.get("A")).get("URI"))
            if type(uri) is bytes and (rect := as_rect(annotation.get("Rect"))):
                box = Box(*apply_matrix_rect(interpreter.device.display, rect))
                links.append(Link(box, uri.decode("utf-8", "replace")))
        elif subtype in DRAWN and not as_int(annotation.get("F")) & (HIDDEN | NO_VIEW):
            rect = as_rect(annotation.get("Rect"))
            if rect and not interpreter.device.hides(annotation.get("OC")):
                draw = _draw_text if subtype in SHOWS_TEXT else _draw_strike if subtype == "StrikeOut" else _draw_cover
                draw(annotation, rect, interpreter)
    return links


def appearance_of(annotation: Dictionary) -> PDFStream | None:
    normal = as_dict(annotation.get("AP")).get("N")
    return as_stream(normal) or as_stream(as_dict(normal).get(as_name(annotation.get("AS"))))


def _draw_text(annotation: Dictionary, rect: Rect, interpreter: Interpreter) -> None:
    canvas, field = interpreter.device.canvas, field_of(annotation)
    if sign := box_sign(annotation, field):
        canvas.draw_annotation(interpreter.form(typeset([sign], rect)))
        return
    is_text_box = as_name(annotation.get("Subtype")) == "FreeText"
    value = as_text(annotation.get("Contents")).strip() if is_text_box else interpreter.rsrcmgr.field_values.of(field)
    is_stale = value and "FT" in field and resolve(_form(interpreter).get("NeedAppearances")) is True
    glyphs_before = canvas.glyph_count
    has_appearance = not is_stale and _draw_appearance(annotation, rect, interpreter)
    if value and canvas.glyph_count == glyphs_before and (not has_appearance or "FT" in field):
        canvas.draw_annotation(interpreter.form(typeset_field(value, field, rect)))


def _draw_cover(annotation: Dictionary, rect: Rect, interpreter: Interpreter) -> None:
    """People black text out with a filled shape or a broad pen."""
    color = as_numbers(as_list(annotation.get("IC"))[:5])
    is_broad = as_number(as_dict(annotation.get("BS")).get("W"), 1) >= BROAD_PEN
    if _is_translucent(annotation) or not (color or is_broad) or _draw_appearance(annotation, rect, interpreter):
        return
    if as_name(annotation.get("Subtype")) == "Square" and len(color) in FILL_OPERATORS:
        x0, y0, x1, y1 = rect
        fill = f"{_operands(*color)} {FILL_OPERATORS[len(color)]}"
        _draw_paths(f"{fill} {_operands(x0, y0, x1 - x0, y1 - y0)} re f", interpreter)


def _draw_strike(annotation: Dictionary, rect: Rect, interpreter: Interpreter) -> None:
    """A line through the middle of each quadrilateral, whose first two corners lie along the text."""
    x0, y0, x1, y1 = rect
    quads = as_list(annotation.get("QuadPoints"))
    interpreter.device.count_bytes(len(quads) * 100)  # this goes through Python, and many may share one array
    lines = []
    for quad in choplist(8, as_numbers(quads) or [x0, y1, x1, y1, x0, y0, x1, y0]):
        x, y, dx, dy = sum(quad[::2]) / 4, sum(quad[1::2]) / 4, (quad[2] - quad[0]) / 2, (quad[3] - quad[1]) / 2
        lines.append(f"{_operands(x - dx, y - dy)} m {_operands(x + dx, y + dy)} l S")
    _draw_paths(" ".join(lines), interpreter)


def _draw_appearance(annotation: Dictionary, rect: Rect, interpreter: Interpreter) -> bool:
    """Returns whether it has one."""
    appearance = appearance_of(annotation)
    if appearance and (box := as_rect(appearance.get("BBox"))):
        matrix = as_matrix(appearance.get("Matrix"))
        x0, y0, x1, y1 = apply_matrix_rect(matrix, box)
        if x1 > x0 and y1 > y0:
            across, up = (rect[2] - rect[0]) / (x1 - x0), (rect[3] - rect[1]) / (y1 - y0)
            matrix = mult_matrix(matrix, (across, 0, 0, up, rect[0] - x0 * across, rect[1] - y0 * up))
            form = interpreter.form(appearance, matrix, as_dict(_form(interpreter).get("DR")))
            interpreter.device.canvas.draw_annotation(form, _is_translucent(annotation))
    return appearance is not None


def _draw_paths(operators: str, interpreter: Interpreter) -> None:
    interpreter.device.canvas.draw_annotation(interpreter.form(PDFStream({}, operators.encode())))


def _is_translucent(annotation: Dictionary) -> bool:
    opacity = min(as_number(annotation.get(key), 1) for key in ("CA", "ca"))
    return opacity < 1 or as_name(annotation.get("BM")) not in ("", "Normal")


def _form(interpreter: Interpreter) -> Dictionary:
    return as_dict(interpreter.rsrcmgr.document.catalog.get("AcroForm"))


def _operands(*numbers: float) -> str:
    return " ".join(f"{number:f}" for number in numbers)
