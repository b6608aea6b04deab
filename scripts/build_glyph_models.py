"""Rebuild pdfq/repair/data from Debian's font packages, and measure it on the typefaces that are held out.

    python -m scripts.build_glyph_models FOLDER [--only shapes|proportions|ideographs] [--afresh]

FOLDER keeps the unpacked fonts (4 GB). Needs apt-get, fonttools, freetype-py, uharfbuzz, scipy and torch, and about 15
minutes of one core. The shape networks start from the shipped weights, or with --afresh from nothing, in half an hour.
Run build_decision_model.py afterwards, since that model is fitted to these.
"""

import argparse
import re
import string
from collections import Counter
from pathlib import Path

import freetype
import numpy as np
import scipy.linalg
import torch

from pdfq._fast.fonts.raster import FEATURES, describe, measure, sketch
from pdfq.arrays import map_arrays, write_arrays
from pdfq.extract.fonts import BOLD_NAME, ITALIC_NAME
from pdfq.fonts import open_program
from pdfq.repair.audit import alphabet, code_layouts
from pdfq.repair.audit.alphabet import INDEX, SHAPES
from pdfq.repair.audit.network import DATA, FORMAT_VERSION, Ideographs, Network, unit_boxes
from scripts import glyph_fonts as fonts
from scripts import glyph_samples as samples
from scripts.perceptrons import fit, perceptron, quantised, save

HIDDEN = {"quick": (128, 48), "thorough": (640, 320)}
EPOCHS = {"quick": 3, "thorough": 2}
AFRESH = 3  # times the epochs
DESCRIBERS = {"quick": sketch, "thorough": describe}
BATCH = 1024
MATHS_AXIS = 0.25  # ems
IDEOGRAPH_DIMENSIONS = 128
FEATURE_STEPS = 160  # descriptions are kept as bytes
GROUPS = {
    "digits": string.digits,
    "lower case": string.ascii_lowercase,
    "capitals": string.ascii_uppercase,
    "punctuation": string.punctuation,
    "maths": alphabet.MATHS,
    "units": alphabet.UNITS,
    "arabic ligatures": alphabet.ARABIC_LIGATURES,
    **{
        group.lower(): getattr(alphabet, group)
        for group in ("WESTERN", "ACCENTED", "VIETNAMESE", "GREEK", "CYRILLIC", "HEBREW", "ARABIC", "KANA", "LIGATURES")
    },
}


SIGNS = alphabet.MATHS + alphabet.PICTOGRAPHS + "±×÷°†‡§¶©®™•·"
# The typefaces that TeX and PostScript printers had, which are those that turn up as bitmaps.
BITMAPPED = re.compile(r"/amsfonts/|urw-base35|/[tp]xfonts/|/charter/|/utopia/|/usyr\.|/belleek/|/rsfs/")


def copies_of(label):
    """How many distorted copies a glyph gives: more for common characters, and for those that few fonts have."""
    if label in alphabet.KANA + alphabet.HEBREW + alphabet.ARABIC:
        return 3
    if label in alphabet.ASCII + SIGNS or label in alphabet.LIGATURES[:5] or label in alphabet.UNNAMED:
        return 2.5
    return 0.3 if label in alphabet.VIETNAMESE else 0.6 if label in alphabet.ACCENTED else 1.3


def weight_of(path):
    return 8 if fonts.is_for_signs(path) else 4 if fonts.EVERYDAY.search(path.as_posix()) else 1


def examples_of(edges, starts, labels, face):
    """Columns by name: the features for each network, then the boxes, labels and face."""
    columns = {"labels": labels, "faces": np.full(len(labels), face)}
    for name, describer in DESCRIBERS.items():
        features, columns["boxes"] = describer(edges, starts)
        columns[name] = (features * FEATURE_STEPS).round().clip(0, 255).astype(np.uint8)
    return columns


def joined(parts):
    return {key: np.concatenate([part[key] for part in parts]) for key in parts[0]}


