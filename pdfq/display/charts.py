"""Small charts in plain HTML, which need no script and no library."""

from collections.abc import Iterable, Mapping, Sequence

from pdfq.display import html
from pdfq.display.html import TINTS, Html, tag
from pdfq.printable import percentage


class Share(float):
    """A number that shows as a percentage."""

    def __str__(self) -> str:
        return percentage(self)


def figures(shares: Mapping[str, float]) -> Html:
    cards = (tag("div", tag("b", percentage(share)), label, classes="card figure") for label, share in shares.items())
    return tag("div", *cards, classes="cards")


def stacked_bar(parts: Sequence[tuple[str, int, str]]) -> Html:
    """Each part is a label, a count and a tint."""
    total = sum(count for _, count, _ in parts)
    shown = [
        (f"{label}: {count:,} ({percentage(count / total)})", count, tint) for label, count, tint in parts if count
    ]
    segments = (tag("div", style=f"flex:{count};background:{TINTS[tint]}", title=label) for label, count, tint in shown)
    description = "; ".join(label for label, _, _ in shown)
    bar = tag("div", *segments, classes="stack", role="img", **{"aria-label": description})
    return html.join([bar, tag("p", html.join((html.badge(label, tint) for label, _, tint in shown), " "))])


def table(headings: Sequence[str], rows: Iterable[Sequence[object]]) -> Html:
    """A table in which each `Share` has a bar."""
    cells = ([_bar(cell) if isinstance(cell, Share) else cell for cell in row] for row in rows)
    return tag("div", html.table(headings, cells), classes="chart")


def _bar(share: Share) -> Html:
    filled = f"linear-gradient(90deg,{TINTS['bad']}66 {share:.1%},#8882 0)"
    return tag("span", str(share), classes="meter", style=f"background:{filled}")
