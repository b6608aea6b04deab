"""Takes the formulas out of a page's lines."""

from collections.abc import Callable
from functools import reduce
from itertools import pairwise

from pdfq._fast.layout.formulas.assembly import with_whole_signs
from pdfq._fast.layout.formulas.atoms import Atom
from pdfq._fast.layout.formulas.checks import doubt_of_glyphs, misfit_of
from pdfq._fast.layout.formulas.glyphs import FormulaFonts, GlyphAtoms
from pdfq._fast.layout.formulas.groups import Display, RowGroups
from pdfq._fast.layout.formulas.inline import is_inline_formula, stacked_stretches
from pdfq._fast.layout.formulas.latex import latex_of
from pdfq._fast.layout.formulas.marks import PageMarks
from pdfq._fast.layout.formulas.parser import UnparsedError, parse
from pdfq._fast.layout.formulas.plain import text_of_formula
from pdfq._fast.layout.formulas.rows import TextRow, find_rows
from pdfq._fast.layout.formulas.splicing import add_formulas, put_back, take_words, with_inline_formula
from pdfq._fast.layout.frames import Frame
from pdfq._fast.layout.handles import LineHandle
from pdfq.failures import Failure, attempt
from pdfq.fonts import Glyphs, Outlines
from pdfq.layout.formulas.displays import find_displays
from pdfq.layout.formulas.formula import Formula, InlineFormula
from pdfq.layout.formulas.signs import latex_of_text, sign_of, typeface_of
from pdfq.layout.lines.grouping import GroupedText
from pdfq.model import PageContent

TOLERANCE = 0.03
"""In ems. Only the extent and the slant of an outline matter here."""


class FormulaReader:
    """One for each document, since it measures each glyph once."""

    def __init__(self, open_font: Callable[[int], Glyphs]) -> None:
        def outlines(font: int, codes: list[int]) -> Outlines | None:
            found = attempt(lambda: open_font(font).outlines(codes, TOLERANCE))
            return None if isinstance(found, Failure) else found

        self._fonts = FormulaFonts(typeface_of, outlines)

    def take_formulas(self, frame: Frame, content: PageContent, text: GroupedText) -> None:
        glyphs, marks = GlyphAtoms(self._fonts, content, text), PageMarks(content)
        if not (rows := find_rows(glyphs.abridged(marks.rules), marks.rules)):
            return
        groups = RowGroups(rows, content.width)
        displays = find_displays(groups, marks)
        inline: dict[TextRow, list[InlineFormula]] = {}
        others = [] if frame.mirrored else groups.rows_outside(displays)
        for row, stretch, rules in stacked_stretches(others, marks.rules, glyphs.uses):
            if formula := _read_inline(row, glyphs.in_full(stretch), rules, groups.leading):
                inline.setdefault(row, []).append(formula)
        if not displays and not inline:
            return

        ranges = [_range(rows[display.first], rows[display.stop - 1]) for display in displays]
        ranges += [_range(row, row) for row in inline]
        starts = glyphs.glyph_of_word
        gaps = frame.gaps()
        taken = take_words(frame, ranges, starts, len(glyphs.uses))
        lines: list[LineHandle] = []
        strays: list[LineHandle] = []
        for (row, formulas), own in zip(inline.items(), taken[len(displays) :], strict=True):
            spliced = reduce(lambda lines, formula: with_inline_formula(lines, formula, starts), formulas, own)
            # A word processor may draw a formula after the sentence that it stands in, so that its row has no words.
            (lines if row.prose else strays).extend(spliced)
        put_back(frame, lines, strays)
        displayed = [
            (own, _read_display(display, glyphs, marks, groups, gaps), frame.inside(*display.box), groups.size)
            for display, own in zip(displays, taken, strict=False)
            if own
        ]
        add_formulas(frame, displayed)


def _range(first: TextRow, last: TextRow) -> tuple[int, int]:
    return first.atoms[0].first, last.atoms[-1].last


def _is_gap_in(gap: LineHandle, display: Display) -> bool:
    """Glyphs that could not be trusted have been taken off the page, and a gap holds their place."""
    x0, x1 = display.x0 - 2 * gap.size, display.x1 + 2 * gap.size
    return x0 < gap.x1 and gap.x0 < x1 and display.top < gap.bottom and gap.top < display.bottom


def _written(line: list[Atom], leading: float) -> tuple[str, str]:
    """As LaTeX and as text. A degree sign is raised in itself, so one in a superscript is not raised again."""
    latex, text = latex_of(line, leading), text_of_formula(line, leading)
    return latex.replace(r"^{{}^\circ}", r"^{\circ}"), text.replace("^°", "°")


def _read_inline(row: TextRow, glyphs: list[Atom], rules: list[Atom], leading: float) -> InlineFormula | None:
    """None if the glyphs cannot be parsed as they stand, or need no LaTeX."""
    try:
        line = parse(glyphs, rules, sign_of)
    except UnparsedError:
        return None
    if not is_inline_formula(line) or misfit_of(line, row.size):
        return None
    # A bar would end a table's cell, and a space before the dollar sign would undo it.
    latex, text = _written(line, leading)
    latex = latex.replace(r"\|", r"\Vert ").replace("|", r"\vert ").strip()
    latex += " {}" * latex.endswith("<")
    first = line[0]
    baseline = first.axis + (first.baseline - first.axis) * row.size / first.size  # a fraction's own size is smaller
    place = glyphs[0].first, glyphs[-1].last, first.x0, line[-1].x1, baseline, row.size
    return InlineFormula(latex, text, *place)


def _read_display(
    display: Display, page: GlyphAtoms, marks: PageMarks, groups: RowGroups, gaps: list[LineHandle]
) -> Formula:
    number = display.number.number if display.number else None
    glyphs, rules = page.in_full(display.glyphs), marks.rules_of(display.box, groups.size)
    try:
        if rules is None:
            raise UnparsedError("part of it is a drawing")
        if any(_is_gap_in(gap, display) for gap in gaps):
            raise UnparsedError("a glyph is unread")
        line = parse(glyphs, rules, sign_of)
    except UnparsedError as error:
        rows = [_in_order(with_whole_signs(page.in_full(row.atoms), sign_of)) for row in display.rows]
        texts = [sign.text for row in rows for sign in row]
        return Formula(" ".join(map(latex_of_text, texts)), " ".join(texts), number, parsed=False, doubt=str(error))
    doubt = misfit_of(line, display.size) or doubt_of_glyphs(glyphs)
    return Formula(*_written(line, groups.leading), number, parsed=True, doubt=doubt)


def _in_order(signs: list[Atom]) -> list[Atom]:
    """TeX draws a formula in the order in which it is read. Equation editors go to and fro along its line."""
    goes_back = any(a.baseline == b.baseline and b.x1 < a.x0 for a, b in pairwise(signs))
    return sorted(signs, key=lambda sign: sign.x0) if goes_back else signs
