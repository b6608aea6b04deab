import json
import random

import numpy as np
import pytest

import pdfq
from pdfq import Thresholds, UsageError, damage
from pdfq.cli import main
from pdfq.corpus import dataset
from pdfq.quality.stored import StoredEvidence
from pdfq.tuning.scores import Objective, estimate
from pdfq.tuning.search import Trial, descend
from tests import pdfs

NUMERIC = [f"{rule.name}.{name}" for rule in Thresholds().rules.values() for name in rule.conditions]
TOO_EAGER = {
    "garbage_text.under_share": 1.0,
    "garbage_text.min_font_symbols": 1,
    "garbage_text.under_confirmed": 0.9,
    "placeholder_symbols.over_share": 0.0,
    "glyph_mismatch.max_agreement": -1.0,
    "private_use.min_run": 900,
}
BAD = Thresholds().replace(TOO_EAGER | {"glyph_mismatch.enabled": False})


def shaken(seed):
    rng, changes = random.Random(seed), {}
    for rule in Thresholds().rules.values():
        for name, condition in rule.conditions.items():
            low, high = condition.within
            value = min(max(condition.limit * rng.choice([0, 0.3, 1, 2, 30]), low), high)
            changes[f"{rule.name}.{name}"] = type(condition.limit)(value)
        changes[f"{rule.name}.enabled"] = rng.random() < 0.6
    return Thresholds().replace(changes | {"verdict.min_broken_share": (0.0, 0.1, 0.9)[seed]})


@pytest.mark.parametrize("thresholds", [Thresholds(), *map(shaken, range(3))], ids=range(4))
def test_stored_evidence_gets_the_verdicts_of_a_fresh_run(scan, thresholds):
    stored, frame = pdfq.rejudge(scan, thresholds), pdfq.read_scan(scan)
    reasons, inspector = stored.ocr_reason, pdfq.PdfInspector(ocr="off", repair=False, thresholds=thresholds)
    shares = StoredEvidence.from_arrow(dataset.read(scan)).broken_share(thresholds.rules.values())
    for row in frame.itertuples():
        fired = {rule for rule, mask in stored.fired.items() if mask[row.Index]}
        verdict = (stored.has_encoding_issues[row.Index], stored.needs_ocr[row.Index], reasons[row.Index], fired)
        if row.file.endswith("not a pdf.pdf"):
            assert verdict == (False, False, None, set())
        else:
            (page,) = inspector.process(row.location).pages
            assert shares[row.Index] == page.broken_share
            assert verdict == (
                page.has_encoding_issues,
                page.needs_ocr,
                page.ocr_reason,
                {f.rule for f in page.findings},
            )


def test_slices_are_judged_like_the_whole(scan, monkeypatch):
    whole = pdfq.rejudge(scan).ocr_reason.tolist()
    monkeypatch.setattr("pdfq.quality.stored.SLICE_PAGES", 7)
    assert pdfq.rejudge(scan).ocr_reason.tolist() == whole
    assert len(pdfq.rejudge(dataset.read(scan).slice(0, 0)).needs_ocr) == 0


def test_tuning_recovers_from_bad_thresholds(scan, labelled):
    result = pdfq.tune(scan, labelled.labels, thresholds=BAD, held_out=0.5)
    assert result.held_out["start"].f1 < result.held_out["tuned"].f1 == result.held_out["defaults"].f1 == 1
    assert result.unmatched == []


def test_the_search_needs_no_help_from_the_defaults(scan, labelled):
    pages = pdfq.tune(scan, labelled.labels).pages
    deaf = {name: 900 for name in NUMERIC if name.startswith("replacement_character.min") and "share" not in name}
    off = {f"{name}.enabled": False for name in Thresholds().rules if name != "replacement_character"}
    start = Trial(pages, Objective(), Thresholds().replace(deaf | off))
    assert start.flagged.sum() == 0
    assert descend(start, deaf).flagged.sum() >= 12


def test_labels_move_a_threshold_away_from_its_default(scan, labelled):
    """These labels hold that private-use text is fine, and only that rule is at work."""
    rows = [
        (f"{kind}/report {i}.pdf", 1, kind == "replacement")
        for kind in ("replacement", "private-use")
        for i in range(12)
    ]
    off = {
        f"{name}.enabled": False for name in Thresholds().rules if name not in ("replacement_character", "private_use")
    }
    result = pdfq.tune(scan, rows, thresholds=Thresholds().replace(off), keep="*.enabled")
    assert result.held_out["start"].false_alarms > result.held_out["tuned"].false_alarms == 0
    assert result.held_out["tuned"].missed == 0
    assert {name.partition(".")[0] for name in set(result.thresholds.changes()) - set(off)} == {"private_use"}


