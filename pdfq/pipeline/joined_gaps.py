"""Joins gaps that touch, so that a lost paragraph is one gap and not one for each of its spans."""

from collections.abc import Iterable

from pdfq.model import Box, Gap

REACH = 0.7
"""How far apart two gaps may be, in heights of a line: more than a space or the leading, and less than a gutter."""
TALLEST_LINE = 24.0


def joined(gaps: Iterable[Gap]) -> list[Gap]:
    """From the top of the page down. Of gaps that are joined, the one that was given first names the reason."""
    pieces = sorted(enumerate(gaps), key=lambda piece: piece[1].box.top)
    done: list[tuple[int, Gap]] = []
    open_: list[tuple[int, Gap]] = []
    for rank, (box, reason) in pieces:
        reach = REACH * min(box.bottom - box.top, TALLEST_LINE)
        grown, apart = box, []
        for other_rank, other in open_:
            if other.box.bottom < box.top - reach:
                done.append((other_rank, other))
            elif other.box.x0 - reach <= box.x1 and box.x0 <= other.box.x1 + reach:
                grown = Box(*map(min, grown[:2], other.box[:2]), *map(max, grown[2:], other.box[2:]))
                rank, reason = min((rank, reason), (other_rank, other.reason))
            else:
                apart.append((other_rank, other))
        open_ = [*apart, (rank, Gap(grown, reason))]
    return sorted((gap for _, gap in done + open_), key=lambda gap: gap.box.top)
