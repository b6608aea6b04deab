"""Writes /ActualText around words, for what no map from codes to text can say."""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from itertools import chain, groupby
from typing import Any, NamedTuple

import pikepdf

from pdfq.extract.fonts import PdfFont
from pdfq.repair.spelt_words import SpeltWord
from pdfq.repair.write import font_dictionaries

MOVING = {"Td", "TD", "Tm", "T*", "Tf", "Tc", "Tw", "Tz", "Ts", "TL"}
"""The operators that may come inside a word's marked content. Any other might open or close something."""
SHOWING = ("Tj", "TJ", "'", '"')
WITH_OPERANDS = {*SHOWING, "BDC", "Tf", "Do"}
"""Those whose operands matter here. Fetching them is slow."""
DEEPEST_FORM = 16


class Operation(NamedTuple):
    operator: str
    instruction: Any
    items: list[Any] | None = None
    """For one that shows text in a repaired font: a number for each step, and bytes for each glyph."""


class GlyphInStream(NamedTuple):
    stream: tuple[int, int]
    operation: int
    item: int
    key: tuple[int, bytes]
    old_spans: tuple[list[int], ...]
    """For each /ActualText that is already round it, the operations that open and close that."""


def add_actual_text(pdf: pikepdf.Pdf, fonts: Sequence[PdfFont], words: Mapping[int, list[SpeltWord]]) -> None:
    """`words` are those of each page, in the order drawn.

    Even a word that the map would spell is marked, since viewers break it where a sign is set back over its letter.
    """
    used = {font for page in words.values() for word in page for font, _ in word.glyphs}
    editor = _ContentEditor(pdf, [fonts[font] for font in sorted(used)])
    for number, own in words.items():
        keys = [[(font, fonts[font].code_bytes(code)) for font, code in word.glyphs] for word in own]
        editor.edit(pdf.pages[number - 1], list(zip(keys, (word.text for word in own), strict=True)))


class _ContentEditor:
    def __init__(self, pdf: pikepdf.Pdf, fonts: list[PdfFont]) -> None:
        self._pdf = pdf
        self._fonts = [(dictionary, font) for font in fonts for dictionary in font_dictionaries(pdf, font)]
        self._streams: dict[tuple[int, int], tuple[Any, list[Operation]]] = {}

    def edit(self, page: pikepdf.Page, words: list[tuple[list[tuple[int, bytes]], str]]) -> None:
        """A word's old /ActualText goes, since InDesign's gives only what its false map gets wrong."""
        self._streams = {}
        glyphs = self._walk(page.obj, page.obj.get("/Resources", {}), None, 0)
        # Extraction gives all the glyphs of an old span as one, with the code of the first.
        shown = [list(own) for _, own in groupby(list(glyphs), lambda one: (one.stream, one.old_spans[:1] or one))]
        # With a character for each kind of glyph, a word is found by searching a string.
        letters: dict[tuple[int, bytes], str] = defaultdict(lambda: chr(len(letters)))
        drawn, start = "".join(letters[own[0].key] for own in shown), 0
        marks: dict[tuple[int, int], dict[tuple[int, int], tuple[int, str]]] = defaultdict(dict)
        for index, (keys, text) in enumerate(words):
            if (found := drawn.find("".join(map(letters.__getitem__, keys)), start)) >= 0:
                start = found + len(keys)
                for glyph in chain.from_iterable(shown[found:start]):
                    marks[glyph.stream][glyph.operation, glyph.item] = index, text
                    for span in glyph.old_spans:
                        _drop_actual_text(self._streams[glyph.stream][1], span)
        for key, own in marks.items():
            owner, operations = self._streams[key]
            data = pikepdf.unparse_content_stream(list(_marked(operations, own)))
            if isinstance(owner, pikepdf.Stream):
                owner.write(data)
            else:
                owner.Contents = self._pdf.make_stream(data)

    def _font(self, dictionary: Any) -> PdfFont | None:
        for known, font in self._fonts if isinstance(dictionary, pikepdf.Dictionary) else ():
            if known.objgen == dictionary.objgen and (known.is_indirect or known == dictionary):
                return font
        return None

    def _walk(self, owner: Any, resources: Any, font: PdfFont | None, depth: int) -> Iterator[GlyphInStream]:
        operations: list[Operation] = []
        stream = owner.objgen
        self._streams[stream] = owner, operations
        saved, open_spans = [], list[list[int]]()  # a span is empty unless it has /ActualText
        for instruction in pikepdf.parse_content_stream(owner):
            operator = str(instruction.operator)
            operands = list(instruction.operands) if operator in WITH_OPERANDS else []
            if operator == "q":
                saved.append(font)
            elif operator == "Q" and saved:
                font = saved.pop()
            elif operator in ("BDC", "BMC"):
                is_spelt = any(isinstance(one, pikepdf.Dictionary) and "/ActualText" in one for one in operands)
                open_spans.append([len(operations)] * is_spelt)
            elif operator == "EMC" and open_spans:
                if span := open_spans.pop():
                    span.append(len(operations))
            elif operator == "Tf":
                font = self._font(_named(resources, "/Font", operands))
            elif operator == "Do" and not any(open_spans) and depth < DEEPEST_FORM:
                form = _named(resources, "/XObject", operands)
                if (
                    isinstance(form, pikepdf.Stream)
                    and form.get("/Subtype") == "/Form"
                    and form.objgen not in self._streams
                ):
                    yield from self._walk(form, form.get("/Resources", resources), font, depth + 1)
            elif operator in SHOWING and operands and font is not None:
                operations += _moves_before(operator, operands)
                items = _items(operands[-1], len(font.code_spaces()[0][0]))
                old_spans = tuple(filter(None, open_spans))
                for i, item in enumerate(items):
                    if isinstance(item, bytes):
                        yield GlyphInStream(stream, len(operations), i, (font.index, item), old_spans)
                operations.append(Operation("TJ", None, items))
                continue
            operations.append(Operation(operator, instruction))


