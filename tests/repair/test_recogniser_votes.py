"""The OCR recogniser settles the glyphs that outlines and language leave in doubt."""

import pytest

from pdfq import Thresholds
from pdfq.extract import PdfReader
from pdfq.model import from_codepoints
from pdfq.ocr import Ocr
from pdfq.render import Renderer
from pdfq.repair.audit.auditor import Auditor
from pdfq.repair.audit.decision import DOUBTFUL, Decision
from pdfq.repair.repairer import Repairer
from tests import pdfs

LINE = "The harbour office keeps a large ledger"


def vote(candidates, recognise=None):
    """Put the letter g in doubt between some candidates, and return the repairs and the page's text."""
    data = pdfs.simple(LINE, font=pdfs.Font(bare=True, claims={"g": None}))
    with PdfReader(data) as reader, Renderer(reader) as renderer:
        auditor = Auditor(reader.fonts)
        pages = auditor.audit([reader.read(1)])
        auditor.decisions[auditor.census.claims.index("\ufffd")] = Decision(DOUBTFUL, candidates=candidates)
        session = Ocr(engine="rapidocr").document(renderer, "en", Thresholds().ocr)
        repairer = Repairer(auditor, recognise or session.recognise)
        (page,) = repairer.repair(pages)
        starts = page.glyphs["text_start"]
        return repairer.repairs[0], from_codepoints(page.text[starts])


def test_the_engine_chooses_among_the_candidates():
    repair, text = vote(("q", "g", "9"))
    assert [(change.repaired, change.witness) for change in repair.changes] == [("g", "ocr")]
    assert text == LINE


@pytest.mark.parametrize(
    ("candidates", "reading"),
    [
        (("q", "9"), LINE),
        (("ğ", "g"), LINE),
        (("q", "g"), ""),
        (("q", "g"), "qq gg qq gg"),
        (("q", "g"), LINE.replace("large", "larqe")),
    ],
    ids=["not a candidate", "accent unknown to the engine", "unread", "gibberish", "split vote"],
)
def test_an_unconvincing_reading_changes_nothing(candidates, reading):
    repair, text = vote(candidates, lambda content, boxes: [reading] * len(boxes))
    assert (repair.changes, len(repair.doubtful)) == ((), 1)
    assert text == LINE.replace("g", "\ufffd")
