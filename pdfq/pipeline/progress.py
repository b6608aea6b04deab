"""Tells the caller how far a file has got."""

from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from typing import Literal, NamedTuple, TypeVar

Stage = Literal["extract", "audit", "examine", "repair", "read", "lay out"]
Item = TypeVar("Item")


class Progress(NamedTuple):
    """A stage has reached a page. Every stage reports every page at least once, and `read`, where OCR runs, just once.

    >>> import pdfq
    >>> steps = []
    >>> doc = pdfq.process_pdf("examples/example.pdf", ocr="off", progress=steps.append)
    >>> steps[0]
    Progress(stage='extract', page=1, pages=3)
    """

    stage: Stage
    page: int
    """Its number in the file."""
    pages: int
    """How many were asked for."""


OnProgress = Callable[[Progress], object]


class _CallbackError(BaseException):
    """Carries the caller's own exception past the stages, which would take it for a fault of the page."""


class Reporter(NamedTuple):
    callback: OnProgress | None
    pages: int

    def report(self, stage: Stage, page: int) -> None:
        if self.callback is not None:
            try:
                self.callback(Progress(stage, page, self.pages))
            except Exception as error:
                raise _CallbackError(error) from None

    def each(self, stage: Stage, numbers: Iterable[int], items: Iterable[Item]) -> Iterator[Item]:
        """The items, of which there is one for each page, with a report as each is made."""
        for number, item in zip(numbers, items, strict=True):
            self.report(stage, number)
            yield item


@contextmanager
def raising_callback_errors() -> Iterator[None]:
    try:
        yield
    except _CallbackError as carrier:
        raise carrier.args[0] from None
