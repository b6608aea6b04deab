"""A result that is a small table: printed in a terminal, shown in a notebook, or handed to pandas."""

from collections.abc import Iterator, Sequence
from typing import Any

from pdfq.errors import require
from pdfq.printable import printable


def _cell(value: object) -> str:
    return f"{round(value, 4):g}" if isinstance(value, float) else "-" if value is None else str(value)


def to_text(rows: Sequence[dict[str, Any]]) -> str:
    if not rows:
        return "(none)"
    lines = [list(rows[0]), *([_cell(value).replace("\n", "\\n") for value in row.values()] for row in rows)]
    widths = [max(map(len, column)) for column in zip(*lines, strict=True)]
    return "\n".join("  ".join(map(str.ljust, line, widths)).rstrip() for line in lines)


def to_html(rows: Sequence[dict[str, Any]]) -> str:
    from pdfq.display import html

    return html.table(list(rows[0]), [list(row.values()) for row in rows]) if rows else html.note("None.")


class ResultTable:
    """Its `rows` are dicts."""

    def __init__(self, title: str, rows: list[dict[str, Any]]) -> None:
        self.title, self.rows = title, rows

    def __len__(self) -> int:
        return len(self.rows)

    def __iter__(self) -> Iterator[Any]:
        return iter(self.rows)

    def __getitem__(self, index: int) -> Any:
        return self.rows[index]

    def shown(self) -> list[dict[str, Any]]:
        return self.rows

    def to_pandas(self) -> Any:
        return require("pandas", "corpus").DataFrame(self.rows)

    def __repr__(self) -> str:
        return printable(f"{self.title}\n{to_text(self.shown())}")

    def _repr_html_(self) -> str:
        from pdfq.display import html

        return html.view(html.tag("h4", self.title), to_html(self.shown()))
