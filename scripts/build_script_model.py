"""Train pdfq/ocr/data/scripts.bin, which tells a line's script from its pixels. It takes about six minutes.

    python -m scripts.build_script_model SOURCES

SOURCES is a folder in which the packages of scripts/ocr_packages.txt are unpacked.
"""

import sys
from pathlib import Path

import numpy as np
import torch
from PIL import Image, ImageDraw, ImageOps
from torch import nn
from torch.nn import functional

from pdfq._fast.render.pixels import resample
from pdfq.arrays import write_arrays
from pdfq.ocr import script_model
from pdfq.ocr.languages import LATIN, languages_of
from pdfq.ocr.script_model import CLASSES, HEIGHT, LAYERS, WIDTH
from pdfq.segment.strips import paper_shade
from scripts.printed_lines import Printer

LINES = 450
WEIGHTS = {LATIN: 6, "none": 5, "Cyrillic": 2, "Devanagari": 2, "Greek": 1.5, "Han": 1.5}
"""Some classes need more lines, since they have more looks or are nearer to others."""
STEPS, BATCH = 6000, 48
TALL = 48
FORMULA = [*"xyzabnfgijkpqrtABCFPSTαβγδλμπσφ0123", *"=+-()()[],/<|", "  ", " = ", " + "]
SAMPLED_LATIN = "en en en en en en de fr es pt it pl cs tr hu ro sv lt hr sk"


def latin_text(printer: Printer, text: str) -> str:
    """Figures and formulas count as Latin, since its engines read them."""
    kind = printer.random.random()
    if kind < 0.1:
        return "".join(printer.pick(FORMULA) for _ in range(30))
    if kind < 0.2:
        return "".join(printer.pick("01234567890123456789.,-/% ") for _ in range(30))
    return text


def drawing(printer: Printer) -> Image.Image:
    """Shapes, bars with ragged edges, or the blotches of a photograph."""
    random, size = printer.random, (8 * TALL, TALL)
    if random.random() < 0.45:
        cells = np.maximum(np.divide(size, np.exp(random.uniform(0.5, 3.5, 2))), 2).astype(int)
        grain = np.asarray(Image.fromarray(random.random(cells[::-1], "f4")).resize(size, Image.Resampling.BICUBIC))
        grain = grain + printer.pick([0, 0, 1, -1, 4, -4]) * np.linspace(-1, 1, TALL)[:, None]
        shades = (grain - random.uniform(0.2, 0.6)) * printer.pick([2, 50]) + 0.5
        return Image.fromarray((255 * shades.clip(0, 1)).astype(np.uint8))
    image = Image.new("L", size, 255)
    draw = ImageDraw.Draw(image)
    for _ in range(random.integers(4, 50)):
        corner = random.random(2) * size - 10
        box = [*corner, *(corner + random.exponential([printer.pick([18, 18, 150]), 18]))]
        shade, width = int(random.integers(160)), int(random.integers(1, 6))
        shape = printer.pick([draw.line, draw.ellipse, draw.rectangle])
        shape(box, **{"fill" if shape == draw.line or random.random() < 0.2 else "outline": shade}, width=width)
    return image


def sideways(printer: Printer, tags: dict[str, list[str]]) -> Image.Image:
    """A slice through a column of lines."""
    slices = [np.asarray(printed(printer, LATIN, tags))[6:-6, : TALL + 40][:, -TALL:] for _ in range(5)]
    column = np.vstack([np.pad(each, [(0, 0), (0, TALL - each.shape[1])], constant_values=245) for each in slices])
    return Image.fromarray(np.rot90(column, printer.pick([1, 3])))


def printed(printer: Printer, script: str, tags: dict[str, list[str]]) -> Image.Image:
    uniform = printer.random.uniform
    if script == "none":
        if (kind := uniform()) < 0.4:
            return drawing(printer) if kind < 0.32 else sideways(printer, tags)
        return printed(printer, printer.pick([*tags, *[LATIN] * 12]), tags).rotate(180)
    tag = printer.pick(tags[script])
    text = printer.text(tag, 16 if script in ("Han", "Hangul") else 36)
    text = latin_text(printer, text) if script == LATIN else text
    text = text.upper() if uniform() < 0.12 and script != "Georgian" else text
    em, leading = uniform(0.48, 0.82) * TALL, uniform(1.05, 1.6) * (uniform() < 0.3)
    image = printer.line(text, printer.font(tag), em, TALL, uniform(0.63, 0.76) * TALL, leading)
    if uniform() < 0.12:
        ImageDraw.Draw(image).line([0, 0.82 * TALL, image.width, 0.82 * TALL], 0, 2)
    if script == LATIN and uniform() < 0.04:  # a chart's key, or a box to tick
        key = [4, 0.2 * TALL, uniform(0.7, 2.5) * TALL, 0.75 * TALL]
        image = ImageOps.expand(image, (round(key[2]), 0, 0, 0), 255)
        ImageDraw.Draw(image).rectangle(key, int(uniform(0, 255)), 0, 2)
    level = int(uniform(110, 195)) if uniform() < 0.4 else None
    return printer.scanned(image, uniform(0, 1.3), uniform(0, 12), level)


