"""Layout's compiled scanners, each against a plain statement of what it does."""

import re
from html import escape
from unicodedata import normalize

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from layout_tools import columns, lay_out
from pdfminer.layout import LAParams

from pdfq._fast.layout.handles import block_of
from pdfq._fast.layout.output.escaping import escape_start
from pdfq._fast.layout.output.html import inline_html
from pdfq._fast.layout.parts import PARAGRAPH
from pdfq.layout import Composer, group, readable
from pdfq.layout.blocks.sheet import read_sheets


def texts(pieces, longest):
    return st.lists(st.sampled_from(pieces), min_size=1, max_size=longest).map("".join)


GLYPHS = st.tuples(
    st.sampled_from([*"aaaeeßяω1.   _=´\xad\u0301中", "fi"]),
    st.sampled_from([0, 0, 0, 0, 0.3, 0.5, 1, 3, 12, -0.5, -2, -5]),
    st.sampled_from([(10, 0, 0)] * 8 + [(10, 1, 0), (7, 0, -3), (10, 0, 12)]),
)


@settings(max_examples=300)
@given(st.lists(GLYPHS, max_size=40))
def test_glyphs_that_go_on_along_a_line_are_grouped_as_any_others(glyphs):
    runs, x = [], 50
    for text, gap, (size, font, drop) in glyphs:
        runs.append(([text], x + gap, 100 + drop, size, font))
        x += gap + size / 2
    content = columns(runs)
    quick = group(content, LAParams())
    content.glyphs["angle"] = 360  # level all the same, but each glyph is now looked at by itself
    plain = group(content, LAParams())
    assert (quick.string, quick.words.tolist()) == (plain.string, plain.words.tolist())
    assert (quick.spans.tolist(), quick.span_of_glyph.tolist()) == (plain.spans.tolist(), plain.span_of_glyph.tolist())


ENUMERATOR = re.compile(
    r"\(?(?:[0-9]{1,3}|[a-zA-Zа-я]|[ivx]{1,6}|[IVX]{1,6})\)|(?:[0-9]{1,3}|[a-zA-Z]|[ivx]{1,6}|[IVX]{1,6})\."
    r"|\[[0-9]{1,3}\]|（[0-9０-９]{1,3}）|[①-⑳]"
)


@settings(max_examples=400)
@given(st.sampled_from(["", "(", "（"]), texts([*"12ivXaBя３③"], 4), st.sampled_from(["", ".", ")", "）"]))
def test_the_numbers_that_start_a_list_item(opener, number, closer):
    word = opener + number + closer
    (block,) = lay_out(columns([(word, 72, 300), (" Ships sail at dawn", 73 + 5 * len(word), 300)])).blocks
    assert (block.kind == "list_item") == bool(ENUMERATOR.fullmatch(word))


@settings(max_examples=300)
@given(texts(["a", " ", ".", "..", ". ", "…", "… "], 10))
def test_leaders_are_cut_short(middle):
    layout = lay_out(columns([(f"Ships{middle}dawn", 72, 300)]))
    assert layout.markdown == re.sub(r" ?(?:(?:\. ?){4,}|(?:… ?){2,}[. ]*)", " ... ", layout.text)


BLOCK_START = re.compile(r"(?=[#>]|[-+](?= |$)|[-=:][-=: ]*$|\[[ xX]\])|[0-9]{1,9}(?=[.)](?: |$))")


@settings(max_examples=500)
@given(texts([*"#>-+=: 1.)[]xa\n", "12345", "[x]"], 4))
def test_a_line_that_could_open_a_block_is_escaped(text):
    found = BLOCK_START.match(text)
    assert escape_start(text) == (f"{found[0]}\\{text[found.end() :]}" if found else text)


INLINE = re.compile(
    r"\\(?P<escaped>.)|`(?P<code>[^`]*)`|\[(?P<text>(?:\\.|[^\[\]\\])*)\]\((?P<address>[^\s)]*)\)"
    r"|(?P<marks>\*{1,3}|~~)|\$(?:\\.|[^$\\`\t\n])+\$|(?P<kept>&lt;|</?(?:b|i|del|sup|sub)>|<!-- unread: \w+ -->)|[<>&]"
)
TAGS = {"*": ["i"], "**": ["b"], "***": ["b", "i"], "~~": ["del"]}


def plain_html(markdown):
    open_tags = []

    def translated(found):
        if tags := TAGS.get(found["marks"]):
            closed, opened = [tag for tag in open_tags[::-1] if tag in tags], [t for t in tags if t not in open_tags]
            open_tags[:] = [tag for tag in open_tags if tag not in closed] + opened
            return "".join([f"</{tag}>" for tag in closed] + [f"<{tag}>" for tag in opened])
        if found["code"] is not None:
            return f"<code>{escape(found['code'], quote=False)}</code>"
        if found["address"] is not None:
            return f'<a href="{escape(found["address"])}">{plain_html(found["text"])}</a>'
        return found["kept"] or escape(found["escaped"] or found[0], quote=False)

    return INLINE.sub(translated, markdown)


@settings(max_examples=500)
@given(texts([*"a \t\\`[]()*~$<>&\"'", "](", "&lt;", "<sup>", "<!-- unread: error -->"], 12))
def test_inline_markdown_as_html(markdown):
    assert inline_html(markdown) == plain_html(markdown)


def test_every_ligature_and_arabic_form_is_spelt_out():
    forms = [chr(code) for code in (*range(0xFB00, 0xFE00), *range(0xFE70, 0xFEFD), *range(0x2F00, 0x2FD6))]
    assert [readable(f"a{form}") for form in forms] == ["a" + normalize("NFKC", form).strip() for form in forms]


AMOUNT = re.compile(r"[$€£¥] ?\d|\d ?[€£]|\d,\d{3}\b|\d[.,]\d\d$")


@settings(max_examples=200)
@given(texts([*"$€ ,.a", "7", "25", "300"], 5))
def test_a_line_with_an_amount_is_no_running_head_outside_the_outer_margin(ending):
    head = " ".join(f"Dues 1{ending}".split())
    pages = [
        columns([(head, 72, 110), (f"The {name} sails at dawn", 72, 400)])._replace(number=number)
        for number, name in enumerate(["ferry", "barge"], 1)
    ]
    first, _ = Composer(LAParams()).compose([(page, group(page, LAParams()), ()) for page in pages])
    assert (first.blocks[0].kind == "running_head") == (AMOUNT.search(head) is None)


@pytest.mark.parametrize("initial", "ABCDEFG")
def test_a_foot_does_not_recur_as_a_head_that_is_nearly_the_same(initial):
    pages = [
        columns([(text, 72, y), (f"Ship {number} sails at dawn", 72, 400)])._replace(number=number)
        for number, (text, y) in enumerate([("Dock", 38), (f"{initial}ock", 760)], 1)
    ]
    layouts = Composer(LAParams()).compose([(page, group(page, LAParams()), ()) for page in pages])
    assert {block.kind for layout in layouts for block in layout.blocks} == {"paragraph"}


def test_a_line_outlives_its_page_and_stays_out_of_other_pages():
    contents = [columns([(text, 72, 300)]) for text in ("One ship", "Two ships")]
    sheets = read_sheets([(content, group(content, LAParams()), ()) for content in contents], LAParams())
    lines = [sheet.frames[0].handles[0] for sheet in sheets]
    del sheets, contents
    assert [line.text for line in lines] == ["One ship", "Two ships"]
    with pytest.raises(ValueError, match="another page"):
        block_of(PARAGRAPH, lines)
