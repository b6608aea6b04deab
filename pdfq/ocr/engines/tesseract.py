"""The `tesseract` program, given lines that pdfq has found. It needs no Python package."""

import math
import os
import re
import shutil
import subprocess
import tempfile
import time
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

import numpy as np

from pdfq._fast.render import pixels as kernels
from pdfq.errors import UsageError
from pdfq.ocr.engines.protocol import OcrUnavailableError, Reading
from pdfq.ocr.engines.threads import in_parallel, thread_count
from pdfq.ocr.languages import ENGLISH, LANGUAGES, LATIN, needed_characters
from pdfq.ocr.visual_order import left_to_right
from pdfq.render.picture import Grey, inked

RAW_LINE, FITTED_LINE = "13", "7"
"""In the second mode it crops the line its own way. That may drop words, but often settles those that were in doubt."""
SURE, MOSTLY = 0.8, 0.75
DOUBTFUL = 0.68
"""A line that is still read with less is shown in heavier and in narrower type, either of which it may know better."""
NARROWER = 0.87
SETTINGS = ("tessedit_do_invert=0", "preserve_interword_spaces=1", "tessedit_create_tsv=1", "tessedit_create_txt=1")
MARGIN = 0.05
"""In heights of the line."""
ZERO_FOR_ANUSVARA = re.compile(
    "(?<=[\u0c01-\u0c4c\u0c81-\u0ccc])[\u0c66\u0ce6\u0c02\u0c82]+(?![\u0c66-\u0c6f\u0ce6-\u0cef])"
)
"""In Telugu and Kannada both are a ring. Tesseract writes either after a letter, or both."""
START_SECONDS = 60
SECONDS_PER_LINE = 10
LINES_PER_PROCESS = 12
"""Starting the program costs about as much as reading four lines."""
RELIST_SECONDS = 5
"""A pack may be installed while a notebook runs."""
WORD_LEVEL = "5"
SCRIPT_PACKS = {"zh-Hans": "HanS", "zh-Hant": "HanT", "ja": "Japanese"}
"""A pack for a whole script serves where the language's own is missing. The others are named as their scripts."""


class TesseractWord(NamedTuple):
    left: int
    width: int
    confidence: float
    text: str
    is_spaced: bool
    """Whether a space parts it from the word before."""


