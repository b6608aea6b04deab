"""Rebuild pdfq/repair/data/decision.bin from generated documents, and measure how reliable its probabilities are.

    python -m scripts.build_decision_model FOLDER [--documents N]

FOLDER is that of build_glyph_models.py. Of the typefaces that the shape networks never saw, two thirds are fitted on,
along with the everyday typefaces that most real documents use. The other third is measured on. It takes 6 minutes.
"""

import argparse
import re
import zlib
from collections import Counter, defaultdict
from pathlib import Path
from random import Random

import numpy as np

from pdfq._fast.repair.rows import FIT_NATS
from pdfq.quality.gates import RepairGates
from pdfq.repair.audit import alphabet
from pdfq.repair.audit.alphabet import UNDECODABLE
from pdfq.repair.audit.auditor import Auditor
from pdfq.repair.audit.decision import DOUBTFUL, PICTURES, is_as_good, probability_of
from pdfq.repair.audit.network import DATA, network
from pdfq.repair.audit.questions import ORNAMENT_TEXT, UNREAD_TEXT, answer, rows_of
from scripts import generated_text, glyph_fonts
from scripts.generated_documents import Typeface, document

HIDDEN = (48, 24)
MEMBERS = 6
"""One small network has quirks where examples are few. Those of several cancel out."""
MOST_CANDIDATES = 10
MOST_QUESTIONS = 25
"""From one font, so that the long lying ones do not drown out the rest."""
DECORATIVE = re.compile(
    "aenigma|apropal|bajaderka|blankenburg|breip|bwht|dkg|ecolier|femke|gotico|humor|isabella|joscelyn|kristi|leckerli"
    "|rufscript|sjfonts|staypuft|compagnon|Z003"
)
FOR_OTHER_SCRIPTS = re.compile(
    r"Noto(Sans|Serif)(Thai|Devanagari|Tamil|Armenian|Georgian)-Regular|ipaexg|wqy-zenhei"
    r"|Amiri-(Regular|Bold)\.|Kacst|NotoSansArabic-(Regular|Bold)|/ae_A[^/]*$|FreeSerif\.|almfixed"
)
EVERYDAY_SIGNS = re.compile(
    r"/amsfonts/|/[tp]xfonts/|/usyr|/uzdr|/belleek/|/rsfs|wingding|webdings|STIXMath|awesome-web"
    r"|marvosym|adforn|FourierOrns|typicons|NotoSansSymbols2"
)
MATHS_ALPHABETS = {"variable": (0x1D434,), "script": (0x1D49C, 0x1D4D0, 0x1D504, 0x1D56C)}
MEASURED_DOCUMENTS = 2000
OUTCOMES = ("right", "flagged", "wrong")
BANDS = (0, 0.5, 0.8, 0.95, 0.99, 1.001)


def is_measured_on(path):
    family = re.search(glyph_fonts.HELD_OUT, path.as_posix())[0].lower()
    # One package has hundreds of families, and another three that draw every sign.
    family = path.stem[:4] if "aenigma" in family else path.parent.name if "mathdesign" in family else family
    return zlib.crc32(family.encode()) % 3 == 0


def typefaces_by_use(paths, words_by_language):
    """By language, and by the roles of `generated_text.formula`."""
    samples = {
        tag: [c for c, _ in Counter("".join(words[:3000])).most_common(20)] for tag, words in words_by_language.items()
    }
    uses = defaultdict(list)
    for path in paths:
        name, face = path.as_posix(), Typeface(path)
        is_maths = glyph_fonts.is_for_signs(path) or "math" in path.stem.lower()
        if glyph_fonts.ORNAMENTS.search(name) or re.search("uzdr|wingding|Symbols2", name):
            uses["picture"].append(face)
        elif DECORATIVE.search(name):
            uses["decorative"] += [face] * (1 if "aenigma" in name else 6)
            uses["script"] += [face] * bool(re.search("blankenburg|isabella|kristi|Z003", name))
        elif is_maths:
            layout = glyph_fonts.layout_of(path)
            for role in ("sign", "greek"):
                uses[role] += [face] * 3 * ("⎛" not in face.glyphs or layout is None)
            uses["large"] += [face] * ("⎛" in face.glyphs)
            if layout or glyph_fonts.NAMED_FOR_TEX.search(name):
                uses["variable" if "α" in face.glyphs else "script"] += [face] * 3 * ("usyr" not in name)
            else:
                for role, firsts in MATHS_ALPHABETS.items():
                    uses[role] += [Typeface(path, first) for first in firsts]
        elif not glyph_fonts.lacks_lower_case(face.program.face, {c: g[0] for c, g in face.glyphs.items()}):
            for role in ("sign", "greek", *["variable"] * ("ital" in path.stem.lower())):
                uses[role].append(face)
            for tag, common in samples.items():
                uses[tag] += [face] * all(c in face.glyphs for c in common)
    return uses


