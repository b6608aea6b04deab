"""The one hook by which results reach their notebook views, so that they do not import them."""

from importlib import import_module
from typing import Any


def display() -> Any:
    return import_module("pdfq.display")
