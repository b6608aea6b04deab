import pickle

import pytest

from pdfq import Thresholds, UsageError
from pdfq.quality.characters import PrivateUse

CHANGES = {"private_use.min_run": 5, "garbage_text.enabled": False, "high_latin1.min_share": 0.1 + 0.2}


def test_a_saved_file_gives_the_same_thresholds(tmp_path):
    thresholds = Thresholds().replace(CHANGES)
    thresholds.save(path := tmp_path / "thresholds.toml")
    assert path.read_text().startswith("version = 1\n")
    assert Thresholds.load(path) == thresholds == pickle.loads(pickle.dumps(thresholds)) != Thresholds()
    assert Thresholds.load(path).changes() == CHANGES


def test_a_file_may_be_partial_and_come_from_windows(tmp_path):
    (path := tmp_path / "t.toml").write_bytes(b"\xef\xbb\xbf[private_use]\r\nmin_run = 4.0\r\nmin_share = 1\r\n")
    assert Thresholds.load(path) == Thresholds(private_use=PrivateUse(min_run=4, min_share=1.0))


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("[private_use]\nmin_fun = 3", "'private_use.min_fun'; did you mean private_use.min_run"),
        ("[privat_use]\nmin_run = 3", "'privat_use.min_run'"),
        ("min_run = 3", "'min_run'"),
        ("[private_use]\nmin_run = 0", "private_use.min_run must be a whole number from 1"),
        ("[private_use]\nmin_run = 2.5", "private_use.min_run must be a whole number"),
        ("[private_use]\nmin_run = true", "private_use.min_run"),
        ("[private_use]\nmin_share = 50", "private_use.min_share must be a number from 0.0 to 1.0"),
        ("[private_use]\nmin_share = nan", "private_use.min_share"),
        ("[private_use]\nmin_share = '0.5'", "private_use.min_share"),
        ("[private_use]\nenabled = 1", "private_use.enabled must be true or false"),
        ("version = 2", "version is 2"),
        ("[private_use]\nmin_share = 0,5", "not valid TOML.*line 2"),
    ],
)
def test_errors_name_the_file_and_the_field(tmp_path, text, message):
    (path := tmp_path / "mine.toml").write_text(text)
    with pytest.raises(UsageError, match=f"mine.toml: .*{message}"):
        Thresholds.load(path)


def test_a_missing_file_is_named(tmp_path):
    with pytest.raises(UsageError, match=r"nowhere\.toml"):
        Thresholds.load(tmp_path / "nowhere.toml")


def test_rules_are_frozen():
    with pytest.raises(AttributeError, match="replace"):
        Thresholds().private_use.min_run = 9


def test_every_threshold_is_in_range_and_in_use():
    for name, rule in Thresholds().rules.items():
        assert name == rule.name
        assert rule.replace(**rule.values()) == rule
        assert {need for clause in rule.clauses for need in clause.needs} == set(rule.conditions)
