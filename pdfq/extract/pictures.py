"""Images, as far as text needs them: their size, and the pixels of a glyph's mask."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from pdfminer.pdftypes import PDFStream

from pdfq.errors import ContentError
from pdfq.extract.streams import decode
from pdfq.extract.values import Dictionary, as_int, as_list, as_name, as_number, as_stream, filter_chain, resolve
from pdfq.limits import Limits

COMPONENTS = {"RGB": 3, "DeviceRGB": 3, "CMYK": 4, "DeviceCMYK": 4}
MASK_KEYS = {"ImageMask", "IM", "Mask", "SMask", "SMaskInData"}
LARGEST = 2**31 - 1
FLAT_PIXELS = 4
MAX_MASK_PIXELS = 2**20
MAX_FAX_BYTES = 2**14


class ImageHeader(NamedTuple):
    width: int
    height: int
    bits: int
    stored_bytes: int
    is_opaque: bool
    stream: PDFStream


def picture(stream: PDFStream) -> ImageHeader:
    """A flat colour that is painted through a mask, as Word draws some text, has the measures of that mask."""
    attributes, shown = stream.attrs, stream
    is_opaque = bool(stream.rawdata) and not any(resolve(attributes[key]) for key in MASK_KEYS & attributes.keys())
    width, height, bits = _dimensions(attributes)
    if width * height <= FLAT_PIXELS and (mask := as_stream(attributes.get("SMask", attributes.get("Mask")))):
        shown, (width, height, bits) = mask, _dimensions(mask.attrs)
    return ImageHeader(width, height, bits, min(len(shown.rawdata or b""), LARGEST), is_opaque, stream)


def least_inline_length(attributes: Dictionary) -> int:
    """How many bytes an inline image is sure to take."""
    if filter_chain(attributes):
        return 0
    width, height, bits = _dimensions(attributes)
    components = COMPONENTS.get(as_name(attributes.get("CS", attributes.get("ColorSpace"))), 1)
    return min((width * bits * components + 7) // 8 * height, LARGEST)


def mask_pixels(stream: PDFStream, limits: Limits) -> NDArray[np.bool_]:
    """A one-bit image, with True for ink."""
    width, height, bits = _dimensions(stream.attrs)
    if bits != 1 or not 0 < width * height <= MAX_MASK_PIXELS:
        raise ContentError("a glyph's image is not a small mask")
    data, row = decode(stream, limits), (width + 7) // 8
    ranges = as_list(stream.get_any(("D", "Decode")))
    ink = 1 if ranges and as_number(ranges[0], 0) == 1 else 0
    for name, parameters in filter_chain(stream.attrs):
        if name in ("CCF", "CCITTFaxDecode"):
            return _fax_pixels(data, parameters, width, height) == ink
    rows = np.frombuffer(data[: row * height].ljust(row * height, b"\xff"), np.uint8).reshape(height, row)
    return np.unpackbits(rows, axis=1, count=width) == ink


def _fax_pixels(data: bytes, parameters: Dictionary, width: int, height: int) -> NDArray[np.bool_]:
    from pdfq._fast.fonts.fax import decode_fax

    if as_int(parameters.get("K")) >= 0 or as_int(parameters.get("Columns"), width) != width:
        raise ContentError("a glyph's fax image is not Group 4, or not as wide as it says")
    try:
        black = decode_fax(data[:MAX_FAX_BYTES], width, height, resolve(parameters.get("EncodedByteAlign")) is True)
    except ValueError as error:
        raise ContentError("a glyph's fax image is corrupt") from error
    return black if resolve(parameters.get("BlackIs1")) is True else ~black


def _dimensions(attributes: Dictionary) -> tuple[int, int, int]:
    def size(short: str, long: str, default: int) -> int:
        return min(max(as_int(attributes.get(long, attributes.get(short)), default), 0), LARGEST)

    is_mask = resolve(attributes.get("ImageMask", attributes.get("IM"))) is True
    return size("W", "Width", 0), size("H", "Height", 0), 1 if is_mask else size("BPC", "BitsPerComponent", 8)
