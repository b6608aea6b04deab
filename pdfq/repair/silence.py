"""Keeps a page's false text from being extracted, with no change to how the page looks."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from typing import Any

import pikepdf
from pikepdf import Dictionary, Name, Operator

FalseFonts = Sequence[tuple[Any, bool]]
"""Font dictionaries, each with whether it is its invisible text that is false, or its visible."""

SHOWING = ("Tj", "TJ", "'", '"')
WITH_OPERANDS = ("Do", "Tf", "Tr", "gs")
"""Those whose operands matter here. Fetching them is slow."""
INVISIBLE_MODES = (3, 7)
SAYS_NOTHING: Any = ([Name.Span, Dictionary(ActualText="")], Operator("BDC")), ([], Operator("EMC"))


@dataclass(frozen=True)
class _TextState:
    font: Any = None
    mode: int = 0


def own_resources(holder: Any, resources: Any) -> Any:
    """Give a page or form a copy of `resources`, whose fonts and forms can change without touching other pages."""
    holder.Resources = copy = Dictionary(_dictionary(resources))
    copy.Font, copy.XObject = (Dictionary(_dictionary(copy.get(kind))) for kind in ("/Font", "/XObject"))
    return copy


def silence(pdf: pikepdf.Pdf, page: pikepdf.Page, fonts: FalseFonts) -> None:
    """An old invisible layer is deleted. Visible text has to stay, and is marked as standing for nothing."""
    if fonts and (content := _Silencer(pdf, fonts).rewritten(page, page.obj.Resources, _TextState())) is not None:
        page.obj.Contents = pdf.make_stream(content)


class _Silencer:
    def __init__(self, pdf: pikepdf.Pdf, fonts: FalseFonts) -> None:
        self._pdf, self._fonts = pdf, fonts
        self._forms: dict[tuple[int, int], Any] = {}
        """Each form that has been met, and what to draw in its place."""

    def rewritten(self, stream: Any, resources: Any, state: _TextState) -> bytes | None:
        """None if nothing in it is false."""
        instructions: list[Any] = list(pikepdf.parse_content_stream(stream))
        saved: list[_TextState] = []
        shown: dict[int, _TextState] = {}
        has_new_forms = False
        for index, instruction in enumerate(instructions):
            name = str(instruction.operator)
            operands = instruction.operands if name in WITH_OPERANDS else ()
            if name == "q":
                saved.append(state)
            elif name == "Q" and saved:
                state = saved.pop()
            elif name in SHOWING:
                shown[index] = state
            elif name == "Do" and operands:
                has_new_forms |= self._replace_form(resources, str(operands[0]), state)
            elif operands:
                state = _after(name, operands[0], state, resources)
        false = {index for index, state in shown.items() if self._is_false(state)}
        if not false and not has_new_forms:
            return None
        return pikepdf.unparse_content_stream(list(_without(instructions, false, shown)))

    def _is_false(self, state: _TextState) -> bool:
        is_invisible = state.mode in INVISIBLE_MODES
        return any(kind == is_invisible and _is_same_font(font, state.font) for font, kind in self._fonts)

    def _replace_form(self, resources: Any, name: str, state: _TextState) -> bool:
        """Other pages may draw the same form, so this page gets a copy."""
        form = resources.XObject.get(name)
        if not isinstance(form, pikepdf.Stream) or form.get("/Subtype") != Name.Form:
            return False
        if form.objgen not in self._forms:
            self._forms[form.objgen] = None  # for a form that draws itself
            entries = Dictionary({k: v for k, v in form.items() if k not in ("/Length", "/Filter", "/DecodeParms")})
            content = self.rewritten(form, own_resources(entries, form.get("/Resources", resources)), state)
            if content is not None:
                copy = self._forms[form.objgen] = self._pdf.make_stream(content, entries)
                self._forms[copy.objgen] = copy
        if self._forms[form.objgen] is None:
            return False
        resources.XObject[name] = self._forms[form.objgen]
        return True


def _after(operator: str, operand: Any, state: _TextState, resources: Any) -> _TextState:
    if operator == "Tf":
        return replace(state, font=resources.Font.get(str(operand)))
    if operator == "Tr" and isinstance(operand, int):
        return replace(state, mode=operand)
    if operator == "gs":
        font = _dictionary(_dictionary(resources.get("/ExtGState")).get(str(operand))).get("/Font")
        return replace(state, font=font[0]) if isinstance(font, pikepdf.Array) and len(font) else state
    return state


def _without(instructions: list[Any], false: set[int], shown: dict[int, _TextState]) -> Iterator[Any]:
    """A string moves the text that follows it in its text object, so it is deleted only if that is deleted too."""
    deleted, is_followed = set(), False
    for index in reversed(range(len(instructions))):
        operator = str(instructions[index].operator)
        if index in false and shown[index].mode == 3 and not is_followed and operator != '"':
            deleted.add(index)
        else:
            is_followed = index in shown or (is_followed and operator != "BT")
    for index, instruction in enumerate(instructions):
        if index not in false:
            yield instruction
        elif index not in deleted:
            yield from (SAYS_NOTHING[0], instruction, SAYS_NOTHING[1])


def _is_same_font(first: Any, second: Any) -> bool:
    return isinstance(second, Dictionary) and first.objgen == second.objgen and (first.is_indirect or first == second)


def _dictionary(value: Any) -> dict[str, Any]:
    return dict(value.items()) if isinstance(value, Dictionary) else {}
