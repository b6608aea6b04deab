"""Runs all that a renderer would, within the limits, before a page is handed to one that has no limits.

Extraction skips hidden layers, patterns, soft masks, glyph procedures and most annotations. Any of them may fan out.
"""

from collections.abc import Iterator

from pdfminer.pdftypes import PDFStream

from pdfq.extract.annotations import appearance_of
from pdfq.extract.interpreter import Device, Interpreter, Resources
from pdfq.extract.page_tree import ViewedPage
from pdfq.extract.values import Dictionary, as_dict, as_list, as_stream


def preflight(page: ViewedPage, resources: Resources) -> float:
    """Raises a `LimitError` if the page is not safe to render. Returns how many times over the page is painted."""
    with Device(resources, preflighting=True) as device:
        assert isinstance(device, Device)
        root = Interpreter(resources, device)
        root.process_page(page)
        canvas, seen = device.canvas, set[int | None]()

        def draw(interpreter: Interpreter, stream: PDFStream | None, scope: Dictionary | None = None) -> float:
            """Returns the area that it paints."""
            before = canvas.painted_area
            if stream is not None and stream.objid not in seen:
                seen.add(stream.objid)
                canvas.draw_annotation(interpreter.form(stream, resources=scope))
            return canvas.painted_area - before

        for annotation in as_list(page.annots):
            draw(root, appearance_of(as_dict(annotation)))
        largest_mask, expanded = 0.0, set[int]()
        for interpreter, kind, resource in device.named:  # each stream drawn adds its own
            if id(resource) not in expanded:
                expanded.add(id(resource))
                for stream, scope in _drawn_indirectly(kind, resource):
                    area = draw(interpreter, stream, scope)
                    largest_mask = max(largest_mask, area) if kind == "ExtGState" else largest_mask
        if canvas.operators > resources.limits.rendered_operators:
            raise resources.limits.exceeded("rendered_operators")
        page_area, sizes = page.size[0] * page.size[1], canvas.columns()[1]["size"].astype(float)
        text_area = float((sizes**2).clip(max=page_area).sum())
        # A soft mask is drawn again for each thing that is painted through it.
        return (canvas.painted_area + text_area + largest_mask * canvas.masked_paintings) / page_area


def _drawn_indirectly(kind: str, resource: object) -> Iterator[tuple[PDFStream | None, Dictionary | None]]:
    entries = as_dict(resource)
    if kind == "Pattern":
        yield as_stream(resource), None
    if kind in ("ExtGState", "Pattern"):
        state = as_dict(entries.get("ExtGState")) if kind == "Pattern" else entries
        yield as_stream(as_dict(state.get("SMask")).get("G")), None
    if kind in ("Font", "ExtGState"):
        font = entries if kind == "Font" else as_dict(next(iter(as_list(entries.get("Font"))), None))
        for procedure in as_dict(font.get("CharProcs")).values():
            yield as_stream(procedure), as_dict(font.get("Resources"))
