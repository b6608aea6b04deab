"""Chooses an OCR engine by what it can write. Each built-in one is loaded when first needed, once for the process."""

import logging
import os
import threading
from collections import defaultdict
from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import cache, partial
from pathlib import Path
from typing import Any, TypeVar

from pdfq.errors import MissingExtraError, PdfqError, UsageError, require
from pdfq.ocr.engines.calibration import calibrated
from pdfq.ocr.engines.proofreading import proofread
from pdfq.ocr.engines.protocol import BUILT_IN, Detector, Engine, OcrUnavailableError, Reading
from pdfq.ocr.engines.repeats.reader import SparingReader
from pdfq.ocr.languages import languages_of, needed_characters, script_of, spelling_in
from pdfq.render.geometry import Points
from pdfq.render.picture import Grey

log = logging.getLogger("pdfq")
Result = TypeVar("Result")

_LOCK = threading.RLock()
"""An engine uses every core, and a user's may not be thread-safe, so calls take turns."""
SHOWN_LETTERS = 5
SEPARATE_LETTERS = ("Latin", "Cyrillic")


@dataclass(frozen=True)
class ReadyEngine:
    """An engine, with the languages that it is set to."""

    engine: Any
    languages: tuple[str, ...]
    alphabet: frozenset[str] | None = None
    """What it can write, if that is known."""
    shortcoming: str | None = None
    """Set if it was chosen for want of one that can write the languages asked for."""

    def lacks(self, languages: Sequence[str]) -> set[str]:
        return set() if self.alphabet is None else needed_characters(languages) - self.alphabet


class _EngineFailedError(Exception):
    """A built-in engine has been set aside, and the work is to be done again."""


