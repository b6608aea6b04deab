"""Writes ToUnicode maps into a PDF, through pikepdf."""

import io
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import suppress
from typing import TYPE_CHECKING, Any, BinaryIO

from pdfq.errors import OpenError, require
from pdfq.extract import PdfFont, PdfReader
from pdfq.extract.fonts import UNDECODABLE
from pdfq.extract.security import password_spellings
from pdfq.extract.type3_fonts import Type3Font
from pdfq.extract.values import as_name, object_id

if TYPE_CHECKING:
    import pikepdf

    from pdfq.repair import FontRepair

ENTRIES_PER_BLOCK = 100  # the most that the CMap format allows

PREAMBLE = """/CIDInit /ProcSet findresource begin
12 dict begin
begincmap
/CIDSystemInfo << /Registry (Adobe) /Ordering (UCS) /Supplement 0 >> def
/CMapName /Adobe-Identity-UCS def
/CMapType 2 def
"""
CLOSING = """endcmap
CMapName currentdict /CMap defineresource pop
end
end
"""


def write_copy(
    reader: PdfReader, repairs: Iterable["FontRepair"], output: BinaryIO, edit: Callable[["pikepdf.Pdf"], None]
) -> None:
    """Nothing changes but the repaired fonts' maps, and what `edit` does."""
    library = require("pikepdf", "write")
    try:
        with open_in_pikepdf(reader) as pdf:
            edit(pdf)
            for index, texts in true_texts(reader.fonts, [repair for repair in repairs if repair.changes]).items():
                set_to_unicode(pdf, reader.fonts[index], _claims(reader.fonts[index]) | texts)
            # pikepdf needs a file that it can seek in, which standard output is not.
            target = output if output.seekable() else io.BytesIO()
            pdf.save(target, encryption=pdf.is_encrypted, fix_metadata_version=False)
            if isinstance(target, io.BytesIO) and target is not output:
                output.write(target.getbuffer())
    except (library.PdfError, library.PasswordError) as error:
        raise OpenError(f"{reader.name}: is too damaged to copy: {str(error).rpartition('>: ')[2]}") from error


def true_texts(fonts: Sequence[PdfFont], repairs: Iterable["FontRepair"]) -> dict[int, dict[int, str]]:
    """By font, what replaces the claims of its codes. One that is false, and could not be told, loses its claim."""
    pools = (font for font in fonts if type(font) is Type3Font and font.pooled)
    texts = {font.index: {code: "" for code, place in font.pooled.items() if place is None} for font in pools}
    for repair in repairs:
        changes = {change.code: change.repaired for change in repair.changes}
        texts[repair.font] = texts.get(repair.font, {}) | dict.fromkeys(repair.doubtful, UNDECODABLE) | changes
    return texts


def open_in_pikepdf(reader: PdfReader) -> "pikepdf.Pdf":
    """The file that `reader` has open, with the same password."""
    library = require("pikepdf", "write")

    def unlock(password: str | bytes) -> "pikepdf.Pdf":
        return library.open(
            io.BytesIO(reader.data) if isinstance(reader.data, bytes) else reader.data, password=password
        )

    for spelling in password_spellings(reader.password):
        with suppress(library.PasswordError):
            return unlock(spelling)
    return unlock(reader.password)


def _claims(font: PdfFont) -> dict[int, str]:
    """What the font says of every code, drawn or not. A hidden layer may use those that no page shows."""
    mapped = font.to_unicode.codes() if font.to_unicode is not None else []
    longest = max((len(low) for low, _ in font.code_spaces()), default=1)
    encoded = range(256 ** min(longest, 2)) if longest == 1 or not (mapped or font.info.cid_only) else ()
    described = {code: font.describe(code) for code in (*encoded, *mapped) if code < 256**longest}
    stated = {code: text for code, (text, guessed, _) in described.items() if text != UNDECODABLE and not guessed}
    return stated | {code: font.claimed(code) for code in font.table.codes}


def set_to_unicode(pdf: "pikepdf.Pdf", font: PdfFont, texts: Mapping[int, str]) -> None:
    """Replace a font's ToUnicode map with one that holds exactly `texts`. `pdf` is the file that `font` came from."""
    encoded = {font.code_bytes(code): text for code, text in sorted(texts.items())}
    cmap = pdf.make_stream(to_unicode_map(font.code_spaces(), encoded))
    for dictionary in font_dictionaries(pdf, font):
        dictionary.ToUnicode = cmap


def font_dictionaries(pdf: "pikepdf.Pdf", font: PdfFont) -> list[Any]:
    """A font's dictionary in pikepdf. One written in place, with no object number, may stand in several places."""
    library = require("pikepdf", "write")
    if font.object_id is None:
        return [entry for entry in _fonts_in_place(pdf, library) if _is_same(entry, font.spec, library)]
    found = pdf.get_object(font.object_id, 0)
    if isinstance(found, library.Dictionary):
        return [found]
    return [
        entry for entry in pdf.objects if isinstance(entry, library.Dictionary) and entry.objgen[0] == font.object_id
    ]


def _fonts_in_place(pdf: "pikepdf.Pdf", library: Any) -> Iterator[Any]:
    pending = [entry for entry in pdf.objects if isinstance(entry, library.Dictionary | library.Stream)]
    while pending:
        for _, child in pending.pop().items():
            if isinstance(child, library.Dictionary) and not child.is_indirect:
                if "/BaseFont" in child or "/CharProcs" in child:
                    yield child
                else:
                    pending.append(child)


def _is_same(theirs: Any, ours: Any, library: Any) -> bool:
    """Compare a pikepdf object with a pdfminer one, by the objects that they refer to and the names that they hold."""
    if (number := object_id(ours)) is not None:
        return not isinstance(theirs, library.Object) or theirs.objgen[0] == number
    if isinstance(ours, dict):
        keys = ours.keys() - {"ToUnicode"}  # it may have been replaced already
        return isinstance(theirs, library.Dictionary) and all(
            f"/{key}" in theirs and _is_same(theirs[f"/{key}"], ours[key], library) for key in keys
        )
    if isinstance(ours, list):
        return (
            isinstance(theirs, library.Array)
            and len(theirs) == len(ours)
            and all(_is_same(a, b, library) for a, b in zip(theirs, ours, strict=True))
        )
    name = as_name(ours)
    return not name or "\\" in name or theirs == library.Name(f"/{name}")


def to_unicode_map(code_spaces: Iterable[tuple[bytes, bytes]], texts: Mapping[bytes, str]) -> bytes:
    spaces = [f"<{low.hex()}> <{high.hex()}>" for low, high in code_spaces]
    mappings = [f"<{code.hex()}> <{text.encode('utf-16-be', 'surrogatepass').hex()}>" for code, text in texts.items()]
    return (PREAMBLE + _blocks("codespacerange", spaces) + _blocks("bfchar", mappings) + CLOSING).encode("ascii")


def _blocks(kind: str, entries: list[str]) -> str:
    blocks = (entries[start : start + ENTRIES_PER_BLOCK] for start in range(0, len(entries), ENTRIES_PER_BLOCK))
    return "".join("\n".join([f"{len(block)} begin{kind}", *block, f"end{kind}\n"]) for block in blocks)
