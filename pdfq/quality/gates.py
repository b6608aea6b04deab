"""The thresholds that act while a file is read: which slow measures to take, and how sure repair and OCR must be.

Stored evidence cannot be judged again under other values of these. The files have to be read again.
"""

from pdfq.quality.rule import BITS, COUNT, SHARE, Section, at_least, at_most, over, under


class SearchGates(Section):
    """When to search for a key or a code page that would turn a font's text into a language."""

    name = "search"

    min_sample: int = at_least("sample_length", 40, COUNT)
    """A rule that asks for a shorter sample lowers this for its own search."""
    over_swap_cost: float = over("language_cost", 4.4, BITS)
    """Text that costs no more, in bits a character, reads well as it is."""
    over_shift_cost: float = over("language_cost", 5.5, BITS)
    """Text that costs more is also tried under a shift, and in other code pages."""
    min_misfits: int = at_least("misfits", 2, COUNT)
    """This many characters that are foreign to their words set off the search for a code page too."""
    over_decisive_gain: float = over("gain", 3.0, BITS)
    """Once a search has gained this, in bits a character, and left plain text, the slower ones are not run."""
    under_font_sample: int = under("sample_length", 100, COUNT)
    """A page is searched as a whole only if each of its fonts has less text."""


class PictureGates(Section):
    """When to look for text in a page's pictures. Sizes are shares of the page."""

    name = "pictures"

    min_share: float = at_least("picture_share", 0.03, SHARE)
    min_times_text: float = at_least("picture_share / text_share", 1.5, (0.0, 1000.0))
    """Pictures get a look if they cover this many times as much of the page as its text does."""
    large_share: float = at_least("picture_share", 0.33, SHARE)
    """Or if they are this large, however much text there is."""
    over_figure_share: float = over("picture_share", 0.6, SHARE)
    """A caption spares pictures the look, unless they are larger than this, or in black and white."""


class RepairGates(Section):
    """How sure repair must be to change a glyph's text. Short of that, a glyph whose claim is false becomes a gap."""

    name = "repair"

    min_confidence: float = at_least("confidence", 0.8, SHARE)
    """The probability that a new text needs."""
    min_look_alike_confidence: float = at_least("confidence", 0.5, SHARE)
    """For an ornament, or between letters that are drawn alike, which OCR would tell apart no better."""
    min_claim_confidence: float = at_least("confidence", 0.5, SHARE)
    """The probability that a claim needs in order to stay."""
    max_doubtful_share: float = at_most("doubtful_share", 0.2, SHARE)
    """With more of a lying font's text in doubt, the whole font is given up."""
    max_hard_face_error: float = at_most("error_share", 0.02, SHARE)
    """If more of the new letters of a handwriting or display face are expected to be wrong, none is used."""


class OcrGates(Section):
    """How sure a built-in OCR engine must be of what it read."""

    name = "ocr"

    min_page_confidence: float = at_least("confidence", 0.975, SHARE)
    """The share of a page's characters that are expected to be right. Handwriting and ruined copies have less."""
    min_tesseract_confidence: float = at_least("confidence", 0.94, SHARE)
    """The same for Tesseract, which gives one figure for each word, and never a high one."""
    min_characters: int = at_least("characters", 100, COUNT)
    """A page with fewer is too short to be judged by its confidence."""
    under_guessing: float = under("confidence", 0.85, SHARE)
    """An engine that is less sure of a whole page is guessing, at another script or at noise. Its text is dropped."""
    min_sure_line: float = at_least("confidence", 0.985, SHARE)
    """Even then, a line read with this confidence is kept."""
    min_line_confidence: float = at_least("confidence", 0.75, SHARE)
    """A line that is read with less is mostly wrong, and becomes a gap."""
