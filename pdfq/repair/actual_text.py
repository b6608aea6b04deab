"""Writes /ActualText around words, for what no map from codes to text can say."""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from functools import cache
from itertools import repeat
from typing import Any, NamedTuple

import pikepdf

from pdfq._fast.extract.objects import ObjectParser
from pdfq._fast.repair.operations import shown_items, split_operations
from pdfq.extract.fonts import PdfFont
from pdfq.extract.pictures import least_inline_length
from pdfq.extract.values import as_name
from pdfq.repair.spelt_words import SpeltWord
from pdfq.repair.write import font_dictionaries

MOVING = {b"Td", b"TD", b"Tm", b"T*", b"Tf", b"Tc", b"Tw", b"Tz", b"Ts", b"TL"}
"""The operators that may come inside a word's marked content. Any other might open or close something."""
SHOWING = {b"Tj", b"TJ", b"'", b'"'}
DEEPEST_FORM = 16


class Shown(NamedTuple):
    """Text in a repaired font."""

    items: list[bytes | str]
    """Bytes for each glyph, and a number for each step."""
    places: Sequence[int]
    """Of its glyphs, among those of the page. Extraction gives all the glyphs of an old span as one."""
    old_spans: tuple[list[int], ...]
    """For each /ActualText that is already round it, the operations that open and close that."""


class Operation(NamedTuple):
    operator: bytes
    source: bytes
    shown: Shown | None = None


NO_OPERATION = Operation(b"Td", b"")


def add_actual_text(pdf: pikepdf.Pdf, fonts: Sequence[PdfFont], words: Mapping[int, list[SpeltWord]]) -> None:
    """`words` are those of each page, in the order drawn.

    Even a word that the map would spell is marked, since viewers break it where a sign is set back over its letter.
    """
    used = {font for page in words.values() for word in page for font, _ in word.glyphs}
    editor = _ContentEditor(pdf, [fonts[font] for font in sorted(used)])
    letter_of = cache(lambda glyph: editor.letters[glyph[0], fonts[glyph[0]].code_bytes(glyph[1])])
    for number, own in words.items():
        editor.edit(pdf.pages[number - 1], [("".join(map(letter_of, word.glyphs)), word.text) for word in own])


class _ContentEditor:
    def __init__(self, pdf: pikepdf.Pdf, fonts: list[PdfFont]) -> None:
        self.letters: dict[tuple[int, bytes], str] = defaultdict(lambda: chr(len(self.letters)))
        """With a character for each font and code, a word is found by searching a string."""
        self._pdf = pdf
        self._fonts = [(dictionary, font) for font in fonts for dictionary in font_dictionaries(pdf, font)]
        self._streams: dict[tuple[int, int], tuple[Any, list[Operation]]] = {}
        self._drawn: list[str] = []

    def edit(self, page: pikepdf.Page, words: list[tuple[str, str]]) -> None:
        """A word's old /ActualText goes, since InDesign's gives only what its false map gets wrong."""
        self._streams, self._drawn = {}, []
        self._walk(page.obj, page.obj.get("/Resources", {}), None, 0)
        drawn, start = "".join(self._drawn), 0
        word_at: list[int | None] = [None] * len(drawn)
        for index, (letters, _) in enumerate(words):
            if (found := drawn.find(letters, start)) >= 0:
                start = found + len(letters)
                word_at[found:start] = repeat(index, len(letters))
        for owner, operations in self._streams.values():
            marked = [shown for *_, shown in operations if shown and any(word_at[i] is not None for i in shown.places)]
            if not marked:
                continue
            for span in {span[0]: span for shown in marked for span in shown.old_spans}.values():
                _drop_actual_text(operations, span)
            data = b"".join(_marked(operations, word_at, [text for _, text in words]))
            if isinstance(owner, pikepdf.Stream):
                owner.write(data)
            else:
                owner.Contents = self._pdf.make_stream(data)

    def _font(self, dictionary: Any) -> PdfFont | None:
        for known, font in self._fonts if isinstance(dictionary, pikepdf.Dictionary) else ():
            if known.objgen == dictionary.objgen and (known.is_indirect or known == dictionary):
                return font
        return None

    def _walk(self, owner: Any, resources: Any, font: PdfFont | None, depth: int) -> None:
        operations: list[Operation] = []
        self._streams[owner.objgen] = owner, operations
        saved, open_spans = [], list[list[int]]()  # a span is empty unless it has /ActualText
        span_places: dict[int, int] = {}
        font_named = cache(lambda name: self._font(_named(resources, "/Font", name)))
        for operator, operands, source in split_operations(_content_of(owner), least_inline_length):
            if operator in SHOWING and operands and font is not None:
                operations += _moves_before(operator, operands)
                shown = self._shown(font, operands[-1], tuple(filter(None, open_spans)), span_places)
                operations.append(Operation(b"TJ", operands[-1] + (b" TJ" if operator == b"TJ" else b" Tj"), shown))
                continue
            if operator == b"q":
                saved.append(font)
            elif operator == b"Q" and saved:
                font = saved.pop()
            elif operator in (b"BDC", b"BMC"):
                open_spans.append([len(operations)] * (len(operands) > 1 and "ActualText" in _entries(operands[-1])))
            elif operator == b"EMC" and open_spans:
                if span := open_spans.pop():
                    span.append(len(operations))
            elif operator == b"Tf" and operands:
                font = font_named(operands[0])
            elif operator == b"Do" and operands and not any(open_spans) and depth < DEEPEST_FORM:
                form = _named(resources, "/XObject", operands[0])
                is_form = isinstance(form, pikepdf.Stream) and form.get("/Subtype") == "/Form"
                if is_form and form.objgen not in self._streams:
                    self._walk(form, form.get("/Resources", resources), font, depth + 1)
            operations.append(Operation(operator, source))

    def _shown(
        self, font: PdfFont, operand: bytes, old_spans: tuple[list[int], ...], span_places: dict[int, int]
    ) -> Shown:
        items, first = shown_items(operand, font.spaces[0][0]), len(self._drawn)
        letters = [self.letters[font.index, item] for item in items if isinstance(item, bytes)]
        if not (old_spans and letters):
            self._drawn += letters
            return Shown(items, range(first, len(self._drawn)), ())
        if (place := span_places.setdefault(old_spans[0][0], first)) == first:
            self._drawn.append(letters[0])
        return Shown(items, [place] * len(letters), old_spans)


