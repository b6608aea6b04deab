"""The kernel's plainest measures, in numpy. The tests hold the kernel against it, and the benchmarks race it."""

import numpy as np

from pdfq.quality import ENGLISH_FREQUENCIES


def longest_run(mask):
    edges = np.flatnonzero(np.diff(mask, prepend=False, append=False))
    return int((edges[1::2] - edges[::2]).max(initial=0))


def between(codes, low, high):
    return (codes >= low) & (codes <= high)


def cosine(left, right):
    return float(np.dot(left, right) / (np.linalg.norm(left) * np.linalg.norm(right) or 1))


def letter_statistics(codes):
    lower, upper = between(codes, 97, 122), between(codes, 65, 90)
    letter = lower | upper
    counts = np.bincount((codes[letter] | 32) - 97, minlength=26)
    return {
        "ascii_letters": int(counts.sum()),
        "letter_pairs": int((letter[:-1] & letter[1:]).sum()),
        "case_shifts": int((lower[:-1] & upper[1:]).sum()),
        "distinct_letters": int(np.count_nonzero(counts)),
        "vowel_ratio": float(counts[[0, 4, 8, 14, 20]].sum() / (counts.sum() or 1)),
        "english_cosine": cosine(counts, ENGLISH_FREQUENCIES),
        "shape_cosine": cosine(np.sort(counts), np.sort(ENGLISH_FREQUENCIES)),
    }


def scans(codes):
    """Right where the only white space is the space and the line feed, and letters beside `$` are ASCII."""
    letter, shown = between(codes | 32, 97, 122), (codes != 32) & (codes != 10)
    dollar, replacement = codes == 36, codes == 0xFFFD
    private = between(codes, 0xE000, 0xF8FF) | (codes >= 0xF0000)
    return {
        "characters": int(shown.sum()),
        "words": int(shown[:1].sum() + (shown[1:] & ~shown[:-1]).sum()),
        "dollars": int(dollar.sum()),
        "dollars_between": int((letter[:-2] & dollar[1:-1] & letter[2:]).sum()),
        "replacements": int(replacement.sum()),
        "replacement_run": longest_run(replacement),
        "private_use": int(private.sum()),
        "private_use_run": longest_run(private),
        "c1_controls": int(between(codes, 0x80, 0x9F).sum()),
        "high_latin1": int(between(codes, 0xA1, 0xFF).sum()),
    }


def measures(codes):
    return letter_statistics(codes) | scans(codes)
