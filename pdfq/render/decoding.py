"""The commoner kinds of image as grey pixels. For the others, and for damaged ones, it raises a `ContentError`."""

from typing import Any

import numpy as np
from pdfminer.pdftypes import PDFStream

from pdfq._fast.render.images import to_grey
from pdfq.errors import ContentError
from pdfq.extract.pictures import dimensions, fax_pixels, is_stencil
from pdfq.extract.streams import FAX, JPEG, decode
from pdfq.extract.values import as_int, as_list, as_name, as_numbers, as_stream, filter_chain, one_or_many, resolve
from pdfq.limits import Limits
from pdfq.render.picture import Grey

Size = tuple[float, float]
"""A width and a height, in pixels."""

GREY, RGB, CMYK = "G", "RGB", "CMYK"
LAYOUTS = {"DeviceGray": GREY, "CalGray": GREY, "DeviceRGB": RGB, "CalRGB": RGB, "DeviceCMYK": CMYK}
LAYOUTS |= {layout: layout for layout in (GREY, RGB, CMYK)}  # as inline images name them
BY_COMPONENTS = {len(layout): layout for layout in (GREY, RGB, CMYK)}
JPEG_REDUCTIONS = (4, 2)
"""Those that save the decoder time."""
SLACK_BYTES = 2**18
"""Room for the headers of a JPEG file, or for a palette. No stream is inflated far past what its image needs."""
LEVELS = np.arange(256, dtype=np.uint8)


def grey_and_opacity(stream: PDFStream, color: int, size: Size) -> tuple[Grey, Grey | None]:
    """An image's pixels, and its mask's if it has one. They may come reduced, though not below `size`.

    A stencil is painted in `color`, which is 0xRRGGBB.
    """
    if is_stencil(stream.attrs):
        shade = to_grey(np.frombuffer(color.to_bytes(4)[1:], np.uint8), RGB)
        return shade.reshape(1, 1), _grey(stream, size)
    grey, mask = _grey(stream, size), resolve(stream.get("SMask")) or resolve(stream.get("Mask"))
    if not mask:
        return grey, None
    if not isinstance(mask, PDFStream):
        raise ContentError("the image is masked by colour")
    return grey, _grey(mask, size)


def _grey(stream: PDFStream, size: Size) -> Grey:
    """Of a stencil, 255 where it paints."""
    width, height, bits = dimensions(stream.attrs)
    layout, shades = _colors(stream, bits)
    name, parameters = [("", {}), *filter_chain(stream.attrs)][-1]
    depths = (8,) if name in JPEG or layout != GREY else (1, 2, 4, 8)
    if not width * height or bits not in depths or (name in FAX and bits != 1):
        raise ContentError("the image is empty, or has an unusual depth")
    length = (width * len(layout) * bits + 7) // 8 * height
    data = decode(stream, Limits(inflated_bytes=2 * length + SLACK_BYTES), is_image=True)
    if name in FAX:
        grey = fax_pixels(data, parameters, width, height).view(np.uint8)
        grey *= (int(shades[1]) - int(shades[0])) % 256
        grey += shades[0]
        return grey
    if name in JPEG:
        samples = _jpeg_samples(data, layout, width, height, min(width / size[0], height / size[1]))
        height, width, components = samples.shape
        layout = BY_COMPONENTS[components]
    elif len(data) < length:
        raise ContentError("the image is cut short")
    else:
        samples = np.frombuffer(data, np.uint8, length)
    if layout != GREY:
        return to_grey(samples.ravel(), layout, shades[0] == 255).reshape(height, width)
    return _shaded(samples.reshape(height, -1), bits, shades)[:, :width]


def _shaded(rows: Grey, bits: int, shades: Grey) -> Grey:
    """Each byte holds one or more indices into `shades`."""
    if shades is LEVELS:
        return rows
    if bits == 8:
        return np.frombuffer(rows.tobytes().translate(shades[:256].tobytes()), np.uint8).reshape(rows.shape)
    table = shades.take(LEVELS[:, None] >> np.arange(8 - bits, -1, -bits) & (1 << bits) - 1, mode="clip")
    return table.view(f"u{8 // bits}").ravel().take(rows).view(np.uint8)


def _jpeg_samples(data: bytes, layout: str, width: int, height: int, reduction: float) -> Grey:
    """Only the luma, unless they are CMYK."""
    import simplejpeg

    factor = next((factor for factor in JPEG_REDUCTIONS if factor <= reduction), 1)
    try:
        *size, space, _ = simplejpeg.decode_jpeg_header(data)
        if size != [height, width] or (space in ("CMYK", "YCCK")) != (layout == CMYK):
            raise ValueError("its header disagrees with its dictionary")
        space, least_height, least_width = CMYK if layout == CMYK else "GRAY", -(-height // factor), -(-width // factor)
        return simplejpeg.decode_jpeg(data, space, fastupsample=True, min_height=least_height, min_width=least_width)
    except (ValueError, KeyError) as error:  # the second is for subsampling that it has no name for
        raise ContentError(f"the JPEG image cannot be decoded: {error}") from error


def _colors(stream: PDFStream, bits: int) -> tuple[str, Grey]:
    """A pixel's components, and the shade of each value that one of them can have."""
    space = stream.get_any(("ColorSpace", "CS"))
    family, base, _, table, *_ = *one_or_many(space), None, None, None, None
    top = 2 ** min(bits, 8) - 1
    shades = LEVELS if top == 255 else (LEVELS[: top + 1] * (255 // max(top, 1))).astype(np.uint8)
    layout, highest = GREY, 1
    if is_stencil(stream.attrs) or (as_name(family) == "Separation" and as_name(base) != "None"):
        shades = ~shades  # a spot colour is taken for black
    elif as_name(family) in ("Indexed", "I"):
        shades, highest = _palette(_layout(base), table), top
    else:
        layout = _layout(space)
    ranges = as_numbers(as_list(stream.get_any(("Decode", "D"))))
    if not ranges or ranges == [0, highest] * len(layout):
        return layout, shades
    if ranges == [highest, 0] * len(layout):
        return layout, shades[top::-1]
    raise ContentError("the image has an unusual /Decode")


def _layout(space: Any) -> str:
    family, profile, *_ = *one_or_many(space), None, None
    if as_name(family) == "ICCBased" and (stream := as_stream(profile)):
        layout = BY_COMPONENTS.get(as_int(stream.get("N")))
    else:
        layout = LAYOUTS.get(as_name(family))
    if layout is None:
        raise ContentError("the image has an unusual colour space")
    return layout


def _palette(layout: str, table: Any) -> Grey:
    data = decode(stream, Limits(inflated_bytes=SLACK_BYTES)) if (stream := as_stream(table)) else resolve(table)
    if not isinstance(data, bytes):
        raise ContentError("the image has no palette")
    entries = np.frombuffer(data.ljust(256 * len(layout), b"\0"), np.uint8)
    return entries if layout == GREY else to_grey(entries, layout)
