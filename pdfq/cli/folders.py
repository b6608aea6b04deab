"""Runs `convert` or `repair` into a folder, with a file for each PDF."""

import argparse
import os
from pathlib import PurePath
from typing import Any

from pdfq.cli.options import inspector_options
from pdfq.cli.sources import may_be_many, sources_of, worker_options
from pdfq.cli.terminal import Status, complain
from pdfq.errors import UsageError
from pdfq.files import is_plainly_a_folder

FILE_SUFFIXES = (".md", ".markdown", ".txt", ".json", ".jsonl", ".ndjson", ".pdf")


def writes_a_folder(arguments: argparse.Namespace) -> bool:
    """OUT is a folder if it is one or ends in a slash, or if it takes a folder's files and is not named like a file."""
    if arguments.output in (None, "-"):
        return False
    if is_plainly_a_folder(output := os.path.expanduser(arguments.output)):  # noqa: PTH111
        return True
    takes_many = arguments.files_from or any(map(may_be_many, arguments.sources))
    is_new = not os.path.exists(output)  # noqa: PTH110
    if "://" in output and suffix_of(output) in FILE_SUFFIXES:
        raise UsageError("a remote output must be a folder; end it with a slash")
    return "://" in output or (bool(takes_many) and is_new and suffix_of(output) not in FILE_SUFFIXES)


def suffix_of(output: str | None) -> str:
    return PurePath(output or "").suffix.lower()


def write_folder(arguments: argparse.Namespace, form: str, **options: Any) -> Status:
    from pdfq.corpus.converting import convert

    with worker_options(arguments) as running:
        options |= running | inspector_options(arguments)
        summary = convert(sources_of(arguments), arguments.output, form, **options)
    for file, messages in summary.unread.items():
        for message in messages:
            complain(f"{file}: {message}")
    for file, cause in summary.failed.items():
        complain(f"{file}: {cause}")
    complain(summary)
    return Status.UNOPENED if summary.failed else Status.ISSUES if summary.unread else Status.OK
