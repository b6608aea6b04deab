"""pdfminer's document, on the Cython object parser, opening what viewers open."""

import re
from collections.abc import Iterator
from contextlib import suppress
from functools import cached_property, partial
from io import BytesIO
from itertools import pairwise
from mmap import mmap
from typing import Any

from pdfminer.pdfdocument import PDFBaseXRef, PDFDocument
from pdfminer.pdfparser import PDFParser
from pdfminer.pdftypes import PDFObjRef, PDFStream

from pdfq._fast.extract.objects import ObjectParser
from pdfq._fast.extract.xref import Locations
from pdfq.errors import ContentError
from pdfq.extract import xrefs
from pdfq.extract.security import HANDLERS
from pdfq.extract.streams import decode_leniently
from pdfq.extract.values import Dictionary, as_dict, as_int, as_name, as_stream
from pdfq.limits import Limits

STREAM_END = re.compile(rb"[\s\0]{0,64}endstream")
ANY_STREAM_END = re.compile(rb"endstream|endobj")
HEADER_REACH = 2**16
CACHED_OBJECTS = 20_000
MISSING = object()


class Trailer(PDFBaseXRef):
    """How pdfminer gets the trailer. Objects are located by `RecoveringDocument` itself."""

    def __init__(self, entries: Dictionary) -> None:
        self.entries = entries

    def get_trailer(self) -> Dictionary:
        return self.entries


