"""Write pdfq/layout/data/english.npy, the words by which a compound is told from a word broken at a line's end.

It needs Debian's wamerican package. Run from the repository's root: python -m scripts.build_word_list
"""

from pathlib import Path

import numpy as np

from pdfq.layout.output.english import WORD_LIST, word_key

SOURCE = Path("/usr/share/dict/american-english")
COPYRIGHT = Path("/usr/share/doc/wamerican/copyright")
NOTICE = """\
english.npy holds a checksum of each lower-case word in SCOWL's American English list, by Kevin Atkinson and
others. scripts/build_word_list.py makes it from Debian's wamerican package, whose notice follows.

"""


def main() -> None:
    words = [word for word in SOURCE.read_text("utf-8").split() if word.isalpha() and word.islower()]
    np.save(WORD_LIST, np.unique(np.array([word_key(word) for word in words], "<u4")))
    WORD_LIST.with_name("NOTICE").write_text(NOTICE + COPYRIGHT.read_text("utf-8"), "utf-8")


if __name__ == "__main__":
    main()
