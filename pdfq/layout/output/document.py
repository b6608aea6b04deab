"""A document's Markdown from its pages' blocks, with what runs over a page break joined."""

from collections.abc import Iterable, Iterator

from pdfq._fast.layout.output.written import WrittenBlock, markdown_of_blocks
from pdfq.layout.page_layout import PageLayout


def joined_blocks(layouts: Iterable[PageLayout]) -> Iterator[list[WrittenBlock]]:
    """The blocks, about a page at a time, with the rest of a paragraph or a table moved up to follow its start.

    Only the last page is held back, since the next may carry it on.
    """
    held: list[WrittenBlock] = []
    last_page: list[WrittenBlock] = []
    for layout in layouts:
        blocks, link = list(layout.written), layout.continuation
        if link and last_page and last_page[0].page + 1 == blocks[0].page:
            stop = _place_in(held, last_page[link.earlier_index]) + 1
            start, notes = held[:stop], held[stop:]
            if link.earlier_cut:
                start[-1] = start[-1].replaced(markdown=start[-1].markdown[: -link.earlier_cut])
            yield start
            rest = blocks.pop(link.later_index)
            held = [rest.replaced(separator=link.separator, markdown=link.markdown, continues=True), *notes, *blocks]
        else:
            yield held
            held = blocks
        last_page = layout.written
    yield held


def _place_in(held: list[WrittenBlock], block: WrittenBlock) -> int:
    """A block that is not there as it was written is itself the rest of another, and stands first."""
    return held.index(block) if block in held else 0


def markdown_parts(layouts: Iterable[PageLayout]) -> Iterator[str]:
    """The Markdown of some pages, in parts that only need to be put end to end."""
    parts = filter(None, map(markdown_of_blocks, joined_blocks(layouts)))
    if first := next(parts, ""):
        yield first.lstrip("\n")
    yield from parts
