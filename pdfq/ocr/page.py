"""Reads what one page lacks, and returns it as glyphs."""

from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from pdfq.layout import GroupedText
from pdfq.model import Box, GlyphFlag, PageContent, Records
from pdfq.ocr.merge import merged
from pdfq.ocr.readings import ReadLine, read_strips
from pdfq.ocr.recogniser import Recogniser
from pdfq.ocr.regions import Part, read_region
from pdfq.ocr.spans import boxes_fit, runs_of, strips_of_runs, with_whole_words
from pdfq.render.geometry import around, edges, whole_page
from pdfq.render.renderer import Renderer
from pdfq.segment.cover import Cover
from pdfq.segment.strips import Strip

SAMPLE_SPANS = 6


class Recognition(NamedTuple):
    content: PageContent
    """Without the condemned glyphs, and with those that the engine read."""
    illegible: tuple[Box, ...]
    engine: str
    languages: tuple[str, ...]
    sought: Records
    """The spans whose text was sought in the ink around them, and not in their own boxes."""
    is_calibrated: bool
    """Whether it is known what the engine's confidence means."""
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

    def sound_text(self) -> str:
        places = self.text.spans[~self.condemned][["start", "end"]].tolist()
        return " ".join(self.text.string[start:end] for start, end in places)

    def run(self, recogniser: Recogniser, renderer: Renderer) -> Recognition:
        dropped, regions = self._is_dropped(), self.regions
        job = replace(self, text=with_whole_words(self.text, self.condemned & ~dropped))
        strips = job._strips(self.condemned & ~dropped, renderer)
        if strips and not boxes_fit(strips, self._cover(~self.condemned)):
            job, strips, dropped = self, [], self._with_tangled_spans() | self._in_misfit_fonts(renderer)
            spans = self.text.spans[dropped]
            regions = (*regions, around(edges(spans), self.content, 2 * float(np.median(spans["size"]))))
        elif dropped.any() or self.everything:
            regions = (whole_page(self.content),)
        lines, missing = self._read_strips(strips, recogniser)
        parts = self._read_pictures(regions, dropped, recogniser, renderer)
        missing += [around(boxes, self.content) for part in parts for boxes in part.scan.illegible]
        kept = job.text.glyphs_outside(self.condemned | dropped) & (not self.everything)
        if dropped.any():  # a hidden layer may have glyphs in no span, which would show once it is gone
            kept &= (self.text.span_of_glyph >= 0) | (self.content.glyphs["flags"] & GlyphFlag.INVISIBLE == 0)
        content = merged(self.content, kept, lines, parts)
        engine, languages = (main := recogniser.main_engine()).engine.name, main.languages
        sought, problem = self.text.spans[dropped], recogniser.problem()
        return Recognition(content, tuple(missing), engine, languages, sought, recogniser.is_built_in, problem)

    def _is_dropped(self) -> NDArray[np.bool_]:
        return (self.condemned & (self.text.spans["flags"] & GlyphFlag.INVISIBLE != 0)) | self.everything

    def _with_tangled_spans(self) -> NDArray[np.bool_]:
        """Where a font's boxes are false, so are those of its sound glyphs, which cannot then be kept in place."""
        spans, fonts = self.text.spans, self.text.spans["font"] + 1
        broken_share = (np.bincount(fonts, self.condemned) / np.bincount(fonts).clip(1))[fonts]
        is_tangled = np.isin(spans["line"], spans["line"][self.condemned]) | (spans["end"] - spans["start"] <= 2)
        is_undecoded = ["\ufffd" in self.text.string[start:end] for start, end in spans[["start", "end"]].tolist()]
        return self.condemned | is_undecoded | (broken_share >= 0.5) | (is_tangled & (broken_share > 0))

    def _in_misfit_fonts(self, renderer: Renderer) -> NDArray[np.bool_]:
        """Sound text that is not where its boxes say would be read from the ink too, and come out twice."""
        spans = self.text.spans
        is_misfit = np.zeros(len(spans), bool)
        is_judged = ~self.condemned & (spans["flags"] & GlyphFlag.INVISIBLE == 0)
        for font in np.unique(spans["font"][is_judged]).tolist():
            own = np.flatnonzero(is_judged & (spans["font"] == font))
            longest = own[np.argsort(spans["start"][own] - spans["end"][own], kind="stable")[:SAMPLE_SPANS]]
            is_sample = np.isin(np.arange(len(spans)), longest)
            is_misfit[own] = not boxes_fit(self._strips(is_sample, renderer), self._cover(~is_sample))
        return is_misfit

    def _cover(self, chosen: NDArray[np.bool_]) -> Cover:
        cover = Cover(self.content)
        cover.add_text(self.text.spans[chosen])
        return cover

    def _strips(self, chosen: NDArray[np.bool_], renderer: Renderer) -> list[Strip]:
        """An embedded font that leaves no ink shows nothing. Any other may only be missing from this machine."""
        runs = runs_of(self.content, self.text.span_of_glyph, self.text.spans, chosen)
        return [
            strip
            for strip, run in zip(strips_of_runs(runs, self.content, renderer), runs, strict=True)
            if strip.has_ink() or not self.content.fonts[run["font"][0]].embedded
        ]

    def _read_strips(self, strips: list[Strip], recogniser: Recogniser) -> tuple[list[ReadLine], list[Box]]:
        """The lines that were read, and the boxes of those that could not be."""
        lines, missing = [], []
        for line in read_strips(strips, recogniser):
            if line.strip.has_ink() and line.is_legible(recogniser.gates.min_line_confidence):
                lines.append(line)
            else:
                missing.append(around(line.strip.boxes, self.content))
        return lines, missing

    def _read_pictures(
        self, regions: tuple[Box, ...], dropped: NDArray[np.bool_], recogniser: Recogniser, renderer: Renderer
    ) -> list[Part]:
        if not regions:
            return []
        # Sound text that lies over a scan would hide its letters, and is left out unless text is what is sought.
        is_drawn = self.text.spans["flags"] & GlyphFlag.INVISIBLE == 0
        with_text = bool(dropped.all() or (dropped & is_drawn).any())
        box, known = around(np.array(regions), self.content), self._cover(~dropped)
        if len(regions) > 1:  # a drawing that lies between them would be read as letters
            known.add_all_but(np.array(regions))
        return read_region(self.content, box, known, renderer, recogniser, with_text)
