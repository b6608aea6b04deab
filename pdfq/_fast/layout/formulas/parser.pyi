from collections.abc import Callable

from pdfq._fast.layout.formulas.nodes import Node, Sign

class UnparsedError(Exception): ...

def parse(glyphs: list[Node], rules: list[Node], sign_of: Callable[[str], Sign]) -> list[Node]: ...
