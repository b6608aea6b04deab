"""Glyphs to words and lines."""

import random

import pytest
from layout_tools import columns, lay_out, new_page, read
from pdfminer.layout import LAParams
from PIL import Image

from pdfq.layout import group
from pdfq.model import GlyphFlag, from_codepoints
from tests import pdfs

LINE = "The little ferry sails at dawn"


def lines_of(*runs, **laparams):
    return from_codepoints(group(columns(runs), LAParams(**laparams)).text).splitlines()


def spaced_by_position(page, text, gap, size=11, tracking=0.0):
    """As TeX does it, with no space glyphs."""
    x = 72
    for character in text:
        if character != " ":
            page.text(character, x, 100, size)
        x += size * gap if character == " " else pdfs.SANS.width(character, size) + size * tracking
    return page


@pytest.mark.parametrize("gap", [0.2, 0.33, 0.8])
def test_gaps_become_spaces(gap):
    assert read(spaced_by_position(new_page(), LINE, gap)).text == LINE


@pytest.mark.parametrize("gap", [0.09, 0.12, 0.18])
def test_a_tightly_justified_line_keeps_its_spaces_and_its_words_of_one_letter(gap):
    text = "The samples were washed for 4 h with a cold buffer and then dried"
    assert read(spaced_by_position(new_page(), text, gap)).text == text


def test_a_few_loosely_set_letters_are_no_spaces():
    page, x = new_page(), 72
    for character in "Decamethylcyclopentasiloxane":
        page.text(character, x, 100, 11)
        x += pdfs.SANS.width(character, 11) + 0.09 * 11 * (character == "a")
    assert read(page).text == "Decamethylcyclopentasiloxane"


def test_kerning_does_not_close_up_a_short_word():
    assert lines_of(("should", 0, 50), ("b", 33, 50), ("e", 38.5, 50), ("kept", 46.5, 50)) == ["should be kept"]


@pytest.mark.parametrize("tracking", [0.12, 0.3, 0.5])
def test_letter_spaced_words_stay_whole(tracking):
    text = "ANNUAL REPORT OF THE HARBOUR"
    assert read(spaced_by_position(new_page(), text, 0.35, tracking=tracking)).text == text
    assert read(new_page().text(text, state=f"{11 * tracking} Tc")).text == text


@pytest.mark.parametrize(
    ("typed", "expected"),
    [("A B S T R A C T", "ABSTRACT"), ("a b c d e f g h i", None), ("A B A D E A C E", None), ("1 2 3 4 5 6 7", None)],
)
def test_spaces_typed_between_letters(typed, expected):
    assert lines_of((typed, 0, 50)) == [expected or typed]


def test_a_space_that_is_stepped_back_over_is_not_one():
    assert lines_of(("har ", 0, 50), ("bour wall", 15, 50)) == ["harbour wall"]


def test_word_margin_decides_what_parts_words():
    runs = ("sea", 0, 50), ("wall", 18, 50)
    assert lines_of(*runs) == ["sea wall"]
    assert lines_of(*runs, word_margin=0.4) == ["seawall"]


def test_char_margin_decides_what_parts_lines():
    runs = ("north", 0, 50), ("south", 55, 50)
    assert lines_of(*runs) == ["north", "south"]
    assert lines_of(*runs, char_margin=8) == ["north south"]


def test_line_overlap_decides_what_is_level():
    runs = ("north", 0, 50), ("south", 28, 53)
    assert lines_of(*runs) == ["north south"]
    assert lines_of(*runs, line_overlap=0.9) == ["north", "south"]


def test_glyphs_drawn_out_of_order():
    places = [(character, 5 * index, 50) for index, character in enumerate(LINE) if character != " "]
    assert lines_of(*places[::-1]) == lines_of(*places[::2], *places[1::2]) == [LINE]


def test_overlapping_texts_are_not_interleaved():
    assert lines_of(("Total due now", 0, 50), ("Tax paid here", 0, 50)) == ["Total due now", "Tax paid here"]


@pytest.mark.parametrize("offsets", [[(0.3, 0)], [(1.2, 1.2)], [(0.3, 0), (0, 0.3), (0.3, 0.3)], [(0, 0)]])
def test_text_drawn_again_comes_once_and_bold(offsets):
    page = new_page().text("illicit " + LINE, 72, 100)
    for dx, dy in offsets:
        page.text("illicit " + LINE, 72 + dx, 100 + dy)
    (item,) = read(page).pages[0].items
    assert (item.text, item.bold) == ("illicit " + LINE, True)


def test_each_glyph_drawn_twice_in_turn():
    content = columns([(c, 5 * i + shift, 50) for i, c in enumerate("a little") for shift in (0, 0.3)])
    text = group(content, LAParams())
    assert from_codepoints(text.text) == "a little\n"
    assert set(text.span_of_glyph[4:]) == {0}


