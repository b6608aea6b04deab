"""Finds a file's objects: by its cross-reference sections or, where those are broken, by searching it."""

import re
from collections.abc import Callable
from dataclasses import dataclass, field
from mmap import mmap
from typing import Any

from pdfminer.pdftypes import PDFStream

from pdfq._fast.extract.objects import ObjectParser
from pdfq._fast.extract.xref import Locations
from pdfq.errors import ContentError
from pdfq.extract.streams import decode
from pdfq.extract.values import Dictionary, as_int, as_list
from pdfq.limits import Limits

START_XREF = re.compile(rb"startxref\s*(\d{1,18})")
LANDMARK = re.compile(rb"obj(?<!endobj)|trailer|stream(?<!endstream)[\r\n]")
OBJECT_NUMBERS = re.compile(rb"(\d{1,9})[\s\0]+(\d{1,5})[\s\0]*\Z")
TAIL = 4096


def read_sections(
    data: bytes | mmap, parser: ObjectParser, origin: int, read_object: Callable[[int], Any], limits: Limits
) -> tuple[Locations, Dictionary] | None:
    """The locations and the merged trailer, or None if any section is broken. Offsets count from `origin`."""
    at = data.rfind(b"startxref", max(len(data) - TAIL, 0))
    start = START_XREF.match(data, at) if at >= 0 else None
    if not start or b"endobj" in data[at:]:  # objects after it belong to an update that lost its own table
        return None
    locations, trailer = Locations(), dict[str, Any]()
    pending, seen = [int(start[1])], set()
    while pending:
        offset = pending.pop()
        if offset in seen:
            continue
        seen.add(offset)
        try:
            section = _read_section(parser, min(origin + offset, len(data)), locations, read_object, limits)
        except ContentError:
            return None
        if section is None:
            return None
        trailer = section | trailer
        pending += [link for key in ("Prev", "XRefStm") if type(link := section.get(key)) is int and link > 0]
    return locations, trailer


def _read_section(
    parser: ObjectParser, position: int, locations: Locations, read_object: Callable[[int], Any], limits: Limits
) -> Dictionary | None:
    after_table = locations.add_table(parser, position)
    if after_table >= 0:
        trailer = parser.object_at(after_table)
        return trailer if type(trailer) is dict else None
    stream = read_object(position)
    if not isinstance(stream, PDFStream):
        return None
    index = as_list(stream.get("Index")) or [0, as_int(stream.get("Size"))]
    widths = tuple(as_list(stream.get("W")))
    return stream.attrs if locations.add_stream(decode(stream, limits), widths, index) else None


@dataclass
class Survey:
    """What a search of the whole file finds."""

    offsets: dict[int, int] = field(default_factory=dict)
    """Each object's last definition, in the file's order."""
    trailers: list[int] = field(default_factory=list)


def survey(data: bytes | mmap) -> Survey:
    found, position = Survey(), 0
    streams_end = data.rfind(b"endstream", 0)
    while landmark := LANDMARK.search(data, position):
        position = landmark.end()
        if landmark[0] == b"trailer":
            found.trailers.append(position)
        elif landmark[0] != b"obj":
            # An attached PDF has objects of its own.
            if position < streams_end and data[position : position + 5] == b"%PDF-":
                position = _end_of_attachment(data, position)
        elif header := OBJECT_NUMBERS.search(data, max(landmark.start() - 32, 0), landmark.start()):
            found.offsets.pop(int(header[1]), None)
            found.offsets[int(header[1])] = header.start()
    return found


def _end_of_attachment(data: bytes | mmap, start: int) -> int:
    end = re.compile(rb"%%EOF\s*endstream|\Z").search(data, start)
    return end.end() if end else start
