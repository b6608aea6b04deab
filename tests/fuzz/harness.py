"""A coverage-guided fuzzer for the Cython code. docs/robustness.md says how to build for it.

    python -m tests.fuzz.harness CORPUS_FOLDER [libFuzzer's options]

An input's first byte chooses what the rest is: a whole file, a content stream, a CMap, a font program, or a string.
An empty folder is filled with generated seeds.
"""

import io
import sys
from contextlib import suppress
from pathlib import Path

import atheris
import pikepdf

import pdfq
from pdfq._fast.extract import filters
from tests import pdfs
from tests.fuzz.mutate import UNFORESEEN
from tests.render.test_collage import HEIGHT, KINDS, WIDTH

LIMITS = pdfq.Limits(inflated_bytes=10**6, operators=10**5, glyphs=10**4, range_entries=10**5, rendered_pixels=10**6)
INSPECTOR = pdfq.PdfInspector(ocr="off", limits=LIMITS)
SAMPLE = "Tide 1, ﬁrst é"


def whole_file(data):
    try:
        document = INSPECTOR.process(data)
    except pdfq.PdfqError:
        return
    document.to_dict()
    for page in document.pages:
        assert not UNFORESEEN.search(page.error or ""), page.error


def replacing(data, find):
    """A target that puts its input in place of one stream of a file, and that stream's data as a seed."""
    with pikepdf.open(io.BytesIO(data)) as pdf:
        stream = find(pdf)
        number, seed = stream.objgen[0], stream.read_bytes()
        entries = b" ".join(b"%s %s" % (k.encode(), pikepdf.Array([v]).unparse()[1:-1]) for k, v in stream.items())
    previous = int(data.rsplit(b"startxref", 1)[1].split()[0])

    def target(replacement):
        body = b"%d 0 obj<<%s/Length %d>>stream\n%s\nendstream endobj\n" % (
            number,
            entries,
            len(replacement),
            replacement,
        )
        table = b"xref\n%d 1\n%010d 00000 n \ntrailer<</Prev %d>>" % (number, len(data), previous)
        whole_file(data + body + table + b"startxref\n%d" % (len(data) + len(body)))

    return target, seed


def holding(*keys):
    def find(pdf):
        dictionaries = (entry for entry in pdf.objects if isinstance(entry, pikepdf.Dictionary))
        return next(entry[key] for entry in dictionaries for key in keys if key in entry)

    return find


def sample(kind):
    pdf = pdfs.Pdf(compress=False)
    pdf.page().text(SAMPLE, font=pdfs.Font("DejaVuSans", kind, claims={"T": "x"}))
    return pdf.bytes()


def busy_page():
    pdf = pdfs.Pdf(compress=False)
    page = pdf.page().text("1 Head", size=18, font=pdfs.HELVETICA).text("שלום (12) é", y=90, angle=15)
    page.table([["a", "b"], ["1", "2"]], y=120, font=pdfs.HELVETICA, header=pdfs.HELVETICA)
    page.paragraphs(["• " + pdfs.PARAGRAPHS[0][:150]] * 2, y=200, width=150, font=pdfs.HELVETICA)
    page.raw("/P <</ActualText (x) /MCID 1>> BDC BT [(a) 5 <62>] TJ ET EMC BI /W 1 /H 1 ID x EI 1 1 m 2 2 3 3 4 1 c f")
    page.raw("q 9 w 70 715 m 200 725 l S 0 0 99 700 re W n 1 g 60 500 80 99 re B* BT 3 Tr [(b) 1 Tc (c)] TJ ET Q")
    page.text("49", 308, 400, font=pdfs.HELVETICA).raw("300 395 m 303 391 l 307 402 l 321 402 l S")
    return pdf.bytes()


def picture(kind, mask=None):
    """A page with a header, and an image large enough to be looked at."""
    pdf = pdfs.Pdf(compress=False)
    size = f"/Subtype /Image /Width {WIDTH} /Height {HEIGHT}"
    masked = f"/SMask {pdf.add(f'{size} {KINDS[mask][0]}', KINDS[mask][1])}" if mask else ""
    page = pdf.page(250, 250).text("Header", 10, 20, font=pdfs.HELVETICA)
    page.place(pdf.add(f"{size} {KINDS[kind][0]} {masked}", KINDS[kind][1]), (20, 60, 220, 180))
    return pdf.bytes()


def string(data):
    text = data[: len(data) // 2 * 2].decode("utf-16-le", "surrogatepass")
    pdfq.analyze_text_quality(text)
    pdfq.detect_encoding_issues(text)
    pdfq.CipherGarbleStats.from_text(data.decode("latin-1")).looks_garbled()


def filtered(data):
    for decode in (
        lambda: filters.lzw(data, 10**5, True),
        lambda: filters.ascii85(data, 10**5),
        lambda: filters.run_length(data, 10**5),
        lambda: filters.undo_png_prediction(data[2:], *data[:2].ljust(2)),
    ):
        with suppress(pdfq.PdfqError):
            decode()


def packed(data):
    with pikepdf.open(io.BytesIO(data)) as pdf:
        pdf.save(output := io.BytesIO(), compress_streams=False, object_stream_mode=pikepdf.ObjectStreamMode.generate)
    return output.getvalue()


TARGETS = [
    (string, " ".join(text[:40] for text in pdfs.PROSE.values()).encode("utf-16-le")),
    (filtered, b"<~87cURD]j7BEbo7~>"),
    (whole_file, packed(sample("type0-cff"))),
    *((whole_file, sample(kind)) for kind in ("type0", "type3", "type3-bitmap")),
    *((whole_file, picture(kind)) for kind in ("RGB JPEG", "CMYK JPEG", "palette of 4 bits", "fax stencil")),
    (whole_file, picture("grey JPEG", mask="bilevel")),
    *[replacing(busy_page(), holding("/Contents"))] * 3,
    replacing(sample("type0"), holding("/ToUnicode")),
    *(replacing(sample(kind), holding("/FontFile", "/FontFile2", "/FontFile3")) for kind in pdfs.EMBEDDED_KINDS[:5]),
]


def run(data):
    if data:
        TARGETS[data[0] % len(TARGETS)][0](data[1:])


if __name__ == "__main__":
    folder = Path(sys.argv[1])
    folder.mkdir(exist_ok=True)
    for index, (_, seed) in enumerate(TARGETS):
        (folder / f"seed-{index}").write_bytes(bytes([index]) + seed)
    atheris.Setup(sys.argv, run)
    atheris.Fuzz()