def test_underscores_struck_under_letters_are_dropped():
    assert lines_of(*[(c, 5 * i, 50) for i, letter in enumerate("cat") for c in (letter, "_")]) == ["cat"]


def test_an_invisible_layer_goes_only_where_it_repeats():
    page = new_page().image(Image.new("L", (9, 9), 255), (60, 180, 200, 210)).text(LINE, 72, 100)
    page.text(LINE, 73, 101, 11.5, pdfs.HELVETICA, state="3 Tr")
    page.text("Only in the layer", 72, 200, font=pdfs.HELVETICA, state="3 Tr")
    assert read(page).text == f"{LINE}\n\nOnly in the layer"


@pytest.mark.parametrize(
    "runs",
    [
        [("caf", 0, 50), ("´", 15, 50), ("e noir", 15, 50)],
        [("cafe", 0, 50), ("´", 15, 50), (" noir", 20, 50)],
        [("cafe noir", 0, 50), ("far", 300, 300), ("´", 15, 50)],
        [("cafe", 0, 50), ("\u0301", 15, 50), (" noir", 20, 50)],
    ],
)
def test_accents_drawn_apart_join_their_letters(runs):
    assert lines_of(*runs)[0] == "café noir"


def test_an_accent_can_start_a_word_and_can_stand_alone():
    assert lines_of(("un ", 0, 50), ("´", 15, 47), ("Etat", 15, 50)) == ["un État"]
    assert lines_of(("x ^ y ~ `z`", 0, 50)) == ["x ^ y ~ `z`"]


@pytest.mark.parametrize("angle", [0, 2, 30, 90, 135, 180, 270, 359])
def test_text_at_any_angle(angle):
    assert read(new_page().text(LINE, 300, 400, angle=angle)).text == LINE


def test_text_on_a_curve():
    runs, x, y = [], 100, 300
    for index, character in enumerate("harbour master"):
        runs.append((character, x, y, 10, 0, 8 * index))
        glyphs = columns([(character * 2, *runs[-1][1:])]).glyphs
        x, y = glyphs["x"][1], glyphs["y"][1]
    assert lines_of(*runs) == ["harbour master"]


def test_vertical_writing_set_glyph_by_glyph():
    first, second = "港の委員会は火曜日に", "集まりました"
    runs = [(c, x, 100 + 10 * i) for x, line in ((280, second), (300, first)) for i, c in enumerate(line)]
    layout = lay_out(columns(runs))
    assert layout.text.split() == [first, second]


def test_no_spaces_are_invented_in_chinese():
    text = pdfs.PROSE["zh"][:12]
    assert read(new_page().text(text, font=pdfs.CHINESE, state="3 Tc")).text == text


@pytest.mark.parametrize(
    ("shown", "logical"),
    [
        ("םלוע םולש", "שלום עולם"),
        (".לקש 1,250.50 םליש", "שילם 1,250.50 שקל."),
        ("ןאכ New York 2024 ריעב", "בעיר New York 2024 כאן"),
        ("ןאכ (לודג) תיב", "בית (גדול) כאן"),
        ("ןאכ )לודג( תיב", "בית (גדול) כאן"),
        ("ןאכ ) לודג ( תיב", "בית ( גדול ) כאן"),
        ("ןאכ ( לודג ) תיב", "בית ( גדול ) כאן"),
        ("ןאכ f(x) היצקנופ", "פונקציה f(x) כאן"),
        ("דוע 25% םליש", "שילם 25% עוד"),
        ("he said םלוע םולש and then he left", "he said שלום עולם and then he left"),
    ],
)
def test_right_to_left_text_comes_in_logical_order(shown, logical):
    assert lines_of((shown, 0, 50)) == [logical]


def test_a_right_to_left_ligature_and_a_vowel_mark_keep_their_order():
    assert lines_of((["م", "لا", "س"], 0, 50)) == ["سلام"]
    assert lines_of(("ב", 0, 50), ("\u05b8", 5, 50), ("א", 5, 50)) == ["א\u05b8ב"]


def line_of_glyphs(*glyphs):
    """From (text, x, y, advance), and flags if it has any, in the order drawn."""
    content = columns([([text], x, y, 10, 0, 0, *flags) for text, x, y, _, *flags in glyphs])
    content.glyphs["advance"] = [glyph[3] for glyph in glyphs]
    return group(content, LAParams()).string.splitlines()


