"""Sets apart the glyphs that a reader cannot see, so that no later stage takes them for the page's text."""

from itertools import product

import numpy as np
from numpy.typing import NDArray

from pdfq._fast.extract.visibility import HIDDEN, SEEN, UNDER_PICTURE
from pdfq.extract.fields import EMPTY_BOX, TICKED_BOX
from pdfq.model import GlyphFlag, PageContent, Records, to_codepoints

SCAN_GLYPHS = 0.9
"""Pictures that cover this share of a page's glyphs are a scan of them."""
SCAN_SHARE = 0.5
"""So are those that cover this share of both its glyphs and its area."""
FIELD_SIGNS = to_codepoints(TICKED_BOX + EMPTY_BOX)
PRINTED_BOXES = to_codepoints("☐□❏❐❑❒◻▢○◯❍\uf06d\uf06f\uf071\uf072\uf0a1\uf0a3\uf0a8")
FALSE_SIZE = 0.75
"""A glyph that is this much smaller than the text that stands for it does not state its true size."""
CELL = 5.0  # points


def set_hidden_apart(content: PageContent, states: NDArray[np.uint8] | None) -> PageContent:
    """`states` has SEEN, HIDDEN or UNDER_PICTURE for each glyph, or is None if all are seen."""
    glyphs = content.glyphs
    replaced = _boxes_under_fields(content)
    if states is None and not replaced:
        return content
    hidden = np.zeros(len(glyphs), bool)
    if states is not None and not _is_bare_layer(glyphs, states):
        hidden = states == HIDDEN if _is_scan(content, states == UNDER_PICTURE) else states != SEEN
        if hidden.any() and _stands_for_bitmaps(glyphs):
            hidden &= glyphs["flags"] & GlyphFlag.INVISIBLE == 0
    hidden[replaced] = True
    if not hidden.any():
        return content
    unseen, images = glyphs.compress(hidden), content.images.copy()
    unseen["flags"] |= GlyphFlag.INVISIBLE
    images["glyphs_before"] -= np.searchsorted(np.flatnonzero(hidden), images["glyphs_before"]).astype(np.int32)
    return content._replace(glyphs=glyphs.compress(~hidden), images=images, hidden=content._replace(glyphs=unseen))


def _is_bare_layer(glyphs: Records, states: NDArray[np.uint8]) -> bool:
    """OCR programs can write the layer without its scan, for another program to join them."""
    return bool((states != SEEN).all() and (glyphs["flags"] & GlyphFlag.INVISIBLE).all())


def _stands_for_bitmaps(glyphs: Records) -> bool:
    """A repaired copy takes the text from pooled bitmaps, whose false boxes cannot show that its layer is on them."""
    is_layer = glyphs["flags"] & GlyphFlag.INVISIBLE != 0
    is_painted = glyphs["flags"] & (GlyphFlag.INVISIBLE | GlyphFlag.ANNOTATION) == 0
    if not is_layer.any() or glyphs["text_length"][is_painted].any():
        return False
    painted, layer = glyphs.compress(is_painted), glyphs.compress(is_layer)
    is_false = (painted["advance"] == 0) | (painted["size"] < FALSE_SIZE * np.median(layer["size"]))
    return bool(2 * is_false.sum() > len(painted))


def _is_scan(content: PageContent, under_picture: NDArray[np.bool_]) -> bool:
    """Some OCR programs draw their text in black, and then the scan over it."""
    if not under_picture.any():
        return False
    later = content.images[content.images["glyphs_before"] > under_picture.argmax()]
    area = ((later["x1"] - later["x0"]) * (later["bottom"] - later["top"])).sum()
    share = under_picture.mean()
    return bool(share >= SCAN_GLYPHS or min(share, area / (content.width * content.height)) >= SCAN_SHARE)


def _boxes_under_fields(content: PageContent) -> list[int]:
    """A form may print an empty box, and lay a check box over it. Only the check box says whether it is ticked."""
    glyphs = content.glyphs
    if not (content.has_annotations and len(content.text) and glyphs["flags"][-1] & GlyphFlag.ANNOTATION):
        return []
    initials = content.text.take(glyphs["text_start"], mode="clip")
    in_field = glyphs["flags"] & GlyphFlag.ANNOTATION != 0
    fields = _cells(glyphs[in_field & np.isin(initials, FIELD_SIGNS)])
    near = {(x + right, y + down) for x, y in fields for right, down in product((-1, 0, 1), repeat=2)}
    printed = np.flatnonzero(~in_field & np.isin(initials, PRINTED_BOXES))
    return [index for index, cell in zip(printed.tolist(), _cells(glyphs[printed]), strict=True) if cell in near]


def _cells(glyphs: Records) -> list[tuple[int, int]]:
    """Where on a coarse grid each glyph's middle is."""
    x, y = (glyphs["x0"] + glyphs["x1"]) // (2 * CELL), (glyphs["top"] + glyphs["bottom"]) // (2 * CELL)
    return list(zip(x.astype(int).tolist(), y.astype(int).tolist(), strict=True))