class RecoveringDocument(PDFDocument):
    security_handler_registry = HANDLERS

    def __init__(self, data: bytes | mmap, password: str, limits: Limits, rebuild: bool = False) -> None:
        """With `rebuild`, the file's cross-reference sections are ignored."""
        self.data, self.limits, self.rebuilt = data, limits, rebuild
        self.origin = max(data.find(b"%PDF-", 0, HEADER_REACH), 0)
        self._objects = ObjectParser(data, self)
        self._locations = Locations()
        self._cache: dict[int, Any] = {}
        self._containers: dict[int, tuple[ObjectParser, dict[int, int]]] = {}
        super().__init__(PDFParser(BytesIO()), password, fallback=False)

    @property
    def damaged(self) -> bool:
        """Whether an absent object may have been lost, and not just left out."""
        return "_survey" in self.__dict__

    def find_xref(self, parser: PDFParser) -> int:
        return 0

    def read_xref_from(self, parser: PDFParser, start: int, sections: list[PDFBaseXRef]) -> None:
        found = None
        if not self.rebuilt:
            self.rebuilt = True  # until the sections are read, a reference can be followed only by searching
            found = xrefs.read_sections(self.data, self._objects, self.origin, self._parse, self.limits)
        if found:
            self.rebuilt, self._locations = False, found[0]
        self.trailer = found[1] if found else self._find_trailer()
        self._forget()
        entries = {key: self.trailer[key] for key in ("Encrypt", "ID") if key in self.trailer}
        sections.append(Trailer(entries | {"Root": {}}))

    def _initialize_password(self, password: str = "") -> None:
        super()._initialize_password(password)
        self._forget()

    @cached_property
    def root(self) -> Dictionary:
        catalog = as_dict(self.trailer.get("Root"))
        if "Pages" in catalog or not self.rebuilt:
            return catalog
        return next((as_dict(reference) for reference in reversed(list(self.objects_of_type("Catalog")))), {})

    def getobj(self, objid: int) -> Any:
        """The object, which is never a reference. One that is absent or refers to itself is None, PDF's null."""
        value = self._cache.get(objid, MISSING)
        if value is not MISSING:
            return value
        self._cache[objid] = None
        try:
            value, chain = self._load(objid), [objid]
            while type(value) is PDFObjRef:
                if len(chain) >= self.limits.reference_chain:
                    raise self.limits.exceeded("reference_chain")
                chain.append(value.objid)
                value = None if value.objid in chain[:-1] else self._load(value.objid)
        except BaseException:
            self._cache.pop(objid, None)
            raise
        self._cache[objid] = value
        return value

    def objects_of_type(self, kind: str) -> Iterator[PDFObjRef]:
        """Search the whole file, in order of object number."""
        for number in sorted(self._survey.offsets.keys() | self._surveyed_members.keys()):
            with suppress(ContentError):
                if as_name(as_dict(self.getobj(number)).get("Type")) == kind:
                    yield PDFObjRef(self, number)

    def trim(self) -> None:
        """Forget parsed objects once there are many. Call it between pages."""
        if len(self._cache) > CACHED_OBJECTS:
            self._cache.clear()
            self._containers.clear()

    def close(self) -> None:
        """Break the cycles through references, so that the file's memory is freed at once."""
        self.__dict__.clear()

    def _forget(self) -> None:
        self._cache.clear()
        self._containers.clear()
        self.__dict__.pop("_surveyed_members", None)

    def _load(self, number: int) -> Any:
        if not self.rebuilt:
            location = self._locations.find(number) if 0 <= number < 2**31 else None
            if location is None:
                return None
            container, offset, _ = location
            value = self._parse(self.origin + offset, number) if container is None else self._unpack(container, number)
            if value is not MISSING:
                return value
        offset = self._survey.offsets.get(number, -1)
        container = self._surveyed_members.get(number)
        if container is not None and self._survey.offsets[container] > offset:
            value = self._unpack(container, number)
        else:
            value = self._parse(offset, number)
        return None if value is MISSING else value

    def _parse(self, position: int, expected: int | None = None) -> Any:
        found = self._objects.indirect_object_at(position)
        if found is None or expected not in (None, found[0]):
            return MISSING
        number, generation, value, stream_start = found
        if self.decipher and stream_start < 0:
            value = self._parse_enciphered(position, partial(self.decipher, number, generation))
        if stream_start < 0:
            return value
        stream = PDFStream(value, self._stream_data(value, stream_start), self.decipher)  # type: ignore[arg-type]
        stream.set_objid(number, generation)
        return stream

    def _parse_enciphered(self, position: int, decipher: Any) -> Any:
        """The key depends on the object's number and generation, which only a first parse reveals."""
        parser = ObjectParser(self.data, self)
        parser.decipher = decipher
        found = parser.indirect_object_at(position)
        return found and found[2]

    def _stream_data(self, attributes: Dictionary, start: int) -> memoryview:
        length = attributes.get("Length")
        if type(length) is PDFObjRef:
            length = self._stream_length(length.objid)
        end = start + length if type(length) is int and 0 <= length <= len(self.data) else None
        if end is None or not STREAM_END.match(self.data, end):
            if keyword := ANY_STREAM_END.search(self.data, start):
                before = self.data[max(keyword.start() - 2, start) : keyword.start()]
                end = keyword.start() - (2 if before == b"\r\n" else before.endswith((b"\r", b"\n")))
            elif end is None or end > len(self.data):
                end, attributes["cut short"] = len(self.data), True
        return memoryview(self.data)[start:end]

    def _stream_length(self, number: int) -> Any:
        """Read without following anything, since a length may claim to lie in the very stream that it measures."""
        location = self._locations.find(number) if 0 <= number < 2**31 else None
        found = self._objects.indirect_object_at(self.origin + location[1]) if location and not location[0] else None
        return found[2] if found and found[0] == number else None

    def _container(self, number: int, stream: PDFStream | None) -> tuple[ObjectParser, dict[int, int]]:
        """An object stream's parser, and the offset of each member."""
        if number not in self._containers:
            self._containers[number] = ObjectParser(b""), {}  # what it is, should it need one of its own members
            if stream is not None:
                parser = ObjectParser(decode_leniently(stream, self.limits), self)
                header = parser.integers(2 * min(as_int(stream.get("N")), 2**31))
                first = min(as_int(stream.get("First")), 2**31)
                self._containers[number] = (
                    parser,
                    {n: first + at for n, at in zip(header[::2], header[1::2], strict=False)},
                )
        return self._containers[number]

    def _unpack(self, container: int, number: int) -> Any:
        parser, offsets = self._containers.get(container) or self._container(container, self._outer_stream(container))
        return parser.object_at(offsets[number]) if number in offsets else MISSING

    def _outer_stream(self, number: int) -> PDFStream | None:
        """An object stream, which may not itself lie in one."""
        location = self._locations.find(number)
        stream = self._parse(self.origin + location[1], number) if location and location[0] is None else MISSING
        return as_stream(self._parse(self._survey.offsets.get(number, -1), number) if stream is MISSING else stream)

    @cached_property
    def _survey(self) -> xrefs.Survey:
        return xrefs.survey(self.data)

    def _surveyed_streams(self, kind: str) -> Iterator[tuple[int, PDFStream]]:
        marker = re.compile(rb"/Type\s*/" + kind.encode())
        offsets = [*self._survey.offsets.items(), (0, len(self.data))]
        for (number, start), (_, end) in pairwise(offsets):
            if marker.search(self.data, start, min(end, start + HEADER_REACH)):
                with suppress(ContentError):
                    if stream := as_stream(self._parse(start)):
                        yield number, stream

    @cached_property
    def _surveyed_members(self) -> dict[int, int]:
        """The last object stream that holds each object."""
        members = self.__dict__["_surveyed_members"] = dict[int, int]()  # decoding may ask for it again
        for number, stream in self._surveyed_streams("ObjStm"):
            with suppress(ContentError):
                members.update(dict.fromkeys(self._container(number, stream)[1], number))
        return members

    def _find_trailer(self) -> Dictionary:
        trailer: Dictionary = {}
        for _, stream in self._surveyed_streams("XRef"):
            trailer |= stream.attrs
        for position in self._survey.trailers[-1000:]:
            with suppress(ContentError):
                if type(entries := self._objects.object_at(position)) is dict:
                    trailer |= entries
        return trailer
