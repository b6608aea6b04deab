from collections.abc import Callable

from pdfq._fast.layout.formulas.atoms import Atom, Sign

class UnparsedError(Exception): ...

def parse(glyphs: list[Atom], rules: list[Atom], sign_of: Callable[[str], Sign]) -> list[Atom]: ...
