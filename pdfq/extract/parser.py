"""pdfminer's parser, with its tokens and objects read in Cython."""

import re
from collections.abc import Iterator
from io import BytesIO
from itertools import takewhile
from mmap import mmap
from typing import Any

from pdfminer.pdfparser import PDFParser
from pdfminer.pdftypes import PDFStream

from pdfq._fast.extract.objects import ObjectParser
from pdfq.extract.values import Dictionary, resolve

STREAM_END = re.compile(rb"[\s\0]{0,64}endstream")
ANY_STREAM_END = re.compile(rb"endstream|endobj")
TAIL = 4096


class FileParser(ObjectParser, PDFParser):
    """`seek`, `nexttoken` and `nextobject` are compiled. A stream's data is a view of the file, not a copy."""

    def __init__(self, data: bytes | mmap) -> None:
        # pdfminer reads this only to find `startxref`, and would search all of a file that has none.
        PDFParser.__init__(self, BytesIO(data[-TAIL:]))
        self.data, self._view = data, memoryview(data)

    def revreadlines(self) -> Iterator[bytes]:
        """Word by word, as the offset may share a line with `startxref`, and only back to the last object.

        A `startxref` before that is out of date: the objects after it belong to an update that lost its own.
        """
        words = (word for line in super().revreadlines() for word in reversed(line.split()))
        return takewhile(lambda word: b"endobj" not in word, words)

    def stream_at(self, position: int) -> PDFStream | None:
        """For a stream whose number is not known. Raises a `PDFSyntaxError` if no object starts there."""
        self.seek(position)
        number, generation, _ = (self.nexttoken()[1] for _ in range(3))
        _, stream = self.nextobject()
        if not isinstance(stream, PDFStream):
            return None
        stream.set_objid(number, generation)
        return stream

    def stream(self, attributes: Dictionary, start: int) -> PDFStream:
        """Called by `nextobject`. Where /Length is wrong, the data runs to `endstream`."""
        length: Any = resolve(attributes.get("Length")) if self.doc.xrefs else attributes.get("Length")
        end = start + length if type(length) is int and 0 <= length <= len(self.data) else None
        if end is None or not STREAM_END.match(self.data, end):
            if keyword := ANY_STREAM_END.search(self.data, start):
                before = self.data[max(keyword.start() - 2, start) : keyword.start()]
                end = keyword.start() - (2 if before == b"\r\n" else before.endswith((b"\r", b"\n")))
            elif end is None or end > len(self.data):
                end, attributes["cut short"] = len(self.data), True
        return PDFStream(attributes, self._view[start:end], self.doc.decipher)  # type: ignore[arg-type]
