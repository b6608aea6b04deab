"""Measures the text that a page shows but its text layer lacks. Geometry comes first, since pixels cost far more."""

import re

import numpy as np

from pdfq._fast.quality.ink import letters_in_lines, survey
from pdfq.model import NOT_TAKEN, GlyphFlag, PageContent, PageText, Records, from_codepoints
from pdfq.quality.gates import PictureGates
from pdfq.quality.ink.rules import Ink
from pdfq.quality.ink.strips import Lettering, lettering
from pdfq.render.geometry import around, edges, whole_page
from pdfq.render.renderer import Renderer

NOTHING = Ink()

FIGURE_CAPTION = (
    r"(?im)^(fig(ure|ura|uur|ur)?|abb(ildung)?|chart|graph|gr[aá]fico|diagram|photo|foto|plate|map|rys|obr"
    r"|рис(унок)?|[图圖図]|그림)\.? ?[A-Z]{0,3}\.?\d"
)

SCAN_SHARE = 0.25
PROSE_LETTERS = 25
PATH_PROSE_LETTERS = 20
PATH_MARGIN = 8.0
INKED_BYTES = (0.003, 0.1)
"""To a pixel. A blank page takes less under any compression, and more with none."""
INK_A_BYTE = 15.0
"""In pixels. At 300 dpi it is about 17 under fax compression, and 11 under Flate."""


def measure_ink(content: PageContent, text: PageText, renderer: Renderer, gates: PictureGates) -> Ink:
    """What a page draws besides its text. It is rendered only where its geometry leaves doubt."""
    characters = len(text.text)
    if not len(content.images) and not len(content.shapes) and (characters or _is_plainly_blank(content)):
        return NOTHING
    text_share, picture_share, doubtful_share, doubtful, runs = survey(
        text.spans, content.shapes, content.images, content.width, content.height
    )
    if characters and not runs and not len(content.images):
        return NOTHING
    path_letters = sum(run[4] for run in runs)
    regions = [around(np.array(runs), content, PATH_MARGIN)] if runs else []
    letters = prose = ink_share = NOT_TAKEN
    if not characters:
        ink_share = _ink_share(content, picture_share, renderer)
        regions = [whole_page(content)]
    elif doubtful and _is_worth_a_look(content.images[doubtful], doubtful_share, text, text_share, gates):
        from pdfq.quality.ink import pixels

        lengths = pixels.line_lengths_in(doubtful, content, text, renderer, runs)
        letters, prose = int(lengths.sum()), int(lengths[lengths >= PROSE_LETTERS].sum())
        if letters:
            regions.append(around(edges(content.images[doubtful]), content))
    strips = lettering(content, text, renderer) if characters and len(content.images) else Lettering()
    layer_words, misread_share = 0, NOT_TAKEN
    if picture_share >= SCAN_SHARE and (text.spans["flags"] & GlyphFlag.INVISIBLE).any():
        from pdfq.quality.ink.old_layer import misread_words

        layer_words, misread_share = misread_words(text)
    return Ink(
        picture_share=picture_share,
        picture_letters=letters,
        picture_letter_share=letters / (letters + characters or 1),
        picture_prose=prose,
        picture_prose_share=prose / (prose + characters or 1),
        stencil_letters=strips.stencil_letters,
        strip_letters=strips.strip_letters,
        path_letters=path_letters,
        path_letter_share=path_letters / (path_letters + characters or 1),
        path_letters_in_lines=letters_in_lines(runs, text.spans),
        path_prose=sum(run[4] for run in runs if run[4] >= PATH_PROSE_LETTERS),
        ink_share=ink_share,
        layer_words=layer_words,
        misread_share=misread_share,
        regions=(*regions, *strips.regions),
    )


def _ink_share(content: PageContent, picture_share: float, renderer: Renderer) -> float:
    """A scan in black and white has no grain, so the bytes that it takes tell of its ink, and it need not be drawn."""
    images = content.images
    if picture_share >= SCAN_SHARE and (images["bits"] == 1).all():
        bytes_a_pixel = images["stored_bytes"].sum() / max(images["width"].astype(float) @ images["height"], 1)
        if INKED_BYTES[0] <= bytes_a_pixel <= INKED_BYTES[1]:
            return float(picture_share * min(INK_A_BYTE * bytes_a_pixel, 1))
    from pdfq.quality.ink import pixels

    return pixels.ink_share(content, renderer)


def _is_plainly_blank(content: PageContent) -> bool:
    """Whether a page with no text has at most spaces, as word processors leave, that the audit does not dispute."""
    glyphs = content.glyphs
    spaces = (glyphs["code"] == ord(" ")) & (glyphs["agreement"] >= 0) & (glyphs["flags"] & GlyphFlag.ACTUAL_TEXT == 0)
    return bool(spaces.all()) and not content.has_annotations


def _is_worth_a_look(pictures: Records, share: float, text: PageText, text_share: float, gates: PictureGates) -> bool:
    """Pictures are if they could hold more text than the page has, unless a caption calls them figures."""
    if share < min(max(gates.min_times_text * text_share, gates.min_share), gates.large_share):
        return False
    is_like_a_scan = share > gates.over_figure_share or (pictures["bits"] == 1).any()
    return is_like_a_scan or not re.search(FIGURE_CAPTION, from_codepoints(text.text))
