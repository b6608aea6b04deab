"""A tagged PDF's own structure, where it is sound and where it is not."""

import pytest
from layout_tools import read

from tests import pdfs
from tests.pdfs import PARAGRAPHS


class Tagged:
    """Builds a one-page PDF with a structure tree."""

    def __init__(self, role_map=""):
        pdf = pdfs.Pdf()
        self.page, self.root, self.role_map = pdf.page(entries="/StructParents 0"), pdf.add(), role_map
        self.owners, self.elements = [], {self.root: ("", "", [])}
        pdf.catalog = f"/MarkInfo << /Marked true >> /StructTreeRoot {self.root}"

    def element(self, role, parent=None, entries=""):
        reference, parent = self.page.pdf.add(), parent or self.root
        self.elements[parent][2].append(reference)
        self.elements[reference] = (role, f"/P {parent} {entries}", [])
        return reference

    def text(self, element, text, x, y, **options):
        self.page.raw(f"/Span << /MCID {len(self.owners)} >> BDC")
        self.page.paragraphs(text, x, y, **options)
        self.page.raw("EMC")
        self.elements[element][2].append(str(len(self.owners)))
        self.owners.append(element)

    def read(self):
        for reference, (role, entries, kids) in self.elements.items():
            tree = f"/RoleMap << {self.role_map} >> /ParentTree << /Nums [0 [{' '.join(self.owners)}]] >>"
            own = f"/S /{role} /Pg {self.page.reference} {entries}" if role else f"/Type /StructTreeRoot {tree}"
            self.page.pdf.put(reference, f"<< {own} /K [{' '.join(kids)}] >>")
        return read(self.page).pages[0]


def test_headings_and_lists_that_only_the_tags_show():
    tagged = Tagged(role_map="/Rubric /H2")
    tagged.text(tagged.element("Rubric"), "winter work", 72, 200)
    tagged.text(tagged.element("P"), "The crews return in March.", 72, 214)
    items = tagged.element("L")
    for y, text in ((228, "Ropes"), (242, "Chains")):
        tagged.text(tagged.element("LBody", tagged.element("LI", items)), text, 72, y)
    assert tagged.read().markdown == "## winter work\n\nThe crews return in March.\n\n- Ropes\n- Chains"


def test_the_authors_order_is_followed():
    tagged = Tagged()
    tagged.text(tagged.element("P"), PARAGRAPHS[0], 320, 200, width=220)
    tagged.text(tagged.element("P"), PARAGRAPHS[1], 72, 200, width=220)
    assert tagged.read().markdown == f"{PARAGRAPHS[0]}\n\n{PARAGRAPHS[1]}"


def test_an_order_that_reads_upwards_is_not():
    tagged = Tagged()
    for index in (2, 0, 1):
        tagged.text(tagged.element("P"), PARAGRAPHS[index], 72, 100 + 150 * index)
    assert tagged.read().markdown.split("\n\n") == list(PARAGRAPHS[:3])


def test_a_table_that_only_the_tags_show():
    tagged = Tagged()
    table = tagged.element("Table")
    tagged.text(tagged.element("TH", tagged.element("TR", table), "/A << /O /Table /ColSpan 2 >>"), "Crew", 72, 200)
    for y, cells in ((250, ["Ann", "pilot"]), (300, ["Bo", "diver"])):
        row = tagged.element("TR", table)
        for x, text in zip((72, 200), cells, strict=True):
            tagged.text(tagged.element("TD", row), text, x, y)
    (found,) = tagged.read().tables
    assert found.rows == [["Crew", ""], ["Ann", "pilot"], ["Bo", "diver"]]
    assert found.cells[0].column_span == 2


def test_tags_that_leave_out_empty_cells_do_not_move_figures_to_other_columns():
    tagged = Tagged()
    table = tagged.element("Table")
    rows = [["Cargo", "In", "Out"], ["Timber", "86", "14"], ["Rope", "", "9"], ["Salt", "41", "7"], ["Tar", "5", "12"]]
    tagged.text(tagged.element("TD", tagged.element("TR", table)), "The week's trade at the north quay", 72, 140)
    for index, cells in enumerate(rows):
        row = tagged.element("TR", table)
        for x, text in zip((72, 200, 300), cells, strict=True):
            if text:
                tagged.text(tagged.element("TD", row), text, x, 200 + 15 * index)
    (found,) = tagged.read().tables
    assert found.rows == rows


def test_a_tag_for_each_line_does_not_break_a_paragraph():
    tagged = Tagged()
    for index, line in enumerate(pdfs.wrap(PARAGRAPHS[0], 400)):
        tagged.text(tagged.element("P"), line, 72, 200 + 14 * index)
    assert tagged.read().markdown == PARAGRAPHS[0]


@pytest.mark.parametrize("role", ["H1", "P", "Loop"])
def test_one_tag_for_everything_changes_nothing(role):
    tagged = Tagged(role_map="/Loop /Loop")
    tagged.text(tagged.element(role), PARAGRAPHS, 72, 100)
    assert tagged.read().markdown.split("\n\n") == list(PARAGRAPHS)


def test_an_element_that_is_its_own_parent():
    tagged = Tagged()
    element = tagged.element("P")
    tagged.elements[element] = ("P", f"/P {element}", [])
    tagged.text(element, PARAGRAPHS[0], 72, 100)
    page = tagged.read()
    assert (page.error, page.markdown) == (None, PARAGRAPHS[0])
