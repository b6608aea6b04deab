"""Scans in other scripts than English's, read by the real engines."""

import pytest

from tests import pdfs
from tests.ocr.reading import likeness, page_of, read, shown_in

VIETNAMESE = (
    "Văn phòng cảng mở cửa lúc sáu giờ, khi những chiếc thuyền đầu tiên trở về. Một nhân viên cân từng thùng cá và "
    "ghi số liệu vào sổ, rồi người mua đến trả giá. Đến trưa thì bến đã vắng, và thủy thủ ngồi vá lưới dưới nắng."
)
TEXTS = {"el": pdfs.PROSE["el"], "he": pdfs.PROSE["he"], "vi": VIETNAMESE}


@pytest.mark.parametrize("language", TEXTS)
def test_tesseract_reads_what_the_others_cannot_write(tessdata, language):
    page = read(page_of(shown_in(language, TEXTS[language])), languages=language)
    assert (page.source, page.ocr_engine) == ("ocr", "tesseract")
    assert likeness(page.text, TEXTS[language]) > 0.9
    assert page.text.split()[:3] == TEXTS[language].split()[:3]
