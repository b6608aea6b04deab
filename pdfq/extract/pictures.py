"""Images, as far as text needs them: their size, and the pixels of a glyph's mask."""

import math
from typing import NamedTuple

import numpy as np
from isal import isal_zlib
from numpy.typing import NDArray
from pdfminer.pdftypes import PDFStream

from pdfq.errors import ContentError
from pdfq.extract.streams import FAX, decode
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
    if not is_opaque and is_flat(stream):
        shown = _mask_of(stream) or stream
    return ImageHeader(*dimensions(shown.attrs), min(len(shown.rawdata or b""), LARGEST), is_opaque, stream)


def is_flat(stream: PDFStream) -> bool:
    """Whether an image has so few pixels of its own that they only give a colour."""
    width, height, _ = dimensions(stream.attrs)
    return width * height <= FLAT_PIXELS


def decoding_work(stream: PDFStream) -> int:
    """The pixels and the stored bytes of an image and of its mask."""
    images = [image for image in (stream, _mask_of(stream)) if image]
    return sum(math.prod(dimensions(image.attrs)[:2]) + len(image.rawdata or b"") for image in images)


def fingerprint(stream: PDFStream) -> tuple[int, ...]:
    """The same for copies of an image, which some producers store again for each page."""
    return tuple(isal_zlib.crc32(image.rawdata or b"") for image in (stream, _mask_of(stream)) if image)


def _mask_of(stream: PDFStream) -> PDFStream | None:
    return as_stream(stream.get("SMask")) or as_stream(stream.get("Mask"))


def is_stencil(attributes: Dictionary) -> bool:
    return resolve(attributes.get("ImageMask", attributes.get("IM"))) is True


def least_inline_length(attributes: Dictionary) -> int:
    """How many bytes an inline image is sure to take."""
    if filter_chain(attributes):
        return 0
    width, height, bits = dimensions(attributes)
    components = COMPONENTS.get(as_name(attributes.get("CS", attributes.get("ColorSpace"))), 1)
    return min((width * bits * components + 7) // 8 * height, LARGEST)


def mask_pixels(stream: PDFStream, limits: Limits) -> NDArray[np.bool_]:
    """A one-bit image, with True for ink."""
    width, height, bits = dimensions(stream.attrs)
    if bits != 1 or not 0 < width * height <= MAX_MASK_PIXELS:
        raise ContentError("a glyph's image is not a small mask")
    data, row = decode(stream, limits, is_image=True), (width + 7) // 8
    ranges = as_list(stream.get_any(("D", "Decode")))
    ink = 1 if ranges and as_number(ranges[0], 0) == 1 else 0
    for name, parameters in filter_chain(stream.attrs):
        if name in FAX:
            return fax_pixels(data[:MAX_FAX_BYTES], parameters, width, height) == ink
    rows = np.frombuffer(data[: row * height].ljust(row * height, b"\xff"), np.uint8).reshape(height, row)
    return np.unpackbits(rows, axis=1, count=width) == ink


def fax_pixels(data: bytes, parameters: Dictionary, width: int, height: int) -> NDArray[np.bool_]:
    from pdfq._fast.fonts.fax import decode_fax

    if as_int(parameters.get("K")) >= 0 or as_int(parameters.get("Columns"), width) != width:
        raise ContentError("a fax image is not Group 4, or not as wide as it says")
    try:
        black = decode_fax(data, width, height, resolve(parameters.get("EncodedByteAlign")) is True)
    except ValueError as error:
        raise ContentError("a fax image is corrupt") from error
    return black if resolve(parameters.get("BlackIs1")) is True else ~black


def dimensions(attributes: Dictionary) -> tuple[int, int, int]:
    def size(short: str, long: str, default: int) -> int:
        return min(max(as_int(attributes.get(long, attributes.get(short)), default), 0), LARGEST)

    return (
        size("W", "Width", 0),
        size("H", "Height", 0),
        1 if is_stencil(attributes) else size("BPC", "BitsPerComponent", 8),
    )