def right_answers(texts, truth, claim):
    """Which candidates count as right. Where none is the truth itself, one that looks like it will do."""
    if truth == ORNAMENT_TEXT:
        return [text == ORNAMENT_TEXT or text in PICTURES for text in texts]
    plain = alphabet.plain(truth)
    for is_right in (
        lambda text: text == claim == truth,
        lambda text: alphabet.plain(text) == plain,
        lambda text: alphabet.INDEX.get(text, -1) == alphabet.INDEX.get(plain) and not plain.isalpha(),
        lambda text: is_as_good(text, plain) or text in (plain.upper(), alphabet.unstyled(plain)),
        lambda text: text != claim and alphabet.look_alike(plain, text),
        lambda text: text == (ORNAMENT_TEXT if truth in PICTURES else UNREAD_TEXT),
    ):
        if any(right := list(map(is_right, texts))):
            return right
    return [False] * len(texts)


def examples(typefaces, words_by_language, count, seed, is_crowded=False):
    """The questions that the audit asks of some documents, each with its claim and its right answers."""
    rng, found = Random(seed), []
    for _ in range(count):
        if made := document(typefaces, words_by_language, rng, is_crowded):
            found += questions_about(*made, rng)
    return found


def questions_about(fonts, page, rng):
    asked = []

    def record(questions):
        asked.extend(questions)
        return [{UNREAD_TEXT: 1.0}] * len(questions)

    auditor = Auditor(fonts, RepairGates(), record)
    assert not auditor.audit([page])[0].content.unaudited_fonts
    census, taken = auditor.census, Counter()
    for question in rng.sample(asked, len(asked)):
        font, code = fonts[census.fonts[question.number]], census.codes[question.number]
        taken[font] += 1
        if taken[font] <= MOST_QUESTIONS and len(question.texts) <= MOST_CANDIDATES:
            claim = font.claims[code]
            right = right_answers(question.texts, font.truths[code], claim)
            if any(right):
                yield question, claim, font.truths[code], right


def train(found, seed):
    import torch

    from scripts.perceptrons import averaged, fit, perceptron, save

    rows = torch.from_numpy(rows_of([question for question, *_ in found]).copy())
    sizes = torch.tensor([len(question.texts) for question, *_ in found])
    starts, places = sizes.cumsum(0) - sizes, torch.arange(MOST_CANDIDATES)
    offered = places < sizes[:, None]
    right = torch.zeros_like(offered)
    right[offered] = torch.tensor([is_right for *_, answers in found for is_right in answers])

    def inputs(batch):
        return rows[(starts[batch, None] + places)[offered[batch]]]

    def loss(outputs, batch):
        fits = FIT_NATS * rows[(starts[batch, None] + places)[offered[batch]], 0]
        scores = torch.full(offered[batch].shape, -1e9).masked_scatter(offered[batch], outputs[:, 0] + fits)
        surprise = scores.logsumexp(dim=1) - scores.masked_fill(~right[batch], -1e9).logsumexp(dim=1)
        return surprise.mean()

    members = []
    for member in range(MEMBERS):
        members.append(perceptron(rows.shape[1], *HIDDEN, 1, seed=seed * MEMBERS + member))
        fit(members[-1], inputs, loss, np.arange(len(found)), epochs=8, batch=512, rate=6e-3, decay=0.5)
    save(DATA / "decision.bin", averaged(members))
    network.cache_clear()


