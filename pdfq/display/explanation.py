"""`page.explain()`: each rule's value beside its threshold."""

import math
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import groupby
from operator import itemgetter
from typing import Any

from pdfq import quality
from pdfq.display import html
from pdfq.display.html import Html, tag
from pdfq.display.results import source_badge
from pdfq.errors import require
from pdfq.printable import counted, percentage
from pdfq.report import Page

Rows = list[dict[str, Any]]

HEADINGS = ("measured on", "measure", "value", "fires if", "met", "threshold")


@dataclass(frozen=True, repr=False)
class Explanation:
    """The rules as they judged the page before repair. A rule fires when all the conditions of one clause are met."""

    page: Page
    rows: Rows

    @property
    def given_up(self) -> list[str]:
        """Why repair left some glyphs unread, for each of the page's fonts in which it did."""
        return [
            f"Repair gave up on {counted(len(repair.doubtful), 'code')} of font {repair.name}: {repair.reason}."
            for repair in self.page.repairs
            if repair.reason
        ]

    def to_pandas(self) -> Any:
        return require("pandas", "notebook").DataFrame(self.rows)

    def __iter__(self) -> Iterator[dict[str, Any]]:
        return iter(self.rows)

    def __repr__(self) -> str:
        lines = [repr(self.page), *self._remarks()]
        for rule, fired, rows in self._rules():
            lines.append(f"{rule}: {'FIRED' if fired else 'quiet'}")
            lines += [
                f"  {'*' if row['met'] else ' '} clause {row['clause']}, {_place(row)}: {row['measure']} = "
                f"{html.cell_text(_value(row))}; fires if {_condition(row)} ({row['threshold']})"
                for row in rows
            ]
        return html.spell_out("\n".join(lines))

    def _repr_html_(self) -> str:
        folds = [
            html.folded(self._title(rule, fired), html.table(HEADINGS, _cells(rows)), unfolded=fired)
            for rule, fired, rows in self._rules()
        ]
        return html.view(
            tag("h4", f"Page {self.page.page_number} ", source_badge(self.page)),
            html.note(self.page.error or "As found, before repair. A rule fires when all of one clause is met."),
            *map(html.note, self._remarks()),
            *folds,
        )

    def _remarks(self) -> list[str]:
        page, least = self.page, self.page.thresholds.verdict.min_broken_share
        if page.has_encoding_issues or not least or not page.broken_share:
            return self.given_up
        passed = (
            f"The rules found under {percentage(least)} of the text wrong, so it passes (verdict.min_broken_share)."
        )
        return [passed, *self.given_up]

    def _title(self, rule: str, fired: bool) -> Html:
        summary = tag("span", self.page.thresholds.rules[rule].summary(), classes="muted")
        return html.join([html.badge("fired", "bad") if fired else "", tag("b", rule), summary], " ")

    def _rules(self) -> list[tuple[str, bool, Rows]]:
        """Those that fired come first."""
        grouped = [(rule, list(rows)) for rule, rows in groupby(self.rows, itemgetter("rule"))]
        rules = [(rule, any(row["fired"] for row in rows), rows) for rule, rows in grouped]
        return sorted(rules, key=lambda rule: not rule[1])


def explain(page: Page) -> Explanation:
    return Explanation(page, [] if page.error else quality.explain(page.evidence, page.ink, page.thresholds))


def _place(row: dict[str, Any]) -> str:
    return " ".join(filter(None, [row["level"], "in" if row["level"] == "span" and row["font"] else "", row["font"]]))


def _value(row: dict[str, Any]) -> object:
    return "not measured" if math.isnan(row["value"]) else row["value"]


def _condition(row: dict[str, Any]) -> str:
    return f"{row['comparison']} {html.cell_text(row['limit'])}"


def _cells(rows: Rows) -> Iterator[tuple[object, ...]]:
    for clause, conditions in groupby(rows, itemgetter("clause")):
        for index, row in enumerate(conditions):
            place = "" if index else f"clause {clause}: {_place(row)}"
            met = html.badge("yes", "bad" if row["fired"] else "plain") if row["met"] else "no"
            condition = tag("span", _condition(row), classes="unbroken")
            yield place, row["measure"], _value(row), condition, met, tag("code", row["threshold"])
