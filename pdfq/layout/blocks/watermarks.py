"""Takes out the large or slanting words that are stamped across a page's text."""

from pdfq._fast.layout.frames import Frame
from pdfq._fast.layout.handles import BlockHandle, LineHandle, block_of
from pdfq._fast.layout.parts import SCANNED, WATERMARK
from pdfq.lexicon import WATERMARK_WORDS

# Times the size of the body.
LARGE = 1.6
HUGE = 3.0
"""Dark letters may be drawn half transparent, which their colour does not show."""
MOST_LINES = 300
"""Of one frame that are looked at, which bounds the work."""
PALE = 0x90
"""What a colour's red, green and blue reach on average."""


def take_watermarks(frames: list[Frame], body_size: float) -> list[tuple[Frame, list[BlockHandle]]]:
    """Remove them from the frames' lines, and give a block for each frame that had any. The main frame is first."""
    found = []
    for frame in frames:
        if not frame.angle % 90 and frame.largest_size < LARGE * body_size:
            continue
        lines = frame.lines_from_size(0 if frame.angle % 90 else LARGE * body_size)
        marks = {line: None for line in lines[:MOST_LINES] if _is_watermark(line, frame, frames[0], body_size)}
        if marks:
            frame.handles = [line for line in frame.handles if line not in marks]
            found.append((frame, [block_of(WATERMARK, list(marks))]))
    return found


def _is_watermark(line: LineHandle, frame: Frame, main: Frame, body_size: float) -> bool:
    if line.letters < 2 or line.style & SCANNED:
        return False
    slants, is_pale = frame.angle % 90 and frame is not main, sum(line.color.to_bytes(4)) >= 3 * PALE
    if line.size < LARGE * body_size:
        return bool(slants) and is_pale and line.letters > 4
    if is_pale and line.text.lower().replace(" ", "") in WATERMARK_WORDS:
        return True
    if slants or not (is_pale or line.size > HUGE * body_size):
        return bool(slants)
    return _lines_under(line, frame, main) >= (1 if is_pale else 2)


def _lines_under(mark: LineHandle, frame: Frame, main: Frame) -> int:
    """How many lines of smaller text run through the letters themselves."""
    x0, top, x1, bottom = main.inside(*frame.outside(mark.x0, mark.baseline - 0.65 * mark.size, mark.x1, mark.baseline))
    return sum(
        top < line.baseline - 0.3 * line.size < bottom
        and min(x1, line.x1) - max(x0, line.x0) > line.size
        and 0 < LARGE * line.size <= mark.size
        and line.length > 1
        for line in main.handles
    )
