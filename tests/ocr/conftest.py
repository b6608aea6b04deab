import os
import subprocess
from pathlib import Path

import pytest

from tests.ocr.reading import PACKS, WEIGHT_FILES


@pytest.fixture(scope="session")
def weights():
    """The folder of EasyOCR's English weights."""
    folder = Path(os.environ["PDFQ_OCR_WEIGHTS"])
    if not all((folder / name).is_file() for name in WEIGHT_FILES):
        stop = pytest.fail if os.environ.get("CI") == "true" else pytest.skip
        stop(f"EasyOCR's weights are not in {folder}")
    return folder


@pytest.fixture
def easy(weights):
    """Options for EasyOCR. A named folder is never downloaded to."""
    return {"ocr_engine": "easyocr", "ocr_weights": weights}


@pytest.fixture
def rapid():
    return {"ocr_engine": "rapidocr"}


@pytest.fixture(params=["easy", "rapid"])
def engine(request):
    return request.getfixturevalue(request.param)


@pytest.fixture(scope="session")
def tessdata():
    """The folder of Tesseract's language packs."""
    listing = subprocess.getoutput("tesseract --list-langs")
    if missing := set(PACKS) - set(listing.split()):
        stop = pytest.fail if os.environ.get("CI") == "true" else pytest.skip
        stop(f"Tesseract is not installed with {', '.join(sorted(missing))}")
    return Path(listing.split('"')[1])
