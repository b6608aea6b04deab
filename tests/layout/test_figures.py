"""Pictures and charts, and their files."""

from itertools import combinations

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from layout_tools import Rendered, columns, lay_out, new_page, read
from PIL import Image

import pdfq
from pdfq._fast.layout.blocks.survey import PageSurvey
from pdfq._fast.layout.frames import Frame
from pdfq._fast.layout.steps import run_steps
from pdfq.cli import main
from pdfq.model import Box, Gap, ShapeKind
from tests.pdfs import PARAGRAPHS

CAPTION = "Figure 1. Ships by month"
RED = Image.new("RGB", (8, 8), (200, 30, 30))


def chart(page, kind, caption=CAPTION, key="Barges"):
    """Between two paragraphs, with ticks, a turned title and a key."""
    page.paragraphs(PARAGRAPHS[0], y=100)
    page.rectangle(150, 220, 450, 380)
    for step in range(5):
        page.line(150, 380 - 40 * step, 450, 380 - 40 * step).text(str(100 + 20 * step), 130, 383 - 40 * step, 8)
    for step, (month, height) in enumerate({"Jan": 50, "Feb": 130, "Mar": 90, "Apr": 140}.items()):
        x = 180 + 70 * step
        page.text(month, x, 392, 8)
        if kind == "bars":
            page.rectangle(x, 380 - height, x + 20, 380, "f", "0.2 0.4 0.8 rg")
        else:
            page.line(x, 380 - height, x + 50, 300 + 10 * step)
    page.text("Tonnes", 120, 320, 8, angle=90).text(key, 380, 234, 8).text(caption, 200, 420, 10)
    page.paragraphs(PARAGRAPHS[1], y=460)
    return page


@pytest.mark.parametrize("kind", ["bars", "lines"])
@pytest.mark.parametrize("caption", [CAPTION, ""])
def test_a_chart_keeps_its_labels(kind, caption):
    document = read(chart(new_page(), kind, caption))
    blocks = document.blocks
    assert [block.kind for block in blocks] == ["paragraph", "figure", *["caption"] * bool(caption), "paragraph"]
    assert " ".join(sorted(blocks[1].text.split())) == "100 120 140 160 180 Apr Barges Feb Jan Mar Tonnes"
    assert blocks[1].caption == (caption or None)
    assert blocks[1].box == pytest.approx((113.6, 216.6, 450, 393.6), abs=1)
    rendered = Rendered(document.markdown)
    assert rendered.comments == [f"figure: {' '.join(blocks[1].text.split())}"]
    assert "Jan" not in rendered.text


def test_a_label_cannot_end_the_comment():
    rendered = Rendered(read(chart(new_page(), "bars", key="--><b>x")).markdown)
    assert (len(rendered.comments), set(rendered.tags)) == (1, {"p"})


def photograph(box=(150, 220, 450, 380), caption=CAPTION):
    page = new_page()
    page.image(RED, box).text(caption, 200, 400, 10)
    page.paragraphs(PARAGRAPHS[0], y=100)
    page.paragraphs(PARAGRAPHS[1], y=440)
    return page


def test_a_picture_is_marked_in_its_place():
    assert read(photograph()).markdown == "\n\n".join([PARAGRAPHS[0], "<!-- figure -->", CAPTION, PARAGRAPHS[1]])


@pytest.mark.parametrize("box", [(0, 0, 612, 792), (72, 20, 200, 80), (150, 250, 180, 280), (60, 420, 560, 560)])
def test_backgrounds_logos_and_icons_are_no_figures(box):
    assert read(photograph(box, caption="")).markdown == "\n\n".join(PARAGRAPHS[:2])


def test_large_words_on_a_picture_stay_text():
    assert "Harbour days" in Rendered(read(photograph(caption="").text("Harbour days", 200, 300, 16)).markdown).text


def test_a_table_that_is_called_a_figure_stays_a_table():
    page = new_page().text(CAPTION, 72, 300, 10)
    page.table([["Month", "In", "Out"], ["Jan", "12", "14"], ["Feb", "7", "9"]], y=220)
    assert [block.kind for block in read(page).blocks] == ["table", "caption"]


def test_each_figure_is_saved_in_colour_and_linked(tmp_path):
    markdown = pdfq.process_pdf(photograph().pdf.bytes(), ocr="off", images=tmp_path / "my (new) images").markdown
    (path,) = (tmp_path / "my (new) images").iterdir()
    assert f"\n\n![figure]({tmp_path}/my%20%28new%29%20images/{path.name})\n\n{CAPTION}" in markdown
    pixels = np.asarray(Image.open(path))
    assert (pixels.shape, pixels[100, 100].tolist()) == ((328, 608, 3), [200, 30, 30])


def test_the_command_line_links_from_the_output_file(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "out").mkdir()
    chart(new_page(), "bars").pdf.save("a.pdf")
    assert main(["convert", "a.pdf", "--ocr", "off", "-o", "out/a.md", "--images", "out/pictures"]) == 0
    (path,) = (tmp_path / "out/pictures").iterdir()
    assert f"![figure](pictures/{path.name})\n<!-- figure: " in (tmp_path / "out/a.md").read_text()


def test_a_folder_that_cannot_be_made(tmp_path):
    (tmp_path / "taken").touch()
    with pytest.raises(pdfq.OutputError, match="taken: cannot be made a folder"):
        pdfq.process_pdf(photograph().pdf.bytes(), ocr="off", images=tmp_path / "taken")


def test_a_page_shows_its_blocks():
    page = read(photograph()).pages[0]
    view = page.show(72, blocks=True)
    assert {kind: len(boxes) for kind, boxes in view.marks.items()} == {"paragraph": 2, "figure": 1, "caption": 1}
    assert view.image.getpixel((300, 300)) != page.show(72).image.getpixel((300, 300))
    assert "figure: 1" in view._repr_html_()


def test_a_gap_within_a_figure_is_still_marked():
    content = columns(
        [(CAPTION, 200, 400)], [(150 + x, 220, 200 + x, 380, ShapeKind.OUTLINE, False) for x in (0, 50, 99)]
    )
    markdown = lay_out(content, [Gap(Box(200, 300, 240, 308), "private_use")]).markdown
    assert sorted(Rendered(markdown).comments) == ["figure", "unread: private_use"]


@settings(max_examples=200)
@given(st.lists(st.tuples(*[st.integers(0, 300)] * 2, *[st.integers(24, 60)] * 2), max_size=15))
def test_clusters_are_the_boxes_that_touch(places):
    boxes = [Box(x, y, x + width, y + height) for x, y, width, height in places]
    content, frame = columns([], [(*box, ShapeKind.OUTLINE, False) for box in boxes]), Frame(0, False)
    found = run_steps([PageSurvey(content, "", [frame], frame, 10)])[0].cluster_marks()
    while pair := next(((a, b) for a, b in combinations(boxes, 2) if a.gap(b) < 5), None):
        for box in pair:
            boxes.remove(box)
        boxes.append(Box.union(*pair))
    assert sorted(box for box, _ in found) == sorted(boxes)
    assert sum(marks for _, marks in found) == len(places)
