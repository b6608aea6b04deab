"""A word, and what can be told from it alone."""

import re

cimport cython

from pdfq._fast.layout.characters cimport is_private

cdef object ENUMERATOR = re.compile(r"\(?(?:[0-9]{1,3}|[a-zA-Zа-я]|[ivx]{1,6}|[IVX]{1,6})\)|(?:[0-9]{1,3}|[a-zA-Z]|"
                                    r"[ivx]{1,6}|[IVX]{1,6})\.|\[[0-9]{1,3}\]|（[0-9０-９]{1,3}）|[①-⑳]").fullmatch


@cython.final
@cython.no_gc
cdef class Word:
    """A word, or the part of one that is in one style."""

    @property
    def text(self):
        return spelling(self)


cdef int respell(Word word, str text) except -1:
    """Give a word another text. It keeps its claim."""
    word.claimed = claim_of(word)
    word.source, word.start, word.length = text, 0, len(text)
    word.initial, word.final = character(word, 0), character(word, word.length - 1)
    return 0


cdef bint is_bullet(Word word) noexcept:
    cdef Py_UCS4 sign = sole(word)
    return sign in "•●○◦▪▫■◆◇♦❖►▶▸‣⁃∙·➢➤➔→✓✔★-–—−*・" or is_private(sign)


cdef bint is_enumerator(Word word) except -1:
    return (
        word.length <= 8 and (word.final in ".)]）" or "①" <= word.initial <= "⑳")
        and ENUMERATOR(spelling(word)) is not None
    )
