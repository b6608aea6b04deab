"""Composite fonts: a CMap turns codes of one to four bytes into CIDs."""

import re
from collections.abc import Sequence
from functools import cached_property
from typing import Any, cast

from pdfminer.pdffont import PDFCIDFont
from pdfminer.pdfinterp import PDFResourceManager
from pdfminer.psparser import PSLiteral

from pdfq._fast.extract.cmaps import CMapFile
from pdfq._fast.extract.widths import CidMetrics
from pdfq.extract.fonts import UNDECODABLE, PdfFont
from pdfq.extract.predefined_cmaps import code_spaces, text_of_cid
from pdfq.extract.streams import decode_leniently
from pdfq.extract.values import (
    Dictionary,
    as_dict,
    as_list,
    as_name,
    as_number,
    as_stream,
    as_text,
    one_or_many,
    resolve,
)
from pdfq.limits import Limits

COLLECTION_OF_CMAP = re.compile(
    r"(?P<GB1>GB|UniGB)|(?P<CNS1>B5|ET|HK|CNS|UniCNS)|(?P<Korea1>KSC|UniKS)|(?P<Japan1>.*RKSJ|EUC|UniJIS|[HV]$)"
)
UNICODE_CMAP = re.compile(r"Uni.*-(?:UCS2|UTF16)-")
CIDS = 2**16
PREDEFINED_CMAP = re.compile(r"(?!to-unicode|.*Identity)[A-Za-z0-9-]{1,40}")
"""pdfminer makes a file's path of the name, so no other kind of name reaches it."""
NO_COLLECTION = {"Registry": b"Adobe", "Ordering": b"Identity"}


class CidFont(PdfFont):
    def __init__(
        self, spec: Dictionary, index: int, object_id: int | None, limits: Limits, manager: PDFResourceManager
    ) -> None:
        stream = as_stream(spec.get("Encoding"))
        self._cmap = CMapFile(decode_leniently(stream, limits), limits) if stream else None
        if stream and self._cmap is not None:
            self._cmap_name = self._cmap.parent or as_name(stream.get("UseCMap"))
            if not self._cmap:
                self._cmap_name = self._cmap_name or as_name(stream.get("CMapName"))
            self.vertical = self._cmap.vertical or as_number(stream.get("WMode"), 0) == 1
        else:
            self._cmap_name = as_name(spec.get("Encoding"))
            self.vertical = self._cmap_name == "V" or self._cmap_name.endswith("-V")
        super().__init__(spec, index, object_id, limits, manager)
        self._trie: dict[int, Any] = getattr(cast(PDFCIDFont, self.pdfminer_font).cmap, "code2cid", {})
        """A predefined CMap, as a tree of bytes with CIDs at its leaves. Empty for Identity and unknown names."""
        own = self._cmap.code_spaces if self._cmap is not None else []
        self.spaces = own if own and not self._trie else own + code_spaces(self._cmap_name)
        self.codes_are_cids = self._cmap is None and not self._trie
        self.cid_widths = CidMetrics(as_list(self.face.get("W")), 1, resolve, limits)
        self.default_width = as_number(self.face.get("DW"), 1000)

    @property
    def nbytes(self) -> int:
        tables = self._cmap, self.cid_widths, self._vertical_widths if self.vertical else None
        return super().nbytes + sum(table.nbytes for table in tables if table is not None)

    def cid(self, code: int) -> int:
        if self._cmap is not None and type(cid := self._cmap.get(code)) is int:
            return cid
        if not self._trie:
            return 0 if self._cmap and not self._cmap_name else code
        node: Any = self._trie
        for byte in self.code_bytes(code):
            node = node.get(byte) if type(node) is dict else None
        return node if type(node) is int else 0

    def gids(self, codes: Sequence[int]) -> list[int]:
        cids, table = list(codes if self.codes_are_cids else map(self.cid, codes)), self._gid_map
        return [int.from_bytes(table[2 * cid : 2 * cid + 2]) for cid in cids] if table else cids

    def vertical_metrics(self, code: int) -> tuple[float, float]:
        """The advance down the line, and how far right of the glyph's left edge the line runs."""
        if numbers := self._vertical_widths.get(self.cid(code)):
            return as_number(numbers[0], -1000) / 1000, as_number(numbers[1], 500) / 1000
        default = as_list(self.face.get("DW2"))
        return as_number(default[1] if len(default) == 2 else None, -1000) / 1000, self.width(code) / 2

    def _face(self) -> Dictionary:
        return as_dict(next(iter(one_or_many(self.spec.get("DescendantFonts"))), self.spec))

    def _pdfminer_spec(self) -> Dictionary:
        """A collection's table is large, so it is loaded only once a code needs it."""
        name = self._cmap_name if PREDEFINED_CMAP.fullmatch(self._cmap_name) else "Identity-H"
        face = super()._pdfminer_spec() | {"Subtype": PSLiteral("CIDFontType2"), "CIDSystemInfo": NO_COLLECTION}
        return {"Subtype": PSLiteral("Type0"), "Encoding": PSLiteral(name), "DescendantFonts": [face]}

    def _unnamed_text(self, code: int, name: str | None) -> tuple[str, bool]:
        if UNICODE_CMAP.match(self._cmap_name) and not self._cmap:
            return self.code_bytes(code).decode("utf-16-be", "replace"), False
        if self._collection:
            return text_of_cid(self._collection, self.cid(code), self.vertical) or UNDECODABLE, False
        if self._claims_identity and (0 < code < 0xD800 or 0xE000 <= code <= 0xFFFF):
            return chr(code), True
        return UNDECODABLE, False

    def _is_cid_only(self) -> bool:
        return not (self.to_unicode or self._collection or self._claims_identity or self._trie)

    @cached_property
    def _collection(self) -> str | None:
        """Which of Adobe's public CJK collections the CIDs belong to."""
        if self._trie and (match := COLLECTION_OF_CMAP.match(self._cmap_name)):
            return match.lastgroup
        ordering = as_text(as_dict(self.face.get("CIDSystemInfo")).get("Ordering")).strip()
        return ordering if ordering in COLLECTION_OF_CMAP.groupindex else None

    @cached_property
    def _claims_identity(self) -> bool:
        parent = self.to_unicode.parent if self.to_unicode is not None else as_name(self.spec.get("ToUnicode"))
        return "Identity" in (parent or "")

    @cached_property
    def _gid_map(self) -> bytes:
        return decode_leniently(as_stream(self.face.get("CIDToGIDMap")), self.limits)[: 2 * CIDS]

    @cached_property
    def _vertical_widths(self) -> CidMetrics:
        return CidMetrics(as_list(self.face.get("W2")), 3, resolve, self.limits)
