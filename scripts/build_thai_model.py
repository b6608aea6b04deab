"""Rebuild pdfq/repair/data/thai.bin from open typefaces, and measure it on those that are held out.

    python -m scripts.build_thai_model FOLDER

FOLDER keeps the unpacked fonts. Needs apt-get, npm, fonttools and torch, and about two minutes of one core.
"""

import io
import re
import subprocess
import sys
from collections import Counter
from pathlib import Path

import numpy as np
import torch
from fontTools.ttLib import TTFont

from pdfq._fast.fonts.raster import describe, measure
from pdfq.fonts.program import Program
from pdfq.repair.audit.network import DATA
from pdfq.repair.audit.other_scripts import thai
from pdfq.repair.audit.other_scripts.letters import without_thai_variants
from scripts.glyph_fonts import load, packed
from scripts.glyph_samples import distorted
from scripts.perceptrons import fitted, save

TLWG = "garuda kinnari laksaman loma mono norasi purisa sawasdee typewriter typist typo umpush waree"
DEBIAN = [
    *(f"fonts-tlwg-{name}-ttf" for name in TLWG.split()),
    "fonts-arundina",
    "fonts-noto-core",
    "fonts-freefont-ttf",
]
FONTSOURCE = (
    "anuphan bai-jamjuree chakra-petch fahkwang ibm-plex-sans-thai itim k2d kanit prompt sarabun sriracha taviraj"
)
HELD_OUT = re.compile(r"Loma|Umpush|k2d")
FACE = re.compile(r"(thai|latin)-(300|400|700)-normal\.woff$|thai-400-italic\.woff$|\.ttf$")
WITHOUT_THAI = re.compile(
    r"Noto(Sans|Serif)(Devanagari|Bengali|Tamil|Kannada|Telugu|Malayalam|Gujarati|Khmer|Lao|"
    r"Myanmar|Sinhala|Hebrew|Armenian|Georgian|Symbols|Math|)-Regular|NotoNaskhArabic-Regular|-latin-400-"
)
OTHERS_PER_FACE = 150
COPIES, HIDDEN, EPOCHS, BATCH = 10, (160, 96), 10, 256


def fetch(folder):
    """Download and unpack the packages. Nothing is installed."""
    folder.mkdir(parents=True)
    subprocess.run(["apt-get", "download", *DEBIAN], cwd=folder, check=True)
    subprocess.run(
        ["npm", "pack", "--silent", *(f"@fontsource/{n}" for n in FONTSOURCE.split())], cwd=folder, check=True
    )
    for archive in list(folder.iterdir()):
        (target := folder / archive.stem).mkdir()
        unpack = ["dpkg", "-x", archive, target] if archive.suffix == ".deb" else ["tar", "xzf", archive, "-C", target]
        subprocess.run(unpack, check=True)
        archive.unlink()


def texts_of(font):
    """The text of each glyph that has one, by its name: from the character map, and from what replaces what."""
    texts = {name: without_thai_variants(chr(code)) for code, name in sorted(font.getBestCmap().items(), reverse=True)}
    lookups = font["GSUB"].table.LookupList.Lookup if "GSUB" in font and font["GSUB"].table.LookupList else []
    for table in (getattr(table, "ExtSubTable", table) for lookup in lookups for table in lookup.SubTable):
        for old, new in getattr(table, "mapping", {}).items():
            if isinstance(new, str) and old in texts:
                texts.setdefault(new, texts[old])
        for first, ligatures in getattr(table, "ligatures", {}).items():
            for ligature in ligatures:
                parts = [texts.get(name, "?") for name in (first, *ligature.Component)]
                texts.setdefault(ligature.LigGlyph, "".join(sorted(parts, reverse=True)))
    return texts


def labelled_outlines(path, rng):
    font = TTFont(path)
    if 0x0E01 not in (font.getBestCmap() or ()) and not WITHOUT_THAI.search(path.name):
        return []
    font.flavor, data = None, io.BytesIO()
    font.save(data)
    texts = texts_of(font)
    labels = {name: thai.SHAPES.index(text) for name, text in texts.items() if text in thai.SHAPES}
    # Accents are left out, since Thai's marks are drawn like some of them, and are far likelier in a Thai font.
    others = [name for name, text in texts.items() if not re.search("[\u02b0-\u036f\u0e00-\u0e7f\ue000-\uf8ff]", text)]
    others = [name for name in others if font["hmtx"][name][0] > 0]
    chosen = [name for name in others if texts[name].isascii()] + rng.permutation(others)[:OTHERS_PER_FACE].tolist()
    labels |= dict.fromkeys(chosen[:: 3 if labels else 1], thai.SHAPES.index(thai.NOT_THAI))
    outlines = load(Program(data.getvalue()).face, map(font.getGlyphID, labels))
    return [(label, outline) for label, outline in zip(labels.values(), outlines, strict=True) if len(outline)]


def examples_of(folder, held_out, rng):
    features, boxes, labels = [], [], []
    for path in sorted(folder.rglob("*")):
        wanted = FACE.search(path.name) and not path.is_symlink() and bool(HELD_OUT.search(path.name)) == held_out
        if wanted and (examples := labelled_outlines(path, rng)):
            own_labels, outlines = zip(*examples, strict=True)
            for _ in range(1 if held_out else COPIES):
                described, own_boxes = describe(*(packed(outlines) if held_out else distorted(outlines, rng)))
                features.append(described.astype(np.float16))
                boxes.append(thai.at_usual_size(own_boxes) * np.float32(1 if held_out else rng.uniform(0.8, 1.15)))
                labels.append(own_labels)
    return map(np.concatenate, (features, boxes, labels))


def train(features, boxes, labels):
    inputs, labels = torch.from_numpy(np.hstack([features, measure(boxes).astype(np.float16)])), torch.tensor(labels)
    widths, loss = (*HIDDEN, len(thai.SHAPES)), torch.nn.functional.cross_entropy
    return fitted(inputs, labels, widths, loss, epochs=EPOCHS, batch=BATCH, rate=3e-3, decay=0.2)


def main(folder):
    if not folder.exists():
        fetch(folder)
    rng = np.random.default_rng(0)
    save(DATA / "thai.bin", train(*examples_of(folder, False, rng)), shapes=" ".join(thai.SHAPES))
    features, boxes, labels = examples_of(folder, True, rng)
    best = thai.network().scores(features.astype(np.float32), boxes).argmax(axis=1)
    mistakes = Counter(f"{thai.SHAPES[a]}>{thai.SHAPES[b]}" for a, b in zip(labels, best, strict=True) if a != b)
    print(f"{np.mean(best == labels):.1%} of {len(labels)} held-out glyphs", mistakes.most_common(20))


if __name__ == "__main__":
    main(Path(sys.argv[1]))
