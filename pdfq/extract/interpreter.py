"""pdfminer's resource manager, device and interpreter, with the inner loops handed to Cython."""

import re
from collections.abc import Sequence
from dataclasses import replace
from functools import cached_property
from typing import Any

from pdfminer.pdfdevice import PDFDevice
from pdfminer.pdfinterp import PDFPageInterpreter, PDFResourceManager
from pdfminer.pdfpage import PDFPage
from pdfminer.pdftypes import PDFStream
from pdfminer.utils import Matrix, apply_matrix_rect, mult_matrix

from pdfq._fast.extract.content import Canvas, Form
from pdfq._fast.extract.glyph_table import GlyphTable
from pdfq._fast.extract.named import Named
from pdfq.extract import pictures
from pdfq.extract.cid_fonts import CidFont
from pdfq.extract.colors import ColorSpaces, Parameters, read_parameters
from pdfq.extract.document import RecoveringDocument
from pdfq.extract.fields import FieldValues
from pdfq.extract.fonts import PdfFont, font_key
from pdfq.extract.layers import Layers
from pdfq.extract.page_tree import ViewedPage
from pdfq.extract.simple_fonts import SimpleFont
from pdfq.extract.streams import ChecksumError, DamagedStreamError, decode
from pdfq.extract.type3_fonts import Type3Font
from pdfq.extract.values import (
    Dictionary,
    as_dict,
    as_list,
    as_matrix,
    as_name,
    as_number,
    as_rect,
    as_stream,
    as_text,
    object_id,
    resolve,
)
from pdfq.limits import Limits
from pdfq.model import Font

EVERYWHERE = (-1e6, -1e6, 1e6, 1e6)
GLYPH_OPERATORS = 100_000
PARTLY_READ = re.compile("[\u0900-\u0e7f]\ufffd{2}|\ufffd{2}[\u0900-\u0e7f]")
"""How a repaired copy spells a word with a letter in doubt."""
NOT_TEXT = re.compile(r"[\0-\x08\x0e-\x1f\x7f-\x9f\ufffd]")
MOST_UNKNOWN_OPERATORS = 0.25  # as a share; viewers skip a stray one


class Resources(PDFResourceManager):
    """The fonts of one document, each loaded when a page first selects it."""

    def __init__(self, document: RecoveringDocument) -> None:
        super().__init__()
        self.document, self.limits = document, document.limits
        self.layers = Layers(document.catalog)
        self.color_spaces = ColorSpaces()
        self.field_values = FieldValues()
        self.fonts: list[PdfFont] = []
        self.font_infos: list[Font] = []
        self._known: dict[object, PdfFont] = {}

    def font(self, number: int | None, spec: Dictionary) -> PdfFont:
        key = font_key(number, spec)
        if key not in self._known:
            arguments = spec, len(self.fonts), number, self.limits, self
            subtype = as_name(spec.get("Subtype"))
            font: PdfFont
            if subtype == "Type3":
                font = Type3Font(*arguments, self._trace)
            elif subtype == "Type0" or "DescendantFonts" in spec:
                font = CidFont(*arguments)
            else:
                font = SimpleFont(*arguments)
            font.finish()
            self.font_infos.append(font.info)
            self.fonts.append(font)
            self._known[key] = font
        return self._known[key]

    def forget_fonts(self, first: int) -> None:
        """Free the fonts from index `first` on, which no glyph may refer to."""
        for font in self.fonts[first:]:
            font.table.font = None
        self._known = {key: font for key, font in self._known.items() if font.index < first}
        del self.fonts[first:], self.font_infos[first:]

    def close(self) -> None:
        self.fonts, self.font_infos = self.fonts.copy(), []  # results keep the lists that they were given
        self.forget_fonts(0)

    @cached_property
    def _glyph_limits(self) -> Limits:
        return replace(self.limits, operators=GLYPH_OPERATORS, inflated_bytes=2**22)

    def _trace(self, procedure: PDFStream, resources: Dictionary, ctm: Matrix) -> Canvas:
        device = Device(self)
        device.canvas = Canvas(self._glyph_limits, ctm, EVERYWHERE, tracing=True)
        interpreter = Interpreter(self, device)
        interpreter.init_resources(resources)
        device.canvas.run(decode(procedure, self._glyph_limits), interpreter)
        device.close()
        return device.canvas


