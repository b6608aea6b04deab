"""A file's title, author and dates."""

import re
from contextlib import suppress
from datetime import datetime

from pdfq.errors import ContentError
from pdfq.extract.document import RecoveringDocument
from pdfq.extract.streams import decode_leniently
from pdfq.extract.values import as_dict, as_stream, as_text

TEXTS = {
    "title": "Title",
    "author": "Author",
    "subject": "Subject",
    "keywords": "Keywords",
    "creator": "Creator",
    "producer": "Producer",
}
# The key in /Info, and the property in XMP, which is all that a PDF 2.0 file need have.
DATES = {"created": ("CreationDate", b"CreateDate"), "modified": ("ModDate", b"ModifyDate")}
DATE = re.compile(
    r"\s*(?:D:)?(\d{4})-?(\d\d)?-?(\d\d)?T?(\d\d)?:?(\d\d)?:?(\d\d)?(?:\.\d+)?(?!\d)(?:(Z)|([+-]\d\d)[':]?(\d\d)?)?"
)


def read_metadata(document: RecoveringDocument) -> dict[str, str | None]:
    """Whatever is missing or malformed is None. Dates are in ISO 8601."""
    metadata: dict[str, str | None] = dict.fromkeys([*TEXTS, *DATES])
    with suppress(ContentError):
        info = as_dict(document.info_reference)
        metadata |= {name: as_text(info.get(key)) or None for name, key in TEXTS.items()}
        metadata |= {name: _date(as_text(info.get(key))) for name, (key, _) in DATES.items()}
        if not any(metadata[name] for name in DATES):
            xmp = decode_leniently(as_stream(document.catalog.get("Metadata")), document.limits)
            for name, (_, key) in DATES.items():
                found = re.search(rb":%s(?:>|=[\"'])([^<\"']{4,40})" % key, xmp)
                metadata[name] = _date(found[1].decode("latin-1")) if found else None
    return metadata


def _date(text: str) -> str | None:
    """From PDF's own form or XMP's. It has a time zone only if the file gives one."""
    if not (parts := DATE.match(text)):
        return None
    year, month, day, hour, minute, second, utc, hours, minutes = parts.groups()
    zone = "+00:00" if utc else f"{hours}:{minutes or '00'}" if hours else ""
    with suppress(ValueError):
        time = f"{hour or '00'}:{minute or '00'}:{second or '00'}{zone}"
        return datetime.fromisoformat(f"{year}-{month or '01'}-{day or '01'}T{time}").isoformat()
    return None