def shape_examples(folder, rng):
    training, held_out = [], []
    for face, path in enumerate(fonts.font_files(folder)):
        if fonts.is_only_for_decisions(path) or not (examples := samples.labelled_outlines(path, rng)):
            continue
        labels = np.array([INDEX[label] for label, _ in examples])
        outlines = [outline for _, outline in examples]
        copies = np.array([copies_of(label) for label, _ in examples]) * weight_of(path) + rng.random(len(labels))
        chosen = np.repeat(np.arange(len(labels)), copies.astype(int))
        if fonts.HELD_OUT.search(path.as_posix()):
            held_out.append(examples_of(*fonts.packed(outlines), labels, face))
        elif len(chosen):
            looseness = np.array([1 if label.isalnum() and label not in alphabet.GREEK else 2 for label, _ in examples])
            bitmap_share = 0.45 if BITMAPPED.search(path.as_posix()) else 0.03
            edges, starts = samples.distorted([outlines[i] for i in chosen], rng, bitmap_share, looseness[chosen])
            training.append(examples_of(edges, starts, labels[chosen], face))
    print(f"{len(training)} faces to train on, {len(held_out)} held out", flush=True)
    return joined(training), joined(held_out)


def start_from_shipped(name, layers):
    """A new shape starts with no weights of its own."""
    arrays, notes = map_arrays(DATA / f"{name}.bin", FORMAT_VERSION)
    known = {shape: row for row, shape in enumerate(notes["shapes"].split(" "))}
    for i, layer in enumerate(layers):
        weights, biases = arrays[f"weights{i}"] * arrays[f"scales{i}"][:, None], arrays[f"biases{i}"]
        if layer is layers[-1]:
            rows = [known.get(shape, -1) for shape in SHAPES]
            weights, biases = (np.concatenate([a, a.mean(axis=0, keepdims=True)])[rows] for a in (weights, biases))
        layer.weight.data, layer.bias.data = torch.tensor(weights), torch.tensor(biases)


def input_batches(features, boxes):
    features, metrics = torch.from_numpy(features), torch.from_numpy(measure(boxes))
    return lambda rows: torch.cat([features[rows] / FEATURE_STEPS, metrics[rows]], dim=1)


def train_shapes(name, examples, rows, afresh):
    inputs, labels = input_batches(examples[name], examples["boxes"]), torch.from_numpy(examples["labels"])
    layers = perceptron(inputs([0]).shape[1], *HIDDEN[name], len(SHAPES))
    if not afresh:
        start_from_shipped(name, layers)

    def loss(outputs, batch):
        return torch.nn.functional.cross_entropy(outputs, labels[batch])

    fit(layers, inputs, loss, rows, EPOCHS[name] * (AFRESH if afresh else 1), BATCH, rate=4e-3 if afresh else 2e-3)
    return layers


def save_shapes(name, layers):
    save(DATA / f"{name}.bin", layers, shapes=" ".join(SHAPES))


def best_shapes(name, examples):
    model, starts = Network(name), range(0, len(examples[name]), BATCH)
    batches = (
        (examples[name][i : i + BATCH] / np.float32(FEATURE_STEPS), examples["boxes"][i : i + BATCH]) for i in starts
    )
    return np.concatenate([model.scores(*batch).argmax(axis=1) for batch in batches])


def report_shapes(name, examples):
    best, labels = best_shapes(name, examples), examples["labels"]
    for group, characters in GROUPS.items():
        rows = np.isin(labels, [INDEX[character] for character in characters])
        wrong = rows & (best != labels)
        mistakes = Counter(f"{SHAPES[a]}>{SHAPES[b]}" for a, b in zip(labels[wrong], best[wrong], strict=True))
        print(f"{name}, {group}: {1 - wrong.sum() / rows.sum():.1%} of {rows.sum()}", *dict(mistakes.most_common(8)))


def well_filed(examples, afresh):
    """Some fonts keep Cyrillic or ornaments where Latin belongs. A first model gets most of such a group wrong."""
    labels = examples["labels"]
    # With few ornaments to learn from, it cannot learn the disguised ones by heart.
    rows = np.flatnonzero(np.arange(len(labels)) % np.where(labels == INDEX[alphabet.SYMBOL], 24, 3) == 0)
    save_shapes("quick", train_shapes("quick", examples, rows, afresh))
    best = best_shapes("quick", examples)
    group_of = np.full(len(SHAPES), len(GROUPS))
    for number, characters in reversed(list(enumerate(GROUPS.values()))):
        group_of[[INDEX[character] for character in characters]] = number
    keys = examples["faces"] * (len(GROUPS) + 1) + group_of[labels]
    right = np.bincount(keys, best == labels) / np.bincount(keys).clip(1)
    # Fonts of icons hold some plain letters and digits too.
    disguised = (labels == INDEX[alphabet.SYMBOL]) & (best < len(string.ascii_letters + string.digits))
    return ((right[keys] > 0.3) | (group_of[labels] == len(GROUPS))) & ~disguised


