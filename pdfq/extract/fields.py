"""What a form field or a text box says, for a viewer that has to typeset it."""

import re
import textwrap

from pdfminer.pdftypes import PDFStream
from pdfminer.psparser import LIT
from pdfminer.utils import Rect

from pdfq.extract.values import Dictionary, as_dict, as_int, as_list, as_name, as_stream, as_text, one_or_many

TICKED_BOX, EMPTY_BOX = "☑", "☐"

MULTILINE, PASSWORD, RADIO, PUSH_BUTTON = 1 << 12, 1 << 13, 1 << 15, 1 << 16
FIELD_KEYS = ("FT", "Ff", "V", "Opt", "DA")
MAX_ANCESTORS = 32
FONT_SIZE = re.compile(r"(\d{1,3}(?:\.\d+)?)\s+Tf")
USUAL_SIZE = 10.0
LETTER_WIDTH = 0.5  # ems, on average
HELVETICA = {"Subtype": LIT("Type1"), "BaseFont": LIT("Helvetica"), "Encoding": LIT("WinAnsiEncoding")}


def field_of(annotation: Dictionary) -> Dictionary:
    """A widget's entries as a field, with those that it inherits."""
    entries: Dictionary = {}
    node = annotation
    for _ in range(MAX_ANCESTORS):
        entries = {key: node[key] for key in FIELD_KEYS if key in node} | entries
        if not (node := as_dict(node.get("Parent"))):
            break
    return entries


def box_sign(widget: Dictionary, field: Dictionary) -> str | None:
    """For a check box or a radio button. Their appearances are drawn with paths or with any dingbat, or are missing."""
    flags = as_int(field.get("Ff"))
    if as_name(field.get("FT")) != "Btn" or flags & PUSH_BUTTON:
        return None
    state = as_text(widget.get("AS", field.get("V")))
    normal = as_dict(widget.get("AP")).get("N")
    states = {} if as_stream(normal) else as_dict(normal)
    is_own = state in states or not (flags & RADIO or states.keys() - {"Off"}) or ("AS" in widget and not states)
    return TICKED_BOX if state not in ("", "Off") and is_own else EMPTY_BOX


class FieldValues:
    """One for each document, since many fields may share one long list of options."""

    def __init__(self) -> None:
        self._labels: dict[int, tuple[object, dict[str, str]]] = {}

    def of(self, field: Dictionary) -> str:
        if as_name(field.get("FT")) not in ("Tx", "Ch") or as_int(field.get("Ff")) & PASSWORD:
            return ""
        values = [as_text(value) for value in one_or_many(field.get("V"))]
        if values and (options := as_list(field.get("Opt"))):
            if id(options) not in self._labels:
                pairs = (pair for pair in map(as_list, options) if len(pair) == 2)
                self._labels[id(options)] = options, {as_text(value): as_text(label) for value, label in pairs}
            values = [self._labels[id(options)][1].get(value, value) for value in values]
        return "\n".join(values).strip()


def typeset_field(value: str, field: Dictionary, rect: Rect) -> PDFStream:
    """An appearance that fits the whole value into its box."""
    chosen = FONT_SIZE.search(as_text(field.get("DA")))
    size = (float(chosen[1]) if chosen else 0) or USUAL_SIZE
    lines = value.splitlines()
    if as_int(field.get("Ff")) & MULTILINE or "FT" not in field:
        lines = [part for line in lines for part in wrapped(line, rect, size)]
    return typeset(lines, rect, size)


def wrapped(line: str, rect: Rect, size: float = USUAL_SIZE) -> list[str]:
    return textwrap.wrap(line, max(int(_width(rect) / size / LETTER_WIDTH), 1), break_long_words=False)


def typeset(lines: list[str], rect: Rect, size: float = USUAL_SIZE) -> PDFStream:
    """The lines, made smaller if they do not fit. /ActualText carries what Helvetica cannot."""
    height = max(rect[3] - rect[1], 1)
    size = min(size, height / len(lines) / 1.2, _width(rect) / max(map(len, lines)) / LETTER_WIDTH)
    top = rect[3] - (height - size) / 2 if len(lines) == 1 else rect[3]
    shown = "".join(
        f"/Span <</ActualText <FEFF{line.encode('utf-16-be', 'replace').hex()}>>> BDC "
        f"<{line.encode('cp1252', 'replace').hex()}> Tj EMC T* "
        for line in lines
    )
    content = f"BT /F {size:f} Tf {1.2 * size:f} TL {rect[0] + 2:f} {top - 0.8 * size:f} Td {shown}ET"
    return PDFStream({"Resources": {"Font": {"F": HELVETICA}}}, content.encode())


def _width(rect: Rect) -> float:
    return max(rect[2] - rect[0] - 4, 1)
