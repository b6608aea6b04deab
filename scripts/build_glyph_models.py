"""Rebuild pdfq/repair/data from Debian's font packages, and measure it on the typefaces that are held out.

    python -m scripts.build_glyph_models FOLDER [--only shapes|ideographs]

FOLDER keeps the unpacked fonts (4 GB). Needs apt-get, fonttools, scipy and torch, and about 10 minutes of one core.
"""

import argparse
import string
from collections import Counter
from pathlib import Path

import numpy as np
import scipy.linalg
import torch

from pdfq._fast.fonts.raster import FEATURES, describe, measure, sketch
from pdfq.arrays import write_arrays
from pdfq.repair.audit import alphabet
from pdfq.repair.audit.alphabet import INDEX, SHAPES
from pdfq.repair.audit.network import DATA, FORMAT_VERSION, Ideographs, Network
from scripts import glyph_samples as samples

HIDDEN = {"quick": (128, 48), "thorough": (640, 320)}
EPOCHS = {"quick": 6, "thorough": 6}
DESCRIBERS = {"quick": sketch, "thorough": describe}
BATCH = 1024
IDEOGRAPH_DIMENSIONS = 128
FEATURE_STEPS = 160  # descriptions are kept as bytes
GROUPS = {
    "digits": string.digits,
    "lower case": string.ascii_lowercase,
    "capitals": string.ascii_uppercase,
    "punctuation": string.punctuation,
    **{
        group.lower(): getattr(alphabet, group)
        for group in ("WESTERN", "ACCENTED", "VIETNAMESE", "GREEK", "CYRILLIC", "HEBREW", "ARABIC", "KANA", "LIGATURES")
    },
}


def copies_of(label, path):
    """How many distorted copies a glyph gives: more for common characters, and for scripts that few fonts have."""
    if label in alphabet.ARABIC_LIGATURES or label in alphabet.KANA + alphabet.HEBREW + alphabet.ARABIC:
        copies = 5
    elif label in alphabet.ASCII or label in alphabet.LIGATURES[:5] or label in alphabet.UNNAMED:
        copies = 4
    else:
        copies = 0.5 if label in alphabet.VIETNAMESE else 1 if label in alphabet.ACCENTED else 2
    return copies * (3 if samples.EVERYDAY.search(path.as_posix()) else 1)


def examples_of(edges, starts, labels, face):
    """Columns by name: the features for each network, then the boxes, labels and face."""
    columns = {"labels": labels, "faces": np.full(len(labels), face)}
    for name, describer in DESCRIBERS.items():
        features, columns["boxes"] = describer(edges, starts)
        columns[name] = (features * FEATURE_STEPS).round().clip(0, 255).astype(np.uint8)
    return columns


def shape_examples(folder, rng):
    training, held_out = [], []
    for face, path in enumerate(samples.font_files(folder)):
        examples = samples.labelled_outlines(path, rng)
        labels = np.array([INDEX[label] for label, _ in examples])
        outlines = [outline for _, outline in examples]
        copies = np.array([copies_of(label, path) for label, _ in examples]) + rng.random(len(labels))
        chosen = np.repeat(np.arange(len(labels)), copies.astype(int))
        if len(chosen) and samples.HELD_OUT.search(path.as_posix()):
            held_out.append(examples_of(*samples.packed(outlines), labels, face))
        elif len(chosen):
            training.append(examples_of(*samples.distorted([outlines[i] for i in chosen], rng), labels[chosen], face))
    print(f"{len(training)} faces to train on, {len(held_out)} held out", flush=True)
    return [{key: np.concatenate([face[key] for face in part]) for key in part[0]} for part in (training, held_out)]


def train(name, examples, rows):
    columns = examples[name][rows], measure(examples["boxes"][rows]), examples["labels"][rows]
    features, metrics, labels = map(torch.from_numpy, columns)
    widths = (features.shape[1] + metrics.shape[1], *HIDDEN[name], len(SHAPES))
    layers = [torch.nn.Linear(*widths[i : i + 2]) for i in range(3)]
    model = torch.nn.Sequential(layers[0], torch.nn.ReLU(), layers[1], torch.nn.ReLU(), layers[2])
    centre = torch.cat([features[::50].float().mean(0) / FEATURE_STEPS, metrics[::50].mean(0)])
    optimiser = torch.optim.AdamW(model.parameters(), weight_decay=0.1, fused=True)
    steps = len(labels) // BATCH
    schedule = torch.optim.lr_scheduler.OneCycleLR(optimiser, 4e-3, total_steps=steps * EPOCHS[name], pct_start=0.1)
    for epoch in range(EPOCHS[name]):
        total = 0.0
        for batch in torch.randperm(len(labels))[: steps * BATCH].view(steps, BATCH):
            inputs = torch.cat([features[batch] / FEATURE_STEPS, metrics[batch]], dim=1) - centre
            with torch.autocast("cpu", torch.bfloat16):
                loss = torch.nn.functional.cross_entropy(model(inputs), labels[batch])
            optimiser.zero_grad()
            loss.backward()
            optimiser.step()
            schedule.step()
            total += loss.item()
        print(f"{name}: epoch {epoch + 1}, loss {total / steps:.3f}", flush=True)
    layers[0].bias.data -= layers[0].weight.data @ centre
    return layers