class EngineChoice:
    """The engines for one document. One that fails gives way, for the rest of it, to the processor or to the next."""

    def __init__(self, choice: str | Engine, folder: Path | None, device: str) -> None:
        self._choice, self._folder = choice, folder
        self._names = () if not isinstance(choice, str) else BUILT_IN if choice == "auto" else (choice,)
        self._devices = dict.fromkeys(self._names, device)
        self._failures: dict[str, str] = {}
        self._chosen: dict[tuple[str, ...], ReadyEngine | PdfqError] = {}
        self._readers = defaultdict[tuple[str, ...], SparingReader](SparingReader)

    @property
    def is_built_in(self) -> bool:
        """Only then is it known what a confidence means."""
        return isinstance(self._choice, str)

    def check_installed(self) -> None:
        """Raise `OcrUnavailableError` if there is no engine at all, before any page is rendered for one."""
        errors: list[PdfqError] = []
        for name in self._names:
            try:
                with _LOCK:
                    self._retrying(partial(self._engine, name))
                return
            except (MissingExtraError, OcrUnavailableError) as error:
                errors.append(error)
        if errors:
            raise _together(errors)

    def ready_for(self, languages: tuple[str, ...]) -> ReadyEngine:
        """Raises `UsageError` if no engine is made for the languages, and `OcrUnavailableError` if none is to hand."""
        if not self.is_built_in:
            return ReadyEngine(self._choice, languages)
        with _LOCK:
            if languages not in self._chosen:
                self._chosen[languages] = self._retrying(partial(self._choose, languages))
            if isinstance(chosen := self._chosen[languages], PdfqError):
                raise type(chosen)(str(chosen))
            return chosen

    def read(self, lines: Sequence[Grey], languages: tuple[str, ...]) -> list[Reading]:
        with _LOCK:
            return self._retrying(lambda: self._read(lines, self.ready_for(languages))) if lines else []

    def detect(self, image: Grey) -> Sequence[Points] | None:
        """The corners of each line, or None if there is no detector to hand. RapidOCR's is ten times as quick."""
        with _LOCK:
            if not self.is_built_in:
                return self._choice.detect(image) if isinstance(self._choice, Detector) else None
            for name in (name for name in ("rapidocr", "easyocr") if name in self._names):
                with suppress(MissingExtraError, OcrUnavailableError):
                    return self._retrying(lambda name=name: self._call(self._engine(name), "detect", image))  # type: ignore[misc]
        return None

    def _read(self, lines: Sequence[Grey], ready: ReadyEngine) -> list[Reading]:
        engine, languages = ready.engine, ready.languages
        if not self.is_built_in:
            readings = [Reading(*reading) for reading in engine.recognise(lines, languages)]
            if len(readings) != len(lines):
                raise UsageError(f"the OCR engine {engine.name} gave {len(readings)} readings for {len(lines)} lines")
            return readings
        read = partial(self._read_whole, ready=ready)
        # Tesseract takes too long to start to be asked many times, and in other scripts letters join or stack.
        is_spared = engine.name != "tesseract" and all(script_of(tag) in SEPARATE_LETTERS for tag in languages)
        return self._readers[languages].read(lines, read) if is_spared else read(lines)

    def _read_whole(self, lines: Sequence[Grey], ready: ReadyEngine) -> list[Reading]:
        engine, languages = ready.engine, ready.languages
        if engine.name == "easyocr" and (second := self._proofreader(languages)):
            readings = proofread(
                self._call(engine, "draft", lines, languages),
                lines,
                spelling_in(languages),
                lambda pieces: self._call(second.engine, "reread", pieces),
            )
            return [calibrated(each, "proofread") for each in readings]
        return [calibrated(each, engine.name) for each in self._call(engine, "recognise", lines, languages)]

    def _proofreader(self, languages: tuple[str, ...]) -> ReadyEngine | None:
        with suppress(PdfqError):
            if "rapidocr" in self._names and not (ready := self._set_up("rapidocr", languages)).lacks(languages):
                return ready
        return None

    def _choose(self, languages: tuple[str, ...]) -> ReadyEngine | PdfqError:
        """The first engine that writes every letter. Failing that, whatever lacks fewest, in a kindred language too."""
        errors: list[PdfqError] = []
        for name in self._names:
            try:
                ready = self._set_up(name, languages)
                if lacking := ready.lacks(languages):
                    raise OcrUnavailableError(f"{name} cannot write {_some_of(lacking)}")
                self._call(ready.engine, "prepare", languages)
                return ready
            except (MissingExtraError, OcrUnavailableError, UsageError) as error:
                errors.append(error)
        cause = _together(errors)
        if isinstance(cause, UsageError) or (ready := self._stand_in(languages)) is None:  # type: ignore[assignment]
            return cause
        if lacking := ready.lacks(languages):
            shortcoming = f"the page is in {', '.join(languages)}, but was read without {_some_of(lacking)}. {cause}"
            return replace(ready, shortcoming=shortcoming)
        return ready

    def _stand_in(self, languages: tuple[str, ...]) -> ReadyEngine | None:
        scripts = {script_of(tag) for tag in languages}
        kindred = [(tag,) for tag in languages_of(scripts.pop() or "")] if len(scripts) == 1 else []
        candidates = []
        for name in self._names:
            for tags in (languages, *kindred):
                with suppress(PdfqError):
                    candidates.append(self._set_up(name, tags))
        for ready in sorted(candidates, key=lambda ready: len(ready.lacks(languages))):
            with suppress(PdfqError):
                self._call(ready.engine, "prepare", ready.languages)
                return ready
        return None

    def _set_up(self, name: str, languages: tuple[str, ...]) -> ReadyEngine:
        engine = self._engine(name)
        return ReadyEngine(engine, languages, self._call(engine, "alphabet", languages))

    def _engine(self, name: str) -> Any:
        if name in self._failures:
            raise OcrUnavailableError(self._failures[name])
        try:
            return _built_in(name, self._folder if name == "easyocr" else None, self._devices[name])
        except PdfqError:
            raise
        except Exception as error:  # as from a library that is installed but broken
            raise self._set_aside(name, "cpu", error) from error

    def _call(self, engine: Any, method: str, *arguments: Any) -> Any:
        try:
            return getattr(engine, method)(*arguments)
        except PdfqError:
            raise
        except Exception as error:
            raise self._set_aside(engine.name, engine.device, error) from error

    def _set_aside(self, name: str, device: str, error: Exception) -> _EngineFailedError:
        cause = f"{type(error).__name__}: {error}".partition("\n")[0]
        if device == "cpu":
            self._failures[name] = f"{name} failed ({cause})"
            log.warning("%s, so OCR goes on without it", self._failures[name])
        else:
            self._devices[name] = "cpu"
            log.warning("%s failed on %s (%s), so it goes on with the processor", name, device, cause)
        self._chosen.clear()
        return _EngineFailedError()

    def _retrying(self, work: Callable[[], Result]) -> Result:
        """It ends, since each failure uses up a device or an engine."""
        while True:
            with suppress(_EngineFailedError):
                return work()


def _some_of(characters: set[str]) -> str:
    return " ".join(sorted(characters)[:SHOWN_LETTERS]) + " and more" * (len(characters) > SHOWN_LETTERS)


def _together(errors: list[PdfqError]) -> PdfqError:
    """What can be mended is told, and that an engine is not made for a language only if none is."""
    if all(isinstance(error, UsageError) for error in errors):
        return UsageError(". ".join(map(str, errors)))
    extras = [error for error in errors if isinstance(error, MissingExtraError)]  # the first one's brings the others
    told = [error for error in errors if not isinstance(error, UsageError) and error not in extras[1:]]
    return OcrUnavailableError(". ".join(map(str, told)))


@cache
def _built_in(name: str, folder: Path | None, device: str) -> Any:
    if name == "tesseract":
        from pdfq.ocr.engines.tesseract import Tesseract

        return Tesseract()
    # onnxruntime reads this as it is imported. Without it, it reports on its use over the network.
    os.environ.setdefault("ORT_DISABLE_TELEMETRY", "1")
    if name == "easyocr":
        for module in ("easyocr", "onnx", "onnxruntime"):
            require(module, "ocr")
        from pdfq.ocr.engines.easy import EasyOcr

        return EasyOcr(folder, device)
    for module in ("onnxruntime", "rapidocr"):
        require(module, "ocr-lite")
    from pdfq.ocr.engines.rapid import RapidOcr

    return RapidOcr(device)
