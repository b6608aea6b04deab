import base64
import json
import pickle
import random
import textwrap

import pytest

import pdfq
from pdfq import CipherGarbleStats, TextItem, Thresholds, analyze_text_quality
from tests.pdfs import PARAGRAPHS, PROSE

PREDICATES = (
    pdfq.detect_encoding_issues,
    pdfq.is_garbage_text,
    pdfq.is_cid_garbage,
    pdfq.has_dollar_as_space_pattern,
    pdfq.has_replacement_text_run,
    pdfq.has_private_use_text_run,
    pdfq.has_cid_control_token,
)
RANDOM = random.Random(0)
INNOCENT = {
    "prices": "costs $5 or US$7",
    "price range": "Price range: $$$",
    "sections": "see §§ 210-214",
    "display maths": "so $$x^2$$ grows",
    "a name": "Ke$ha sang",
    "bullets": "§ first point\n§ second point\n¤ third point",
    "dna": " ".join("".join(RANDOM.choices("acgt", k=10)) for _ in range(60)),
    "hex": " ".join(RANDOM.randbytes(8).hex() for _ in range(60)),
    "base64": base64.encodebytes(RANDOM.randbytes(900)).decode(),
    "r": "\n".join(f"total{i} <- sum(frame$width[{i}] * frame$height[{i}])" for i in range(30)),
    "shell": 'for name in "$@"; do\n  size=$(wc -c <"$name")\n  echo "${name%.txt}: $size" >>log.$$\ndone\n' * 5,
    "contents": "".join(f"Chapter {i} {'. ' * 40}{i}\nPart {'_' * 50}\nEnd{'·' * 40}\n" for i in range(9)),
    "markdown": "| a | b |\n|---|---|\n| **1** | `2` |\n" * 20,
    "accounts": "Revenue $ 1,200.50 $ (3,400.00) 12.5%\n" * 30,
    "hindi": "बंदरगाह का दफ़्तर सुबह छह बजे खुलता है, जब पहली नावें रात की मछलियाँ लेकर लौटती हैं। " * 4,
    "thai": "สำนักงานท่าเรือเปิดตอนหกโมงเช้า เมื่อเรือลำแรกกลับมาพร้อมปลาที่จับได้ในตอนกลางคืน " * 4,
    "empty": "",
    "blank": " \n\t ",
    **PROSE,
}


def true_of(text):
    return {predicate.__name__ for predicate in PREDICATES if predicate(text)}


def rules(text, **options):
    return [finding.rule for finding in analyze_text_quality(text, **options).findings]


def shifted(text, lower=-15, upper=-11):
    return "".join(chr(ord(c) + (lower if c.islower() else upper)) if c.isalpha() else c for c in text)


@pytest.mark.parametrize("name", INNOCENT)
def test_innocent_text_trips_nothing(name):
    assert true_of(INNOCENT[name]) == set()
    assert rules(INNOCENT[name]) == []
    assert not CipherGarbleStats.from_text(INNOCENT[name]).looks_garbled()


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("The quick $brown$fox jumps over the lazy dog.", {"detect_encoding_issues", "has_dollar_as_space_pattern"}),
        ("Price: $ 100 ¤", {"detect_encoding_issues"}),
        ("# Title\n$$$ 文字 $$$", {"detect_encoding_issues", "is_cid_garbage"}),
        ("----1-.-.-.___ --.-." * 20, {"is_garbage_text", "is_cid_garbage"}),
        ("caf\ufffd au lait", {"detect_encoding_issues"}),
        ("ca\ufffd\ufffd", {"detect_encoding_issues", "has_replacement_text_run"}),
        ("a\ufffd b\ufffd c\ufffd", {"detect_encoding_issues", "has_replacement_text_run"}),
        ("(cid:12)(cid:7) of", {"detect_encoding_issues", "has_replacement_text_run"}),
        ("see \ue000\U000f0001\U00100002", {"has_private_use_text_run"}),
        ("a\ue000 b\ue001 \ue002", {"has_private_use_text_run"}),
        ("\uf0b7 first \uf0b7 second", set()),
        ("ab\x81\x8dc", {"has_cid_control_token", "is_cid_garbage"}),
        (PARAGRAPHS[0] + " ab\x81\x8dc", {"has_cid_control_token"}),
        ("a\x81 b\x8d and the rest", {"is_cid_garbage"}),
        (PROSE["ru"].encode("cp1251").decode("latin-1"), {"is_cid_garbage"}),
    ],
)
def test_each_predicate_answers_for_its_own_rules(text, expected):
    assert true_of(text) == expected


