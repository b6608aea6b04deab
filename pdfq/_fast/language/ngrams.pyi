from enum import IntEnum
from typing import Any

from numpy.typing import NDArray

from pdfq.model import Codepoints

SCRIPTS: tuple[str, ...]
STEPS_PER_BIT: int

class Shape(IntEnum):
    LOWER = 0
    UPPER = 1
    CASELESS = 2
    SPACE = 3
    DIGIT = 4
    STOP = 5
    JOINER = 6
    PUNCTUATION = 7
    SYMBOL = 8
    CONTROL = 9
    CAPITALS = 10
    MARK = 11

class Model:
    languages: list[dict[str, Any]]
    def __init__(self, languages: list[dict[str, Any]], **arrays: NDArray[Any]) -> None: ...
    def cost(self, text: Codepoints, language: int) -> float: ...
    def least_cost(self, words: list[str], language: int) -> float: ...
    def fit(self, text: Codepoints, shortlist: int) -> tuple[int, float, int]: ...
    def script(self, text: Codepoints) -> str: ...
    def letter_costs(self, text: Codepoints, language: int) -> tuple[int, float]: ...
