"""The command line. Each command is a module with `EXAMPLES`, `add_arguments(parser)` and `run(arguments)`."""

import argparse
import logging
import signal
import sys
from collections.abc import Sequence
from importlib import import_module

from pdfq import __version__
from pdfq.cli.terminal import Status, TerminalHandler, complain, status_of, use_utf8
from pdfq.errors import PdfqError

COMMANDS = {
    "convert": "write the text of a PDF, or of a folder of them, as Markdown, plain text or JSON",
    "check": "say which pages are broken and why, without OCR",
    "repair": "write a copy of a PDF with its fonts' maps to Unicode corrected",
    "scan": "judge every page of a corpus, into a Parquet dataset",
    "review": "write a web page on which to label a sample of a scan's pages",
    "tune": "fit thresholds to labelled pages",
}
EXAMPLES = """\
  pdfq convert report.pdf                Markdown, on standard output; pdf2md is the same command
  pdfq convert reports/ -o markdown/     a whole folder
  pdfq check report.pdf                  what is wrong with it
  pdfq scan reports/ -o scan/            how much of a corpus is broken
  pdfq COMMAND --help                    that command's options, and more examples"""
STATUSES = """0 all is well; 1 some text stayed unread (for check: an issue was found);
  2 wrong usage; 3 a file could not be opened or written"""
SIGPIPE = 13


def main(argv: Sequence[str] | None = None) -> int:
    argv = sys.argv[1:] if argv is None else argv
    if argv and argv[0] in COMMANDS:
        return _run(argv[0], f"pdfq {argv[0]}", argv[1:])
    parser = _parser("pdfq", "Text you can trust out of PDFs.", EXAMPLES, STATUSES)
    commands = parser.add_subparsers(required=True, metavar="COMMAND")
    for name, summary in COMMANDS.items():
        commands.add_parser(name, help=summary)
    parser.parse_args(argv)
    return Status.USAGE


def pdf2md(argv: Sequence[str] | None = None) -> int:
    return _run("convert", "pdf2md", sys.argv[1:] if argv is None else argv)


def _parser(program: str, description: str, examples: str, statuses: str) -> argparse.ArgumentParser:
    epilog = f"examples:\n{examples}\n\nexit status:\n  {statuses}"
    parser = argparse.ArgumentParser(
        prog=program, description=description, epilog=epilog, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("--version", action="version", version=f"pdfq {__version__}")
    return parser


def _run(name: str, program: str, argv: Sequence[str]) -> int:
    use_utf8()
    logger, handler = logging.getLogger("pdfq"), TerminalHandler()
    logger.addHandler(handler)
    try:
        command = import_module(f"pdfq.cli.{name}")
        parser = _parser(program, COMMANDS[name], command.EXAMPLES, getattr(command, "STATUSES", STATUSES))
        command.add_arguments(parser)
        return int(command.run(parser.parse_intermixed_args(argv)))
    except PdfqError as error:
        complain(error)
        return status_of(error)
    except KeyboardInterrupt:
        return 128 + signal.SIGINT
    except BrokenPipeError:
        return 128 + SIGPIPE
    finally:
        logger.removeHandler(handler)
