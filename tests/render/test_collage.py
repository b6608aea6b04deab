"""Pictures drawn from their own pixels, against PDFium's drawing of the same page."""

import io
import zlib

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from hypothesis.extra.numpy import array_shapes, arrays
from PIL import Image, ImageOps

import pdfq
from pdfq._fast.render.images import stretch
from pdfq.extract import PdfReader
from pdfq.render import Renderer
from pdfq.render.collage import collage
from pdfq.render.geometry import whole_page
from tests import pdfs

SIZE = WIDTH, HEIGHT = 203, 120
SHADES = np.random.default_rng(0).permutation(np.linspace(0, 255, 12).astype(np.uint8)).reshape(3, 4)
GREY = Image.fromarray(SHADES).resize(SIZE, Image.Resampling.NEAREST)
BILEVEL = GREY.convert("1", dither=Image.Dither.NONE)
COLOR = Image.merge("RGB", (GREY, ImageOps.flip(GREY), GREY))
BLACK_INK = Image.merge("CMYK", (*[Image.new("L", SIZE)] * 3, GREY))
UPRIGHT = "100 0 0 60 20 30 cm"


def jpeg(picture):
    picture.save(file := io.BytesIO(), "JPEG", quality=95)
    return file.getvalue()


def space(name, bits=8):
    return f"/ColorSpace {name} /BitsPerComponent {bits}"


def indexed(bits):
    indices = np.asarray(GREY) >> (8 - bits)
    rows = np.packbits(np.unpackbits(indices[..., None], axis=2)[..., -bits:].reshape(HEIGHT, -1), axis=1)
    palette = np.random.default_rng(1).bytes(3 << bits).hex()
    return space(f"[/Indexed /DeviceRGB {2**bits - 1} <{palette}>]", bits), rows.tobytes()


DCT, FAX = "/Filter /DCTDecode", f"/Filter /CCITTFaxDecode /DecodeParms << /K -1 /Columns {WIDTH} >>"
KINDS = {
    "grey": (space("/DeviceGray"), GREY.tobytes()),
    "negative": (space("/DeviceGray") + " /Decode [1 0]", GREY.tobytes()),
    "RGB": (space("/DeviceRGB"), COLOR.tobytes()),
    "CMYK": (space("/DeviceCMYK"), BLACK_INK.tobytes()),
    "bilevel": (space("/DeviceGray", 1), BILEVEL.tobytes()),
    "stencil": ("/ImageMask true", BILEVEL.tobytes()),
    "negative stencil": ("/ImageMask true /Decode [1 0]", BILEVEL.tobytes()),
    **{f"palette of {bits} bits": indexed(bits) for bits in (1, 2, 4, 8)},
    "grey JPEG": (f"{space('/DeviceGray')} {DCT}", jpeg(GREY)),
    "RGB JPEG": (f"{space('/DeviceRGB')} {DCT}", jpeg(COLOR)),
    "CMYK JPEG": (f"{space('/DeviceCMYK')} {DCT} /Decode [1 0 1 0 1 0 1 0]", jpeg(BLACK_INK)),
    "deflated JPEG": (f"{space('/DeviceGray')} /Filter [/FlateDecode /DCTDecode]", zlib.compress(jpeg(GREY))),
    "fax": (f"{space('/DeviceGray', 1)} {FAX}", pdfs.fax(np.asarray(BILEVEL))),
    "fax stencil": (f"/ImageMask true {FAX}", pdfs.fax(np.asarray(BILEVEL))),
    "TIFF predictor": (
        f"{space('/DeviceRGB')} /Filter /FlateDecode /DecodeParms << /Predictor 2 /Colors 3 /Columns {WIDTH} >>",
        zlib.compress(np.diff(np.asarray(COLOR), axis=1, prepend=np.uint8(0)).tobytes()),
    ),
}


def drawn(kind, before=UPRIGHT, mask=None, scale=1.0):
    """Our pixels and PDFium's."""
    pdf = pdfs.Pdf()
    page, size = pdf.page(150, 150), f"/Subtype /Image /Width {WIDTH} /Height {HEIGHT}"
    masked = f"{mask[0]} {pdf.add(f'{size} {mask[1]}', mask[2])}" if mask else ""
    page.resource("ExtGState", "/Faint", "<< /ca 0.1 >>")
    page.raw(f"0.3 g {before} {page.resource('XObject', '/Im', pdf.add(f'{size} {kind[0]} {masked}', kind[1]))} Do")
    with PdfReader(pdf.bytes()) as reader, Renderer(reader) as renderer:
        content = reader.read(1)
        ours = collage(content, whole_page(content), scale, pdfq.Limits())
        return ours and ours.pixels, renderer.render(content, whole_page(content), scale).pixels.astype(int)


