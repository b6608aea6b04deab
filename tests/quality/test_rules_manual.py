"""The manual of the rules keeps up with the code."""

import re

import pdfq
from scripts import write_thresholds_page

RULES = write_thresholds_page.PAGE.with_name("rules.md")


def test_the_reference_is_current():
    written = write_thresholds_page.PAGE.read_text("utf-8")
    assert written == write_thresholds_page.page(), "run python -m scripts.write_thresholds_page"


def test_each_rule_is_explained_in_the_order_of_its_findings():
    explained = re.findall(r"^\*\*`(\w+)`\*\*:", RULES.read_text("utf-8"), re.MULTILINE)
    assert explained == list(pdfq.Thresholds().rules)
