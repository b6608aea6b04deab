"""Colour spaces and transparency, as far as they decide whether text can be seen."""

from typing import Any, NamedTuple

from pdfq._fast.extract.glyph_table import GlyphTable
from pdfq.extract.values import Dictionary, as_dict, as_list, as_name, as_number, one_or_many, resolve

# Colours can be compared only within one of these. Spot colours have the numbers between, as in `graphics.pxd`.
PROCESS, UNKNOWN_COLOR, PATTERN = 0, 254, 255
PLAIN_BLEND_MODES = ("Normal", "Compatible")


class ColorSpace(NamedTuple):
    kind: int
    is_tint: bool
    """A component of 1 means full ink, not white."""


class ColorSpaces:
    """One for each document, in which each spot colour has a number."""

    def __init__(self) -> None:
        self._spots: dict[str, int] = {}

    def of(self, reference: Any) -> ColorSpace:
        family, detail, *_ = *one_or_many(reference), None, None
        match as_name(family):
            case "Separation" if as_name(detail) != "None":
                spot = self._spots.setdefault(as_name(detail), len(self._spots) + 1)
                return ColorSpace(min(spot, UNKNOWN_COLOR), True)
            case "DeviceN" if any(as_name(name) != "None" for name in as_list(detail)):
                return ColorSpace(UNKNOWN_COLOR, True)
            case "Separation" | "DeviceN":
                return ColorSpace(PATTERN, True)
            case "Pattern":
                return ColorSpace(PATTERN, False)
            case "Indexed" | "Lab":
                return ColorSpace(UNKNOWN_COLOR, False)
        return ColorSpace(PROCESS, False)


class Parameters(NamedTuple):
    """What a `gs` operator sets. None leaves a parameter as it is."""

    font: GlyphTable | None
    font_size: float
    fill_alpha: float | None
    stroke_alpha: float | None
    fill_overprints: bool | None
    stroke_overprints: bool | None
    blended: bool | None
    masked: bool | None
    dashed: bool | None
    line_width: float | None


def read_parameters(entries: Dictionary, font: GlyphTable | None, font_size: float) -> Parameters:
    get = entries.get
    overprint, blend, mask, dash = get("OP"), get("BM"), get("SMask"), get("D")
    fill_overprint = get("op", overprint)
    return Parameters(
        font,
        font_size,
        as_number(get("ca"), None),
        as_number(get("CA"), None),
        None if fill_overprint is None else resolve(fill_overprint) is True,
        None if overprint is None else resolve(overprint) is True,
        None if blend is None else any(as_name(mode) not in PLAIN_BLEND_MODES for mode in one_or_many(blend)[:1]),
        None if mask is None else bool(as_dict(mask)),
        None if dash is None else any(map(as_list, as_list(dash))),
        as_number(get("LW"), None),
    )