def _drop_actual_text(operations: list[Operation], span: list[int]) -> None:
    """A span that says nothing else goes whole, so that it does not cut a word in two."""
    if (opening := operations[span[0]].instruction) is None:
        return
    tag, properties = opening[0][0], pikepdf.Dictionary(opening[0][-1])
    if "/ActualText" in properties:
        del properties.ActualText
    if properties.keys():
        operations[span[0]] = Operation("BDC", ([tag, properties], pikepdf.Operator("BDC")))
    else:
        for index in span:
            operations[index] = Operation("TJ", None, [])


def _named(resources: Any, kind: str, operands: list[Any]) -> Any:
    return resources.get(kind, {}).get(operands[0]) if operands and isinstance(operands[0], pikepdf.Name) else None


def _moves_before(operator: str, operands: list[Any]) -> list[Operation]:
    """What the operators ' and " do before they show their text."""
    spacing = [(name, [value]) for name, value in zip(("Tw", "Tc"), operands[:-1], strict=False)]
    moves = [*spacing, ("T*", [])] if operator in ("'", '"') else []
    return [Operation(name, (values, pikepdf.Operator(name))) for name, values in moves]


def _items(shown: Any, width: int) -> list[Any]:
    items: list[Any] = []
    for part in shown if isinstance(shown, pikepdf.Array) else [shown]:
        data = bytes(part) if isinstance(part, pikepdf.String) else None
        items += [part] if data is None else [data[i : i + width] for i in range(0, len(data), width)]
    return items


def _marked(operations: list[Operation], marks: dict[tuple[int, int], tuple[int, str]]) -> Iterator[Any]:
    """A word that has to be cut into several spans has all its text in the first, and none in the others."""
    written: set[int] = set()
    current: tuple[int, str] | None = None

    def turn_to(mark: tuple[int, str] | None) -> Iterator[Any]:
        nonlocal current
        if current is not None:
            yield [], pikepdf.Operator("EMC")
        current = mark
        if mark is not None:
            text = pikepdf.String(b"" if mark[0] in written else b"\xfe\xff" + mark[1].encode("utf-16-be"))
            written.add(mark[0])
            yield [pikepdf.Name.Span, pikepdf.Dictionary(ActualText=text)], pikepdf.Operator("BDC")

    for index, (operator, instruction, items) in enumerate(operations):
        if items is None:
            yield from turn_to(None) if operator not in MOVING else ()
            yield instruction
            continue
        run: list[Any] = []
        for i, item in enumerate(items):
            if isinstance(item, bytes) and (mark := marks.get((index, i))) != current:
                yield from _shown(run)
                yield from turn_to(mark)
                run = []
            run.append(item)
        yield from _shown(run)
    yield from turn_to(None)


def _shown(items: list[Any]) -> Iterator[Any]:
    parts: list[Any] = []
    for item in items:
        if isinstance(item, bytes) and parts and isinstance(parts[-1], bytes):
            parts[-1] += item
        else:
            parts.append(item)
    if parts:
        yield [pikepdf.Array(parts)], pikepdf.Operator("TJ")
