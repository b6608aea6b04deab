"""The options that several commands share."""

import argparse
from dataclasses import fields
from typing import Any

from pdfq.errors import UsageError
from pdfq.limits import Limits
from pdfq.quality import Thresholds

LIMIT_NAMES = [field.name for field in fields(Limits)]


def add_pages_option(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("-p", "--pages", metavar="1-3,7,10-", help="the pages to read, counted from 1 (default: all)")


def add_target_option(parser: Any) -> None:
    parser.add_argument(
        "--target",
        choices=["has_encoding_issues", "needs_ocr"],
        default="has_encoding_issues",
        help="the verdict that labels are held against; needs_ocr counts scans as broken too (default: %(default)s)",
    )


def add_reading_options(parser: argparse.ArgumentParser, repair: bool = True) -> None:
    group = parser.add_argument_group("reading")
    group.add_argument("--password", default="", help="for an encrypted file")
    group.add_argument("--thresholds", metavar="FILE", help="a TOML file, such as `pdfq tune` writes")
    group.add_argument(
        "--limit",
        action="append",
        default=[],
        metavar="NAME=N",
        help=f"change a limit on each page's work: {', '.join(LIMIT_NAMES)}",
    )
    if repair:
        group.add_argument("--no-repair", dest="repair", action="store_false", help="leave broken fonts as they are")


def add_ocr_options(parser: argparse.ArgumentParser, default: str) -> None:
    group = parser.add_argument_group("OCR")
    group.add_argument(
        "--ocr",
        choices=["auto", "off"],
        default=default,
        help="auto reads whatever is still missing after repair (default: %(default)s)",
    )
    group.add_argument("--force-ocr-all", action="store_true", help="read every page from its picture")
    group.add_argument("--languages", metavar="en,de", help="the languages of scans (default: told from the page)")
    group.add_argument(
        "--ocr-engine", choices=["auto", "easyocr", "rapidocr", "tesseract"], default="auto", help="default: auto"
    )
    group.add_argument("--ocr-weights", metavar="FOLDER", help="where EasyOCR's weights are")
    group.add_argument("--device", default="auto", help="where OCR runs: auto, cpu, cuda, cuda:N or mps")


def add_markdown_options(parser: argparse.ArgumentParser) -> None:
    group = parser.add_argument_group("Markdown")
    group.add_argument("--images", metavar="DIR", help="save a picture of each figure there, and link to it")
    group.add_argument(
        "--keep-running-heads", action="store_true", help="keep running heads, page numbers and line numbers"
    )
    group.add_argument(
        "--no-html-tables", dest="html_tables", action="store_false", help="write pipe tables even where cells span"
    )


def inspector_options(arguments: argparse.Namespace) -> dict[str, Any]:
    """Keywords for `PdfInspector`, from whichever of the options above the command has."""
    names: tuple[str, ...] = ("password", "repair", "ocr", "force_ocr_all", "languages", "ocr_engine", "ocr_weights")
    names += ("device", "keep_running_heads", "html_tables", "images", "images_link")
    return {name: getattr(arguments, name) for name in names if name in arguments} | {
        "thresholds": Thresholds.of(arguments.thresholds),
        "limits": Limits(**dict(map(_parse_limit, arguments.limit))),
    }


def _parse_limit(setting: str) -> tuple[str, int]:
    name, _, value = setting.partition("=")
    name = name.strip().replace("-", "_")
    if name not in LIMIT_NAMES:
        raise UsageError(f"there is no limit {name!r}; the limits are {', '.join(LIMIT_NAMES)}")
    try:
        return name, int(value.replace(",", ""))
    except ValueError as error:
        raise UsageError(f"the limit {name} must be a whole number, not {value!r}") from error
