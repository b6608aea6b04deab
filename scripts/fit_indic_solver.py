"""Fit the weights of the Indic solver, and write pdfq/repair/indic/data/weights.bin.

    python -m scripts.fit_indic_solver FOLDER

FOLDER is that of build_indic_models, which must be run first. For each of five scripts a network is trained without a
third of the families, and is kept in FOLDER/held-out. LibreOffice's messages, which the spelling was not counted from,
are set in those families. The prices are those that misread the fewest words, and the confidence is a logistic
regression on which they were. Every fourth document is left out of both fits, and reported on. About 5 minutes.
"""

import argparse
from pathlib import Path

import numpy as np
import torch

from pdfq.arrays import write_arrays
from pdfq.quality.gates import RepairGates
from pdfq.repair.audit.network import FORMAT_VERSION
from pdfq.repair.indic.models import SEVERAL, script_model
from pdfq.repair.indic.scripts import SCRIPTS
from pdfq.repair.indic.solver import cheapest_reading
from pdfq.repair.indic.weights import PATH, Prices
from scripts.build_indic_models import examples, write_model
from scripts.indic import sources
from scripts.indic.documents import document, words_in
from scripts.indic.shapes import Setter, Typeface
from scripts.indic.spelling import Writing

FITTED = ("devanagari", "bengali", "tamil", "telugu", "kannada")
EXAMPLES, DOCUMENTS = 170_000, 20
"""For each script."""
LENGTHS = (120, 300, 600, 1200)
UNREADABLE = 0.25
"""A typeface with this share of its words misread is refused whole by the reader, and has nothing to teach."""
START = Prices(1.5, 1.5, 1.0, 0.5, 6.0, 1.0, 0.5, 6.0, 4.0, 0.5, 0.5, 10.0, 1.5)
STEPS = (1.7, 1.7, 1.35, 1.35, 1.15)
LEAST_GAIN = 0.002
"""The share of the loss that a change of price must save, so that noise moves nothing."""


def held_out_documents(script, folder, rng):
    writing, paths = Writing(script), sources.fonts_of(script, folder)
    families = sorted({sources.family_of(path) for path in paths}, key=str.lower)[1::3]
    if not (folder / "held-out" / f"{script.name}.bin").exists():
        seen = [path for path in paths if sources.family_of(path) not in families]
        learnt = examples(writing, sources.words_of(script, folder), seen, EXAMPLES, folder, np.random.default_rng(0))
        write_model(folder / "held-out", writing, *learnt, script_model(script).ngrams)
    model = script_model(script, folder / "held-out")
    texts = [words_in(text, writing) for text in sources.unseen_texts(script, folder)]
    for i in range(DOCUMENTS):
        own = [path for path in paths if sources.family_of(path) == families[i % len(families)]]
        setter, text = Setter(Typeface(own[rng.integers(len(own))]), writing), texts[rng.integers(len(texts))]
        start = rng.integers(len(text) - max(LENGTHS))
        words = text[start : start + rng.choice(LENGTHS)]
        setter.typeface.fit_scale(list({placed.glyph for word in words for placed in setter.set(word)}))
        yield document(model, setter, words, rng)


def misread(documents, prices):
    """The share of each document's words."""
    return np.array([1 - np.nanmean(one.are_right(cheapest_reading(*one[:3], prices))) for one in documents])


def fit_prices(documents):
    """One price at a time. Under the root, a document counts for less the more hopeless it is."""

    def loss(prices):
        return np.sqrt(misread(documents, prices) + 0.005).mean()

    best, least = START, loss(START)
    for step in STEPS:
        for name in Prices._fields:
            for factor in (step, 1 / step):
                tried = best._replace(**{name: round(getattr(best, name) * factor, 2)})
                if (value := loss(tried)) < least * (1 - LEAST_GAIN):
                    best, least = tried, value
                    break
        print(f"{least:.4f} {best}", flush=True)
    return best


