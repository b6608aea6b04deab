"""Rebuild pdfq/texts/data/garbled.bin, and measure it on the languages that are held out.

    python -m scripts.build_text_model FOLDER

FOLDER is that of build_language_model.py, and gets LibreOffice's translations too. Needs torch, and three minutes.
"""

import math
import sys
import zlib
from pathlib import Path
from random import Random

import numpy as np
import torch

from pdfq.arrays import write_arrays
from pdfq.quality.strings import decoded
from pdfq.texts import scoring
from scripts import language_sources, perceptrons
from scripts import text_samples as samples

TEXTS = 100_000
HIDDEN, EPOCHS, BATCH = (96, 48), 30, 512
HELD_OUT_ONE_IN = 8
FEWEST_PHRASES = 60
GARBLED_PRIOR = 0.2
"""The share of garbled texts that the probabilities suppose."""


def examples(collections, code, count, rng):
    """Texts, each with its kind of damage, or with "" if it is sound. About half are."""
    for _, _, phrases in rng.choices(collections, [weight for _, weight, _ in collections], k=count):
        length = round(math.exp(rng.uniform(math.log(20), math.log(1300))))
        text, style = samples.prose(phrases, length, rng), rng.random()
        if style < 0.15:
            cut = rng.choice([0, rng.randrange(length)])
            yield text[:cut] + "\n" + samples.not_prose(phrases, code, length - cut, rng), ""
        elif style < 0.2 and text.isascii():
            yield samples.respelt(text, rng), ""
        elif style < 0.22:
            yield samples.in_another_script(text, rng), ""
        elif style < 0.56:
            yield text, ""
        elif spoilt := samples.garbled(text, kind := rng.choice(samples.KINDS), rng):
            yield spoilt, kind


def described(collections, code, count, rng):
    texts, kinds = zip(*examples(collections, code, count, rng), strict=True)
    return scoring.describe(list(map(decoded, texts))), np.array(kinds), np.array(list(map(len, texts)))


def train(features, labels):
    inputs, labels = torch.from_numpy(features), torch.from_numpy(labels).float()[:, None]
    loss, spread = torch.nn.functional.binary_cross_entropy_with_logits, inputs.std(0).clip(0.01)
    layers = perceptrons.fitted(
        inputs, labels, (*HIDDEN, 1), loss, epochs=EPOCHS, batch=BATCH, rate=5e-3, decay=0.1, spread=spread
    )
    layers[2].bias.data += torch.logit(torch.tensor(GARBLED_PRIOR)) - torch.logit(labels.mean())
    return layers


def report(features, kinds, lengths):
    scores = scoring.probabilities(features)
    for name, rows in (("under 100 characters", lengths < 100), ("longer", lengths >= 100)):
        sound, broken = np.sort(scores[rows & (kinds == "")]), scores[rows & (kinds != "")]
        print(f"{name}: ROC AUC {np.searchsorted(sound, broken).mean() / len(sound):.4f}; over 0.5:")
        print(
            *(
                f"{kind or 'sound'} {np.mean(scores[rows & (kinds == kind)] > 0.5):.1%}"
                for kind in np.unique(kinds[rows])
            )
        )


def main(root):
    if not root.exists():
        language_sources.fetch(root)
    if not (root / "usr/lib/libreoffice").exists():
        samples.fetch(root)
    rng, parts = Random(0), ([], [])
    torch.manual_seed(0)
    for name, weight, phrases in samples.collections(root):
        held_out = zlib.crc32(name[:2].encode()) % HELD_OUT_ONE_IN == 0 and not name.startswith("en")
        if len(phrases) >= FEWEST_PHRASES:
            parts[held_out].append((name, weight, phrases))
    code = samples.source_code(root)
    features, kinds, _ = described(parts[0], code, TEXTS, rng)
    arrays = {}
    for i, layer in enumerate(train(features, kinds != "")):
        arrays[f"weights{i}"], arrays[f"biases{i}"] = layer.weight.detach().numpy(), layer.bias.detach().numpy()
    write_arrays(scoring.PATH, scoring.FORMAT_VERSION, arrays)
    report(*described(parts[1], code, TEXTS // 6, rng))


if __name__ == "__main__":
    main(Path(sys.argv[1]))
