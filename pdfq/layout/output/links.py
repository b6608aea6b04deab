"""The addresses that the Markdown links to."""

import re
from collections.abc import Sequence
from urllib.parse import quote

from pdfq._fast.layout.output.markdown import FIGURE_MARK
from pdfq.model import Link

_SAFE_LINK = re.compile(r"https?://|ftp://|mailto:|tel:", re.IGNORECASE)
_LINK_SIGNS = "%/:=&?~#+!$,;@*"
_PLAIN_LINK = re.compile(rf"[\w.{_LINK_SIGNS}-]*", re.ASCII)


def safe_links(links: Sequence[Link]) -> list[Link]:
    """The links that cannot run code or open a local file, with addresses that cannot end a Markdown link."""
    return [Link(box, _quoted(uri.strip())) for box, uri in links if _SAFE_LINK.match(uri.strip())]


def _quoted(uri: str) -> str:
    return uri if _PLAIN_LINK.fullmatch(uri) else quote(uri, safe=_LINK_SIGNS, errors="replace")


def with_image(figure_mark: str, address: str) -> str:
    return f"![figure]({address})" + ("" if figure_mark == FIGURE_MARK else f"\n{figure_mark}")