def scaled(image: Image.Image, stretch: float) -> np.ndarray:
    step, line = TALL / HEIGHT, np.array(image)
    width = max(round(image.width * stretch / step), 1)
    pixels = resample(line, np.array([[step / stretch, 0, 0], [0, step, 0]]), HEIGHT, width)
    ink, paper = float(line.min()), float(paper_shade(line))
    return ((paper - pixels) / max(paper - ink, 16)).clip(0, 1).astype(np.float16)


def batch_of(lines: list[np.ndarray], random: np.random.Generator) -> torch.Tensor:
    """A window of each line, some cut short, all a little slanted, moved and resized."""
    batch = np.zeros((len(lines), 1, HEIGHT, WIDTH), np.float32)
    for window, line in zip(batch, lines, strict=True):
        width = min(line.shape[1], WIDTH if random.random() < 0.85 else random.integers(40, WIDTH))
        start = random.integers(line.shape[1] - width + 1)
        window[0, :, :width] = line[:, start : start + width]
    spread = np.array([[0.08, 0.025, 0], [0.02, 0.07, 0.04]])
    turns = torch.tensor(np.eye(2, 3) + spread * random.normal(size=(len(lines), 2, 3)), dtype=torch.float32)
    grid = functional.affine_grid(turns, list(batch.shape), align_corners=False)
    return functional.grid_sample(torch.from_numpy(batch), grid, align_corners=False)


def train(lines: list[np.ndarray], labels: np.ndarray, random: np.random.Generator) -> dict[str, np.ndarray]:
    torch.manual_seed(0)
    inputs = [1, *(channels for channels, _, _ in LAYERS)]
    blocks = [
        nn.Sequential(nn.Conv2d(before, *layer, bias=False), nn.BatchNorm2d(layer[0]), nn.ReLU(inplace=True))
        for before, layer in zip(inputs, LAYERS, strict=False)
    ]
    body, head = nn.Sequential(*blocks).to(memory_format=torch.channels_last), nn.Linear(2 * inputs[-1], len(CLASSES))
    optimiser = torch.optim.AdamW([*body.parameters(), *head.parameters()], weight_decay=0.05)
    schedule = torch.optim.lr_scheduler.OneCycleLR(optimiser, 6e-3, total_steps=STEPS, pct_start=0.15)
    right = 0.0
    for step in range(1, STEPS + 1):
        chosen = random.integers(len(lines), size=BATCH)
        features, wanted = body(batch_of([lines[i] for i in chosen], random)), torch.from_numpy(labels[chosen])
        logits = head(torch.hstack([features.mean((2, 3)), features.amax((2, 3))]))
        optimiser.zero_grad()
        functional.cross_entropy(logits, wanted, label_smoothing=0.02).backward()
        optimiser.step()
        schedule.step()
        right += float((logits.argmax(1) == wanted).float().mean())
        if step % 200 == 0:
            print(f"step {step}: {right / 200:.1%} of windows right", flush=True)
            right = 0.0
    arrays = {"weights": head.weight.T, "biases": head.bias}
    for index, block in enumerate(body.eval()):
        layer = nn.utils.fuse_conv_bn_eval(block[0], block[1])
        arrays |= {f"weights{index}": layer.weight.permute(2, 3, 1, 0).flatten(0, 2), f"biases{index}": layer.bias}
    return {name: array.detach().numpy().astype(np.float16) for name, array in arrays.items()}


def main(root: Path) -> None:
    printer = Printer(root)
    wanted = {script: languages_of(script)[:3] for script in CLASSES[:-1]} | {LATIN: SAMPLED_LATIN.split()}
    tags = {script: list(filter(printer.has, wanted[script])) for script in wanted}
    labels = np.repeat(np.arange(len(CLASSES)), [round(LINES * WEIGHTS.get(script, 1)) for script in CLASSES])
    lines = [scaled(printed(printer, CLASSES[label], tags), printer.random.uniform(0.8, 1.2)) for label in labels]
    write_arrays(script_model.PATH, script_model.FORMAT_VERSION, train(lines, labels, printer.random))


if __name__ == "__main__":
    main(Path(sys.argv[1]))