def build_shapes(folder, rng, afresh):
    training, held_out = shape_examples(folder, rng)
    kept = np.flatnonzero(well_filed(training, afresh))
    print(f"{len(kept):,} examples, of {len(training['labels']):,}", flush=True)
    for name in HIDDEN:
        save_shapes(name, train_shapes(name, training, kept, afresh))
        report_shapes(name, held_out)


def proportion_examples(path, copies, rng):
    """Bitmaps of a font's glyphs, each with what `pdfq.repair.bitmaps.proportions` tells of it."""
    program = open_program(path.read_bytes())
    if program is None:
        return None
    wanted = {*alphabet.ASCII, *alphabet.LIGATURES[:5], *alphabet.PUNCTUATION[:8], *alphabet.ACCENTS}
    pairs = fonts.labelled_glyphs(path, program, rng)
    pairs = [(label, glyph) for label, glyph in pairs if label in wanted or BITMAPPED.search(path.as_posix())]
    pairs = [pair for pair in pairs for _ in range(copies if pair[0] in wanted or path.suffix == ".pfb" else 1)]
    outlines = fonts.load(program.face, [glyph for _, glyph in pairs])
    drawn = [(glyph, edges) for (_, glyph), edges in zip(pairs, outlines, strict=False) if len(edges)]
    if not drawn:
        return None
    features, boxes = describe(*fonts.packed([samples.random_bitmap(edges, rng) for _, edges in drawn]))
    face = freetype.Face(str(path))
    widths = np.array([face.get_advance(glyph, freetype.FT_LOAD_NO_SCALE) for glyph, _ in drawn]) / face.units_per_EM
    left, bottom, right, top = boxes.T
    # TeX's large signs hang from their baseline, and are then raised to the middle of the line.
    depth = np.where((top < 0.15) & (bottom < -0.5), MATHS_AXIS - (top - bottom) / 2, bottom)
    for_signs = fonts.is_for_signs(path)
    bold = face.style_flags & freetype.FT_STYLE_FLAG_BOLD or BOLD_NAME.search(path.stem)
    italic = (face.style_flags & freetype.FT_STYLE_FLAG_ITALIC or ITALIC_NAME.search(path.stem)) and not (
        for_signs and fonts.layout_of(path) is not code_layouts.TEX_MATHS_ITALIC
    )
    styles = [np.full(len(drawn), bool(style)) for style in (bold, italic, np.ptp(widths) < 0.01 and not for_signs)]
    size = -np.log(np.maximum(right - left, top - bottom).clip(0.01))
    # A mark with no width of its own is placed by its ink.
    bearings = [side.clip(-0.25, 0.3) * (widths > 0) for side in (left, widths - right)]
    return {
        "features": (features * FEATURE_STEPS).round().clip(0, 255).astype(np.uint8),
        "boxes": unit_boxes(boxes),
        "targets": np.stack([size, depth, *bearings, *styles], axis=1).astype(np.float32),
    }


def build_proportions(folder, rng, _):
    """A Laplace distribution for each length, since a shape such as `o` leaves its size in doubt."""
    training, held_out = [], []
    for path in fonts.font_files(folder):
        name = path.as_posix()
        copies = 14 if "/amsfonts/" in name else 8 if BITMAPPED.search(name) else int(rng.random() < 0.3)
        usable = copies and not fonts.ORNAMENTS.search(name) and not fonts.is_only_for_decisions(path)
        if usable and (examples := proportion_examples(path, copies, rng)):
            (held_out if fonts.HELD_OUT.search(name) else training).append(examples)
    training, held_out = joined(training), joined(held_out)
    inputs, targets = input_batches(training["features"], training["boxes"]), torch.from_numpy(training["targets"])
    layers = perceptron(inputs([0]).shape[1], 256, 128, 11)

    def loss(outputs, batch):
        lengths, styles, spreads = outputs.split([4, 3, 4], dim=1)
        spreads = spreads.clamp(min=-5)
        misfit = (lengths - targets[batch, :4]).abs() / spreads.exp() + spreads
        return misfit.mean() + 2 * torch.nn.functional.binary_cross_entropy_with_logits(styles, targets[batch, 4:])

    fit(layers, inputs, loss, np.arange(len(targets)), epochs=12, batch=512, rate=2e-3)
    save(DATA / "proportions.bin", layers)
    told = Network("proportions").scores(held_out["features"] / np.float32(FEATURE_STEPS), held_out["boxes"])
    errors = np.median(abs(told[:, :4] - held_out["targets"][:, :4]), axis=0)
    print("proportions: median error of log size, depth and bearings", errors.round(3))
    print("proportions: bold, italic, monospace", ((told[:, 4:7] > 0) == held_out["targets"][:, 4:]).mean(axis=0))


