"""Turns an exception into a value, so that it costs one font or one page and no more."""

import logging
from collections.abc import Callable, Sequence
from typing import NamedTuple, ParamSpec, TypeVar

from pdfq.errors import ContentError, UsageError

log = logging.getLogger("pdfq")

Arguments = ParamSpec("Arguments")
Item = TypeVar("Item")
Result = TypeVar("Result")


class Failure(NamedTuple):
    cause: str


def attempt(work: Callable[Arguments, Result], *args: Arguments.args, **kwargs: Arguments.kwargs) -> Result | Failure:
    """The result of `work`, or why it failed. A wrong option is the caller's fault, and is raised."""
    try:
        return work(*args, **kwargs)
    except UsageError:
        raise
    except Exception as error:
        log.debug("%s failed", getattr(work, "__qualname__", work), exc_info=True)
        return Failure(str(error) if isinstance(error, ContentError) else f"{type(error).__name__}: {error}")


def attempt_together(
    work: Callable[[Sequence[Item]], Result], items: Sequence[Item]
) -> list[tuple[Sequence[Item], Result | Failure]]:
    """Work on all the items at once or, if that fails, on each alone. `work` must change nothing when it fails."""
    result = attempt(work, items)
    if isinstance(result, Failure) and len(items) > 1:
        return [([item], attempt(work, [item])) for item in items]
    return [(items, result)]