def test_a_shifted_paragraph_looks_garbled():
    assert shifted("Certificate") == "8VceZWZTReV"
    garbled, plain = (CipherGarbleStats.from_text(text) for text in (shifted(PARAGRAPHS[0]), PARAGRAPHS[0]))
    assert garbled.looks_garbled()
    assert garbled.case_shift_rate > 0.1 > plain.case_shift_rate
    assert plain.english_cosine > 0.95
    assert plain.letter_counts[4] == PARAGRAPHS[0].lower().count("e")
    assert rules(shifted(PARAGRAPHS[0]))[0] == "substitution_cipher"


def test_a_shift_within_one_case_is_caught_by_the_cosines():
    text = "".join(chr((ord(c) - 97 + 5) % 26 + 97) if c.isalpha() else c for c in PROSE["en"].lower())
    finding = analyze_text_quality(text).findings[0]
    assert (finding.rule, finding.measure) == ("substitution_cipher", "english_cosine")


@pytest.mark.parametrize(
    ("lines", "fires"),
    [
        (["word\ufffd word word word"] * 3, True),  # 3 spans at 5.9%
        (["word\ufffd word word word"] * 2, False),
        (["word\ufffd" + " word" * 12] * 3, False),  # 3 spans at 2%
    ],
)
def test_scattered_undecodable_characters_add_up_over_the_page(lines, fires):
    assert analyze_text_quality("\n".join(lines)).has_encoding_issues == fires


def test_glyph_numbers_as_controls_are_caught():
    assert "control_characters" in rules("".join(chr(1 + ord(c) % 8) for c in PARAGRAPHS[0]))


def test_a_finding_gives_its_font_spans_value_and_limit():
    items = [TextItem(PARAGRAPHS[0], font="Body"), TextItem("\ue001\ue002\ue003\ue004", font="Head", page=1)]
    report = analyze_text_quality([TextItem("Fine.", page=3), *items])
    assert report.pages_needing_ocr == [1]
    assert json.loads(json.dumps(report.to_dict()))["findings"] == [
        {
            "rule": "private_use",
            "level": "span",
            "message": "4 private-use characters in a row (limit: private_use_run at least 3)",
            "font": "Head",
            "spans": [1],
            "measure": "private_use_run",
            "value": 4,
            "threshold": "private_use.min_run",
            "limit": 3,
            "page": 1,
        }
    ]
    assert pickle.loads(pickle.dumps(report)).to_dict() == report.to_dict()
    assert rules(items, thresholds=Thresholds().replace({"private_use.min_run": 5})) == []


def test_a_bad_font_does_not_cost_the_good_one():
    items = [TextItem(shifted(text), font="Bad") for text in PARAGRAPHS] + [TextItem(PARAGRAPHS[0], font="Good")]
    assert {span for finding in analyze_text_quality(items).findings for span in finding.spans} == {0, 1, 2, 3}


def test_garbled_lines_cannot_hide_in_sound_text():
    sound, bad = textwrap.wrap(PROSE["en"], 70), textwrap.wrap(shifted(PARAGRAPHS[1][:135], 3, 3), 70)
    report = analyze_text_quality("\n".join(sound + bad))
    assert {span for finding in report.findings for span in finding.spans} == {len(sound), len(sound) + 1}


def test_form_feeds_divide_pages():
    report = analyze_text_quality(f"{PARAGRAPHS[0]}\n\f\ufffd\ufffd\ufffd\n\f{PARAGRAPHS[1]}\n\f")
    assert (list(report.evidence), report.pages_needing_ocr) == ([1, 2, 3], [2])


def test_nuls_and_lone_surrogates_are_counted():
    assert analyze_text_quality("a\0b \ud800c \udfff").evidence[1].page["controls"] == 3


def test_a_symptom_at_the_end_of_a_long_text_is_found():
    assert rules((PARAGRAPHS[0] + "\n") * 20_000 + "\ue000" * 3) == ["private_use"]


@pytest.mark.parametrize("wrong", [None, b"bytes", 3, ["a line"]])
def test_what_is_not_text_is_named(wrong):
    with pytest.raises(pdfq.UsageError, match="expected a string"):
        analyze_text_quality(wrong)
    with pytest.raises(pdfq.UsageError, match="expected a string"):
        pdfq.is_garbage_text(wrong)