def quantised(weights):
    """Bytes, and a scale for each row."""
    scales = np.abs(weights).max(axis=1).clip(1e-6) / 127
    return (weights / scales[:, None]).round().astype(np.int8), scales.astype(np.float32)


def save_network(name, layers):
    arrays = {}
    for i, layer in enumerate(layers):
        arrays[f"weights{i}"], arrays[f"scales{i}"] = quantised(layer.weight.detach().numpy())
        arrays[f"biases{i}"] = layer.bias.detach().numpy()
    write_arrays(DATA / f"{name}.bin", FORMAT_VERSION, arrays, shapes=" ".join(SHAPES))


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


def well_filed(examples):
    """Some fonts keep Cyrillic or ornaments where Latin belongs. A first model gets most of such a group wrong."""
    labels = examples["labels"]
    # With few ornaments to learn from, it cannot learn the disguised ones by heart.
    rows = np.flatnonzero(np.arange(len(labels)) % np.where(labels == INDEX[alphabet.SYMBOL], 24, 3) == 0)
    save_network("quick", train("quick", examples, rows))
    best = best_shapes("quick", examples)
    group_of = np.full(len(SHAPES), len(GROUPS))
    for number, characters in reversed(list(enumerate(GROUPS.values()))):
        group_of[[INDEX[character] for character in characters]] = number
    keys = examples["faces"] * (len(GROUPS) + 1) + group_of[labels]
    right = np.bincount(keys, best == labels) / np.bincount(keys).clip(1)
    # Fonts of icons hold some plain letters and digits too.
    disguised = (labels == INDEX[alphabet.SYMBOL]) & (best < len(string.ascii_letters + string.digits))
    return ((right[keys] > 0.3) | (group_of[labels] == len(GROUPS))) & ~disguised


def build_shapes(folder, rng):
    training, held_out = shape_examples(folder, rng)
    kept = well_filed(training)
    print(f"{kept.sum():,} examples, of {len(kept):,}", flush=True)
    for name in HIDDEN:
        save_network(name, train(name, training, kept))
        report_shapes(name, held_out)


def in_common_use(codepoint):
    """In the first level of the Chinese, Taiwanese, Japanese or Korean national character set."""
    levels = {"gb2312": (0xB0, 0xD7), "big5": (0xA4, 0xC6), "euc_jp": (0xB0, 0xCF), "euc_kr": (0xB0, 0xC8)}
    leads = {encoding: chr(codepoint).encode(encoding, "ignore") for encoding in levels}
    return any(len(leads[name]) == 2 and first <= leads[name][0] <= last for name, (first, last) in levels.items())


def build_ideographs(folder, rng):
    """Linear discriminant analysis. Rare characters have prototypes too, so that they are not taken for common ones."""
    every = [*range(0x4E00, 0x9FA6), *range(0xAC00, 0xD7A4)]
    # A common character has two: one for print, and one for the brush.
    entries = [(code, brush) for code in every for brush in (False, True)[: 1 + in_common_use(code)]]
    codepoints, brushed = map(np.array, zip(*entries, strict=True))
    common = np.isin(codepoints, codepoints[brushed])
    sums, counts = np.zeros((len(codepoints), FEATURES)), np.zeros(len(codepoints))
    moments, held_out = np.zeros((FEATURES, FEATURES)), []
    for path, face, glyphs in samples.ideograph_faces(folder):
        brush = bool(samples.BRUSH.search(path.name))
        rows = np.flatnonzero(np.isin(codepoints, list(glyphs)) & ((brushed == brush) | ~common))
        outlines = samples.load(face, [glyphs[code] for code in codepoints[rows].tolist()])
        features, _ = describe(*samples.packed(outlines))
        rows, features = rows[features.any(axis=1)], features[features.any(axis=1)]
        if samples.HELD_OUT.search(path.as_posix()):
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
    builders = {"shapes": build_shapes, "ideographs": build_ideographs}
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--only", choices=builders)
    args = parser.parse_args()
    args.folder.mkdir(parents=True, exist_ok=True)
    samples.fetch(args.folder)
    torch.manual_seed(0)
    torch.set_num_threads(1)
    torch.set_flush_denormal(True)
    for name, build in builders.items():
        if args.only in (None, name):
            build(args.folder, np.random.default_rng(0))


if __name__ == "__main__":
    main()
