"""What a scan asks of its workers, and the rows that they answer with."""

import json
import uuid
from dataclasses import asdict, dataclass, field, replace
from typing import Any

from pdfq import __version__
from pdfq.corpus.inputs import ABSENT, UNREACHABLE, UNVERSIONED, Input, storable, stored_name
from pdfq.inspector import PdfInspector

Row = dict[str, Any]

DEFAULT_TIMEOUT = 120.0
DEFAULT_OCR_TIMEOUT = 900.0
RETRY = "retry"
"""Stands in the place of a stamp where a failure may not be the file's fault, so that the next scan tries again."""
LOCKED = " locked"
"""Follows the stamp of a file that needs a password, so that it is tried again whenever one is given."""


@dataclass(frozen=True)
class Job:
    options: dict[str, Any]
    """For `PdfInspector`."""
    password: str = field(repr=False)
    text: bool
    timeout: float
    scan_id: str = field(default_factory=lambda: uuid.uuid4().hex)

    def settings(self) -> str:
        """All that decides the rows of a readable file. Rows stored under other settings are out of date."""
        options = asdict(replace(PdfInspector(**self.options).options, ocr=None))
        if self.options["ocr"] != "off":
            engine, languages = self.options.get("ocr_engine", "auto"), self.options.get("languages")
            options["ocr"] = [engine if isinstance(engine, str) else type(engine).__qualname__, languages]
        described = {"pdfq": __version__, "text": self.text, "options": options}
        return json.dumps(described, default=vars, sort_keys=True)

    def is_current(self, stored_stamp: str, item: Input) -> bool:
        """Whether scanning the file again would give what is stored."""
        is_known = item.stamp not in (ABSENT, UNREACHABLE, UNVERSIONED)
        conditions = ["", self._timeout_condition()] + ([] if self.password else [LOCKED])
        return is_known and stored_stamp in [item.stamp + condition for condition in conditions]

    def timeout_row(self, item: Input) -> Row:
        cause = f"timed out: no progress in {self.timeout:g} s"
        return failure_row(item, cause, item.stamp + self._timeout_condition())

    def _timeout_condition(self) -> str:
        return f" timeout={self.timeout:g}"


def without_conditions(stamp: str) -> str:
    return stamp.removesuffix(LOCKED).partition(" timeout=")[0]


def file_columns(item: Input) -> Row:
    return {"file": stored_name(item.file), "location": stored_name(item.location), "file_stamp": item.stamp}


def failure_row(item: Input, cause: str, stamp: str = RETRY) -> Row:
    """The one row of a file that could not be read. The flags are not null, so that they work as masks in pandas."""
    verdict = {"has_encoding_issues": False, "needs_ocr": False, "source": "unread", "error": storable(cause)}
    return file_columns(item) | verdict | {"file_stamp": stamp}


def locked_row(item: Input, cause: str) -> Row:
    return failure_row(item, cause, item.stamp + LOCKED)
