"""Notebook views of results. Those that need pixels open the source again."""

from pdfq.display.explanation import Explanation, explain
from pdfq.display.font_view import FontView, show_font
from pdfq.display.frames import to_pandas
from pdfq.display.letters import plot_letters
from pdfq.display.page_view import PageView, show
from pdfq.display.results import to_html

__all__ = [
    "Explanation",
    "FontView",
    "PageView",
    "explain",
    "plot_letters",
    "show",
    "show_font",
    "to_html",
    "to_pandas",
]
