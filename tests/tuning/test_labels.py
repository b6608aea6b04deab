import io
import re

import pandas as pd
import pyarrow as pa
import pytest

import pdfq
from pdfq import PdfqError
from pdfq.tuning.labels import read_labels
from tests import pdfs

EXPECTED = [("café 1.pdf", 1, True), ("b.pdf", 12, False)]
PLAIN = "file,page,broken\ncafé 1.pdf,1,1\nb.pdf,12,0\n"
SAVED = {
    "plain": PLAIN.encode(),
    "excel utf-8": PLAIN.replace("\n", "\r\n").encode("utf-8-sig"),
    "excel ansi": PLAIN.encode("cp1252"),
    "excel unicode text": PLAIN.replace(",", "\t").encode("utf-16"),
    "old mac": PLAIN.replace("\n", "\r").encode(),
    "semicolons": "sep=;\nFile;Page;BROKEN;\n;;;\ncafé 1.pdf;1,0;WAHR;\n\nb.pdf;12;FALSCH;\n;;;\n".encode(),
    "typed": 'My labels\n\n broken , Page Number, file, note\nYes, 1, "café 1.pdf", "a, b"\nno ,12 ,b.pdf\n'.encode(),
    "pandas": ",file,page,broken\n0,café 1.pdf,1.0,True\n1,b.pdf,1.2E+01,False\n".encode(),
    "joined": "file,page,broken\ncafé 1.pdf,1,1\n\ufefffile,page,broken\nb.pdf,12,0".encode(),
}


@pytest.mark.parametrize("form", SAVED)
def test_every_form_gives_the_same_labels(tmp_path, form):
    (path := tmp_path / "labels.csv").write_bytes(SAVED[form])
    assert [label[:3] for label in read_labels(path)[0]] == EXPECTED


def test_labels_may_come_from_python():
    frame = pd.DataFrame([*EXPECTED, ("c.pdf", 2, None)], columns=["File", "page", "broken"])
    for given, unlabelled in ((frame, 1), (frame.to_dict("records"), 1), (EXPECTED, 0)):
        labels, count = read_labels(given)
        assert ([label[:3] for label in labels], count) == (EXPECTED, unlabelled)


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (b"file,page,broken\na.pdf,1,maybe", "line 2: broken is 'maybe'"),
        (b"file,page,broken\na.pdf,1,2", "line 2: broken is '2'"),
        (b"file,page,broken\n\na.pdf,0,1", "line 3: the page is '0'.*counting from 1"),
        (b"file;page;broken\na.pdf;1.000;1", "the page is '1.000'"),
        (b"file,page,broken\n,1,1", "the file is missing"),
        (b"file,page\na.pdf,1", "headings file, page and broken; it starts with 'file,page'"),
        (b"file,page,broken,Broken\na.pdf,1,1,0", "two columns for broken"),
        (b"file,page,broken\n", "no page is labelled"),
        (b"PK\3\4", "save the sheet as CSV"),
    ],
)
def test_errors_name_the_cause(tmp_path, content, message):
    (path := tmp_path / "labels.csv").write_bytes(content)
    with pytest.raises(PdfqError, match=f"labels.csv.*{message}"):
        read_labels(path)


def test_no_file_name_starts_a_formula_in_a_labelled_set(tmp_path):
    for name in ("= =1+1.pdf", "-\t@a;=b.pdf"):
        (tmp_path / name).write_bytes(pdfs.simple())
    made = pdfq.damage.write_set(tmp_path, tmp_path / "set", kinds=["dollar"])
    cells = re.split('[,;\t\n"]', made.labels.read_text("utf-8"))
    assert "1+1.pdf" in cells
    assert not [cell for cell in cells if cell.strip().startswith(tuple("=+-@"))]


@pytest.mark.parametrize("labels", [None, [1, 2], ["a.pdf,1,1"], io.StringIO("file,page,broken")])
def test_what_is_not_labels_is_refused(labels):
    with pytest.raises(pdfq.UsageError, match=r"labels (must be|need)"):
        read_labels(labels)


def test_an_arrow_table_of_labels():
    ((file, page, broken, *_),), _ = read_labels(pa.table({"file": ["a.pdf"], "page": [2], "broken": [True]}))
    assert (file, page, broken) == ("a.pdf", 2, True)
