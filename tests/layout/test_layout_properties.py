"""What must hold on any page."""

import pickle
from collections import Counter

import numpy as np
from hypothesis import given, settings
from hypothesis import strategies as st
from layout_tools import Rendered, columns, lay_out, words
from pdfminer.layout import LAParams

from pdfq.layout import group
from pdfq.model import Box, Gap, Link, ShapeKind, from_codepoints

OUR_TAGS = {"p", "br", "strong", "em", "b", "i", "code", "pre", "a", "ul", "ol", "li", *(f"h{n}" for n in range(1, 7))}


@st.composite
def table_like_pages(draw):
    """Words that are all different, in the cells of a ragged grid, with any of its rules and shading."""
    random = draw(st.randoms(use_true_random=True))
    rows, count, width = random.randint(1, 9), random.randint(1, 6), random.choice([60, 80])
    ruled, filled = random.choice([0, 0.3, 0.8, 1]), random.choice([0.4, 0.9, 1])
    runs, shapes, top = [], [], 170
    for _ in range(rows):
        lines = random.choice([1, 1, 2, 3])
        bottom = top + 12 * lines + random.choice([0, 6])
        for column in range(count):
            x = 60 + width * column
            for line in range(lines):
                if random.random() < filled:
                    text = random.choice(["{}", "w{}", "Word{}", "{}x y{}"]).replace("{}", str(1000 + len(runs)))
                    runs.append((text, x + random.choice([2, 2, 9]), top + 10 + 12 * line, 8, random.choice([0, 0, 1])))
            edges = [(x, top, x + width, top), (x, bottom, x + width, bottom), (x, top, x, bottom)]
            shapes += [(*edge, ShapeKind.LINE, False) for edge in edges if random.random() < ruled]
            shapes += [(x, top, x + width, bottom, ShapeKind.RECTANGLE, True)] * (random.random() < 0.1)
        top = bottom
    if random.random() < 0.3:
        random.shuffle(runs)
    return runs, shapes


@settings(max_examples=500)
@given(table_like_pages())
def test_no_word_is_lost_or_doubled_by_tables(page):
    runs, shapes = page
    layout = lay_out(columns(runs, shapes))
    expected = Counter(word for run in runs for word in words(run[0]))
    assert Counter(words(layout.text)) == expected
    assert Counter(word for block in layout.blocks for word in words(block.text)) == expected
    assert Counter(words(Rendered(layout.markdown).text)) == expected
    for table in layout.tables:
        places = [
            (cell.row + down, cell.column + across)
            for cell in table.cells
            for down in range(cell.row_span)
            for across in range(cell.column_span)
        ]
        assert len(places) == len(set(places))
        assert words(" ".join(cell.text for cell in table.cells)) == words(Rendered(table.markdown).text)


MARKUP = st.lists(
    st.sampled_from([*"ab *_`\\|#<>[]()!&;~=+:.@", "word", "<b>", "](", "&amp;", "<!--", "]: ", "```", "[a]", "(b)"]),
    min_size=1,
    max_size=4,
).map("".join)


@settings(max_examples=1500)
@given(st.lists(st.lists(st.tuples(MARKUP, st.integers(0, 4), st.booleans()), min_size=1, max_size=5), max_size=3))
def test_markdown_shows_the_text_and_nothing_else(lines):
    runs, links = [], []
    for index, line in enumerate(lines):
        x, y = 72, 300 + 12 * index
        for text, font, is_link in [("x" * (index % 2), 0, False), *line]:
            runs.append((text, x, y, 10, font))
            links += [Link(Box(x, y - 8, x + 5 * len(text), y + 2), "https://example.org/")] * is_link
            x += 5 * len(text)
    content = columns([("Plain words set the usual font of this page. " * 3, 20, 200, 10), *runs])
    content = content._replace(links=links)
    layout = lay_out(content)
    rendered = Rendered(layout.markdown)
    is_shortened = "____" in layout.text or "...." in layout.text.replace(" ", "")
    if not (layout.tables or "li" in rendered.tags or is_shortened):
        assert "".join(rendered.text.split()) == "".join(layout.text.split())
        assert set(rendered.tags) <= OUR_TAGS
    assert set(rendered.links) <= {"https://example.org/"}
    assert rendered.comments == []


NUMBERS = st.one_of(st.sampled_from([0, 10, 20, 30, 100]), st.floats(-20, 200), st.floats(width=32))
CHARACTERS = st.sampled_from([*"a1 .-•´_א(中\u0301\u05b8\xad\x00\ud800\uf0b7²", "", "fi", "a b c", "\n"])
RUNS = st.tuples(
    st.lists(CHARACTERS, max_size=8),
    NUMBERS,
    NUMBERS,
    NUMBERS,
    st.integers(-1, 5),
    st.sampled_from([0, 0, 0, 90, 270, 17, -400, 32767]),
    st.integers(0, 511),
)
SHAPES = st.tuples(NUMBERS, NUMBERS, NUMBERS, NUMBERS, st.integers(0, 2), st.booleans())


@settings(max_examples=600)
@given(st.lists(RUNS, max_size=12), st.lists(SHAPES, max_size=12), st.lists(st.tuples(*[NUMBERS] * 4), max_size=2))
def test_any_glyphs_and_shapes_give_a_consistent_page(runs, shapes, gaps):
    with np.errstate(all="ignore"):
        content = columns(runs, shapes)
    text = group(content, LAParams())
    lines = from_codepoints(text.text).split("\n")
    assert lines.pop() == ""
    assert all(line and line == line.strip(" ") and "  " not in line for line in lines)
    assert len(text.glyph_of) == len(text.text)
    assert text.glyph_of.max(initial=-1) < len(content.glyphs)
    spanned = "".join(from_codepoints(text.text[span["start"] : span["end"]]) for span in text.spans)
    assert spanned.replace(" ", "") == "".join(lines).replace(" ", "")

    layout = lay_out(content, [Gap(Box(*box), "scanned") for box in gaps])
    assert sorted(layout.order) == list(range(len(text.spans)))
    assert (layout.text + layout.markdown).replace("\n", "").isprintable() or "\uf0b7" in layout.raw_text
    assert layout.markdown or not layout.text
    assert pickle.loads(pickle.dumps(layout)).markdown == layout.markdown
