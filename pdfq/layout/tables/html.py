"""Writes a table as HTML, which unlike a pipe table has cells that span."""

import re
from html import escape

START, END = "<table>\n", "\n</table>"

# The page's own stars, backticks and tags are escaped, so any that is left is markup.
_INLINE = re.compile(
    r"(?=[\\`\[*~$<>&])(?:"  # which spares most characters the rest
    r"\\(?P<escaped>.)|`(?P<code>[^`]*)`|\[(?P<text>(?:\\.|[^\[\]\\])*)\]\((?P<address>[^\s)]*)\)"
    r"|(?P<marks>\*{1,3}|~~)|(?P<formula>\$(?:\\.|[^$\\`\t\n])+\$)"
    r"|(?P<kept>&lt;|</?(?:b|i|del|sup|sub)>|<!-- unread: \w+ -->)|[<>&])"
)
_TAGS = {"*": ["i"], "**": ["b"], "***": ["b", "i"], "~~": ["del"]}


def html_rows(pipe_rows: list[str], spans: list[tuple[int, int, int, int]], header_rows: int) -> list[str]:
    """A line for each row of a pipe table. Each cell that spans is its row, its column, and how many of each it has."""
    cells = inline_html("\n".join([row[2:-2] for row in pipe_rows]).replace(" | ", "\t"))
    attributes: dict[int, dict[int, str | None]] = {}  # None for a place that another cell covers
    for row, column, rows, columns in spans:
        for covered in range(row, row + rows):
            attributes.setdefault(covered, {}).update(dict.fromkeys(range(column, column + columns)))
        attributes[row][column] = f' rowspan="{rows}"' * (rows > 1) + f' colspan="{columns}"' * (columns > 1)
    lines = []
    for row, texts in enumerate(cells.split("\n")):
        tag, own = "th" if row < header_rows else "td", attributes.get(row, {})
        if not own:
            lines.append(f"<tr><{tag}>" + texts.replace("\t", f"</{tag}> <{tag}>") + f"</{tag}></tr>")
            continue
        parts = [
            f"<{tag}{spanning}>{text}</{tag}>"
            for column, text in enumerate(texts.split("\t"))
            if (spanning := own.get(column, "")) is not None
        ]
        lines.append(f"<tr>{' '.join(parts)}</tr>")  # spaces keep the cells apart for those who only strip the tags
    return lines


def inline_html(markdown: str) -> str:
    """pdfq's own inline Markdown, as HTML."""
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
