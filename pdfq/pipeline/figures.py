"""Saves a picture of each figure, and links to it from the Markdown."""

import hashlib
import io
import logging
import math
import re
from dataclasses import replace
from pathlib import Path
from urllib.parse import quote

from pdfq._fast.layout.parts import FIGURE
from pdfq.errors import ContentError, OutputError, require
from pdfq.files import atomic_write
from pdfq.layout.markdown_options import ImageFolder
from pdfq.layout.output.links import with_image
from pdfq.model import Box, PageContent
from pdfq.pipeline.lay_out import LaidOut
from pdfq.render import Renderer
from pdfq.render.geometry import area

log = logging.getLogger("pdfq")

PIXELS_A_POINT = 2.0
MOST_PIXELS = 4_000_000
BORDER = 2
"""Points."""
LONGEST_STEM = 40


def with_images(page: LaidOut, renderer: Renderer, folder: ImageFolder, file_name: str) -> LaidOut:
    """A figure that cannot be drawn keeps its mark, with no link."""
    content, written = page.read.content, list(page.layout.written)
    for index, block in enumerate(written):
        if block.kind != FIGURE:
            continue
        try:
            if page.error:  # what stopped extraction can hang or abort the renderer
                raise ContentError(page.error)
            png = _png_of(content, block.box, renderer)
        except ContentError as error:
            log.warning("%s: a figure on page %d has no picture: %s", file_name, content.number, error)
            continue
        name = _name_of(png, file_name, content.number)
        _save(png, Path(folder.path).expanduser() / name)
        address = quote(f"{folder.link.rstrip('/')}/{name}", safe="/:", errors="surrogateescape")
        written[index] = block.replaced(markdown=with_image(block.markdown, address))
    return page._replace(layout=replace(page.layout, written=written))


def _png_of(content: PageContent, box: Box, renderer: Renderer) -> bytes:
    x0, top = max(box.x0 - BORDER, 0), max(box.top - BORDER, 0)
    box = Box(x0, top, min(box.x1 + BORDER, content.width), min(box.bottom + BORDER, content.height))
    pixels = renderer.render(content, box, min(PIXELS_A_POINT, math.sqrt(MOST_PIXELS / area(box))), colour=True).pixels
    require("PIL.Image", "images").fromarray(pixels).save(file := io.BytesIO(), "PNG", compress_level=3)
    return file.getvalue()


def _name_of(png: bytes, file_name: str, page: int) -> str:
    """The hash keeps apart the figures of files that have one name."""
    stem = "-".join(re.findall(r"\w+", Path(file_name).stem))[:LONGEST_STEM] or "figure"
    return f"{stem}-{page}-{hashlib.sha256(png).hexdigest()[:10]}.png"


def _save(png: bytes, path: Path) -> None:
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
    except OSError as error:
        raise OutputError(f"{path.parent}: cannot be made a folder: {error.strerror or error}") from error
    with atomic_write(path) as file:
        file.write(png)
