"""The command line. Each command is a module with `add_arguments(parser)` and `run(arguments) -> Status`."""

import argparse
import logging
import os
import signal
import sys
from collections.abc import Sequence
from importlib import import_module

from pdfq import __version__
from pdfq.cli.terminal import Status, TerminalHandler, complain, status_of, use_utf8
from pdfq.errors import PdfqError

COMMANDS = {
    "convert": "write a PDF's text as Markdown, plain text or JSON",
    "check": "say which pages are broken and why, without OCR",
    "repair": "write a copy of a PDF with its fonts' maps to Unicode corrected",
    "scan": "judge every page of a corpus, into a Parquet dataset",
    "tune": "fit thresholds to labelled pages",
}
EXIT_STATUSES = """exit status: 0 all is well; 1 some text stayed unread (for check: an issue was found);
2 wrong usage; 3 a file could not be opened"""
SIGPIPE = 13


def main(argv: Sequence[str] | None = None) -> int:
    argv = sys.argv[1:] if argv is None else argv
    if argv and argv[0] in COMMANDS:
        return _run(argv[0], f"pdfq {argv[0]}", argv[1:])
    parser = argparse.ArgumentParser(prog="pdfq", description="Text you can trust out of PDFs.", epilog=EXIT_STATUSES)
    parser.add_argument("--version", action="version", version=f"pdfq {__version__}")
    commands = parser.add_subparsers(required=True, metavar="COMMAND")
    for name, summary in COMMANDS.items():
        commands.add_parser(name, help=summary)
    parser.parse_args(argv)
    return Status.USAGE


def pdf2md(argv: Sequence[str] | None = None) -> int:
    return _run("convert", "pdf2md", sys.argv[1:] if argv is None else argv)


def _run(name: str, program: str, argv: Sequence[str]) -> int:
    use_utf8()
    logger, handler = logging.getLogger("pdfq"), TerminalHandler()
    logger.addHandler(handler)
    try:
        command = import_module(f"pdfq.cli.{name}")
        parser = argparse.ArgumentParser(prog=program, description=COMMANDS[name], epilog=EXIT_STATUSES)
        parser.add_argument("--version", action="version", version=f"pdfq {__version__}")
        command.add_arguments(parser)
        status = command.run(parser.parse_intermixed_args(argv))
        sys.stdout.flush()
        return int(status)
    except PdfqError as error:
        complain(error)
        return status_of(error)
    except KeyboardInterrupt:
        return 128 + signal.SIGINT
    except BrokenPipeError:
        # Python flushes stdout once more as it exits, and would complain then.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        return 128 + SIGPIPE
    finally:
        logger.removeHandler(handler)
