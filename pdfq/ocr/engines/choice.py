"""Chooses an OCR engine. The built-in ones are imported and loaded when first needed, once for each process."""

import os
import threading
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import Any

from pdfq.errors import MissingExtraError, PdfqError, UsageError, require
from pdfq.ocr.engines.proofreading import needs_proofreading, proofread
from pdfq.ocr.engines.protocol import BUILT_IN, Detector, Engine, OcrUnavailableError, Reading
from pdfq.ocr.languages import needed_characters
from pdfq.render.geometry import Points
from pdfq.render.picture import Grey

_LOCK = threading.RLock()
"""An engine uses every core, and a user's may not be thread-safe, so calls take turns."""


@dataclass(frozen=True)
class Recogniser:
    """An engine that is ready to read some languages."""

    engine: Engine
    languages: tuple[str, ...]
    proofreader: "Recogniser | None" = None
    """Supplies the characters that are not in `alphabet`, which is what `engine` can write."""
    alphabet: frozenset[str] = frozenset()

    def read(self, lines: Sequence[Grey]) -> list[Reading]:
        if not lines:
            return []
        with _LOCK:
            readings = [Reading(*reading) for reading in self.engine.recognise(lines, self.languages)]
        if len(readings) != len(lines):
            raise UsageError(f"the OCR engine {self.engine.name} gave {len(readings)} readings for {len(lines)} lines")
        if self.proofreader is not None:
            doubted = [index for index, reading in enumerate(readings) if needs_proofreading(reading)]
            for index, second in zip(doubted, self.proofreader.read([lines[i] for i in doubted]), strict=True):
                readings[index] = proofread(readings[index], second, self.alphabet)
        return readings

    @property
    def is_built_in(self) -> bool:
        """Only then is it known what its confidence means."""
        return self.engine.name in BUILT_IN

    def writes(self, language: str) -> bool:
        """EasyOCR keeps to the letters of the languages that it is given; RapidOCR ignores them."""
        is_rapid = self.engine.name == "rapidocr"
        return language in self.languages or (is_rapid and needed_characters([language]) <= self.alphabet)

    def detect(self, image: Grey) -> Sequence[Points] | None:
        """The corners of each line, or None if the engine has no detector to hand."""
        if not isinstance(self.engine, Detector):
            return None
        with _LOCK:
            try:
                return self.engine.detect(image)
            except OcrUnavailableError:
                return None


def recognisers(choice: str | Engine, languages: tuple[str, ...], folder: Path | None) -> Iterator[Recogniser]:
    """Each engine that `choice` allows and that can read `languages`, best first. There is at least one."""
    if not isinstance(choice, str):
        yield Recogniser(choice, languages)
        return
    names = BUILT_IN if choice == "auto" else (choice,)
    failures: list[PdfqError] = []
    for name in names:
        try:
            with _LOCK:
                engine = _built_in(name, folder if name == "easyocr" else None)
                alphabet = engine.alphabet(languages)
                if alphabet is not None and (lacking := needed_characters(languages) - alphabet):
                    raise UsageError(f"{name} cannot write {' '.join(sorted(lacking)[:5])}")
                engine.prepare(languages)
        except (MissingExtraError, OcrUnavailableError, UsageError) as error:
            failures.append(error)
        else:
            if choice == "auto" and name == "easyocr":
                yield Recogniser(engine, languages, _proofreader(languages), alphabet)
            else:
                yield Recogniser(engine, languages, None, alphabet or frozenset())
    if len(failures) == len(names):
        if sum(isinstance(failure, MissingExtraError) for failure in failures) > 1:
            del failures[1]  # the first one's extra brings both
        unsupported = all(isinstance(failure, UsageError) for failure in failures)
        raise (UsageError if unsupported else OcrUnavailableError)(". ".join(map(str, failures)))


def _proofreader(languages: tuple[str, ...]) -> Recogniser | None:
    try:
        return next(recognisers("rapidocr", languages, None))
    except (OcrUnavailableError, UsageError):
        return None


@cache
def _built_in(name: str, folder: Path | None) -> Any:
    if name == "tesseract":
        from pdfq.ocr.engines.tesseract import Tesseract

        return Tesseract()
    # onnxruntime reads this once, as it is imported, and otherwise reports its use over the network.
    os.environ.setdefault("ORT_DISABLE_TELEMETRY", "1")
    if name == "easyocr":
        require("easyocr", "ocr")
        from pdfq.ocr.engines.easy import EasyOcr

        return EasyOcr(folder)
    require("onnxruntime", "ocr-lite")
    require("rapidocr.ch_ppocr_det", "ocr-lite")
    from pdfq.ocr.engines.rapid import RapidOcr

    return RapidOcr()
