"""Runs all that a renderer would, within the limits, before a page is handed to one that has no limits.

Extraction skips hidden layers, patterns, soft masks, glyph procedures and most annotations. Any of them may fan out.
"""

from collections.abc import Iterator

from pdfminer.pdfpage import PDFPage
from pdfminer.pdftypes import PDFStream

from pdfq.extract.annotations import appearance_of
from pdfq.extract.interpreter import Device, Interpreter, Resources
from pdfq.extract.values import Dictionary, as_dict, as_list, as_stream


def preflight(page: PDFPage, resources: Resources) -> None:
    """Raises a `LimitError` if the page is not safe to render."""
    with Device(resources, preflighting=True) as device:
        assert isinstance(device, Device)
        root = Interpreter(resources, device)
        root.process_page(page)
        seen: set[int | None] = set()

        def draw(interpreter: Interpreter, stream: PDFStream | None, scope: Dictionary | None = None) -> None:
            if stream is not None and stream.objid not in seen:
                seen.add(stream.objid)
                device.canvas.draw_annotation(interpreter.form(stream, resources=scope))

        for annotation in as_list(page.annots):
            draw(root, appearance_of(as_dict(annotation)))
        scopes: set[int] = set()
        for interpreter in device.interpreters:  # each form drawn adds its own
            for own in interpreter.scopes[:2]:  # a glyph procedure's resources are its font's
                if own and id(own) not in scopes:
                    scopes.add(id(own))
                    for stream, scope in _drawn_indirectly(own):
                        draw(interpreter, stream, scope)


def _drawn_indirectly(resources: Dictionary) -> Iterator[tuple[PDFStream | None, Dictionary | None]]:
    for pattern in as_dict(resources.get("Pattern")).values():
        yield as_stream(pattern), None
    for state in as_dict(resources.get("ExtGState")).values():
        yield as_stream(as_dict(as_dict(state).get("SMask")).get("G")), None
    for font in map(as_dict, as_dict(resources.get("Font")).values()):
        for procedure in as_dict(font.get("CharProcs")).values():
            yield as_stream(procedure), as_dict(font.get("Resources"))