def evidence_of(documents, prices):
    """Of the words that have a truth and a name for every glyph: their labels' rows and words, their own, and truth."""
    labels, owners, words, truths = [], [], [], []
    for one in documents:
        reading, starts = cheapest_reading(*one[:3], prices), np.array(one.vocabulary.starts)
        right, word_of = one.are_right(reading), np.repeat(np.arange(len(starts) - 1), np.diff(starts))
        is_unnamed = np.append(reading.labels <= SEVERAL, False)[reading.choices]
        kept = ~np.isnan(right) & (np.bincount(word_of, is_unnamed) == 0)
        places = (reading.choices >= 0) & kept[word_of]
        labels.append(reading.label_evidence[reading.choices[places]])
        owners.append(sum(map(len, truths)) + (np.cumsum(kept) - 1)[word_of[places]])
        words.append(reading.word_evidence[kept])
        truths.append(right[kept])
    return [torch.from_numpy(np.concatenate(parts)) for parts in (labels, owners, words, truths)]


def fit_confidence(labels, owners, words, right):
    """A word is right if all its labels are and it is rightly ahead, but for slips that no evidence shows.

    No evidence may count the wrong way, which would fit these typefaces a little better and others worse.
    """
    sizes = labels.shape[1], words.shape[1], 1
    roots = [torch.full((size,), 0.5, dtype=torch.double, requires_grad=True) for size in sizes]
    optimiser = torch.optim.LBFGS(roots, max_iter=250, line_search_fn="strong_wolfe")
    labels, words, chance = labels.double(), words.double(), torch.nn.functional.logsigmoid

    def weights():
        return [torch.cat([root[:1], root[1:].square()]) for root in roots]

    def loss():
        optimiser.zero_grad()
        of_labels, of_words, slips = weights()
        sure = (chance(words @ of_words) + chance(slips + 4)).index_add(0, owners, chance(labels @ of_labels))
        total = of_labels[1:].square().sum() - (right * sure + (1 - right) * torch.log(1e-9 - torch.expm1(sure))).sum()
        total.backward()
        return total

    optimiser.step(loss)
    return [values.detach().float() for values in weights()[:2]]


def report(name, labels, owners, words, right, of_labels, of_words):
    weakest = torch.ones(len(right)).scatter_reduce(0, owners, torch.sigmoid(labels @ of_labels), "amin")
    passes = weakest * torch.sigmoid(words @ of_words) >= RepairGates().min_confidence
    print(
        f"{name}: {len(right)} words, {1 - right.mean():.2%} misread; {1 - right[passes].mean():.2%} of those that",
        f"pass are misread; {1 - passes[right == 1].float().mean():.2%} of the right ones are in doubt",
    )


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("folder", type=Path)
    folder, rng = parser.parse_args().folder, np.random.default_rng(0)
    (folder / "held-out").mkdir(exist_ok=True)
    sources.fetch(folder)
    torch.set_num_threads(1)
    made = [one for script in SCRIPTS if script.name in FITTED for one in held_out_documents(script, folder, rng)]
    documents = [one for one, share in zip(made, misread(made, START), strict=True) if share < UNREADABLE]
    training, checking = [one for i, one in enumerate(documents) if i % 4], documents[::4]
    prices = fit_prices(training)
    print(f"{len(documents)} of {len(made)} documents. Misread in those left out:", end=" ")
    print(f"{misread(checking, START).mean():.2%} at the start, {misread(checking, prices).mean():.2%} as fitted")
    of_labels, of_words = fit_confidence(*evidence_of(training, prices))
    for name, chosen in (("fitted on", training), ("left out", checking)):
        report(name, *evidence_of(chosen, prices), of_labels, of_words)
    arrays = {"of_labels": of_labels.numpy(), "of_words": of_words.numpy()}
    write_arrays(PATH, FORMAT_VERSION, arrays, prices=prices._asdict())


if __name__ == "__main__":
    main()
