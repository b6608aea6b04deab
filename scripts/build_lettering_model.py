"""Rebuild pdfq/repair/data/lettering.bin, which tells script, Fraktur and blackboard letters from plain ones.

    python -m scripts.build_lettering_model FOLDER

FOLDER is that of build_glyph_models.py. It takes a minute.
"""

import argparse
import re
import string
import unicodedata
from pathlib import Path

import numpy as np
import torch

from pdfq._fast.fonts.raster import describe, measure
from pdfq.fonts import open_program
from pdfq.repair.audit import alphabet, code_layouts
from pdfq.repair.audit.network import DATA, Network, unit_boxes
from pdfq.repair.audit.notation import LETTERINGS
from scripts import glyph_fonts as fonts
from scripts.build_glyph_models import BITMAPPED
from scripts.glyph_samples import distorted
from scripts.perceptrons import fitted, save

PLAIN, SCRIPT, FRAKTUR, BLACKBOARD = range(len(LETTERINGS))
# These file such letters under the plain ones.
WHOLE_FONTS = {
    r"/(eus[mb]\d+|rsfs\d+|fourier-m(s|cl)|blsy|Z003[^/]*)\.": SCRIPT,
    r"/(euf[mb]\d+|yfrak|yswab)\.": FRAKTUR,
}


def lettering_of(character, path):
    """None for what is no example of any."""
    letter = alphabet.unstyled(character)
    if letter not in string.ascii_letters:
        return None
    name = unicodedata.name(character).replace("BLACK-LETTER", "FRAKTUR")
    lettering = next((i for i, word in enumerate(LETTERINGS) if word in name), PLAIN)
    if character == letter and fonts.layout_of(path) is code_layouts.TEX_SYMBOLS:
        lettering = SCRIPT
    elif character == letter:
        lettering = next((i for pattern, i in WHOLE_FONTS.items() if re.search(pattern, path.as_posix())), PLAIN)
    # Formulas have next to no small letters in these, which are much like italics and outlined type.
    return None if letter.islower() and lettering in (SCRIPT, BLACKBOARD) else lettering


def examples_of(path, rng):
    program, is_common = open_program(path.read_bytes()), bool(BITMAPPED.search(path.as_posix()))
    pairs = [(lettering_of(c, path), glyph) for c, glyph in fonts.characters_of(path, program)] if program else []
    pairs = [pair for pair in pairs if pair[0] is not None for _ in range((3 if pair[0] else 1) * (1 + 4 * is_common))]
    outlines = fonts.load(program.face, [glyph for _, glyph in pairs]) if pairs else []
    if drawn := [(lettering, edges) for (lettering, _), edges in zip(pairs, outlines, strict=True) if len(edges)]:
        features, boxes = describe(*distorted([edges for _, edges in drawn], rng, bitmap_share=0.8))
        yield features, unit_boxes(boxes), np.array([lettering for lettering, _ in drawn])


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("folder", type=Path)
    folder, rng = parser.parse_args().folder, np.random.default_rng(0)
    fonts.fetch(folder, fonts.PACKAGES + fonts.HELD_OUT_PACKAGES)
    training, held_out = [], []
    for path in fonts.font_files(folder):
        name = path.as_posix()
        is_tex = BITMAPPED.search(name) or fonts.is_for_signs(path) or "math" in path.stem.lower()
        if (
            (is_tex or rng.random() < 0.2)
            and not fonts.ORNAMENTS.search(name)
            and not fonts.is_only_for_decisions(path)
        ):
            (held_out if fonts.HELD_OUT.search(name) else training).extend(examples_of(path, rng))
    features, boxes, labels = map(np.concatenate, zip(*training, strict=True))
    inputs = torch.from_numpy(np.concatenate([features, measure(boxes)], axis=1))
    widths, loss = (96, 32, len(LETTERINGS)), torch.nn.functional.cross_entropy
    save(DATA / "lettering.bin", fitted(inputs, torch.from_numpy(labels), widths, loss, epochs=8, batch=512, rate=4e-3))
    features, boxes, labels = map(np.concatenate, zip(*held_out, strict=True))
    chances = Network("lettering").probabilities(features, boxes)
    told = np.where(chances.max(axis=1) >= 0.8, chances.argmax(axis=1), PLAIN)
    for lettering, name in enumerate(LETTERINGS):
        print(f"{name.lower()} letters are read as", np.bincount(told[labels == lettering], minlength=len(LETTERINGS)))


if __name__ == "__main__":
    main()
