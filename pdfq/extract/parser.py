"""pdfminer's parser, with its tokens and objects read in Cython."""

import re
from collections.abc import Iterator
from io import BytesIO
from itertools import takewhile
from mmap import mmap

from pdfminer.pdfparser import PDFParser
from pdfminer.pdftypes import PDFStream

from pdfq._fast.extract.objects import ObjectParser
from pdfq.extract.values import Dictionary

STREAM_END = re.compile(rb"endstream|endobj")
TAIL = 4096


class FileParser(ObjectParser, PDFParser):
    """`seek`, `nexttoken` and `nextobject` are compiled. A stream's data is a view of the file, not a copy."""

    def __init__(self, data: bytes | mmap) -> None:
        # pdfminer reads this only to find `startxref`, and would search all of a file that has none.
        PDFParser.__init__(self, BytesIO(data[-TAIL:]))
        self.data, self.data_view = data, memoryview(data)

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

    def stream_end(self, attributes: Dictionary, start: int, stated: int | None) -> int:
        """Called by `nextobject` where /Length is wrong. The data runs to `endstream`."""
        if keyword := STREAM_END.search(self.data, start):
            before = self.data[max(keyword.start() - 2, start) : keyword.start()]
            return keyword.start() - (2 if before == b"\r\n" else before.endswith((b"\r", b"\n")))
        if stated is None or stated > len(self.data):
            attributes["cut short"] = True
            return len(self.data)
        return stated
