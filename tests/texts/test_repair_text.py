import re

import pytest
from hypothesis import given
from hypothesis import strategies as st

import pdfq
from tests.prose import PARAGRAPHS, PROSE
from tests.quality.test_syllable_rules import HINDI

ENGLISH = "Last year the fleet landed 4,372 tonnes of fish, which was 18 per cent more than the year before (a record)."
RUSSIAN = "Рыбный рынок открывается рано утром, когда первые лодки возвращаются с уловом."
FRENCH = "Le marché ouvre très tôt, dès que les pêcheurs sont rentrés à la côte."


def moved(text, distance):
    return "".join(chr(ord(c) + distance) for c in text)


@pytest.mark.parametrize(
    ("clean", "garbled", "kinds"),
    [
        (ENGLISH, pdfq.damage.text(ENGLISH, "shift"), ["shift"]),
        (ENGLISH, moved(ENGLISH, -29), ["shift"]),
        (ENGLISH, moved(ENGLISH, 4), ["shift"]),
        (ENGLISH, re.sub("[A-Za-z]", lambda letter: moved(letter[0], 1), ENGLISH), ["shift"]),
        (ENGLISH, "".join(f"(cid:{ord(c) - 29})" for c in ENGLISH), ["shift"]),
        (RUSSIAN, pdfq.damage.text(RUSSIAN, "shift", 1), ["shift"]),
        (ENGLISH, ENGLISH.replace(" ", "$"), ["dollar_as_space"]),
        (ENGLISH, re.sub(r"(\S)", r"\1\1", ENGLISH), ["doubled"]),
        (RUSSIAN, RUSSIAN.encode("cp1251").decode("latin-1"), ["code_page"]),
        (FRENCH, FRENCH.encode().decode("latin-1"), ["code_page"]),
        (FRENCH, FRENCH.encode().decode("latin-1").replace(" ", "$"), ["code_page", "dollar_as_space"]),
        (HINDI, re.sub("((?:.्)*.़?)ि", r"ि\1", HINDI), ["syllable_order"]),
    ],
)
def test_damage_that_can_be_proved_is_undone(clean, garbled, kinds):
    repaired = pdfq.repair_text(garbled)
    assert (repaired.text, [step.kind for step in repaired.steps]) == (clean, kinds)


def test_sound_lines_beside_garbled_ones_are_kept():
    text = f"{PARAGRAPHS[0]}\n{pdfq.damage.text(ENGLISH, 'shift')}\n1,204.50"
    assert pdfq.repair_text(text).text == f"{PARAGRAPHS[0]}\n{ENGLISH}\n1,204.50"


@pytest.mark.parametrize(
    ("frame", "garbled"),
    [
        ("Notes\n{0}\n{0}\nPage 12\n2021\nIndex", pdfq.damage.text(ENGLISH, "shift")),
        ("Notes\n{0}\nIndex", moved(ENGLISH, -29)),
        ("The ferry leaves the harbour at six. {0}\n{0}\n{0}", moved(ENGLISH, 3)),
        ("\t{0}\r\n\f{0}\r\n", moved(ENGLISH, -29)),
        ("Room 11 and 2200\n{0}", re.sub(r"(\S)", r"\1\1", ENGLISH)),
        ("{0}’ – \ufffd{0}", moved(ENGLISH, 3)),
    ],
    ids=["short lines", "capitals", "part of a line", "line ends", "figures", "signs"],
)
def test_what_is_sound_around_garbled_text_is_kept(frame, garbled):
    assert pdfq.repair_text(frame.format(garbled)).text == frame.format(ENGLISH)


@pytest.mark.parametrize(
    "text",
    [
        *PROSE.values(),
        "",
        "It costs $5 or US$7, and “curly quotes” and the ﬁ ligature stay.",
        "Let $a$b$c$ be a word, so that $x$y$z$ is one too.",
        "model <- lm(data$height ~ data$weight + data$age, subset = data$kept)",
        "电流的单位是mA,两次采样之间间隔10ms，函数 F : S × A ⟶ R 给出结果",
        "echo $HOME$PATH$USER",
        "11 22 33 44 55 66 77 88 99 11 22 33 44 55",
        "ACGTTGCAAGCTTAGGCTAACGTTAGCATCGGATCGTTAGC 9f86d081884c7d659a2feaa0c55ad015",
        pdfq.damage.text(ENGLISH, "permutation"),
    ],
)
def test_sound_text_and_damage_that_cannot_be_proved_are_left(text):
    assert pdfq.repair_text(text) == pdfq.RepairedText(text, ())


@given(
    st.text(st.characters(), max_size=80)
    | st.lists(st.sampled_from(["(cid:70)", "(cid:99999)", "$", "é", "\n"])).map("".join)
)
def test_any_text_changes_only_with_a_step(text):
    repaired = pdfq.repair_text(text)
    assert (repaired.text != text) == bool(repaired.steps)