def test_one_wrong_label_changes_nothing(scan, labelled, tmp_path):
    text = labelled.labels.read_text().replace("clean/report 3.pdf,1,0", "clean/report 3.pdf,1,1")
    (labels := tmp_path / "labels.csv").write_text(text)
    result = pdfq.tune(scan, labels, held_out=0)
    assert (result.thresholds, result.held_out) == (Thresholds(), {})
    (mistake,) = result.mistakes()
    assert (mistake.kind, mistake.page_number) == ("missed", 1)
    assert mistake.file.endswith("report 3.pdf")
    assert "In 1903" in mistake.open().text


def test_objectives_trade_misses_for_false_alarms(scan):
    """Half of the private-use pages are labelled clean, so catching the others must cost false alarms."""
    rows = [(f"private-use/report {i}.pdf", 1, i % 2) for i in range(12)]
    off = {f"{name}.enabled": False for name in Thresholds().rules if name != "private_use"}
    options = {"thresholds": Thresholds().replace(off), "only": "private_use.min_*", "held_out": 0}
    assert pdfq.tune(scan, rows, cost_ratio=20, **options).training["tuned"].missed == 0
    assert pdfq.tune(scan, rows, cost_ratio=0.05, **options).training["tuned"].false_alarms == 0
    assert pdfq.tune(scan, rows, max_false_alarm_rate=0.2, **options).training["tuned"].false_alarms <= 1


def test_no_document_is_on_both_sides(scan, labelled):
    training, test = pdfq.tune(scan, labelled.labels).pages.split(0.25, seed=1)
    assert len(set(training.documents)) == 9
    assert len(set(test.documents) - set(training.documents)) == 3


