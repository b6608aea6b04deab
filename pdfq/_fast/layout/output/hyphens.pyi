from collections.abc import Callable

from pdfq.model import Codepoints

class Hyphens:
    def __init__(self, texts: list[Codepoints], is_english: Callable[[str], bool]) -> None: ...
