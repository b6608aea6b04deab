"""An embedded font program, and what its own tables say."""

from pdfq._fast.face import Face

ADOBE_PLATFORM = 7


def open_program(program: bytes | None) -> Face | None:
    """None if there is no program, or FreeType cannot open it."""
    try:
        return Face(program) if program else None
    except ValueError:
        return None


def builtin_charmap(face: Face) -> int:
    """The index of a Type 1 or CFF program's own encoding, or -1."""
    return next((index for index, (platform, _) in enumerate(face.charmaps) if platform == ADOBE_PLATFORM), -1)


def builtin_encoding(program: bytes) -> dict[int, str]:
    """The glyph name for each code of a Type 1 or CFF program. Empty if it has no encoding."""
    face = open_program(program)
    if face is None:
        return {}
    return {code: name for code, glyph in face.mapping(builtin_charmap(face)).items() if (name := face.name_of(glyph))}
