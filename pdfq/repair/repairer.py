"""Writes the audit's decisions into pages, and keeps the record."""

from collections import Counter, defaultdict
from collections.abc import Iterable
from functools import cached_property
from typing import TYPE_CHECKING

import numpy as np

from pdfq._fast.repair.rewriting import Changes
from pdfq.failures import Failure, attempt
from pdfq.model import PageContent, to_codepoints
from pdfq.repair.audit.auditor import Auditor
from pdfq.repair.audit.decision import DOUBTFUL, Decision
from pdfq.repair.audit.words import Counted, tally
from pdfq.repair.loose_dots import join_dots
from pdfq.repair.records import FontRepair, GlyphRepair
from pdfq.repair.votes import Recognise, vote

if TYPE_CHECKING:
    from pdfq.repair.indic.repairer import IndicRepairer


class Repairer:
    """One for each document. `recognise` reads lines of a page, for the glyphs that the audit left in doubt."""

    def __init__(self, auditor: Auditor, recognise: Recognise | None = None) -> None:
        self._auditor, self._recognise = auditor, recognise
        self._counts: Counter[int] = Counter()
        self._put_to_vote: set[int] = set()
        self._repairs: dict[int, FontRepair] = {}

    @property
    def repairs(self) -> list[FontRepair]:
        """A record for each font that has been changed, or is false and could not be."""
        return [self._repairs[font] for font in sorted(self._repairs)]

    def repair(self, pages: list[Counted], distrusted: Iterable[int] = ()) -> list[PageContent]:
        """Audited pages with their glyphs mended. A page with nothing to mend is given back itself.

        `distrusted` are the fonts whose text the rules have found wrong.
        """
        indic = self._auditor.indic.false_fonts(distrusted)
        mended = join_dots(self._repair_glyphs(pages, indic), self._auditor)
        if indic:
            mended = self._indic.repair(self._auditor.count(mended), indic)
            self._repairs |= self._indic.records(indic)
        return mended

    @cached_property
    def _indic(self) -> "IndicRepairer":
        from pdfq.repair.indic.repairer import IndicRepairer

        return IndicRepairer(self._auditor.indic, self._auditor.gates.min_confidence, self._recognise)

    def _repair_glyphs(self, pages: list[Counted], spared: set[int]) -> list[PageContent]:
        decisions, contents = self._auditor.decisions, [page.content for page in pages]
        false = [n for n, decision in decisions.items() if decision.text is not None or decision.agreement == DOUBTFUL]
        if not false:
            return contents
        fonts = self._auditor.census.fonts
        counts = tally(pages, len(fonts))
        drawn = [number for number in false if counts[number] and fonts[number] not in spared]
        self._ask_recogniser(drawn, pages)
        changes = {number: decisions[number] for number in drawn if decisions[number].text is not None}
        self._counts.update({number: counts[number] for number in changes})
        self._record({self._stated(fonts[number]) for number in drawn}, false)
        return _rewrite(pages, changes) if changes else contents

    def _ask_recogniser(self, drawn: list[int], pages: list[Counted]) -> None:
        decisions = self._auditor.decisions
        doubtful = {n: decisions[n] for n in drawn if decisions[n].agreement == DOUBTFUL and n not in self._put_to_vote}
        if self._recognise is not None and doubtful:
            self._put_to_vote.update(doubtful)
            votes = attempt(vote, doubtful, self._auditor.texts(), pages, self._recognise)
            # Without its last witness, repair still has all that the others settled.
            if not isinstance(votes, Failure):
                decisions |= votes

    def _stated(self, font: int) -> int:
        """The font of the PDF's that a font is, or is part of."""
        whole = self._auditor.fonts[font].info.part_of
        return font if whole is None else whole

    def _record(self, fonts: set[int], false: list[int]) -> None:
        census = self._auditor.census
        changes, doubtful, reasons = defaultdict(list), defaultdict(list), defaultdict(list)
        for number in false:
            if (font := self._stated(census.fonts[number])) not in fonts:
                continue
            code, claim, decision = census.codes[number], census.claims[number], self._auditor.decisions[number]
            if decision.text is not None and decision.text != claim:
                confidence = round(decision.confidence, 4)
                changes[font].append(
                    GlyphRepair(code, claim, decision.text, decision.witness, confidence, self._counts[number])
                )
            elif decision.agreement == DOUBTFUL:
                doubtful[font].append(code)
                reasons[font].append(decision.reason)
        for font in fonts - changes.keys() - doubtful.keys():
            self._repairs.pop(font, None)
        for font in changes.keys() | doubtful.keys():
            info = self._auditor.fonts[font].info
            by_code = tuple(sorted(changes[font], key=lambda change: change.code))
            reason = "; ".join(dict.fromkeys(reasons[font])) or None
            codes = tuple(sorted(doubtful[font]))
            self._repairs[font] = FontRepair(font, info.name, info.object_id, by_code, codes, reason)


def _rewrite(pages: list[Counted], changes: dict[int, Decision]) -> list[PageContent]:
    """The new texts go after each page's own, and the changed glyphs are pointed at them."""
    texts = {number: (changes[number].text or "", changes[number].confidence) for number in sorted(changes)}
    table, added = Changes(texts), to_codepoints("".join([text for text, _ in texts.values()]))
    contents = []
    for content, numbers in pages:
        if (glyphs := table.applied(content.glyphs, numbers, len(content.text))) is not content.glyphs:
            content = content._replace(glyphs=glyphs, text=np.concatenate([content.text, added]))
        contents.append(content)
    return contents
