"""pdfminer's security handlers, with RC4 in Cython and the leniency that viewers have."""

from hashlib import md5
from typing import Any

from pdfminer.pdfdocument import (
    PDFPasswordIncorrect,
    PDFStandardSecurityHandler,
    PDFStandardSecurityHandlerV4,
    PDFStandardSecurityHandlerV5,
)
from pdfminer.psparser import LIT
from pdfminer.utils import PDFDocEncoding

from pdfq._fast.extract.filters import rc4
from pdfq.errors import ContentError
from pdfq.extract.values import Dictionary, as_dict, as_int, as_name, filter_chain

RC4_ROUNDS = 20
AES_BLOCK = 16


def password_spellings(password: str) -> list[bytes]:
    """Writers differ in how they turn a password into bytes, so each way has to be tried."""
    spellings = [password.encode(codec, "replace") for codec in ("latin-1", "utf-8", "cp1252")]
    if all(character in PDFDocEncoding for character in password):
        spellings.append(bytes(map(PDFDocEncoding.index, password)))
    return list(dict.fromkeys(spellings))


class LockedStreamError(ContentError):
    """The file opened without a password, but this stream needs one."""


class Rc4Handler(PDFStandardSecurityHandler):
    def init_params(self) -> None:
        super().init_params()
        self.p = as_int(self.param.get("P")) % 2**32
        self.o, self.u = self.o[:48], self.u[:48]
        # Some writers give the key's length in bytes.
        self.length = 40 if self.v == 1 else self.length * 8 if self.length < 40 else self.length

    def authenticate(self, password: str) -> bytes | None:
        for spelling in password_spellings(password):
            if key := self.authenticate_user_password(spelling) or self.authenticate_owner_password(spelling):
                return key
        return None

    def compute_u(self, key: bytes) -> bytes:
        if self.r == 2:
            return rc4(key, self.PASSWORD_PADDING)
        check = md5(self.PASSWORD_PADDING + self.docid[0], usedforsecurity=False).digest()
        for turn in range(RC4_ROUNDS):
            check = rc4(bytes([byte ^ turn for byte in key]), check)
        return check

    def decrypt_rc4(self, objid: int, genno: int, data: bytes) -> bytes:
        seed = (self.key or b"") + (objid % 2**24).to_bytes(3, "little") + (genno % 2**16).to_bytes(2, "little")
        return rc4(md5(seed, usedforsecurity=False).digest()[: len(seed)], data)


class CryptFilterHandler(PDFStandardSecurityHandlerV4, Rc4Handler):
    """Strings and streams may have different filters, which pdfminer refuses. So may attachments."""

    def init_params(self) -> None:
        self.string_filter = as_name(self.param.get("StrF")) or "Identity"
        stream_filter = LIT(as_name(self.param.get("StmF")) or "Identity")
        self.attachment_filter = as_name(self.param.get("EFF", stream_filter))
        filters = {name: {"CFM": LIT("None")} | as_dict(spec) for name, spec in as_dict(self.param.get("CF")).items()}
        self.param = self.param | {"StrF": stream_filter, "StmF": stream_filter, "CF": filters}
        super().init_params()

    def init_key(self) -> None:
        """A file in which only the attachments are encrypted opens without a password."""
        try:
            super().init_key()
        except PDFPasswordIncorrect:
            if any(self._method(name) != self.decrypt_identity for name in (self.stmf, self.string_filter)):
                raise

    def get_cfm(self, name: str) -> Any:
        return self.decrypt_identity if name == "None" else super().get_cfm(name)

    def decrypt(self, objid: int, genno: int, data: bytes, attrs: Any = None, name: str | None = None) -> bytes:
        name = self.string_filter if attrs is None else self._stream_filter(attrs)
        method = self._method(name)
        if method == self.decrypt_identity:
            return data
        if self.key is None:
            raise LockedStreamError("a stream is locked, and needs a password")
        if method != self.decrypt_rc4 and len(data) <= AES_BLOCK:
            return b""
        return super().decrypt(objid, genno, data, attrs, name)

    def _stream_filter(self, attrs: Dictionary) -> str:
        own = (as_name(parameters.get("Name")) for name, parameters in filter_chain(attrs) if name == "Crypt")
        return next(own, self.attachment_filter if as_name(attrs.get("Type")) == "EmbeddedFile" else self.stmf)

    def _method(self, name: str) -> Any:
        return self.cfm.get(name, self.decrypt_identity)


class Aes256Handler(PDFStandardSecurityHandlerV5, CryptFilterHandler):
    pass


HANDLERS: dict[int, type[PDFStandardSecurityHandler]] = {
    0: Rc4Handler,
    1: Rc4Handler,
    2: Rc4Handler,
    3: Rc4Handler,
    4: CryptFilterHandler,
    5: Aes256Handler,
}
