"""Single lines of text, cut out level and dark on light, as a recogniser wants them."""

import math
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from pdfq._fast.render import pixels as kernels
from pdfq.render.geometry import Points, corners
from pdfq.render.picture import Grey, Picture, inked
from pdfq.segment.blobs import FAINTEST_CONTRAST, paint_around

# In ascents, which run from the baseline to the top of the tall letters.
ABOVE = 1.4
BELOW = 0.6
BESIDE = 0.3

# In ems.
ASCENT = 0.72
DESCENT = 0.22

HAIRLINE = 64
"""The darkness, of 255, at which a letter's thin strokes hold it together in a grey scan."""


@dataclass(frozen=True)
class Strip:
    picture: Picture
    baseline: float
    """In pixels from the top."""
    ascent: float
    size: float | None = None
    """The em in points, where the PDF gives it."""
    overruns: tuple[bool | np.bool_, ...] = (False, False)
    """Whether there was ink in its left and its right margin, before they were blanked."""

    def has_ink(self) -> bool:
        return int(np.ptp(self.picture.pixels)) > FAINTEST_CONTRAST

    def inked_columns(self) -> NDArray[np.bool_]:
        rows = inked(self.picture.pixels)[max(int(self.baseline - self.ascent), 0) : int(self.baseline) + 1]
        return rows.sum(axis=0) > 0

    def with_overruns(self, margin: int) -> "Strip":
        columns = self.inked_columns() & self.has_ink()
        return replace(self, overruns=(columns[:margin].any(), columns[-margin:].any())) if margin > 0 else self

    def is_closely_set(self) -> bool:
        """Whether its letters stand as close together as a word's."""
        gaps = np.diff(np.flatnonzero(self.inked_columns())) - 1
        gaps = gaps[gaps > 0]
        return not len(gaps) or float(np.median(gaps)) < 0.33 * self.ascent

    def stroke_width(self) -> float:
        """In points: twice the area of its ink over the length of the outline."""
        ink = inked(self.picture.pixels)
        outline = int(np.count_nonzero(np.diff(ink, axis=0)) + np.count_nonzero(np.diff(ink, axis=1)))
        return 2 * int(np.count_nonzero(ink)) / max(outline, 1) / self.picture.scale

    @cached_property
    def boxes(self) -> NDArray[np.float64]:
        """Boxes on the page that follow the line, even where it slants."""
        width = self.picture.pixels.shape[1]
        count = 1 + int(width / (2 * self.ascent))
        cell = corners(0, self.baseline - self.ascent, width / count, self.baseline + 0.2 * self.ascent)
        points = self.picture.to_page(cell + np.outer(np.arange(count), [width / count, 0])[:, None])
        return np.hstack([points.min(axis=1), points.max(axis=1)])


def erase(line: Grey, others: NDArray[np.int32], own: NDArray[np.int32]) -> None:
    """Put paper over the runs of other lines' ink, and their blurred edges, where they are not the line's `own`."""
    if len(others):
        erased = np.zeros_like(line)
        paint_around(erased, others, 2, 1)
        paint_around(erased, own, 1, 0)
        line[erased.view(bool)] = paper_shade(line)


def erase_intruders(strip: Strip) -> None:
    """The tips of the lines above and below, which come in at the edges and would be read as accents or underscores."""
    pixels = strip.picture.pixels
    runs = kernels.runs(inked(pixels).view(np.uint8))
    blobs, blob_of = kernels.blobs(runs)
    from_above = (blobs[:, 1] == 0) & (blobs[:, 3] <= strip.baseline - 0.95 * strip.ascent)
    from_below = (blobs[:, 3] == len(pixels)) & (blobs[:, 1] >= strip.baseline + 0.3 * strip.ascent)
    is_intruder = (from_above | from_below)[blob_of]
    erase(pixels, runs[is_intruder], runs[~is_intruder])


def columns_with_ink(line: Grey) -> NDArray[np.bool_]:
    """Judged by the rows that a line's own letters fill, where no other line's reach."""
    return inked(line)[round(0.2 * len(line)) : round(0.8 * len(line))].sum(axis=0) > 0


def blanks_between(is_inked: NDArray[np.bool_]) -> NDArray[np.intp]:
    """(start, end) of each stretch of paper that has ink on both sides."""
    changes = np.flatnonzero(np.append(is_inked, False) != np.append(False, is_inked))
    return changes[1:-1].reshape(-1, 2)


def widest_blank(blanks: NDArray[np.intp], left: float, right: float) -> tuple[float, float]:
    """Engines place characters only roughly, so a blank that lies mostly elsewhere serves only if there is no other."""
    middles = blanks.sum(axis=1) / 2
    between = blanks[(middles >= left) & (middles <= right)]
    if not len(between):
        between = blanks[(blanks[:, 1] >= left) & (blanks[:, 0] <= right)]
    if not len(between):
        return (left + right) / 2, (left + right) / 2
    start, end = between[np.argmax(between[:, 1] - between[:, 0])]
    return float(start), float(end)


def paper_shade(line: Grey) -> int:
    """The grey that a fifth of a line's pixels are lighter than."""
    sample = line[::2, ::3].ravel()
    return int(np.searchsorted(np.bincount(sample).cumsum(), 0.8 * len(sample)))


def darkness_of(line: Grey) -> Grey:
    """From 0 for its paper to 255 for its darkest ink."""
    paper = paper_shade(line)
    return np.interp(np.arange(256), [min(int(line.min()), paper - 1), paper], [255, 0]).astype(np.uint8).take(line)


def blank_margins(picture: Picture, width: int) -> None:
    """Whatever stands just beside a line would be read as a part of it."""
    if width > 0:
        picture.pixels[:, :width] = picture.pixels[:, -width:] = paper_shade(picture.pixels)


def strip_of_quad(picture: Picture, quad: Points, degrees: float) -> Strip:
    """The line within a detector's four corners. It runs along their long side, as near to `degrees` as it can."""
    starts = [(quad[index], quad[(index + 1) % 4] - quad[index], quad[index - 1] - quad[index]) for index in range(4)]
    wanted = np.array([math.cos(math.radians(degrees)), -math.sin(math.radians(degrees))])
    lengthwise = [start for start in starts if 2.8 * math.hypot(*start[1]) >= math.hypot(*start[2])]
    origin, along, down = max(
        lengthwise, key=lambda start: (start[1] @ wanted - 0.01 * start[1][1]) / (math.hypot(*start[1]) or 1)
    )
    cut = picture.cut(origin, math.degrees(math.atan2(-along[1], along[0])), (math.hypot(*along), math.hypot(*down)))
    cut = dark_on_light(cut)
    profile = inked(cut.pixels).sum(axis=1)
    body = np.flatnonzero(profile >= 0.4 * profile.max())
    baseline = body[-1] + 1
    blank_above = np.flatnonzero(profile[: body[0]] == 0)
    top = blank_above[-1] + 1 if len(blank_above) else 0
    return Strip(cut, float(baseline), float(baseline - top))


def dark_on_light(picture: Picture) -> Picture:
    """Paper is whichever shade surrounds the line."""
    pixels = picture.pixels
    border = np.concatenate([pixels[0], pixels[-1], pixels[:, 0], pixels[:, -1]])
    is_light_on_dark = 2 * np.median(border) < int(pixels.min()) + int(pixels.max())
    return picture.inverted() if is_light_on_dark else picture