def test_an_arabic_mark_whose_origin_is_left_of_its_letter_stays_with_it():
    drawn = [("ع", 0, 50, 6), ("لا", 6, 50, 6), ("\u0651", 11.4, 48, 0), ("ط", 12, 50, 8)]
    assert line_of_glyphs(*drawn) == ["ط\u0651لاع"]
    assert line_of_glyphs(("\u064b", 0.5, 48, 0), ("ا", 0, 50, 2), ("د", 2, 50, 4)) == ["دا\u064b"]


def test_the_sloping_words_of_nastaliq_stay_whole_and_on_their_line():
    spelt = GlyphFlag.ACTUAL_TEXT
    end = [("ے", 0, 50, 12), ("ت", 3.5, 46, 2, spelt), ("ک", 5.5, 42, 3), ("س", 8.5, 38, 7), (" ", 15.5, 50, 1.5)]
    start = [("د", 17, 50, 4), ("ی", 21, 50, 2.5, spelt), ("ز", 25.6, 50, 4, spelt), ("م", 29.6, 48, 2)]
    assert line_of_glyphs(*end, *start) == ["مزید سکتے"]


def test_a_gap_beside_arabic_with_actual_text_is_still_a_space():
    assert line_of_glyphs(("A", 0, 50, 5), ("ر", 7.5, 50, 4, GlyphFlag.ACTUAL_TEXT), ("د", 11.5, 50, 4)) == ["در A"]


def test_arabic_is_not_taken_for_letter_spaced_text():
    drawn = [("ر", 0, 50, 4), ("د", 4, 50, 4), ("و", 9.5, 50, 4), ("ر", 15, 50, 4), ("د", 19, 50, 4)]
    assert line_of_glyphs(*drawn) == ["در و در"]


def test_kerned_arabic_keeps_a_space_that_was_drawn_out_of_turn():
    kerned = [("ر", 0, 50, 5), ("ز", 3, 50, 5), ("و", 6, 50, 5), (" ", 11, 50, 2), ("م", 13, 50, 5), (" ", 18, 50, 2.2)]
    assert line_of_glyphs(("ب", 20.2, 50, 5), *kerned) == ["ب م وزر"]


@pytest.mark.parametrize(("drawn", "given"), [(["ນ", "ໍ້", "າ"], "ນໍ້າ"), (["น", "ํ้", "า"], "น้ำ")])
def test_sara_am_is_composed_in_thai_and_left_as_typed_in_lao(drawn, given):
    assert line_of_glyphs((drawn[0], 0, 50, 5), (drawn[1], 5, 50, 0), (drawn[2], 5, 50, 3)) == [given]


def test_glyphs_with_no_text_or_several_words():
    assert lines_of((["f", "", "i", "n"], 0, 50)) == ["fin"]
    assert lines_of((["4", " .", "5"], 0, 50)) == ["4.5"]
    assert lines_of((["two\nwords", ","], 0, 50, 10, 0, 0, GlyphFlag.ACTUAL_TEXT)) == ["two words,"]


def test_words_that_are_one_glyph_each_are_not_taken_for_spaced_letters():
    words = ["ferry", "sails", "from", "north", "quay"]
    content = columns([([word], 26 * index, 50, 10, 0, 0, GlyphFlag.ACTUAL_TEXT) for index, word in enumerate(words)])
    content.glyphs["advance"] = 21
    assert group(content, LAParams()).string.split() == words


def test_claims_are_kept_for_the_rules_and_cleaned_for_users():
    claimed = "oﬃce \x07 a\x1bb \ud800x \ufefb co\xadop"
    content = columns([(word, 50, 100 + 30 * index) for index, word in enumerate(claimed.split(" "))])
    assert from_codepoints(group(content, LAParams()).text).split("\n")[:-1] == claimed.split(" ")
    layout = lay_out(content)
    assert layout.raw_text.split("\n\n") == claimed.split(" ")
    assert layout.text.split() == layout.markdown.split() == ["office", "a\ufffdb", "\ufffdx", "لا", "co-op"]


def test_spans_follow_fonts_and_sizes():
    text = group(columns([("one ", 0, 50), ("two", 20, 50, 10, 1), ("3", 35, 46, 7), ("four", 0, 70)]), LAParams())
    spans = [(from_codepoints(text.text[span["start"] : span["end"]]), span["line"]) for span in text.spans]
    assert spans == [("one", 0), ("two", 0), ("3", 0), ("four", 1)]


@pytest.mark.parametrize("count", [10, 1500])
def test_any_order_of_drawing_gives_the_same_page(count):
    """Few things are sorted in one way and many in another, and positions may be below 0."""
    runs = [(f"w{index}", 35 * (index % 15) - 200, 12 * (index // 15) - 500) for index in range(count)]
    shuffled = random.Random(0).sample(runs, count)
    assert lay_out(columns(shuffled)).text.split() == [text for text, _, _ in runs]
