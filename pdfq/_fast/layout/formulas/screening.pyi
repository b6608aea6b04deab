from collections.abc import Callable

from pdfq.model import Codepoints, Font, Records

def may_hold_formula(
    spans: Records, text: Codepoints, fonts: list[Font], page_shapes: Records, is_maths_font: Callable[[str], bool]
) -> bool: ...
