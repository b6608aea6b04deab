"""Where pdfminer looks objects up: in the cross-reference sections or, where those are wrong, by a search."""

import re
from collections.abc import Iterator
from contextlib import suppress
from functools import cached_property
from itertools import pairwise

from pdfminer.pdfdocument import PDFBaseXRef, PDFNoValidXRef
from pdfminer.pdfparser import PDFSyntaxError
from pdfminer.pdftypes import PDFStream

from pdfq._fast.extract.objects import ObjectParser
from pdfq._fast.extract.xref import Locations
from pdfq.errors import ContentError
from pdfq.extract.parser import FileParser
from pdfq.extract.streams import decode, decode_leniently
from pdfq.extract.values import Dictionary, as_int, as_list
from pdfq.limits import Limits

Location = tuple[int | None, int, int]

LANDMARK = re.compile(rb"obj(?<!endobj)|trailer|stream(?<!endstream)[\r\n]")
OBJECT_NUMBERS = re.compile(rb"(\d{1,9})[\s\0]+(\d{1,5})[\s\0]*\Z")
ATTACHMENT_END = re.compile(rb"%%EOF\s*endstream|\Z")
HEADER_REACH = 2**16


class Sections(Locations, PDFBaseXRef):
    """All of a file's sections as one. Rows are decoded in Cython, and only when they are asked for."""

    def __init__(self, parser: FileParser, start: int, limits: Limits) -> None:
        self.origin = max(parser.data.find(b"%PDF-", 0, HEADER_REACH), 0)
        self.trailer: Dictionary = {}
        pending, seen = [start], set()
        while pending:
            if (offset := pending.pop()) not in seen:
                seen.add(offset)
                section = self._read(parser, min(self.origin + offset, len(parser.data)), limits)
                self.trailer = section | self.trailer
                pending += [link for key in ("Prev", "XRefStm") if type(link := section.get(key)) is int and link > 0]

    def get_trailer(self) -> Dictionary:
        return self.trailer

    def _read(self, parser: FileParser, position: int, limits: Limits) -> Dictionary:
        with suppress(ContentError, PDFSyntaxError):
            if (after_table := self.add_table(parser, position)) >= 0:
                if type(trailer := parser.object_at(after_table)) is dict:
                    return trailer
            elif stream := parser.stream_at(position):
                index = as_list(stream.get("Index")) or [0, as_int(stream.get("Size"))]
                if self.add_stream(decode(stream, limits), tuple(as_list(stream.get("W"))), index):
                    return stream.attrs
        raise PDFNoValidXRef(f"the section at {position} is broken")


class ObjectStream:
    """Members are found by their number, since their index is often wrong, and parsed when they are asked for."""

    def __init__(self, stream: PDFStream, document: object, limits: Limits) -> None:
        self.parser = ObjectParser(decode_leniently(stream, limits), document)
        header = self.parser.integers(2 * min(as_int(stream.get("N")), 2**31))
        first = min(as_int(stream.get("First")), 2**31)
        self.offsets = {number: first + at for number, at in zip(header[::2], header[1::2], strict=False)}


class Search(PDFBaseXRef):
    """Each object's last definition, from a search of the whole file that runs when it is first needed.

    It replaces `PDFXRefFallback`, which stops at the first trailer and cannot look into encrypted object streams.
    With `sections`, it answers only for the objects that they list, and so have put in the wrong place.
    """

    def __init__(self, parser: FileParser, sections: Sections | None, limits: Limits) -> None:
        self._parser, self._sections, self._limits = parser, sections, limits
        self.trailer: Dictionary = {}
        self._trailers: list[int] = []
        self._containers: set[int] = set()

    @property
    def has_run(self) -> bool:
        return "_places" in self.__dict__

    def get_objids(self) -> list[int]:
        return sorted(self._places.keys() | self._members.keys())

    def get_pos(self, objid: int) -> Location:
        if self._sections is not None and objid not in self._containers:
            self._sections.get_pos(objid)
        container = self._members.get(objid)
        if container is not None and self._places[container][1] > self._places.get(objid, (None, -1))[1]:
            return container, 0, 0
        return self._places[objid]

    def get_trailer(self) -> Dictionary:
        return self.trailer

    def find_trailer(self) -> Dictionary:
        trailer: Dictionary = {}
        for _, stream in self._streams("XRef"):
            trailer |= stream.attrs
        for position in self._trailers[-1000:]:
            with suppress(ContentError):
                if type(entries := self._parser.object_at(position)) is dict:
                    trailer |= entries
        return trailer

    def forget_members(self) -> None:
        self.__dict__.pop("_members", None)

    @cached_property
    def _places(self) -> dict[int, Location]:
        """In the file's order."""
        data, places, position = self._parser.data, dict[int, Location](), 0
        streams_end = data.rfind(b"endstream", 0)
        while landmark := LANDMARK.search(data, position):
            position = landmark.end()
            if landmark[0] == b"trailer":
                self._trailers.append(position)
            elif landmark[0] != b"obj":
                # An attached PDF has objects of its own.
                is_attachment = position < streams_end and data[position : position + 5] == b"%PDF-"
                if is_attachment and (end := ATTACHMENT_END.search(data, position)):
                    position = end.end()
            elif header := OBJECT_NUMBERS.search(data, max(landmark.start() - 32, 0), landmark.start()):
                places.pop(int(header[1]), None)
                places[int(header[1])] = None, header.start(), int(header[2])
        return places

    @cached_property
    def _members(self) -> dict[int, int]:
        """The last object stream that holds each object."""
        members = self.__dict__["_members"] = dict[int, int]()  # decoding may ask for it again
        for number, stream in self._streams("ObjStm"):
            self._containers.add(number)
            with suppress(ContentError):
                members.update(dict.fromkeys(ObjectStream(stream, None, self._limits).offsets, number))
        return members

    def _streams(self, kind: str) -> Iterator[tuple[int, PDFStream]]:
        data, marker = self._parser.data, re.compile(rb"/Type\s*/" + kind.encode())
        offsets = [*((number, offset) for number, (_, offset, _) in self._places.items()), (0, len(data))]
        for (number, start), (_, end) in pairwise(offsets):
            if marker.search(data, start, min(end, start + HEADER_REACH)):
                with suppress(ContentError, PDFSyntaxError):
                    if stream := self._parser.stream_at(start):
                        yield number, stream
