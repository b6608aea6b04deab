"""The HTML of documents, pages, reports and repairs."""

from collections.abc import Sequence
from pathlib import Path

from pdfq.display import html
from pdfq.display.html import Html, tag
from pdfq.printable import counted, percentage
from pdfq.quality import Finding, TextQualityReport
from pdfq.repair import FontRepair
from pdfq.report import Document, Page

SOURCE_TINTS = {"native": "good", "repaired": "repaired", "ocr": "ocr", "mixed": "ocr", "unread": "bad"}
MOST_ROWS = 50
MOST_CHARACTERS = 5000
OPENING_CHARACTERS = 60


def to_html(result: Document | Page | TextQualityReport | FontRepair) -> str:
    match result:
        case Document():
            return _document(result)
        case Page():
            return _page(result)
        case TextQualityReport():
            verdict = ("encoding issues", "bad") if result.has_encoding_issues else ("no issues", "good")
            return html.view(tag("h4", "Text quality ", html.badge(*verdict)), _findings(result.findings))
        case FontRepair():
            return html.view(tag("h4", _repair_title(result)), _changes(result))


def source_badge(page: Page) -> Html:
    return html.badge(page.source, SOURCE_TINTS.get(page.source, "plain"))


def _document(document: Document) -> Html:
    pages = document.pages
    facts = [
        document.pdf_type,
        f"{len(pages):,} of {counted(document.page_count, 'page')}",
        *[_shares(document)] * bool(document.broken_share or document.unread_share),
        *(f"{key}: {html.shortened(value, 200)}" for key, value in document.metadata.items() if value),
    ]
    # In a long document, the pages with something to report are the ones worth the room.
    listed = sorted(pages, key=lambda page: (page.source != "unread", not page.findings))[:MOST_ROWS]
    rows = [
        (
            page.page_number,
            source_badge(page),
            ", ".join(page.rules),
            page.error or page.ocr_problem or html.shortened(" ".join(page.text.split()), OPENING_CHARACTERS),
        )
        for page in sorted(listed, key=lambda page: page.page_number)
    ]
    return html.view(
        tag("h4", Path(document.name).name),
        html.note(" · ".join(facts)),
        html.table(["page", "source", "found", "text"], rows),
        html.omitted(len(pages) - len(listed), "page"),
        _repairs(document.repairs),
    )


def _page(page: Page) -> Html:
    remarks = [
        page.error,
        (page.broken_share or page.unread_share) and f"{_shares(page).capitalize()}.",
        page.needs_ocr and f"Needed OCR because of {page.ocr_reason}.",
        page.ocr_engine and f"Read by {page.ocr_engine}.",
        page.ocr_problem,
    ]
    differs = page.has_encoding_issues and page.raw_text
    return html.view(
        tag("h4", f"Page {page.page_number} ", source_badge(page)),
        *(tag("p", remark) for remark in remarks if remark),
        _findings(page.findings),
        _text(page.text) if page.text else "",
        html.folded("The text as the PDF claims it", _text(page.raw_text)) if differs else "",
        _repairs(page.repairs),
    )


def _shares(result: Document | Page) -> str:
    return f"{percentage(result.broken_share)} of the text broken as found, {percentage(result.unread_share)} unread"


def _text(text: str) -> Html:
    return tag("pre", html.shortened(text, MOST_CHARACTERS), dir="auto")


def _findings(findings: Sequence[Finding]) -> Html:
    rows = [(f.page, html.badge(f.rule, "bad"), f.font, len(f.spans), f.message) for f in findings[:MOST_ROWS]]
    table = html.table(["page", "rule", "font", "spans", "why"], rows)
    return html.join([table, html.omitted(len(findings) - len(rows), "finding")])


def _repair_title(repair: FontRepair) -> str:
    return f"Font {repair.name}: {counted(len(repair.changes), 'code')} repaired, {len(repair.doubtful):,} doubtful"


def _repairs(repairs: Sequence[FontRepair]) -> Html:
    folds = [html.folded(_repair_title(repair), _changes(repair)) for repair in repairs[:MOST_ROWS]]
    return html.join([*folds, html.omitted(len(repairs) - len(folds), "repaired font")])


def _changes(repair: FontRepair) -> Html:
    changes = sorted(repair.changes, key=lambda change: -change.count)[: 4 * MOST_ROWS]
    rows = [
        (c.code, html.glyph_text(c.claimed), html.glyph_text(c.repaired), c.witness, float(c.confidence), c.count)
        for c in changes
    ]
    table = html.table(["code", "claimed", "repaired", "witness", "confidence", "uses"], rows)
    reason = html.note(f"Repair gave up on the doubtful codes: {repair.reason}.") if repair.reason else ""
    return html.join([table, html.omitted(len(repair.changes) - len(rows), "code"), reason])
