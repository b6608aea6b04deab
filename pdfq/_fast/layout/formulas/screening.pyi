from collections.abc import Callable

from pdfq.model import Codepoints, Font, Records

def may_hold_maths(
    spans: Records, text: Codepoints, fonts: list[Font], is_maths_font: Callable[[str], bool]
) -> bool: ...