def test_a_sweep_gives_what_judging_each_value_would(scan, labelled):
    result = pdfq.tune(scan, labelled.labels, thresholds=shaken(1), keep="*", target="needs_ocr")
    pages = result.pages
    for name in NUMERIC:
        rows = result.sweep(name).rows
        for row in rows[:: len(rows) // 2 + 1] + rows[-1:]:
            flagged = pages.flagged(result.thresholds.replace({name: row["value"]}))
            assert (row["caught"], row["false_alarms"]) == (
                (flagged & pages.broken).sum(),
                (flagged & ~pages.broken).sum(),
            )


def test_ablation_shows_what_only_the_audit_sees(scan, labelled):
    result = pdfq.tune(scan, labelled.labels)
    first = result.ablation()[0]
    assert first["rule"] == "glyph_mismatch"
    assert first["caught_alone"] >= 12
    assert first["f1_change"] < 0
    assert "glyph_mismatch" in result.ablation()._repr_html_()
    assert "Held out" in result._repr_html_()


def test_intervals_widen_when_pages_share_a_document():
    hits = np.arange(100) < 80
    apart, together = estimate(hits, np.arange(100)), estimate(hits, np.arange(100) // 20)
    assert apart == pytest.approx((0.8, 0.711, 0.867), abs=0.001)
    assert together.low < 0.45
    assert estimate(hits[:80], np.arange(80)).low == pytest.approx(0.954, abs=0.001)


def test_labels_find_their_files_or_are_named(scan, labelled):
    found = ["clean\\report 0.pdf", "./CLEAN/Report 1.PDF", "clean/report 2", labelled.folder / "clean/report 3.pdf"]
    lost = [("report 0.pdf", 1), ("clean/none.pdf", 1), ("shift/report 0.pdf", 7), ("not a pdf.pdf", 1)]
    result = pdfq.tune(scan, [("shift/report 1.pdf", 1, 1), *((f, 1, 0) for f in found), *((*x, 1) for x in lost)])
    assert len(result.pages) == 5
    reasons = ("row 6: report 0.pdf, page 1: could be", "no such file", "no such page", "could not be read")
    assert all(reason in why for reason, why in zip(reasons, result.unmatched, strict=True))


@pytest.mark.parametrize(
    ("rows", "options", "message"),
    [
        ([("clean/report 0.pdf", 1, 0), ("clean/report 0.pdf", 1, 1)], {}, "disagree"),
        ([("clean/report 0.pdf", 1, 0)], {}, "needs both kinds"),
        ([("other.pdf", 1, 0)], {}, "no label matches.*other.pdf"),
        ([], {"only": "privat_use"}, "did you mean private_use"),
        ([], {"max_false_alarm_rate": 5}, "0.01 is 1%"),
        ([], {"held_out": 1}, "held_out"),
    ],
)
def test_wrong_requests_are_named(scan, rows, options, message):
    with pytest.raises(UsageError, match=message):
        pdfq.tune(scan, rows, **options)


def test_the_command_writes_thresholds_and_reports(scan, labelled, tmp_path, capsys):
    BAD.save(start := tmp_path / "bad.toml")
    output, plot = tmp_path / "tuned.toml", tmp_path / "curve.png"
    command = ["tune", scan.out, "--labels", str(labelled.labels), "--thresholds", str(start)]
    reports = ["--sweep", "private_use.min_run", "--plot", str(plot), "--ablation", "--mistakes", "3"]
    assert main([*command, "-o", str(output), *reports, "--json"]) == 0
    report = json.loads(capsys.readouterr().out)
    assert report["held_out"]["tuned"]["recall"]["value"] == 1
    assert report["mistakes"] == []
    assert Thresholds.load(output).changes() == report["changes"]
    assert plot.read_bytes().startswith(b"\x89PNG")
    assert main([*command, *reports]) == 0
    assert "with 95% intervals" in capsys.readouterr().out
    assert main([*command, "-o", str(labelled.labels)]) == 2
    assert "also an input" in capsys.readouterr().err


@pytest.fixture(scope="module")
def lightly_broken(tmp_path_factory):
    """Pages with from 3 to 18 bad characters, which their user calls sound, and pages that are all bad."""
    folder = tmp_path_factory.mktemp("light")
    font = pdfs.Font("STIXGeneral", claims={"R": "\ue012", "E": "\ue013", "D": "\ue014"})
    for number in range(1, 7):
        pdf = pdfs.Pdf()
        pdf.page().text("a mark " + "RED " * number, y=50, font=font).paragraphs(pdfs.PARAGRAPHS)
        pdf.save(folder / f"light {number}.pdf")
        (folder / f"heavy {number}.pdf").write_bytes(damage.pdf(pdfs.simple(pdfs.sentences(6, number)), "c1").data)
    labels = [(path.name, 1, "heavy" in path.name) for path in sorted(folder.iterdir())]
    return pdfq.scan(folder, folder / "scan", workers=1), labels


def test_the_least_broken_share_is_fitted(lightly_broken, tmp_path):
    scan, labels = lightly_broken
    result = pdfq.tune(scan, labels, only="verdict")
    assert (result.held_out["defaults"].false_alarms, result.held_out["tuned"].f1) == (2, 1)
    assert 0.013 < result.thresholds.verdict.min_broken_share < 0.9
    result.save(path := tmp_path / "tuned.toml")
    assert pdfq.rejudge(scan, path).has_encoding_issues.sum() == 6
    assert not pdfq.analyze_text_quality("\ue012\ue013\ue014\n" + pdfs.PARAGRAPHS[0], path).has_encoding_issues
    assert [row["false_alarms"] for row in result.sweep("verdict.min_broken_share", [0, 0.005, 0.5])] == [6, 4, 0]
    assert {row["false_alarms"] for row in result.sweep("private_use.min_run")} == {0}


@pytest.mark.parametrize(
    ("sound", "options", "why"),
    [
        (["light 1.pdf"], {"only": "verdict"}, "would help only"),
        (["heavy 1.pdf"], {"only": "dollar_as_space"}, "0 missed pages and 1 false alarm in"),
        (["light 1.pdf"], {"only": "search"}, "leave no threshold"),
    ],
)
def test_it_says_why_nothing_changed(lightly_broken, sound, options, why):
    scan, labels = lightly_broken
    result = pdfq.tune(scan, [(file, 1, file not in sound) for file, _, _ in labels], held_out=0, **options)
    assert result.thresholds == Thresholds()
    assert why in repr(result)


def test_a_gate_that_differs_from_the_scans_is_not_passed_over(lightly_broken, caplog):
    pdfq.rejudge(lightly_broken[0])
    assert not caplog.text
    pdfq.rejudge(lightly_broken[0], Thresholds().replace({"pictures.min_share": 0.5}))
    assert "another value of pictures.min_share" in caplog.text
