import random
import re
import string

import numpy as np
import pandas as pd
import pyarrow as pa
import pytest
from hypothesis import given
from hypothesis import strategies as st

import pdfq
from tests.prose import PARAGRAPHS, PROSE

ENGLISH = PARAGRAPHS[0]
SHIFTED = pdfq.damage.text(ENGLISH, "shift")


def score(text):
    return pdfq.score_texts([text])[0]


def misread(text):
    generator = random.Random(0)
    slips = {"e": "c", "l": "1", "m": "rn", "o": "0", "h": "li", "t": "f", "a": "a.", "s": "5", "n": "ii"}
    return "".join(slips.get(c, c) if generator.random() < 0.35 else c for c in text)


@pytest.mark.parametrize("language", PROSE)
def test_prose_scores_low(language):
    assert score(PROSE[language]) < 0.2


@pytest.mark.parametrize(
    "text",
    [
        "for row in rows:\n    total += row.price * (1 + rate)\n    if total > limit:\n        break",
        "Region  2023  2024\nNorth  1,204.50  1,310.00\nSouth  980.25  1,002.75\nTotal  2,184.75  2,312.75",
        "1.1 Scope ........................ 3\n1.2 Terms and definitions ........ 5",
        "See https://www.example.org/reports/2024 or write to clerk@example.org.",
        ENGLISH.upper(),
    ],
)
def test_text_that_is_not_prose_is_not_garbled_for_that(text):
    assert score(text) < 0.5


@pytest.mark.parametrize(
    "text",
    [
        re.sub("[a-z]", lambda letter: random.Random(letter.start()).choice(string.ascii_lowercase), ENGLISH),
        ENGLISH.replace(" ", ""),
        " ".join(ENGLISH),
        re.sub(r"(\S)", r"\1\1", ENGLISH),
        ENGLISH[::-1],
        misread(ENGLISH),
    ],
    ids=["random letters", "lost spaces", "spaced out", "doubled", "reversed", "misread"],
)
def test_damage_that_no_rule_names_scores_high(text):
    assert score(text) > 0.8


@pytest.mark.parametrize("kind", ["shift", "permutation", "missing-map", "private-use", "ideographs", "dollar"])
def test_damage_by_fonts_scores_high(kind):
    assert score(pdfq.damage.text(ENGLISH, kind)) > 0.8


@pytest.mark.parametrize(
    "container",
    [
        list,
        iter,
        pd.Series,
        lambda texts: pd.Series(texts, index=[7, 7, 3, 1], dtype="string"),
        lambda texts: pd.Series(texts, dtype="category"),
        lambda texts: np.array(texts, object),
        pa.array,
        lambda texts: pa.chunked_array([texts[:1], texts[1:]], pa.large_string()),
    ],
)
def test_any_container_with_missing_values(container):
    scores = pdfq.score_texts(container([ENGLISH, None, SHIFTED, ""]))
    np.testing.assert_allclose(scores, [score(ENGLISH), np.nan, score(SHIFTED), 0], atol=1e-5)


def test_no_texts():
    assert pdfq.score_texts([]).shape == (0,)
    assert np.isnan(pdfq.score_texts([None])).all()


def test_a_garbled_chapter_is_not_hidden_by_sound_ones():
    sound = " ".join(PARAGRAPHS) * 30
    assert score(sound) < 0.2
    assert score(sound + SHIFTED * (len(sound) // len(SHIFTED) // 2)) > 0.8


@pytest.mark.parametrize("wrong", ["one text", pd.DataFrame({"text": ["a"]}), ["a", 3], [b"bytes"], None])
def test_what_is_not_texts_is_refused(wrong):
    with pytest.raises(pdfq.UsageError, match="string"):
        pdfq.score_texts(wrong)


@given(st.lists(st.text(st.characters(), max_size=60) | st.text("a ि\ud800", max_size=1200), max_size=4))
def test_any_text_gets_a_probability(texts):
    scores = pdfq.score_texts(texts)
    assert len(scores) == len(texts) and ((scores >= 0) & (scores <= 1)).all()
