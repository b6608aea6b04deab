"""EasyOCR's networks, run directly.

Its `Reader` reads one line at a time on a CPU, gives no positions, and prints while it downloads.
"""

from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import replace
from functools import cache, partial
from pathlib import Path
from typing import Any

import numpy as np
import torch
from easyocr import config
from easyocr.craft import CRAFT
from easyocr.craft_utils import getDetBoxes
from easyocr.imgproc import normalizeMeanVariance
from easyocr.model import model as first_generation
from easyocr.model import vgg_model as second_generation
from numpy.typing import NDArray
from torch.nn.utils import fuse_conv_bn_eval

from pdfq.errors import UsageError
from pdfq.ocr.engines import weights
from pdfq.ocr.engines.ctc import LineModel
from pdfq.ocr.engines.easy_eight_bit import in_eight_bits
from pdfq.ocr.engines.protocol import Reading
from pdfq.ocr.engines.punctuation import corrected
from pdfq.ocr.engines.threads import in_parallel, thread_count
from pdfq.ocr.languages import needed_characters, spelling_in
from pdfq.ocr.visual_order import with_marks_after_letters
from pdfq.render.geometry import Edges, Points, tiles
from pdfq.render.picture import Grey, inked

CODES = {"zh-Hans": "ch_sim", "zh-Hant": "ch_tra", "sr": "rs_cyrillic", "sr-Latn": "rs_latin", "tg": "tjk"}
FAMILIES = {
    "english_g2": ["en"],
    "latin_g2": config.latin_lang_list,
    "cyrillic_g2": config.cyrillic_lang_list,
    "arabic_g1": config.arabic_lang_list,
    "devanagari_g1": config.devanagari_lang_list,
    "bengali_g1": config.bengali_lang_list,
    "zh_sim_g2": ["ch_sim"],
    "zh_tra_g1": ["ch_tra"],
    "japanese_g2": ["ja"],
    "korean_g2": ["ko"],
    "thai_g1": ["th"],
    "telugu_g2": ["te"],
    "kannada_g2": ["kn"],
}
"""Each recogniser, and the languages that it reads beside English.

Tamil's is left out: EasyOCR lists 127 classes for weights that have 143, so that they cannot be loaded.
"""

ALPHABETIC = ("english_g2", "latin_g2", "cyrillic_g2")
"""Those whose readings are checked for spelling and punctuation. Other scripts have their own dots on the baseline."""

STRETCH = 1.15
"""Lines are widened, or the network skips the narrow letters of close-set type."""
DRAFT_HEIGHT, TRIMMED_HEIGHT = 48, 36
"""English takes half the time at the first. Its few more mistakes are in words that a second engine reads again.

Most lines have paper above and below, without which their letters are as large at the second.
"""
TRIMMED_ROWS = (0.125, 0.91)
TRIMMED_STRETCH = 1.05
MOST_INK_TRIMMED = 0.01
CPU_BATCH_WIDTH = 8192
GPU_BATCH_WIDTH = 65_536
TORCH_WIDTH_STEP = 1.25
"""torch keeps a compiled kernel, and its memory, for each shape that it meets."""
DETECTOR_TILE = 640
"""CRAFT takes about a kilobyte a pixel."""
DETECTOR_MARGIN = 32
DETECTOR_THREADS = 4

Network = Callable[[NDArray[np.float32]], NDArray[np.float32]]
"""From a batch of lines to each frame's logits."""


