import pytest
from hypothesis import given
from hypothesis import strategies as st

from pdfq import damage
from pdfq.errors import UsageError
from tests.pdfs import PROSE

SAMPLE = f"{PROSE['en']} {PROSE['fr']}"


@pytest.mark.parametrize("kind", damage.KINDS)
def test_each_kind_changes_the_text_the_same_way_for_a_seed(kind):
    assert SAMPLE != damage.text(SAMPLE, kind, seed=3) == damage.text(SAMPLE, kind, seed=3)


def test_seeds_differ():
    assert len({damage.text(SAMPLE, "permutation", seed) for seed in range(5)}) == 5


@pytest.mark.parametrize(
    ("clean", "kind", "damaged"),
    [
        ("one two", "dollar", "one$two"),
        ("ab c", "replacement", "\ufffd\ufffd \ufffd"),
        ("abba", "swap", "baab"),
        ("café à Łódź", "accents", "cafe a Łodz"),
        ("Привет, world", "code-page", "Ïðèâåò, world"),
    ],
)
def test_known_results(clean, kind, damaged):
    assert damage.text(clean, kind) == damaged


def changed(kind, seed):
    return {a for a, b in zip(SAMPLE, damage.text(SAMPLE, kind, seed), strict=True) if a != b}


@pytest.mark.parametrize("seed", range(5))
def test_subtle_kinds_touch_only_their_own_characters(seed):
    assert changed("digits", seed) == set("0123456789")
    assert len(changed("swap", seed)) == 2
    assert changed("permutation", seed) == set(filter(str.isalpha, SAMPLE))
    assert damage.text("the office", "ligature", seed) in ("the ofce", "the oWce")


def test_a_minor_font_leaves_most_of_the_text():
    same = sum(a == b for a, b in zip(SAMPLE, damage.text(SAMPLE, "minor-font"), strict=True))
    assert 0.8 < same / len(SAMPLE) < 0.95


@given(st.text(st.characters()), st.sampled_from(damage.KINDS), st.integers())
def test_text_never_comes_back_unchanged(clean, kind, seed):
    try:
        damaged = damage.text(clean, kind, seed)
    except damage.NothingToDamageError:
        damaged = None
    assert damaged != clean


def test_an_unknown_kind_lists_the_known():
    with pytest.raises(UsageError, match=r"'smudge'.*shift"):
        damage.text("words", "smudge")
