"""An engine may give a syllable as it is typed or as it is drawn. Either way it comes out as typed."""

import pytest

import pdfq
from tests.ocr.reading import page_of, picture_of, read


class Constant:
    name = "constant"

    def __init__(self, text, placed):
        positions = [(place + 0.5) / len(text) for place in range(len(text))]
        self.reading = pdfq.Reading(text, 0.99, positions if placed else None)

    def recognise(self, lines, languages):
        return [self.reading] * len(lines)


HINDI, TAMIL, THAI = "किसान दिन भर बारिश में", "மாலை வேலை நேரம் சொல்", "ผู้ซื้อต้องจ่ายค่าน้ำที่ธนาคาร"


@pytest.mark.parametrize("placed", [False, True])
@pytest.mark.parametrize(
    ("given", "typed"),
    [
        (HINDI, HINDI),
        ("िकसान िदन भर बािरश में", HINDI),
        (TAMIL, TAMIL),
        ("மாைல ேவைல ேநரம் ெசால்", TAMIL),
        (THAI, THAI),
        (THAI.replace("้ำ", "ํ้า").replace("ี่", "่ี"), THAI),
    ],
)
def test_ocr_text_is_in_logical_order(given, typed, placed):
    page = read(page_of(picture_of("Harbourmasterscommunications")), ocr_engine=Constant(given, placed))
    assert (page.text, page.source) == (typed, "ocr")


def test_one_stray_sign_does_not_reorder_the_rest():
    page = read(page_of(picture_of("Harbourmaster")), ocr_engine=Constant("किसान िदन किताब", True))
    assert page.text.split()[::2] == ["किसान", "किताब"]
