import math
import random

import pytest
from hypothesis import given
from hypothesis import strategies as st

from pdfq import UsageError, analyze_text_quality, damage, language
from pdfq._fast.language.ciphers import best_shift, best_swap
from pdfq.language import model
from pdfq.model import to_codepoints
from tests.pdfs import PROSE

ALPHABETIC = ("en", "fr", "de", "es", "pl", "ru", "el", "he", "ar")
# Languages that have no model, and text that is no language.
UNMODELLED = (
    "Txhua tus neeg nuv ntses rov qab los tsev thaum sawv ntxov, lawv nqa cov ntses mus muag hauv khw thiab mus pw.",
    "Aalisartut ullaakkut umiatsiaminnik angerlartarput, aalisakkallu pisatik niuertarfimmut tunisarlugit.",
    "Krzysztof Brzęczyszczykiewicz, Nguyễn Thị Xuân, Siobhán Ní Dhuibhir, Xochitl Tlapanco, Mkhitaryan, Zbigniew Kos",
    "NYSE IBM GM XOM JPM WMT PFE MRK CVX KO PG HD MCD VZ CSCO MSFT AAPL NKE TRV UNH CRM AMGN HON CAT MMM DIS AXP GS BA",
    "let f(x) = sin(kx) + cosh(bx), with dx/dt = -kx and dy/dt = rxy; then lim sup f_n <= max(a_ij) for all n in N_0",
    "static int ksz_mdio_rd(struct ksz_dev *kdev, u16 phy_id) { return rmap_rd(kdev->rmap, KSZ_PHY_CTL | phy_id); }",
)


def rules(text):
    return {finding.rule for finding in analyze_text_quality(text).findings}


def permuted(text, seed):
    letters = sorted({c for c in text.lower() if c.isalpha()})
    swaps = dict(zip(letters, random.Random(seed).sample(letters, len(letters)), strict=True))
    return text.lower().translate(str.maketrans(swaps))


def test_the_model_is_small_and_broad():
    assert model.PATH.stat().st_size < 7_000_000
    assert len(language.languages()) >= 30
    assert {"Latn", "Cyrl", "Grek", "Arab", "Hebr", "Hani"} <= {one["script"] for one in model.load().languages}


@pytest.mark.parametrize("tag", PROSE)
def test_a_hundred_characters_name_the_language(tag):
    assert language.identify(PROSE[tag][:100]).language.partition("-")[0] == tag
    assert language.rank(PROSE[tag])[0] == language.identify(PROSE[tag])


@pytest.mark.parametrize("text", ["", "12 345", "ሰላም ለዓለም"])
def test_text_with_no_modelled_letters_has_no_language(text):
    assert language.identify(text) == language.UNKNOWN
    assert language.rank(text) == []


@pytest.mark.parametrize(
    ("tag", "right", "wrong"),
    [
        ("en", "will follow", "wiII foIIow"),
        ("en", "in 2010", "in 2O1O"),
        ("en", "ORDER", "0RDER"),
        ("en", "the first office", "the flrst offlce"),
        ("en", "copy", "cоpy"),
        ("ru", "дорога", "дopoгa"),
        ("el", "νόμος", "vόμoς"),
        ("zh-Hans", "人们", "入扪"),
    ],
)
def test_the_right_spelling_is_cheaper(tag, right, wrong):
    assert language.cost(right, tag) < language.cost(wrong, tag)


def test_an_unknown_tag_is_named():
    with pytest.raises(UsageError, match="'xx'"):
        language.cost("text", "xx")


@pytest.mark.parametrize("tag", ALPHABETIC)
def test_permuted_letters_are_caught(tag):
    assert "scrambled_letters" in rules(permuted(PROSE[tag], 0))
    assert sum("scrambled_letters" in rules(permuted(PROSE[tag], seed)[:130]) for seed in range(8)) >= 6


@pytest.mark.parametrize("shift", [-29, -1, 1, 3])
def test_a_shift_is_named(shift):
    text = "".join(chr(ord(c) + shift) if c.isascii() and c.isalpha() else c for c in PROSE["de"][:100])
    assert any(f"{-shift:+}" in finding.message for finding in analyze_text_quality(text).findings)


@pytest.mark.parametrize("tag", ["en", "de", "pl", "ru", "el", "ja", "zh"])
def test_a_shift_of_every_code_is_caught(tag):
    assert all(rules(damage.text(PROSE[tag], "shift", seed)) for seed in range(8))


@pytest.mark.parametrize(
    ("tag", "written", "read"),
    [
        ("fr", "utf-8", "cp1252"),
        ("de", "cp1252", "mac-roman"),
        ("es", "cp1252", "cp1251"),
        ("pl", "cp1250", "cp1252"),
        ("ru", "koi8-r", "cp1251"),
        ("el", "cp1253", "cp1252"),
        ("he", "cp1255", "cp1252"),
        ("zh", "gbk", "cp1252"),
    ],
)
def test_a_wrong_code_page_is_named(tag, written, read):
    findings = analyze_text_quality(PROSE[tag].encode(written).decode(read, "ignore")).findings
    assert any(f.rule == "wrong_code_page" and f"{written} read as {read}" in f.message for f in findings)


def test_latin_read_as_ideographs_is_caught():
    assert rules(PROSE["en"][:120].encode().decode("utf-16-le")) == {"unlikely_ideographs"}


@pytest.mark.parametrize("text", UNMODELLED)
def test_what_the_model_does_not_know_is_left_alone(text):
    assert rules(text) == set()


@given(st.text(st.characters(max_codepoint=0x6FF) | st.sampled_from("abcde  \ud800\U00020000文"), max_size=500))
def test_any_text_has_a_cost(text):
    assert 0 <= language.cost(text) < math.inf
    swap = best_swap(model.load(), to_codepoints(text), 0)
    assert swap is None or swap[1] > 0
    assert best_shift(model.load(), to_codepoints(text))[0] != 0


@given(st.lists(st.text("abcdeXYZé1.д", min_size=1, max_size=8), max_size=8))
def test_costs_add_up_over_words(words):
    whole = "".join(f"{word} " for word in words)
    assert language.cost(whole, "en") == sum(language.cost(f"{word} ", "en") for word in words)
