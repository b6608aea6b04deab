from collections.abc import Iterable
from typing import TypeVar

class Step: ...

_S = TypeVar("_S", bound=Step)

def run_steps(steps: Iterable[_S]) -> list[_S]: ...