class Tesseract:
    name = "tesseract"
    device = "cpu"

    def __init__(self) -> None:
        program = shutil.which("tesseract")
        if program is None:
            raise OcrUnavailableError("Tesseract is not installed (Debian's package is tesseract-ocr)")
        self._program = program
        self._installed: dict[str, str] = {}
        self._listed_at = -math.inf

    def alphabet(self, languages: Sequence[str]) -> frozenset[str]:
        """Each pack is made for its language, and has the letters that it needs."""
        if unknown := set(languages) - set(LANGUAGES):
            raise UsageError(f"Tesseract cannot read {', '.join(sorted(unknown))}")
        return frozenset(needed_characters(languages))

    def prepare(self, languages: Sequence[str]) -> str:
        """The packs to use. Most have no Latin letters, so English is added for the words in it that any text has."""
        if not all(map(self._pack, languages)) and time.monotonic() > self._listed_at + RELIST_SECONDS:
            self._installed = {Path(name).name: name for name in self._run("--list-langs").splitlines()[1:]}
            self._listed_at = time.monotonic()
        if missing := [LANGUAGES[tag].pack for tag in languages if not self._pack(tag)]:
            packages = " ".join(f"tesseract-ocr-{pack.replace('_', '-')}" for pack in missing)
            raise OcrUnavailableError(f"Tesseract lacks the language pack {', '.join(missing)} (install {packages})")
        has_latin = any(LANGUAGES[tag].script == LATIN for tag in languages)
        return "+".join(dict.fromkeys(filter(None, map(self._pack, [*languages, *[ENGLISH] * (not has_latin)]))))

    def recognise(self, lines: Sequence[Grey], languages: Sequence[str]) -> list[Reading]:
        packs = self.prepare(languages)
        readings = self._read_all(lines, packs, RAW_LINE)
        for limit, mode, views in ((SURE, FITTED_LINE, (np.asarray,)), (DOUBTFUL, RAW_LINE, (_bolder, _narrower))):
            doubted = [index for index, reading in enumerate(readings) if reading.confidence < limit]
            others = self._read_all([view(lines[index]) for view in views for index in doubted], packs, mode)
            for index, other in zip(doubted * len(views), others, strict=True):
                if len(other.text) >= MOSTLY * len(readings[index].text):
                    readings[index] = max(readings[index], other, key=lambda reading: reading.confidence)
        return readings

    def _read_all(self, lines: Sequence[Grey], packs: str, mode: str) -> list[Reading]:
        size = max(-(-len(lines) // thread_count()), LINES_PER_PROCESS)
        shares = [lines[start : start + size] for start in range(0, len(lines), size)]
        return [each for share in in_parallel(lambda share: self._read(share, packs, mode), shares) for each in share]

    def _pack(self, tag: str) -> str | None:
        script, pack = LANGUAGES[tag]
        return self._installed.get(pack) or self._installed.get(SCRIPT_PACKS.get(tag, script))

    def _read(self, lines: Sequence[Grey], packs: str, mode: str) -> list[Reading]:
        columns = list(map(_without_margins, lines))
        with tempfile.TemporaryDirectory(prefix="pdfq-") as name:
            folder = Path(name)
            for index, (line, kept) in enumerate(zip(lines, columns, strict=True)):
                shown = line[:, kept]
                (folder / f"{index}.pgm").write_bytes(b"P5 %d %d 255\n" % shown.shape[::-1] + shown.tobytes())
            (folder / "lines").write_text("".join(f"{index}.pgm\n" for index in range(len(lines))))
            settings = [word for setting in SETTINGS for word in ("-c", setting)]
            seconds = START_SECONDS + SECONDS_PER_LINE * len(lines)
            self._run("lines", "out", "-l", packs, "--psm", mode, *settings, folder=folder, seconds=seconds)
            table, text = ((folder / f"out.{kind}").read_text("utf-8", "replace") for kind in ("tsv", "txt"))
        return [
            _reading([word._replace(left=word.left + kept.start) for word in words], line.shape[1])
            for words, line, kept in zip(_words(table, text, len(lines)), lines, columns, strict=True)
        ]

    def _run(self, *arguments: str, folder: Path | None = None, seconds: float = START_SECONDS) -> str:
        # Its OpenMP threads spin, which costs several times the processor time and saves none.
        environment = os.environ | {"OMP_THREAD_LIMIT": "1"}
        run = subprocess.run(
            [self._program, *arguments],
            cwd=folder,
            env=environment,
            stdin=subprocess.DEVNULL,
            capture_output=True,
            timeout=seconds,
            encoding="utf-8",
            errors="replace",
        )
        # It goes on without a pack that it cannot load, if it has another.
        if run.returncode or "Failed loading language" in run.stderr:
            cause = re.findall("Failed loading language.*", run.stderr) or run.stderr.strip().splitlines()[-1:]
            raise ChildProcessError(" ".join(cause) or f"exit status {run.returncode}")
        return run.stdout


def _bolder(line: Grey) -> Grey:
    line = np.minimum(line, np.roll(line, 1, axis=0))
    return np.minimum(line, np.roll(line, 1, axis=1))


def _narrower(line: Grey) -> Grey:
    source = np.array([[1 / NARROWER, 0, 0], [0, 1, 0]])
    return kernels.resample(line, source, len(line), math.ceil(NARROWER * line.shape[1]))


def _without_margins(line: Grey) -> slice:
    """It was trained on lines with hardly any. It is far less sure with one, and reads it as a stop or a quote."""
    columns, margin = np.flatnonzero(inked(line).any(axis=0)), round(MARGIN * len(line))
    return slice(max(int(columns[0]) - margin, 0), columns[-1] + margin + 1) if len(columns) else slice(0, None)


def _words(table: str, text: str, count: int) -> list[list[TesseractWord]]:
    """Each line's words. Only the plain text tells where there are spaces in Thai, Korean or Chinese."""
    lines: list[list[TesseractWord]] = [[] for _ in range(count)]
    place = 0
    for level, page, *_, left, _, width, _, confidence, word in (row.split("\t") for row in table.split("\n")[1:-1]):
        if level == WORD_LEVEL and (word := word.strip()):
            start = text.find(word, place)
            is_spaced = start < 0 or any(map(str.isspace, text[place:start]))
            place = place if start < 0 else start + len(word)
            word = ZERO_FOR_ANUSVARA.sub(lambda ring: "\u0c02" if ring[0] < "\u0c80" else "\u0c82", word)
            lines[int(page) - 1].append(TesseractWord(int(left), int(width), float(confidence) / 100, word, is_spaced))
    return lines


def _reading(words: list[TesseractWord], width: int) -> Reading:
    text, positions, sureness = "", list[float](), list[float]()
    ordered = sorted(enumerate(words), key=lambda pair: 2 * pair[1].left + pair[1].width)
    for place, (index, word) in enumerate(ordered):
        before = ordered[place - 1][0]
        if place and (abs(index - before) > 1 or words[max(index, before)].is_spaced):
            text, positions, sureness = text + " ", [*positions, word.left / width], [*sureness, 1.0]
        clusters = left_to_right(word.text)
        middles = np.linspace(word.left, word.left + word.width, 2 * len(clusters) + 1)[1::2] / width
        text += "".join(clusters)
        positions += np.repeat(middles, list(map(len, clusters))).tolist()
        sureness += [word.confidence] * len(word.text)
    return Reading.of(text, positions, sureness)
