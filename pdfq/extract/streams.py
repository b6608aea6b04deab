"""Decodes streams within the limits, and tells a corrupt stream from an empty one."""

import binascii
from contextlib import suppress
from typing import Any

import numpy as np
from isal import isal_zlib
from pdfminer.ascii85 import asciihexdecode
from pdfminer.pdftypes import PDFStream

from pdfq._fast.extract import filters
from pdfq.errors import ContentError, LimitError
from pdfq.extract.values import Dictionary, as_int, as_name, filter_chain
from pdfq.limits import Limits

Data = bytes | memoryview
InflateError: Any = isal_zlib.error  # its stub calls it an instance

RAW_DEFLATE = -15
SYNC_FLUSH = b"\0\0\xff\xff"
SALVAGE_STEPS = 512
USUAL_EXPANSION, MOST_EXPANSION = 8, 1032
JPEG, FAX = ("DCTDecode", "DCT"), ("CCITTFaxDecode", "CCF")


class DamagedStreamError(ContentError):
    """A stream is corrupt or cut short. `salvaged` is what could be decoded of it."""

    def __init__(self, message: str, salvaged: bytes = b"") -> None:
        super().__init__(message)
        self.salvaged = salvaged


class ChecksumError(DamagedStreamError):
    """Some writers get only the checksum wrong, so the data may be whole."""


def decode(stream: PDFStream, limits: Limits, is_image: bool = False, checks_sum: bool = True) -> bytes:
    """A stream's data. Unlike pdfminer, it keeps no copy. An image's may still be JPEG or fax data."""
    if stream.data is not None:  # pdfminer has decoded it
        return stream.data
    data: Data = stream.rawdata or b""
    chain = filter_chain(stream.attrs)
    if stream.decipher and not _is_stored_in_clear(stream, chain):
        data = stream.decipher(stream.objid or 0, stream.genno or 0, bytes(data), stream.attrs)
    for name, parameters in chain:
        if is_image and name in JPEG + FAX:
            break
        data = _undo_prediction(_apply(name, parameters, data, limits.inflated_bytes, checks_sum), parameters)
        if len(data) > limits.inflated_bytes:
            raise limits.exceeded("inflated_bytes")
    if "cut short" in stream.attrs:
        raise DamagedStreamError("the file ends in the middle of a stream", bytes(data))
    return bytes(data)


def decode_leniently(stream: PDFStream | None, limits: Limits) -> bytes:
    """As much of a stream as can be decoded, for data that is checked in other ways."""
    try:
        return decode(stream, limits, checks_sum=False) if stream else b""
    except LimitError:
        raise
    except ContentError as error:
        return error.salvaged if isinstance(error, DamagedStreamError) else b""


def _is_stored_in_clear(stream: PDFStream, chain: list[tuple[str, Dictionary]]) -> bool:
    return as_name(stream.get("Type")) == "XRef" or any(
        name == "Crypt" and as_name(parameters.get("Name")) in ("", "Identity") for name, parameters in chain
    )


def _apply(name: str, parameters: Dictionary, data: Data, most: int, checks_sum: bool) -> Data:
    match name:
        case "FlateDecode" | "Fl":
            return _inflate(data, most, checks_sum)
        case "LZWDecode" | "LZW":
            return filters.lzw(data, most, as_int(parameters.get("EarlyChange"), 1) != 0)
        case "ASCII85Decode" | "A85":
            return filters.ascii85(data, most)
        case "RunLengthDecode" | "RL":
            return filters.run_length(data, most)
        case "ASCIIHexDecode" | "AHx":
            try:
                return asciihexdecode(bytes(data))
            except binascii.Error as error:
                raise DamagedStreamError("an ASCIIHex stream is corrupt") from error
        case "Crypt":  # deciphered already
            return data
    raise ContentError(f"a stream has the unsupported filter /{name}")


def _inflate(data: Data, most: int, checks_sum: bool) -> bytes:
    """Stops once the output is longer than `most` bytes."""
    if len(data) <= 2:
        return b""
    if len(data) * MOST_EXPANSION <= most:
        with suppress(InflateError):  # a sound stream takes one call, and so gives up the GIL just once
            return isal_zlib.decompress(data, bufsize=USUAL_EXPANSION * len(data))
    # Without its header, so that a missing checksum, which is common and harmless, is no error.
    inflater = isal_zlib.decompressobj(RAW_DEFLATE)
    try:
        inflated = inflater.decompress(data[2:], most + 1)
    except InflateError as error:
        raise DamagedStreamError("a Flate stream is corrupt", _salvage(data[2:], most)) from error
    if len(inflated) > most:
        return inflated
    if not inflater.eof and SYNC_FLUSH not in bytes(data[-10:]):
        raise DamagedStreamError("a Flate stream is cut short", inflated)
    checksum = inflater.unused_data[:4] if checks_sum else b""
    if len(checksum) == 4 and any(checksum) and int.from_bytes(checksum) != isal_zlib.adler32(inflated):
        raise ChecksumError("a Flate stream fails its checksum", inflated)
    return inflated


def _salvage(data: Data, most: int) -> bytes:
    inflater, pieces, step = isal_zlib.decompressobj(RAW_DEFLATE), bytearray(), len(data) // SALVAGE_STEPS + 1
    for start in range(0, len(data), step):
        try:
            pieces += inflater.decompress(data[start : start + step], max(most - len(pieces), 1))
        except InflateError:
            break
    return bytes(pieces)


def _undo_prediction(data: Data, parameters: Dictionary) -> Data:
    predictor = as_int(parameters.get("Predictor"), 1) if parameters else 1
    if predictor <= 1:
        return data
    colors, columns = as_int(parameters.get("Colors"), 1), as_int(parameters.get("Columns"), 1)
    bits = as_int(parameters.get("BitsPerComponent"), 8)
    if not (0 < colors <= 32 and 0 < bits <= 16 and 0 < columns < 2**31):
        raise ContentError("a stream's predictor has impossible dimensions")
    if predictor >= 10:
        return filters.undo_png_prediction(data, (colors * columns * bits + 7) // 8, (colors * bits + 7) // 8)
    if bits != 8 or len(data) % (colors * columns):
        raise ContentError("a stream's TIFF predictor does not fit its data")
    return np.frombuffer(data, np.uint8).reshape(-1, columns, colors).cumsum(axis=1, dtype=np.uint8).tobytes()
