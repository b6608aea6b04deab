"""Lines of text in every script, printed and scanned as real ones are, for fitting OCR's models and limits.

The text is Chromium's, Django's and CLDR's, and the fonts are Debian's: see scripts/ocr_packages.txt.
"""

import re
from functools import cache
from pathlib import Path

import freetype
import numpy as np
from PIL import Image, ImageDraw, ImageFilter, ImageFont

from pdfq.ocr.languages import needed_characters
from scripts.build_alphabets import CLDR_NAMES
from scripts.language_sources import Sources

NOT_FOR_TEXT = re.compile("Symbol|Math|Emoji|Dingbat|Music|Deco|Art\\b|Kacst(Qurn|Title|Poster|Pen|Art)|Stam|Keter")


class Printer:
    def __init__(self, root: Path, seed: int = 0, other_fonts: Path | None = None) -> None:
        """`root` is the folder in which the packages are unpacked. `other_fonts` serve for each language they can."""
        self.random = np.random.default_rng(seed)
        self._sources = Sources(root)
        paths = [path for folder in filter(None, (root, other_fonts)) for path in _fonts_in(folder)]
        self._other_fonts = other_fonts
        faces = {path: freetype.Face(str(path)) for path in paths if not NOT_FOR_TEXT.search(path.name)}
        self._faces = {
            path: (face.family_name, {chr(code) for code, _ in face.get_chars() if code})
            for path, face in faces.items()
        }
        self._words, self._families = cache(self._find_words), cache(self._find_families)

    def _find_words(self, tag: str) -> list[str]:
        text = self._sources.sentences(tag) or self._sources.names(CLDR_NAMES.get(tag, tag))
        own = needed_characters([tag])
        is_latin = all(ord(character) < 0x250 or 0x1E00 <= ord(character) < 0x1F00 for character in own)
        foreign = re.compile("[|{}]" if is_latin else "[|{}A-Za-z]")
        return [word for word in text.split() if not foreign.search(word)]

    def _find_families(self, tag: str) -> list[list[Path]]:
        """Noto has a hundred families with the same Latin letters, so one of its kind stands for them all."""
        needed = needed_characters([tag]) or set("aeiouyQZ019")
        families: dict[bytes, list[Path]] = {}
        for path, (family, characters) in self._faces.items():
            if len(needed - characters) <= 0.02 * len(needed):
                families.setdefault(b" ".join(family.split()[:2]), []).append(path)
        others = [paths for paths in families.values() if all(map(self.is_other_font, paths))]
        return others or list(families.values())

    def is_other_font(self, path: Path) -> bool:
        return self._other_fonts in path.parents

    def has(self, tag: str) -> bool:
        return len(self._words(tag)) > 200 and bool(self._families(tag))

    def pick(self, options):
        return options[self.random.integers(len(options))]

    def font(self, tag: str) -> Path:
        return self.pick(self.pick(self._families(tag)))

    def text(self, tag: str, length: int) -> str:
        words = self._words(tag)
        start = self.random.integers(len(words) - 100)
        text = " ".join(words[start : start + 100])
        return text[: length + 1].rpartition(" ")[0] or text[:length]

    def line(self, text: str, font: Path, em: float, height: int, baseline: float, leading: float = 0) -> Image.Image:
        """With `leading`, in ems, the lines above and below show at its edges. Sizes are in pixels."""
        face, known = _font(font, round(em)), self._faces[font][1]
        text = "".join(character for character in text if character in known or character == " ")
        margin = round(0.2 * em)
        image = Image.new("L", (round(face.getlength(text)) + 2 * margin + 1, height), 255)
        draw = ImageDraw.Draw(image)
        draw.text((margin, baseline), text, 0, face, anchor="ls")
        for side in (-1, 1) if leading else ():
            draw.text((-em, baseline + side * leading * em), text, 0, face, anchor="ls")
        return image

    def scanned(self, image: Image.Image, blur: float, noise: float, level: int | None) -> Image.Image:
        """With a `level`, in black and white."""
        grey = np.asarray(image.filter(ImageFilter.GaussianBlur(blur))) * 0.9 + 15
        grey = (grey + self.random.normal(0, noise, grey.shape)).clip(0, 255)
        return Image.fromarray((grey if level is None else 255 * (grey > level)).astype(np.uint8))


def _fonts_in(folder: Path) -> list[Path]:
    return sorted(path for path in folder.glob("usr/share/**/*.[ot]t[fc]") if not path.is_symlink())


@cache
def _font(path: Path, size: int) -> ImageFont.FreeTypeFont:
    return ImageFont.truetype(path, size)
