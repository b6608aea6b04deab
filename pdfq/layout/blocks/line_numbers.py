"""Takes the numbers out of the margin of a manuscript or a legal paper."""

from itertools import pairwise

from pdfq._fast.layout.blocks.margins import counting_lines
from pdfq._fast.layout.frames import Frame
from pdfq._fast.layout.handles import BlockHandle, LineHandle, block_of
from pdfq._fast.layout.ordering import count_rows
from pdfq._fast.layout.parts import LINE_NUMBERS

FEWEST = 4
FEWEST_IN_RULER = 20
# In ems.
FARTHEST_TEXT = 8
SHORTEST_PROSE = 15
# Shares of the rows beside the numbers.
FULL_ROWS = 0.4
ROWS_THAT_GO_ON = 0.2
NUMBERS_BESIDE_NOTHING = 0.25


def take_line_numbers(frame: Frame) -> list[BlockHandle]:
    """Remove each column of line numbers from the frame's lines, and give it as a block."""
    blocks = []
    for run in counting_lines(frame, FEWEST):
        numbers = [line.part(0, 1) for line in run]
        block, taken = block_of(LINE_NUMBERS, numbers), set(run)
        rest = [line for line in frame.handles if line not in taken]
        rest += [line.part(1, line.word_count) for line in run if line.word_count > 1]
        if _count_lines(block, rest):
            frame.handles = rest
            blocks.append(block)
    return blocks


def _count_lines(numbers: BlockHandle, lines: list[LineHandle]) -> bool:
    """Whether a column of numbers counts lines of print, and not the items of a list or the rows of a table."""
    level = [line for line in lines if numbers.top < line.baseline < numbers.bottom]
    reach = FARTHEST_TEXT * max([numbers.size, *(line.size for line in level[:1])])
    after = [line for line in level if line.x0 >= numbers.x1]
    before = [line for line in level if line.x1 <= numbers.x0]
    if (not before or not after) and _is_ruler(numbers, level):
        return True
    prose = [line for line in after if line.x0 - numbers.x1 < reach]
    if not after:
        prose = [line for line in before if numbers.x0 - line.x1 < reach]
    rows = count_rows(prose)
    return _is_running_text(prose, rows) and _numbers_every_line(numbers, rows)


def _is_ruler(numbers: BlockHandle, lines: list[LineHandle]) -> bool:
    """Pleading paper has its numbers printed down the margin, whether or not a line stands beside them."""
    if len(numbers.lines) < FEWEST_IN_RULER:
        return False
    baselines = {round(line.baseline) + shift for line in lines for shift in range(-3, 4)}
    alone = sum(round(number.baseline) not in baselines for number in numbers.lines)
    gaps = [b.baseline - a.baseline for a, b in pairwise(numbers.lines)]
    return alone > NUMBERS_BESIDE_NOTHING * len(numbers.lines) and max(gaps) < 1.2 * min(gaps) and bool(lines)


def _is_running_text(lines: list[LineHandle], rows: int) -> bool:
    longest = max((line.x1 - line.x0 for line in lines), default=0)
    full = [line for line in lines if line.x1 - line.x0 > max(0.8 * longest, SHORTEST_PROSE * line.size)]
    full = [line for line in full if 2 * line.letters > line.length]  # and not dots that lead to a page number
    going_on = sum(line.may_go_on for line in lines)
    return len(full) >= max(2, FULL_ROWS * rows) and going_on >= ROWS_THAT_GO_ON * rows


def _numbers_every_line(numbers: BlockHandle, rows: int) -> bool:
    """Numbered paragraphs have many more lines than their numbers count."""
    first, last = (int(line.text) for line in (numbers.lines[0], numbers.lines[-1]))
    return rows <= 1.25 * (last - first + 1)