def agree(ours, theirs, slack=8):
    return np.mean(abs(ours - theirs) > slack) < 0.07 < np.mean(theirs < 240)


@pytest.mark.parametrize("scale", [0.9, 3])
@pytest.mark.parametrize("kind", KINDS)
def test_each_kind_of_image(kind, scale):
    assert agree(*drawn(KINDS[kind], scale=scale), slack=40 if "CMYK" in kind else 8)


@pytest.mark.parametrize(
    "before",
    [
        "-100 0 0 60 120 30 cm",
        "100 0 0 -60 20 90 cm",
        "0 100 -60 0 90 20 cm",
        "0 100 60 0 30 20 cm",
        "0 -100 60 0 30 120 cm",
        "100 4 -2.4 60 20 30 cm",
        "70 50 -30 42 50 20 cm",
        "300 0 0 200 -60 -20 cm",
        f"40 40 60 45 re W n {UPRIGHT}",
    ],
)
def test_each_way_of_placing_it(before):
    assert agree(*drawn(KINDS["grey"], before, scale=2))


@pytest.mark.parametrize(
    ("clip", "is_drawn"), [("20 30 m 120 30 l 120 80 l 110 90 l 20 90 l", True), ("20 30 m 120 30 l 20 90 l", False)]
)
def test_a_clipped_picture_may_not_hide_much_of_another(clip, is_drawn):
    ours, theirs = drawn(KINDS["grey"], f"q 150 0 0 150 0 0 cm /Im Do Q {clip} W n {UPRIGHT}", scale=2)
    assert agree(ours, theirs) if is_drawn else ours is None


@pytest.mark.parametrize("mask", [("/SMask", *KINDS["negative"]), ("/Mask", *KINDS["stencil"])])
def test_masks(mask):
    assert agree(*drawn(KINDS["RGB"], mask=mask, scale=2))


@pytest.mark.parametrize(
    ("kind", "before"),
    [
        (KINDS["grey"], f"/Faint gs {UPRIGHT}"),
        (KINDS["grey"], " ".join(f"{20 + 20 * letter} 40 10 30 re" for letter in range(5)) + f" W n {UPRIGHT}"),
        (("/ImageMask true", ImageOps.expand(Image.new("1", (WIDTH - 80, 40)), 40, 1).tobytes()), f"1 g {UPRIGHT}"),
        ((KINDS["grey"][0], GREY.tobytes()[:999]), UPRIGHT),
        ((KINDS["grey JPEG"][0], jpeg(GREY)[:-400]), UPRIGHT),
        ((KINDS["grey JPEG"][0], jpeg(GREY.resize((40, 40)))), UPRIGHT),
        ((space("/DeviceGray") + " /Filter /FlateDecode", zlib.compress(bytes(10**6))), UPRIGHT),
        ((f"{space('/DeviceGray')} {FAX}", KINDS["fax"][1]), UPRIGHT),
        ((KINDS["fax"][0], b"\0" * 40), UPRIGHT),
        ((space("/DeviceGray") + " /Filter /JPXDecode", b"\0" * 40), UPRIGHT),
        ((space("[/Lab << /WhitePoint [1 1 1] >>]"), COLOR.tobytes()), UPRIGHT),
        ((space("[/Indexed /DeviceRGB 1 null]"), GREY.tobytes()), UPRIGHT),
        ((space("/DeviceGray", 0), GREY.tobytes()), UPRIGHT),
        ((space("/DeviceGray") + " /Mask [0 9]", GREY.tobytes()), UPRIGHT),
    ],
)
def test_the_rest_is_left_to_the_renderer(kind, before):
    assert drawn(kind, before)[0] is None


pictures = arrays(np.uint8, array_shapes(min_dims=2, max_dims=2, max_side=12))


@given(pictures, st.integers(1, 9), st.integers(1, 9))
def test_stretching_takes_the_mean_of_what_a_pixel_covers(picture, rows, columns):
    def weights(size, count):
        width = max(size / count, 1)
        starts = ((np.arange(count) + 0.5) * size / count - width / 2).clip(0, size - width)[:, None]
        return np.diff(((np.arange(size + 1) - starts) / width).clip(0, 1))

    height, width = picture.shape
    expected = weights(height, rows) @ picture @ weights(width, columns).T
    assert np.abs(stretch(picture, (0, 0, width, height), rows, columns) - expected).max() <= 6


@given(pictures, st.tuples(*[st.floats()] * 4))
def test_stretching_stays_within_the_picture_for_any_part(picture, part):
    result = stretch(picture, part, 3, 5)
    assert picture.min() <= result.min() <= result.max() <= picture.max()
