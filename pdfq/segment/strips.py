"""Single lines of text, cut out level and dark on light, as a recogniser wants them."""

import math
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from pdfq.render.geometry import Points, corners
from pdfq.render.picture import Picture, inked
from pdfq.segment.blobs import FAINTEST_CONTRAST
from pdfq.segment.lines import Lines

# In ascents, which run from the baseline to the top of the tall letters.
ABOVE = 1.4
BELOW = 0.6
BESIDE = 0.3

# In ems.
ASCENT = 0.72
DESCENT = 0.22


@dataclass(frozen=True)
class Strip:
    picture: Picture
    baseline: float
    """In pixels from the top."""
    ascent: float
    size: float | None = None
    """The em in points, where the PDF gives it."""

    def has_ink(self) -> bool:
        return int(np.ptp(self.picture.pixels)) > FAINTEST_CONTRAST

    def inked_columns(self) -> NDArray[np.bool_]:
        rows = inked(self.picture.pixels)[max(int(self.baseline - self.ascent), 0) : int(self.baseline) + 1]
        return rows.sum(axis=0) > 0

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

    def boxes(self) -> NDArray[np.float64]:
        """Boxes on the page that follow the line, even where it slants."""
        width = self.picture.pixels.shape[1]
        stops = np.linspace(0, width, 2 + int(width / (2 * self.ascent)))
        cell = corners(0, self.baseline - self.ascent, stops[1], self.baseline + 0.2 * self.ascent)
        points = self.picture.to_page(cell + np.outer(stops[:-1], [1, 0])[:, None])
        return np.hstack([points.min(axis=1), points.max(axis=1)])


def strips_of_lines(picture: Picture, lines: Lines) -> list[Strip]:
    strips = []
    for x0, top, x1, bottom, baseline, ascent, *_ in lines.tolist():
        # A line that sags or slopes needs more room than its letters alone.
        top = round(min(baseline - ABOVE * ascent, max(top - 0.1 * ascent, baseline - 1.7 * ascent)))
        bottom = round(max(baseline + BELOW * ascent, min(bottom + 0.1 * ascent, baseline + 0.9 * ascent)))
        margin = round(BESIDE * ascent)
        cut = picture.cut(np.array([x0 - margin, top]), 0, (x1 - x0 + 2 * margin, bottom - top))
        blank_margins(cut, margin - 2)
        strips.append(Strip(cut, baseline - top, ascent))
    return strips


def blank_margins(picture: Picture, width: int) -> None:
    """Whatever stands just beside a line would be read as a part of it."""
    if width > 0:
        picture.pixels[:, :width] = picture.pixels[:, -width:] = np.quantile(picture.pixels, 0.8)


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
