"""Every error that pdfq raises on purpose."""

import importlib
from types import ModuleType


class PdfqError(Exception):
    """The base of pdfq's errors. The message names the file, if there is one, and the cause.

    >>> try:
    ...     pdfq.process_pdf("nowhere.pdf")
    ... except pdfq.PdfqError as error:
    ...     print(error)
    nowhere.pdf: ...
    """


class OpenError(PdfqError):
    """A file is missing, unreadable, not a PDF, or damaged beyond recovery.

    >>> pdfq.process_pdf(b"not a PDF")
    Traceback (most recent call last):
    pdfq.errors.OpenError: ...not a PDF...
    """


class PasswordError(OpenError):
    """A file is encrypted, and the password is missing or wrong.

    >>> import pikepdf
    >>> lock = pikepdf.Encryption(user="secret", owner="secret")
    >>> pikepdf.open("examples/example.pdf").save("locked.pdf", encryption=lock)
    >>> pdfq.process_pdf("locked.pdf")
    Traceback (most recent call last):
    pdfq.errors.PasswordError: locked.pdf: ...
    """


class UsageError(PdfqError, ValueError):
    """An option, page number, threshold or label is not valid.

    >>> pdfq.process_pdf("examples/example.pdf", ocr="maybe")
    Traceback (most recent call last):
    pdfq.errors.UsageError: ocr must be "auto" or "off", not 'maybe'
    """


class OutputError(PdfqError):
    """An output file cannot be written.

    >>> pdfq.Thresholds().save("no/such/folder/mine.toml")
    Traceback (most recent call last):
    pdfq.errors.OutputError: no/such/folder/mine.toml: ...
    """


class ContentError(PdfqError):
    """Part of a file is corrupt. It costs the page that needs it, and no other."""


class LimitError(ContentError):
    """A page asks for more than one of the `Limits` allows."""


class MissingExtraError(PdfqError, ImportError):
    """A feature needs a library that comes with one of pdfq's extras.

    >>> require("a_missing_library", "ocr")
    Traceback (most recent call last):
    pdfq.errors.MissingExtraError: a_missing_library could not be imported ... pip install ".[ocr]"
    """


def require(module: str, extra: str) -> ModuleType:
    """Import an optional library, or say how to install it."""
    try:
        return importlib.import_module(module)
    except ImportError as error:
        raise MissingExtraError(
            f'{module} could not be imported ({error}). In pdfq\'s folder, run: pip install ".[{extra}]"'
        ) from error
