"""Lines of type that are drawn as pictures, each a line high. Such pictures are too small for the usual look."""

from typing import NamedTuple

from pdfq._fast.quality.ink import picture_rows
from pdfq.extract.pictures import is_flat
from pdfq.model import Box, PageContent, PageText
from pdfq.render.renderer import Renderer

LETTER_WIDTH = 0.35
"""In heights of a line."""
LEAST_INKED_BYTES = 0.003
"""To a pixel. A mask of spaces takes less, even if they are underlined."""
SHORTEST_WORD = 4
"""In letters. A shorter mask may be a bullet. It counts for nothing, but is read if its page is."""
SHORTEST_ROW = 4
"""In heights. A shorter one is not worth a look."""
MOST_LOOKS = 12


class Lettering(NamedTuple):
    stencil_letters: int = 0
    strip_letters: int = 0
    regions: tuple[Box, ...] = ()


def lettering(content: PageContent, text: PageText, renderer: Renderer) -> Lettering:
    in_stencils, longest, regions, looks = 0, 0, [], 0
    for edges, start, end, is_like_words in picture_rows(text.spans, content.images):
        box = Box(*edges)
        if letters := _letters_in_stencils(content, start, end):
            in_stencils += letters * (letters >= SHORTEST_WORD)
        elif is_like_words and box.x1 - box.x0 >= SHORTEST_ROW * (box.bottom - box.top) and looks < MOST_LOOKS:
            from pdfq.quality.ink.pixels import letters_across

            letters, looks = letters_across(box, content, text, renderer), looks + 1
            longest = max(longest, letters)
        regions += [box] * (letters > 0)
    return Lettering(in_stencils, longest, tuple(regions))


def _letters_in_stencils(content: PageContent, start: int, end: int) -> int:
    """Word and PowerPoint paint a flat colour through a one-bit mask for text in a font that they cannot embed."""
    images, letters = content.images[start:end].tolist(), 0.0
    for (x0, top, x1, bottom, width, height, bits, stored, _), (_, stream, *_) in zip(
        images, content.pictures[start:end], strict=False
    ):
        if bits == 1 and stored >= LEAST_INKED_BYTES * width * height and is_flat(stream):
            letters += (x1 - x0) / (LETTER_WIDTH * (bottom - top))
    return int(letters)
