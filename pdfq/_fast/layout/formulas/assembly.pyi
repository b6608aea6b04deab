from collections.abc import Callable

from pdfq._fast.layout.formulas.atoms import Atom, Sign

def with_whole_signs(atoms: list[Atom], sign_of: Callable[[str], Sign]) -> list[Atom]: ...
