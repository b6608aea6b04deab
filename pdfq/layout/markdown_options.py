"""The choices that users have in how Markdown is written."""

from dataclasses import dataclass


@dataclass(frozen=True)
class ImageFolder:
    """Where the pictures of figures go."""

    path: str
    link: str
    """What the Markdown calls that folder."""


@dataclass(frozen=True)
class MarkdownOptions:
    keep_running_heads: bool = False
    """Write running heads, page numbers and line numbers too."""
    html_tables: bool = True
    """Write a table in HTML where a pipe table could not show which rows or columns a label belongs to."""
    images: ImageFolder | None = None
