"""pdfminer's document, which finds and resolves the objects, with recovery from the faults that viewers forgive."""

from collections.abc import Iterator
from contextlib import contextmanager, suppress
from math import inf
from mmap import mmap
from typing import Any

from pdfminer.pdfdocument import PDFBaseXRef, PDFDocument, PDFEncryptionError, PDFNoPageLabels, PDFNoValidXRef
from pdfminer.pdfexceptions import PDFObjectNotFound
from pdfminer.pdfparser import PDFParser, PDFSyntaxError
from pdfminer.pdftypes import PDFObjRef, PDFStream

from pdfq.errors import ContentError
from pdfq.extract.parser import FileParser
from pdfq.extract.security import HANDLERS
from pdfq.extract.values import as_dict, as_name
from pdfq.extract.xrefs import ObjectStream, Search, Sections
from pdfq.limits import Limits

CACHED_OBJECTS = 20_000


class RecoveringDocument(PDFDocument):
    security_handler_registry = HANDLERS

    def __init__(self, data: bytes | mmap, password: str, limits: Limits, rebuild: bool = False) -> None:
        """With `rebuild`, the file's cross-reference sections are ignored."""
        self.limits, self.rebuilt = limits, rebuild
        self._object_streams: dict[int | None, ObjectStream] = {}
        self._resolving: set[int] = set()
        self._lookups_left = inf
        super().__init__(FileParser(data), password, fallback=False)
        if self.rebuilt and "Pages" not in self.catalog:
            self.catalog = next(map(as_dict, reversed(list(self.objects_of_type("Catalog")))), {})

    @property
    def damaged(self) -> bool:
        """Whether an absent object may have been lost, and not just left out."""
        return self._search.has_run

    def find_xref(self, parser: PDFParser) -> int:
        with suppress(PDFNoValidXRef):
            return super().find_xref(parser)
        self.rebuilt = True
        return 0

    def read_xref_from(self, parser: PDFParser, start: int, xrefs: list[PDFBaseXRef]) -> None:
        """Behind the sections stands a search, which `getobj` comes to when an object is not where they say."""
        assert isinstance(parser, FileParser)
        sections = None
        with suppress(PDFNoValidXRef):
            sections = None if self.rebuilt else Sections(parser, start, self.limits)
        self._search, self.rebuilt = Search(parser, sections, self.limits), sections is None
        xrefs += [sections, self._search] if sections else [self._search]
        first = sections or self._search
        trailer = sections.trailer if sections else self._search.find_trailer()
        # pdfminer would refuse a file for a broken /Info, or for having no /Root, though its pages may yet be found.
        self.info_reference = trailer.pop("Info", None)
        first.trailer = {"Root": {}} | trailer
        self._forget()

    def getobj(self, objid: int) -> Any:
        """The object, which is never a reference. One that is absent or needs itself is None, PDF's null."""
        self._lookups_left -= 1
        if self._lookups_left < 0:
            raise ContentError("too many objects are looked up")
        if (cached := self._cached_objs.get(objid)) and type(cached[0]) is not PDFObjRef:
            return cached[0]
        resolving = self._resolving
        if objid in resolving or not self.xrefs:
            return None
        if len(resolving) >= self.limits.reference_chain:
            raise self.limits.exceeded("reference_chain")
        resolving.add(objid)
        try:
            value = super().getobj(objid)
            return self.getobj(value.objid) if type(value) is PDFObjRef else value
        except PDFObjectNotFound:
            return None
        finally:
            resolving.remove(objid)

    def get_page_labels(self) -> Iterator[str]:
        """A bad label would stop pdfminer's walk through the pages, so `PageLabels` reads them apart."""
        raise PDFNoPageLabels

    @contextmanager
    def at_most(self, lookups: int) -> Iterator[None]:
        """Bounds one of pdfminer's walks, which has no bound of its own."""
        self._lookups_left = lookups
        try:
            yield
        finally:
            self._lookups_left = inf

    def objects_of_type(self, kind: str) -> Iterator[PDFObjRef]:
        """Search the whole file, in order of object number."""
        for number in self._search.get_objids():
            with suppress(ContentError):
                if as_name(as_dict(self.getobj(number)).get("Type")) == kind:
                    yield PDFObjRef(self, number)

    def trim(self) -> None:
        """Forget parsed objects once there are many. Call it between pages."""
        if len(self._cached_objs) > CACHED_OBJECTS:
            self._forget()

    def close(self) -> None:
        """Break the cycles through references, so that the file's memory is freed at once."""
        self.__dict__.clear()

    def _initialize_password(self, password: str = "") -> None:
        """What was read before there was a key is forgotten."""
        try:
            super()._initialize_password(password)
        except (KeyError, TypeError, IndexError) as error:
            raise PDFEncryptionError from error
        self._forget()
        self._search.forget_members()

    def _getobj_objstm(self, stream: PDFStream, index: int, objid: int) -> Any:
        members = self._object_streams.get(stream.objid)
        if members is None:
            members = self._object_streams[stream.objid] = ObjectStream(stream, self, self.limits)
        if objid not in members.offsets:
            raise PDFSyntaxError(f"object {objid} is not in its object stream")
        return members.parser.object_at(members.offsets[objid])

    def _forget(self) -> None:
        self._cached_objs.clear()
        self._object_streams.clear()