def report(found):
    """How often the likeliest text is right, and a claim true, at each level of confidence."""
    texts, claims, nats = [], [], []
    for (question, claim, _, right), beliefs in zip(found, answer([question for question, *_ in found]), strict=True):
        rights = [text for text, is_right in zip(question.texts, right, strict=True) if is_right]
        best = next(iter(beliefs))
        nats.append(-np.log(max(sum(map(beliefs.get, rights)), 1e-9)))
        if best != claim and best not in alphabet.UNNAMED:
            texts.append((probability_of(best, beliefs), any(is_as_good(best, text) for text in rights)))
        if claim in beliefs:
            claims.append((probability_of(claim, beliefs), any(is_as_good(claim, text) for text in rights)))
    print(f"mean surprise at the right answer: {np.mean(nats):.4f} nats")
    for title, pairs in (("new texts", texts), ("claims", claims)):
        confidence, is_right = np.array(pairs).T
        for band in np.unique(bands := np.digitize(confidence, BANDS)):
            rows = bands == band
            print(
                f"{title}, from {BANDS[band - 1]}: {rows.sum()} glyphs, "
                f"mean confidence {confidence[rows].mean():.3f}, right {is_right[rows].mean():.3f}"
            )


def report_documents(typefaces, words_by_language, count):
    """What becomes of whole documents, with the default thresholds."""
    rng, outcomes = Random(2), defaultdict(Counter)
    for fonts, page in filter(None, (document(typefaces, words_by_language, rng) for _ in range(count))):
        is_sound = all(font.claims == font.truths for font in fonts)
        kind = ("sound" if is_sound else "lying") + (", decorative" if fonts[0].is_decorative else "")
        outcomes[kind][outcome_of(fonts, page)] += 1
    for kind, counts in sorted(outcomes.items()):
        print(f"documents, {kind}:", ", ".join(f"{counts[outcome]} {outcome}" for outcome in OUTCOMES))


def outcome_of(fonts, page):
    auditor = Auditor(fonts)
    auditor.audit([page])
    if any(decision.agreement == DOUBTFUL for decision in auditor.decisions.values()):
        return "flagged"
    for font, code, text in zip(auditor.census.fonts, auditor.census.codes, auditor.texts(), strict=True):
        truth = fonts[font].truths[code]
        if not (text == truth or right_answers([ORNAMENT_TEXT if text == UNDECODABLE else text], truth, None)[0]):
            return "wrong"
    return "right"


def materials(folder):
    """Typefaces to fit on, typefaces to measure on, and words."""
    glyph_fonts.fetch(folder, glyph_fonts.PACKAGES + glyph_fonts.HELD_OUT_PACKAGES + generated_text.PACKAGES)
    words = generated_text.read_prose(folder)
    fitted, measured = [], []
    for path in glyph_fonts.font_files(folder):
        name = path.as_posix()
        is_usable = glyph_fonts.is_for_signs(path) or glyph_fonts.ORNAMENTS.search(name) or "amsfonts" not in name
        if glyph_fonts.HELD_OUT.search(name):
            (measured if is_measured_on(path) else fitted).append(path)
        elif any(pattern.search(name) for pattern in (glyph_fonts.EVERYDAY, EVERYDAY_SIGNS, FOR_OTHER_SCRIPTS)):
            fitted += [path] * bool(is_usable)
    return typefaces_by_use(fitted, words), typefaces_by_use(measured, words), words


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--documents", type=int, default=18_000)
    parser.add_argument("--seed", type=int, default=0, help="of the weights that fitting starts from")
    args = parser.parse_args()
    fitted, measured, words = materials(args.folder)
    crowded = examples(fitted, words, args.documents // 8, seed=3, is_crowded=True)
    train(examples(fitted, words, args.documents, seed=0) + crowded, args.seed)
    report(examples(measured, words, MEASURED_DOCUMENTS, seed=1))
    report_documents(measured, words, MEASURED_DOCUMENTS)


if __name__ == "__main__":
    main()
