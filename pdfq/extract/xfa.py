"""A dynamic XFA form's labels and values. Such a form has no pages of its own: viewers lay it out from XML."""

import re
from collections.abc import Iterator
from xml.etree.ElementTree import Element, ParseError, fromstring

from pdfq.errors import ContentError
from pdfq.extract.fields import EMPTY_BOX, TICKED_BOX
from pdfq.extract.streams import decode
from pdfq.extract.values import Dictionary, as_dict, as_stream, one_or_many
from pdfq.limits import Limits

CONTAINERS = {"subform", "subformSet", "area", "pageSet", "pageArea"}
UNSEEN_WIDGETS = {"passwordEdit", "imageEdit", "button", "signature", "barcode"}
LARGEST_FORM = 2**25  # bytes
STEP = re.compile(r"([^.\[]+)(?:\[(\d{1,6}|\*)\])?")


def read_form(catalog: Dictionary, limits: Limits) -> list[str]:
    """A line for each text and field, in the template's order. Scripts, which may show or hide parts, are not run."""
    packets = filter(None, map(as_stream, one_or_many(as_dict(catalog.get("AcroForm")).get("XFA"))))
    xml = bytearray()
    for packet in packets:
        xml += decode(packet, limits)
        if len(xml) > LARGEST_FORM:
            raise ContentError(f"its XML is over {LARGEST_FORM:,} bytes")
    root = _parse(bytes(xml))
    data = root.find("datasets/data/*")
    form = _Form(Element("") if data is None else data, limits)
    try:
        lines = (line for top in root.findall("template/subform") for line in form.lines_in(top, form.record))
        return list(filter(None, (" ".join(line.split()) for line in lines)))
    except RecursionError:
        raise ContentError("its XML is nested too deeply") from None


def _parse(xml: bytes) -> Element:
    """Without namespaces, since each version of XFA has its own."""
    if b"<!ENTITY" in xml.replace(b"\0", b""):
        raise ContentError("its XML declares entities")
    try:
        root = fromstring(xml.strip())
    except (ParseError, ValueError, LookupError) as error:
        raise ContentError(f"its XML is malformed: {error}") from error
    for element in root.iter():
        element.tag = element.tag.rpartition("}")[2]
    return root


class _Form:
    """Walks the template, and binds each field to its place in the data."""

    def __init__(self, record: Element, limits: Limits) -> None:
        self.record, self._limits = record, limits
        self._work_left = float(limits.glyphs)
        self._used: set[Element] = set()

    def lines_in(self, container: Element, scope: Element) -> Iterator[str]:
        for node in container:
            self._spend(1)
            if not _is_shown(node):
                self._bound(node, scope)
            elif node.tag in CONTAINERS:
                for group in self._bound(node, scope) or [scope]:
                    yield from self.lines_in(node, group)
            elif node.tag == "draw":
                yield self._text(node.find("value"))
            elif node.tag == "field":
                yield self._field(node, self._value(node, scope))
            elif node.tag == "exclGroup":
                value = self._value(node, scope)
                yield from (self._field(choice, value) for choice in node.findall("field") if _is_shown(choice))

    def _field(self, field: Element, value: str) -> str:
        widgets = {widget.tag for widget in field.iterfind("ui/*")}
        label = self._text(field.find("caption/value"))
        lists = [[self._text(item) for item in items] for items in field.findall("items")]
        if widgets & UNSEEN_WIDGETS:
            return "" if "button" in widgets else label
        if "checkButton" in widgets:
            is_ticked = value == (lists[0][0] if lists and lists[0] else "1")
            return f"{TICKED_BOX if is_ticked else EMPTY_BOX} {label}"
        if len(lists) == 2:  # one list is shown, and the other saved
            shown, saved = lists[::-1] if field.findall("items")[0].get("save") == "1" else lists
            value = dict(zip(saved, shown, strict=False)).get(value, value)
        return f"{label.rstrip(': ')}: {value}" if label and value else label or value

    def _value(self, node: Element, scope: Element) -> str:
        return self._text(next(iter(self._bound(node, scope)), node.find("value"))).strip()

    def _bound(self, node: Element, scope: Element) -> list[Element]:
        """The data of a template's node: one element or, for a subform that repeats, one for each time."""
        binding = node.find("bind")
        match, name = "once" if binding is None else binding.get("match", "once"), node.get("name")
        if match == "dataRef" and binding is not None:
            return self._follow(binding.get("ref", ""), scope)
        if match == "none" or not name:
            return []
        candidates = self.record.iter() if match == "global" else scope
        found = [child for child in candidates if self._spend(0.1) and child.tag == name and child not in self._used]
        occurrences = node.find("occur")
        found = found if occurrences is not None and occurrences.get("max", "1") != "1" else found[:1]
        if match != "global":
            self._used.update(found)
        return found

    def _follow(self, path: str, scope: Element) -> list[Element]:
        """A path such as `$record.order.item[*]` or `$.name`."""
        found = [scope]
        for name, index in STEP.findall(path):
            if name in ("$record", "$data"):
                found = [self.record]
            elif name != "$" and not (name == self.record.tag and path.startswith("$data")):
                found = [child for parent in found for child in parent if self._spend(0.1) and child.tag == name]
                found = found if index == "*" else found[int(index or 0) :][:1]
        return found

    def _text(self, element: Element | None) -> str:
        """Plain or rich text. A picture's data is left out."""
        if element is None or element.find("image") is not None:
            return ""
        text = "".join(self._pieces(element))
        self._spend(1 + len(text))
        return text.strip()

    def _pieces(self, element: Element) -> Iterator[str]:
        self._spend(0.1)
        yield (" " if element.tag in ("p", "br", "li") else "") + (element.text or "")
        for child in element:
            yield from self._pieces(child)
            yield child.tail or ""

    def _spend(self, work: float) -> bool:
        """Repeated subforms multiply, so each character and each step counts against the limit on glyphs."""
        self._work_left -= work
        if self._work_left < 0:
            raise self._limits.exceeded("glyphs")
        return True


def _is_shown(node: Element) -> bool:
    return node.get("presence", "visible") == "visible"
