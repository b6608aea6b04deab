"""Squaring an earlier scan with the files and the options as they are now."""

import logging

from pdfq.corpus.dataset import FORMAT_VERSION, Dataset, pa
from pdfq.corpus.file_list import FileList
from pdfq.corpus.inputs import ABSENT, examine, storable
from pdfq.corpus.job import Job
from pdfq.errors import OpenError

log = logging.getLogger("pdfq")


def keep_current_rows(dataset: Dataset, file_list: FileList, job: Job) -> None:
    """Tick off the files whose rows still hold, and delete all other rows.

    This comes before any new row is written, so a scan killed at any moment has doubled none.
    """
    settings = (FORMAT_VERSION, job.settings())
    outdated = False
    for part in dataset.parts():
        try:
            same_settings = dataset.format_of(part) == settings
            _review(dataset, part, file_list, job, same_settings=same_settings)
            outdated |= not same_settings
        except OpenError:
            dataset.remove(part)
    if outdated:
        log.warning("%s was scanned with other options or another pdfq, so every file is read again", dataset.name)


def _review(dataset: Dataset, part: str, file_list: FileList, job: Job, *, same_settings: bool) -> None:
    columns = dataset.read_part(part, ["location", "file", "file_stamp"]).to_pydict()
    stored = dict.fromkeys(zip(columns["location"], columns["file"], columns["file_stamp"], strict=True))
    kept: dict[str, str] = {}
    for location, file, stamp in stored:
        listed = file_list.get(location)
        item = listed or examine(file, location)
        # A file that an earlier scan was given, and this one was not, stays in the dataset for as long as it exists.
        if not listed and item.stamp != ABSENT:
            file_list.add([item])
        if same_settings and job.is_current(stamp, item) and file_list.tick_off(location):
            kept[location] = storable(item.file)
    if not kept:
        dataset.remove(part)
    elif any(kept.get(location) != file for location, file, _ in stored):
        table = dataset.read_part(part)
        files = pa.array([kept.get(location) for location in columns["location"]], pa.string())
        dataset.replace(
            part, table.set_column(table.column_names.index("file"), "file", files).filter(files.is_valid())
        )