def in_common_use(codepoint):
    """In the first level of the Chinese, Taiwanese, Japanese or Korean national character set."""
    levels = {"gb2312": (0xB0, 0xD7), "big5": (0xA4, 0xC6), "euc_jp": (0xB0, 0xCF), "euc_kr": (0xB0, 0xC8)}
    leads = {encoding: chr(codepoint).encode(encoding, "ignore") for encoding in levels}
    return any(len(leads[name]) == 2 and first <= leads[name][0] <= last for name, (first, last) in levels.items())


def build_ideographs(folder, rng, _):
    """Linear discriminant analysis. Rare characters have prototypes too, so that they are not taken for common ones."""
    every = [*range(0x4E00, 0x9FA6), *range(0xAC00, 0xD7A4)]
    # A common character has two: one for print, and one for the brush.
    entries = [(code, brush) for code in every for brush in (False, True)[: 1 + in_common_use(code)]]
    codepoints, brushed = map(np.array, zip(*entries, strict=True))
    common = np.isin(codepoints, codepoints[brushed])
    sums, counts = np.zeros((len(codepoints), FEATURES)), np.zeros(len(codepoints))
    moments, held_out = np.zeros((FEATURES, FEATURES)), []
    for path, face, glyphs in fonts.ideograph_faces(folder):
        brush = bool(fonts.BRUSH.search(path.name))
        rows = np.flatnonzero(np.isin(codepoints, list(glyphs)) & ((brushed == brush) | ~common))
        outlines = fonts.load(face, [glyphs[code] for code in codepoints[rows].tolist()])
        features, _ = describe(*fonts.packed(outlines))
        rows, features = rows[features.any(axis=1)], features[features.any(axis=1)]
        if fonts.HELD_OUT.search(path.as_posix()):
            held_out.append((path.stem, codepoints[rows[common[rows]]], features[common[rows]]))
            continue
        sums[rows] += features
        counts[rows] += 1
        moments += features.T @ features
    codepoints, common, sums, counts = (column[counts > 0] for column in (codepoints, common, sums, counts))
    means = sums / counts[:, None]
    within = (moments - means.T @ sums) / counts.sum()
    within += np.eye(FEATURES) * np.trace(within) / FEATURES * 0.05
    _, axes = scipy.linalg.eigh(np.cov(means[common].T), within)
    centre, projection = means[common].mean(axis=0), axes[:, -IDEOGRAPH_DIMENSIONS:]
    prototypes = (means - centre) @ projection
    arrays = {"codepoints": codepoints.astype(np.uint16), "common": common, "centre": centre.astype(np.float32)}
    arrays["projection"], arrays["projection_scales"] = quantised(projection.T)
    arrays["prototypes"], arrays["scales"] = quantised(prototypes / np.linalg.norm(prototypes, axis=1, keepdims=True))
    write_arrays(DATA / "ideographs.bin", FORMAT_VERSION, arrays)
    model = Ideographs()
    for name, truth, features in held_out:
        chosen = rng.permutation(len(truth))[:2000]
        right = codepoints[model.search(features[chosen]).argmax(axis=1)] == truth[chosen]
        print(f"ideographs, {name}: {right.mean():.1%} of {len(chosen)}")


def main():
    builders = {"shapes": build_shapes, "proportions": build_proportions, "ideographs": build_ideographs}
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--only", choices=builders)
    parser.add_argument("--afresh", action="store_true")
    args = parser.parse_args()
    fonts.fetch(args.folder, fonts.PACKAGES + fonts.HELD_OUT_PACKAGES)
    for name, build in builders.items():
        if args.only in (None, name):
            build(args.folder, np.random.default_rng(0), args.afresh)


if __name__ == "__main__":
    main()
