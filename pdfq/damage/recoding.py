"""Rewriting the strings that a PDF shows, after some simple fonts have been given new codes."""

from typing import Any

from pdfq.errors import require

pikepdf = require("pikepdf", "write")

SHOWING = ("Tj", "TJ", "'", '"')


def recode(pdf: Any, translations: dict[tuple[int, int], bytes]) -> None:
    """`translations` has a table for `bytes.translate`, by each font's object number and generation."""
    recoder = _Recoder(translations)
    for page in pdf.pages:
        if "/Contents" in page.obj:
            page.obj.Contents = pdf.make_stream(recoder.rewritten(page, page.obj.get("/Resources", {}), None))
    # What no page draws directly: annotations' appearances, patterns and masks.
    for entry in pdf.objects:
        if isinstance(entry, pikepdf.Stream) and "/BBox" in entry:
            recoder.rewrite_form(entry, {}, None)


class _Recoder:
    def __init__(self, translations: dict[tuple[int, int], bytes]) -> None:
        self._translations = translations
        self._rewritten_forms: set[tuple[int, int]] = set()

    def rewrite_form(self, form: Any, resources: Any, table: bytes | None) -> None:
        """A form starts with the font, and by default the resources, of whatever first draws it."""
        if form.objgen not in self._rewritten_forms:
            self._rewritten_forms.add(form.objgen)
            form.write(self.rewritten(form, form.get("/Resources", resources), table))

    def rewritten(self, owner: Any, resources: Any, table: bytes | None) -> bytes:
        saved, instructions = [], []
        for instruction in pikepdf.parse_content_stream(owner):
            operator, operands = str(instruction.operator), instruction.operands
            if operator == "q":
                saved.append(table)
            elif operator == "Q" and saved:
                table = saved.pop()
            elif operator == "Tf":
                table = self._table(_resource(resources, "/Font", operands))
            elif operator == "gs" and "/Font" in (state := _resource(resources, "/ExtGState", operands)):
                table = self._table(state.Font[0])
            elif operator == "Do" and "/BBox" in (form := _resource(resources, "/XObject", operands)):
                self.rewrite_form(form, resources, table)
            elif operator in SHOWING and table:
                instruction = ([_translated(operand, table) for operand in operands], instruction.operator)
            instructions.append(instruction)
        return pikepdf.unparse_content_stream(instructions)

    def _table(self, font: Any) -> bytes | None:
        return self._translations.get(font.objgen)


def _resource(resources: Any, category: str, operands: Any) -> Any:
    """An empty dictionary stands for one that is missing."""
    named = len(operands) and isinstance(operands[0], pikepdf.Name)
    found = resources.get(category, {}).get(operands[0]) if named else None
    return found if isinstance(found, pikepdf.Dictionary | pikepdf.Stream) else pikepdf.Dictionary()


def _translated(operand: Any, table: bytes) -> Any:
    if isinstance(operand, pikepdf.Array):
        return pikepdf.Array([_translated(element, table) for element in operand])
    return pikepdf.String(bytes(operand).translate(table)) if isinstance(operand, pikepdf.String) else operand