class EasyOcr:
    name = "easyocr"

    def __init__(self, folder: Path | None, device: str) -> None:
        """Weights come from `folder` alone if there is one. Otherwise they are downloaded to EasyOCR's own."""
        self._folder = folder or Path(config.MODULE_PATH) / "model"
        self._download = folder is None
        self.device = _best_device() if device == "auto" else device
        # Where the processor has bfloat16 instructions they halve the time; elsewhere they are emulated, slowly.
        is_halved = self.device == "cpu" and torch.cpu._is_avx512_bf16_supported()
        self._dtype = torch.bfloat16 if is_halved else torch.float32
        self._load_recogniser = cache(self._new_recogniser)
        self._load_detector = cache(self._new_detector)

    def alphabet(self, languages: Sequence[str]) -> frozenset[str]:
        family = _family(languages)
        characters = _recogniser_entry(family)["characters"]
        return frozenset(characters) - {characters[index - 1] for index in _forbidden(family, tuple(languages))}

    def prepare(self, languages: Sequence[str]) -> None:
        with _one_thread_each():
            self._load_recogniser(_family(languages))

    def draft(self, lines: Sequence[Grey], languages: Sequence[str]) -> list[Reading]:
        """Quicker and rougher, for when the doubtful words will be read again."""
        return self.recognise(lines, languages, draft=True)

    def recognise(self, lines: Sequence[Grey], languages: Sequence[str], draft: bool = False) -> list[Reading]:
        family = _family(languages)
        network, forbidden = self._load_recogniser(family), _forbidden(family, tuple(languages))
        model = LineModel(
            lambda batch: _probabilities(network(batch[:, None]), forbidden),
            ["", *_recogniser_entry(family)["characters"]],
            height=config.imgH,
            stride=4,
            batch_width=CPU_BATCH_WIDTH if self.device == "cpu" else GPU_BATCH_WIDTH,
            is_on_gpu=self.device != "cpu",
        )
        if family in ALPHABETIC:
            model = replace(model, stretch=STRETCH, spelling=spelling_in(languages))
        if not self._is_eight_bit(family):
            model = replace(model, width_step=TORCH_WIDTH_STEP)
        is_draft = draft and family == "english_g2" and self._is_eight_bit(family)
        with _one_thread_each():
            readings = _drafted(model, lines) if is_draft else model.read(lines)
        if family == "arabic_g1":
            return list(map(with_marks_after_letters, readings))
        return list(map(corrected, readings, lines)) if family in ALPHABETIC else readings

    def _is_eight_bit(self, family: str) -> bool:
        return self.device == "cpu" and family in ALPHABETIC

    @torch.inference_mode()
    def _run(self, network: Any, batch: NDArray[np.float32]) -> NDArray[np.float32]:
        images = torch.from_numpy(batch).to(self.device, self._dtype)
        # On a CPU the convolutions are quickest while one line stays in the cache; the LSTM, on many lines at once.
        step = 1 if self.device == "cpu" else len(batch)
        features = torch.cat([network.FeatureExtraction(part).mean(2) for part in images.split(step)])
        return network.Prediction(network.SequenceModeling(features.transpose(1, 2).contiguous())).float().cpu().numpy()

    def detect(self, image: Grey) -> list[Points]:
        image = np.pad(image, [(0, -side % 32) for side in image.shape], mode="edge")
        heat = np.zeros((image.shape[0] // 2, image.shape[1] // 2, 2), np.float32)

        @torch.inference_mode()
        def fill(part: tuple[Edges, Edges]) -> None:
            (left, top, right, bottom), core = part
            tile = image[top:bottom, left:right]
            if tile.min() < tile.max():
                colours = normalizeMeanVariance(np.dstack([tile] * 3))
                inputs = torch.from_numpy(colours[None]).permute(0, 3, 1, 2).to(self.device, self._dtype)
                scores = network(inputs)[0][0].float().cpu().numpy()
                x0, y0, x1, y1 = (edge // 2 for edge in core)
                heat[y0:y1, x0:x1] = scores[y0 - top // 2 :, x0 - left // 2 :][: y1 - y0, : x1 - x0]

        parts = list(tiles(image.shape[1], image.shape[0], DETECTOR_TILE, DETECTOR_MARGIN, 32))
        with _one_thread_each():
            network = self._load_detector()
            in_parallel(fill, parts, min(thread_count(), DETECTOR_THREADS))
        quads = getDetBoxes(heat[..., 0], heat[..., 1], text_threshold=0.7, link_threshold=0.4, low_text=0.4)[0]
        return [2 * quad.astype(float) for quad in quads]

    def _new_recogniser(self, family: str) -> Network:
        entry = _recogniser_entry(family)
        module, width = (first_generation, 512) if family.endswith("g1") else (second_generation, 256)
        network = self._load(partial(module.Model, 1, width, width, len(entry["characters"]) + 1), entry)
        return in_eight_bits(network) if self._is_eight_bit(family) else partial(self._run, self._placed(network))

    def _new_detector(self) -> Any:
        return self._placed(self._load(CRAFT, config.detection_models["craft"]))

    def _placed(self, network: Any) -> Any:
        return network.to(self.device, self._dtype, memory_format=torch.channels_last)

    def _load(self, build: Callable[[], Any], entry: dict[str, str]) -> Any:
        wanted = weights.Weights(entry["filename"], entry["url"], entry["md5sum"])
        state = torch.load(weights.find(wanted, self._folder, self._download), "cpu", weights_only=True)
        # Built with no storage, since CRAFT makes half a gigabyte of layers only to throw them away.
        with torch.device("meta"):
            network = build()
        network.load_state_dict({key.removeprefix("module."): value for key, value in state.items()}, assign=True)
        _fold_normalisation(network.eval().requires_grad_(False))
        return network


def _drafted(model: LineModel, lines: Sequence[Grey]) -> list[Reading]:
    trimmed = list(map(_trimmed, lines))
    low = iter(
        replace(model, height=TRIMMED_HEIGHT, stretch=TRIMMED_STRETCH).read([t for t in trimmed if t is not None])
    )
    whole = [line for line, each in zip(lines, trimmed, strict=True) if each is None]
    high = iter(replace(model, height=DRAFT_HEIGHT, stretch=1.0).read(whole))
    return [next(high if each is None else low) for each in trimmed]


def _trimmed(line: Grey) -> Grey | None:
    """None if it has ink near its top or its bottom."""
    rows, ink = slice(*(round(share * len(line)) for share in TRIMMED_ROWS)), inked(line)
    return line[rows] if np.count_nonzero(ink[rows]) >= (1 - MOST_INK_TRIMMED) * np.count_nonzero(ink) else None


def _best_device() -> str:
    return "cuda" if torch.cuda.is_available() else "mps" if torch.backends.mps.is_available() else "cpu"


@contextmanager
def _one_thread_each() -> Iterator[None]:
    """torch's own threads spin between layers, and a forked child waits for them for ever."""
    before = torch.get_num_threads()
    torch.set_num_threads(1)
    try:
        yield
    finally:
        torch.set_num_threads(before)


def _probabilities(logits: NDArray[np.float32], forbidden: list[int]) -> NDArray[np.float32]:
    logits[..., forbidden] = -np.inf
    weights = np.exp(logits - logits.max(axis=2, keepdims=True))
    return weights / weights.sum(axis=2, keepdims=True)


def _fold_normalisation(network: torch.nn.Module) -> None:
    """Fold each batch normalisation into the convolution before it."""
    for block in list(network.modules()):
        if isinstance(block, torch.nn.Sequential):
            for index in range(1, len(block)):
                first, second = block[index - 1], block[index]
                if isinstance(first, torch.nn.Conv2d) and isinstance(second, torch.nn.BatchNorm2d):
                    block[index - 1], block[index] = fuse_conv_bn_eval(first, second), torch.nn.Identity()


def _family(languages: Sequence[str]) -> str:
    codes = {CODES.get(tag, tag) for tag in languages}
    if unknown := codes - {code for members in FAMILIES.values() for code in members}:
        raise UsageError(f"EasyOCR cannot read {', '.join(sorted(unknown))}")
    for family, members in FAMILIES.items():
        if codes <= {"en", *members}:
            return family
    raise UsageError(
        f"EasyOCR cannot read {', '.join(languages)} together: a script combines only with itself and English"
    )


def _recogniser_entry(family: str) -> dict[str, str]:
    return config.recognition_models[f"gen{family[-1]}"][family]


@cache
def _forbidden(family: str, languages: tuple[str, ...]) -> list[int]:
    """The classes to rule out: letters that neither the languages nor English use, and Thai's word separators."""
    folder = Path(config.BASE_PATH) / "character"
    files = [folder / f"{CODES.get(tag, tag)}_char.txt" for tag in {"en", *languages}]
    if not all(file.is_file() for file in files):
        return []  # EasyOCR lists no letters for Sanskrit and two others
    letters = set("".join(file.read_text("utf-8-sig") for file in files))
    letters |= needed_characters(languages) | set("".join(needed_characters(languages)).upper())
    separators = config.separator_char if family == "thai_g1" else []
    return [
        index
        for index, character in enumerate(_recogniser_entry(family)["characters"], start=1)
        if (character.isalpha() and character not in letters) or character in separators
    ]
