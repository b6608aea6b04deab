"""Reads what one page lacks, with one engine, and returns it as glyphs."""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from pdfq.layout import GroupedText
from pdfq.model import Box, GlyphFlag, PageContent, Records
from pdfq.ocr.engines.choice import Recogniser
from pdfq.ocr.merge import merged
from pdfq.ocr.readings import PROBABLE, ReadLine, read_strips
from pdfq.ocr.regions import Part, read_region
from pdfq.ocr.spans import runs_of, strips_of_runs
from pdfq.render.geometry import around, whole_page
from pdfq.render.renderer import Renderer
from pdfq.segment.cover import Cover


class Recognition(NamedTuple):
    content: PageContent
    """Without the condemned glyphs, and with those that the engine read."""
    illegible: tuple[Box, ...]
    engine: str
    languages: tuple[str, ...]
    is_calibrated: bool
    """Whether it is known what the engine's confidence means."""
    sure_text: str
    """The lines that it read well enough to tell their language by."""
    problem: str | None = None
    """A fault that is known, and nowhere in particular."""


@dataclass(frozen=True)
class PageJob:
    """A page, and what to read of it."""

    content: PageContent
    text: GroupedText
    condemned: NDArray[np.bool_]
    """For each span, whether to replace it."""
    regions: tuple[Box, ...]
    """Where there is ink that the text layer lacks."""
    everything: bool

    @property
    def dropped_spans(self) -> Records:
        """Those whose text is sought all over the page, and not in their own boxes."""
        return self.text.spans[self._is_dropped()]

    def sound_text(self) -> str:
        places = self.text.spans[~self.condemned][["start", "end"]].tolist()
        return " ".join(self.text.string[start:end] for start, end in places)

    def run(self, recogniser: Recogniser, renderer: Renderer) -> Recognition:
        dropped = self._is_dropped()
        lines, missing = (
            ([], []) if self.everything else self._read_spans(self.condemned & ~dropped, recogniser, renderer)
        )
        parts = self._read_pictures(dropped, recogniser, renderer)
        missing += [around(boxes, self.content) for part in parts for boxes in part.scan.illegible]
        content = merged(self.content, self.text.glyphs_outside(self.condemned) & (not self.everything), lines, parts)
        every_line = [*lines, *(line for part in parts for line in part.scan.lines)]
        sure_text = " ".join(line.reading.text for line in every_line if line.is_legible(PROBABLE))
        engine = recogniser.engine.name
        return Recognition(content, tuple(missing), engine, recogniser.languages, recogniser.is_built_in, sure_text)

    def _is_dropped(self) -> NDArray[np.bool_]:
        return (self.condemned & (self.text.spans["flags"] & GlyphFlag.INVISIBLE != 0)) | self.everything

    def _read_spans(
        self, chosen: NDArray[np.bool_], recogniser: Recogniser, renderer: Renderer
    ) -> tuple[list[ReadLine], list[Box]]:
        """The lines read from the spans' own boxes, and the boxes that could not be read."""
        runs = runs_of(self.content, self.text.span_of_glyph, self.text.spans, chosen)
        # An embedded font that leaves no ink shows nothing. Any other may only be missing from this machine.
        strips = [
            strip
            for strip, run in zip(strips_of_runs(runs, self.content, renderer), runs, strict=True)
            if strip.has_ink() or not self.content.fonts[run["font"][0]].embedded
        ]
        lines, missing = [], []
        for line in read_strips(strips, recogniser):
            if line.strip.has_ink() and line.is_legible():
                lines.append(line)
            else:
                missing.append(around(line.strip.boxes(), self.content))
        return lines, missing

    def _read_pictures(self, dropped: NDArray[np.bool_], recogniser: Recogniser, renderer: Renderer) -> list[Part]:
        content, covering = self.content, self.text.spans[~dropped]
        regions = (whole_page(content),) if self.everything or dropped.any() else self.regions
        if not regions:
            return []
        known = Cover(content)
        known.add_text(covering)
        box = around(np.array(regions), content)
        return read_region(content, box, known, renderer, recogniser, with_text=not len(covering))
