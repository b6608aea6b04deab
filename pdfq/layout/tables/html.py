"""Writes a table as HTML, which unlike a pipe table has cells that span."""

import re
from collections.abc import Iterable
from html import escape

START, END = "<table>\n", "\n</table>"

# The page's own stars, backticks and tags are escaped, so any that is left is markup.
_INLINE = re.compile(
    r"\\(?P<escaped>.)|`(?P<code>[^`]*)`|\[(?P<text>(?:\\.|[^\[\]\\])*)\]\((?P<address>[^\s)]*)\)"
    r"|(?P<marks>\*{1,3}|~~)|(?P<formula>\$(?:\\.|[^$\\`])+\$)"
    r"|(?P<kept>&lt;|</?(?:b|i|del|sup|sub)>|<!-- unread: \w+ -->)|[<>&]"
)
_TAGS = {"*": ["i"], "**": ["b"], "***": ["b", "i"], "~~": ["del"]}


def html_row(cells: Iterable[tuple[str, int, int]], is_header: bool) -> str:
    """Each cell is its Markdown, its row span and its column span."""
    tag, parts = "th" if is_header else "td", []
    for markdown, rows, columns in cells:
        spans = (f' rowspan="{rows}"' if rows > 1 else "") + (f' colspan="{columns}"' if columns > 1 else "")
        parts.append(f"<{tag}{spans}>{inline_html(markdown) if _INLINE.search(markdown) else markdown}</{tag}>")
    return f"<tr>{' '.join(parts)}</tr>"  # spaces keep the cells apart for those who only strip the tags


def inline_html(markdown: str) -> str:
    """One cell of pdfq's own Markdown, as HTML."""
    open_tags: list[str] = []

    def translated(found: re.Match[str]) -> str:
        if found["marks"]:
            tags = _TAGS[found["marks"]]
            closed, opened = [tag for tag in open_tags[::-1] if tag in tags], [t for t in tags if t not in open_tags]
            open_tags[:] = [tag for tag in open_tags if tag not in closed] + opened
            return "".join([f"</{tag}>" for tag in closed] + [f"<{tag}>" for tag in opened])
        if found["code"] is not None:
            return f"<code>{escape(found['code'], quote=False)}</code>"
        if found["address"] is not None:
            return f'<a href="{escape(found["address"])}">{inline_html(found["text"])}</a>'
        return found["kept"] or escape(found["escaped"] or found[0], quote=False)

    return _INLINE.sub(translated, markdown)
