"""Every error that pdfq raises on purpose."""

import importlib
from types import ModuleType


class PdfqError(Exception):
    """The base of pdfq's errors. The message names the file, if there is one, and the cause."""


class OpenError(PdfqError):
    """A file is missing, unreadable, not a PDF, or damaged beyond recovery."""


class PasswordError(OpenError):
    """A file is encrypted, and the password is missing or wrong."""


class UsageError(PdfqError, ValueError):
    """An option, page number, threshold or label is not valid."""


class OutputError(PdfqError):
    """An output file cannot be written."""


class ContentError(PdfqError):
    """Part of a file is corrupt. It costs the page that needs it, and no other."""


class LimitError(ContentError):
    """A page asks for more than one of the `Limits` allows."""


class MissingExtraError(PdfqError, ImportError):
    """A feature needs a library that comes with one of pdfq's extras."""


def require(module: str, extra: str) -> ModuleType:
    """Import an optional library, or say how to install it."""
    try:
        return importlib.import_module(module)
    except ImportError as error:
        raise MissingExtraError(
            f'{module} could not be imported ({error}). In pdfq\'s folder, run: pip install ".[{extra}]"'
        ) from error
