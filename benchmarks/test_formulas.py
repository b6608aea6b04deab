"""What reading formulas adds to the layout of a page. Compare times only within a group."""

from pathlib import Path

import pytest
from pdfminer.layout import LAParams

from benchmarks.documents import document
from pdfq.extract import PdfReader
from pdfq.fonts import Glyphs
from pdfq.layout import Composer, FormulaFinder, group

LAPARAMS = LAParams()
FORMULAS = Path(__file__).parents[1] / "tests" / "layout" / "files" / "random-computer-modern.pdf"


@pytest.mark.parametrize("reads_formulas", [True, False])
@pytest.mark.parametrize("kind", ["formulas", "prose"])
def test_one_page(benchmark, kind, reads_formulas):
    benchmark.group = f"layout of a page of {kind}"
    with PdfReader(FORMULAS if kind == "formulas" else document("20-pages")) as reader:
        content = reader.read(1)
        pages, opened = [(content, group(content, LAPARAMS), ())], [Glyphs(font) for font in reader.fonts]

        def lay_out():
            return Composer(LAPARAMS, formulas=FormulaFinder(opened.__getitem__) if reads_formulas else None).compose(
                pages
            )

        assert ("$$" in benchmark(lay_out)[0].markdown) == (kind == "formulas" and reads_formulas)
