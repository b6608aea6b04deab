"""Rebuild pdfq/repair/indic/data from open fonts and word lists.

    python -m scripts.build_indic_models FOLDER [--only NAME...] [--into FOLDER]

FOLDER keeps the unpacked packages (1 GB) and the examples. A NAME is a script, or `scripts` for the model that tells
them apart, which needs the examples of them all. Needs apt-get, npm, Tesseract's tools, fonttools, uharfbuzz and torch,
and about 15 minutes of one core.
"""

import argparse
import string
from pathlib import Path

import numpy as np
import torch

from pdfq._fast.fonts.raster import measure
from pdfq._fast.indic.spelling import EDGE, ORDER, STEPS_PER_NAT, build_table
from pdfq.arrays import write_arrays
from pdfq.repair.audit.network import FORMAT_VERSION
from pdfq.repair.indic.models import NOTHING, PIECE
from pdfq.repair.indic.scripts import DATA, SCRIPTS
from scripts.indic import samples, sources
from scripts.indic.shapes import Catalogue, Typeface
from scripts.indic.spelling import Writing, count_ngrams
from scripts.perceptrons import fit, layer_arrays, perceptron

CELLS, HIDDEN_SHARE = 64, 0.12
HIDDEN = (320, 192)
MOST_CLASSES = 600
# For each script: thousands of examples, and the bits of its table of n-grams.
SIZES = {"devanagari": (420, 18), "bengali": (300, 17), "tamil": (150, 17), "telugu": (330, 17), "kannada": (300, 17)}
USUAL_SIZE = (150, 17)


def train(features, boxes, labels, hidden, classes, epochs):
    """A perceptron, as arrays."""
    features, metrics, labels = map(torch.from_numpy, (features, measure(boxes), labels))
    centre = features[::50].float().mean(dim=0).view(CELLS, -1) / samples.FEATURE_STEPS

    def inputs(rows):
        """Hiding some cells of each description keeps the network from resting on a detail of the few typefaces."""
        shown = (torch.rand(len(rows), CELLS, 1) > HIDDEN_SHARE) / (1 - HIDDEN_SHARE)
        cells = centre + shown * (features[rows].view(len(rows), CELLS, -1) / samples.FEATURE_STEPS - centre)
        return torch.cat([cells.flatten(1), metrics[rows]], dim=1)

    def loss(outputs, rows):
        return torch.nn.functional.cross_entropy(outputs, labels[rows])

    layers = perceptron(features.shape[1] + metrics.shape[1], *hidden, classes)
    fit(layers, inputs, loss, np.arange(len(labels)), epochs, batch=512, rate=4e-3, decay=0.15)
    return layer_arrays(layers)


def ngram_table(writing, weights, bits):
    keys, *costs = count_ngrams(writing.running_text(weights, EDGE), EDGE, ORDER, int(0.75 * 2**bits))
    costs, backoffs = ((values * STEPS_PER_NAT).round().clip(0, 255).astype(np.uint8) for values in costs)
    return build_table(keys, costs, backoffs, bits)


def latin_typefaces(folder):
    typefaces = [Typeface(path) for path in sources.font_files(folder) if sources.LATIN.search(path.name)]
    for typeface in typefaces:
        typeface.scale = 0.95
    return typefaces


def examples(writing, weights, paths, count, folder, rng):
    """What each class stands for, and columns to learn them from."""
    catalogue = Catalogue(writing, weights, rng)
    for path in paths:
        catalogue.add(Typeface(path))
    classes = catalogue.classes(MOST_CLASSES)
    atoms = ["", "", "a", "", *samples.BORROWED, *(catalogue.labels[key].most_common(1)[0][0] for key in classes)]
    print(f"{writing.script.name}: {len(atoms)} classes, from {len(paths)} fonts and {len(weights)} words", flush=True)
    columns = samples.described(samples.shape_samples(catalogue, classes, latin_typefaces(folder), count, rng), rng)
    samples.outline_of.cache_clear()
    return atoms, columns


def write_model(target, writing, atoms, columns, ngrams):
    spellings = list(map(writing.symbols, atoms))
    width = max(map(len, spellings)) + 1
    symbols = np.array([list(spelling.ljust(width, b"\0")) for spelling in spellings], np.uint8)
    arrays = train(*columns, HIDDEN, len(atoms), epochs=3) | {"ngrams": ngrams, "symbols": symbols}
    write_arrays(target / f"{writing.script.name}.bin", FORMAT_VERSION, arrays, texts=list(map(writing.text, atoms)))


def build_script(script, folder, target, rng):
    writing, weights = Writing(script), sources.words_of(script, folder)
    thousands, bits = SIZES.get(script.name, USUAL_SIZE)
    atoms, columns = examples(writing, weights, sources.fonts_of(script, folder), 1000 * thousands, folder, rng)
    features, boxes, labels = columns
    own = np.flatnonzero((labels > NOTHING + len(samples.BORROWED)) | (labels == PIECE))
    own = rng.choice(own, 25_000, p=(chances := 1 / (labels[own] + 100.0) ** 2) / chances.sum(), replace=False)
    np.savez(folder / f"{script.name}.npz", features=features[own], boxes=boxes[own])
    write_model(target, writing, atoms, columns, ngram_table(writing, weights, bits))


def build_script_model(folder, target, rng):
    """Its classes are `SCRIPTS`, and then all else."""
    latin, outlines = latin_typefaces(folder), []
    for path in sources.font_files(folder):
        if sources.OTHER_SCRIPTS.search(path.name):
            typeface = Typeface(path)
            typeface.scale = 1.1
            characters = list(typeface.characters)
            outlines += samples.outlines_of([typeface], [chr(samples.pick(characters, rng)) for _ in range(500)])
    alphabets = 6 * string.ascii_letters + 3 * string.digits + string.punctuation
    for typeface in latin:
        typeface.scale = rng.uniform(0.9, 1.3)
    outlines += samples.outlines_of(latin, alphabets + "".join(map(chr, [*range(0x391, 0x3CA), *range(0x410, 0x450)])))
    other = samples.described([samples.Sample(samples.pick(outlines, rng), 0) for _ in range(80_000)], rng)[:2]
    parts = [tuple(np.load(folder / f"{script.name}.npz").values()) for script in SCRIPTS] + [other]
    labels = np.repeat(np.arange(len(parts)), [len(features) for features, _ in parts])
    arrays = train(*map(np.concatenate, zip(*parts, strict=True)), labels, (96, 48), len(parts), epochs=4)
    write_arrays(target / "scripts.bin", FORMAT_VERSION, arrays)


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--only", nargs="+", default=[*(script.name for script in SCRIPTS), "scripts"])
    parser.add_argument("--into", type=Path, default=DATA)
    args = parser.parse_args()
    args.folder.mkdir(parents=True, exist_ok=True)
    sources.fetch(args.folder)
    for name in args.only:
        rng = np.random.default_rng(0)
        if name == "scripts":
            build_script_model(args.folder, args.into, rng)
        else:
            build_script(next(script for script in SCRIPTS if script.name == name), args.folder, args.into, rng)


if __name__ == "__main__":
    main()
