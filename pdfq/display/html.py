"""The pieces that every HTML view is made of. Whatever is not already `Html` is escaped."""

import base64
import html
import io
import re
from collections.abc import Iterable, Sequence
from typing import Any

from pdfq.printable import UNSAFE, counted

UNPRINTABLE = re.compile(f"{UNSAFE.pattern}|[\ue000-\uf8ff\ufffe\uffff\U000f0000-\U0010ffff]")

# Text inherits its colour and the tints are translucent, so one style suits light and dark themes.
# Jupyter aligns cells by selectors that only !important outweighs.
TINTS = {"good": "#2e9e5b", "repaired": "#2f81f7", "ocr": "#a371f7", "bad": "#f0453a", "plain": "#888888"}
STYLE = (
    ".pdfq{font:13px/1.5 system-ui,sans-serif;max-width:72em}"
    ".pdfq h4{font-size:15px;font-weight:600;margin:.9em 0 .3em}.pdfq p{margin:.3em 0}"
    "div.pdfq table{color:inherit;border-collapse:collapse;margin:.4em 0;table-layout:auto;font-size:13px}"
    "div.pdfq td,div.pdfq th{padding:3px 10px;text-align:left!important;border-bottom:1px solid #8884;"
    "vertical-align:middle;max-width:none}div.pdfq tbody tr:nth-child(n){background:none}"
    "div.pdfq .number{text-align:right!important;font-variant-numeric:tabular-nums}"
    ".pdfq pre{white-space:pre-wrap;overflow-wrap:anywhere;background:#8881;color:inherit;padding:8px;margin:.4em 0;"
    "max-height:18em;overflow:auto}.pdfq summary{cursor:pointer}.pdfq .muted{opacity:.7}"
    ".pdfq .badge{padding:1px 8px;border-radius:9px;white-space:nowrap;border:1px solid}"
    ".pdfq .cards{display:flex;flex-wrap:wrap;gap:5px}"
    ".pdfq .card{border:1px solid #8884;border-radius:5px;padding:4px;min-width:66px;text-align:center}"
    ".pdfq img{max-width:100%;margin:0;border-radius:3px}.pdfq .card img{display:block;margin:auto}"
    ".pdfq .sheet{border:1px solid #8886}.pdfq .glyph{font:15px ui-monospace,monospace}.pdfq details{margin:.25em 0}"
    ".pdfq .unbroken{white-space:nowrap}div.pdfq .badge.hollow{background:none;border-radius:0}"
    ".pdfq h3{font-size:19px;margin:.3em 0}.pdfq .card.figure{padding:8px 18px}"
    ".pdfq .figure b{display:block;font-size:24px}.pdfq td{overflow-wrap:break-word}div.pdfq .chart td{max-width:34em}"
    ".pdfq .stack{display:flex;gap:1px;height:26px;margin:.5em 0}.pdfq .stack div{min-width:2px}"
    ".pdfq .meter{display:block;width:7em;padding:0 5px;border-radius:3px;text-align:right}"
) + "".join(f"div.pdfq .{name}{{background:{tint}2e;border-color:{tint}}}" for name, tint in TINTS.items())


class Html(str):
    """Markup that is safe as it stands."""


def spell_out(text: str) -> str:
    """Control and private-use characters as escapes, which would otherwise be unseen or act on the display."""
    return UNPRINTABLE.sub(lambda match: ascii(match.group())[1:-1], text)


def escape(content: object) -> Html:
    return content if isinstance(content, Html) else Html(html.escape(spell_out(str(content))))


def join(parts: Iterable[object], separator: str = "") -> Html:
    return Html(separator.join(map(escape, parts)))


def tag(name: str, *children: object, classes: str = "", **attributes: object) -> Html:
    named = {"class": classes, **attributes} if classes else attributes
    listed = "".join(f' {key}="{escape(str(value))}"' for key, value in named.items())
    return Html(f"<{name}{listed}>" if name == "img" else f"<{name}{listed}>{join(children)}</{name}>")


def badge(label: object, tint: str) -> Html:
    return tag("span", label, classes=f"badge {tint}")


def note(*children: object) -> Html:
    return tag("p", *children, classes="muted")


def omitted(number: int, noun: str) -> Html:
    """What a long view leaves out, if anything."""
    return note(f"{counted(number, noun)} not shown.") if number > 0 else Html()


def folded(title: str, *children: object, unfolded: bool = False) -> Html:
    return tag("details", tag("summary", title), *children, **({"open": ""} if unfolded else {}))


def glyph_text(text: str) -> Html:
    """The text of one glyph, visible even if it is a space or nothing."""
    return tag("bdi", text if text.strip() else "␣" * len(text) or "∅", classes="glyph")


def to_png(image: Any) -> bytes:
    image.save(file := io.BytesIO(), "PNG")
    return file.getvalue()


def picture(png: bytes, description: str, **attributes: Any) -> Html:
    return tag("img", src="data:image/png;base64," + base64.b64encode(png).decode(), alt=description, **attributes)


def table(headings: Sequence[str], rows: Iterable[Sequence[object]]) -> Html:
    """Nothing, if there are no rows."""
    body = list(rows)
    if not body:
        return Html()
    alignments = ["number" if any(map(_is_number, column)) else "" for column in zip(*body, strict=True)]

    def line(name: str, cells: Sequence[object]) -> Html:
        return tag("tr", *(tag(name, cell_text(c), classes=a) for c, a in zip(cells, alignments, strict=True)))

    return tag("table", tag("thead", line("th", headings)), tag("tbody", *(line("td", row) for row in body)))


def _is_number(value: object) -> bool:
    return isinstance(value, int | float) and not isinstance(value, bool)


def cell_text(value: object) -> object:
    if isinstance(value, bool):
        return "yes" if value else "no"
    if isinstance(value, int | float):
        return f"{value:,}" if isinstance(value, int) else f"{round(value, 3):,g}"
    return "" if value is None else value


def shortened(text: str, length: int) -> str:
    return text if len(text) <= length else text[:length] + "…"


def view(*children: object) -> Html:
    """A whole view. The two further classes keep MathJax from reading a PDF's dollar signs as TeX."""
    return tag("div", tag("style", Html(STYLE)), *children, classes="pdfq tex2jax_ignore mathjax_ignore")


def standalone(title: str, body: str) -> str:
    """A view as a page of its own, which follows the browser's theme."""
    return (
        '<!doctype html><html lang="en"><head><meta charset="utf-8"><meta name="color-scheme" content="light dark">'
        f'<meta name="viewport" content="width=device-width">{tag("title", title)}</head>'
        f'<body style="margin:2em">{body}</body></html>'
    )
