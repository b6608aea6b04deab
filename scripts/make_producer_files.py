"""Rebuild the PDFs in tests/repair/files from the text in tests/repair/papers.py, with real producers.

    python -m scripts.make_producer_files FOLDER

FOLDER is that of build_glyph_models.py. Needs pdfTeX, dvips, Ghostscript and LibreOffice: on Debian, the packages
texlive-latex-recommended, ghostscript and libreoffice-writer.
"""

import argparse
import os
import shutil
import subprocess
import tempfile
from html import escape
from pathlib import Path

from scripts import formula_round_trips, glyph_fonts
from tests.repair import papers

HELD_OUT_PACKAGES = [
    "fonts-vollkorn",
    "fonts-paratype",
    "fonts-jetbrains-mono",
    "fonts-oflb-asana-math",
    "fonts-kristi",
]
FLAT_DOCUMENT = """<?xml version="1.0" encoding="UTF-8"?>
<office:document xmlns:office="urn:oasis:names:tc:opendocument:xmlns:office:1.0"
 xmlns:style="urn:oasis:names:tc:opendocument:xmlns:style:1.0"
 xmlns:text="urn:oasis:names:tc:opendocument:xmlns:text:1.0"
 xmlns:fo="urn:oasis:names:tc:opendocument:xmlns:xsl-fo-compatible:1.0"
 office:version="1.2" office:mimetype="application/vnd.oasis.opendocument.text">
<office:automatic-styles>{styles}</office:automatic-styles>
<office:body><office:text><text:p>{body}</text:p></office:text></office:body></office:document>"""


def run(folder, *command, **environment):
    environment = os.environ | {"SOURCE_DATE_EPOCH": "0", "HOME": str(folder)} | environment
    subprocess.run(command, cwd=folder, env=environment, check=True, capture_output=True)


def keep(made, name):
    shutil.copy(made, papers.FOLDER / f"{name}.pdf")


def with_tex(folder):
    # With no map of fonts, pdfTeX has Metafont draw them.
    bitmaps, paper = r"\pdfmapfile{}\pdfpkresolution=600 ", papers.latex(papers.SENTENCES)
    notation = papers.latex(papers.NOTATION)
    for name, source in (("pdftex", paper), ("pdftex_bitmaps", bitmaps + paper), ("notation", bitmaps + notation)):
        (folder / "paper.tex").write_text(source)
        run(folder, "pdflatex", "-halt-on-error", "paper")
        keep(folder / "paper.pdf", name)
    (folder / "paper.tex").write_text(paper)
    run(folder, "latex", "-halt-on-error", "paper")
    # Most of the large signs that these formulas happen to use are short pieces, which hang from their baseline.
    (papers.FOLDER / "large_signs.pdf").write_bytes(formula_round_trips.make("times", 50, seed=15)[1])
    (folder / "empty.map").touch()
    for dpi, mode in (("300", "cx"), ("600", "ljfour")):
        run(folder, "dvips", "-D", dpi, "-mode", mode, "-u", "./empty.map", "-o", "paper.ps", "paper")
        run(folder, "ps2pdf", "paper.ps")
        keep(folder / "paper.pdf", f"dvips_{dpi}")


def with_libreoffice(folder, fonts):
    places = "".join(f"<dir>{escape(str(fonts.resolve() / package))}</dir>" for package in HELD_OUT_PACKAGES)
    (folder / "fonts.conf").write_text(f"<fontconfig>{places}<cachedir>{folder}</cachedir></fontconfig>")
    for name, runs in papers.WRITER.items():
        styles = "".join(
            f'<style:style style:name="s{i}" style:family="text"><style:text-properties fo:font-family="{family}"/>'
            "</style:style>"
            for i, (family, _) in enumerate(runs)
        )
        body = "".join(
            f'<text:span text:style-name="s{i}">{escape(text)}</text:span>' for i, (_, text) in enumerate(runs)
        )
        (folder / "paper.fodt").write_text(FLAT_DOCUMENT.format(styles=styles, body=body), "utf-8")
        command = "soffice", "--headless", "--convert-to", "pdf", "paper.fodt"
        run(folder, *command, FONTCONFIG_FILE=str(folder / "fonts.conf"))
        keep(folder / "paper.pdf", name)


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("folder", type=Path)
    fonts = parser.parse_args().folder
    glyph_fonts.fetch(fonts, HELD_OUT_PACKAGES)
    with tempfile.TemporaryDirectory() as folder:
        with_tex(Path(folder))
        with_libreoffice(Path(folder), fonts)


if __name__ == "__main__":
    main()
