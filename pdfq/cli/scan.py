"""`pdfq scan`."""

import argparse
import codecs
import os
import re
import sys
from contextlib import ExitStack
from pathlib import Path
from typing import Any

from pdfq.cli.options import add_ocr_options, add_reading_options, inspector_options
from pdfq.cli.terminal import Status, escape
from pdfq.corpus.job import DEFAULT_OCR_TIMEOUT, DEFAULT_TIMEOUT
from pdfq.errors import OpenError, UsageError, require

CONNECT_SECONDS = 10


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("sources", nargs="*", metavar="SOURCE", help="a folder, file, glob or fsspec URL")
    parser.add_argument("--files-from", metavar="LIST", help="a file with a source on each line; - reads stdin")
    parser.add_argument("-o", "--output", required=True, metavar="OUT", help="the dataset's folder or URL")
    parser.add_argument("--text", action="store_true", help="store each page's text too")
    parser.add_argument("--prune", action="store_true", help="drop the rows of files that are gone")
    parser.add_argument("-j", "--workers", type=int, metavar="N", help="default: one for each core")
    parser.add_argument("--scheduler", metavar="ADDRESS", help="run on this Dask scheduler's workers")
    parser.add_argument(
        "--timeout",
        type=float,
        metavar="SECONDS",
        help=f"give up a file that makes no progress for this long (default: {DEFAULT_TIMEOUT:g}, "
        f"or {DEFAULT_OCR_TIMEOUT:g} with OCR)",
    )
    add_reading_options(parser)
    add_ocr_options(parser, default="off")
    parser.epilog = "exit status: 0 every file has its rows, errors included; 2 wrong usage; 3 OUT cannot be written"


def run(arguments: argparse.Namespace) -> Status:
    from pdfq.corpus.scanning import scan
    from pdfq.corpus.summary import SUMMARY_NAME

    if not arguments.sources and not arguments.files_from:
        raise UsageError("name a folder to scan, or give --files-from")
    options = inspector_options(arguments)
    if options["force_ocr_all"]:
        options["ocr"] = "auto"
    with ExitStack() as stack:
        summary = scan(
            arguments.sources + (_listed(arguments.files_from) if arguments.files_from else []),
            arguments.output,
            text=arguments.text,
            prune=arguments.prune,
            workers=arguments.workers,
            executor=_dask_executor(arguments.scheduler, stack) if arguments.scheduler else None,
            timeout=arguments.timeout,
            **options,
        )
    print(escape(f"{summary}\n\nThis summary as a web page: {summary.out.rstrip('/')}/{SUMMARY_NAME}"))
    return Status.OK


def _listed(name: str) -> list[str]:
    """As `find`, `find -print0`, an editor or PowerShell saves them."""
    try:
        data = sys.stdin.buffer.read() if name == "-" else Path(name).read_bytes()
    except OSError as error:
        raise OpenError(f"{name}: cannot be read: {error.strerror}") from error
    is_utf16 = data.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE))
    text = data.decode("utf-16", "replace") if is_utf16 else os.fsdecode(data.removeprefix(codecs.BOM_UTF8))
    return [line for line in re.split("\0" if "\0" in text else "[\r\n]", text) if line.strip()]


def _dask_executor(address: str, stack: ExitStack) -> Any:
    distributed = require("distributed", "cluster")
    try:
        client = stack.enter_context(distributed.Client(address, timeout=CONNECT_SECONDS, set_as_default=False))
    except (OSError, ValueError) as error:
        raise UsageError(f"no Dask scheduler answers at {address}: {error}") from error
    return client.get_executor(pure=False)
