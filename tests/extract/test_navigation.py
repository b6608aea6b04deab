"""The outline, the pages' labels and the file's dates."""

import pytest

import pdfq
from tests import pdfs


def blank_pages(count, catalog="", **info):
    pdf = pdfs.Pdf(catalog, **info)
    for _ in range(count):
        pdf.page()
    return pdf


def read(pdf, **options):
    return pdfq.process_pdf(pdf.bytes(), ocr="off", **options)


def test_the_outline_follows_each_kind_of_destination_and_survives_a_loop():
    pdf = blank_pages(3)
    one, two, three = (page.reference for page in pdf.pages)
    first = pdf.add()
    last = pdf.add(f"<< /Title (Elsewhere) /A << /S /URI /D [{one} /Fit] >> /Next {first} >>")
    third = pdf.add(f"<< /Title {pdfs.string('Dués')} /Dest /Dues /Next {last} >>")
    child = pdf.add("<< /Title (Spring\\r tides) /A << /S /GoTo /D (spring) >> >>")
    pdf.put(first, f"<< /Title (Tides) /Dest [{one} /XYZ null 700 null] /First {child} /Next {third} >>")
    leaf = pdf.add(f"<< /Names [(spring) << /D [{two} /FitH 92] >>] >>")
    pdf.catalog = (
        f"/Outlines << /First {first} >> /Dests << /Dues [{three} /Fit] >> /Names << /Dests << /Kids [{leaf}] >> >>"
    )
    assert read(pdf, pages=[1]).outline == [
        (1, "Tides", 1, 92),
        (2, "Spring tides", 2, 700),
        (1, "Dués", 3, None),
        (1, "Elsewhere", None, None),
    ]


def test_page_labels():
    ranges = "1 << /S /r /St 3 >> 3 << /S /D /P (A-) >> 4 << /S /A /St 27 >> 6 << /P (Back) >> 7 << /S /R /St 9999 >>"
    pdf = blank_pages(8, f"/PageLabels << /Nums [{ranges}] >>")
    assert [page.label for page in read(pdf).pages] == ["1", "iii", "iv", "A-1", "AA", "BB", "Back", "9999"]
    assert read(pdf, pages=[3]).to_dict()["pages"][0]["label"] == "iv"


def test_a_label_tree_that_holds_itself():
    pdf = blank_pages(1)
    tree = pdf.add()
    pdf.catalog = f"/PageLabels {pdf.put(tree, f'<< /Kids [{tree} << /Nums [0 << /S /r >>] >>] >>')}"
    assert read(pdf).pages[0].label == "i"


@pytest.mark.parametrize(
    ("written", "date"),
    [
        ("D:20240229134501+05'30'", "2024-02-29T13:45:01+05:30"),
        ("D:20240229134501Z00'00'", "2024-02-29T13:45:01+00:00"),
        ("D:199812231952-08'00", "1998-12-23T19:52:00-08:00"),
        ("D:2003", "2003-01-01T00:00:00"),
        ("D:20230229", None),
        ("D:191000104120000", None),
        ("last Tuesday", None),
    ],
)
def test_dates(written, date):
    data = blank_pages(1, creationdate=written).bytes().replace(b"/Creationdate", b"/CreationDate")
    metadata = pdfq.process_pdf(data).metadata
    assert (metadata["created"], metadata["modified"]) == (date, None)


def test_dates_that_are_only_in_xmp():
    pdf = blank_pages(1)
    xmp = '<d xmp:CreateDate="2021-03-04T05:06:07.89Z"><xmp:ModifyDate>2022-01-02</xmp:ModifyDate></d>'
    pdf.catalog = f"/Metadata {pdf.add('', xmp)}"
    metadata = read(pdf).metadata
    assert (metadata["created"], metadata["modified"]) == ("2021-03-04T05:06:07+00:00", "2022-01-02T00:00:00")
