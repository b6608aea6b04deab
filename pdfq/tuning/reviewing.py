"""`review`: one web page on which a sample of a scan's pages can be labelled."""

import base64
import hashlib
import io
import json
import logging
from collections import defaultdict
from collections.abc import Callable
from concurrent.futures import Executor
from dataclasses import dataclass
from importlib.resources import files
from typing import Any

from pdfq.corpus.inputs import Input, locate
from pdfq.corpus.workers.job import Job, Outcome
from pdfq.corpus.workers.running import Runner
from pdfq.display import html
from pdfq.display.page_view import picture_of
from pdfq.errors import ContentError, OpenError, UsageError, require
from pdfq.extract import Source
from pdfq.files import PathLike, atomic_write, refuse_overwriting
from pdfq.inspector import PdfInspector
from pdfq.model import Box
from pdfq.pipeline import OnProgress
from pdfq.quality import Thresholds, judge
from pdfq.quality.stored import StoredEvidence
from pdfq.quality.thresholds import GivenThresholds
from pdfq.report import Page
from pdfq.tuning.pages import Target, check_target
from pdfq.tuning.sampling import sample
from pdfq.tuning.scans import read_table

log = logging.getLogger("pdfq")

DEFAULT_COUNT = 100
LONG_SIDE_PIXELS = 1500
PICTURE_QUALITY = 45
MOST_CHARACTERS = 20_000
MOST_MARKS = 500
QUESTIONS = {
    "has_encoding_issues": "Does the text on the right say what the page shows? It is broken if any of it is wrong.",
    "needs_ocr": "Does the text on the right say what the page shows? It is broken if any is wrong or missing.",
}


@dataclass(frozen=True)
class _PictureTask:
    pages: dict[str, list[int]]
    """By location."""
    thresholds: Thresholds

    def settings(self) -> dict[str, Any]:
        return {}

    def __call__(self, inspector: PdfInspector, source: Source, item: Input, progress: OnProgress) -> Outcome:
        views: dict[int, dict[str, Any] | str] = {}
        for page in inspector.process(source, self.pages[item.location], progress=progress).pages:
            try:
                views[page.page_number] = _view(page, self.thresholds)
            except ContentError as error:
                views[page.page_number] = page.error or str(error)
        return Outcome(item, item.stamp, views)


def review(
    scan: Any,
    output: PathLike,
    count: int = DEFAULT_COUNT,
    *,
    thresholds: GivenThresholds = None,
    target: Target = "has_encoding_issues",
    seed: int = 0,
    password: str = "",
    workers: int | None = None,
    executor: Executor | None = None,
    timeout: float | None = None,
    progress: bool | None = None,
) -> int:
    """Write a self-contained web page for labelling `count` pages of a scan, and return how many it holds.

    They are drawn across the rules, and from either side of `thresholds`. The page saves the labels that `tune` reads.

    >>> pdfq.review(pdfq.scan("examples", "scan"), "review.html")
    2
    """
    require("PIL.Image", "corpus")
    check_target(target)
    if not isinstance(count, int) or count < 1 or not isinstance(seed, int) or seed < 0:
        raise UsageError(f"count must be a whole number from 1, and seed one from 0, not {count!r} and {seed!r}")
    thresholds, runner, table = Thresholds.of(thresholds), Runner(workers, executor, progress), read_table(scan)
    numbers = table["location"].combine_chunks().dictionary_encode().indices.to_numpy()
    picks = sample(StoredEvidence.from_arrow(table), numbers, thresholds, target, count, seed)
    if not picks:
        raise UsageError("no page of the scan has a text layer to label; the target needs_ocr takes in scans")
    rows = table.select(["file", "location", "page_number"]).take([pick.row for pick in picks]).to_pylist()
    wanted: dict[str, list[int]] = defaultdict(list)
    for row in rows:
        wanted[row["location"]].append(row["page_number"])
    inputs = {row["location"]: locate(row["file"], row["location"]) for row in rows}
    refuse_overwriting(output, [item.location for item in inputs.values()])
    task = _PictureTask({inputs[location].location: pages for location, pages in wanted.items()}, thresholds)
    # With no rule to drop any, each page keeps all its spans as they were found.
    lenient = thresholds.replace({f"{rule}.enabled": False for rule in thresholds.rules})
    job = Job.checked(task, {"ocr": "off", "repair": False, "thresholds": lenient}, password, timeout)
    with atomic_write(output) as file:
        distinct = list({item.location: item for item in inputs.values()}.values())
        outcomes = {outcome.item.location: outcome for outcome in runner.run_in_order(job, distinct)}
        names, cards = _names(table), []
        for row, pick in zip(rows, picks, strict=True):
            outcome, number = outcomes[inputs[row["location"]].location], row["page_number"]
            view = outcome.error or outcome.value[number]
            if isinstance(view, str):
                log.warning("%s, page %d is left out: %s", row["file"], number, view)
            else:
                cards.append(view | {"file": names(row), "page": number, "why": pick.why})
        if not cards:
            raise OpenError("none of the sampled pages could be drawn; the PDFs must be where they were scanned")
        file.write(_web_page(cards, target).encode())
    return len(cards)


def _names(table: Any) -> Callable[[dict[str, Any]], str]:
    """Gives what a label calls a row's file. No spreadsheet takes it for a formula, and `tune` passes over `./`."""
    counts = table.group_by("file").aggregate([("location", "count_distinct")]).to_pydict()
    shared = {file for file, count in zip(counts["file"], counts["location_count_distinct"], strict=True) if count > 1}

    def name(row: dict[str, Any]) -> str:
        file = row["location"] if row["file"] in shared else row["file"]
        return file if file[0].isalnum() or file[0] in "./" else f"./{file}"

    return name


def _view(page: Page, thresholds: Thresholds) -> dict[str, Any]:
    size = max(page.width, page.height, 1)
    picture_of(page, LONG_SIDE_PIXELS / size).save(picture := io.BytesIO(), "WEBP", quality=PICTURE_QUALITY, method=2)
    sides = (page.width or 1, page.height or 1) * 2
    suspects = page.spans.records[judge(page.evidence, None, thresholds).condemned][:MOST_MARKS]
    marks = [
        [page.spans.text[start:end], *(round(100 * edge / side, 2) for edge, side in zip(box, sides, strict=True))]
        for start, end, *box in suspects[["start", "end", *Box._fields]].tolist()
    ]
    return {
        "picture": base64.b64encode(picture.getvalue()).decode(),
        "text": html.shortened(page.raw_text, MOST_CHARACTERS),
        "marks": marks,
    }


def _web_page(cards: list[dict[str, Any]], target: Target) -> str:
    """The browser keeps the labels under `key`, so that a page that is closed by accident loses none."""
    key = hashlib.sha256(json.dumps([target, [(card["file"], card["page"]) for card in cards]]).encode()).hexdigest()
    data = json.dumps({"key": key[:16], "question": QUESTIONS[target], "cards": cards}).replace("<", "\\u003c")
    return (files("pdfq.tuning") / "data" / "review.html").read_text("utf-8").replace("{{data}}", data)
