from collections.abc import Callable

from pdfq._fast.layout.formulas.nodes import Node, Sign

def with_whole_signs(nodes: list[Node], sign_of: Callable[[str], Sign]) -> list[Node]: ...
