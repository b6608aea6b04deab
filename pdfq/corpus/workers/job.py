"""What a run asks of its workers, and what they answer."""

import json
import pickle
import uuid
from dataclasses import asdict, dataclass, field, replace
from typing import Any, NamedTuple, Protocol

from pdfq import __version__
from pdfq.corpus.inputs import ABSENT, UNREACHABLE, UNVERSIONED, Input
from pdfq.errors import UsageError
from pdfq.extract import Source
from pdfq.inspector import PdfInspector
from pdfq.pipeline import OnProgress

DEFAULT_TIMEOUT = 120.0
DEFAULT_OCR_TIMEOUT = 900.0
LONGEST_TIMEOUT = 1e6
"""Seconds. Timers refuse an endless wait."""
RETRY = "retry"
"""Stands in the place of a stamp where a failure may not be the file's fault, so that the next run tries again."""
LOCKED = " locked"
"""Follows the stamp of a file that needs a password, so that it is tried again whenever one is given."""
TIMED_OUT = " timeout="
"""Follows the stamp of a file that hung, with the seconds, so that it is tried again with any other timeout."""


class Outcome(NamedTuple):
    """What became of one file."""

    item: Input
    stamp: str
    """The version of the file that this holds for."""
    value: Any = None
    error: str | None = None
    """Set if the file could not be read at all."""
    warnings: tuple[str, ...] = ()
    """What the worker logged meanwhile."""


class Task(Protocol):
    """The work on one file. It runs in a worker, so it must pickle."""

    def __call__(self, inspector: PdfInspector, source: Source, item: Input, progress: OnProgress) -> Outcome: ...

    def settings(self) -> dict[str, Any]:
        """Whatever of its own decides the result."""


@dataclass(frozen=True)
class Job:
    task: Task
    options: dict[str, Any]
    """For `PdfInspector`."""
    password: str = field(repr=False)
    timeout: float
    run_id: str = field(default_factory=lambda: uuid.uuid4().hex)

    @classmethod
    def checked(cls, task: Task, options: dict[str, Any], password: str, timeout: float | None) -> "Job":
        """Any fault in the options shows here, and not once for each file."""
        inspector = PdfInspector(password=password, **options)
        if timeout is None:
            timeout = DEFAULT_OCR_TIMEOUT if inspector.options.ocr else DEFAULT_TIMEOUT
        if not timeout > 0:
            raise UsageError(f"timeout must be a positive number of seconds, not {timeout!r}")
        # A threshold file is read once, here: a worker may be on another machine.
        job = cls(task, options | {"thresholds": inspector.options.thresholds}, password, min(timeout, LONGEST_TIMEOUT))
        try:
            pickle.dumps(job)
        except (pickle.PicklingError, TypeError, AttributeError) as error:
            raise UsageError(f"the options cannot be sent to the workers: {error}") from error
        return job

    @property
    def with_ocr(self) -> bool:
        return self.options.get("ocr") != "off"

    def settings(self) -> str:
        """All that decides the result for a readable file. What was stored under other settings is out of date."""
        options = asdict(replace(PdfInspector(**self.options).options, ocr=None))
        if self.with_ocr:
            engine, languages = self.options.get("ocr_engine", "auto"), self.options.get("languages")
            options["ocr"] = [engine if isinstance(engine, str) else type(engine).__qualname__, languages]
        described = {"pdfq": __version__, "options": options, **self.task.settings()}
        return json.dumps(described, default=_described, sort_keys=True)

    def is_current(self, stored_stamp: str, item: Input) -> bool:
        """Whether reading the file again would give what is stored."""
        is_known = item.stamp not in (ABSENT, UNREACHABLE, UNVERSIONED)
        failures = [self.timed_out(item).stamp] + ([] if self.password else [item.stamp + LOCKED])
        return is_known and stored_stamp in [item.stamp, *failures]

    def timed_out(self, item: Input) -> Outcome:
        stamp = f"{item.stamp}{TIMED_OUT}{self.timeout:g}"
        return Outcome(item, stamp, error=f"timed out: no progress in {self.timeout:g} s")


def without_conditions(stamp: str) -> str:
    return stamp.removesuffix(LOCKED).partition(TIMED_OUT)[0]


def _described(value: object) -> object:
    return vars(value) if hasattr(value, "__dict__") else str(value)