class Device(PDFDevice):
    """Holds the canvas of one page, and what went wrong in drawing it."""

    canvas: Canvas

    def __init__(self, resources: Resources, preflighting: bool = False) -> None:
        """A preflight draws hidden layers too, and only as many forms as a renderer can take."""
        super().__init__(resources)
        self.preflighting = preflighting
        self._document, self.limits, self._layers = resources.document, resources.limits, resources.layers
        self.damage: str | None = None
        self.forms: dict[int | None, Form] = {}
        self.interpreters: list[Interpreter] = []
        self.named: list[tuple[Interpreter, str, object]] = []
        """In a preflight, each resource that has been used: by what, its kind, and the resource."""
        self._inflated = 0
        self._doubt: str | None = None

    def begin_page(self, page: PDFPage, ctm: Matrix) -> None:
        assert isinstance(page, ViewedPage)
        left, _, _, top = apply_matrix_rect(ctm, page.cropbox)
        self.display = mult_matrix(ctm, (page.unit, 0, 0, -page.unit, -left * page.unit, top * page.unit))
        """From the page's own space to points from the top left of its CropBox, as displayed."""
        self.canvas = Canvas(self.limits, self.display, (0, 0, *page.size))
        if "Contents" not in page.attrs and self._document.damaged:
            self.note_damage("the page's contents are missing")
        if self.preflighting:
            self.canvas.limit_forms("rendered_forms")

    def hides(self, layer: Any) -> bool:
        return not self.preflighting and self._layers.hides(layer)

    def end_page(self, page: PDFPage) -> None:
        canvas = self.canvas
        if self._doubt and (canvas.unknown_operators or not canvas.glyph_count):
            self.note_damage(self._doubt)
        noisy = canvas.unknown_operators > canvas.operators * MOST_UNKNOWN_OPERATORS
        if canvas.unfinished or (noisy and not canvas.glyph_count):
            self.note_damage("the content stream is corrupt")

    def note_damage(self, cause: str) -> None:
        self.damage = self.damage or cause

    def content(self, stream: PDFStream | None) -> bytes:
        """A content stream's data. Damage is noted, and what comes before it is still drawn."""
        try:
            if stream is None:
                raise DamagedStreamError("a content stream is missing")
            data = decode(stream, self.limits)
        except ChecksumError as error:
            self._doubt, data = str(error), error.salvaged
        except DamagedStreamError as error:
            self.note_damage(str(error))
            data = error.salvaged
        self.count_bytes(len(data))
        return data

    def count_bytes(self, count: int) -> None:
        self._inflated += count
        if self._inflated > self.limits.inflated_bytes:
            raise self.limits.exceeded("inflated_bytes")

    def close(self) -> None:
        """Break the cycles between interpreters and their tables, so that a page's streams are freed at once."""
        for interpreter in self.interpreters:
            interpreter.__dict__.clear()
        self.forms.clear()
        self.interpreters.clear()
        self.named.clear()


class Interpreter(PDFPageInterpreter):
    """Runs one page or form. `Canvas.run` executes the operators, and comes here for resources.

    pdfminer's `process_page` and `render_contents` lead the way, and call `init_resources` and `execute`.
    """

    rsrcmgr: Resources
    device: Device
    inherited: Sequence[Dictionary] = ()
    scopes: Sequence[Dictionary] = ()

    def init_resources(self, resources: Any) -> None:
        self.device.interpreters.append(self)
        self.scopes = [as_dict(resources), *self.inherited]
        self.font_tables = Named(self, "Font", self._font_table)
        self.xobjects = Named(self, "XObject", self._xobject)
        self.parameter_sets = Named(self, "ExtGState", self._parameters)
        self.color_spaces = Named(self, "ColorSpace", self.rsrcmgr.color_spaces.of)
        self.patterns = Named(self, "Pattern", object_id)
        self.properties = Named(self, "Properties", as_dict)
        self.hidden_layers = Named(self, "Properties", self.device.hides)

    def execute(self, streams: Sequence[object]) -> None:
        parts = [self.device.content(as_stream(stream)) for stream in streams if stream is not None]
        self.device.canvas.run(b"\n".join(parts), self)

    def form(self, stream: PDFStream, matrix: Matrix | None = None, resources: Dictionary | None = None) -> Form:
        """A form, which may use the resources of what draws it. `matrix` replaces its own."""
        interpreter = Interpreter(self.rsrcmgr, self.device)
        interpreter.inherited = [resources] if resources else self.scopes
        interpreter.init_resources(stream.get("Resources"))
        matrix = matrix or as_matrix(stream.get("Matrix"))
        return Form(self.device.content(stream), matrix, as_rect(stream.get("BBox")), interpreter)

    def actual_text(self, properties: Dictionary) -> str | None:
        """None if it is garbage itself, as it is where page-layout programs describe dot leaders."""
        text = as_text(properties["ActualText"])
        return None if NOT_TEXT.search(text) and not PARTLY_READ.search(text) else text

    def inline_image_length(self, attributes: Dictionary) -> int:
        return pictures.least_inline_length(attributes)

    def inline_image(self, attributes: Dictionary, data: bytes) -> pictures.ImageHeader:
        return pictures.picture(PDFStream(attributes, data))

    def _font_table(self, reference: Any) -> GlyphTable:
        resources, spec = self.rsrcmgr, as_dict(reference)
        if (not spec or resolve(spec.get("Encoding", spec)) is None) and resources.document.damaged:
            self.device.note_damage("a font is missing")
        known = len(resources.fonts)
        font = resources.font(object_id(reference), spec)
        if font.index == known:
            self.device.count_bytes(font.nbytes)
        return font.table

    def _xobject(self, reference: Any) -> Form | pictures.ImageHeader | None:
        stream = as_stream(reference)
        if stream is None:
            if self.rsrcmgr.document.damaged:
                self.device.note_damage("a form or image is missing")
            return None
        if self.device.hides(stream.get("OC")):
            return None
        subtype = as_name(stream.get("Subtype"))
        if subtype == "Image" or (subtype != "Form" and "Width" in stream):
            return pictures.picture(stream)
        if stream.objid not in self.device.forms:
            self.device.forms[stream.objid] = self.form(stream)
        return self.device.forms[stream.objid]

    def _parameters(self, reference: Any) -> Parameters:
        entries = as_dict(reference)
        font = as_list(entries.get("Font"))
        table, size = (self._font_table(font[0]), as_number(font[1], 0)) if len(font) == 2 else (None, 0)
        return read_parameters(entries, table, size)