def _content_of(owner: Any) -> bytes:
    contents = owner if isinstance(owner, pikepdf.Stream) else owner.get("/Contents")
    parts = contents if isinstance(contents, pikepdf.Array) else [contents]
    level = pikepdf.StreamDecodeLevel.specialized
    return b"\n".join(part.read_bytes(level) for part in parts if isinstance(part, pikepdf.Stream))


def _drop_actual_text(operations: list[Operation], span: list[int]) -> None:
    """A span that says nothing else goes whole, so that it does not cut a word in two."""
    _, (*tag, properties), _ = split_operations(operations[span[0]].source, least_inline_length)[0]
    if others := [entry for key, entry in _entries(properties).items() if key != "ActualText"]:
        operations[span[0]] = Operation(b"BDC", b"%b <<%b >> BDC" % (b"".join(tag), b"".join(others)))
    else:
        for index in span:
            operations[index] = NO_OPERATION


def _name_in(operand: bytes) -> str:
    return as_name(ObjectParser(operand).object_at(0))


def _entries(dictionary: bytes) -> dict[str, bytes]:
    """Each key with its value, as they are written."""
    _, parts, _ = split_operations(dictionary.partition(b"<<")[2].removesuffix(b">>"), least_inline_length)[0]
    return {_name_in(key): key + value for key, value in zip(parts[::2], parts[1::2], strict=False)}


def _named(resources: Any, kind: str, operand: bytes) -> Any:
    if not (name := _name_in(operand)):
        return None
    # A name that is not UTF-8 has been given escapes.
    return resources.get(kind, {}).get(pikepdf.Object.parse(operand) if "\\" in name else f"/{name}")


def _moves_before(operator: bytes, operands: list[bytes]) -> list[Operation]:
    """What the operators ' and " do before they show their text."""
    if operator not in (b"'", b'"'):
        return []
    moves = [*zip((b"Tw", b"Tc"), operands[:-1], strict=False), (b"T*", b"")]
    return [Operation(name, b" %b %b " % (value, name)) for name, value in moves]


def _marked(operations: list[Operation], word_at: list[int | None], texts: list[str]) -> Iterator[bytes]:
    """A word that has to be cut into several spans has all its text in the first, and none in the others."""
    unwritten, current = dict(enumerate(texts)), None

    def turn_to(word: int | None) -> bytes:
        nonlocal current
        closing, current = b"" if current is None else b"\nEMC\n", word
        if word is None:
            return closing
        text = ("\ufeff" + unwritten.pop(word)).encode("utf-16-be").hex() if word in unwritten else ""
        return b"%b\n/Span << /ActualText <%b> >> BDC\n" % (closing, text.encode())

    for operator, source, shown in operations:
        if shown is None:
            yield source if current is None or operator in MOVING else turn_to(None) + source
            continue
        words, start = map(word_at.__getitem__, shown.places), 0
        for i, item in enumerate(shown.items):
            if isinstance(item, bytes) and (word := next(words)) != current:
                yield _showing(shown.items[start:i]) + turn_to(word)
                start = i
        yield _showing(shown.items[start:]) if start else source


def _showing(items: list[bytes | str]) -> bytes:
    parts = [f"<{item.hex()}>" if isinstance(item, bytes) else f" {item} " for item in items]
    return f" [{''.join(parts).replace('><', '')}] TJ".encode("latin-1") if items else b""
