def inline_html(markdown: str) -> str:
    """pdfq's own inline Markdown, as HTML."""

def html_rows(pipe_rows: list[str], spans: list[tuple[int, int, int, int]], header_rows: int) -> list[str]: ...
