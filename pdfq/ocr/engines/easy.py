"""EasyOCR's networks, run directly.

Its `Reader` reads one line at a time on a CPU, gives no positions, and prints while it downloads.
"""

from collections.abc import Callable, Sequence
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

from pdfq import language
from pdfq.errors import UsageError
from pdfq.ocr.engines import weights
from pdfq.ocr.engines.ctc import Frames, LineModel
from pdfq.ocr.engines.protocol import Reading
from pdfq.ocr.engines.punctuation import corrected
from pdfq.ocr.languages import needed_characters
from pdfq.render.geometry import Points, tiles
from pdfq.render.picture import Grey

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
    "tamil_g1": ["ta"],
    "telugu_g2": ["te"],
    "kannada_g2": ["kn"],
}
"""Each recogniser, and the languages that it reads beside English."""

ALPHABETIC = ("english_g2", "latin_g2", "cyrillic_g2")
"""Those whose readings are checked for spelling and punctuation. Other scripts have their own dots on the baseline."""

STRETCH = 1.15
"""Lines are widened, or the network skips the narrow letters of close-set type."""
CHOICES = 3
CPU_BATCH_WIDTH = 16_384
GPU_BATCH_WIDTH = 65_536
DETECTOR_TILE = 640
"""CRAFT takes about a kilobyte a pixel."""
DETECTOR_MARGIN = 32


class EasyOcr:
    name = "easyocr"

    def __init__(self, folder: Path | None) -> None:
        """Weights come from `folder` alone if there is one. Otherwise they are downloaded to EasyOCR's own."""
        self._folder = folder or Path(config.MODULE_PATH) / "model"
        self._download = folder is None
        self._device, self._dtype = _choose_device()
        self._load_recogniser = cache(self._new_recogniser)
        self._load_detector = cache(self._new_detector)

    def prepare(self, languages: Sequence[str]) -> None:
        self._load_recogniser(_family(languages))

    def alphabet(self, languages: Sequence[str]) -> frozenset[str]:
        family = _family(languages)
        characters = _recogniser_entry(family)["characters"]
        return frozenset(characters) - {characters[index - 1] for index in _forbidden(family, tuple(languages))}

    def recognise(self, lines: Sequence[Grey], languages: Sequence[str]) -> list[Reading]:
        family = _family(languages)
        alphabet = ["", *_recogniser_entry(family)["characters"]]
        forbidden = torch.tensor(_forbidden(family, tuple(languages)), dtype=torch.long, device=self._device)
        run = partial(self._run, self._load_recogniser(family), forbidden)
        width = CPU_BATCH_WIDTH if self._device == "cpu" else GPU_BATCH_WIDTH
        model = LineModel(run, alphabet, height=config.imgH, stride=4, batch_width=width)
        if family not in ALPHABETIC:
            return model.read(lines)
        return list(map(corrected, replace(model, stretch=STRETCH, spelling=_spelling(languages)).read(lines), lines))

    @torch.inference_mode()
    def _run(self, network: Any, forbidden: torch.Tensor, batch: NDArray[np.float32]) -> Frames:
        images = torch.from_numpy(batch[:, None]).to(self._device, self._dtype)
        # On a CPU the convolutions are quickest while one line stays in the cache; the LSTM, on many lines at once.
        step = 1 if self._device == "cpu" else len(batch)
        features = torch.cat([network.FeatureExtraction(part).mean(2) for part in images.split(step)])
        logits = network.Prediction(network.SequenceModeling(features.transpose(1, 2).contiguous())).float()
        probabilities, classes = logits.index_fill(2, forbidden, -torch.inf).softmax(2).topk(CHOICES, 2)
        return classes.cpu().numpy(), probabilities.cpu().numpy()

    @torch.inference_mode()
    def detect(self, image: Grey) -> list[Points]:
        network = self._load_detector()
        image = np.pad(image, [(0, -side % 32) for side in image.shape], mode="edge")
        heat = np.zeros((image.shape[0] // 2, image.shape[1] // 2, 2), np.float32)
        for (left, top, right, bottom), core in tiles(
            image.shape[1], image.shape[0], DETECTOR_TILE, DETECTOR_MARGIN, 32
        ):
            tile = image[top:bottom, left:right]
            if tile.min() < tile.max():
                colours = normalizeMeanVariance(np.dstack([tile] * 3))
                inputs = torch.from_numpy(colours[None]).permute(0, 3, 1, 2).to(self._device, self._dtype)
                scores = network(inputs)[0][0].float().cpu().numpy()
                x0, y0, x1, y1 = (edge // 2 for edge in core)
                heat[y0:y1, x0:x1] = scores[y0 - top // 2 :, x0 - left // 2 :][: y1 - y0, : x1 - x0]
        quads = getDetBoxes(heat[..., 0], heat[..., 1], text_threshold=0.7, link_threshold=0.4, low_text=0.4)[0]
        return [2 * quad.astype(float) for quad in quads]

    def _new_recogniser(self, family: str) -> Any:
        entry = _recogniser_entry(family)
        module, width = (first_generation, 512) if family.endswith("g1") else (second_generation, 256)
        return self._load(partial(module.Model, 1, width, width, len(entry["characters"]) + 1), entry)

    def _new_detector(self) -> Any:
        return self._load(CRAFT, config.detection_models["craft"])

    def _load(self, build: Callable[[], Any], entry: dict[str, str]) -> Any:
        wanted = weights.Weights(entry["filename"], entry["url"], entry["md5sum"])
        state = torch.load(weights.find(wanted, self._folder, self._download), "cpu", weights_only=True)
        # Built with no storage, since CRAFT makes half a gigabyte of layers only to throw them away.
        with torch.device("meta"):
            network = build()
        network.load_state_dict({key.removeprefix("module."): value for key, value in state.items()}, assign=True)
        _fold_normalisation(network.eval().requires_grad_(False))
        return network.to(self._device, self._dtype, memory_format=torch.channels_last)


def _choose_device() -> tuple[str, torch.dtype]:
    if torch.cuda.is_available():
        return "cuda", torch.float32
    if torch.backends.mps.is_available():
        return "mps", torch.float32
    # Where the processor has bfloat16 instructions they halve the time; elsewhere they are emulated, slowly.
    return "cpu", torch.bfloat16 if torch.cpu._is_avx512_bf16_supported() else torch.float32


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
    if unknown := codes - set(config.all_lang_list):
        raise UsageError(f"EasyOCR cannot read {', '.join(sorted(unknown))}")
    for family, members in FAMILIES.items():
        if codes <= {"en", *members}:
            return family
    raise UsageError(
        f"EasyOCR cannot read {', '.join(languages)} together: a script combines only with itself and English"
    )


def _spelling(languages: Sequence[str]) -> Callable[[str], float] | None:
    if not set(languages) <= set(language.languages()):
        return None
    return lambda word: min(language.cost(word, tag) for tag in languages)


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
