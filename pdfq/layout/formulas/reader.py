"""Takes the formulas out of a page's lines."""

from collections.abc import Callable
from functools import reduce
from itertools import pairwise

import numpy as np

from pdfq._fast.layout.formulas.assembly import with_whole_signs
from pdfq._fast.layout.formulas.atoms import Atom
from pdfq._fast.layout.formulas.glyphs import AtomMaker, rules_of_page
from pdfq._fast.layout.formulas.inline import is_inline_formula, stacked_stretches
from pdfq._fast.layout.formulas.latex import latex_of
from pdfq._fast.layout.formulas.parser import UnparsedError, parse
from pdfq._fast.layout.formulas.plain import text_of_formula
from pdfq._fast.layout.formulas.rows import TextRow, find_rows
from pdfq._fast.layout.formulas.splicing import take_words, with_inline_formula
from pdfq._fast.layout.frames import Frame
from pdfq._fast.layout.parts import FORMULA, Line, block_of, stand_in
from pdfq.failures import Failure, attempt
from pdfq.fonts import Glyphs, Outlines
from pdfq.layout.formulas.displays import Display, DisplayFinder
from pdfq.layout.formulas.formula import Formula, InlineFormula
from pdfq.layout.formulas.signs import latex_of_text, sign_of, signs_of
from pdfq.layout.lines.grouping import GroupedText
from pdfq.model import PageContent

TOLERANCE = 0.03
"""In ems. Only the extent of an outline matters here."""


class FormulaReader:
    """One for each document, since it measures each glyph once."""

    def __init__(self, open_font: Callable[[int], Glyphs]) -> None:
        def outlines(font: int, codes: list[int]) -> Outlines | None:
            found = attempt(lambda: open_font(font).outlines(codes, TOLERANCE))
            return None if isinstance(found, Failure) else found

        self._maker = AtomMaker(signs_of, outlines)

    def take_formulas(self, frame: Frame, content: PageContent, text: GroupedText) -> tuple[list[Line], list[Line]]:
        glyphs = self._maker.glyph_atoms(content, text)
        if not glyphs:
            return frame.lines, []
        rules, shapes, images = rules_of_page(content)
        rows = find_rows(glyphs, rules)
        finder = DisplayFinder(rows, rules, shapes, images, content.width)
        displays = finder.displays()

        glyph_of_word = text.glyph_of[text.words["first"]]
        starts_word = np.zeros(len(content.glyphs), np.uint8)
        starts_word[glyph_of_word] = True
        displayed = {row for display in displays for row in rows[display.first : display.stop]}
        inline = {
            row: formulas
            for row in ([] if frame.mirrored else rows)
            if row not in displayed and (formulas := _inline(row, stacked_stretches(row, rules, starts_word), finder))
        }
        if not displays and not inline:
            return frame.lines, []

        ranges = [_range(rows[display.first], rows[display.stop - 1]) for display in displays]
        ranges += [_range(row, row) for row in inline]
        lines, taken = take_words(frame.lines, ranges, glyph_of_word, len(content.glyphs))
        for formulas, own in zip(inline.values(), taken[len(displays) :], strict=True):
            lines += reduce(lambda lines, formula: with_inline_formula(lines, formula, glyph_of_word), formulas, own)
        stand_ins = [
            _stand_in(display, own, finder, frame) for display, own in zip(displays, taken, strict=False) if own
        ]
        return sorted(lines, key=lambda line: line.order), stand_ins


def _range(first: TextRow, last: TextRow) -> tuple[int, int]:
    return first.atoms[0].first, last.atoms[-1].last


def _inline(row: TextRow, stretches: list[tuple[list[Atom], list[Atom]]], finder: DisplayFinder) -> list[InlineFormula]:
    """A stretch that cannot be parsed stays as it was."""
    formulas = []
    for glyphs, rules in stretches:
        try:
            line = parse(glyphs, rules, sign_of)
        except UnparsedError:
            continue
        if is_inline_formula(line):
            # A bar would end a table's cell.
            latex = latex_of(line, finder.leading).replace(r"\|", r"\Vert ").replace("|", r"\vert ").strip()
            latex += "{}" * latex.endswith("<")
            place = glyphs[0].first, glyphs[-1].last, line[0].x0, line[-1].x1, _baseline(line[0], row)
            formulas.append(InlineFormula(latex, text_of_formula(line, finder.leading), *place, row.size))
    return formulas


def _baseline(atom: Atom, row: TextRow) -> float:
    """A small fraction stands on the axis of the text round it."""
    return atom.axis + (atom.baseline - atom.axis) * row.size / atom.size


def _stand_in(display: Display, lines: list[Line], finder: DisplayFinder, frame: Frame) -> Line:
    block = block_of(FORMULA, lines)
    block.formula = _read(display, finder)
    block.cover(*frame.inside(display.x0, display.top, display.x1, display.bottom), finder.size)
    return stand_in(block)


def _read(display: Display, finder: DisplayFinder) -> Formula:
    number = display.number.number if display.number else None
    if not finder.holds_drawings(display):
        try:
            line = parse(display.glyphs, finder.rules_of(display), sign_of)
        except UnparsedError:
            pass
        else:
            return Formula(latex_of(line, finder.leading), text_of_formula(line, finder.leading), number, parsed=True)
    texts = [sign.text for row in display.rows for sign in _in_order(with_whole_signs(row.atoms, sign_of))]
    return Formula(" ".join([latex_of_text(text) for text in texts]), " ".join(texts), number, parsed=False)


def _in_order(signs: list[Atom]) -> list[Atom]:
    """TeX draws a formula in the order in which it is read. Equation editors go to and fro along its line."""
    goes_back = any(a.baseline == b.baseline and b.x1 < a.x0 for a, b in pairwise(signs))
    return sorted(signs, key=lambda sign: sign.x0) if goes_back else signs
